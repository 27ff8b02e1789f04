package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// Commit implements write.Target.
func (t *target) Commit(ctx context.Context, changes *write.Changes) error {
	if changes.IsEmpty() && len(changes.Alterations) == 0 && changes.Sequence.App == "" && t.move == nil && !t.base.isNew() {
		return nil
	}
	parent, err := t.refresh(ctx)
	if err != nil {
		return err
	}
	if parent.snapshotByID[t.snapshotID] != nil { // an attempt that the catalog refused has landed after all
		changes.Version = table.Know(int64(t.snapshotID))
		return nil
	}
	if err := t.checkAgainst(ctx, parent, changes); err != nil {
		return err
	}
	a := newAttempt(parent.version)
	if err = t.prepare(ctx, a, changes); err == nil && (len(a.updates) > 0 || parent.isNew()) {
		err = a.publish(ctx)
	}
	if err == nil && a.snapshot() != nil {
		changes.Version = table.Know(int64(t.snapshotID))
	} else if err == nil && t.move != nil {
		if head := cmp.Or(a.next, parent.metadata).head(t.base.branch); head != nil {
			changes.Version = table.Know(int64(head.ID))
		}
	}
	return a.end(ctx, err)
}

func (t *target) prepareMove(ctx context.Context, a *attempt, changes *write.Changes) (err error) {
	if a.updates, err = t.move(a.parent); !errors.Is(err, errNoSnapshot) {
		return err
	}
	on, err := a.parent.onBranch(mainBranch)
	if err == nil {
		err = a.produce(ctx, on, t, changes)
	}
	if err != nil {
		return err
	}
	named, err := t.move(a.parent.with(a.updates...))
	a.updates = append(a.updates, named...)
	return err
}

// prepare gives an attempt its updates, and writes the files that they name.
func (t *target) prepare(ctx context.Context, a *attempt, changes *write.Changes) (err error) {
	if t.move != nil {
		return t.prepareMove(ctx, a, changes)
	}
	a.updates = slices.Clone(t.updates)
	if len(t.raises) > 0 {
		a.updates = append(a.updates, a.parent.with(a.updates...).raised(t.raises...)...)
	}
	if s := changes.Sequence; s.App != "" {
		a.updates = append(a.updates, setProperties{map[string]string{sequencePrefix + s.App: fmt.Sprint(s.Number)}})
	}
	// A catalog cannot be asked to hold a property still. Moving the branch makes other writers look at it again.
	fences := a.parent.site.Service != nil && !a.parent.isNew() && !sameRules(t.base, t.view)
	if changes.IsEmpty() && changes.Sequence.App == "" && !t.replaces && !fences {
		return nil
	}
	altered := a.parent
	if len(a.updates) > 0 {
		altered = altered.with(a.updates...)
	}
	on, err := altered.onBranch(t.base.branch)
	if err != nil {
		return err
	}
	if t.replaces { // as other engines do, the new rows start a line of their own
		on.commit = nil
	}
	return a.produce(ctx, on, t, changes)
}
