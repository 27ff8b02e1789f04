package orc

import (
	"encoding/binary"

	scritchley "github.com/scritchley/orc"

	"github.com/lakesql/lakesql/internal/errs"
)

// The kinds of run in version 2 of the integer encoding.
const (
	shortRepeatRun = iota
	directRun
	patchedRun
	deltaRun
)

const (
	longestRun     = 512
	shortestRepeat = 3
	mostPatches    = 31
)

// bitWidths decodes the five bits that give the width of packed values.
var bitWidths = [32]int{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24,
	26, 28, 30, 32, 40, 48, 56, 64,
}

// widthCode returns the code of the narrowest width that holds the given bits.
func widthCode(bits int) (code int) {
	for code < len(bitWidths)-1 && bitWidths[code] < bits {
		code++
	}
	return code
}

// An intReader decodes run-length encoded integers. Errors stay in its stream.
type intReader struct {
	in       *stream
	signed   bool
	version1 *scritchley.RunLengthIntegerReader
	unread   []int64 // what is left of the current run
	run      []int64
}

func newIntReader(in *stream, signed, version2 bool) *intReader {
	r := &intReader{in: in, signed: signed}
	if !version2 {
		r.version1 = scritchley.NewRunLengthIntegerReader(in, signed)
	}
	return r
}

func (r *intReader) read(dst []int64) {
	if r.version1 != nil {
		for i := 0; i < len(dst) && r.in.err == nil; i++ {
			dst[i] = r.version1.Int()
		}
		return
	}
	for {
		n := copy(dst, r.unread)
		if r.unread, dst = r.unread[n:], dst[n:]; len(dst) == 0 || r.in.err != nil {
			return
		}
		if len(dst) >= longestRun {
			dst = dst[len(r.decodeRun(dst)):]
		} else {
			r.nextRun()
		}
	}
}

func (r *intReader) nextRun() {
	if r.run == nil {
		r.run = make([]int64, longestRun)
	}
	r.unread = r.decodeRun(r.run)
}

func (r *intReader) skip(n int64) {
	for ; r.version1 != nil && n > 0 && r.in.err == nil; n-- {
		r.version1.Int()
	}
	for n > int64(len(r.unread)) && r.in.err == nil {
		n -= int64(len(r.unread))
		r.nextRun()
	}
	r.unread = r.unread[min(n, int64(len(r.unread))):]
}

func (r *intReader) seek(p *positions) {
	r.in.seek(p)
	if r.unread = nil; r.version1 != nil {
		r.version1 = scritchley.NewRunLengthIntegerReader(r.in, r.signed)
	}
	r.skip(p.next())
}

// decodeRun decodes the next run into the start of buf, which has room for the longest.
func (r *intReader) decodeRun(buf []int64) []int64 {
	header := r.in.byte()
	if header>>6 == shortRepeatRun {
		v := r.bigEndian(int(header>>3) + 1)
		if r.signed {
			v = unzigzag(v)
		}
		run := buf[:header&7+shortestRepeat]
		for i := range run {
			run[i] = v
		}
		return run
	}
	code, run := header>>1&31, buf[:(int(header&1)<<8|int(r.in.byte()))+1]
	switch header >> 6 {
	case directRun:
		r.unpack(run, bitWidths[code])
		if r.signed {
			for i, v := range run {
				run[i] = unzigzag(v)
			}
		}
	case patchedRun:
		r.decodePatched(run, bitWidths[code])
	case deltaRun:
		r.decodeDelta(run, code)
	}
	return run
}

func unzigzag(v int64) int64 { return int64(uint64(v)>>1) ^ -(v & 1) }

func (r *intReader) bigEndian(size int) (v int64) {
	for range size {
		v = v<<8 | int64(r.in.byte())
	}
	return v
}

func (r *intReader) decodeDelta(run []int64, code byte) {
	v := int64(r.in.uvarint())
	if r.signed {
		v = unzigzag(v)
	}
	step := unzigzag(int64(r.in.uvarint()))
	if code == 0 {
		for i := range run {
			run[i] = v
			v += step
		}
		return
	}
	if len(run) < 2 {
		r.in.fail(errs.Corruptf("a run of deltas has one value"))
		return
	}
	run[0], run[1] = v, v+step
	rest, sign := run[2:], step>>63|1
	r.unpack(rest, bitWidths[code])
	v += step
	for i, delta := range rest {
		v += sign * delta
		rest[i] = v
	}
}

func (r *intReader) decodePatched(run []int64, width int) {
	third, fourth := r.in.byte(), r.in.byte()
	baseSize, patchWidth, gapWidth := int(third>>5)+1, bitWidths[third&31], int(fourth>>5)+1
	base, signBit := r.bigEndian(baseSize), int64(1)<<(8*baseSize-1)
	if base&signBit != 0 {
		base = -(base &^ signBit)
	}
	if patchWidth+gapWidth > 64 {
		r.in.fail(errs.Corruptf("a patch takes more than 64 bits"))
		return
	}
	r.unpack(run, width)
	var room [mostPatches]int64
	patches := room[:fourth&31]
	r.unpack(patches, bitWidths[widthCode(patchWidth+gapWidth)])
	var at uint64
	for _, patch := range patches {
		if at += uint64(patch) >> patchWidth; at >= uint64(len(run)) {
			r.in.fail(errs.Corruptf("a patch lies outside its run"))
			return
		}
		run[at] |= patch & (1<<patchWidth - 1) << width
	}
	for i := range run {
		run[i] += base
	}
}

// unpack reads values of the given width in bits, most significant bit first.
func (r *intReader) unpack(dst []int64, width int) {
	src := r.in.takePadded((len(dst)*width + 7) / 8)
	if src == nil {
		return
	}
	drop := uint(64-width) & 63
	// Eight narrow values take whole bytes, and come from one load.
	for ; width <= 8 && len(dst) >= 8; dst, src = dst[8:], src[width:] {
		word, w := binary.BigEndian.Uint64(src), uint(width)&63
		dst[0], word = int64(word>>drop), word<<w
		dst[1], word = int64(word>>drop), word<<w
		dst[2], word = int64(word>>drop), word<<w
		dst[3], word = int64(word>>drop), word<<w
		dst[4], word = int64(word>>drop), word<<w
		dst[5], word = int64(word>>drop), word<<w
		dst[6], word = int64(word>>drop), word<<w
		dst[7] = int64(word >> drop)
	}
	// No width between 56 and 64 exists, so a value never spans nine bytes.
	var bit uint
	for i := range dst {
		at := bit >> 3
		dst[i] = int64(binary.BigEndian.Uint64(src[at:at+8]) << (bit & 7) >> drop)
		bit += uint(width)
	}
}
