package cast

import (
	"math"
	"strconv"

	"github.com/lakesql/lakesql/internal/page"
)

// IntRange returns the least and greatest value of an integer type.
func IntRange(t *page.Type) (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - 8<<(t.Kind-page.TinyInt))
	return ^greatest, greatest
}

func (r rules) fromNumber(from, to *page.Type) appender {
	switch {
	case r.scanning() && from.IsInteger() && to.Kind == page.Time: // a file that leaves out the unit has microseconds
		return func(dst, src *page.Block, i int) error { dst.AppendInt(src.Ints[i] * 1000); return nil }
	case !to.IsNumeric() && to.Kind != page.Boolean:
		return nil
	case from.Kind == page.Boolean:
		return func(dst, src *page.Block, i int) error { return appendBoolAs(dst, src.Bools[i]) }
	case r.mode == Hive && to.IsInteger():
		return truncateToInteger
	case r.mode == Widen && from.Scale > to.Scale:
		return dropZeros
	case isFloat(from):
		width := FloatWidth(from)
		return func(dst, src *page.Block, i int) error { return appendFloatAs(dst, src.Floats[i], width) }
	}
	return func(dst, src *page.Block, i int) error { return appendExactAs(dst, src.Decimal(i), from.Scale) }
}

// truncateToInteger drops the fraction, as Hive does where CAST rounds.
func truncateToInteger(dst, src *page.Block, i int) error {
	if isFloat(src.Type) {
		return appendFloatAs(dst, math.Trunc(src.Floats[i]), 64)
	}
	whole, _ := src.Decimal(i).QuoRem(page.Pow10(src.Type.Scale))
	return appendExactAs(dst, whole, 0)
}

// dropZeros reads a decimal that a writer stored with more places than its column has.
func dropZeros(dst, src *page.Block, i int) error {
	v, rest := src.Decimal(i).QuoRem(page.Pow10(src.Type.Scale - dst.Type.Scale))
	if rest.Sign() != 0 {
		return errInexact
	}
	return appendExactAs(dst, v, dst.Type.Scale)
}

// FloatWidth returns the bits of a REAL or DOUBLE.
func FloatWidth(t *page.Type) int {
	if t.Kind == page.Real {
		return 32
	}
	return 64
}

func appendBoolAs(dst *page.Block, v bool) error {
	if v {
		return appendExactAs(dst, page.Widen(1), 0)
	}
	return appendExactAs(dst, page.Int128{}, 0)
}

// appendExactAs adds an unscaled decimal to a block of any numeric type, or of booleans.
func appendExactAs(dst *page.Block, v page.Int128, scale int) error {
	to := dst.Type
	switch {
	case to.Kind == page.Boolean:
		dst.AppendBool(v.Sign() != 0)
		return nil
	case isFloat(to):
		dst.AppendFloat(decimalToFloat(v, scale, FloatWidth(to)))
		return nil
	}
	v, ok := v.Rescale(to.Scale - scale)
	if to.Kind == page.Decimal {
		if !ok || !v.Fits(to.Precision) {
			return errRange
		}
		dst.AppendDecimal(v)
		return nil
	}
	n, ok := v.Int64()
	if !ok {
		return errRange
	}
	return appendInteger(dst, n)
}

func appendInteger(dst *page.Block, n int64) error {
	if least, greatest := IntRange(dst.Type); n < least || n > greatest {
		return errRange
	}
	dst.AppendInt(n)
	return nil
}

func decimalToFloat(v page.Int128, scale, width int) float64 {
	// One division is correctly rounded while both of its operands are exact.
	if n, ok := v.Int64(); ok && width == 64 && scale <= 22 && n > -1<<53 && n < 1<<53 {
		return float64(n) / math.Pow10(scale)
	}
	var buf [page.MaxDecimal + 3]byte
	f, _ := strconv.ParseFloat(string(page.AppendDecimal(buf[:0], v, scale)), width) // 38 digits fit even a REAL
	return f
}

// appendFloatAs adds a float of the given width to a block of any numeric type, or of booleans.
func appendFloatAs(dst *page.Block, v float64, width int) error {
	switch dst.Type.Kind {
	case page.Boolean:
		dst.AppendBool(v != 0)
	case page.Real:
		dst.AppendFloat(float64(float32(v)))
	case page.Double:
		dst.AppendFloat(v)
	case page.Decimal: // from the shortest spelling, so that 2.675 rounds up
		var buf [32]byte
		if appendDecimalText(dst, string(strconv.AppendFloat(buf[:0], v, 'e', -1, width))) != nil {
			return errRange
		}
	default:
		if v = math.Round(v); v >= -0x1p63 && v < 0x1p63 {
			return appendInteger(dst, int64(v))
		}
		return errRange
	}
	return nil
}
