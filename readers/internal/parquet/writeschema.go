package parquet

import (
	"math"
	"reflect"

	"github.com/google/uuid"
	parquetgo "github.com/parquet-go/parquet-go"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// orderedGroup keeps its fields in our order, where parquetgo.Group would sort them by name.
type orderedGroup struct {
	parquetgo.Group
	fields []parquetgo.Field
}

func (g orderedGroup) Fields() []parquetgo.Field { return g.fields }

type namedNode struct {
	parquetgo.Node
	name string
}

func (n namedNode) Name() string { return n.name }

// Value serves the library's writing of Go structs, which we never use.
func (namedNode) Value(reflect.Value) reflect.Value { return reflect.Value{} }

// An unsizedLeaf keeps the library from storing a number's bits as its type_length, which only fixed
// byte arrays may have. Hive 2 cannot read a file with such a column.
type unsizedLeaf struct{ parquetgo.Node }

func (l unsizedLeaf) Type() parquetgo.Type { return unsizedType{l.Node.Type()} }

type unsizedType struct{ parquetgo.Type }

func (unsizedType) Length() int { return 0 }

// A shredder splits the values of one field into those of its leaves.
type shredder struct {
	name     string
	required bool
	at       levels
	children []*shredder
	leaves   []*leafWriter // all that lie at or below the field
}

// A dialect chooses stored types. The usual ones are those that Iceberg prescribes, which Delta
// reads too. Hive wants its decimals in bytes, and nanoseconds in INT96, which spans every year.
type dialect struct{ hive bool }

// describe returns the Parquet form of fields, and the shredders that write them.
func (d dialect) describe(fields []page.Field, parent levels, path string) (parquetgo.Node, []*shredder, error) {
	group := orderedGroup{Group: parquetgo.Group{}}
	shredders := make([]*shredder, len(fields))
	for i, field := range fields {
		node, s, err := d.describeField(field, parent, path+field.Name)
		if err != nil {
			return nil, nil, err
		}
		if group.Group[field.Name] != nil || field.Name == "" {
			return nil, nil, errs.New(errs.Invalid, "field %q of a Parquet file needs a name of its own", path+field.Name)
		}
		group.Group[field.Name], shredders[i] = node, s
		group.fields = append(group.fields, namedNode{node, field.Name})
	}
	if len(fields) == 0 {
		return nil, nil, errs.Unsupportedf("writing a row without fields to Parquet")
	}
	return group, shredders, nil
}

func (d dialect) describeField(field page.Field, parent levels, path string) (node parquetgo.Node, s *shredder, err error) {
	s = &shredder{name: path, required: field.NotNull, at: parent}
	if !s.required {
		s.at.defined++
	}
	switch t := field.Type; t.Kind {
	case page.Row:
		node, s.children, err = d.describe(t.Fields, s.at, path+".")
	case page.Array, page.Map:
		node, err = d.describeList(s, t)
	default:
		s.leaves = []*leafWriter{{binary: t.Kind == page.Varbinary}}
		if node, s.leaves[0].encode, err = d.describeLeaf(t); err == nil && node.Type().Kind() != parquetgo.FixedLenByteArray {
			node = unsizedLeaf{node}
		}
	}
	if err != nil {
		return nil, nil, err
	}
	for _, child := range s.children {
		s.leaves = append(s.leaves, child.leaves...)
	}
	if !s.required {
		node = parquetgo.Optional(node)
	}
	if field.HasID {
		node = parquetgo.FieldID(node, field.ID)
	}
	return node, s, nil
}

func (d dialect) describeList(s *shredder, t *page.Type) (parquetgo.Node, error) {
	var nodes []parquetgo.Node
	for i, field := range t.Fields {
		name := "element"
		if t.Kind == page.Map {
			name, field.NotNull = []string{"key", "value"}[i], field.NotNull || i == 0
		}
		node, child, err := d.describeField(field, s.at.under(pq.Repeated), s.name+"."+name)
		if err != nil {
			return nil, err
		}
		nodes, s.children = append(nodes, node), append(s.children, child)
	}
	if t.Kind == page.Map {
		return parquetgo.Map(nodes[0], nodes[1]), nil
	}
	return parquetgo.List(nodes[0]), nil
}

func (d dialect) describeLeaf(t *page.Type) (parquetgo.Node, encoder, error) {
	var node parquetgo.Node
	var encode encoder
	switch inf := math.Inf(1); t.Kind {
	case page.Boolean:
		return parquetgo.Leaf(parquetgo.BooleanType), encodeBool, nil
	case page.Real: // not in a dictionary, whose bounds a NaN would spoil
		return mended(parquetgo.FloatType, parquetgo.FloatValue(float32(-inf)), parquetgo.FloatValue(float32(inf))), encodeFloat, nil
	case page.Double:
		return mended(parquetgo.DoubleType, parquetgo.DoubleValue(-inf), parquetgo.DoubleValue(inf)), encodeDouble, nil
	case page.UUID:
		low, high := parquetgo.FixedLenByteArrayValue(uuid.Nil[:]), parquetgo.FixedLenByteArrayValue(uuid.Max[:])
		return mended(parquetgo.UUID().Type(), low, high), encodeFixed, nil
	case page.TinyInt:
		node, encode = parquetgo.Int(8), encodeInt32
	case page.SmallInt:
		node, encode = parquetgo.Int(16), encodeInt32
	case page.Integer:
		node, encode = parquetgo.Int(32), encodeInt32
	case page.BigInt:
		node, encode = parquetgo.Int(64), encodeInt64
	case page.Date:
		node, encode = parquetgo.Date(), encodeInt32
	case page.Decimal:
		node, encode = d.describeDecimal(t)
	case page.Time, page.Timestamp, page.TimestampTZ:
		node, encode = d.describeTime(t)
	case page.Varchar, page.Char, page.JSON:
		node, encode = parquetgo.String(), encodeBytes
	case page.Varbinary:
		node, encode = parquetgo.Leaf(parquetgo.ByteArrayType), encodeBytes
	default:
		return nil, nil, errs.Unsupportedf("writing %s to Parquet", t)
	}
	return parquetgo.Encoded(node, &parquetgo.RLEDictionary), encode, nil
}

func (d dialect) describeDecimal(t *page.Type) (parquetgo.Node, encoder) {
	switch {
	case d.hive:
	case t.Precision <= 9:
		return parquetgo.Decimal(t.Scale, t.Precision, parquetgo.Int32Type), encodeInt32
	case t.Precision <= page.MaxShortDecimal:
		return parquetgo.Decimal(t.Scale, t.Precision, parquetgo.Int64Type), encodeInt64
	}
	size := len(page.Pow10(t.Precision).AppendBytes(nil, 0))
	return parquetgo.Decimal(t.Scale, t.Precision, parquetgo.FixedLenByteArrayType(size)),
		func(w *leafWriter, b *page.Block, i int) parquetgo.Value {
			w.scratch = b.Decimal(i).AppendBytes(w.scratch, size)
			return parquetgo.FixedLenByteArrayValue(w.scratch[len(w.scratch)-size:])
		}
}

// describeTime uses microseconds unless the type has more digits.
func (d dialect) describeTime(t *page.Type) (parquetgo.Node, encoder) {
	switch nanos, utc := t.Precision > 6, t.Kind == page.TimestampTZ; {
	case t.Kind == page.Time && nanos:
		return parquetgo.TimeAdjusted(parquetgo.Nanosecond, false), encodeInt64
	case t.Kind == page.Time:
		return parquetgo.TimeAdjusted(parquetgo.Microsecond, false), encodeTimeMicros
	case nanos && d.hive && !utc:
		return parquetgo.Leaf(parquetgo.Int96Type), encodeInt96
	case nanos:
		return parquetgo.TimestampAdjusted(parquetgo.Nanosecond, utc), encodeNanos
	case t.Precision <= 3 && d.hive:
		return parquetgo.TimestampAdjusted(parquetgo.Millisecond, utc), encodeMillis
	default:
		return parquetgo.TimestampAdjusted(parquetgo.Microsecond, utc), encodeMicros
	}
}
