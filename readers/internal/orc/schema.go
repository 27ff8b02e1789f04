package orc

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// typeInstant is TIMESTAMP WITH LOCAL TIME ZONE, which is newer than the proto package.
const typeInstant proto.Type_Kind = 18

// The attributes of a type, which are also newer, and the parts of each.
const attributesField, keyField, valueField = 7, 1, 2

const (
	maxBranches = 127
	// Hive 0.11 gave decimals no precision or scale. Its successors read them with this scale.
	oldDecimalScale = 10
)

// A node is one column of the file's tree of types. Nodes are immutable.
type node struct {
	id       int
	kind     proto.Type_Kind
	typ      *page.Type
	children []*node
	cells    int // the Block entries that one value fills, not counting the items of lists
}

// itemCells returns the Block entries that one item of a list or map fills.
func (n *node) itemCells() (cells int) {
	for _, child := range n.children {
		cells += child.cells
	}
	return cells
}

func (n *node) isList() bool { return n.kind == proto.Type_LIST || n.kind == proto.Type_MAP }

var plainKinds = map[proto.Type_Kind]*page.Type{
	proto.Type_BOOLEAN: page.Of(page.Boolean), proto.Type_BYTE: page.Of(page.TinyInt),
	proto.Type_SHORT: page.Of(page.SmallInt), proto.Type_INT: page.Of(page.Integer), proto.Type_LONG: page.Of(page.BigInt),
	proto.Type_FLOAT: page.Of(page.Real), proto.Type_DOUBLE: page.Of(page.Double),
	proto.Type_STRING: page.Of(page.Varchar), proto.Type_BINARY: page.Of(page.Varbinary), proto.Type_DATE: page.Of(page.Date),
	proto.Type_TIMESTAMP: page.Sized(page.Timestamp, 9), typeInstant: page.Sized(page.TimestampTZ, 9),
}

// A schemaReader builds nodes from the footer's list of types, which is in pre-order.
type schemaReader struct {
	types   []*proto.Type
	next    int
	iceberg bool // some type has an Iceberg id
}

// read returns the next node, and a Field that lacks only its name.
func (s *schemaReader) read(depth int) (*node, page.Field, error) {
	if depth > page.MaxDepth {
		return nil, page.Field{}, errs.New(errs.Limit, "the ORC schema is nested more than %d deep", page.MaxDepth)
	}
	if s.next >= len(s.types) {
		return nil, page.Field{}, errs.Corruptf("the ORC footer lacks type %d", s.next)
	}
	t := s.types[s.next]
	n := &node{id: s.next, kind: t.GetKind()}
	s.next++
	var parts []page.Field
	for _, id := range t.Subtypes {
		if int64(id) != int64(s.next) {
			return nil, page.Field{}, errs.Corruptf("the ORC types are out of order at %d", id)
		}
		child, part, err := s.read(depth + 1)
		if err != nil {
			return nil, page.Field{}, err
		}
		n.children, parts = append(n.children, child), append(parts, part)
	}
	if n.cells = 1; !n.isList() {
		n.cells += n.itemCells()
	}
	attributes := attributesOf(t)
	var err error
	if n.typ, err = sqlType(t, parts, attributes); err != nil {
		return nil, page.Field{}, err
	}
	id, noID := strconv.Atoi(attributes["iceberg.id"])
	s.iceberg = s.iceberg || noID == nil
	return n, page.Field{Type: n.typ, ID: id, HasID: noID == nil}, nil
}

func attributesOf(t *proto.Type) map[string]string {
	if len(t.XXX_unrecognized) == 0 {
		return nil
	}
	attributes := map[string]string{}
	for pair := range fieldsOf(t.XXX_unrecognized, attributesField) {
		attributes[string(bytesField(pair, keyField))] = string(bytesField(pair, valueField))
	}
	return attributes
}

func sqlType(t *proto.Type, parts []page.Field, attributes map[string]string) (*page.Type, error) {
	switch kind := t.GetKind(); {
	case kind == proto.Type_LIST && len(parts) == 1:
		parts[0].Name = "element"
		return &page.Type{Kind: page.Array, Fields: parts}, nil
	case kind == proto.Type_MAP && len(parts) == 2:
		parts[0].Name, parts[1].Name = "key", "value"
		return &page.Type{Kind: page.Map, Fields: parts}, nil
	case kind == proto.Type_STRUCT && len(parts) == len(t.FieldNames):
		for i := range parts {
			parts[i].Name = t.FieldNames[i]
		}
		format.RenameRepeats(parts)
		return page.RowOf(parts...), nil
	case kind == proto.Type_UNION && len(parts) <= maxBranches:
		for i := range parts {
			parts[i].Name = fmt.Sprint("field", i)
		}
		return page.RowOf(append([]page.Field{{Name: "tag", Type: page.Of(page.TinyInt)}}, parts...)...), nil
	case len(parts) > 0 || kind >= proto.Type_LIST && kind <= proto.Type_UNION:
		return nil, errs.Corruptf("an ORC %s has %d parts", kind, len(parts))
	}
	return scalarType(t, attributes)
}

func scalarType(t *proto.Type, attributes map[string]string) (*page.Type, error) {
	switch kind := t.GetKind(); {
	case kind == proto.Type_LONG && attributes["iceberg.long-type"] == "TIME":
		return page.Sized(page.Time, 6), nil
	case kind == proto.Type_LONG && attributes["spark.sql.catalyst.type"] == "timestamp_ntz":
		return page.Sized(page.Timestamp, 6), nil
	case kind == proto.Type_BINARY && attributes["iceberg.binary-type"] == "UUID":
		return page.Of(page.UUID), nil
	case kind == proto.Type_VARCHAR:
		return page.Sized(page.Varchar, int(t.GetMaximumLength())), nil
	case kind == proto.Type_CHAR:
		return page.Sized(page.Char, int(cmp.Or(t.GetMaximumLength(), 255))), nil
	case kind == proto.Type_DECIMAL && t.GetPrecision() == 0:
		return page.DecimalOf(page.MaxDecimal, oldDecimalScale), nil
	case kind == proto.Type_DECIMAL:
		if t.GetPrecision() > page.MaxDecimal || t.GetScale() > t.GetPrecision() {
			return nil, errs.Corruptf("the ORC type decimal(%d,%d) is invalid", t.GetPrecision(), t.GetScale())
		}
		return page.DecimalOf(int(t.GetPrecision()), int(t.GetScale())), nil
	case plainKinds[kind] != nil:
		return plainKinds[kind], nil
	case kind == typeInstant+1 || kind == typeInstant+2: // geometry and geography, as WKB
		return page.Of(page.Varbinary), nil
	}
	return nil, errs.Unsupportedf("the ORC type number %d", t.GetKind())
}
