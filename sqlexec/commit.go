package sqlexec

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/timetravel"
)

// cleanUpTime bounds the removal of a failed write's files, which goes on after its context has ended.
const cleanUpTime = 10 * time.Second

// progress is what a savepoint restores, beside the writers' own state.
type progress struct {
	writes   []*write
	sequence table.Sequence
}

// A write is a transaction's changes to one table.
type write struct {
	table.Writer
	head
	kind       table.Type
	created    bool // the catalog does not have the table yet
	used       bool // a statement has got as far as the Writer
	redefined  bool // columns have changed, so what was read may be in terms of others
	replaced   bool
	removed    bool // rows were deleted or updated
	statements int  // that changed rows
}

type savepoint struct {
	name string
	progress
	undo []func() // one for each of the writes
}

func (t *transaction) writeTo(h head) *write {
	if i := slices.IndexFunc(t.writes, func(w *write) bool { return w.head == h }); i >= 0 {
		return t.writes[i]
	}
	return nil
}

// begin returns the write to a table that exists, or to a branch of it.
func (t *transaction) begin(ctx context.Context, name table.Name, branch string) (*write, error) {
	entry, snapshot, err := t.resolve(ctx, name, head{branch: branch}.point())
	if err != nil {
		return nil, err
	} else if entry.View != nil {
		return nil, errs.Unsupportedf("writing to the view %s", name)
	}
	h, _ := headOf(entry.Name, timetravel.Point{Ref: branch})
	if w := t.writeTo(h); w != nil {
		return w, nil
	}
	writer, err := snapshot.Begin(ctx)
	if err != nil {
		return nil, onTable(name, err)
	}
	return t.join(ctx, &write{Writer: writer, head: h})
}

// create returns the write that makes a table. Unless a statement uses it, it comes to nothing.
func (t *transaction) create(ctx context.Context, name table.Name, definition table.Definition) (*write, error) {
	full, err := t.qualified(ctx, name)
	if err != nil {
		return nil, err
	}
	if entry, err := t.lookup(ctx, name); err == nil && entry.View == nil && entry.Table == nil {
		return nil, errs.New(errs.AlreadyExists, "table %s already exists", name)
	}
	writer, err := t.catalog.Create(ctx, name, definition)
	if err != nil {
		return nil, onTable(name, err)
	}
	return t.join(ctx, &write{Writer: writer, head: head{name: full}, created: true})
}

// join adds a write, if it can be committed as one with those so far.
func (t *transaction) join(ctx context.Context, w *write) (*write, error) {
	earlier := t.writes
	t.writes = append(slices.Clip(earlier), w)
	snapshot, err := w.Snapshot(ctx)
	if err != nil {
		return nil, onTable(w.name, err)
	}
	w.kind = snapshot.Definition().Type
	if slices.ContainsFunc(earlier, func(other *write) bool { return other.name == w.name }) {
		return nil, errs.Unsupportedf("a transaction that writes to two branches of table %s", w.name)
	}
	if len(earlier) > 0 {
		err = t.catalog.CheckTogether(ctx, lists.Map(t.writes, func(w *write) table.Type { return w.kind })...)
	}
	if errors.Is(err, errs.Unsupported) {
		return nil, notTogether(earlier[0], w, err)
	} else if err != nil {
		return nil, err
	}
	return w, t.note(w.head, w.kind, domain.None())
}

func notTogether(first, second *write, reason error) error {
	return fmt.Errorf("the transaction writes to a second table (%s, after %s), and %w; give each table a transaction "+
		"of its own, which under GORM means setting SkipDefaultTransaction", second.name, first.name, reason)
}

// tidy drops the write of a statement that failed before it changed anything.
func (t *transaction) tidy(ctx context.Context) {
	if last := len(t.writes) - 1; last >= 0 && !t.writes[last].used {
		t.abortFrom(ctx, last)
	}
}

// apply runs one statement's work on a writer. A failure may leave part of it there, so the
// transaction can then only be rolled back.
func (t *transaction) apply(w *write, work func() error) (err error) {
	w.used = true
	defer func() { t.broken = err }()
	defer errs.Recover(&err, errs.Internal)
	return onTable(w.name, work())
}

func (t *transaction) usable() error {
	if t.broken != nil {
		return fmt.Errorf("the transaction can only be rolled back, because a write failed: %w", t.broken)
	}
	return nil
}

func (t *transaction) save(name string) {
	t.savepoints = append(t.savepoints, savepoint{name, t.progress, lists.Map(t.writes, (*write).Savepoint)})
}

func (t *transaction) rollbackTo(ctx context.Context, point savepoint) {
	t.abortFrom(ctx, len(point.writes))
	for _, undo := range point.undo {
		undo()
	}
	t.progress, t.broken = point.progress, nil
}

// number gives the transaction the sequence number of a context, if that has one.
func (t *transaction) number(ctx context.Context) error {
	switch s := table.SequenceOf(ctx); {
	case s.App == "":
	case t.sequence.App == "":
		t.sequence = s
	case s != t.sequence:
		return errs.New(errs.Invalid, "a transaction is one commit, so it cannot have two sequence numbers (%d of %q, and %d of %q)",
			t.sequence.Number, t.sequence.App, s.Number, s.App)
	}
	return nil
}

// isRepeat reports whether the written tables have reached the transaction's sequence number.
func (t *transaction) isRepeat(ctx context.Context) (repeat bool, _ error) {
	if t.sequence.App == "" {
		return false, nil
	}
	for i, w := range t.writes {
		snapshot, err := w.Snapshot(ctx)
		if err != nil {
			return false, onTable(w.name, err)
		}
		last, err := snapshot.Sequence(ctx, t.sequence.App)
		if err != nil {
			return false, onTable(w.name, err)
		}
		reached := last.OK && last.Value >= t.sequence.Number
		if i > 0 && reached != repeat {
			return false, errs.New(errs.Invalid, "only one of the tables %s and %s has reached number %d of %q", t.writes[0].name, w.name, t.sequence.Number, t.sequence.App)
		}
		repeat = reached
	}
	return repeat, nil
}

func (t *transaction) commit(ctx context.Context) (outcome table.Outcome, err error) {
	if err = t.usable(); err == nil {
		outcome.Repeated, err = t.isRepeat(ctx)
	}
	publishes := err == nil && len(t.writes) > 0 && !outcome.Repeated
	if publishes {
		err = t.publish(ctx)
		outcome = t.writes[0].Outcome()
	}
	if err != nil || outcome.Repeated {
		t.abort(ctx)
	}
	if err == nil && (publishes || outcome.Repeated) {
		table.ReportOutcome(ctx, outcome)
	}
	return outcome, err
}

func (t *transaction) publish(ctx context.Context) error {
	for _, w := range t.writes {
		for _, read := range t.readsOf(w.head) {
			if w.redefined {
				read = domain.Domain{}
			}
			w.DependOn(read)
		}
		w.Mark(t.sequence)
	}
	if w := t.writes[0]; len(t.writes) == 1 {
		return onTable(w.name, w.Commit(ctx))
	}
	err := t.catalog.CommitTogether(ctx, lists.Map(t.writes, func(w *write) table.Writer { return w.Writer }))
	if errors.Is(err, errs.Unsupported) { // a REST catalog need not list its endpoints beforehand
		return notTogether(t.writes[0], t.writes[1], err)
	}
	return err
}

func (t *transaction) abort(ctx context.Context) { t.abortFrom(ctx, 0) }

func (t *transaction) abortFrom(ctx context.Context, first int) {
	if first == len(t.writes) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	for _, w := range t.writes[first:] {
		w.Abort(ctx)
	}
	t.writes = t.writes[:first]
}
