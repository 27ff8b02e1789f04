package format

import (
	"math/bits"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// DecimalType returns the type that a file's decimal reads as. One of more digits than SQL has keeps
// its scale if that leaves room for everyday numbers, and otherwise gives up the end of its fraction.
func DecimalType(precision, scale int) *page.Type {
	const leastWhole, leastFraction = 10, 18
	if precision > page.MaxDecimal && scale > page.MaxDecimal-leastWhole {
		scale = max(page.MaxDecimal-(precision-scale), leastFraction)
	}
	return page.DecimalOf(min(precision, page.MaxDecimal), scale)
}

// Decimal converts big-endian two's complement of the stored scale to t, which DecimalType gave.
// A value that would lose a digit at either end is an error.
func Decimal(raw []byte, scale int, t *page.Type) (page.Int128, error) {
	var v page.Int128
	var exact bool
	if scale == t.Scale {
		v, exact = page.Int128FromBytes(raw)
	} else {
		v, exact = withoutZeros(raw, scale-t.Scale)
	}
	if !exact || !v.Fits(t.Precision) {
		return v, errs.New(errs.Data, "a value has more digits than %s holds", t)
	}
	return v, nil
}

// withoutZeros divides a number of up to 512 bits by a power of ten, if that leaves no remainder.
func withoutZeros(raw []byte, zeros int) (v page.Int128, exact bool) {
	const zerosInWord = 18
	var words [8]uint64 // of the magnitude, the least significant first
	if len(raw) == 0 || len(raw) > 8*len(words) {
		return v, false
	}
	sign := byte(int8(raw[0]) >> 7)
	for i := range raw {
		words[i/8] |= uint64(raw[len(raw)-1-i]^sign) << (i % 8 * 8)
	}
	for i, carry := 0, uint64(sign&1); carry != 0; i++ {
		words[i], carry = bits.Add64(words[i], 0, carry)
	}
	for ; zeros > 0; zeros -= zerosInWord {
		rest, divisor := uint64(0), page.Pow10(min(zeros, zerosInWord)).Lo
		for i := (len(raw) - 1) / 8; i >= 0; i-- {
			words[i], rest = bits.Div64(rest, words[i], divisor)
		}
		if rest != 0 {
			return v, false
		}
		if words == [8]uint64{} {
			break
		}
	}
	v = page.Int128{Hi: int64(words[1]), Lo: words[0]}
	if exact = v.Hi >= 0 && [6]uint64(words[2:]) == [6]uint64{}; sign != 0 {
		v = v.Neg()
	}
	return v, exact
}
