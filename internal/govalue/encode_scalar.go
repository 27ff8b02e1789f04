package govalue

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// scalarEncoder returns an Encoder and the type that it gives, which is to if no cast is needed.
// It returns nil for a Go type that is no scalar.
func scalarEncoder(from reflect.Type, to *page.Type) (Encoder, *page.Type) {
	switch kind := from.Kind(); {
	case from == timeType:
		return timeEncoder(to)
	case kind == reflect.Bool:
		return func(dst *page.Block, p unsafe.Pointer) error { dst.AppendBool(*(*bool)(p)); return nil }, page.Of(page.Boolean)
	case kind == reflect.Float32:
		return encodeFloat[float32], page.Of(page.Real)
	case kind == reflect.Float64:
		return encodeFloat[float64], page.Of(page.Double)
	case kind == reflect.String:
		return func(dst *page.Block, p unsafe.Pointer) error { return appendText(dst, *(*string)(p)) }, page.Of(page.Varchar)
	case integerEncoders[kind] != nil:
		return integerEncoders[kind](to)
	case kind != reflect.Slice && kind != reflect.Array || from.Elem().Kind() != reflect.Uint8:
		return nil, nil
	case from == rawJSONType:
		return encodeBytes, documentType(to)
	case kind == reflect.Slice && (to.Kind == page.Varbinary || to.Kind == page.UUID):
		return encodeBytes, page.Of(page.Varbinary)
	case kind == reflect.Slice:
		return encodeBytes, page.Of(page.Varchar)
	}
	size, natural := from.Len(), page.Of(page.Varbinary)
	if size == uuidSize {
		natural = page.Of(page.UUID)
	}
	return func(dst *page.Block, p unsafe.Pointer) error { return appendText(dst, unsafe.String((*byte)(p), size)) }, natural
}

func encodeFloat[T float32 | float64](dst *page.Block, p unsafe.Pointer) error {
	dst.AppendFloat(float64(*(*T)(p)))
	return nil
}

func encodeBytes(dst *page.Block, p unsafe.Pointer) error {
	data := *(*[]byte)(p)
	if data == nil {
		dst.AppendNull()
		return nil
	}
	return appendText(dst, unsafe.String(unsafe.SliceData(data), len(data)))
}

func appendText(dst *page.Block, text string) error {
	if len(dst.Data)+len(text) > page.MaxBlockBytes {
		return errs.New(errs.Limit, "a value of %d bytes is too large", len(text))
	}
	dst.AppendText(text)
	return nil
}

var integerEncoders = map[reflect.Kind]func(*page.Type) (Encoder, *page.Type){
	reflect.Int: integerEncoder[int], reflect.Int8: integerEncoder[int8], reflect.Int16: integerEncoder[int16],
	reflect.Int32: integerEncoder[int32], reflect.Int64: integerEncoder[int64],
	reflect.Uint: integerEncoder[uint], reflect.Uint8: integerEncoder[uint8], reflect.Uint16: integerEncoder[uint16],
	reflect.Uint32: integerEncoder[uint32], reflect.Uint64: integerEncoder[uint64],
}

func integerEncoder[T int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64](to *page.Type) (Encoder, *page.Type) {
	if !to.IsInteger() {
		return func(dst *page.Block, p unsafe.Pointer) error {
			if v := *(*T)(p); v < 0 {
				dst.AppendDecimal(page.Widen(int64(v)))
			} else {
				dst.AppendDecimal(page.Int128{Lo: uint64(v)})
			}
			return nil
		}, page.DecimalOf(20, 0)
	}
	least, greatest := cast.IntRange(to)
	return func(dst *page.Block, p unsafe.Pointer) error {
		v := *(*T)(p)
		if n := int64(v); n < least || n > greatest || n < 0 && v > 0 {
			return errs.New(errs.Data, "%d is out of range for %s", v, to)
		}
		dst.AppendInt(int64(v))
		return nil
	}, to
}

// timeEncoder gives a DATE or TIME the value's own clock, and a TIMESTAMP its clock in UTC.
func timeEncoder(to *page.Type) (Encoder, *page.Type) {
	const mostSeconds = cast.MaxDays * page.SecondsPerDay
	natural := to
	if to.Kind != page.Date && to.Storage() != page.StoreStamp {
		natural = page.Sized(page.TimestampTZ, 9)
	}
	return func(dst *page.Block, p unsafe.Pointer) error {
		t := (*time.Time)(p)
		switch seconds := t.Unix(); {
		case seconds < -mostSeconds || seconds > mostSeconds:
			return errs.New(errs.Data, "the year %d is out of range for %s", t.Year(), to)
		case to.Kind == page.Date:
			dst.AppendInt(page.DateOf(*t))
		case natural == to:
			dst.AppendStamp(cast.RoundStamp(page.StampOf(*t), to.Precision))
		default:
			stamp := page.StampOf(*t)
			stamp.Zone = page.ZoneOf(*t)
			dst.AppendStamp(stamp)
		}
		return nil
	}, natural
}
