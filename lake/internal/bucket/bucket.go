// Package bucket adapts gocloud's object stores to storage.FS, and holds what the remote back ends
// share: their options, retries and time limits.
package bucket

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"strings"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// As is gocloud's way to the SDK's own form of a request or reply.
type As = func(any) bool

// A Cloud supplies what gocloud leaves out, or gets wrong for our purpose: it takes a refusal from
// GCS, and a failure of DNS on Azure, for a missing file.
type Cloud interface {
	// Reply returns the store's answer within err. Its Status is 0 if there was none.
	Reply(err error) Reply
	// Version returns what identifies an object's content, from a listing, a reader or attributes.
	Version(As) string
	// StartList prepares a listing's request. The store may leave out keys up to after.
	StartList(request As, after string)
	// IsFolder reports whether a listed object only stands for a folder.
	IsFolder(As) bool
}

// A Reply is an HTTP status, with the store's own code and words for it.
type Reply struct {
	Status        int
	Code, Message string
	NoBucket      bool
}

// A Config describes one bucket to New.
type Config struct {
	Cloud
	// Open connects through Client, with an SDK that retries as it is told.
	Open   func(Patience) (*blob.Bucket, error)
	Client *http.Client
	// Genuine says that the store is the cloud's own, which is known to honour conditions.
	Genuine bool
	// Unordered says that listings come in no order, across pages too, and cannot start at a name.
	Unordered bool
	// Copies says that the server can copy an object, and needs nothing more for it than for a put.
	Copies bool
}

type bucket struct {
	Config
	blobs, streams *blob.Bucket // the second is for long uploads
	retrier        Retrier
	// Whether conditions are honoured, on uploads of one part and of several.
	onePart, severalParts proof
}

// New returns the FS of a bucket. Closing it closes the client's connections.
func New(e *env.Env, config Config) (_ storage.FS, err error) {
	b := &bucket{Config: config, onePart: newProof(), severalParts: newProof()}
	b.retrier = NewRetrier(e, b.classify)
	if b.blobs, err = config.Open(brief); err == nil {
		b.streams, err = config.Open(lasting)
	}
	if err != nil {
		return nil, errs.New(errs.Invalid, "%w", err)
	}
	return b, nil
}

// Vended returns the settings that a catalog gave for target, if any.
func Vended(ctx context.Context, target storage.Target) (map[string]string, error) {
	if target.Settings == nil {
		return map[string]string{}, nil
	}
	return target.Settings(ctx)
}

func (b *bucket) Close() error {
	b.Client.CloseIdleConnections()
	return errors.Join(b.blobs.Close(), b.streams.Close())
}

func (b *bucket) Stat(ctx context.Context, path string) (storage.Info, error) {
	if path == "" {
		return storage.Info{}, fs.ErrNotExist
	}
	found, err := b.attributes(ctx, path)
	if err != nil {
		return storage.Info{}, err
	}
	if strings.EqualFold(found.Metadata[FolderMetadata], "true") {
		return storage.Info{Path: path, ModTime: found.ModTime, IsDir: true}, nil
	}
	return storage.Info{Path: path, Size: found.Size, ModTime: found.ModTime, Version: b.version(found.As)}, nil
}

// FolderMetadata marks the empty objects that stand for folders on Azure.
const FolderMetadata = "hdi_isfolder"

func (b *bucket) attributes(ctx context.Context, path string) (found *blob.Attributes, err error) {
	err = b.retrier.Do(ctx, func(ctx context.Context) error {
		found, err = b.blobs.Attributes(ctx, path)
		return err
	})
	return found, err
}

// version drops the quotes that an ETag has in a header and may lack in a listing.
func (b *bucket) version(as As) string { return strings.Trim(b.Version(as), `"`) }

// ReadAt takes up a broken body where it broke, provided that the object is still the same.
func (b *bucket) ReadAt(ctx context.Context, file storage.Info, p []byte, offset int64) error {
	return b.retrier.Do(ctx, func(ctx context.Context) error {
		r, err := b.blobs.NewRangeReader(ctx, file.Path, offset, int64(len(p)), nil)
		if err != nil {
			return err
		}
		defer r.Close()
		switch version := b.version(r.As); {
		case file.Version == "":
			file.Version = version
		case version != "" && version != file.Version:
			return Final(storage.ErrChanged)
		}
		if offset+int64(len(p)) > r.Size() {
			return Final(io.ErrUnexpectedEOF)
		}
		n, err := readFull(r, p)
		p, offset = p[n:], offset+int64(n)
		return err
	})
}

func (b *bucket) ReadAll(ctx context.Context, path string, limit int64) (data []byte, info storage.Info, err error) {
	if path == "" {
		return nil, info, fs.ErrNotExist
	}
	err = b.retrier.Do(ctx, func(ctx context.Context) error {
		r, err := b.blobs.NewReader(ctx, path, nil)
		if err != nil {
			return err
		}
		defer r.Close()
		info = storage.Info{Path: path, Size: r.Size(), ModTime: r.ModTime(), Version: b.version(r.As)}
		if info.Size > limit {
			return storage.TooLarge(info.Size, limit)
		}
		data, err = readBody(r, limit)
		return err
	})
	if err != nil {
		return nil, storage.Info{}, err
	}
	info.Size = int64(len(data))
	return data, info, nil
}

// readBody also copes with a reply that does not give its length, as some proxies send.
func readBody(r *blob.Reader, limit int64) ([]byte, error) {
	if r.Size() > 0 {
		data := make([]byte, r.Size())
		_, err := readFull(r, data)
		return data, err
	}
	data, err := io.ReadAll(io.LimitReader(r, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return nil, storage.TooLarge(int64(len(data)), limit)
	}
	return data, err
}

func readFull(r io.Reader, p []byte) (int, error) {
	n, err := io.ReadFull(r, p)
	if err != nil {
		err = fmt.Errorf("the reply broke off: %w", err)
	}
	return n, err
}

func (b *bucket) Remove(ctx context.Context, path string) error {
	if path == "" {
		return nil
	}
	err := b.retrier.Do(ctx, func(ctx context.Context) error { return b.blobs.Delete(ctx, path) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
