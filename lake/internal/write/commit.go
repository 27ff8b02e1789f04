package write

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// ErrRaced says that another writer took the next version first, and that trying again may succeed.
var ErrRaced = errs.New(errs.Conflict, "other writers kept committing first")

const (
	retryFor = 2 * time.Minute
	// tidyFor bounds the requests that follow a failure, which go on though the caller's context has ended.
	tidyFor = 10 * time.Second
)

// retry repeats attempt while it gives ErrRaced.
func retry(ctx context.Context, attempt func() error) error {
	pauses := backoff.ExponentialBackOff{InitialInterval: 2 * time.Millisecond, RandomizationFactor: 1, Multiplier: 1.5, MaxInterval: 250 * time.Millisecond}
	for deadline := time.Now().Add(retryFor); ; {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := attempt(); !errors.Is(err, ErrRaced) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// Publish commits by putting data, which no other commit has byte for byte, at a path that must be
// free. It gives ErrRaced if another writer was there first, and errs.CommitUnknown if it cannot tell.
func Publish(ctx context.Context, store storage.FS, path string, data []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if joined, err := Join(ctx, Put{store, path, data}); joined {
		return err
	}
	err := store.PutIfAbsent(ctx, path, data)
	if err == nil || storage.IsUnwritten(err) {
		return err
	}
	// Even "it exists" may be the answer to a repeat, by the store's client, of our own request.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
	defer cancel()
	found, _, readErr := store.ReadAll(ctx, path, int64(len(data)))
	switch {
	case readErr == nil && bytes.Equal(found, data):
		return nil
	case readErr == nil, errors.Is(readErr, errs.Limit), errors.Is(err, fs.ErrExist) && errors.Is(readErr, fs.ErrNotExist):
		return ErrRaced
	}
	// The cause is quoted and not wrapped, so that nobody takes this for a failure that is safe to repeat.
	return errs.New(errs.CommitUnknown, "the commit may or may not have happened: %s", err.Error())
}

// A Fence keeps a table from being dropped, made or renamed until release is called. It may be nil.
type Fence func(context.Context) (release func(), err error)

// Around runs work inside the fence.
func (f Fence) Around(ctx context.Context, work func() error) error {
	if f != nil {
		release, err := f(ctx)
		if err != nil {
			return err
		}
		defer release()
	}
	return work()
}
