package delta

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// checkConflicts returns errs.Conflict unless the changes mean on top of latest what they meant on top of base.
func (t *transaction) checkConflicts(ctx context.Context, latest *snapshot, changes *write.Changes) error {
	if latest.version == t.checked {
		return nil
	}
	if t.restored != nil {
		return errs.New(errs.Conflict, "conflict: version %d was committed during the RESTORE", latest.version)
	}
	if err := t.checkDefinition(latest, changes); err != nil {
		return err
	}
	if err := t.checkFiles(ctx, latest, changes); err != nil {
		return asConflict(err)
	}
	if err := changes.CheckConditions(ctx, latest); err != nil {
		return asConflict(err)
	}
	t.checked = latest.version
	return nil
}

// asConflict is for an error in reading the log that a commit rests on.
func asConflict(err error) error {
	if errors.Is(err, errs.VersionNotFound) || errors.Is(err, errs.FileRemoved) {
		return errs.New(errs.Conflict, "conflict: the log was cleaned during the write, so what others committed cannot be checked: %s", err.Error())
	}
	return err
}

func (t *transaction) checkDefinition(latest *snapshot, changes *write.Changes) error {
	base := t.base
	if latest.isDefinedAs(base) {
		return nil
	}
	if err := latest.checkWritable(); err != nil {
		return errs.New(errs.Conflict, "conflict: another writer changed the table: %s", err.Error())
	}
	appends := !t.altered && len(changes.Removed)+len(changes.Masked) == 0
	if !appends || !latest.schema.accepts(base.schema) || latest.conditions() != base.conditions() {
		return errs.New(errs.Conflict, "conflict: another writer changed the table's columns, constraints, properties or protocol")
	}
	return nil
}

// isDefinedAs reports whether two versions differ in no more than their rows and how far their identities have got.
func (s *snapshot) isDefinedAs(other *snapshot) bool {
	if !reflect.DeepEqual(s.protocol, other.protocol) {
		return false
	}
	if s.metadata.equal(other.metadata) {
		return true
	}
	rewind := func(d *draft) error { return cmp.Or(d.from.unwritable, d.setRules(d.from.unstarted())) }
	a, err := s.edited(rewind)
	b, otherErr := other.edited(rewind)
	return err == nil && otherErr == nil && a.metadata.equal(b.metadata)
}

// accepts reports whether files written for old are valid under s, as after ADD COLUMN.
func (s *schema) accepts(old *schema) bool {
	n := len(old.fields)
	return len(s.fields) >= n && reflect.DeepEqual(s.fields[:n], old.fields) &&
		!slices.ContainsFunc(s.fields[n:], func(f page.Field) bool { return f.NotNull }) &&
		slices.Equal(s.partitions, old.partitions) && s.mapping == old.mapping
}

// checkFiles looks through the commits that are not yet checked.
func (t *transaction) checkFiles(ctx context.Context, latest *snapshot, changes *write.Changes) error {
	blind := isBlind(changes)
	commits, err := latest.commitsAfter(ctx, t.checked)
	if blind && errors.Is(err, errs.VersionNotFound) { // all that matters of them is whether one was a VACUUM
		return t.checkOwnFiles(ctx, changes, time.Time{})
	}
	if err != nil {
		return err
	}
	for h, err := range env.Ahead(ctx, t.width(), slices.Values(commits), t.skim) {
		if v, ok := vacuumOf(h.info); ok {
			err = t.checkOwnFiles(ctx, changes, time.UnixMilli(v.before))
		}
		if err != nil {
			return err
		}
	}
	if blind {
		return nil
	}
	read := t.chooserOf(changes.Reads)
	for f, err := range t.open(ctx, slices.Values(commits)) {
		if err != nil {
			return err
		}
		for run, err := range latest.runs(ctx, f) {
			if err == nil {
				err = t.checkRun(ctx, run, f.version, changes, read)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOwnFiles looks for new files that a VACUUM took for a dead writer's, as they were written before a time.
func (t *transaction) checkOwnFiles(ctx context.Context, changes *write.Changes, before time.Time) error {
	var paths []string
	for _, f := range slices.Concat(changes.Added, changes.Feed) {
		paths = append(paths, f.Path)
	}
	if t.vectors != nil {
		paths = append(paths, t.vectors.location)
	}
	for info, err := range env.Ahead(ctx, probeWidth, slices.Values(paths), t.Store.Stat) {
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.ModTime.Before(before) {
			return errs.New(errs.Conflict, "conflict: the write took longer than the retention of a VACUUM, which removes its files")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) checkRun(ctx context.Context, run *actions, version int64, changes *write.Changes, read chooser) error {
	isOurs := func(f file) bool { return changes.Touches(t.locate(f.path)) }
	if slices.ContainsFunc(run.removes, isOurs) || slices.ContainsFunc(run.adds, isOurs) {
		return errs.New(errs.Conflict, "conflict: version %d changed a file that this write changes too", version)
	}
	if len(changes.Reads) == 0 {
		return nil
	}
	for _, i := range read(ctx, run, nil) {
		if run.adds[i].dataChange {
			return errs.New(errs.Conflict, "conflict: version %d added rows that this write may have had to read or change", version)
		}
		if err := t.findRead(ctx, read); err != nil {
			return err
		}
		t.read[t.locate(run.adds[i].path)] = true // rows that were read may have moved there
	}
	for _, f := range run.removes {
		if !f.dataChange {
			continue
		}
		if err := t.findRead(ctx, read); err != nil {
			return err
		}
		if t.read[t.locate(f.path)] {
			return errs.New(errs.Conflict, "conflict: version %d deleted rows that this write may have read", version)
		}
	}
	return nil
}

// chooserOf picks the files that may hold rows of any of the reads.
func (t *transaction) chooserOf(reads []domain.Domain) chooser {
	if t.altered && !t.view.schema.accepts(t.base.schema) { // their columns may have had other names or types
		return everyFile
	}
	pruners := make([]*pruner, len(reads))
	for i, read := range reads {
		pruners[i] = t.base.newPruner(table.Constraint{Domain: read})
	}
	return func(ctx context.Context, run *actions, buf []int32) []int32 {
		chosen := buf[:0]
		for _, p := range pruners {
			chosen = append(chosen, p.choose(ctx, run, nil)...)
		}
		slices.Sort(chosen)
		return slices.Compact(chosen)
	}
}

// findRead lists, once, the files that may hold rows that were read. A remove seldom has the statistics to tell.
func (t *transaction) findRead(ctx context.Context, read chooser) error {
	if t.read != nil {
		return nil
	}
	t.read = map[string]bool{}
	for f, err := range t.base.files(ctx, read) {
		if err != nil {
			return err
		}
		t.read[t.locate(f.path)] = true
	}
	return nil
}
