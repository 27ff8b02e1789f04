package format

import (
	"io"

	"github.com/lakesql/lakesql/internal/errs"
)

// leastWindow is the size of a stream's first request, and of the first after a jump, on a nearby
// store. It doubles while the reader keeps going, so that a lookup reads little.
const leastWindow = 16 << 10

// A Stream reads one Range, mostly forwards. The bytes that it returns are valid until its next
// call, and must not be changed. It is also an io.Reader.
type Stream struct {
	in       *Input
	bounds   Range
	offset   int64
	window   []byte // the file's bytes from windowAt
	windowAt int64

	shared *fetch    // holds the whole range, if that is small
	peers  []*Stream // lazy streams, to be started with this one
	buffer []byte    // behind window, if the range is large
	next   *fetch    // the window after this one
	stride int64
}

// Offset returns the position in the file.
func (s *Stream) Offset() int64 { return s.offset }

// Remaining returns the bytes up to the end of the range.
func (s *Stream) Remaining() int64 { return s.bounds.end() - s.offset }

// SeekTo moves to a position in the file, without reading.
func (s *Stream) SeekTo(offset int64) error {
	if offset < s.bounds.Offset || offset > s.bounds.end() {
		return errs.Corruptf("offset %d lies outside its stream, from %d to %d", offset, s.bounds.Offset, s.bounds.end())
	}
	s.offset = offset
	return nil
}

// Skip moves n bytes on, without reading.
func (s *Stream) Skip(n int64) error { return s.SeekTo(s.offset + n) }

// Take returns the next n bytes and moves past them. It refuses more than remain before it allocates.
func (s *Stream) Take(n int) ([]byte, error) {
	if n < 0 || int64(n) > s.Remaining() {
		return nil, errs.Corruptf("%d bytes are needed at offset %d, where the stream has %d left", n, s.offset, s.Remaining())
	}
	data, err := s.Peek(n)
	if err != nil {
		return nil, err
	}
	s.offset += int64(n)
	return data[:n:n], nil
}

// Peek returns at least the next n bytes, or all that remain if that is less, and stays where it is.
func (s *Stream) Peek(n int) ([]byte, error) {
	need := min(int64(n), s.Remaining())
	if need <= 0 {
		return nil, nil
	}
	if int64(len(s.atHand())) < need {
		if err := s.fill(need); err != nil {
			return nil, err
		}
	}
	return s.atHand(), nil
}

// Read implements io.Reader.
func (s *Stream) Read(p []byte) (int, error) {
	if s.Remaining() == 0 {
		return 0, io.EOF
	}
	data, err := s.Peek(1)
	n := copy(p, data)
	s.offset += int64(n)
	return n, err
}

func (s *Stream) atHand() []byte {
	if from := s.offset - s.windowAt; from >= 0 && from < int64(len(s.window)) {
		return s.window[from:len(s.window):len(s.window)]
	}
	return nil
}

func (s *Stream) fill(need int64) error {
	for _, peer := range s.peers {
		if peer.peers = nil; peer.shared != nil || peer.offset == peer.bounds.Offset {
			peer.prefetch()
		}
	}
	if s.shared != nil {
		if err := s.in.finish(s.shared); err != nil {
			return err
		}
		s.window, s.windowAt = s.shared.data[s.bounds.Offset-s.shared.Offset:][:s.bounds.Length], s.bounds.Offset
		return nil
	}
	windowEnd := s.windowAt + int64(len(s.window))
	onward := s.offset >= s.windowAt && s.offset <= windowEnd
	kept := s.atHand()
	fetched, err := s.takeNext(s.offset + int64(len(kept)))
	if err != nil {
		return err
	}
	have := int64(len(kept) + len(fetched))
	size := have
	if have < need {
		size = min(max(need, have+s.nextStride(onward)), s.Remaining())
	}
	s.moveTo(kept, size)
	copy(s.window[len(kept):], fetched)
	s.dropNext()
	if err := s.in.store.ReadAt(s.in.ctx, s.in.info, s.window[have:], s.offset+have); err != nil {
		s.window = nil
		return err
	}
	if s.in.policy.ahead && onward {
		s.prefetch()
	}
	return nil
}

func (s *Stream) nextStride(onward bool) int64 {
	switch {
	case !onward || s.stride == 0:
		s.stride = max(leastWindow, s.in.policy.window/8)
	default:
		s.stride = min(2*s.stride, s.in.policy.window)
	}
	return s.stride
}

// moveTo makes the window size bytes from the current offset, of which kept are the first.
func (s *Stream) moveTo(kept []byte, size int64) {
	old := s.buffer
	if int64(cap(old)) < size {
		s.buffer = borrow(size)
		defer recycle(old)
	}
	s.window, s.windowAt = s.buffer[:size], s.offset
	copy(s.window, kept)
}

// prefetch starts the request that the reader will need next.
func (s *Stream) prefetch() {
	if s.shared != nil {
		s.in.start(s.shared)
		return
	}
	from := s.windowAt + int64(len(s.window))
	if s.next == nil && from < s.bounds.end() {
		s.next = &fetch{Range: Range{Offset: from, Length: min(s.nextStride(true), s.bounds.end()-from)}}
		s.in.start(s.next)
	}
}

// takeNext waits for the request that ran ahead, and returns what it has from offset on.
func (s *Stream) takeNext(offset int64) ([]byte, error) {
	if s.next == nil {
		return nil, nil
	}
	if err := s.in.finish(s.next); err != nil || offset < s.next.Offset || offset >= s.next.end() {
		return nil, err
	}
	return s.next.data[offset-s.next.Offset:], nil
}

func (s *Stream) dropNext() {
	if s.next != nil {
		recycle(s.next.data)
		s.next = nil
	}
}

func (s *Stream) footprint() int64 {
	if s.next != nil {
		return int64(cap(s.buffer) + cap(s.next.data))
	}
	return int64(cap(s.buffer))
}

func (s *Stream) close() {
	s.dropNext()
	recycle(s.buffer)
	*s = Stream{}
}
