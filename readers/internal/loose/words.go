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

// exactly marks just the bytes of a word that are c.
func exactly(word uint64, c byte) uint64 {
	word ^= uint64(c) * ones
	return ^(word&^highs + 0x7f*ones | word) & highs
}

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// digitsAt moves n digits, from 1 to 8, to the end of a word, as the numbers 0 to 9.
func digitsAt(data []byte, at, n int) uint64 {
	return (binary.LittleEndian.Uint64(data[at:at+8]) ^ '0'*ones) << ((64 - 8*n) & 63)
}

// nonDigits marks the first byte of such a word that was no digit, and perhaps later ones.
func nonDigits(word uint64) uint64 { return (word + (0x80-10)*ones | word) & highs }

func valueOf(digits uint64) int64 {
	digits = (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	digits = (digits * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return int64(digits * (10000<<32 + 1) >> 32)
}

// numberMargin is how far shortNumber may look.
const numberMargin = 24

// A short number has up to exactDigits, in two words as digitsAt gives them.
type short struct {
	high, low        uint64
	lowDigits, scale int
}

// shortNumber reads digits with perhaps a point between them, as scanNumber would, if there are at most
// eight on each side of it. It returns 0 for the whole digits of anything else.
func shortNumber(data []byte, from, to int) (s short, whole int) {
	n := to - from
	if uint(n-1) >= exactDigits || from+numberMargin > len(data) {
		return s, 0
	}
	first := binary.LittleEndian.Uint64(data[from:from+8]) ^ '0'*ones
	switch whole = min(firstMarked(nonDigits(first)), n); {
	case whole == 0 || byte(first) == 0 && whole > 1:
		return s, 0
	case whole == n:
		return short{high: first << ((64 - 8*n) & 63)}, n
	case data[from+whole] == '.':
		s.scale = n - whole - 1
		s.high, s.lowDigits = first<<((64-8*whole)&63), s.scale
	case whole == 8:
		s.high, s.lowDigits, whole = first, n-8, n
	}
	if uint(s.lowDigits-1) >= 8 {
		return s, 0
	}
	if s.low = digitsAt(data, to-s.lowDigits, s.lowDigits); nonDigits(s.low) != 0 {
		return s, 0
	}
	return s, whole
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

func (s short) unscaled() int64 { return valueOf(s.high)*powersOfTen[s.lowDigits] + valueOf(s.low) }
