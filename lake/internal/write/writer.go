package write

import (
	"context"
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// maxHeldBytes bounds the inserted rows that wait for later statements, so that a transaction of
// many small inserts makes one file.
const maxHeldBytes = 8 << 20

// state is all that a savepoint restores. Snapshots share Removed and Masked, so those are replaced and never changed.
type state struct {
	target  Target
	changes Changes
	held    *page.Page // only ever appended to, as snapshots share its first rows
	// unpaired says that a row was updated and then deleted, so the feed cannot show updates in pairs.
	unpaired bool
}

type writer struct {
	state
	created journal
	outcome table.Outcome
}

// NewWriter returns a Writer that commits through target.
func NewWriter(target Target) table.Writer {
	w := &writer{}
	w.state = state{target: target, changes: Changes{created: &w.created}}
	return w
}

func (w *writer) Snapshot(context.Context) (table.Snapshot, error) { return w.snapshot(), nil }

// DependOn keeps domains over different columns apart, since their union would hold every row.
func (w *writer) DependOn(read domain.Domain) {
	if read.IsNone() {
		return
	}
	reads := slices.Clone(w.changes.Reads)
	if i := slices.IndexFunc(reads, func(d domain.Domain) bool { return slices.Equal(columnsOf(d), columnsOf(read)) }); i >= 0 {
		reads[i] = domain.Union(reads[i], read)
	} else {
		reads = append(reads, read)
	}
	w.changes.Reads = reads
}

func (w *writer) Require(holds func(context.Context, table.Snapshot) error) {
	w.changes.conditions = append(slices.Clip(w.changes.conditions), holds)
}

func columnsOf(d domain.Domain) (columns []domain.Column) {
	for column := range d.Sets() {
		columns = append(columns, column)
	}
	return columns
}

func (w *writer) Mark(s table.Sequence) { w.changes.Sequence = s }

func (w *writer) Outcome() table.Outcome { return w.outcome }

func (w *writer) Savepoint() func() {
	saved := w.state
	saved.changes = w.changes.clone()
	if w.held != nil {
		saved.held = w.held.Slice(0, w.held.Len)
	}
	return func() {
		reads := w.changes.Reads // the application may have acted on them
		w.state = saved
		w.changes, w.held = saved.changes.clone(), nil
		if w.changes.Reads = reads; saved.held != nil {
			w.held = appendPage(nil, saved.held)
		}
	}
}

// appendPage copies the rows of src to the end of dst, which may be nil.
func appendPage(dst, src *page.Page) *page.Page {
	if dst == nil {
		dst = &page.Page{}
		for _, b := range src.Blocks {
			dst.Blocks = append(dst.Blocks, page.NewBlock(b.Type))
		}
	}
	for i, b := range dst.Blocks {
		b.AppendRange(src.Blocks[i], 0, src.Len)
	}
	dst.Len += src.Len
	return dst
}

func (l *Layout) heldLimit() int64 { return min(maxHeldBytes, l.Env.MemoryLimit/16) }

// flush writes the held rows.
func (w *writer) flush(ctx context.Context) error {
	if w.held == nil {
		return nil
	}
	files := newFileSet(w.target.Layout(), &w.created, inserted)
	defer files.release()
	if err := files.write(ctx, w.held); err != nil {
		return err
	}
	added, err := files.close(ctx)
	w.held, w.changes.Added = nil, append(w.changes.Added, added...)
	return err
}

// empty removes every row.
func (w *writer) empty(ctx context.Context) error {
	if err := w.target.CheckChange(); err != nil {
		return err
	}
	removed := map[string]table.Split{}
	for split, err := range w.base().Splits(ctx, table.Constraint{Records: true}) {
		if err != nil {
			return err
		}
		removed[split.File.Path] = split
	}
	for path, split := range w.changes.Removed {
		removed[path] = split
	}
	c := &w.changes
	c.Added, c.Removed, c.Masked, c.Feed, w.held = nil, removed, nil, nil, nil
	w.DependOn(domain.Domain{})
	c.record(table.Overwrite, table.Counts{})
	return nil
}

// base returns the target's own files. Those of a table that was replaced may not fit its new columns.
func (w *writer) base() table.Snapshot {
	if w.changes.Operation == table.Overwrite {
		return &overlay{Snapshot: w.target.Snapshot(), alone: true}
	}
	return w.target.Snapshot()
}

func (w *writer) Alter(ctx context.Context, alteration table.Alteration) (err error) {
	if err := w.checkOpen(); err != nil {
		return err
	}
	switch alteration := alteration.(type) {
	case table.SetRules, table.RaiseIdentity, table.SetComment:
	case table.Replace:
		err = w.empty(ctx)
	case table.Restore, table.CreateRef, table.DropRef, table.FastForward:
		err = w.checkUnchanged(alteration.Statement())
	case table.SetProperties:
		if w.changes.Operation != 0 && (w.held != nil || !w.changes.IsEmpty()) { // they may change how files are laid out
			err = errs.Unsupportedf("SET PROPERTIES after a change to the table's rows in the same transaction")
		}
	default:
		err = w.flush(ctx)
	}
	if err != nil {
		return err
	}
	altered, err := w.target.Alter(ctx, alteration)
	if err == nil {
		w.target, w.changes.Alterations = altered, append(w.changes.Alterations, alteration)
	}
	return err
}

func (w *writer) checkUnchanged(statement string) error {
	if w.changes.Operation != 0 || len(w.changes.Alterations) > 0 {
		return errs.Unsupportedf("%s after another change in the same transaction", statement)
	}
	return nil
}

// checkOpen refuses a change after one that must stand alone.
func (w *writer) checkOpen() error {
	movesVersions := func(a table.Alteration) bool {
		switch a.(type) {
		case table.Restore, table.CreateRef, table.DropRef, table.FastForward:
			return true
		}
		return false
	}
	if w.changes.Operation == table.Optimize || slices.ContainsFunc(w.changes.Alterations, movesVersions) {
		return errs.Unsupportedf("another change in the transaction of an OPTIMIZE, a RESTORE or a change of branches")
	}
	return nil
}

func (w *writer) Commit(ctx context.Context) error {
	err := w.queued(ctx)
	if w.outcome.Repeated = errors.Is(err, ErrRepeated); w.outcome.Repeated {
		return nil
	}
	w.outcome.Version = w.changes.Version
	return err
}

// commit writes the last files and publishes them all.
func (w *writer) commit(ctx context.Context) error {
	err := w.flush(ctx)
	if err == nil {
		err = w.completeFeed(ctx)
	}
	if err == nil {
		err = w.target.Layout().Fence.Around(ctx, func() error {
			return retry(ctx, func() error { return w.target.Commit(ctx, &w.changes) })
		})
	}
	w.settle(ctx, err)
	return err
}

// settle removes the files that no version can name, given the commit's result.
func (w *writer) settle(ctx context.Context, result error) {
	if result == nil || errors.Is(result, errs.CommitUnknown) {
		w.created.keep(slices.Concat(w.changes.Added, w.changes.Feed))
	}
	w.created.discard(ctx)
}

func (w *writer) Abort(ctx context.Context) { w.created.discard(ctx) }
