package parquet

import (
	"math"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A leaf is a primitive column, and the way from its stored values to SQL's.
type leaf struct {
	*element
	levels
	column  int
	path    string
	width   int // bytes in a plain value; 0 for BOOLEAN and BYTE_ARRAY
	sqlType *page.Type
	convert converter         // for values of a fixed width
	rebase  func(int64) int64 // days or microseconds of the hybrid calendar; usually nil
	badZone error             // why old instants cannot be rebased
	refusal error             // why the column cannot be read; the file's others still can
}

var plainWidths = map[pq.Type]int{pq.Int32: 4, pq.Int64: 8, pq.Int96: 12, pq.Float: 4, pq.Double: 8}

func (b *schemaBuilder) leaf(t *tree, at levels, path string) *leaf {
	l := &leaf{element: t.element, levels: at, column: len(b.leaves), path: path, width: plainWidths[t.physical]}
	if l.annotation == asTime && b.durations()[path] {
		l.logical = logical{}
	}
	switch l.physical {
	case pq.Boolean:
		l.sqlType = page.Of(page.Boolean)
	case pq.Int32:
		l.typeInt32()
	case pq.Int64:
		l.typeInt64()
	case pq.Int96:
		l.is(page.Sized(page.Timestamp, 9), fromInt96)
	case pq.Float:
		l.is(page.Of(page.Real), fromFloat)
	case pq.Double:
		l.is(page.Of(page.Double), fromDouble)
	case pq.ByteArray, pq.FixedLenByteArray:
		l.typeBytes()
	default:
		l.refuse(errs.Unsupportedf("Parquet physical type %d", l.physical))
	}
	switch c := b.calendar; {
	case l.sqlType.Kind == page.Date && c.hybridDates:
		l.rebase = calendar.Days
	case l.sqlType.Kind == page.TimestampTZ && c.hybridInstants, l.physical == pq.Int96 && c.hybridInt96:
		l.rebase, l.badZone = c.zone.InstantMicros, c.badZone
	}
	return l
}

func (l *leaf) is(t *page.Type, convert converter) { l.sqlType, l.convert = t, convert }

func (l *leaf) refuse(err error) { l.sqlType, l.refusal = page.Of(page.Unknown), err }

func (l *leaf) typeInt32() {
	switch a := l.annotation; {
	case a == asNull:
		l.is(page.Of(page.Unknown), fromNothing)
	case a == asDate:
		l.is(page.Of(page.Date), fromInt32)
	case a == asTime && l.digits == 3:
		l.is(page.Sized(page.Time, 3), timeOfDay(fromInt32, 1e6))
	case a == asDecimal:
		l.typeDecimal(fromInt32, widened(fromInt32))
	case a == asInteger && l.unsigned && l.bits >= 32:
		l.is(page.Of(page.BigInt), fromUint32)
	case a == asInteger && l.bits == 8 && !l.unsigned:
		l.is(page.Of(page.TinyInt), fromInt32)
	case a == asInteger && (l.bits == 8 || l.bits == 16 && !l.unsigned):
		l.is(page.Of(page.SmallInt), fromInt32)
	default:
		l.is(page.Of(page.Integer), fromInt32)
	}
}

func (l *leaf) typeInt64() {
	switch a := l.annotation; {
	case (a == asTime || a == asTimestamp) && (l.digits < 3 || l.digits > 9):
		l.refuse(errs.Unsupportedf("Parquet time unit %d", l.digits/3))
	case a == asTime:
		l.is(page.Sized(page.Time, l.digits), timeOfDay(fromInt64, int64(math.Pow10(9-l.digits))))
	case a == asTimestamp && l.utc:
		l.is(page.Sized(page.TimestampTZ, l.digits), fromTimestamp[l.digits])
	case a == asTimestamp:
		l.is(page.Sized(page.Timestamp, l.digits), fromTimestamp[l.digits])
	case a == asDecimal:
		l.typeDecimal(fromInt64, widened(fromInt64))
	case a == asInteger && l.unsigned:
		l.is(page.DecimalOf(20, 0), fromUint64)
	default:
		l.is(page.Of(page.BigInt), fromInt64)
	}
}

func (l *leaf) typeBytes() {
	if l.physical == pq.FixedLenByteArray {
		if l.width = l.length; l.width <= 0 {
			l.refuse(errs.Corruptf("its fixed length is %d", l.length))
			return
		}
	}
	switch a := l.annotation; {
	case a == asString, a == asEnum, a == asJSON:
		l.is(page.Of(page.Varchar), fromFixedBytes)
	case a == asDecimal:
		l.typeDecimal(l.fromFixedDecimal, l.fromFixedDecimal)
	case a == asUUID && l.width == 16:
		l.is(page.Of(page.UUID), fromFixedBytes)
	case a == asFloat16 && l.width == 2:
		l.is(page.Of(page.Real), fromFloat16)
	default:
		l.is(page.Of(page.Varbinary), fromFixedBytes)
	}
}

func (l *leaf) typeDecimal(short, long converter) {
	switch t := format.DecimalType(l.digits, l.scale); {
	case l.digits < 1 || l.scale < 0 || l.scale > l.digits, t.Scale != l.scale && (l.physical == pq.Int32 || l.physical == pq.Int64):
		l.refuse(errs.Unsupportedf("decimal(%d, %d)", l.digits, l.scale))
	case t.Precision <= page.MaxShortDecimal:
		l.is(t, short)
	default:
		l.is(t, long)
	}
}

// appendPlain adds the values of raw, which are fixed-width and plain, to dst.
func (l *leaf) appendPlain(dst *page.Block, raw []byte) error {
	had := dst.Len
	dst.Len += len(raw) / l.width
	if err := l.convert(dst, raw, l.width); err != nil || l.rebase == nil {
		return err
	}
	if l.sqlType.Kind == page.Date {
		for i := had; i < dst.Len; i++ {
			dst.Ints[i] = l.rebase(dst.Ints[i])
		}
		return nil
	}
	for i := had; i < dst.Len; i++ {
		if l.badZone != nil && isOld(dst.Stamps[i]) {
			return l.badZone
		}
		dst.Stamps[i].Micros = l.rebase(dst.Stamps[i].Micros)
	}
	return nil
}

// appendOne adds a value as statistics hold it: plain, without a length.
func (l *leaf) appendOne(dst *page.Block, raw []byte) error {
	switch {
	case l.physical == pq.Boolean && len(raw) == 1:
		dst.AppendBool(raw[0]&1 == 1)
	case l.physical == pq.ByteArray && l.annotation == asDecimal:
		return l.appendDecimal(dst, raw)
	case l.sqlType.Storage() == page.StoreBytes:
		dst.AppendBytes(raw)
	case l.width > 0 && len(raw) == l.width:
		return l.appendPlain(dst, raw)
	default:
		return errShortPage
	}
	return nil
}
