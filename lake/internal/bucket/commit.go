package bucket

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// writeIDKey names the metadata by which a conditional write knows its own object.
const writeIDKey = "lakesqlwrite"

// PutIfAbsent cannot take the store's word that the object exists: it may be there from an attempt
// whose reply was lost. So after any failure it looks whose object it is.
func (b *bucket) PutIfAbsent(ctx context.Context, name string, data []byte) error {
	if err := b.proveConditions(ctx, name, data); err != nil {
		return storage.Unwritten(err)
	}
	id := rand.Text()
	tries, err := b.putConditionally(ctx, name, data, id)
	if err == nil {
		return nil
	}
	found, lookErr := b.attributes(ctx, name)
	switch {
	case lookErr == nil && found.Metadata[writeIDKey] == id:
		return nil
	case storage.IsUnwritten(err) && tries == 1:
		return err
	case lookErr == nil:
		return fs.ErrExist
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("%s, and the file may yet be there", err.Error()) // of no kind, since nothing is certain
}

func (b *bucket) putConditionally(ctx context.Context, name string, data []byte, id string) (tries int, err error) {
	options := uploadOptions()
	options.IfNotExist, options.Metadata = true, map[string]string{writeIDKey: id}
	err = b.retrier.Do(ctx, func(ctx context.Context) error {
		tries++
		return b.upload(ctx, name, data, options)
	})
	return tries, err
}

// A proof holds whether a store has been seen to honour a condition. Taking the value locks it.
type proof chan bool

func newProof() proof {
	p := make(proof, 1)
	p <- false
	return p
}

// proveConditions refuses a store that would let one commit replace another. Some that honour the
// condition on a plain upload ignore it on one in parts, so a large file needs a proof of its own.
func (b *bucket) proveConditions(ctx context.Context, name string, data []byte) error {
	if b.Genuine {
		return nil
	}
	known := b.severalParts
	if len(data) < partBytes {
		known, data = b.onePart, []byte("a test of conditional writes, which may be deleted")
	}
	select {
	case proven := <-known:
		var err error
		if !proven {
			err = b.writeTwice(ctx, name[:len(name)-len(path.Base(name))]+"."+rand.Text()+".tmp", data)
		}
		known <- err == nil
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (b *bucket) writeTwice(ctx context.Context, hidden string, data []byte) error {
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = b.Remove(ctx, hidden) // one that stays is passed over by every engine
	}()
	for range 2 {
		if _, err := b.putConditionally(ctx, hidden, data, "test"); errors.Is(err, fs.ErrExist) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return errs.Unsupportedf("committing on a store that ignores If-None-Match, where one commit could replace another,")
}
