package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"golang.org/x/sys/cpu"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A converter appends plain values of one width to the storage of dst. It leaves Len alone.
type converter func(dst *page.Block, raw []byte, width int) error

// extend lengthens *s by n entries, and returns them.
func extend[T any](s *[]T, n int) []T {
	*s = page.Resized(*s, len(*s)+n)
	return (*s)[len(*s)-n:]
}

func fromNothing(_ *page.Block, raw []byte, _ int) error {
	if len(raw) > 0 {
		return errs.Corruptf("it is declared always NULL, but holds a value")
	}
	return nil
}

func fromInt32(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Ints, len(raw)/4)
	for i := range out {
		out[i] = int64(int32(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
	}
	return nil
}

func fromUint32(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Ints, len(raw)/4)
	for i := range out {
		out[i] = int64(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return nil
}

func fromInt64(dst *page.Block, raw []byte, _ int) error {
	copyLittleEndian(extend(&dst.Ints, len(raw)/8), raw)
	return nil
}

func fromDouble(dst *page.Block, raw []byte, _ int) error {
	copyLittleEndian(extend(&dst.Floats, len(raw)/8), raw)
	return nil
}

func copyLittleEndian[T int64 | float64](dst []T, raw []byte) {
	view := unsafecast.Slice[byte](dst)
	if copy(view, raw); cpu.IsBigEndian {
		for word := range slices.Chunk(view, 8) {
			slices.Reverse(word)
		}
	}
}

func fromUint64(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Wides, len(raw)/8)
	for i := range out {
		out[i] = page.Int128{Lo: binary.LittleEndian.Uint64(raw[8*i:])}
	}
	return nil
}

func fromFloat(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Floats, len(raw)/4)
	for i := range out {
		out[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4])))
	}
	return nil
}

func fromFloat16(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Floats, len(raw)/2)
	for i := range out {
		bits := binary.LittleEndian.Uint16(raw[2*i:])
		switch exponent, fraction := int(bits>>10&31), float64(bits&1023); {
		case exponent == 0:
			out[i] = math.Ldexp(fraction, -24)
		case exponent < 31:
			out[i] = math.Ldexp(1024+fraction, exponent-25)
		case fraction == 0:
			out[i] = math.Inf(1)
		default:
			out[i] = math.NaN()
		}
		if bits>>15 == 1 {
			out[i] = -out[i]
		}
	}
	return nil
}

// timeOfDay turns units of so many nanoseconds into nanoseconds.
func timeOfDay(convert converter, unit int64) converter {
	return func(dst *page.Block, raw []byte, width int) error {
		had := len(dst.Ints)
		err := convert(dst, raw, width)
		for i := had; i < len(dst.Ints); i++ {
			if uint64(dst.Ints[i]) > uint64(page.SecondsPerDay*1e9/unit) {
				return errs.New(errs.Data, "the Parquet time %d is outside the day", dst.Ints[i])
			}
			dst.Ints[i] *= unit
		}
		return err
	}
}

// widened makes long decimals of the integers that convert appends.
func widened(convert converter) converter {
	return func(dst *page.Block, raw []byte, width int) error {
		dst.Ints = dst.Ints[:0] // a long decimal has no other use for it
		err := convert(dst, raw, width)
		for _, v := range dst.Ints {
			dst.Wides = append(dst.Wides, page.Widen(v))
		}
		return err
	}
}

// fromTimestamp is indexed by the digits of the unit.
var fromTimestamp = [...]converter{3: fromMillis, 6: fromMicros, 9: fromNanos}

func fromMillis(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Stamps, len(raw)/8)
	for i := range out {
		millis := int64(binary.LittleEndian.Uint64(raw[8*i:]))
		if millis > math.MaxInt64/1000 || millis < math.MinInt64/1000 {
			return errs.New(errs.Data, "a timestamp of %d milliseconds since 1970 is out of range", millis)
		}
		out[i] = page.Stamp{Micros: millis * 1000}
	}
	return nil
}

func fromMicros(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Stamps, len(raw)/8)
	for i := range out {
		out[i] = page.Stamp{Micros: int64(binary.LittleEndian.Uint64(raw[8*i : 8*i+8]))}
	}
	return nil
}

func fromNanos(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Stamps, len(raw)/8)
	for i := range out {
		out[i] = page.StampFromNanos(int64(binary.LittleEndian.Uint64(raw[8*i : 8*i+8])))
	}
	return nil
}

const (
	julianDayOf1970 = 2440588
	microsPerDay    = page.SecondsPerDay * 1e6
)

// fromInt96 reads nanoseconds of the day, then a Julian day number. The sum may wrap, which undoes
// the same overflow in Spark's writer.
func fromInt96(dst *page.Block, raw []byte, _ int) error {
	out := extend(&dst.Stamps, len(raw)/12)
	for i := range out {
		value := raw[12*i : 12*i+12]
		days := int64(int32(binary.LittleEndian.Uint32(value[8:]))) - julianDayOf1970
		out[i] = page.StampFromNanos(int64(binary.LittleEndian.Uint64(value)))
		out[i].Micros += days * microsPerDay
	}
	return nil
}

func fromFixedBytes(dst *page.Block, raw []byte, width int) error {
	if len(dst.Data)+len(raw) > page.MaxBlockBytes {
		return errBatchTooLarge
	}
	end := len(dst.Data)
	out := extend(&dst.Offsets, len(raw)/width)
	for i := range out {
		end += width
		out[i] = int32(end)
	}
	dst.Data = append(dst.Data, raw...)
	return nil
}

var errBatchTooLarge = errs.New(errs.Limit, "the values of one batch of rows take more than %d bytes", page.MaxBlockBytes)

func (l *leaf) fromFixedDecimal(dst *page.Block, raw []byte, width int) error {
	if width <= 8 && dst.Type.Storage() == page.StoreInt {
		out := extend(&dst.Ints, len(raw)/width)
		for i := range out {
			out[i] = leadingInt(raw[i*width:], width)
		}
		return nil
	}
	for ; len(raw) > 0; raw = raw[width:] {
		if err := l.storeDecimal(dst, raw[:width]); err != nil {
			return err
		}
	}
	return nil
}

// leadingInt reads big-endian two's complement from the first 1 to 8 bytes of raw.
func leadingInt(raw []byte, width int) int64 {
	if len(raw) < 8 {
		var padded [8]byte
		copy(padded[:], raw)
		raw = padded[:]
	}
	return int64(binary.BigEndian.Uint64(raw)) >> ((64 - 8*width) & 63)
}

func (l *leaf) appendDecimal(dst *page.Block, raw []byte) error {
	dst.Len++
	return l.storeDecimal(dst, raw)
}

// storeDecimal is a converter for one big-endian value of any length.
func (l *leaf) storeDecimal(dst *page.Block, raw []byte) error {
	v, err := format.Decimal(raw, l.scale, dst.Type)
	if err != nil {
		return err
	}
	if dst.Type.Precision > page.MaxShortDecimal {
		dst.Wides = append(dst.Wides, v)
	} else {
		dst.Ints = append(dst.Ints, int64(v.Lo))
	}
	return nil
}

const intervalBytes = 12

// intervalType holds INTERVAL, whose three counts fit neither of SQL's interval types.
var intervalType = page.RowOf(
	page.Field{Name: "months", Type: page.Of(page.BigInt)},
	page.Field{Name: "days", Type: page.Of(page.BigInt)},
	page.Field{Name: "milliseconds", Type: page.Of(page.BigInt)},
)

func splitIntervals(dst, stored *page.Block) {
	dst.Reset(intervalType)
	for i := range stored.Len {
		if stored.IsNull(i) {
			dst.AppendNull()
			continue
		}
		for j, child := range dst.Children {
			child.AppendInt(int64(binary.LittleEndian.Uint32(stored.Bytes(i)[4*j:])))
		}
		dst.EndNested()
	}
}
