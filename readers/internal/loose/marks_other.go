//go:build !amd64 || noasm

package loose

import "encoding/binary"

// markFields has a bit for each byte that is the separator, and for each that is the quote or ends a line.
func markFields(block *[64]byte, separator, quote byte) (separators, others uint64) {
	const gather, last = 0x0002040810204081, 0xff << 56 // a factor that brings all high bits together in that byte
	for i := range len(block) / 8 {
		word := binary.LittleEndian.Uint64(block[8*i : 8*i+8])
		separators = separators>>8 | exactly(word, separator)*gather&last
		others = others>>8 | (exactly(word, quote)|exactly(word, '\n')|exactly(word, '\r'))*gather&last
	}
	return separators, others
}
