package sqlexec

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// A watched snapshot tells which of its rows a query may look at. A scan asks for its files once the
// joins above it have narrowed its domain, so that is often far fewer than its filters pass.
type watched struct {
	table.Snapshot
	note func(domain.Domain) error // safe for concurrent use
}

func (w watched) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	if err := w.note(wanted.Domain); err != nil {
		return func(yield func(table.Split, error) bool) { yield(table.Split{}, err) }
	}
	return w.Snapshot.Splits(ctx, wanted)
}

func (w watched) Count(ctx context.Context) (table.Known[int64], error) {
	count, err := w.Snapshot.Count(ctx)
	if err == nil && count.OK {
		err = w.note(domain.Domain{})
	}
	return count, err
}

func (w watched) Metadata(ctx context.Context, name string) (table.Snapshot, error) {
	return w.derived(w.Snapshot.Metadata(ctx, name))
}

func (w watched) Changes(ctx context.Context, since timetravel.Point) (table.Snapshot, error) {
	return w.derived(w.Snapshot.Changes(ctx, since))
}

// derived is for a table that any change to w's rows may change.
func (w watched) derived(s table.Snapshot, err error) (table.Snapshot, error) {
	if err != nil {
		return nil, err
	}
	return s, w.note(domain.Domain{})
}
