package page

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
)

// Int128 is a signed integer in two's complement: the unscaled value of a long decimal.
type Int128 struct {
	Hi int64
	Lo uint64
}

// Widen converts v.
func Widen(v int64) Int128 { return Int128{v >> 63, uint64(v)} }

var powersOfTen = func() (p [MaxDecimal + 1]Int128) {
	p[0] = Widen(1)
	for i := 1; i < len(p); i++ {
		p[i], _ = p[i-1].Mul(Widen(10))
	}
	return p
}()

// Pow10 returns 10 to the n, for n from 0 to MaxDecimal.
func Pow10(n int) Int128 { return powersOfTen[n] }

// Int64 returns a, and whether it fits.
func (a Int128) Int64() (int64, bool) { return int64(a.Lo), a.Hi == int64(a.Lo)>>63 }

// Cmp returns -1, 0 or 1.
func (a Int128) Cmp(b Int128) int {
	if a.Hi != b.Hi {
		return cmp.Compare(a.Hi, b.Hi)
	}
	return cmp.Compare(a.Lo, b.Lo)
}

// Sign returns -1, 0 or 1.
func (a Int128) Sign() int { return a.Cmp(Int128{}) }

// Neg returns -a.
func (a Int128) Neg() Int128 {
	lo, borrow := bits.Sub64(0, a.Lo, 0)
	return Int128{-a.Hi - int64(borrow), lo}
}

// Abs returns the magnitude of a.
func (a Int128) Abs() Int128 {
	if a.Hi < 0 {
		return a.Neg()
	}
	return a
}

// Add returns a+b, and false if that overflows 128 bits.
func (a Int128) Add(b Int128) (Int128, bool) {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	hi := a.Hi + b.Hi + int64(carry)
	return Int128{hi, lo}, (a.Hi^hi)&(b.Hi^hi) >= 0
}

// Sub returns a-b, and false if that overflows 128 bits.
func (a Int128) Sub(b Int128) (Int128, bool) {
	lo, borrow := bits.Sub64(a.Lo, b.Lo, 0)
	hi := a.Hi - b.Hi - int64(borrow)
	return Int128{hi, lo}, (a.Hi^b.Hi)&(a.Hi^hi) >= 0
}

// Mul returns a*b, and false if its magnitude needs more than 127 bits.
func (a Int128) Mul(b Int128) (Int128, bool) {
	x, y := a.Abs(), b.Abs()
	if x.Hi != 0 {
		x, y = y, x
	}
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	spill, middle := bits.Mul64(x.Lo, uint64(y.Hi))
	hi, carry := bits.Add64(hi, middle, 0)
	product := Int128{int64(hi), lo}
	ok := x.Hi == 0 && spill == 0 && carry == 0 && product.Hi >= 0
	if a.Hi^b.Hi < 0 {
		product = product.Neg()
	}
	return product, ok
}

// QuoRem divides towards zero; the remainder has the sign of a. b must not be zero.
func (a Int128) QuoRem(b Int128) (quo, rem Int128) {
	x, y := a.Abs(), b.Abs()
	if y.Hi == 0 {
		quo.Hi = int64(uint64(x.Hi) / y.Lo)
		quo.Lo, rem.Lo = bits.Div64(uint64(x.Hi)%y.Lo, x.Lo, y.Lo)
	} else {
		// Estimated from the divisor's top 64 bits, the quotient is at most one too small.
		shift := uint(bits.LeadingZeros64(uint64(y.Hi)))
		top := uint64(y.Hi)<<shift | y.Lo>>(64-shift)
		estimate, _ := bits.Div64(uint64(x.Hi)>>1, uint64(x.Hi)<<63|x.Lo>>1, top)
		if quo.Lo = estimate >> (63 - shift); quo.Lo > 0 {
			quo.Lo--
		}
		taken, _ := y.Mul(quo)
		if rem, _ = x.Sub(taken); rem.Cmp(y) >= 0 {
			quo.Lo++
			rem, _ = rem.Sub(y)
		}
	}
	if a.Hi^b.Hi < 0 {
		quo = quo.Neg()
	}
	if a.Hi < 0 {
		rem = rem.Neg()
	}
	return quo, rem
}

// DivRound divides, rounding half away from zero. b must not be zero.
func (a Int128) DivRound(b Int128) Int128 {
	quo, rem := a.QuoRem(b)
	rem = rem.Abs()
	if rest, _ := b.Abs().Sub(rem); rem.Cmp(rest) >= 0 {
		quo, _ = quo.Add(Widen((a.Hi^b.Hi)>>63 | 1))
	}
	return quo
}

// Rescale multiplies by 10 to the digits, or for negative digits divides and rounds half away
// from zero. It returns false on overflow.
func (a Int128) Rescale(digits int) (Int128, bool) {
	switch {
	case digits > MaxDecimal || digits < -MaxDecimal:
		return Int128{}, digits < 0 || a == Int128{}
	case digits < 0:
		return a.DivRound(Pow10(-digits)), true
	}
	return a.Mul(Pow10(digits))
}

// Fits reports whether a has at most the given number of digits.
func (a Int128) Fits(precision int) bool {
	a = a.Abs()
	return a.Hi >= 0 && a.Cmp(Pow10(precision)) < 0
}

// Float64 returns a to within one unit in the last place.
func (a Int128) Float64() float64 {
	if v, ok := a.Int64(); ok {
		return float64(v)
	}
	m := a.Abs()
	return math.Copysign(float64(uint64(m.Hi))*0x1p64+float64(m.Lo), float64(a.Hi))
}

// Big returns a as a big.Int.
func (a Int128) Big() *big.Int {
	n := big.NewInt(a.Hi)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(a.Lo))
}

// Int128FromBig returns n, and whether its magnitude fits 127 bits.
func Int128FromBig(n *big.Int) (Int128, bool) {
	if n.BitLen() > 127 {
		return Int128{}, false
	}
	var magnitude [16]byte
	a, _ := Int128FromBytes(n.FillBytes(magnitude[:]))
	if n.Sign() < 0 {
		a = a.Neg()
	}
	return a, true
}

// Int128FromBytes reads big-endian two's complement of any length, and reports whether it fits.
func Int128FromBytes(b []byte) (Int128, bool) {
	var a Int128
	if len(b) > 0 && b[0] >= 0x80 {
		a = Widen(-1)
	}
	for _, c := range b {
		if a.Hi>>55 != a.Hi>>63 {
			return Int128{}, false
		}
		a = Int128{a.Hi<<8 | int64(a.Lo>>56), a.Lo<<8 | uint64(c)}
	}
	return a, true
}

// AppendBytes appends big-endian two's complement in size bytes (at most 16), or in as few as
// hold a if size is 0.
func (a Int128) AppendBytes(dst []byte, size int) []byte {
	var b [16]byte
	binary.BigEndian.PutUint64(b[:], uint64(a.Hi))
	binary.BigEndian.PutUint64(b[8:], a.Lo)
	if size == 0 {
		for size = 16; size > 1 && int8(b[16-size]) == int8(b[17-size])>>7; {
			size--
		}
	}
	return append(dst, b[16-size:]...)
}
