package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const longestMatch = 258

// Slack is the room past the end of a result that spares a decoder from growing the buffer.
const Slack = longestMatch + 32

var errBadDeflate = errors.New("its codes contradict each other")

// A deflateDecoder inflates from one slice into another. With no window to copy through and no
// stream to wait for, it is faster than the library's reader: see BenchmarkDeflate.
type deflateDecoder struct {
	src     []byte
	at      int    // in src, or past it once zeros have stood in for the rest
	pending uint64 // bits of src before at, the next at the low end
	count   uint   // how many

	dst        []byte
	start, end int // the result begins at dst[start], and may not pass dst[end]

	literals, distances huffman
	header              gzip.Reader
}

var deflateDecoders = sync.Pool{New: func() any { return new(deflateDecoder) }}

// appendDeflate ignores what follows the last block, where some Avro writers leave part of a checksum.
func appendDeflate(dst, src []byte, limit int) ([]byte, error) {
	d, _ := deflateDecoders.Get().(*deflateDecoder)
	defer deflateDecoders.Put(d)
	dst, _, err := d.inflate(dst, src, len(dst)+limit)
	return dst, err
}

func appendGzip(dst, src []byte, limit int) (_ []byte, err error) {
	const trailerBytes = 8
	d, _ := deflateDecoders.Get().(*deflateDecoder)
	defer deflateDecoders.Put(d)
	var member bytes.Reader
	defer member.Reset(nil)
	for end := len(dst) + limit; ; {
		member.Reset(src)
		if err := d.header.Reset(&member); err != nil {
			return nil, err
		}
		start := len(dst)
		if dst, src, err = d.inflate(dst, src[len(src)-member.Len():], end); err != nil {
			return nil, err
		}
		if len(src) < trailerBytes {
			return nil, io.ErrUnexpectedEOF
		}
		if binary.LittleEndian.Uint64(src) != uint64(len(dst)-start)<<32|uint64(crc32.ChecksumIEEE(dst[start:])) {
			return nil, gzip.ErrChecksum
		}
		if src = src[trailerBytes:]; len(src) == 0 {
			return dst, nil
		}
	}
}

func (d *deflateDecoder) inflate(dst, src []byte, end int) (out, rest []byte, err error) {
	d.src, d.at, d.pending, d.count, d.dst, d.start, d.end = src, 0, 0, 0, dst, len(dst), end
	for last := false; !last && err == nil; {
		last = d.take(1) == 1
		err = d.block()
		if d.consumed() > len(src) {
			err = io.ErrUnexpectedEOF
		} else if len(d.dst) > end {
			err = errTooLarge
		}
	}
	if out, d.src, d.dst = d.dst, nil, nil; err != nil {
		return nil, nil, err
	}
	return out, src[d.consumed():], nil
}

// consumed counts the bytes of which a bit has been used.
func (d *deflateDecoder) consumed() int { return d.at - int(d.count/8) }

// refill leaves at least 56 bits pending.
func (d *deflateDecoder) refill() {
	for ; d.count < 56; d.at, d.count = d.at+1, d.count+8 {
		if d.at < len(d.src) {
			d.pending |= uint64(d.src[d.at]) << d.count
		}
	}
}

func (d *deflateDecoder) take(n uint) int {
	d.refill()
	v := d.pending & (1<<n - 1)
	d.pending, d.count = d.pending>>n, d.count-n
	return int(v)
}

var fixedCodes = sync.OnceValues(func() (literals, distances *huffman) {
	literals, distances = new(huffman), new(huffman)
	run := func(width uint8, n int) []uint8 { return bytes.Repeat([]uint8{width}, n) }
	literals.build(literalIndex, slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), literalMeanings[:])
	distances.build(distanceIndex, run(5, 32), distanceMeanings[:])
	return literals, distances
})

func (d *deflateDecoder) block() error {
	const stored, fixed, dynamic = 0, 1, 2
	switch kind := d.take(2); {
	case kind == stored:
		return d.copyStored()
	case kind == fixed:
		return d.decode(fixedCodes())
	case kind == dynamic && d.readCodes():
		return d.decode(&d.literals, &d.distances)
	}
	return errBadDeflate
}

func (d *deflateDecoder) copyStored() error {
	d.take(d.count % 8) // refilling adds whole bytes
	size, complement := d.take(16), d.take(16)
	from := d.consumed()
	switch d.at, d.pending, d.count = from+size, 0, 0; {
	case size != complement^0xffff || d.at > len(d.src):
		return errBadDeflate
	case len(d.dst)+size > d.end:
		return errTooLarge
	}
	d.dst = append(d.dst, d.src[from:d.at]...)
	return nil
}

// readCodes reads the head of a dynamic block: RFC 1951, 3.2.7.
func (d *deflateDecoder) readCodes() bool {
	literals, distances, listed := 257+d.take(5), 1+d.take(5), 4+d.take(4)
	var own [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:listed] {
		own[symbol] = uint8(d.take(3))
	}
	if !d.distances.build(widthIndex, own[:], literalMeanings[:]) {
		return false
	}
	var all [len(literalMeanings) + len(distanceMeanings)]uint8
	for i := 0; i < literals+distances; {
		d.refill()
		e := d.distances[d.pending%(1<<widthIndex)]
		d.take(e.width())
		width, times := uint8(e>>16), 1
		switch {
		case e == isInvalid || width == 16 && i == 0:
			return false
		case width == 16:
			width, times = all[i-1], 3+d.take(2)
		case width == 17:
			width, times = 0, 3+d.take(3)
		case width == 18:
			width, times = 0, 11+d.take(7)
		}
		if i+times > literals+distances {
			return false
		}
		for ; times > 0; i, times = i+1, times-1 {
			all[i] = width
		}
	}
	return d.literals.build(literalIndex, all[:literals], literalMeanings[:]) && d.distances.build(distanceIndex, all[literals:][:distances], distanceMeanings[:])
}

// decode inflates the symbols of one block. It leaves the inner loop a word to load, from a padded
// copy near the end of the input, and Slack to write in.
func (d *deflateDecoder) decode(literals, distances *huffman) error {
	for {
		switch {
		case len(d.dst) > d.end:
			return errTooLarge
		case d.consumed() > len(d.src):
			return io.ErrUnexpectedEOF
		case cap(d.dst)-len(d.dst) < Slack:
			d.dst = slices.Grow(d.dst, Slack+min(max(len(d.dst), 1<<12), d.end-len(d.dst)))
		}
		src := d.src[min(d.at, len(d.src)):]
		var padded [16]byte
		if len(src) < 8 {
			copy(padded[:], src)
			src = padded[:]
		}
		if stop := inflateSymbols(d, src, literals, distances); stop&isEnd != 0 {
			return nil
		} else if stop != 0 {
			return errBadDeflate
		}
	}
}
