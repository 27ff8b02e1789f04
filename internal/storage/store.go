package storage

import (
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// AllowOutside lifts the bounds that Confined and RemoteOnly set.
var AllowOutside = env.BoolOption("allow_outside_paths", false)

// A Store is the FS of all locations. It finds the back end, counts requests, names the location
// in errors, and refuses what lies out of bounds.
type Store struct {
	*backends
	root       string
	remoteOnly bool
	grants     func(location string) Grant
}

// backends are shared by a Store and those derived from it.
type backends struct {
	env     *env.Env
	mu      sync.Mutex
	mounted map[string]FS // by scheme
	opened  map[string]FS
}

// New returns a Store that reaches the local disk, a private mem://, and every linked back end.
func New(e *env.Env) *Store {
	return &Store{backends: &backends{env: e, mounted: map[string]FS{"": Local()}, opened: map[string]FS{}}}
}

// Mount serves every location of a scheme from fsys. Call it before s is used.
func (s *Store) Mount(scheme string, fsys FS) { s.mounted[scheme] = fsys }

// Confined returns a Store that refuses locations outside root.
func (s *Store) Confined(root string) *Store {
	derived := *s
	if !AllowOutside.Of(s.env) {
		derived.root = root
	}
	return &derived
}

// RemoteOnly returns a Store that refuses local files.
func (s *Store) RemoteOnly() *Store {
	derived := *s
	derived.remoteOnly = !AllowOutside.Of(s.env)
	return &derived
}

// WithGrants returns a Store that reaches each location with what a catalog granted for it.
func (s *Store) WithGrants(grants func(location string) Grant) *Store {
	derived := *s
	derived.grants = grants
	return &derived
}

// Check reports, without I/O, whether s may reach location and its back end is linked.
func (s *Store) Check(location string) error {
	scheme, _, _ := Split(location)
	if s.root != "" {
		if _, inside := Relative(s.root, location); !inside {
			return errs.New(errs.Denied, "it lies outside %s; set %s=true to allow that", s.root, AllowOutside.Name)
		}
	}
	if s.remoteOnly && scheme == "" {
		return errs.New(errs.Denied, "a remote table may not use local files; set %s=true to allow that", AllowOutside.Name)
	}
	if s.mounted[scheme] != nil || scheme == memScheme {
		return nil
	}
	_, err := opener(scheme)
	return err
}

// IsRemote reports whether requests for a location are slow enough to be worth overlapping.
// Only the disk and memory are known not to be.
func IsRemote(location string) bool {
	scheme, _, _ := Split(location)
	return scheme != "" && scheme != memScheme
}

// Close ends the connections of s and of every Store related to it.
func (s *Store) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fsys := range s.opened {
		if closer, ok := fsys.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	clear(s.opened)
	return err
}

// route starts one request: it returns the back end of location and the path within it.
func (s *Store) route(ctx context.Context, location string) (FS, string, error) {
	if err := ctx.Err(); err != nil {
		return nil, "", err
	}
	if err := s.Check(location); err != nil {
		return nil, "", err
	}
	env.Add(ctx, env.Requests, 1)
	if IsRemote(location) {
		env.ThreadOf(ctx).Yield()
	}
	scheme, authority, path := Split(location)
	if fsys := s.mounted[scheme]; fsys != nil {
		return fsys, path, nil
	}
	target := Target{Env: s.env, Scheme: scheme, Authority: authority}
	if s.grants != nil && scheme != memScheme {
		target.Grant = s.grants(location)
	}
	fsys, err := s.backend(ctx, target)
	return fsys, path, err
}

func (s *Store) backend(ctx context.Context, target Target) (FS, error) {
	key := target.Scheme + "://" + target.Authority + "/" + target.ID
	s.mu.Lock()
	if s.opened[key] == nil && target.Scheme == memScheme {
		s.opened[key] = NewMemory(s.env.Clock)
	}
	fsys := s.opened[key]
	s.mu.Unlock()
	if fsys != nil {
		return fsys, nil
	}
	// Connect outside the lock, so that a server that stalls holds up no other query.
	fsys, err := openers[target.Scheme](ctx, target)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.opened[key] == nil {
		s.opened[key] = fsys
	} else if closer, ok := fsys.(io.Closer); ok {
		_ = closer.Close() // another query connected first
	}
	return s.opened[key], nil
}

func (s *Store) routeWrite(ctx context.Context, location string) (FS, string, error) {
	if s.env.ReadOnly {
		return nil, "", errs.New(errs.ReadOnly, "the DSN has readonly=true")
	}
	return s.route(ctx, location)
}

// Stat implements FS.
func (s *Store) Stat(ctx context.Context, location string) (info Info, err error) {
	defer named(&err, "stat", location)
	fsys, path, err := s.route(ctx, location)
	if err == nil {
		info, err = fsys.Stat(ctx, path)
	}
	info.Path = location
	return info, err
}

// List implements FS. The entries' paths start with dir as it is spelt.
func (s *Store) List(ctx context.Context, dir string, how Listing) iter.Seq2[Info, error] {
	return func(yield func(Info, error) bool) {
		fsys, path, err := s.route(ctx, dir)
		if err == nil {
			for entry, failure := range fsys.List(ctx, path, how) {
				if err = failure; err != nil {
					break
				}
				entry.Path = Join(dir, strings.TrimPrefix(strings.TrimPrefix(entry.Path, path), "/"))
				if env.Add(ctx, env.FilesListed, 1); !yield(entry, nil) {
					return
				}
			}
		}
		if named(&err, "list", dir); err != nil {
			yield(Info{}, err)
		}
	}
}

// ReadAt implements FS.
func (s *Store) ReadAt(ctx context.Context, file Info, p []byte, offset int64) (err error) {
	if len(p) == 0 {
		return nil
	}
	defer named(&err, "read", file.Path)
	fsys, path, err := s.route(ctx, file.Path)
	if err != nil {
		return err
	}
	env.Add(ctx, env.BytesRead, int64(len(p)))
	file.Path = path
	return fsys.ReadAt(ctx, file, p, offset)
}

// ReadAll implements FS.
func (s *Store) ReadAll(ctx context.Context, location string, limit int64) (data []byte, info Info, err error) {
	defer named(&err, "read", location)
	fsys, path, err := s.route(ctx, location)
	if err == nil {
		data, info, err = fsys.ReadAll(ctx, path, limit)
	}
	env.Add(ctx, env.BytesRead, int64(len(data)))
	info.Path = location
	return data, info, err
}

// Create implements FS.
func (s *Store) Create(ctx context.Context, location string) (w Writer, err error) {
	defer named(&err, "create", location)
	fsys, path, err := s.routeWrite(ctx, location)
	if err == nil {
		w, err = fsys.Create(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	return &countedWriter{w, location, env.CountersOf(ctx)}, nil
}

// PutIfAbsent implements FS.
func (s *Store) PutIfAbsent(ctx context.Context, location string, data []byte) (err error) {
	defer named(&err, "write", location)
	fsys, path, err := s.routeWrite(ctx, location)
	if err != nil {
		return Unwritten(err)
	}
	env.Add(ctx, env.BytesWritten, int64(len(data)))
	return fsys.PutIfAbsent(ctx, path, data)
}

// Remove implements FS.
func (s *Store) Remove(ctx context.Context, location string) (err error) {
	defer named(&err, "remove", location)
	fsys, path, err := s.routeWrite(ctx, location)
	if err != nil {
		return err
	}
	env.Add(ctx, env.FilesRemoved, 1)
	return fsys.Remove(ctx, path)
}

type countedWriter struct {
	Writer
	location string
	counters *env.Counters
}

func (w *countedWriter) Write(p []byte) (n int, err error) {
	defer named(&err, "write", w.location)
	w.counters.Add(env.BytesWritten, int64(len(p)))
	return w.Writer.Write(p)
}

func (w *countedWriter) Spare() { Spare(w.Writer) }

// Spare makes Close fail with fs.ErrExist rather than replace a file. Call it before the first write.
func Spare(w Writer) {
	if sparer, ok := w.(interface{ Spare() }); ok {
		sparer.Spare()
	}
}

func (w *countedWriter) Close() (err error) {
	defer named(&err, "write", w.location)
	return w.Writer.Close()
}
