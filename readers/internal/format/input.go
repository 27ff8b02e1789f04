package format

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// A policy trades bytes for requests.
type policy struct {
	whole  int64 // a file up to this size takes one request
	tail   int64 // the first guess at a footer's size
	gap    int64 // ranges this near are fetched together
	window int64 // the usual most bytes of one request
	ahead  bool  // fetch in the background, before the decoder asks
}

var (
	nearby = policy{whole: 256 << 10, tail: 16 << 10, gap: 4 << 10, window: 128 << 10}
	remote = policy{whole: 512 << 10, tail: 64 << 10, gap: 64 << 10, window: 2 << 20, ahead: true}
)

// A Blob is a stored file, and the bytes at its end once they are fetched: all of them if it is small.
// It is safe for concurrent use.
type Blob struct {
	store  storage.FS
	info   storage.Info
	policy policy
	mu     sync.Mutex
	tail   []byte
}

// NewBlob returns the file that info describes, its size included.
func NewBlob(store storage.FS, info storage.Info) *Blob {
	b := &Blob{store: store, info: info, policy: nearby}
	if storage.IsRemote(info.Path) {
		b.policy = remote
	}
	return b
}

// IsSmall reports whether one request fetches the whole file.
func (b *Blob) IsSmall() bool { return b.info.Size <= b.policy.whole }

// Tail returns the file's last bytes, enough for most footers. The caller must not change them.
func (b *Blob) Tail(ctx context.Context) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tail == nil {
		size := b.policy.tail
		if b.IsSmall() {
			size = b.info.Size
		}
		tail := make([]byte, size)
		if err := b.store.ReadAt(ctx, b.info, tail, b.info.Size-size); err != nil {
			return nil, err
		}
		b.tail = tail
	}
	return b.tail, nil
}

// held returns a range if it lies in the tail, or if the file is small.
func (b *Blob) held(ctx context.Context, r Range) (data []byte, ok bool, err error) {
	if r.Offset < 0 || r.Length < 0 || r.Length > b.info.Size-r.Offset {
		return nil, false, errs.Corruptf("%d bytes at offset %d lie outside the file's %d: it is truncated or corrupt", r.Length, r.Offset, b.info.Size)
	}
	if b.IsSmall() {
		if _, err := b.Tail(ctx); err != nil {
			return nil, false, err
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	from := r.Offset - (b.info.Size - int64(len(b.tail)))
	if from < 0 {
		return nil, false, nil
	}
	return b.tail[from : from+r.Length : from+r.Length], true, nil
}

// An Input reads one file, for one goroutine.
type Input struct {
	*Blob
	Path string
	Size int64

	fetchers *env.Group
	ctx      context.Context // of the fetchers
	fetches  []*fetch
	streams  []*Stream
}

// NewInput returns an Input of b.
func NewInput(b *Blob) *Input { return &Input{Blob: b, Path: b.info.Path, Size: b.info.Size} }

// ReadAt returns bytes that stay valid, and that the caller must not change. It refuses a range
// outside the file before it allocates; any tighter limit is the caller's.
func (in *Input) ReadAt(ctx context.Context, offset, length int64) ([]byte, error) {
	data, ok, err := in.held(ctx, Range{Offset: offset, Length: length})
	if ok || err != nil {
		return data, err
	}
	data = make([]byte, length)
	return data, in.store.ReadAt(ctx, in.info, data, offset)
}

// Footprint returns the bytes that the open streams hold.
func (in *Input) Footprint() (size int64) {
	for _, f := range in.fetches {
		size += int64(cap(f.data))
	}
	for _, s := range in.streams {
		size += s.footprint()
	}
	return size
}

// CloseStreams stops all fetching and recycles the streams' buffers.
func (in *Input) CloseStreams() {
	if in.fetchers != nil {
		in.fetchers.Stop()
	}
	for _, f := range in.fetches {
		recycle(f.data)
	}
	for _, s := range in.streams {
		s.close()
	}
	in.fetchers, in.ctx, in.fetches, in.streams = nil, nil, nil, nil
}
