package codec

import "math/bits"

// An entry of a huffman table says what the next bits of a DEFLATE block stand for. From its low end
// it holds how many bits that takes (8), how many of those are the code (4), its kind (4) and a value (16).
type entry uint32

// The kinds of entry. A length or distance has none: the bits after its code are added to its value.
const (
	isLiteral entry = 1 << (12 + iota)
	isLink          // the value is where a table for the rest of the code starts, which is indexed by so many code bits
	isEnd
	isInvalid
)

func (e entry) width() uint { return uint(e & 63) }

const (
	maxCodeWidth = 15
	// The bits that index the first level of each table.
	literalIndex, distanceIndex, widthIndex = 11, 8, 7
)

// A huffman table has room for a second level under every symbol.
type huffman [1 << 13]entry

// build fills the table from the width of each symbol's code, as in RFC 1951, 3.2.2. It reports
// whether there are enough codes of those widths.
func (h *huffman) build(index uint8, widths []uint8, meanings []entry) bool {
	var counts, next [maxCodeWidth + 1]int
	for _, width := range widths {
		counts[width]++
	}
	code, widest := 0, index
	for width := 1; width <= maxCodeWidth; width++ {
		next[width] = code << 1
		if code = next[width] + counts[width]; code > 1<<width {
			return false
		}
		if counts[width] > 0 {
			widest = max(widest, uint8(width))
		}
	}
	first, free := h[:1<<index], 1<<index
	spread(first, 0, 1, isInvalid)
	for symbol, width := range widths {
		if width == 0 {
			continue
		}
		code := int(bits.Reverse16(uint16(next[width])) >> (16 - width))
		next[width]++
		e := meanings[symbol] + entry(width)<<8 + entry(width)
		if width <= index {
			spread(first, code, 1<<width, e)
			continue
		}
		link, size := &first[code%len(first)], 1<<(widest-index)
		if *link == isInvalid {
			spread(h[free:free+size], 0, 1, isInvalid)
			*link, free = entry(free)<<16|isLink|entry(widest-index)<<8, free+size
		}
		spread(h[*link>>16:][:size], code>>index, 1<<(width-index), e)
	}
	return true
}

func spread(table []entry, first, step int, e entry) {
	for i := first; i < len(table); i += step {
		table[i] = e
	}
}

// What the symbols of each alphabet stand for, as in RFC 1951, 3.2.5, before their codes are known.
var literalMeanings, distanceMeanings = func() (literals [288]entry, distances [32]entry) {
	ranges := func(symbols []entry, value, perWidth int) {
		for i := range symbols {
			extra := max(i/perWidth-1, 0)
			symbols[i], value = entry(value<<16|extra), value+1<<extra
		}
	}
	for i := range 256 {
		literals[i] = entry(i)<<16 | isLiteral
	}
	ranges(literals[257:285], 3, 4)
	ranges(distances[:30], 1, 2)
	literals[256], literals[285], literals[286], literals[287] = isEnd, longestMatch<<16, isInvalid, isInvalid
	distances[30], distances[31] = isInvalid, isInvalid
	return literals, distances
}()
