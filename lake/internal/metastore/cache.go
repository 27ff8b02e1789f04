package metastore

import (
	"context"
	"fmt"
	"hash/maphash"
	"strings"
	"sync/atomic"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
)

var (
	cacheTTL   = env.DurationOption("metastore_cache_ttl", 0)
	cacheScope = env.ChoiceOption("metastore_cache_scope", "partition", "all")
)

// A Cache remembers what one catalog service said, and the listings of its tables' folders, for a
// time. It keeps them in the sql.DB's cache, whose size bounds them.
type Cache struct {
	env *env.Env
	ttl time.Duration
	all bool
	// generations are part of the keys, so that a change hides even the loads that are under way.
	// Tables share them by hash.
	generations [64]atomic.Uint64
	seed        maphash.Seed
}

// NewCache returns a cache that keeps nothing unless the DSN says to.
func NewCache(e *env.Env) *Cache {
	return &Cache{env: e, ttl: cacheTTL.Of(e), all: cacheScope.Of(e) == "all", seed: maphash.MakeSeed()}
}

// directorySubject is what the lists of schemas and tables are about.
const directorySubject = ""

func (c *Cache) generation(subject string) *atomic.Uint64 {
	return &c.generations[maphash.String(c.seed, strings.ToLower(subject))%uint64(len(c.generations))]
}

// Forget drops all that is known of t.
func (c *Cache) Forget(t *Table) { c.forget(t.String()) }

// ForgetNames drops the lists of schemas and tables.
func (c *Cache) ForgetNames() { c.forget(directorySubject) }

func (c *Cache) forget(subject string) { c.generation(subject).Add(1) }

func (c *Cache) prefix(subject string) string {
	return fmt.Sprintf("metastore\x00%s\x00%d\x00", subject, c.generation(subject).Load())
}

// tablePrefix changes with t's record, so a table that was made again, or that an engine has
// marked as written to, is not served from the cache.
func (c *Cache) tablePrefix(t *Table) string {
	return fmt.Sprintf("%s%x\x00", c.prefix(t.String()), maphash.String(c.seed, fmt.Sprint(t.Storage, t.PartitionKeys, t.Parameters)))
}

type dated[T any] struct {
	value   T
	expires time.Time
}

func (d dated[T]) fresh() bool { return time.Now().Before(d.expires) }

// remember returns the value under key if it is fresh, and otherwise loads it.
func remember[T any](ctx context.Context, c *Cache, key string, load func(context.Context) (T, error), size func(T) int64) (T, error) {
	if c.ttl == 0 {
		return load(ctx)
	}
	asked := time.Now()
	for {
		entry, err := env.Cached(ctx, c.env, key, func(ctx context.Context) (dated[T], int64, error) {
			value, err := load(ctx)
			if err != nil {
				return dated[T]{}, 0, err
			}
			return dated[T]{value, time.Now().Add(c.ttl)}, size(value), nil
		})
		if err != nil || entry.expires.After(asked) {
			return entry.value, err
		}
		c.env.Forget(key)
	}
}

// Listings remembers what list finds in the folder of a partition with the given parameters.
type Listings func(ctx context.Context, dir string, parameters map[string]string, list func(context.Context) ([]storage.Info, error)) ([]storage.Info, error)

// Listings returns those of t.
func (c *Cache) Listings(t *Table) Listings {
	prefix := c.tablePrefix(t)
	return func(ctx context.Context, dir string, parameters map[string]string, list func(context.Context) ([]storage.Info, error)) ([]storage.Info, error) {
		key := fmt.Sprintf("%slisting\x00%x\x00%s", prefix, maphash.String(c.seed, fmt.Sprint(parameters)), dir)
		return remember(ctx, c, key, list, func(files []storage.Info) int64 {
			return sizeOf(files, func(f storage.Info) int { return len(f.Path) + len(f.Version) })
		})
	}
}

// itemOverhead stands for the headers of an item's strings and slices.
const itemOverhead = 64

func sizeOf[T any](items []T, size func(T) int) (total int64) {
	for _, item := range items {
		total += itemOverhead + int64(size(item))
	}
	return total
}

func sizeOfTexts(texts []string) int64 { return sizeOf(texts, func(s string) int { return len(s) }) }

func sizeOfRecord(s Storage, parameters map[string]string) int64 {
	size := 8*itemOverhead + len(s.Location)
	for _, m := range []map[string]string{parameters, s.SerDeParameters} {
		for key, value := range m {
			size += itemOverhead + len(key) + len(value)
		}
	}
	return int64(size) + sizeOf(s.Columns, func(c Column) int { return len(c.Name) + len(c.Type) + len(c.Comment) })
}
