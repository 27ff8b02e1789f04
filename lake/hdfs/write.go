package hdfs

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/colinmarc/hdfs/v2"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

// A writer fills a hidden file, and renames it at Close.
type writer struct {
	cluster *cluster
	ctx     context.Context // io.Writer takes none
	ended   bool
	*draft
}

// A draft is shared with work that was abandoned, which holds busy until it is over.
type draft struct {
	client       *hdfs.Client
	file         *hdfs.FileWriter
	hidden, name string
	spares       bool
	busy         sync.Mutex
}

func (c *cluster) Create(ctx context.Context, name string) (storage.Writer, error) {
	w, err := c.create(ctx, name)
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (c *cluster) create(ctx context.Context, name string) (*writer, error) {
	dir := path.Dir("/" + name)
	started, err := request(ctx, c, func(client *hdfs.Client) (*draft, error) {
		if err := client.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		hidden := path.Join(dir, "."+rand.Text()+".tmp")
		file, err := client.Create(hidden)
		return &draft{client: client, file: file, hidden: hidden, name: "/" + name}, err
	})
	if err != nil {
		return nil, err
	}
	return &writer{cluster: c, ctx: ctx, draft: started}, nil
}

func (w *writer) do(ctx context.Context, work func() error) error {
	_, err := detached(ctx, func() (struct{}, error) {
		w.busy.Lock()
		defer w.busy.Unlock()
		return struct{}{}, work()
	})
	return w.cluster.retrier.Explain(ctx, err)
}

func (w *writer) Write(p []byte) (int, error) {
	if w.ended {
		return 0, fs.ErrClosed
	}
	if len(p) == 0 { // the library would start an empty block, which never replicates
		return 0, nil
	}
	own := bytes.Clone(p)
	err := w.do(w.ctx, func() error {
		_, err := w.file.Write(own)
		return err
	})
	if err != nil {
		w.Abort()
		return 0, err
	}
	return len(p), nil
}

func (w *writer) Close() error {
	if w.ended {
		return fs.ErrClosed
	}
	err := w.do(w.ctx, w.complete)
	if err == nil && w.spares {
		err = w.cluster.rename(w.ctx, w.hidden, w.name)
	} else if err == nil {
		err = w.do(w.ctx, func() error { return w.client.Rename(w.hidden, w.name) })
	}
	if err != nil {
		w.Abort()
	}
	w.ended = true
	return err
}

func (w *writer) Spare() { w.spares = true }

// complete closes the hidden file. It waits until the NameNode has heard of the last block's replicas.
func (w *writer) complete() error {
	delays := backoff.NewExponentialBackOff()
	delays.InitialInterval = 5 * time.Millisecond
	_, err := backoff.Retry(w.ctx, func() (struct{}, error) {
		err := w.file.Close()
		if err != nil && !errors.Is(err, hdfs.ErrReplicating) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(bucket.Timeout.Of(w.cluster.target.Env)))
	return err
}

func (w *writer) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), cleanupWait)
	defer cancel()
	_ = w.do(ctx, func() error { return errors.Join(w.file.Abandon(), w.client.Remove(w.hidden)) })
}
