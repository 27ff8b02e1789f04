package loose

import (
	"encoding/binary"
	"math/bits"
)

// Most values are short, and of no steady length. Taking eight bytes as one word spares a loop whose
// end the processor could not predict.
const (
	ones  = 0x0101010101010101
	highs = 0x80 * ones
)

// below marks the first byte of a word that is less than n, and perhaps later ones.
func below(word, n uint64) uint64 { return (word - n*ones) &^ word & highs }

// equal marks the first byte of a word that is c, and perhaps later ones.
func equal(word uint64, c byte) uint64 { return below(word^(uint64(c)*ones), 1) }

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// shortNumber reads a sign, and up to eight digits with perhaps a point between them, as scanNumber
// would. It looks at the bytes after text, so it declines near the end of a buffer.
func shortNumber(text []byte) (unscaled int64, whole, scale int, ok bool) {
	negative := len(text) > 0 && text[0] == '-'
	if negative {
		text = text[1:]
	}
	n := len(text)
	if uint(n-1) >= 8 || cap(text) < 8 {
		return 0, 0, 0, false
	}
	word := binary.LittleEndian.Uint64(text[:8])
	if whole = min(firstMarked(equal(word, '.')), n); whole < n {
		before := uint64(1)<<(8*whole&63) - 1
		word, n = word&before|word>>8&^before, n-1
		if scale = n - whole; scale == 0 || whole == 0 {
			return 0, 0, 0, false
		}
	}
	word = (word ^ '0'*ones) << ((64 - 8*n) & 63)
	if (word+(0x80-10)*ones|word)&highs != 0 || text[0] == '0' && whole > 1 {
		return 0, 0, 0, false
	}
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	if unscaled = int64(word * (10000<<32 + 1) >> 32); negative {
		unscaled = -unscaled
	}
	return unscaled, whole, scale, true
}
