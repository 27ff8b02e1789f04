package parquet

import (
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	pqthrift "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A schemaWriter lists the Parquet form of fields. The usual stored types are those that Iceberg
// prescribes, which Delta reads too. Hive wants its decimals in bytes, and nanoseconds in INT96, which
// spans every year.
type schemaWriter struct {
	hive     bool
	elements []pq.SchemaElement
	leaves   []*leafWriter
}

// group adds a group, and returns the shredders of its fields.
func (w *schemaWriter) group(e pq.SchemaElement, fields []page.Field, at levels, path []string) ([]*shredder, error) {
	if len(fields) == 0 {
		return nil, errs.Unsupportedf("writing a row without fields to Parquet")
	}
	e.NumChildren.Set(int32(len(fields)))
	w.elements = append(w.elements, e)
	shredders, taken := make([]*shredder, len(fields)), map[string]bool{"": true}
	for i, field := range fields {
		own := append(slices.Clip(path), field.Name)
		if taken[field.Name] {
			return nil, errs.New(errs.Invalid, "field %q of a Parquet file needs a name of its own", strings.Join(own, "."))
		}
		taken[field.Name] = true
		var err error
		if shredders[i], err = w.field(field, at, own); err != nil {
			return nil, err
		}
	}
	return shredders, nil
}

func (w *schemaWriter) field(field page.Field, parent levels, path []string) (s *shredder, err error) {
	repetition := pq.Optional
	if field.NotNull {
		repetition = pq.Required
	}
	s = &shredder{name: strings.Join(path, "."), required: field.NotNull, at: parent.under(repetition)}
	e, first := pq.SchemaElement{Name: field.Name, RepetitionType: pqthrift.New(repetition)}, len(w.leaves)
	if field.HasID {
		e.FieldID = int32(field.ID)
	}
	switch t := field.Type; t.Kind {
	case page.Row:
		s.children, err = w.group(e, t.Fields, s.at, path)
	case page.Array, page.Map:
		s.children, err = w.list(e, t, s.at, path)
	default:
		l := &leafWriter{path: path, at: s.at}
		err = w.leaf(&e, l, t)
		w.elements, w.leaves = append(w.elements, e), append(w.leaves, l)
	}
	s.leaves = slices.Clip(w.leaves[first:])
	return s, err
}

func (w *schemaWriter) list(e pq.SchemaElement, t *page.Type, at levels, path []string) ([]*shredder, error) {
	fields, repeated := slices.Clone(t.Fields), pq.SchemaElement{Name: "list", RepetitionType: pqthrift.New(pq.Repeated)}
	if t.Kind == page.Map {
		annotate(&e, &pq.MapType{}, deprecated.Map)
		repeated.Name, fields[0].Name, fields[0].NotNull, fields[1].Name = "key_value", "key", true, "value"
	} else {
		annotate(&e, &pq.ListType{}, deprecated.List)
		fields[0].Name = "element"
	}
	e.NumChildren.Set(1)
	w.elements = append(w.elements, e)
	return w.group(repeated, fields, at.under(pq.Repeated), append(slices.Clip(path), repeated.Name))
}

// annotate also gives the older kind of annotation, if there is one, for the readers that know no other.
func annotate(e *pq.SchemaElement, logical pq.LogicalTypeValue, converted ...deprecated.ConvertedType) {
	if e.LogicalType.Value = logical; len(converted) > 0 {
		e.ConvertedType.Set(converted[0])
	}
}

func (w *schemaWriter) leaf(e *pq.SchemaElement, l *leafWriter, t *page.Type) error {
	switch t.Kind {
	case page.Boolean:
		l.physical, l.encode = pq.Boolean, encodeBools
	case page.Real:
		l.physical, l.encode = pq.Float, encodeReals
	case page.Double:
		l.physical, l.encode = pq.Double, encodeDoubles
	case page.TinyInt:
		l.physical, l.encode = pq.Int32, encodeInt32s
		annotate(e, &pq.IntType{BitWidth: 8, IsSigned: true}, deprecated.Int8)
	case page.SmallInt:
		l.physical, l.encode = pq.Int32, encodeInt32s
		annotate(e, &pq.IntType{BitWidth: 16, IsSigned: true}, deprecated.Int16)
	case page.Integer:
		l.physical, l.encode = pq.Int32, encodeInt32s
	case page.BigInt:
		l.physical, l.encode = pq.Int64, encodeInt64s
	case page.Date:
		l.physical, l.encode = pq.Int32, encodeInt32s
		annotate(e, &pq.DateType{}, deprecated.Date)
	case page.Decimal:
		w.decimal(e, l, t)
	case page.Time, page.Timestamp, page.TimestampTZ:
		w.time(e, l, t)
	case page.UUID:
		l.physical, l.width = pq.FixedLenByteArray, 16
		annotate(e, &pq.UUIDType{})
	case page.Varchar, page.Char, page.JSON:
		l.physical, l.isText = pq.ByteArray, true
		annotate(e, &pq.StringType{}, deprecated.UTF8)
	case page.Varbinary:
		l.physical = pq.ByteArray
	default:
		return errs.Unsupportedf("writing %s to Parquet", t)
	}
	// Hive 2 cannot read a file in which any other type has a length.
	if e.Type.Set(l.physical); l.physical == pq.FixedLenByteArray {
		e.TypeLength.Set(int32(l.width))
	}
	return nil
}

func (w *schemaWriter) decimal(e *pq.SchemaElement, l *leafWriter, t *page.Type) {
	annotate(e, &pq.DecimalType{Scale: int32(t.Scale), Precision: int32(t.Precision)}, deprecated.Decimal)
	e.Scale.Set(int32(t.Scale))
	e.Precision.Set(int32(t.Precision))
	switch {
	case w.hive || t.Precision > page.MaxShortDecimal:
		l.physical, l.encode, l.isSigned = pq.FixedLenByteArray, encodeDecimals, true
		l.width = len(page.Pow10(t.Precision).AppendBytes(nil, 0))
	case t.Precision <= 9:
		l.physical, l.encode = pq.Int32, encodeInt32s
	default:
		l.physical, l.encode = pq.Int64, encodeInt64s
	}
}

// time uses microseconds unless the type has more digits.
func (w *schemaWriter) time(e *pq.SchemaElement, l *leafWriter, t *page.Type) {
	nanos, utc := t.Precision > 6, t.Kind == page.TimestampTZ
	timestamp := func(unit pq.TimeUnitValue, converted ...deprecated.ConvertedType) {
		annotate(e, &pq.TimestampType{IsAdjustedToUTC: utc, Unit: pq.TimeUnit{Value: unit}}, converted...)
	}
	switch l.physical = pq.Int64; {
	case t.Kind == page.Time && nanos:
		l.encode = encodeInt64s
		annotate(e, &pq.TimeType{Unit: pq.TimeUnit{Value: &pq.NanoSeconds{}}})
	case t.Kind == page.Time:
		l.encode = encodeTimeMicros
		annotate(e, &pq.TimeType{Unit: pq.TimeUnit{Value: &pq.MicroSeconds{}}}, deprecated.TimeMicros)
	case nanos && w.hive && !utc:
		l.physical, l.width, l.encode = pq.Int96, 12, encodeInt96s
	case nanos:
		l.encode = encodeNanos
		timestamp(&pq.NanoSeconds{})
	case t.Precision <= 3 && w.hive:
		l.encode = encodeMillis
		timestamp(&pq.MilliSeconds{}, deprecated.TimestampMillis)
	default:
		l.encode = encodeMicros
		timestamp(&pq.MicroSeconds{}, deprecated.TimestampMicros)
	}
}
