package hdfs

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"github.com/colinmarc/hdfs/v2"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

func classify(err error) (transient bool, ours error) {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	var remote hdfs.Error
	isRemote := errors.As(err, &remote)
	switch {
	case errors.Is(err, fs.ErrNotExist), isRemote && strings.HasSuffix(remote.Exception(), ".ParentNotDirectoryException"):
		return false, fs.ErrNotExist
	case errors.Is(err, fs.ErrPermission), isRemote && strings.HasSuffix(remote.Exception(), ".AccessControlException"):
		return false, errs.New(errs.Denied, "HDFS denied access")
	case isRemote && strings.HasSuffix(remote.Exception(), "QuotaExceededException"):
		return false, errs.New(errs.Limit, "the folder's quota on HDFS is used up")
	case errors.Is(err, syscall.ENOTEMPTY), errors.Is(err, fs.ErrInvalid):
		return false, err
	}
	return !isRemote || strings.HasSuffix(remote.Exception(), ".RetriableException"), errors.New(err.Error())
}

func (c *cluster) connect() (*hdfs.Client, error) {
	c.mu.Lock()
	client := c.client
	c.mu.Unlock()
	if client != nil {
		return client, nil
	}
	options, err := clientOptions(c.target)
	if err != nil {
		return nil, err
	}
	if client, err = hdfs.NewClient(options); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.closed:
		return nil, bucket.Final(errors.Join(fs.ErrClosed, client.Close()))
	case c.client != nil:
		return c.client, client.Close() // another request connected first
	}
	c.client = client
	return client, nil
}

// forget drops a client that has run out of NameNodes. It would shun them for seconds, and its
// Kerberos ticket may have expired.
func (c *cluster) forget(client *hdfs.Client) {
	c.mu.Lock()
	current := c.client == client
	if current {
		c.client = nil
	}
	c.mu.Unlock()
	if current {
		_ = client.Close()
	}
}

func (c *cluster) Close() error {
	c.mu.Lock()
	client := c.client
	c.client, c.closed = nil, true
	c.mu.Unlock()
	if client == nil {
		return nil
	}
	// The library first waits for a request in flight, which a silent NameNode can hold up.
	ctx, cancel := context.WithTimeout(context.Background(), cleanupWait)
	defer cancel()
	if _, err := detached(ctx, func() (struct{}, error) { return struct{}{}, client.Close() }); ctx.Err() == nil {
		return err
	}
	return nil
}

// cleanupWait is how long a caller waits for tidying up, which carries on without it.
const cleanupWait = time.Second

// detached runs work, which cannot be cancelled, and stops waiting for it when ctx ends. The work
// then goes on until a connection's time limit, so it must touch nothing of its caller's.
func detached[T any](ctx context.Context, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		done <- env.Guard(func() (err error) {
			result, err = work()
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// request retries work. It leaves stalls to the connections' own limits, after which the library
// turns to another NameNode or DataNode.
func request[T any](ctx context.Context, c *cluster, work func(*hdfs.Client) (T, error)) (result T, err error) {
	err = c.retrier.Do(ctx, func(context.Context) error {
		result, err = detached(ctx, func() (none T, _ error) {
			client, err := c.connect()
			if err != nil {
				return none, err
			}
			result, err := work(client)
			if err != nil && strings.Contains(err.Error(), "no available namenodes") {
				c.forget(client)
			}
			return result, err
		})
		return err
	})
	return result, err
}
