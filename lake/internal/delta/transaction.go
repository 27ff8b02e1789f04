package delta

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// A transaction is Delta's part in one commit.
type transaction struct {
	*log
	base     *state    // the version it began from, which for a new table is -1
	view     *snapshot // base with the columns added since
	checked  int64     // no commit up to this version conflicts
	removes  []file    // the actions behind Changes.Removed, once they are found
	register func(context.Context) error
}

// Create returns a Writer whose Commit makes a table, and then calls register, if that is set.
// If register certainly fails, the table is removed again.
func Create(ctx context.Context, at Location, def table.Definition, register func(context.Context) error) (table.Writer, error) {
	if at.ReadOnly != nil {
		return nil, at.ReadOnly
	}
	l := newLog(at)
	h, err := define(def, l.Env.Clock().UnixMilli())
	if err != nil {
		return nil, err
	}
	st, err := (&state{segment: segment{version: -1}}).defined(h)
	if err != nil {
		return nil, err
	}
	ls, err := l.list(ctx, 0) // that version 0 is free proves nothing, as a log loses its start
	if err != nil {
		return nil, err
	}
	if ls.newest() >= 0 {
		return nil, l.errExists()
	}
	return write.NewWriter(&transaction{log: l, base: st, view: l.snapshot(st), register: register}), nil
}

func (l *log) errExists() error {
	return errs.New(errs.AlreadyExists, "a Delta table already exists at %s", l.Dir)
}

func (s *snapshot) Begin(context.Context) (table.Writer, error) {
	if s.ReadOnly != nil {
		return nil, s.ReadOnly
	}
	if err := s.checkWritable(); err != nil {
		return nil, s.named(err)
	}
	return write.NewWriter(&transaction{log: s.log, base: s.state, view: s, checked: s.version}), nil
}

// checkWritable is the one gate of the protocol for writers.
func (st *state) checkWritable() error {
	if err := st.protocol.checkWritable(); err != nil {
		return err
	}
	if st.schema.unwritable != "" {
		return errs.Unsupportedf("writing to a table with %s", st.schema.unwritable)
	}
	for key := range st.metadata.Configuration {
		if name, ok := strings.CutPrefix(strings.ToLower(key), "delta.constraints."); ok {
			return errs.Unsupportedf("writing to a table with a CHECK constraint (%q, of the feature checkConstraints)", name)
		}
	}
	return nil
}

func (t *transaction) Snapshot() table.Snapshot { return t.view }

func (t *transaction) Layout() write.Layout {
	columns := t.view.schema
	layout := write.Layout{
		Env: t.Env, Store: t.Store, Columns: columns.fields, OmitKeys: true,
		Format: table.Parquet, Dialect: table.Delta, Compression: "snappy",
		Path: func(partition []page.Value) (string, error) { return columns.newPath(t.Dir, partition) },
	}
	for _, i := range columns.partitions {
		layout.Keys = append(layout.Keys, write.Key{Source: []int{i}})
	}
	if t.view.metadata.enabled(keyChangeFeed) {
		layout.ChangePath = func(partition []page.Value) (string, error) {
			return columns.newPath(storage.Join(t.Dir, "_change_data"), partition)
		}
	}
	return layout
}

func (t *transaction) Split(f write.File) table.Split {
	split := table.Split{File: table.File{Info: f.Info, Store: t.Store, Format: table.Parquet}, Rows: table.Know(f.Rows)}
	split.Constants = map[string]page.Value{}
	for i, column := range t.view.schema.partitionColumns() {
		split.Constants[column.Name] = f.Partition[i]
	}
	return split
}

func (t *transaction) Alter(_ context.Context, alteration table.Alteration) (write.Target, error) {
	add, ok := alteration.(table.AddColumn)
	if !ok || len(add.Parent) > 0 {
		return nil, errs.Unsupportedf("%s on a Delta table", alteration.Statement())
	}
	altered := *t
	return &altered, altered.addColumn(add.Column)
}

func (t *transaction) addColumn(column page.Field) error {
	if page.Find(t.view.schema.fields, column.Name) >= 0 {
		return errs.New(errs.AlreadyExists, "column %q already exists", column.Name)
	}
	if column.NotNull {
		return errs.New(errs.Invalid, "column %q cannot be added as NOT NULL: the table's rows would have no value for it", column.Name)
	}
	st, m := *t.view.state, *t.view.metadata
	m.Configuration = maps.Clone(m.Configuration)
	m.fillDefaults()
	usesNoZone, err := m.appendColumns([]page.Field{column}, st.schema.mapping != mapNone)
	if err != nil {
		return err
	}
	h := header{protocol: st.protocol, metadata: &m}
	if usesNoZone {
		h.protocol = h.protocol.with(featureNoZone)
	}
	altered, err := st.defined(h)
	if err == nil {
		t.view = t.snapshot(altered)
	}
	return err
}

func (t *transaction) CheckChange() error { return t.named(t.view.checkChangeable()) }

func (st *state) checkChangeable() error {
	if st.metadata.enabled(keyAppendOnly) {
		return errs.New(errs.ReadOnly, "rows cannot be deleted or updated: the table is append-only (%s)", keyAppendOnly)
	}
	return nil
}

func (t *transaction) Commit(ctx context.Context, changes *write.Changes) error {
	if t.base.version < 0 {
		return t.commitFirst(ctx, changes)
	}
	if changes.IsEmpty() && t.view.metadata == t.base.metadata {
		return nil
	}
	return t.named(t.commitNext(ctx, changes))
}

func (t *transaction) commitFirst(ctx context.Context, changes *write.Changes) error {
	t.Env.Forget(t.stateKey())
	err := t.publish(ctx, t.base, changes)
	if errors.Is(err, write.ErrRaced) {
		return t.errExists()
	}
	if err != nil || t.register == nil {
		return err
	}
	if err = t.register(ctx); err == nil || errors.Is(err, errs.CommitUnknown) {
		return err
	}
	if t.Store.Remove(context.WithoutCancel(ctx), storage.Join(t.dir, commitName(0))) != nil {
		return errs.New(errs.CommitUnknown, "the table was written at %s, but not registered: %s", t.Dir, err.Error())
	}
	return err
}

// commitNext looks at the log before every attempt, since a free version may be one that was
// cleaned away, or one of a table that was dropped.
func (t *transaction) commitNext(ctx context.Context, changes *write.Changes) error {
	if err := t.findRemoves(ctx, changes); err != nil {
		return err
	}
	latest, err := t.latest(ctx)
	if err != nil {
		return err
	}
	if err := t.checkConflicts(ctx, latest, changes); err != nil {
		return err
	}
	if err := t.publish(ctx, latest, changes); err != nil {
		return err
	}
	if version := latest.version + 1; version%latest.metadata.checkpointInterval() == 0 {
		if err := t.writeCheckpoint(ctx, version); err != nil {
			t.Env.Logger.WarnContext(ctx, "the commit succeeded, but its checkpoint failed", "table", t.Dir, "version", version, "error", err)
		}
	}
	return nil
}

func (t *transaction) findRemoves(ctx context.Context, changes *write.Changes) error {
	if len(t.removes) > 0 || len(changes.Removed) == 0 {
		return nil
	}
	for f, err := range t.view.files(ctx, t.view.newPruner(table.Constraint{Domain: changes.Read}).choose) {
		if err != nil {
			return err
		}
		if _, ok := changes.Removed[t.locate(f.path)]; ok {
			t.removes = append(t.removes, *f)
		}
	}
	if len(t.removes) != len(changes.Removed) {
		return errs.Corruptf("the log has %d live entries for the %d files to rewrite", len(t.removes), len(changes.Removed))
	}
	return nil
}

// publish tries to commit the version after previous.
func (t *transaction) publish(ctx context.Context, previous *state, changes *write.Changes) error {
	info := t.describe(changes)
	if previous.protocol.lists(featureCommitTimes) && previous.metadata.enabled(keyCommitTimes) {
		h, err := t.skim(ctx, previous.last)
		if err != nil {
			return err
		}
		info.InCommitTimestamp = max(info.Timestamp, commitTime(previous.last, h.info).UnixMilli()+1)
	}
	lines := []line{{Info: info}}
	if previous.version < 0 || t.view.protocol != t.base.protocol {
		lines = append(lines, line{Protocol: t.view.protocol})
	}
	if previous.version < 0 || t.view.metadata != t.base.metadata {
		lines = append(lines, line{Metadata: t.view.metadata})
	}
	data, err := encodeLines(slices.Concat(lines, t.fileLines(changes, info.Timestamp)))
	if err != nil {
		return err
	}
	return write.Publish(ctx, t.Store, storage.Join(t.dir, commitName(previous.version+1)), data)
}
