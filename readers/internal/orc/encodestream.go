package orc

import (
	"cmp"
	"encoding/binary"
	"math/bits"

	scritchley "github.com/scritchley/orc"

	"github.com/lakesql/lakesql/readers/internal/codec"
)

// A streamEncoder builds one stream in memory. Its first error comes out of finish.
type streamEncoder struct {
	id      streamID
	codec   codec.Codec
	stored  []byte // whole chunks
	pending []byte
	err     error

	bits     byte // booleans that do not yet fill a byte, from the top
	bitCount int
}

// WriteByte implements io.ByteWriter.
func (s *streamEncoder) WriteByte(b byte) error {
	s.pending = append(s.pending, b)
	return nil
}

// compress stores the pending bytes, for as long as there are at least the given number.
func (s *streamEncoder) compress(least int) {
	rest := s.pending
	for len(rest) >= least && s.codec != codec.None && s.err == nil {
		chunk := rest[:min(len(rest), writtenChunkSize)]
		rest = rest[len(chunk):]
		start := len(s.stored) + chunkHeaderSize
		if s.stored, s.err = s.codec.Append(append(s.stored, 0, 0, 0), chunk); s.err != nil {
			return
		}
		header := (len(s.stored) - start) << 1
		if len(s.stored)-start >= len(chunk) {
			s.stored, header = append(s.stored[:start], chunk...), len(chunk)<<1|1
		}
		s.stored[start-3], s.stored[start-2], s.stored[start-1] = byte(header), byte(header>>8), byte(header>>16)
	}
	s.pending = s.pending[:copy(s.pending, rest)]
}

// position adds where the next byte will lie to an entry of the row index.
func (s *streamEncoder) position(p []uint64) []uint64 {
	if s.compress(writtenChunkSize); s.codec != codec.None {
		p = append(p, uint64(len(s.stored)))
	}
	return append(p, uint64(len(s.pending)))
}

func (s *streamEncoder) finish() ([]byte, error) {
	if s.bitCount > 0 {
		s.writeBytes([]byte{s.bits})
	}
	if s.compress(1); s.codec == codec.None {
		return s.pending, s.err
	}
	return s.stored, s.err
}

func (s *streamEncoder) writeMessage(message protoMessage) {
	data, err := marshal(message)
	s.pending, s.err = append(s.pending, data...), cmp.Or(s.err, err)
}

// Each of the methods below ends its last run, so that a row group starts with a run of its own.

func (s *streamEncoder) writeBytes(values []byte) {
	runs := scritchley.NewRunLengthByteWriter(s)
	for _, v := range values {
		s.err = cmp.Or(s.err, runs.WriteByte(v))
	}
	s.err = cmp.Or(s.err, runs.Flush())
}

func (s *streamEncoder) writeBits(rows []int32, values []bool, inverted bool) {
	packed := make([]byte, 0, len(rows)/8+1)
	for _, row := range rows {
		if values[row] != inverted {
			s.bits |= 0x80 >> s.bitCount
		}
		if s.bitCount++; s.bitCount == 8 {
			packed, s.bits, s.bitCount = append(packed, s.bits), 0, 0
		}
	}
	s.writeBytes(packed)
}

func zigzag(v int64) uint64 { return uint64(v<<1 ^ v>>63) }

// writeInts uses two kinds of run: a fixed step, where that lasts, and plain packed values.
func (s *streamEncoder) writeInts(values []int64, signed bool) {
	const worthARun = 8
	encode := func(v int64) uint64 { return uint64(v) }
	if signed {
		encode = zigzag
	}
	for len(values) > 0 {
		n := steadyLength(values, longestRun)
		if n >= worthARun {
			s.pending = append(s.pending, byte(deltaRun<<6|(n-1)>>8), byte(n-1))
			s.pending = binary.AppendVarint(binary.AppendUvarint(s.pending, encode(values[0])), values[1]-values[0])
		} else {
			for n = 1; n < min(len(values), longestRun) && steadyLength(values[n:], worthARun) < worthARun; {
				n++
			}
			s.pack(values[:n], encode)
		}
		values = values[n:]
	}
}

// steadyLength counts the first values, up to most, that lie one small step apart.
func steadyLength(values []int64, most int) (n int) {
	const safe = 1 << 62 // differences between smaller values cannot overflow
	for n < min(len(values), most) && values[n] > -safe && values[n] < safe && (n < 2 || values[n]-values[n-1] == values[1]-values[0]) {
		n++
	}
	return n
}

func (s *streamEncoder) pack(values []int64, encode func(int64) uint64) {
	var all uint64
	for _, v := range values {
		all |= encode(v)
	}
	code := widthCode(bits.Len64(all))
	s.pending = append(s.pending, byte(directRun<<6|code<<1|(len(values)-1)>>8), byte(len(values)-1))
	free := 0 // bits of the last byte
	for _, v := range values {
		for word, left := encode(v), bitWidths[code]; left > 0; {
			if free == 0 {
				s.pending, free = append(s.pending, 0), 8
			}
			n := min(free, left)
			left, free = left-n, free-n
			s.pending[len(s.pending)-1] |= byte(word>>left&(1<<n-1)) << free
		}
	}
}
