// Package order sorts rows by their columns.
package order

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// A Key is one term of an ORDER BY. As in Trino, NaN is the greatest number, but under NullsFirst the least.
type Key struct {
	Column     int
	Descending bool
	NullsFirst bool
}

// BytesPerRow is the memory that Sort needs.
const BytesPerRow = 36

// Compare orders row i of x and row j of y, whatever k's Column is.
func (k Key) Compare(x *page.Block, i int, y *page.Block, j int) int {
	order, reversed := page.Compare(x, i, y, j), k.Descending
	if order != 0 && (x.IsNull(i) || y.IsNull(j)) {
		reversed = k.NullsFirst
	} else if order != 0 && k.NullsFirst && x.Type.Storage() == page.StoreFloat && (x.Value(i).IsNaN() || y.Value(j).IsNaN()) {
		reversed = !reversed
	}
	if reversed {
		return -order
	}
	return order
}

// Compare orders row i of the columns a and row j of the columns b.
func Compare(keys []Key, a []*page.Block, i int, b []*page.Block, j int) int {
	for _, key := range keys {
		if order := key.Compare(a[key.Column], i, b[key.Column], j); order != 0 {
			return order
		}
	}
	return 0
}

// MarkChanges sets to true the entry of each row of b that is distinct from the row before.
func MarkChanges(b *page.Block, changes []bool) {
	plain, storage := b.Shape == page.Flat && b.Nulls == nil, b.Type.Storage()
	for row := 1; row < len(changes); row++ {
		switch {
		case changes[row] || b.Shape == page.Dictionary && b.IDs[row] == b.IDs[row-1]:
		case plain && storage == page.StoreInt:
			changes[row] = b.Ints[row] != b.Ints[row-1]
		case plain && storage == page.StoreFloat:
			changes[row] = page.FloatBits(b.Floats[row]) != page.FloatBits(b.Floats[row-1])
		case plain && storage == page.StoreStamp && b.Stamps[row].Micros != b.Stamps[row-1].Micros:
			changes[row] = true
		default:
			changes[row] = page.Compare(b, row, b, row-1) != 0
		}
	}
}

// Sort returns the rows 0 up to n in order. Rows that tie keep their order.
func Sort(ctx context.Context, keys []Key, columns []*page.Block, n int) ([]int32, error) {
	return new(Sorter).Sort(ctx, keys, columns, n)
}

// A Sorter keeps its buffers from one sort to the next. What it returns is valid until then.
type Sorter struct {
	entries, spare []entry
	rows, ends     []int32
}

// Size returns the bytes that s holds.
func (s *Sorter) Size() int64 {
	return 16*int64(cap(s.entries)+cap(s.spare)) + 4*int64(cap(s.rows)+cap(s.ends))
}

// Sort is as the function of that name.
func (s *Sorter) Sort(ctx context.Context, keys []Key, columns []*page.Block, n int) ([]int32, error) {
	s.entries, s.ends = page.Resized(s.entries[:0], n), append(s.ends[:0], int32(n))
	for i := range s.entries {
		s.entries[i].row = int32(i)
	}
	return s.sortGroups(ctx, keys, columns)
}

// SortWithin orders some rows by their groups, which are numbered below count, and then by keys. It
// also returns where each group ends.
func (s *Sorter) SortWithin(ctx context.Context, keys []Key, columns []*page.Block, rows, groups []int32, count int) (sorted, ends []int32, err error) {
	s.entries, s.ends = page.Resized(s.entries[:0], len(rows)), page.Resized(s.ends[:0], count)
	entries, ends := s.entries, s.ends
	clear(ends)
	for _, row := range rows {
		ends[groups[row]]++
	}
	var start int32
	for group, size := range ends {
		ends[group], start = start, start+size
	}
	for _, row := range rows {
		end := &ends[groups[row]]
		entries[*end].row = row
		*end++
	}
	sorted, err = s.sortGroups(ctx, keys, columns)
	return sorted, ends, err
}

func (s *Sorter) sortGroups(ctx context.Context, keys []Key, columns []*page.Block) ([]int32, error) {
	n, run := len(s.entries), sorter{ctx: ctx, keys: keys, columns: slices.Clone(columns)}
	for _, key := range keys {
		if b := run.columns[key.Column]; b.Shape == page.Dictionary && b.Dict.Len < n/2 && b.Type.Storage() != page.StoreInt {
			ranked, err := ranks(ctx, b, key.NullsFirst)
			if err != nil {
				return nil, err
			}
			run.columns[key.Column] = ranked
		}
	}
	var from int32
	for _, to := range s.ends {
		if to-from > 1 && len(keys) > 0 {
			s.spare = page.Resized(s.spare[:0], int(to-from))
			run.spare = s.spare
			run.byColumn(s.entries[from:to], 0)
		}
		from = to
	}
	s.rows = page.Resized(s.rows[:0], n)
	for i, e := range s.entries {
		s.rows[i] = e.row
	}
	return s.rows, ctx.Err()
}

// ranks returns a block of integers that sorts as the dictionary block b does.
func ranks(ctx context.Context, b *page.Block, nullsFirst bool) (*page.Block, error) {
	sorted, err := Sort(ctx, []Key{{NullsFirst: nullsFirst}}, []*page.Block{b.Dict}, b.Dict.Len)
	if err != nil {
		return nil, err
	}
	dict := &page.Block{Type: page.Of(page.BigInt), Len: len(sorted), Nulls: b.Dict.Nulls, Ints: make([]int64, len(sorted))}
	for i := 1; i < len(sorted); i++ {
		dict.Ints[sorted[i]] = dict.Ints[sorted[i-1]] + int64(page.Compare(b.Dict, int(sorted[i]), b.Dict, int(sorted[i-1]))&1)
	}
	return &page.Block{Type: dict.Type, Len: b.Len, Shape: page.Dictionary, IDs: b.IDs, Dict: dict}, nil
}

// sorter sorts by the first 64-bit word of the first key, then each run of ties by the next word.
type sorter struct {
	ctx     context.Context
	keys    []Key
	columns []*page.Block
	spare   []entry
	steps   int // since other queries last had a chance to run
	stopped bool
}

// stops counts some steps of work, and reports whether the context has ended.
func (s *sorter) stops(steps int) bool {
	if s.steps += steps; s.steps >= 4*page.BatchRows {
		s.steps, s.stopped = 0, env.Proceed(s.ctx) != nil
	}
	return s.stopped
}

// maxWords is how far into long strings words go, before comparing them whole is quicker.
const maxWords = 24

func (s *sorter) byColumn(entries []entry, k int) {
	if k == len(s.keys) || len(entries) < 2 {
		return
	}
	key := s.keys[k]
	if b := s.columns[key.Column]; b.MayHaveNulls() {
		nulls, values := s.spare[:0], entries[:0]
		for _, e := range entries {
			if b.IsNull(int(e.row)) {
				nulls = append(nulls, e)
			} else {
				values = append(values, e)
			}
		}
		if key.NullsFirst {
			copy(entries[len(nulls):], values)
			values, nulls = entries[len(nulls):], append(entries[:0], nulls...)
		} else {
			nulls = append(entries[len(values):len(values)], nulls...)
		}
		s.byColumn(nulls, k+1)
		entries = values
	}
	s.byWord(entries, k, 0)
}

func (s *sorter) byWord(entries []entry, k, word int) {
	if len(entries) < 2 || s.stops(len(entries)) {
		return
	}
	b := s.columns[s.keys[k].Column]
	if b.Type.IsNested() || word == maxWords {
		slices.SortStableFunc(entries, func(x, y entry) int {
			if s.stops(4) {
				return 0
			}
			return Compare(s.keys[k:], s.columns, int(x.row), s.columns, int(y.row))
		})
		return
	}
	flip := s.keys[k].flip()
	loadWords(entries, b, word, flip, s.keys[k].NullsFirst)
	s.radixSort(entries)
	storage := b.Type.Storage()
	for from, to := 0, 1; from < len(entries); from, to = to, to+1 {
		for to < len(entries) && entries[to].word == entries[from].word {
			to++
		}
		switch {
		case to-from == 1:
		case isLastWord(storage, word, entries[from].word^flip):
			s.byColumn(entries[from:to], k+1)
		default:
			s.byWord(entries[from:to], k, word+1)
		}
	}
}
