package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/write"
)

func errConflict(what string) error { return errs.New(errs.Conflict, "a concurrent commit %s", what) }

func errDropped() error { return errConflict("dropped the table") }

// refresh returns the newest head of the target's branch.
func (t *target) refresh(ctx context.Context) (*snapshot, error) {
	if t.base.isNew() {
		return t.base, nil
	}
	v, err := t.base.reload(ctx)
	if err != nil {
		return nil, err
	}
	if t.base.branch != mainBranch && v.Refs[t.base.branch].Type != branchRef {
		return nil, errConflict("dropped the branch")
	}
	now, err := v.onBranch(t.base.branch)
	if err == nil {
		err = now.checkWritable()
	}
	return now, err
}

// reload returns the newest version of the same table.
func (v *version) reload(ctx context.Context) (*version, error) {
	now, err := v.site.newest(ctx)
	if errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.SchemaNotFound) || err == nil && now.UUID != v.UUID {
		return nil, errDropped()
	}
	return now, err
}

// checkAgainst says why the changes do not hold on top of a newer snapshot, if they do not.
// The files that they remove or mask are checked as the snapshot is written.
func (t *target) checkAgainst(ctx context.Context, now *snapshot, changes *write.Changes) error {
	if s := changes.Sequence; s.App != "" {
		if last, err := now.Sequence(ctx, s.App); err != nil {
			return err
		} else if last.OK && last.Value >= s.Number {
			return write.ErrRepeated
		}
	}
	if now.metadata != t.base.metadata && t.move == nil {
		if err := t.checkDefinition(now, changes); err != nil {
			return err
		}
		if err := t.checkRows(ctx, now, changes); err != nil {
			return err
		}
		if err := changes.CheckConditions(ctx, now); err != nil {
			return err
		}
	}
	return now.checkUnswept(ctx, changes.Added)
}

func sameRules(a, b *snapshot) bool { return reflect.DeepEqual(a.Def.Rules, b.Def.Rules) }

func reliesOnRows(changes *write.Changes) bool {
	return changes.HasRead() || len(changes.Removed)+len(changes.Masked) > 0
}

// checkDefinition lets an append through most changes of schema, since files are read by field id.
func (t *target) checkDefinition(now *snapshot, changes *write.Changes) error {
	base := t.base
	ids := func(s *snapshot) [8]int {
		return [...]int{s.FormatVersion, s.CurrentSchemaID, len(s.Schemas), s.LastColumnID, s.DefaultSpecID, len(s.Specs), s.DefaultSortOrderID, len(s.SortOrders)}
	}
	switch {
	case lastingRules(base) != lastingRules(now) || len(t.updates) > 0 && !sameRules(base, now):
		return errConflict("changed the table's constraints, defaults or identity columns")
	case len(t.updates) > 0 && (ids(base) != ids(now) || base.Properties[nameMappingProperty] != now.Properties[nameMappingProperty]):
		return errConflict("altered the table")
	case base.CurrentSchemaID == now.CurrentSchemaID && base.FormatVersion == now.FormatVersion:
		return nil
	case reliesOnRows(changes):
		return errConflict("changed the table's columns or format version")
	}
	for _, id := range slices.Sorted(maps.Keys(base.columns.columns)) {
		was, is := base.columns.columns[id], now.columns.columns[id]
		if is == nil || is.Type.Kind < was.Type.Kind || is.Type.Precision < was.Type.Precision { // RESTORE can narrow a type
			return errConflict("dropped or replaced column " + was.Name)
		}
	}
	if c := now.columns.requiredSince(base.columns); c != nil {
		return errConflict("made column " + c.Name + " NOT NULL")
	}
	return nil
}

// requiredSince returns a NOT NULL column that rows of an earlier schema may leave NULL, or nil.
func (s *schema) requiredSince(earlier *schema) *column {
	for id, c := range s.columns {
		line := s.lineTo(id)
		isReached := len(line) == 1 || earlier.columns[line[len(line)-2].ID] != nil
		if was := earlier.columns[id]; c.NotNull && (was == nil && isReached && c.Default.IsNull() || was != nil && !was.NotNull) {
			return c
		}
	}
	return nil
}

// checkRows fails if a commit since the base may have added or deleted rows that the transaction read.
func (t *target) checkRows(ctx context.Context, now *snapshot, changes *write.Changes) error {
	if !reliesOnRows(changes) {
		return nil
	}
	line, ok := now.since(t.base.commit, now.commit)
	if !ok {
		return errConflict("replaced or restored the table, or expired the snapshot that this one read")
	}
	if len(changes.Reads) == 0 {
		return nil
	}
	wanted, from := newPruner(now.columns, domain.Union(changes.Reads...)), t.base.commit
	reads := make([]*pruner, len(changes.Reads))
	for i, read := range changes.Reads {
		reads[i] = newPruner(now.columns, read)
	}
	check := func(d difference) error {
		switch file := cmp.Or(d.before, d.after); {
		case !slices.ContainsFunc(reads, func(p *pruner) bool { return p.keepsFile(file.entry) }):
			return nil
		case d.before == nil:
			return errConflict("added rows that this one may have had to read")
		}
		return errConflict("deleted or changed rows that this one may have read")
	}
	for i, s := range line {
		// A compaction moves rows and changes none. The runs of commits between them are each compared whole.
		if !s.changesRows() {
			from = s
		} else if i+1 == len(line) || !line[i+1].changesRows() {
			err := now.snapshot(s, now.columns).differences(ctx, from, wanted, check)
			if errors.Is(err, errs.FileRemoved) {
				return errConflict("expired the snapshot that this one read")
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkUnswept fails if VACUUM has taken a file of a long transaction for an orphan.
func (v *version) checkUnswept(ctx context.Context, files []write.File) error {
	for _, f := range files {
		if !f.ModTime.IsZero() && time.Since(f.ModTime) > youngestOrphan/2 {
			if _, err := v.store.Stat(ctx, f.Path); errors.Is(err, fs.ErrNotExist) {
				return errs.New(errs.Conflict, "%s was removed before its commit, as VACUUM does if a transaction outlasts the table's retention", f.Path)
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
