package fn

import (
	"math"

	"github.com/lakesql/lakesql/internal/page"
)

// wholeType drops the scale. carry is 1 if rounding can add a digit.
func wholeType(carry int) typer {
	return func(params []*page.Type) (*page.Type, error) {
		return decimalUpTo38(wholeDigits(params[0])+min(params[0].Scale, carry), 0), nil
	}
}

func roundedType(params []*page.Type) (*page.Type, error) {
	return decimalUpTo38(params[0].Precision+1, params[0].Scale), nil
}

// dropDigits divides by a power of ten, rounding as the function's name says.
func (k *Kernel) dropDigits(v page.Int128, digits int) page.Int128 {
	if k.name == "round" {
		return v.DivRound(page.Pow10(digits))
	}
	whole, rest := v.QuoRem(page.Pow10(digits))
	if k.name != "truncate" && (k.name == "floor") == (rest.Sign() < 0) {
		whole, _ = whole.Add(page.Widen(int64(rest.Sign())))
	}
	return whole
}

// toPlaces zeroes the digits past the place that argument 1 gives.
func (k *Kernel) toPlaces() (page.Int128, bool) {
	v, scale := k.decimal(0), int64(k.Params[0].Scale)
	switch places := k.intOr(1, 0); {
	case places >= scale:
		return v, true
	case places < scale-page.MaxDecimal:
		return page.Int128{}, true
	default:
		return k.dropDigits(v, int(scale-places)).Rescale(int(scale - places))
	}
}

func wholeDecimal(k *Kernel) error {
	return k.putDecimal(k.dropDigits(k.decimal(0), k.Params[0].Scale), true)
}

func roundDecimal(k *Kernel) error { return k.putDecimal(k.toPlaces()) }

func roundInt(k *Kernel) error {
	v, _ := k.toPlaces() // 64 bits cannot round to more than 128
	return k.putExact(v)
}

func roundFloat(k *Kernel) error {
	x, unit := k.float(0), math.Pow10(int(k.intOr(1, 0)))
	switch scaled := x * unit; {
	case !(math.Abs(scaled) < 0x1p63):
		return k.putFloat(x)
	case unit == 0:
		return k.putFloat(0)
	default:
		return k.putFloat(math.Round(scaled) / unit)
	}
}
