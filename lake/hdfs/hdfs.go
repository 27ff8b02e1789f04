// Package hdfs lets the driver reach hdfs:// locations. Import it for its side effect:
//
//	import _ "github.com/lakesql/lakesql/lake/hdfs"
package hdfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/colinmarc/hdfs/v2"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/bucket"
)

// listBatch is the NameNode's usual page of a listing.
const listBatch = 1000

func init() { storage.Register(open, "hdfs") }

type cluster struct {
	target  storage.Target
	retrier bucket.Retrier

	mu     sync.Mutex
	client *hdfs.Client // nil until the first request, and after the NameNodes failed
	closed bool
}

func open(_ context.Context, target storage.Target) (storage.FS, error) {
	return &cluster{target: target, retrier: bucket.NewRetrier(target.Env, classify).Unwatched()}, nil
}

func infoOf(name string, info fs.FileInfo) storage.Info {
	if info.IsDir() {
		return storage.Info{Path: name, ModTime: info.ModTime(), IsDir: true}
	}
	version := strconv.FormatInt(info.ModTime().UnixMilli(), 36) + "." + strconv.FormatInt(info.Size(), 36)
	return storage.Info{Path: name, Size: info.Size(), ModTime: info.ModTime(), Version: version}
}

func (c *cluster) Stat(ctx context.Context, name string) (storage.Info, error) {
	info, err := request(ctx, c, func(client *hdfs.Client) (fs.FileInfo, error) { return client.Stat("/" + name) })
	if err != nil {
		return storage.Info{}, err
	}
	return infoOf(name, info), nil
}

func (c *cluster) List(ctx context.Context, dir string, how storage.Listing) iter.Seq2[storage.Info, error] {
	after := strings.TrimPrefix(dir+"/", "/") + how.After
	return func(yield func(storage.Info, error) bool) {
		for entry, err := range c.walk(ctx, dir, how.Recursive) {
			if (err != nil || entry.Path > after) && !yield(entry, err) {
				return
			}
		}
	}
}

func (c *cluster) walk(ctx context.Context, dir string, recursive bool) iter.Seq2[storage.Info, error] {
	return func(yield func(storage.Info, error) bool) {
		for entry, err := range c.entries(ctx, dir) {
			if !entry.IsDir || !recursive {
				if !yield(entry, err) {
					return
				}
				continue
			}
			for inner, err := range c.walk(ctx, entry.Path, true) {
				if !yield(inner, err) || err != nil {
					return
				}
			}
		}
	}
}

// entries lists one folder a page at a time. Its reader holds a position and no connection.
func (c *cluster) entries(ctx context.Context, dir string) iter.Seq2[storage.Info, error] {
	return func(yield func(storage.Info, error) bool) {
		folder, err := request(ctx, c, func(client *hdfs.Client) (*hdfs.FileReader, error) { return client.Open("/" + dir) })
		for more := err == nil && folder.Stat().IsDir(); more; {
			var page []fs.FileInfo
			page, err = request(ctx, c, func(*hdfs.Client) ([]fs.FileInfo, error) {
				page, err := folder.Readdir(listBatch)
				if err == io.EOF { //nolint:errorlint // a wrapped EOF is a broken connection
					err = nil
				}
				return page, err
			})
			for _, info := range page {
				if !yield(infoOf(path.Join(dir, info.Name()), info), nil) {
					return
				}
			}
			more = len(page) == listBatch
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			yield(storage.Info{}, err)
		}
	}
}

type contents struct {
	info storage.Info
	data []byte
}

// read returns the range of a file that choose picks. A FileReader serves one goroutine, so each
// request opens its own.
func (c *cluster) read(ctx context.Context, name string, choose func(storage.Info) (offset, length int64, err error)) (contents, error) {
	return request(ctx, c, func(client *hdfs.Client) (got contents, _ error) {
		f, err := client.Open("/" + name)
		if err != nil {
			return got, err
		}
		defer f.Close()
		if got.info = infoOf(name, f.Stat()); got.info.IsDir {
			return got, fs.ErrNotExist
		}
		offset, length, err := choose(got.info)
		if err != nil {
			return got, bucket.Final(err)
		}
		if got.data = make([]byte, length); length > 0 {
			_, err = f.ReadAt(got.data, offset)
		}
		return got, err
	})
}

func (c *cluster) ReadAt(ctx context.Context, file storage.Info, p []byte, offset int64) error {
	length := int64(len(p))
	got, err := c.read(ctx, file.Path, func(now storage.Info) (int64, int64, error) {
		switch {
		case file.Version != "" && file.Version != now.Version:
			return 0, 0, storage.ErrChanged
		case offset+length > now.Size:
			return 0, 0, io.ErrUnexpectedEOF
		}
		return offset, length, nil
	})
	copy(p, got.data)
	return err
}

func (c *cluster) ReadAll(ctx context.Context, name string, limit int64) ([]byte, storage.Info, error) {
	got, err := c.read(ctx, name, func(now storage.Info) (int64, int64, error) {
		if now.Size > limit {
			return 0, 0, storage.TooLarge(now.Size, limit)
		}
		return 0, now.Size, nil
	})
	if err != nil {
		return nil, storage.Info{}, err
	}
	return got.data, got.info, nil
}

func (c *cluster) Remove(ctx context.Context, name string) error {
	_, err := request(ctx, c, func(client *hdfs.Client) (struct{}, error) { return struct{}{}, client.Remove("/" + name) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
