package fn

import (
	"math/big"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func decimalUpTo38(precision, scale int) *page.Type {
	return page.DecimalOf(min(max(precision, 1), page.MaxDecimal), scale)
}

func wholeDigits(t *page.Type) int { return t.Precision - t.Scale }

// sumType also has both operands converted to the result's scale and storage.
func sumType(params []*page.Type) (*page.Type, error) {
	scale := max(params[0].Scale, params[1].Scale)
	result := decimalUpTo38(max(wholeDigits(params[0]), wholeDigits(params[1]))+scale+1, scale)
	for i, t := range params {
		if t.Scale != scale || t.Storage() != result.Storage() {
			params[i] = result
		}
	}
	return result, nil
}

func productType(params []*page.Type) (*page.Type, error) {
	a, b := params[0], params[1]
	if a.Scale+b.Scale > page.MaxDecimal {
		return nil, errs.New(errs.Invalid, "the product of %s and %s has a scale that is out of range", a, b)
	}
	return decimalUpTo38(a.Precision+b.Precision, a.Scale+b.Scale), nil
}

func quotientType(params []*page.Type) (*page.Type, error) {
	a, b := params[0], params[1]
	return decimalUpTo38(a.Precision+b.Scale+max(b.Scale-a.Scale, 0), max(a.Scale, b.Scale)), nil
}

func remainderType(params []*page.Type) (*page.Type, error) {
	scale := max(params[0].Scale, params[1].Scale)
	return decimalUpTo38(min(wholeDigits(params[0]), wholeDigits(params[1]))+scale, scale), nil
}

func signDecimal(k *Kernel) error { return k.putDecimal(k.decimal(0).Mul(page.Widen(k.sign()))) }

// fitsDecimal reports whether v has at most 38 digits, which nearly always shows in its high half.
func fitsDecimal(v page.Int128) bool { return uint64(v.Hi+1<<62) < 1<<63 || v.Fits(page.MaxDecimal) }

func addDecimals(k *Kernel) error {
	if k.Result.Storage() == page.StoreInt {
		return addInts(k)
	}
	k.out.Resize(k.Result, k.n)
	out := k.out.Wides
	a, b, subtract := k.flat(0).Wides[:len(out)], k.flat(1).Wides[:len(out)], k.name == "-"
	for i := range out {
		var ok bool
		if subtract {
			out[i], ok = a[i].Sub(b[i])
		} else {
			out[i], ok = a[i].Add(b[i])
		}
		if (!ok || !fitsDecimal(out[i])) && k.live(i) {
			return k.overflow()
		}
	}
	return nil
}

func multiplyDecimals(k *Kernel) error {
	if k.Result.Storage() == page.StoreInt {
		return multiplyInts(k)
	}
	k.out.Resize(k.Result, k.n)
	out, a, b := k.out.Wides, k.flat(0), k.flat(1)
	if a.Type.Storage() == page.StoreInt {
		a, b = b, a
	}
	if a.Type.Storage() == page.StoreInt {
		x, y := a.Ints[:len(out)], b.Ints[:len(out)]
		for i := range out {
			out[i] = product(x[i], y[i])
		}
		return nil
	}
	if b.Type.Storage() == page.StoreInt && multiplySmall(out, a.Wides, b.Ints) {
		return nil
	}
	for i, wide := range a.Wides[:len(out)] {
		var ok bool
		if out[i], ok = wide.Mul(b.Decimal(i)); (!ok || !fitsDecimal(out[i])) && k.live(i) {
			return k.overflow()
		}
	}
	return nil
}

// multiplySmall reports whether all of a fits 64 bits, as it mostly does. The products then have under 38 digits.
func multiplySmall(out, a []page.Int128, b []int64) bool {
	var excess int64
	a, b = a[:len(out)], b[:len(out)]
	for i := range out {
		x := int64(a[i].Lo)
		excess |= a[i].Hi ^ x>>63
		out[i] = product(x, b[i])
	}
	return excess == 0
}

func scaledBig(v page.Int128, digits int) *big.Int {
	n := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(digits)), nil)
	return n.Mul(n, v.Big())
}

func divideDecimals(k *Kernel) error {
	a, b, digits := k.decimal(0), k.decimal(1), k.Result.Scale-k.Params[0].Scale+k.Params[1].Scale
	if b.Sign() == 0 {
		return errDivisionByZero
	}
	if scaled, ok := a.Rescale(digits); ok {
		return k.putDecimal(scaled.DivRound(b), true)
	}
	// Half up: (2a + b) / 2b on the magnitudes.
	n, divisor := scaledBig(a.Abs(), digits), b.Abs().Big()
	n.Add(n.Lsh(n, 1), divisor).Quo(n, divisor.Lsh(divisor, 1))
	if a.Sign() != b.Sign() {
		n.Neg(n)
	}
	return k.putDecimal(page.Int128FromBig(n))
}

func decimalRemainder(k *Kernel) error {
	a, b := k.decimal(0), k.decimal(1)
	if b.Sign() == 0 {
		return errDivisionByZero
	}
	aDigits, bDigits := k.Result.Scale-k.Params[0].Scale, k.Result.Scale-k.Params[1].Scale
	x, xFits := a.Rescale(aDigits)
	if y, yFits := b.Rescale(bDigits); xFits && yFits {
		_, rest := x.QuoRem(y)
		return k.putDecimal(rest, true)
	}
	n := scaledBig(a, aDigits)
	return k.putDecimal(page.Int128FromBig(n.Rem(n, scaledBig(b, bDigits))))
}
