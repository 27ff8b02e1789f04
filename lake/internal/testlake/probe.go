package testlake

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
)

// A Request is one call to a probed store.
type Request struct{ Verb, Path string }

// A Watcher stands around each request, which it makes by calling perform, or does not.
type Watcher func(r Request, perform func() error) error

var probes sync.Map // of *probe, by name

func init() {
	storage.Register(func(_ context.Context, target storage.Target) (storage.FS, error) {
		found, _ := probes.Load(target.Authority)
		if p, ok := found.(*probe); ok {
			return p, nil
		}
		return nil, fs.ErrNotExist
	}, "probe")
}

// Probe offers a local folder as a remote store, and returns its DSN. That depends on name alone, so
// the last folder and watcher given for a name serve whoever opens it next.
func Probe(name, dir string, watch Watcher) string {
	probes.Store(name, &probe{storage.Local(), filepath.ToSlash(dir) + "/", watch})
	return "probe://" + name
}

// ExpireLeases ages the marks of the writers of dir's tables, so that those who were killed are not waited for.
func ExpireLeases(t testing.TB, dir string) {
	marks, _ := filepath.Glob(filepath.Join(dir, "*", "_lakesql", "*er-*"))
	for _, mark := range marks {
		if err := os.Chtimes(mark, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
}

// Passing is the Watcher that only makes the request.
func Passing(_ Request, perform func() error) error { return perform() }

type probe struct {
	disk  storage.FS
	root  string
	watch Watcher
}

func (p *probe) relative(info storage.Info) storage.Info {
	info.Path = strings.TrimPrefix(info.Path, p.root)
	return info
}

func (p *probe) Stat(ctx context.Context, path string) (info storage.Info, err error) {
	err = p.watch(Request{"stat", path}, func() (err error) {
		info, err = p.disk.Stat(ctx, p.root+path)
		return err
	})
	return p.relative(info), err
}

func (p *probe) List(ctx context.Context, dir string, how storage.Listing) iter.Seq2[storage.Info, error] {
	return func(yield func(storage.Info, error) bool) {
		var infos []storage.Info
		if err := p.watch(Request{"list", dir}, func() (err error) {
			infos, err = storage.Collect(p.disk.List(ctx, strings.TrimSuffix(p.root+dir, "/"), how))
			return err
		}); err != nil {
			yield(storage.Info{}, err)
			return
		}
		for _, info := range infos {
			if !yield(p.relative(info), nil) {
				return
			}
		}
	}
}

func (p *probe) ReadAt(ctx context.Context, file storage.Info, data []byte, offset int64) error {
	return p.watch(Request{"read", file.Path}, func() error {
		file.Path = p.root + file.Path
		return p.disk.ReadAt(ctx, file, data, offset)
	})
}

func (p *probe) ReadAll(ctx context.Context, path string, limit int64) (data []byte, info storage.Info, err error) {
	err = p.watch(Request{"read", path}, func() (err error) {
		data, info, err = p.disk.ReadAll(ctx, p.root+path, limit)
		return err
	})
	return data, p.relative(info), err
}

func (p *probe) Create(ctx context.Context, path string) (storage.Writer, error) {
	w, err := p.disk.Create(ctx, p.root+path)
	if err != nil {
		return nil, err
	}
	return &upload{w, p.watch, path}, nil
}

type upload struct {
	storage.Writer
	watch Watcher
	path  string
}

func (u *upload) Close() error {
	defer u.Abort()
	return u.watch(Request{"upload", u.path}, u.Writer.Close)
}

func (p *probe) PutIfAbsent(ctx context.Context, path string, data []byte) error {
	return p.watch(Request{"put", path}, func() error { return p.disk.PutIfAbsent(ctx, p.root+path, data) })
}

func (p *probe) Remove(ctx context.Context, path string) error {
	return p.watch(Request{"remove", path}, func() error { return p.disk.Remove(ctx, p.root+path) })
}

// A Recorder remembers requests. Its Watch is a Watcher.
type Recorder struct {
	mu       sync.Mutex
	requests []Request
}

// Watch notes a request and makes it.
func (rec *Recorder) Watch(r Request, perform func() error) error {
	rec.mu.Lock()
	rec.requests = append(rec.requests, r)
	rec.mu.Unlock()
	return perform()
}

// Take returns the requests since it was last called.
func (rec *Recorder) Take() []Request {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	requests := rec.requests
	rec.requests = nil
	return requests
}
