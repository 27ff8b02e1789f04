package iceberg

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const equalityConsumer = "an Iceberg table's equality deletes"

// An equalityGroup is the equality delete files of one partition that compare the same columns.
// They share one table of keys, so a row costs one look-up however many files there are.
type equalityGroup struct {
	snapshot *snapshot
	ids      []int
	columns  []page.Field // top-level: one for each id
	paths    [][]int      // from each of columns down to the compared field
	files    []*deleteFile
	newest   int64

	mu    sync.Mutex
	keys  *deletedKeys
	users int
}

type deletedKeys struct {
	sequences map[string]int64 // of the newest delete of each key
	size      int64
}

func newEqualityGroup(s *snapshot, ids []int) (*equalityGroup, error) {
	if len(ids) == 0 {
		return nil, errs.Corruptf("an equality delete file names no columns")
	}
	g := &equalityGroup{snapshot: s, ids: ids}
	for _, id := range ids {
		owner := s.schemaWith(id, s.columns)
		if owner == nil {
			return nil, errs.Corruptf("equality deletes compare field %d, which is in no schema", id)
		}
		c := owner.columns[id]
		if c.repeated || c.Type.IsNested() {
			return nil, errs.Unsupportedf("an equality delete on the nested value %q", c.Name)
		}
		top := owner.fields[c.path[0]]
		if owner != s.columns { // dropped, and its name may have gone to another column since
			top.Name = fmt.Sprint("$dropped_", id)
		}
		g.columns, g.paths = append(g.columns, top), append(g.paths, c.path[1:])
	}
	return g, nil
}

func (g *equalityGroup) add(d *deleteFile) {
	g.files, g.newest = append(g.files, d), max(g.newest, d.sequence)
}

func (g *equalityGroup) appendKey(dst []byte, p *page.Page, row int) []byte {
	for i, path := range g.paths {
		b, at := p.Blocks[i].At(row)
		for _, child := range path {
			b = b.Children[child]
		}
		dst = appendKey(dst, b, at)
	}
	return dst
}

// acquire returns the filter for a data file of the given sequence number. A call of release must follow.
func (g *equalityGroup) acquire(ctx context.Context, sequence int64) (table.Filter, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	e := g.snapshot.site.Env
	var err error
	if g.keys == nil {
		g.keys, err = env.Cached(ctx, e, g.cacheKey(), g.load)
	}
	if err == nil && g.users == 0 {
		err = e.Reserve(g.keys.size, equalityConsumer)
	}
	if err != nil {
		return table.Filter{}, err
	}
	g.users++
	deleted := g.keys.sequences
	return table.Filter{Columns: g.columns, New: func(context.Context) table.Keep {
		var key []byte
		return func(p *page.Page, rows []int32) ([]int32, error) {
			return slices.DeleteFunc(rows, func(row int32) bool {
				key = g.appendKey(key[:0], p, int(row))
				return deleted[string(key)] > sequence
			}), nil
		}
	}}, nil
}

func (g *equalityGroup) release() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.users--; g.users == 0 {
		e := g.snapshot.site.Env
		if e.Release(g.keys.size); g.keys.size < e.CacheSize/2 { // else the next file would load them again
			g.keys = nil
		}
	}
}

func (g *equalityGroup) cacheKey() string {
	text := fmt.Append(nil, g.snapshot.UUID, g.ids, page.RowOf(g.columns...))
	for _, d := range g.files {
		text = fmt.Append(text, "\x00", d.Key(), "\x00", d.sequence)
	}
	return fmt.Sprintf("iceberg equality\x00%x", sha256.Sum256(text))
}

func (g *equalityGroup) load(ctx context.Context) (*deletedKeys, int64, error) {
	const entryBytes = 56
	account := g.snapshot.site.Env.Account(equalityConsumer)
	defer account.Close()
	keys := &deletedKeys{sequences: map[string]int64{}}
	var mu sync.Mutex
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(readAhead)
	for _, d := range g.files {
		group.Go(func() error {
			var key []byte
			return g.snapshot.scan(ctx, d.File, g.columns, func(p *page.Page) error {
				mu.Lock()
				defer mu.Unlock()
				for row := range p.Len {
					key = g.appendKey(key[:0], p, row)
					sequence, known := keys.sequences[string(key)]
					if !known {
						keys.size += int64(entryBytes + len(key))
					}
					if d.sequence > sequence {
						keys.sequences[string(key)] = d.sequence
					}
				}
				return account.Set(keys.size)
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, 0, err
	}
	return keys, keys.size, nil
}
