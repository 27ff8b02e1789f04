package write

import (
	"context"
	"iter"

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
}

func (w *writer) snapshot() table.Snapshot {
	base := w.target.Snapshot()
	if w.held == nil && w.changes.IsEmpty() {
		return base
	}
	o := &overlay{Snapshot: base, added: w.splitsOf(w.changes.Added), removed: w.changes.Removed}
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
	return func(yield func(table.Split, error) bool) {
		for split, err := range o.Snapshot.Splits(ctx, wanted) {
			if _, gone := o.removed[split.File.Path]; !gone && !yield(split, err) || err != nil {
				return
			}
		}
		table.SplitsOf(o.added...)(yield)
	}
}

func (*overlay) Count(context.Context) (table.Known[int64], error) { return table.Known[int64]{}, nil }
