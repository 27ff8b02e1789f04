package bucket

import (
	"context"
	"io/fs"
	"strings"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/storage"
)

// partBytes is the size of a part of an upload. A smaller file goes up whole, at Close.
const partBytes = 8 << 20

func uploadOptions() *blob.WriterOptions {
	return &blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: partBytes, MaxConcurrency: 2}
}

func (b *bucket) upload(ctx context.Context, path string, data []byte, options *blob.WriterOptions) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w, err := b.blobs.NewWriter(ctx, path, options)
	if err != nil {
		return err
	}
	if _, err := w.Write(data); err != nil {
		cancel() // so that Close publishes nothing
		_ = w.Close()
		return err
	}
	return w.Close()
}

// Copy implements storage.Copier.
func (b *bucket) Copy(ctx context.Context, from storage.Info, to string) (bool, error) {
	const largestCopy = 5 << 30 // S3's
	// gocloud spells a space in the source as a plus, which not every store reads back.
	if !b.Copies || from.Size > largestCopy || strings.Contains(from.Path, " ") {
		return false, nil
	}
	return true, b.retrier.Unwatched().Do(ctx, func(ctx context.Context) error { return b.blobs.Copy(ctx, to, from.Path, nil) })
}

func (b *bucket) Create(ctx context.Context, path string) (storage.Writer, error) {
	ctx, cancel := context.WithCancel(ctx)
	return &writer{bucket: b, ctx: ctx, cancel: cancel, path: path, options: uploadOptions()}, nil
}

// A writer holds a file back until it outgrows one part, so that most uploads can be repeated whole.
type writer struct {
	bucket  *bucket
	ctx     context.Context // io.Writer takes none
	cancel  context.CancelFunc
	path    string
	held    []byte
	stream  *blob.Writer
	err     error
	options *blob.WriterOptions
}

// Spare serves storage.Spare.
func (w *writer) Spare() { w.options.IfNotExist = true }

func (w *writer) Write(p []byte) (int, error) {
	switch {
	case w.err != nil:
	case w.stream != nil:
		w.send(p)
	case len(w.held)+len(p) < partBytes:
		w.held = append(w.held, p...)
	default:
		if w.stream, w.err = w.bucket.streams.NewWriter(w.ctx, w.path, w.options); w.err == nil {
			w.send(w.held)
			w.send(p)
		}
		w.held = nil
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(p), nil
}

func (w *writer) send(p []byte) {
	if w.err == nil {
		_, err := w.stream.Write(p)
		w.err = w.bucket.retrier.Explain(w.ctx, err)
	}
}

func (w *writer) Close() error {
	defer w.Abort()
	switch stream := w.stream; {
	case w.err != nil:
		return w.err
	case stream != nil:
		w.stream = nil
		return w.bucket.retrier.Explain(w.ctx, stream.Close())
	}
	return w.bucket.retrier.Do(w.ctx, func(ctx context.Context) error { return w.bucket.upload(ctx, w.path, w.held, w.options) })
}

func (w *writer) Abort() {
	if w.cancel(); w.stream != nil {
		_ = w.stream.Close() // it fails, as its context has ended
	}
	w.held, w.stream, w.err = nil, nil, fs.ErrClosed
}
