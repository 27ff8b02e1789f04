package delta

import (
	"context"
	"reflect"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// checkConflicts returns errs.Conflict unless the changes mean on top of latest what they meant on top of base.
func (t *transaction) checkConflicts(ctx context.Context, latest *state, changes *write.Changes) error {
	if latest.metadata.ID != t.base.metadata.ID || latest.version < t.checked {
		return errs.New(errs.Conflict, "conflict: the table was replaced during the write")
	}
	if !reflect.DeepEqual(latest.protocol, t.base.protocol) || !latest.metadata.equal(t.base.metadata) {
		if err := latest.checkWritable(); err != nil {
			return errs.New(errs.Conflict, "conflict: another writer changed the table: %w", err)
		}
		if t.view.metadata != t.base.metadata || len(t.removes) > 0 || !latest.schema.accepts(t.base.schema) {
			return errs.New(errs.Conflict, "conflict: another writer changed the table's columns, properties or protocol")
		}
	}
	if !changes.Read.IsNone() {
		if err := t.checkFiles(ctx, t.snapshot(latest), changes); err != nil {
			return err
		}
	}
	t.checked = latest.version
	return nil
}

// accepts reports whether files written for old are valid under s, as after ADD COLUMN.
func (s *schema) accepts(old *schema) bool {
	n := len(old.fields)
	return len(s.fields) >= n && reflect.DeepEqual(s.fields[:n], old.fields) &&
		!slices.ContainsFunc(s.fields[n:], func(f page.Field) bool { return f.NotNull }) &&
		slices.Equal(s.partitions, old.partitions) && s.mapping == old.mapping
}

// checkFiles looks in the commits not yet checked for rows that a DELETE or UPDATE missed, and for
// files that it rewrote in vain.
func (t *transaction) checkFiles(ctx context.Context, latest *snapshot, changes *write.Changes) error {
	commits, err := latest.commitsAfter(ctx, t.checked)
	if err != nil {
		return err
	}
	read := t.view.newPruner(table.Constraint{Domain: changes.Read})
	isOurs := func(f file) bool {
		_, ok := changes.Removed[t.locate(f.path)]
		return ok
	}
	for f, err := range t.open(ctx, slices.Values(commits)) {
		if err != nil {
			return err
		}
		for run, err := range latest.runs(ctx, f) {
			switch {
			case err != nil:
				return err
			case slices.ContainsFunc(run.removes, isOurs) || slices.ContainsFunc(run.adds, isOurs):
				return errs.New(errs.Conflict, "conflict: version %d changed a file that this write changes too", f.version)
			case slices.ContainsFunc(read.choose(ctx, run, nil), func(i int32) bool { return run.adds[i].dataChange }):
				return errs.New(errs.Conflict, "conflict: version %d added rows that this write may have had to change", f.version)
			}
		}
	}
	return nil
}
