package format

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
)

// mostFetches bounds the requests that one Input has in flight.
const mostFetches = 16

// A Range is some bytes of a file.
type Range struct {
	Offset, Length int64
	// Lazy ranges are not fetched until one of them is read.
	Lazy bool
}

func (r Range) end() int64 { return r.Offset + r.Length }

// A fetch is one request.
type fetch struct {
	Range
	data []byte
	err  error
	done chan struct{} // nil unless it runs in the background
}

// Streams returns a Stream for each range. Small ranges that lie near each other share a request,
// large ones are read a window at a time, and on a remote store requests run in parallel and ahead
// of the reader. The streams last until CloseStreams, which the scan calls.
func (in *Input) Streams(ctx context.Context, ranges []Range) ([]*Stream, error) {
	if in.fetchers == nil {
		in.fetchers, in.ctx = env.NewGroup(ctx)
		in.fetchers.SetLimit(mostFetches)
	}
	streams := make([]*Stream, len(ranges))
	var eager, lazy []*Stream
	for i, r := range ranges {
		data, held, err := in.held(ctx, r)
		if err != nil {
			return nil, err
		}
		s := &Stream{in: in, bounds: r, offset: r.Offset, window: data, windowAt: r.Offset}
		streams[i] = s
		switch {
		case held || r.Length == 0:
		case r.Lazy:
			lazy = append(lazy, s)
		default:
			eager = append(eager, s)
		}
	}
	in.streams = append(in.streams, streams...)
	in.merge(eager)
	in.merge(lazy)
	if in.policy.ahead {
		for _, s := range eager {
			s.prefetch()
		}
		for _, s := range lazy {
			s.peers = lazy
		}
	}
	return streams, nil
}

// merge gives the streams that fit one window a shared fetch.
func (in *Input) merge(streams []*Stream) {
	slices.SortFunc(streams, func(a, b *Stream) int { return cmp.Compare(a.bounds.Offset, b.bounds.Offset) })
	var last *fetch
	for _, s := range streams {
		r := s.bounds
		if r.Length > in.policy.window {
			continue
		}
		if last == nil || r.Offset > last.end()+in.policy.gap || r.end()-last.Offset > 2*in.policy.window {
			last = &fetch{Range: r}
			in.fetches = append(in.fetches, last)
		}
		last.Length = max(last.Length, r.end()-last.Offset)
		s.shared = last
	}
}

// start runs f in the background, unless it has begun.
func (in *Input) start(f *fetch) {
	if f.data != nil {
		return
	}
	f.data, f.done = borrow(f.Length), make(chan struct{})
	ctx := in.ctx
	in.fetchers.Go(func() error {
		defer close(f.done)
		f.err = env.Guard(func() error { return in.store.ReadAt(ctx, in.info, f.data, f.Offset) })
		return nil
	})
}

// finish waits for f, or runs it now.
func (in *Input) finish(f *fetch) error {
	if f.data == nil {
		f.data = borrow(f.Length)
		f.err = in.store.ReadAt(in.ctx, in.info, f.data, f.Offset)
	} else if f.done != nil {
		env.ThreadOf(in.ctx).Yield()
		<-f.done
	}
	return f.err
}

// spare holds idle buffers, by size class.
var spare [4 * 64]sync.Pool

// sizeClass rounds size up to one of four steps between powers of two.
func sizeClass(size int64) (class int, capacity int64) {
	shift := max(bits.Len64(uint64(max(size, 1)-1))-3, 10)
	steps := (max(size, 1)-1)>>shift + 1
	return (shift-10)*4 + int(steps), steps << shift
}

func borrow(size int64) []byte {
	class, capacity := sizeClass(size)
	if buffer, ok := spare[class].Get().(*[]byte); ok {
		return (*buffer)[:size]
	}
	return make([]byte, size, capacity)
}

func recycle(buffer []byte) {
	if buffer != nil {
		class, _ := sizeClass(int64(cap(buffer)))
		spare[class].Put(&buffer)
	}
}
