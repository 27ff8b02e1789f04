//go:build !noasm

package codec

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

// The low bits of a Snappy tag.
const (
	literalTag = iota
	nearCopyTag
	copyTag
	farCopyTag
)

// A snappyTag is what the first byte of an element tells. The offset of a copy is base plus the masked
// bytes that follow. An offset of 0 leaves the element to Go.
type snappyTag struct{ length, mask, base, _ uint16 }

const longestInTag = 60 // of a literal

var snappyTags = func() (tags [256]snappyTag) {
	for i := range uint16(len(tags)) {
		switch length := i>>2 + 1; {
		case i&3 == nearCopyTag:
			tags[i] = snappyTag{length: 4 + i>>2&7, mask: 0xff, base: i >> 5 << 8}
		case i&3 == copyTag:
			tags[i] = snappyTag{length: length, mask: 0xffff}
		case i&3 == literalTag && length <= longestInTag:
			tags[i] = snappyTag{length: length, base: length} // so that it passes for a copy without overlap
		default:
			tags[i] = snappyTag{length: length}
		}
	}
	return tags
}()

// snappyElements decodes the common elements from src[from:] to dst[to:] while both have room to
// overrun, and returns where it stopped. A column of numbers alternates short literals and copies in
// no order that a processor can predict, so it takes both down one path: see BenchmarkSnappy.
//
//go:noescape
func snappyElements(dst, src []byte, to, from int, tags *[256]snappyTag) (newTo, newFrom int)

// snappyPairs is snappyElements for a literal of up to four bytes and then a short copy, which is what
// each value of a column of numbers often comes to. One load serves both, and halves the wait for the next tag.
//
//go:noescape
func snappyPairs(dst, src []byte, to, from int, tags *[256]snappyTag) (newTo, newFrom int)

// pairsStop is what an element that stops snappyPairs costs, in bytes of pairs that make up for it.
const pairsStop = 128

// decodeSnappy fills dst, which has the length that src states.
func decodeSnappy(dst, src []byte) error {
	_, from := binary.Uvarint(src)
	// The first values of a page have few before them to copy from, so they prove little.
	to, credit := 0, min(len(src)/16, 64*pairsStop)
	for from < len(src) {
		if before := from; credit > 0 {
			to, from = snappyPairs(dst, src, to, from, &snappyTags)
			credit += from - before - pairsStop
		} else {
			to, from = snappyElements(dst, src, to, from, &snappyTags)
		}
		if from == len(src) {
			break
		}
		size, length, offset := snappyElement(src[from:])
		switch literal := src[from]&3 == literalTag; {
		case size > len(src)-from || length > len(dst)-to, !literal && (offset == 0 || offset > to):
			return s2.ErrCorrupt
		case literal:
			to += copy(dst[to:], src[from+size-length:from+size])
		default:
			for start, end := to-offset, to+length; to < end; {
				to += copy(dst[to:end], dst[start:to])
			}
		}
		from += size
	}
	if to != len(dst) {
		return s2.ErrCorrupt
	}
	return nil
}

// snappyElement returns the size of the first element of src, which may pass its end, and what it yields.
func snappyElement(src []byte) (size, length, offset int) {
	var after [4]byte
	copy(after[:], src[1:])
	tag, next := snappyTags[src[0]], int(binary.LittleEndian.Uint32(after[:]))
	switch kind, length := int(src[0]&3), int(tag.length); {
	case kind == farCopyTag:
		return 1 + len(after), length, next
	case kind != literalTag:
		return 1 + kind, length, int(tag.base) + next&int(tag.mask)
	case length <= longestInTag:
		return 1 + length, length, 0
	default:
		width := length - longestInTag
		length = next&(1<<(8*width)-1) + 1
		return 1 + width + length, length, 0
	}
}
