package iceberg

import (
	"context"
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

func errConflict(what string) error { return errs.New(errs.Conflict, "a concurrent commit %s", what) }

// refresh returns the newest version, if the changes still hold on top of it.
func (t *target) refresh(ctx context.Context, changes *write.Changes) (*snapshot, error) {
	if t.base.file == "" {
		return t.base, nil
	}
	v, err := t.base.site.newest(ctx)
	if errors.Is(err, errs.TableNotFound) || err == nil && v.UUID != t.base.UUID {
		return nil, errConflict("dropped the table")
	}
	if err != nil {
		return nil, err
	}
	now, err := v.at(timetravel.Point{})
	if err == nil {
		err = now.checkWritable()
	}
	if err == nil {
		err = t.checkSchema(now, changes)
	}
	if err == nil && !changes.Read.IsNone() {
		err = t.checkRows(ctx, now, changes)
	}
	return now, err
}

// checkSchema lets an append through a change of schema, since files are read by field id.
func (t *target) checkSchema(now *snapshot, changes *write.Changes) error {
	if now.CurrentSchemaID == t.base.CurrentSchemaID && (t.schema == nil || len(now.Schemas) == len(t.base.Schemas)) {
		return nil
	}
	if t.schema != nil || !changes.Read.IsNone() {
		return errConflict("changed the table's columns")
	}
	for id, c := range now.columns.columns {
		if written := t.base.columns.columns[id]; c.NotNull && (written == nil && len(c.path) == 1 || written != nil && !written.NotNull) {
			return errConflict("made column " + c.Name + " NOT NULL")
		}
	}
	return nil
}

// checkRows makes DELETE and UPDATE serializable.
func (t *target) checkRows(ctx context.Context, now *snapshot, changes *write.Changes) error {
	since, newIDs := now.ancestry(now.commit), map[snapshotID]bool{}
	var sequence int64
	if before := t.base.commit; before != nil {
		at := slices.IndexFunc(since, func(s *snapshotJSON) bool { return s.ID == before.ID })
		if at < 0 {
			return errConflict("rolled the table back, or expired the snapshot that this one read")
		}
		since, sequence = since[:at], before.SequenceNumber
	}
	if len(since) == 0 {
		return nil
	}
	for _, s := range since {
		newIDs[s.ID] = true
	}
	wanted := newPruner(now.columns, changes.Read)
	data, deleteManifests, err := now.liveManifests(ctx, wanted)
	if err != nil {
		return err
	}
	account := now.site.Env.Account(deleteIndexConsumer)
	defer account.Close()
	deletes, err := now.indexDeletes(ctx, deleteManifests, newPruner(now.columns, domain.Domain{}), account)
	if err != nil {
		return err
	}
	for e, err := range now.entries(ctx, data, wanted.detail()) {
		switch {
		case err != nil:
			return err
		case newIDs[e.snapshotID()] && wanted.keepsFile(e):
			return errConflict("added rows that this one might have changed")
		case now.isRemoved(e, changes) && deletes.newest(e) > sequence:
			return errConflict("deleted rows from a file that this one rewrites")
		}
	}
	return nil
}

// newest returns the highest sequence number among the deletes that apply to a data file.
func (x *deleteIndex) newest(e entry) (sequence int64) {
	positions, groups := x.matching(e)
	for _, d := range positions {
		sequence = max(sequence, d.sequence)
	}
	for _, g := range groups {
		sequence = max(sequence, g.newest)
	}
	return sequence
}
