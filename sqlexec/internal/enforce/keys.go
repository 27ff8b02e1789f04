package enforce

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

const (
	// Up to this many new keys prune one by one, and any more by the range of each batch.
	maxListedKeys = 4096
	// maxKeyBytes bounds the new keys that are kept in memory, as does an eighth of memory_limit.
	maxKeyBytes = 32 << 20
)

// newKeys gathers the values that a statement brings to one key.
type newKeys struct {
	logical.Key
	columns []page.Field
	limit   int64

	mu      sync.Mutex
	table   *keys.Table // nil once they are too many to keep
	memory  *env.Account
	ranges  [][]domain.Range // for each column, one for each batch
	ordered bool             // in each batch, the first column rises
}

func newKeysOf(e *env.Env, key logical.Key, all []page.Field) *newKeys {
	columns := lists.Pick(all, key.Columns)
	return &newKeys{
		Key: key, columns: columns, limit: min(maxKeyBytes, e.MemoryLimit/8), table: tableFor(columns),
		memory: e.Account("a key's new values"), ranges: make([][]domain.Range, len(columns)), ordered: true,
	}
}

func tableFor(columns []page.Field) *keys.Table {
	return keys.New(lists.Map(columns, func(f page.Field) *page.Type { return f.Type })...)
}

func duplicate(k logical.Key, columns []page.Field, blocks []*page.Block, row int) error {
	// ent and other libraries know the error by PostgreSQL's words. Another engine's key has no name.
	return errs.New(errs.Constraint, "duplicate key %s violates unique constraint %q", describe(columns, blocks, row), cmp.Or(k.Name, "PRIMARY KEY"))
}

// add takes keys that have no NULL.
func (k *newKeys) add(p *page.Page) error {
	if p.Len == 0 {
		return nil
	}
	ranges, rising := make([]domain.Range, len(p.Blocks)), true
	for c, b := range p.Blocks {
		var rises bool
		ranges[c], rises = rangeOf(b)
		rising = rising && (rises || c > 0)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for c, r := range ranges {
		k.ranges[c] = append(k.ranges[c], r)
	}
	if k.ordered = k.ordered && rising; k.table == nil {
		return nil
	}
	if _, fresh := k.table.Insert(p.Blocks); len(fresh) < p.Len {
		row := 0
		for row < len(fresh) && int(fresh[row]) == row {
			row++
		}
		return duplicate(k.Key, k.columns, p.Blocks, row)
	}
	if size := k.table.Size(); size > k.limit || k.memory.Set(size) != nil {
		k.table = nil
		k.memory.Close()
	}
	return nil
}

// rangeOf returns a range that holds a block's values but for NaN, and whether each is above the one before.
func rangeOf(b *page.Block) (r domain.Range, rises bool) {
	low, high := 0, 0
	rises = true
	for row := 1; row < b.Len; row++ {
		if page.Compare(b, row, b, high) > 0 {
			high = row
		} else if rises = false; page.Compare(b, row, b, low) < 0 {
			low = row
		}
	}
	if b.Value(high).IsNaN() {
		return domain.Range{}, false
	}
	return domain.Range{Low: b.Value(low), High: b.Value(high)}, rises
}

// domain holds at least the new keys.
func (k *newKeys) domain() (d domain.Domain) {
	for c, column := range k.columns {
		var set domain.Set
		if k.table != nil && k.table.Len() <= maxListedKeys {
			set = domain.Points(lists.Map(page.AllRows(nil, k.table.Len()), func(row int32) page.Value { return k.table.Keys[c].Value(int(row)) })...)
		} else {
			set = domain.Ranges(k.ranges[c]...).WithNaN(column.Type.Storage() == page.StoreFloat)
		}
		d = d.Intersect(domain.Of(domain.Column(column.Name), set))
	}
	return d
}

// areApart reports whether the order of the new keys shows that they differ.
func (k *newKeys) areApart() bool {
	if !k.ordered {
		return false
	}
	ranges := slices.SortedFunc(slices.Values(k.ranges[0]), func(a, b domain.Range) int { return a.Low.Compare(b.Low) })
	for i := 1; i < len(ranges); i++ {
		if ranges[i-1].High.Compare(ranges[i].Low) >= 0 {
			return false
		}
	}
	return true
}

var errMayClash = errors.New("an old key lies among the new ones")

// check looks for the new keys among the rows that were there before, if those all stay, which spares it
// the statement's own files. Otherwise it looks for two of a key afterwards.
func (k *newKeys) check(ctx context.Context, e *env.Env, change Change) error {
	if len(k.ranges[0]) == 0 {
		return nil
	}
	within, stay := k.domain(), change.Deleted == 0 && (change.Updated == 0 || !k.Updated)
	if k.table == nil {
		if stay && k.areApart() {
			if err := refuseAny(ctx, e, scanOf(change.Before, k.columns, within), func(*page.Page) error { return errMayClash }); !errors.Is(err, errMayClash) {
				return err
			}
		}
		return checkAll(ctx, e, k.Key, change.After, within)
	}
	switch {
	case !stay:
		return k.search(ctx, e, change.After, within, make([]atomic.Bool, k.table.Len()))
	case change.Appended == nil || k.table.Len() > maxListedKeys:
		return k.search(ctx, e, change.Before, within, nil)
	}
	// By statistics alone, two small inserts would conflict whenever their keys interleave or share a long start.
	searched := map[string]bool{}
	change.Writer.Require(func(ctx context.Context, newest table.Snapshot) error {
		err := k.search(ctx, e, unsearched{newest, searched}, within, nil)
		if errors.Is(err, errs.Constraint) {
			return errs.New(errs.Conflict, "a concurrent commit stored the same key: %w", err)
		}
		return err
	})
	return k.search(ctx, e, unsearched{change.Appended, searched}, within, nil)
}

// unsearched leaves out the files all of whose rows an earlier scan has seen.
type unsearched struct {
	table.Snapshot
	searched map[string]bool
}

func (u unsearched) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		for split, err := range u.Snapshot.Splits(ctx, wanted) {
			if err == nil && split.Length == 0 {
				if u.searched[split.File.Path] {
					continue
				}
				u.searched[split.File.Path] = split.Deletes == nil
			}
			if !yield(split, err) {
				return
			}
		}
	}
}

// search fails at a row that has a new key or, given a place to mark those, at the second.
func (k *newKeys) search(ctx context.Context, e *env.Env, searched table.Snapshot, within domain.Domain, seen []atomic.Bool) error {
	return exec.Into(ctx, e, scanOf(searched, k.columns, within), func() exec.Sink {
		finder := k.table.Finder()
		return sinkFunc(func(p *page.Page) error {
			for row, id := range finder.Find(p.Blocks) {
				if id != keys.Absent && (seen == nil || seen[id].Swap(true)) {
					return duplicate(k.Key, k.columns, p.Blocks, row)
				}
			}
			return nil
		})
	})
}

// firsts finds the rows that share no key with an earlier one that was kept.
type firsts struct {
	keys   []logical.Key
	tables []*keys.Table
	taken  [][]bool // by key and id
	memory *env.Account
	rows   []int32
}

func newFirsts(e *env.Env, r logical.Rules) *firsts {
	return &firsts{
		keys: r.Arbiters, taken: make([][]bool, len(r.Arbiters)), memory: e.Account("ON CONFLICT"),
		tables: lists.Map(r.Arbiters, func(k logical.Key) *keys.Table { return tableFor(lists.Pick(r.Columns, k.Columns)) }),
	}
}

func (f *firsts) keep(p *page.Page) ([]int32, error) {
	ids, size := make([][]int32, len(f.keys)), int64(0)
	for k, key := range f.keys {
		ids[k], _ = f.tables[k].Insert(lists.Pick(p.Blocks, key.Columns))
		f.taken[k] = append(f.taken[k], make([]bool, f.tables[k].Len()-len(f.taken[k]))...)
		size += f.tables[k].Size() + int64(cap(f.taken[k]))
	}
	f.rows = f.rows[:0]
	for row := range p.Len {
		free := true
		for k := range f.keys {
			free = free && !f.taken[k][ids[k][row]]
		}
		if !free {
			continue
		}
		f.rows = append(f.rows, int32(row))
		for k, key := range f.keys {
			f.taken[k][ids[k][row]] = !slices.ContainsFunc(key.Columns, func(c int) bool { return p.Blocks[c].IsNull(row) })
		}
	}
	return f.rows, f.memory.Set(size)
}
