package avro

import (
	"strings"

	hamba "github.com/hamba/avro/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const (
	uuidSize     = 16
	durationSize = 12
)

var plainNodes = map[hamba.Type]node{
	hamba.Boolean: {wire: wireBoolean, typ: page.Of(page.Boolean)},
	hamba.Int:     {wire: wireLong, typ: page.Of(page.Integer)},
	hamba.Long:    {wire: wireLong, typ: page.Of(page.BigInt)},
	hamba.Float:   {wire: wireFloat, typ: page.Of(page.Real)},
	hamba.Double:  {wire: wireDouble, typ: page.Of(page.Double)},
	hamba.Bytes:   {wire: wireBytes, typ: page.Of(page.Varbinary)},
	hamba.String:  {wire: wireBytes, typ: page.Of(page.Varchar)},
}

var timeUnits = map[string]struct {
	nanos  int64
	digits int
}{"millis": {1e6, 3}, "micros": {1e3, 6}, "nanos": {1, 9}}

var durationType = page.RowOf(
	page.Field{Name: "months", Type: page.Of(page.BigInt)},
	page.Field{Name: "days", Type: page.Of(page.BigInt)},
	page.Field{Name: "milliseconds", Type: page.Of(page.BigInt)},
)

type logicalSchema interface {
	withProps
	Logical() hamba.LogicalSchema
}

// logicalName also finds the logical types that hamba does not know, which it leaves as properties.
func logicalName(s logicalSchema) string {
	if logical := s.Logical(); logical != nil {
		return string(logical.Type())
	}
	return textProp(s, "logicalType")
}

// primitive ignores a logical type that is unknown or on the wrong type, as the specification says to.
func (c *compiler) primitive(s *hamba.PrimitiveSchema) (*node, error) {
	n := plainNodes[s.Type()]
	n.cells = 1
	name := logicalName(s)
	family, unitName, _ := strings.Cut(strings.TrimPrefix(name, "local-"), "-")
	unit, hasUnit := timeUnits[unitName]
	switch {
	case name == "date" && s.Type() == hamba.Int:
		n.typ = page.Of(page.Date)
	case family == "time" && hasUnit && n.wire == wireLong:
		n.meaning, n.unit, n.typ = asTime, unit.nanos, page.Sized(page.Time, unit.digits)
	case family == "timestamp" && hasUnit && s.Type() == hamba.Long:
		kind := page.TimestampTZ
		if c.wallClock || strings.HasPrefix(name, "local-") || s.Prop("adjust-to-utc") == false {
			kind = page.Timestamp
		}
		n.meaning, n.unit, n.typ = asTimestamp, unit.nanos, page.Sized(kind, unit.digits)
	case name == "char" && s.Type() == hamba.String && intProp(s, "maxLength") > 0:
		n.meaning, n.typ = asChar, page.Sized(page.Char, intProp(s, "maxLength"))
	case name == "varchar" && s.Type() == hamba.String && intProp(s, "maxLength") > 0:
		n.typ = page.Sized(page.Varchar, intProp(s, "maxLength"))
	}
	return &n, n.readAsDecimal(s)
}

func fixedNode(s *hamba.FixedSchema) (*node, error) {
	if s.Size() < 0 || s.Size() > maxBlockBytes {
		return nil, errs.Corruptf("the Avro type %s has the size %d", s.FullName(), s.Size())
	}
	n := &node{wire: wireFixed, typ: page.Of(page.Varbinary), size: s.Size(), cells: 1}
	switch name := logicalName(s); {
	case name == "uuid" && n.size == uuidSize:
		n.typ = page.Of(page.UUID)
	case name == "duration" && n.size == durationSize:
		n.meaning, n.typ = asDuration, durationType
	}
	return n, n.readAsDecimal(s)
}

// readAsDecimal gives n the type of s, if that is a decimal. A precision over SQL's is an error
// only when a value needs it.
func (n *node) readAsDecimal(s logicalSchema) error {
	decimal, ok := s.Logical().(*hamba.DecimalLogicalSchema)
	if !ok {
		return nil
	}
	n.meaning, n.typ, n.scale = asDecimal, format.DecimalType(decimal.Precision(), decimal.Scale()), decimal.Scale()
	return nil
}
