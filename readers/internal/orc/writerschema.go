package orc

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var writtenKinds = map[page.Kind]proto.Type_Kind{
	page.Boolean: proto.Type_BOOLEAN, page.TinyInt: proto.Type_BYTE, page.SmallInt: proto.Type_SHORT, page.Integer: proto.Type_INT,
	page.BigInt: proto.Type_LONG, page.Real: proto.Type_FLOAT, page.Double: proto.Type_DOUBLE, page.Decimal: proto.Type_DECIMAL,
	page.Varchar: proto.Type_STRING, page.Char: proto.Type_CHAR, page.Varbinary: proto.Type_BINARY, page.Date: proto.Type_DATE,
	page.Timestamp: proto.Type_TIMESTAMP, page.TimestampTZ: typeInstant,
	page.Array: proto.Type_LIST, page.Map: proto.Type_MAP, page.Row: proto.Type_STRUCT,
}

// A schemaWriter lists types in pre-order, and builds their nodes.
type schemaWriter struct {
	iceberg bool
	types   []*proto.Type
}

func (s *schemaWriter) write(f page.Field) (*node, error) {
	message, err := s.describe(f)
	if err != nil {
		return nil, err
	}
	n := &node{id: len(s.types), kind: message.GetKind(), typ: f.Type}
	s.types = append(s.types, message)
	for i, part := range f.Type.Fields {
		child, err := s.write(part)
		if err != nil {
			return nil, err
		}
		n.children, message.Subtypes = append(n.children, child), append(message.Subtypes, uint32(child.id))
		if f.Type.Kind == page.Row {
			message.FieldNames = append(message.FieldNames, cmp.Or(part.Name, fmt.Sprint("field", i)))
		}
	}
	return n, nil
}

func (s *schemaWriter) describe(f page.Field) (*proto.Type, error) {
	t := f.Type
	kind, known := writtenKinds[t.Kind]
	message := &proto.Type{Kind: &kind}
	attribute := func(key, value string) {
		pair := appendField(appendField(nil, keyField, []byte(key)), valueField, []byte(value))
		message.XXX_unrecognized = appendField(message.XXX_unrecognized, attributesField, pair)
	}
	if s.iceberg && f.HasID {
		attribute("iceberg.id", strconv.Itoa(f.ID))
		attribute("iceberg.required", strconv.FormatBool(f.NotNull))
	}
	switch {
	case s.iceberg && t.Kind == page.UUID:
		kind = proto.Type_BINARY
		attribute("iceberg.binary-type", "UUID")
	case s.iceberg && t.Kind == page.Time && t.Precision <= 6:
		kind = proto.Type_LONG
		attribute("iceberg.long-type", "TIME")
	case !known:
		return nil, errs.Unsupportedf("writing %s to ORC", t)
	case t.Kind == page.Decimal:
		message.Precision, message.Scale = new(uint32(t.Precision)), new(uint32(t.Scale))
	case t.IsText() && t.Precision > 0:
		if message.MaximumLength = new(uint32(t.Precision)); t.Kind == page.Varchar {
			kind = proto.Type_VARCHAR
		}
	}
	return message, nil
}
