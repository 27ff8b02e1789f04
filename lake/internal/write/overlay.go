package write

import (
	"context"
	"iter"
	"math"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// heldPath is the "$path" of inserted rows that are not in a file yet.
const heldPath = "(uncommitted)"

// An overlay is a snapshot with a Writer's changes so far.
type overlay struct {
	table.Snapshot
	added   []table.Split
	removed map[string]table.Split
	masked  map[string]Mask
	alone   bool // only added is left
}

func (w *writer) snapshot() table.Snapshot {
	base := w.base()
	if w.held == nil && w.changes.IsEmpty() {
		return base
	}
	o := &overlay{Snapshot: base, added: w.splitsOf(w.changes.Added), removed: w.changes.Removed, masked: w.changes.Masked}
	if w.held != nil {
		o.added = append(o.added, heldSplit(base.Definition().Columns, w.held.Slice(0, w.held.Len)))
	}
	return o
}

func (w *writer) splitsOf(files []File) []table.Split {
	splits := make([]table.Split, len(files))
	for i, f := range files {
		splits[i] = w.target.Split(f)
	}
	return splits
}

func heldSplit(columns []page.Field, rows *page.Page) table.Split {
	split := table.Split{
		Columns: columns,
		Constants: map[string]page.Value{
			table.PathColumn: page.TextValue(heldPath), table.SizeColumn: {}, table.ModifiedColumn: {},
		},
		Computed: func(context.Context) (page.Source, error) { return page.SourceOf(rows), nil },
	}
	split.File.Path = heldPath
	return split
}

func (o *overlay) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	if o.alone {
		return table.SplitsOf(o.added...)
	}
	return func(yield func(table.Split, error) bool) {
		for split, err := range o.Snapshot.Splits(ctx, wanted) {
			if mask, ok := o.masked[split.File.Path]; ok {
				split = without(split, mask.Rows)
			}
			if _, gone := o.removed[split.File.Path]; !gone && !yield(split, err) || err != nil {
				return
			}
		}
		table.SplitsOf(o.added...)(yield)
	}
}

func (*overlay) Count(context.Context) (table.Known[int64], error) { return table.Known[int64]{}, nil }

// without returns split with more of its rows deleted.
func without(split table.Split, positions *roaring64.Bitmap) table.Split {
	load := split.Deletes
	split.Rows.Value -= int64(positions.GetCardinality())
	split.Deletes = func(ctx context.Context) (deletes table.Deletes, err error) {
		if load != nil {
			deletes, err = load(ctx)
		}
		earlier := deletes.Mask
		deletes.Mask = func(first int64, rows []int32) []int32 {
			if earlier != nil {
				rows = earlier(first, rows)
			}
			kept := rows[:0]
			for _, row := range rows {
				if !positions.Contains(uint64(first) + uint64(row)) {
					kept = append(kept, row)
				}
			}
			return kept
		}
		return deletes, err
	}
	return split
}

// A cursor walks a set of positions beside a file's rows.
type cursor struct {
	positions roaring64.IntPeekable64
	next      uint64
	rows      []int32 // those of the current page that are in the set
}

func newCursor(positions *roaring64.Bitmap) *cursor {
	c := &cursor{positions: positions.Iterator()}
	c.advance()
	return c
}

func (c *cursor) advance() {
	if c.next = math.MaxUint64; c.positions.HasNext() {
		c.next = c.positions.Next()
	}
}

// takes adds row to rows if its position, which is greater than the last, is in the set.
func (c *cursor) takes(position uint64, row int32) bool {
	if position != c.next {
		return false
	}
	c.rows = append(c.rows, row)
	c.advance()
	return true
}
