package catalogtest

import (
	"context"
	"iter"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
)

const storeScheme = "watched"

// stores holds each *Store by its authority.
var stores sync.Map

func init() {
	storage.Register(func(_ context.Context, target storage.Target) (storage.FS, error) {
		found, _ := stores.Load(target.Authority)
		return found.(*Store), nil
	}, storeScheme)
}

// A Store is an object store in memory that counts as remote, and lets a test watch its requests.
type Store struct {
	storage.FS
	Root string // its location

	mu    sync.Mutex
	watch func(operation, path string) error
}

// NewStore returns an empty store.
func NewStore(t testing.TB) *Store {
	name := FreshName()
	s := &Store{FS: storage.NewMemory(time.Now), Root: storeScheme + "://" + name}
	stores.Store(name, s)
	t.Cleanup(func() { stores.Delete(name) })
	return s
}

// Watch has each listing, stat, create and remove call watch first, and fail with its error.
// Calls may be concurrent.
func (s *Store) Watch(watch func(operation, path string) error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watch = watch
}

func (s *Store) before(operation, path string) error {
	s.mu.Lock()
	watch := s.watch
	s.mu.Unlock()
	if watch == nil {
		return nil
	}
	return watch(operation, path)
}

// List implements storage.FS.
func (s *Store) List(ctx context.Context, dir string, how storage.Listing) iter.Seq2[storage.Info, error] {
	if err := s.before("list", dir); err != nil {
		return func(yield func(storage.Info, error) bool) { yield(storage.Info{}, err) }
	}
	return s.FS.List(ctx, dir, how)
}

// Stat implements storage.FS.
func (s *Store) Stat(ctx context.Context, path string) (storage.Info, error) {
	if err := s.before("stat", path); err != nil {
		return storage.Info{}, err
	}
	return s.FS.Stat(ctx, path)
}

// Create implements storage.FS.
func (s *Store) Create(ctx context.Context, path string) (storage.Writer, error) {
	if err := s.before("create", path); err != nil {
		return nil, err
	}
	return s.FS.Create(ctx, path)
}

// Remove implements storage.FS.
func (s *Store) Remove(ctx context.Context, path string) error {
	if err := s.before("remove", path); err != nil {
		return err
	}
	return s.FS.Remove(ctx, path)
}
