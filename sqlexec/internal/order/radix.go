package order

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
)

// An entry is a row, and a part of its key that sorts as an unsigned number.
type entry struct {
	word uint64
	row  int32
}

const (
	signBit = 1 << 63
	// A word of a string has this many of its bytes, and then a count of those that are left.
	bytesPerWord  = 7
	insertionRows = 24
)

func loadWords(entries []entry, b *page.Block, word int, flip uint64, nanLeast bool) {
	switch storage, flat := b.Type.Storage(), b.Shape == page.Flat; {
	case flat && storage == page.StoreInt:
		for i, e := range entries {
			entries[i].word = uint64(b.Ints[e.row]) ^ signBit ^ flip
		}
	case flat && storage == page.StoreStamp && word == 0:
		for i, e := range entries {
			entries[i].word = uint64(b.Stamps[e.row].Micros) ^ signBit ^ flip
		}
	case flat && storage == page.StoreFloat:
		for i, e := range entries {
			entries[i].word = floatWord(b.Floats[e.row], nanLeast) ^ flip
		}
	case flat && storage == page.StoreBytes:
		for i, e := range entries {
			entries[i].word = wordWithin(b.Data, int(b.Offsets[e.row])+word*bytesPerWord, int(b.Offsets[e.row+1])) ^ flip
		}
	default:
		for i, e := range entries {
			values, at := b.At(int(e.row))
			entries[i].word = wordOf(values, at, storage, word, nanLeast) ^ flip
		}
	}
}

func wordOf(b *page.Block, row int, storage page.Storage, word int, nanLeast bool) uint64 {
	switch {
	case storage == page.StoreInt:
		return uint64(b.Ints[row]) ^ signBit
	case storage == page.StoreFloat:
		return floatWord(b.Floats[row], nanLeast)
	case storage == page.StoreBytes:
		return stringWord(b.Bytes(row)[word*bytesPerWord:])
	case storage == page.StoreWide && word == 0:
		return uint64(b.Wides[row].Hi) ^ signBit
	case storage == page.StoreWide:
		return b.Wides[row].Lo
	case storage == page.StoreStamp && word == 0:
		return uint64(b.Stamps[row].Micros) ^ signBit
	case storage == page.StoreStamp:
		return uint64(b.Stamps[row].Nanos)
	case b.Bools[row]:
		return 1
	}
	return 0
}

func floatWord(v float64, nanLeast bool) uint64 {
	if nanLeast && math.IsNaN(v) {
		return 0
	}
	w := page.FloatBits(v)
	return w ^ (uint64(int64(w)>>63) | signBit)
}

func stringWord(rest []byte) uint64 {
	if len(rest) > bytesPerWord {
		return binary.BigEndian.Uint64(rest) | 0xff
	}
	w := uint64(len(rest))
	for i, c := range rest {
		w |= uint64(c) << (56 - 8*i)
	}
	return w
}

// wordWithin is stringWord of some of data. It has no branch on their length, which is seldom steady.
func wordWithin(data []byte, from, to int) uint64 {
	if from+8 > len(data) {
		return stringWord(data[from:to])
	}
	n := min(to-from, 8)
	return binary.BigEndian.Uint64(data[from:from+8])&wordMasks[n] | wordCounts[n]
}

var (
	wordMasks  = [9]uint64{0, 0xff << 56, 0xffff << 48, 0xffffff << 40, 0xffffffff << 32, 0xffffffffff << 24, 0xffffffffffff << 16, 0xffffffffffffff << 8, math.MaxUint64}
	wordCounts = [9]uint64{0, 1, 2, 3, 4, 5, 6, 7, 0xff}
)

func isLastWord(storage page.Storage, word int, value uint64) bool {
	switch storage {
	case page.StoreBytes:
		return byte(value) <= bytesPerWord
	case page.StoreWide, page.StoreStamp:
		return word == 1
	}
	return true
}

// radixSort is stable. It deals the entries by the top bits of the range that their words span.
func (s *sorter) radixSort(entries []entry) {
	if len(entries) <= insertionRows {
		insertionSort(entries)
		return
	}
	low, high, sorted := uint64(math.MaxUint64), uint64(0), true
	for _, e := range entries {
		sorted = sorted && e.word >= high
		low, high = min(low, e.word), max(high, e.word)
	}
	if sorted || s.stops(len(entries)) {
		return
	}
	width := min(8, bits.Len(uint(len(entries)))-1)
	shift := uint(max(bits.Len64(high-low)-width, 0)) & 63
	var ends [256]int32
	for _, e := range entries {
		ends[byte((e.word-low)>>shift)]++
	}
	buckets := ends[:(high-low)>>shift+1]
	var start int32
	for i, count := range buckets {
		buckets[i], start = start, start+count
	}
	spare := s.spare[:len(entries)]
	for _, e := range entries {
		end := &ends[byte((e.word-low)>>shift)]
		spare[*end] = e
		*end++
	}
	copy(entries, spare)
	if shift == 0 {
		return
	}
	start = 0
	for _, end := range buckets {
		if end-start > 1 {
			s.radixSort(entries[start:end])
		}
		start = end
	}
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		e, at := entries[i], i
		for ; at > 0 && entries[at-1].word > e.word; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = e
	}
}
