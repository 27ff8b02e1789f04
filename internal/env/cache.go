package env

import (
	"container/list"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
)

// entryOverhead stands for an entry's own bookkeeping, so that tiny values cannot pile up unbounded.
const entryOverhead = 192

// cache is a least-recently-used cache, bounded in bytes, of values that never change.
type cache struct {
	mu      sync.Mutex
	entries map[string]*list.Element
	recent  list.List
	flights map[string]*flight
	size    atomic.Int64
}

type entry struct {
	key   string
	value any
	size  int64
}

// A flight is a load in progress, which other misses of its key wait for.
type flight struct {
	done      chan struct{}
	value     any
	err       error
	abandoned bool // the loader's own context ended, which says nothing about the value
}

// Cached returns the value under key, calling load, which also gives its size in bytes, on a miss.
// Concurrent misses make one call, and errors are not kept. A key starts with a word of its user's
// own, and holds all that identifies the content, such as storage.Info.Key.
func Cached[T any](ctx context.Context, e *Env, key string, load func(context.Context) (T, int64, error)) (T, error) {
	var none T
	for {
		value, other, own := e.cache.join(key)
		switch {
		case own != nil:
			Add(ctx, CacheMisses, 1)
			return lead(ctx, e, key, own, load)
		case other != nil:
			select {
			case <-other.done:
			case <-ctx.Done():
				return none, ctx.Err()
			}
			if other.abandoned {
				continue
			}
			if other.err != nil {
				return none, other.err
			}
			value = other.value
		}
		Add(ctx, CacheHits, 1)
		typed, _ := value.(T)
		return typed, nil
	}
}

func lead[T any](ctx context.Context, e *Env, key string, f *flight, load func(context.Context) (T, int64, error)) (value T, err error) {
	defer func() {
		f.value, f.err = value, err
		f.abandoned = err != nil && (ctx.Err() != nil || errors.Is(err, context.Canceled))
		e.cache.mu.Lock()
		delete(e.cache.flights, key)
		e.cache.mu.Unlock()
		close(f.done)
	}()
	defer errs.Recover(&err, errs.Internal)
	value, size, err := load(ctx)
	if err == nil {
		Put(e, key, value, size)
	}
	return value, err
}

// Peek returns the value under key, if there is one.
func Peek[T any](ctx context.Context, e *Env, key string) (T, bool) {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	value, ok := e.cache.get(key).(T)
	if ok {
		Add(ctx, CacheHits, 1)
	} else {
		Add(ctx, CacheMisses, 1)
	}
	return value, ok
}

// Put replaces the value under key. One that is larger than the whole cache is dropped.
func Put[T any](e *Env, key string, value T, size int64) {
	c, room := &e.cache, min(e.CacheSize, e.Available())
	size += entryOverhead + int64(len(key))
	c.mu.Lock()
	c.remove(c.entries[key])
	if size <= room {
		if c.entries == nil {
			c.entries = map[string]*list.Element{}
		}
		c.entries[key] = c.recent.PushFront(&entry{key, value, size})
		c.size.Add(size)
	}
	c.mu.Unlock()
	c.shrink(room)
}

// Forget drops the value under key.
func (e *Env) Forget(key string) {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	e.cache.remove(e.cache.entries[key])
}

// DropCache empties the cache.
func (e *Env) DropCache() { e.cache.shrink(0) }

// CachedBytes returns the size of what the cache holds.
func (e *Env) CachedBytes() int64 { return e.cache.size.Load() }

// join returns the value, or another caller's flight, or a flight that the caller must lead.
func (c *cache) join(key string) (value any, other, own *flight) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries[key] != nil {
		return c.get(key), nil, nil
	}
	if other = c.flights[key]; other != nil {
		return nil, other, nil
	}
	if c.flights == nil {
		c.flights = map[string]*flight{}
	}
	c.flights[key] = &flight{done: make(chan struct{})}
	return nil, nil, c.flights[key]
}

func (c *cache) get(key string) any {
	element := c.entries[key]
	if element == nil {
		return nil
	}
	c.recent.MoveToFront(element)
	return element.Value.(*entry).value
}

func (c *cache) remove(element *list.Element) {
	if element != nil {
		dropped := c.recent.Remove(element).(*entry)
		delete(c.entries, dropped.key)
		c.size.Add(-dropped.size)
	}
}

func (c *cache) shrink(size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.size.Load() > size && c.recent.Len() > 0 {
		c.remove(c.recent.Back())
	}
}
