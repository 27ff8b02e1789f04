package fn

import (
	"math"
	"math/bits"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var arithmetic = []overload{
	{sig: "+|-(int, int) -> int", batch: addInts, doc: "Overflow of the wider type is an error."},
	{sig: "*(int, int) -> int", batch: multiplyInts},
	{sig: "/|%|mod(int, int) -> int", batch: divideInts, doc: "Rounds towards zero. Division by zero is an error."},
	{sig: "+|-(decimal, decimal) -> decimal", batch: addDecimals, types: sumType, doc: "Exact, at the larger scale."},
	{sig: "*(decimal, decimal) -> decimal", batch: multiplyDecimals, types: productType, doc: "Exact; the scales add up."},
	{sig: "/(decimal, decimal) -> decimal", row: divideDecimals, quick: quickQuotient, types: quotientType, doc: "Rounded half up to the larger scale."},
	{sig: "%|mod(decimal, decimal) -> decimal", row: decimalRemainder, types: remainderType, doc: "Has the sign of the dividend."},
	{sig: "+|-|*|/|%|mod(real, real) -> real", batch: combineFloats, traits: total, doc: "IEEE 754: division by zero gives an infinity or NaN."},
	{sig: "+|-|*|/|%|mod(double, double) -> double", batch: combineFloats, traits: total},
	{sig: "+|-(int) -> int", row: signInt, doc: "The sign."},
	{sig: "+|-(decimal) -> decimal", row: signDecimal, traits: total},
	{sig: "+|-(float) -> float", row: func(k *Kernel) error { return k.putFloat(k.float(0) * float64(k.sign())) }, traits: total},
	{sig: "+|-(interval) -> interval", row: signInt},
}

var errDivisionByZero = errs.New(errs.Data, "division by zero")

func (k *Kernel) overflow() error {
	return errs.New(errs.Data, "overflow: the result of %s is out of range for %s", k.name, k.Result)
}

// sign is -1 for the operator -.
func (k *Kernel) sign() int64 { return 1 - 2*int64(count(k.name == "-")) }

func (k *Kernel) intOperands() (out, a, b []int64) {
	k.out.Resize(k.Result, k.n)
	out = k.out.Ints
	return out, k.flat(0).Ints[:len(out)], k.flat(1).Ints[:len(out)]
}

func addInts(k *Kernel) error {
	out, a, b := k.intOperands()
	if k.name == "-" {
		for i := range out {
			if out[i] = a[i] - b[i]; (a[i]^b[i])&(a[i]^out[i]) < 0 && k.live(i) {
				return k.overflow()
			}
		}
		return k.checkNarrow()
	}
	for i := range out {
		if out[i] = a[i] + b[i]; (a[i]^out[i])&(b[i]^out[i]) < 0 && k.live(i) {
			return k.overflow()
		}
	}
	return k.checkNarrow()
}

// product returns all 128 bits of a*b.
func product(a, b int64) page.Int128 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	return page.Int128{Hi: int64(hi) - a>>63&b - b>>63&a, Lo: lo}
}

func multiplyInts(k *Kernel) error {
	out, a, b := k.intOperands()
	for i := range out {
		var fits bool
		if out[i], fits = product(a[i], b[i]).Int64(); !fits && k.live(i) {
			return k.overflow()
		}
	}
	return k.checkNarrow()
}

func divideInts(k *Kernel) error {
	out, a, b := k.intOperands()
	quotient := k.name == "/"
	for i := range out {
		switch {
		case !k.live(i):
		case b[i] == 0:
			return errDivisionByZero
		case !quotient:
			out[i] = a[i] % b[i]
		case b[i] == -1 && a[i] == math.MinInt64:
			return k.overflow()
		default:
			out[i] = a[i] / b[i]
		}
	}
	return k.checkNarrow()
}

// checkNarrow looks for results that an integer type of under 64 bits cannot hold.
func (k *Kernel) checkNarrow() error {
	if !k.Result.IsInteger() || k.Result.Kind == page.BigInt {
		return nil
	}
	least, greatest := cast.IntRange(k.Result)
	for i, v := range k.out.Ints {
		if (v < least || v > greatest) && k.live(i) {
			return k.overflow()
		}
	}
	return nil
}

// putExact ends a row of an integer or interval type, unless v does not fit it.
func (k *Kernel) putExact(v page.Int128) error {
	n, fits := v.Int64()
	if k.Result.IsInteger() {
		least, greatest := cast.IntRange(k.Result)
		fits = fits && least <= n && n <= greatest
	}
	if !fits {
		return k.overflow()
	}
	return k.putInt(n)
}

func signInt(k *Kernel) error { return k.putExact(product(k.int(0), k.sign())) }

func combineFloats(k *Kernel) error {
	k.out.Resize(k.Result, k.n)
	out := k.out.Floats
	a, b := k.flat(0).Floats[:len(out)], k.flat(1).Floats[:len(out)]
	switch k.name {
	case "+":
		for i := range out {
			out[i] = a[i] + b[i]
		}
	case "-":
		for i := range out {
			out[i] = a[i] - b[i]
		}
	case "*":
		for i := range out {
			out[i] = a[i] * b[i]
		}
	case "/":
		for i := range out {
			out[i] = a[i] / b[i]
		}
	default:
		for i := range out {
			out[i] = math.Mod(a[i], b[i])
		}
	}
	if k.Result.Kind == page.Real { // a double has so many more digits that rounding twice is exact
		for i, v := range out {
			out[i] = float64(float32(v))
		}
	}
	return nil
}
