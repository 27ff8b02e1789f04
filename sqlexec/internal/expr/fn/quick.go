package fn

import (
	"encoding/binary"
	"math"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// Each function here does a whole batch of the usual values in one tight loop, paying no heed to
// NULLs. It returns false if some value needs the general body, which then starts afresh.

const everyByte = 0x0101010101010101

// asciiText returns the bytes of every row of argument 0, if it is flat and they are all ASCII.
func (k *Kernel) asciiText() (data []byte, ok bool) {
	b := k.args[0]
	if b.Shape != page.Flat {
		return nil, false
	}
	data = b.Data[b.Offsets[0]:b.Offsets[k.n]]
	rest, seen := data, uint64(0)
	for ; len(rest) >= 8; rest = rest[8:] {
		seen |= binary.LittleEndian.Uint64(rest)
	}
	for _, c := range rest {
		seen |= uint64(c)
	}
	return data, seen&(0x80*everyByte) == 0
}

func quickLength(k *Kernel) bool {
	if _, ok := k.asciiText(); !ok {
		return false
	}
	k.out.Resize(k.Result, k.n)
	out, offsets := k.out.Ints, k.args[0].Offsets
	for i := range out {
		out[i] = int64(offsets[i+1] - offsets[i])
	}
	return true
}

func quickCase(k *Kernel) bool {
	data, ok := k.asciiText()
	if !ok {
		return false
	}
	first := uint64('A')
	if k.name == "upper" {
		first = 'a'
	}
	k.out.Resize(k.Result, k.n)
	out := append(append(k.out.Data, data...), make([]byte, 7)...)
	for rest := out; len(rest) >= 8; rest = rest[8:] {
		// A sum carries into a byte's top bit from the first letter on, and again past the last.
		word := binary.LittleEndian.Uint64(rest)
		letters := ((word + (0x80-first)*everyByte) ^ (word + (0x80-first-26)*everyByte)) & (0x80 * everyByte)
		binary.LittleEndian.PutUint64(rest, word^letters>>2)
	}
	k.out.Data = out[:len(data)]
	for i, offset := range k.args[0].Offsets[:k.n+1] {
		k.out.Offsets[i] = offset - k.args[0].Offsets[0]
	}
	return true
}

func isShort(t *page.Type) bool { return t.Storage() == page.StoreInt }

// shortOperand returns argument 0, and the result's values, if both are held in 64 bits.
func (k *Kernel) shortOperand() (out, values []int64, ok bool) {
	if !isShort(k.Params[0]) || !isShort(k.Result) {
		return nil, nil, false
	}
	k.out.Resize(k.Result, k.n)
	return k.out.Ints, k.flat(0).Ints[:k.n], true
}

func quickAbs(k *Kernel) bool {
	out, values, ok := k.shortOperand()
	greatest := int64(math.MaxInt64)
	if k.Result.IsInteger() {
		_, greatest = cast.IntRange(k.Result)
	}
	for i, v := range values {
		if out[i] = max(v, -v); v < -greatest {
			return false
		}
	}
	return ok
}

// divideHalfUp rounds half away from zero. Neither operand may have more than 62 bits.
func divideHalfUp(a, b int64) int64 {
	sign := (a^b)>>63 | 1
	a, b = max(a, -a), max(b, -b)
	return (a + b/2) / b * sign
}

func quickRound(k *Kernel) bool {
	digits := int64(k.Params[0].Scale)
	if k.has(1) {
		if k.args[1].Shape != page.Constant || k.args[1].Dict.Ints[0] < 0 {
			return false
		}
		digits = max(digits-k.args[1].Dict.Ints[0], 0)
	}
	out, values, ok := k.shortOperand()
	unit, restore := int64(page.Pow10(int(digits)).Lo), int64(1)
	if k.has(1) {
		restore = unit
	}
	for i, v := range values {
		out[i] = divideHalfUp(v, unit) * restore
	}
	return ok
}

func quickQuotient(k *Kernel) bool {
	digits := k.Result.Scale - k.Params[0].Scale + k.Params[1].Scale
	if !isShort(k.Params[0]) || !isShort(k.Params[1]) || digits > page.MaxShortDecimal {
		return false
	}
	k.out.Resize(k.Result, k.n)
	a, b, unit := k.flat(0).Ints, k.flat(1).Ints, int64(page.Pow10(digits).Lo)
	largest, short := (1<<62)/unit, isShort(k.Result)
	for i := range k.n {
		switch {
		case !k.live(i):
		case b[i] == 0 || a[i] > largest || a[i] < -largest:
			return false
		case short:
			k.out.Ints[i] = divideHalfUp(a[i]*unit, b[i])
		default:
			k.out.Wides[i] = page.Widen(divideHalfUp(a[i]*unit, b[i]))
		}
	}
	return true
}
