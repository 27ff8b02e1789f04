package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const changeFolder = "_change_data"

// A transaction is Delta's part in one commit.
type transaction struct {
	*log
	base     *snapshot // the version it began from, which for a new table is -1
	view     *snapshot // base as altered since
	altered  bool      // in more than how far its identities have got
	restored *restoration
	register func(context.Context, Revision) error

	// What one attempt to commit leaves for the next.
	checked int64           // no commit up to this version conflicts
	read    map[string]bool // the files that may hold rows that were read, once they are needed
	vectors *vectorFile

	committed *proposal
}

// Create returns a Writer whose Commit makes a table, and then calls register, if that is set.
// If register certainly fails, the table is removed again.
func Create(ctx context.Context, at Location, def table.Definition, register func(context.Context) error) (table.Writer, error) {
	if register == nil {
		return CreateOnTerms(ctx, at, def, Terms{}, nil)
	}
	return CreateOnTerms(ctx, at, def, Terms{}, func(ctx context.Context, _ Revision) error { return register(ctx) })
}

// CreateOnTerms is Create for a catalog that has a say in the table's definition, and keeps a copy of it.
func CreateOnTerms(ctx context.Context, at Location, def table.Definition, terms Terms, register func(context.Context, Revision) error) (table.Writer, error) {
	if at.ReadOnly != nil {
		return nil, at.ReadOnly
	}
	l := newLog(at)
	h, err := define(def, terms, l.Env.Clock().UnixMilli())
	if err != nil {
		return nil, err
	}
	st, err := (&state{segment: segment{version: -1}}).defined(h)
	if err != nil {
		return nil, err
	}
	if err := l.checkVacant(ctx); err != nil {
		return nil, err
	}
	t := l.snapshot(st).newTransaction()
	t.register = register
	return write.NewWriter(t), nil
}

// checkVacant lists the log. That version 0 is free proves nothing, as a log loses its start.
func (l *log) checkVacant(ctx context.Context) error {
	ls, err := l.list(ctx, 0)
	if err == nil && ls.newest() >= 0 {
		return l.errExists()
	}
	return err
}

func (l *log) errExists() error {
	return errs.New(errs.AlreadyExists, "a Delta table already exists at %s", l.Dir)
}

func (s *snapshot) Begin(ctx context.Context) (table.Writer, error) {
	if s.ReadOnly != nil {
		return nil, s.ReadOnly
	}
	if err := cmp.Or(s.checkWritable(), s.checkNoDynamoDB(ctx)); err != nil {
		return nil, s.named(err)
	}
	if s.protocol.isCatalogManaged() != (s.Ratifier != nil) {
		return nil, s.named(errs.Unsupportedf("writing to a table that its catalog manages, but whose protocol lacks %s,", featureCatalogManaged))
	}
	w := write.NewWriter(s.newTransaction())
	if s.Ratifier != nil {
		return managedWriter{w, s.log}, nil
	}
	return w, nil
}

func (s *snapshot) newTransaction() *transaction {
	return &transaction{log: s.log, base: s, view: s, checked: s.version}
}

// checkWritable is the one gate of the protocol for writers.
func (st *state) checkWritable() error { return cmp.Or(st.protocol.checkWritable(), st.unwritable) }

func (t *transaction) Snapshot() table.Snapshot { return t.view }

func (t *transaction) Layout() write.Layout {
	columns, m := t.view.schema, t.view.metadata
	layout := write.Layout{
		Env: t.Env, Store: t.Store, Columns: columns.fields, OmitKeys: true,
		Format: table.Parquet, Dialect: table.Delta, Compression: m.compression(),
		Path:  func(partition []page.Value) (string, error) { return t.view.newPath(t.Dir, partition) },
		Check: columns.lengthCheck(), Lineage: t.view.lineageColumns(), Table: t.Dir, Fence: t.Fence, Settled: isClustered,
	}
	for _, i := range columns.partitions {
		layout.Keys = append(layout.Keys, write.Key{Source: []int{i}})
	}
	if m.enabled(keyChangeFeed) {
		layout.ChangePath = func(partition []page.Value) (string, error) {
			return t.view.newPath(storage.Join(t.Dir, changeFolder), partition)
		}
	}
	if m.enabled(keyVectors) && t.view.protocol.lists(featureVectors) {
		layout.MergeOnRead = func(table.Operation) bool { return true }
	}
	if t.base.version >= 0 {
		layout.Shape = fmt.Sprint(m.ID, m.SchemaString, m.PartitionColumns, m.Configuration)
	}
	return layout
}

// compression falls back, as the protocol allows, on a codec that every reader has.
func (m *metadata) compression() string {
	switch codec := strings.ToLower(m.Configuration["delta.parquet.compression.codec"]); codec {
	case "zstd", "gzip", "none":
		return codec
	case "uncompressed":
		return "none"
	}
	return "snappy"
}

func (t *transaction) Split(f write.File) table.Split {
	split := table.Split{File: table.File{Info: f.Info, Store: t.Store, Format: table.Parquet}, Rows: table.Know(f.Rows)}
	split.Constants = map[string]page.Value{}
	for i, column := range t.view.schema.partitionColumns() {
		split.Constants[column.Name] = f.Partition[i]
	}
	return split
}

func (t *transaction) Alter(ctx context.Context, alteration table.Alteration) (_ write.Target, err error) {
	next := *t
	if _, raises := alteration.(table.RaiseIdentity); !raises {
		next.altered = true
	}
	if restore, ok := alteration.(table.Restore); ok {
		next.view, next.restored, err = t.base.restore(ctx, restore.To)
		return &next, t.named(err)
	}
	next.view, err = t.view.edited(func(d *draft) error { return d.alter(alteration) })
	if _, replaces := alteration.(table.Replace); err == nil && !replaces {
		next.view.clusterBy(t.view.clustering)
	}
	return &next, err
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
	if changes.IsEmpty() && t.view == t.base && changes.Sequence.App == "" {
		return nil
	}
	return t.named(t.commitNext(ctx, changes))
}

func (t *transaction) commitFirst(ctx context.Context, changes *write.Changes) error {
	t.Env.Forget(t.stateKey())
	err := t.checkVacant(ctx)
	if err == nil {
		err = t.publish(ctx, t.base, changes)
	}
	if errors.Is(err, write.ErrRaced) {
		return cmp.Or(t.checkVacant(ctx), err) // it may be another table of a joint commit that lost
	}
	if err != nil || t.register == nil {
		return err
	}
	revision, err := t.committed.revision()
	if err == nil {
		err = t.register(ctx, revision)
	}
	if err == nil || errors.Is(err, errs.CommitUnknown) {
		return err
	}
	if t.Store.Remove(context.WithoutCancel(ctx), storage.Join(t.dir, commitName(0))) != nil {
		return errs.New(errs.CommitUnknown, "the table was written at %s, but not registered: %s", t.Dir, err.Error())
	}
	return err
}

// commitNext looks at the log before every attempt, since a free version may be one that was
// cleaned away, or one of a table that was dropped.
func (t *transaction) commitNext(ctx context.Context, changes *write.Changes) (err error) {
	if t.vectors == nil && len(changes.Masked) > 0 {
		if t.vectors, err = t.writeVectors(ctx, changes); err != nil {
			return err
		}
	}
	latest, err := t.latestOfTable(ctx)
	if err != nil {
		return err
	}
	if app := changes.Sequence.App; app != "" {
		reached, err := latest.Sequence(ctx, app)
		if err != nil {
			return asConflict(err)
		}
		if reached.OK && reached.Value >= changes.Sequence.Number {
			return write.ErrRepeated
		}
	}
	if err := t.checkConflicts(ctx, latest, changes); err != nil {
		return err
	}
	return t.publish(ctx, latest, changes)
}

// latestOfTable returns the newest version, unless that is another table's.
func (t *transaction) latestOfTable(ctx context.Context) (*snapshot, error) {
	st, err := t.latest(ctx)
	if errors.Is(err, errs.TableNotFound) || err == nil && (st.metadata.ID != t.base.metadata.ID || st.version < t.checked) {
		return nil, errDropped
	}
	if err != nil {
		return nil, err
	}
	return t.snapshot(st), nil
}

// publish tries to commit the version after previous.
func (t *transaction) publish(ctx context.Context, previous *snapshot, changes *write.Changes) error {
	next, err := t.definitionAfter(previous)
	if err != nil {
		return err
	}
	lines := []line{{Info: t.describe(changes)}}
	if previous.version < 0 || next.protocol != previous.protocol {
		lines = append(lines, line{Protocol: next.protocol})
	}
	if previous.version < 0 || next.metadata != previous.metadata {
		lines = append(lines, line{Metadata: next.metadata})
	}
	if !slices.EqualFunc(t.view.clustering, t.base.clustering, slices.Equal) {
		lines = append(lines, t.view.clusteringLine())
	}
	if s := changes.Sequence; s.App != "" {
		lines = append(lines, line{App: &appVersion{s.App, s.Number, &lines[0].Info.Timestamp}})
	}
	if lines = append(lines, t.fileLines(changes, lines[0].Info.Timestamp)...); next.numbersRows() {
		if lines, err = previous.numberRows(ctx, lines); err != nil {
			return asConflict(err)
		}
		if next.metadata.enabled(keyRowTracking) {
			preserved := t.view.lineageColumns() != nil || len(changes.Removed)+len(changes.Masked) == 0
			lines[0].Info.Tags = map[string]string{"delta.rowTracking.preserved": strconv.FormatBool(preserved)}
		}
	}
	if err := t.propose(ctx, previous, lines); err != nil {
		return err
	}
	if changes.Version = table.Know(previous.version + 1); next.metadata.enabled(keySymlinks) {
		t.warn(ctx, "its symlink manifests are out of date", t.writeManifests(ctx))
	}
	return nil
}

// definitionAfter returns the definition that the commit leaves, given that it has no conflict up to previous.
func (t *transaction) definitionAfter(previous *snapshot) (*snapshot, error) {
	switch {
	case t.view == t.base:
		return previous, nil
	case previous.version == t.base.version:
		return t.view, nil
	case t.altered:
		return t.view.edited(func(d *draft) error { return d.keepIdentities(previous.state) })
	}
	return previous.edited(func(d *draft) error { return d.keepIdentities(t.view.state) })
}

// propose commits lines as the version after previous, and then sees to the log.
func (t *transaction) propose(ctx context.Context, previous *snapshot, lines []line) error {
	if info := lines[0].Info; previous.protocol.lists(featureCommitTimes) && previous.metadata.enabled(keyCommitTimes) {
		h, err := t.skim(ctx, previous.last)
		if err != nil {
			return asConflict(err)
		}
		info.InCommitTimestamp = max(info.Timestamp, commitTime(previous.last, h.info).UnixMilli()+1)
	}
	p := &proposal{previous.state, lines}
	if err := t.committer.commit(ctx, p); err != nil {
		return err
	}
	t.committed = p
	if version := p.version(); version > 0 && version%previous.metadata.checkpointInterval() == 0 {
		t.warn(ctx, "its checkpoint, or the cleaning of the log, failed", t.checkpointAndClean(ctx, version))
	}
	return nil
}

func (l *log) warn(ctx context.Context, what string, err error) {
	if err != nil {
		l.Env.Logger.WarnContext(ctx, "the commit succeeded, but "+what, "table", l.Dir, "error", err)
	}
}
