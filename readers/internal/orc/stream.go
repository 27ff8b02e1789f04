package orc

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const (
	chunkHeaderSize = 3
	wordSize        = 8
)

var errStreamEnds = errs.Corruptf("it ends early")

// chunkBuffers holds idle buffers for decompressed chunks.
var chunkBuffers = sync.Pool{New: func() any { return new([]byte) }}

// A stream yields the decompressed bytes of one stream of a stripe, holding one chunk at a time.
// After an error, which it passes to the stripe, it yields zeros.
type stream struct {
	stripe  *stripeReader
	id      streamID
	bounds  format.Range
	fetched format.Range // the part of bounds that raw has
	raw     *format.Stream
	chunk   []byte
	chunkAt int64 // where chunk starts in the file
	unread  []byte
	buffer  *[]byte // behind chunk, unless that was stored as it is
	joined  []byte  // holds a value that spans chunks
	err     error
}

type streamID struct {
	column int
	kind   proto.Stream_Kind
}

func (s *stream) fail(err error) {
	if s.unread = nil; s.err == nil {
		s.err = err
		s.stripe.fail(fmt.Errorf("the %s stream of ORC column %d: %w", s.id.kind, s.id.column, err))
	}
}

func chunkHeader(header []byte) (size int, original bool) {
	return int(header[0])>>1 | int(header[1])<<7 | int(header[2])<<15, header[0]&1 == 1
}

// advance moves to the next chunk that is not empty, and reports whether there is one.
func (s *stream) advance() bool {
	for s.err == nil && len(s.unread) == 0 {
		if err := s.readChunk(); err != nil {
			s.fail(err)
		}
	}
	return s.err == nil
}

func (s *stream) readChunk() (err error) {
	s.chunk, s.chunkAt = nil, s.raw.Offset()
	file := s.stripe.file
	if file.codec == codec.None {
		if err := s.cover(s.chunkAt, 1); err != nil {
			return err
		}
		if s.unread, err = s.raw.Peek(1); err != nil {
			return err
		}
		return s.raw.Skip(int64(len(s.unread)))
	}
	header, err := s.takeRaw(chunkHeaderSize)
	if err != nil {
		return err
	}
	size, original := chunkHeader(header)
	if s.chunk, err = s.takeRaw(size); err == nil && !original {
		if s.buffer == nil {
			s.buffer, _ = chunkBuffers.Get().(*[]byte)
		}
		*s.buffer, err = file.codec.Decode(*s.buffer, s.chunk, file.chunkSize)
		s.chunk = *s.buffer
	}
	s.unread = s.chunk
	return err
}

func (s *stream) takeRaw(n int) ([]byte, error) {
	if err := s.cover(s.raw.Offset(), int64(n)); err != nil {
		return nil, err
	}
	return s.raw.Take(n)
}

// cover moves raw to offset, with at least n bytes to come. It fetches more if trim left too little.
func (s *stream) cover(offset, n int64) error {
	left := s.bounds.Offset + s.bounds.Length - offset
	if offset < s.bounds.Offset || left < n {
		return errStreamEnds
	}
	if offset >= s.fetched.Offset && offset+n <= s.fetched.Offset+s.fetched.Length {
		return s.raw.SeekTo(offset)
	}
	s.fetched = format.Range{Offset: offset, Length: min(left, max(n+defaultChunkSize, 2*s.fetched.Length)), Lazy: true}
	raws, err := s.stripe.in.Streams(s.stripe.ctx, []format.Range{s.fetched})
	if err == nil {
		s.raw = raws[0]
	}
	return err
}

func (s *stream) release() {
	if s.buffer != nil {
		chunkBuffers.Put(s.buffer)
	}
	s.buffer, s.chunk, s.unread = nil, nil, nil
}

func (s *stream) footprint() int64 {
	if s.buffer == nil {
		return int64(cap(s.joined))
	}
	return int64(cap(s.joined) + cap(*s.buffer))
}

// buffered returns how many bytes can be taken without copying.
func (s *stream) buffered() int {
	s.advance()
	return len(s.unread)
}

func (s *stream) byte() byte {
	if len(s.unread) == 0 && !s.advance() {
		return 0
	}
	b := s.unread[0]
	s.unread = s.unread[1:]
	return b
}

// ReadByte implements io.ByteReader.
func (s *stream) ReadByte() (byte, error) {
	b := s.byte()
	return b, s.err
}

func (s *stream) uvarint() uint64 {
	v, err := binary.ReadUvarint(s)
	if err != nil {
		s.fail(errs.Corruptf("a number takes more than 64 bits"))
	}
	return v
}

// shortVarints decodes signed varints while they have at most eight bytes and lie well inside the
// chunk, and returns how many it did.
func (s *stream) shortVarints(dst []int64) int {
	src, at := s.unread, 0
	for i := range dst {
		if at+wordSize > len(src) {
			s.unread = src[at:]
			return i
		}
		word := binary.LittleEndian.Uint64(src[at : at+wordSize])
		last := ^word & 0x8080808080808080
		if last == 0 {
			s.unread = src[at:]
			return i
		}
		at += bits.TrailingZeros64(last)/8 + 1
		// Keep the bytes up to the last, then close the gaps that their top bits leave.
		word &= (last ^ (last - 1)) & 0x7f7f7f7f7f7f7f7f
		word = word&0x007f007f007f007f | word>>1&0x3f803f803f803f80
		word = word&0x00003fff00003fff | word>>2&0x0fffc0000fffc000
		dst[i] = unzigzag(int64(word&0x0fffffff | word>>4&0x00fffffff0000000))
	}
	s.unread = src[at:]
	return len(dst)
}

// take returns the next n bytes, valid until the next call, or nil after an error.
func (s *stream) take(n int) []byte {
	if n <= len(s.unread) {
		taken := s.unread[:n]
		s.unread = s.unread[n:]
		return taken
	}
	if s.joined = s.appendTo(s.joined[:0], n); s.err != nil {
		return nil
	}
	return s.joined
}

// takePadded is take, with a word of arbitrary bytes after the n, so that loads may overrun.
func (s *stream) takePadded(n int) []byte {
	if n+wordSize <= len(s.unread) {
		taken := s.unread[:n+wordSize]
		s.unread = s.unread[n:]
		return taken
	}
	if s.joined = append(s.appendTo(s.joined[:0], n), make([]byte, wordSize)...); s.err != nil {
		return nil
	}
	return s.joined
}

// appendTo makes room only for bytes that have arrived, since n comes from the file.
func (s *stream) appendTo(dst []byte, n int) []byte {
	for n > 0 && s.advance() {
		part := s.take(min(n, len(s.unread)))
		dst, n = append(dst, part...), n-len(part)
	}
	return dst
}

func (s *stream) skip(n int64) {
	if s.stripe.file.codec == codec.None && n > int64(len(s.unread)) {
		s.moveTo(s.raw.Offset() + n - int64(len(s.unread)))
		return
	}
	for n > 0 && s.advance() {
		n -= int64(len(s.take(int(min(n, int64(len(s.unread)))))))
	}
}

func (s *stream) moveTo(offset int64) {
	s.chunk, s.unread = nil, nil
	if err := s.cover(offset, 0); err != nil {
		s.fail(err)
	}
}

func (s *stream) seek(p *positions) {
	if offset := s.bounds.Offset + p.next(); s.chunk != nil && offset == s.chunkAt {
		s.unread = s.chunk
	} else {
		s.moveTo(offset)
	}
	if s.stripe.file.codec != codec.None {
		s.skip(p.next())
	}
}

// positions are the numbers of an entry in the row index, which each reader takes its share of.
type positions []uint64

func (p *positions) next() int64 {
	const farthest = 1 << 62
	v := (*p)[0]
	*p = (*p)[1:]
	return int64(min(v, farthest))
}
