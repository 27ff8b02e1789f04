package bucket

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// partBytes is the size of a part of an upload. A smaller file goes up whole, at Close.
const partBytes = 8 << 20

// writeIDKey names the metadata by which a conditional write knows its own object.
const writeIDKey = "lakesqlwrite"

func uploadOptions() *blob.WriterOptions {
	return &blob.WriterOptions{ContentType: "application/octet-stream", BufferSize: partBytes, MaxConcurrency: 2}
}

func (b *bucket) put(ctx context.Context, path string, data []byte, options *blob.WriterOptions) error {
	return b.retrier.Do(ctx, func(ctx context.Context, progress func()) error {
		return b.upload(ctx, path, data, options, progress)
	})
}

func (b *bucket) upload(ctx context.Context, path string, data []byte, options *blob.WriterOptions, progress func()) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w, err := b.blobs.NewWriter(ctx, path, options)
	if err != nil {
		return err
	}
	for piece := range slices.Chunk(data, 1<<20) {
		if _, err := w.Write(piece); err != nil {
			cancel() // so that Close publishes nothing
			_ = w.Close()
			return err
		}
		progress()
	}
	return w.Close()
}

// PutIfAbsent cannot take the store's word that the object exists: it may be there from an attempt
// whose reply was lost. So after any failure it looks whose object it is.
func (b *bucket) PutIfAbsent(ctx context.Context, path string, data []byte) error {
	id, tries := rand.Text(), 0
	options := uploadOptions()
	options.IfNotExist, options.Metadata = true, map[string]string{writeIDKey: id}
	err := b.retrier.Do(ctx, func(ctx context.Context, progress func()) error {
		tries++
		return b.upload(ctx, path, data, options, progress)
	})
	if err == nil {
		return nil
	}
	found, lookErr := b.attributes(ctx, path)
	refused := errors.Is(err, errs.Denied) || errors.Is(err, errs.Unsupported)
	switch {
	case lookErr == nil && found.Metadata[writeIDKey] == id:
		return nil
	case refused && tries == 1:
		return err
	case lookErr == nil:
		return fs.ErrExist
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("%s, and the file may yet be there", err.Error()) // of no kind, since nothing is certain
}

func (b *bucket) Create(ctx context.Context, path string) (storage.Writer, error) {
	ctx, cancel := context.WithCancel(ctx)
	return &writer{bucket: b, ctx: ctx, cancel: cancel, path: path}, nil
}

// A writer holds a file back until it outgrows one part, so that most uploads can be repeated whole.
type writer struct {
	bucket *bucket
	ctx    context.Context // io.Writer takes none
	cancel context.CancelFunc
	path   string
	held   []byte
	stream *blob.Writer
	err    error
}

func (w *writer) Write(p []byte) (int, error) {
	switch {
	case w.err != nil:
	case w.stream != nil:
		w.send(p)
	case len(w.held)+len(p) < partBytes:
		w.held = append(w.held, p...)
	default:
		if w.stream, w.err = w.bucket.blobs.NewWriter(w.ctx, w.path, uploadOptions()); w.err == nil {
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
	return w.bucket.put(w.ctx, w.path, w.held, uploadOptions())
}

func (w *writer) Abort() {
	if w.cancel(); w.stream != nil {
		_ = w.stream.Close() // it fails, as its context has ended
	}
	w.held, w.stream, w.err = nil, nil, fs.ErrClosed
}
