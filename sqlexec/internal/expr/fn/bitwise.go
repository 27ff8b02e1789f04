package fn

import (
	"math/bits"

	"github.com/lakesql/lakesql/internal/cast"
)

var bitwise = []overload{
	ofTwoInts("bitwise_and", "In two's complement.", func(a, b int64) int64 { return a & b }),
	ofTwoInts("bitwise_or", "", func(a, b int64) int64 { return a | b }),
	ofTwoInts("bitwise_xor", "", func(a, b int64) int64 { return a ^ b }),
	{sig: "bitwise_not(bigint) -> bigint", traits: total, row: func(k *Kernel) error { return k.putInt(^k.int(0)) }},
	{sig: "bitwise_left_shift|bitwise_right_shift|bitwise_right_shift_arithmetic(int, bigint) -> int", row: shift, traits: total,
		doc: "Shifts within the width of the type. Only the arithmetic shift copies the sign."},
	{sig: "bit_count(bigint, bigint) -> bigint", row: bitCount, doc: "The bits that are set, in an integer of the given width."},
}

func ofTwoInts(name, doc string, f func(a, b int64) int64) overload {
	return overload{sig: name + "(bigint, bigint) -> bigint", doc: doc, traits: total, row: func(k *Kernel) error { return k.putInt(f(k.int(0), k.int(1))) }}
}

func shift(k *Kernel) error {
	_, greatest := cast.IntRange(k.Result)
	spare := bits.LeadingZeros64(uint64(greatest)) - 1
	v, by := k.int(0)<<spare, uint64(k.int(1)) // at the top, where 64-bit shifts treat it rightly
	if k.int(1) < 0 {
		by &= 63 // as Java does
	}
	switch k.name {
	case "bitwise_left_shift":
		v <<= by
	case "bitwise_right_shift":
		v = int64(uint64(v) >> by)
	default:
		v >>= by
	}
	return k.putInt(v >> spare)
}

func bitCount(k *Kernel) error {
	v, width := k.int(0), k.int(1)
	if width < 2 || width > 64 || v<<(64-width)>>(64-width) != v {
		return k.fail("the width must be from 2 to 64 bits, and hold %d", v)
	}
	return k.putInt(int64(bits.OnesCount64(uint64(v << (64 - width)))))
}
