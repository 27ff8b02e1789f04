package sqlexec

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// cleanUpTime bounds the removal of a failed write's files, which goes on after its context has ended.
const cleanUpTime = 10 * time.Second

// A transaction pins each table's snapshot at first use, and gathers the writes to one table.
// A statement outside any transaction has one of its own.
type transaction struct {
	table.TxOptions
	catalog table.Catalog
	entries map[table.Name]table.Entry // by the name as typed
	pins    map[pin]table.Snapshot

	writer     table.Writer
	written    table.Name
	created    bool // written is not in the catalog yet
	writes     int  // statements that have reached the writer
	broken     error
	savepoints []savepoint
}

type pin struct {
	name  table.Name
	point string
}

type savepoint struct {
	name   string
	writes int
}

func newTransaction(catalog table.Catalog) *transaction {
	return &transaction{catalog: catalog, entries: map[table.Name]table.Entry{}, pins: map[pin]table.Snapshot{}}
}

func (t *transaction) lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	if t.created {
		full, err := t.qualified(ctx, name)
		if err != nil || strings.EqualFold(full.String(), t.written.String()) {
			return table.Entry{Name: t.written}, err
		}
	}
	if entry, ok := t.entries[name]; ok {
		return entry, nil
	}
	entry, err := t.catalog.Lookup(ctx, name)
	if err == nil {
		t.entries[name] = entry
	}
	return entry, err
}

func (t *transaction) qualified(ctx context.Context, name table.Name) (full table.Name, err error) {
	if name.Schema == "" {
		name.Schema, err = t.catalog.DefaultSchema(ctx)
	}
	return name, err
}

// resolve returns a view, or a table as this transaction sees it, with its own writes.
func (t *transaction) resolve(ctx context.Context, name table.Name, point timetravel.Point) (table.Entry, table.Snapshot, error) {
	entry, err := t.lookup(ctx, name)
	if err != nil || entry.View != nil {
		return entry, nil, err
	}
	if t.writer != nil && entry.Name == t.written && point.Kind == timetravel.Latest {
		snapshot, err := t.writer.Snapshot(ctx)
		return entry, snapshot, err
	}
	if entry.Table == nil {
		return entry, nil, errs.New(errs.VersionNotFound, "table %s has no version yet: this transaction created it", name)
	}
	key := pin{entry.Name, fmt.Sprint(point.Kind, point)}
	if t.pins[key] == nil {
		snapshot, err := entry.Table.Snapshot(ctx, point)
		if err != nil {
			return entry, nil, onTable(name, err)
		}
		t.pins[key] = snapshot
	}
	return entry, t.pins[key], nil
}

// onTable makes sure that err names the table.
func onTable(name table.Name, err error) error {
	if err == nil || strings.Contains(err.Error(), "table "+name.String()) {
		return err
	}
	return fmt.Errorf("table %s: %w", name, err)
}

// begin returns the writer of a table that exists.
func (t *transaction) begin(ctx context.Context, name table.Name) (table.Writer, error) {
	entry, snapshot, err := t.resolve(ctx, name, timetravel.Point{})
	switch {
	case err != nil:
		return nil, err
	case entry.View != nil:
		return nil, errs.Unsupportedf("writing to the view %s", name)
	case t.writer != nil && entry.Name == t.written:
		return t.writer, nil
	}
	if err := t.vacate(ctx, name); err != nil {
		return nil, err
	}
	writer, err := snapshot.Begin(ctx)
	if err != nil {
		return nil, onTable(name, err)
	}
	t.writer, t.written = writer, entry.Name
	return writer, nil
}

// create returns the writer of a new table.
func (t *transaction) create(ctx context.Context, name table.Name, definition table.Definition) (table.Writer, error) {
	full, err := t.qualified(ctx, name)
	if err != nil {
		return nil, err
	}
	if err := t.vacate(ctx, name); err != nil {
		return nil, err
	}
	writer, err := t.catalog.Create(ctx, name, definition)
	if err != nil {
		return nil, onTable(name, err)
	}
	t.writer, t.written, t.created = writer, full, true
	t.writes++
	return writer, nil
}

// vacate makes room for another table's writer. Two tables cannot be committed as one.
func (t *transaction) vacate(ctx context.Context, other table.Name) error {
	if t.writes > 0 {
		return errs.Unsupportedf("a transaction that writes to a second table (%s, after %s)", other, t.written)
	}
	t.abort(ctx)
	return nil
}

// apply runs one statement's work on the writer. A failure may leave part of it there, so the
// transaction can then only be rolled back.
func (t *transaction) apply(work func() error) (err error) {
	t.writes++
	defer func() { t.broken = err }()
	defer errs.Recover(&err, errs.Internal)
	return onTable(t.written, work())
}

func (t *transaction) usable() error {
	if t.broken != nil {
		return fmt.Errorf("the transaction can only be rolled back, because a write failed: %w", t.broken)
	}
	return nil
}

// rollbackTo can undo all of the writes or none: a Writer does not go back part of the way.
func (t *transaction) rollbackTo(ctx context.Context, point savepoint) error {
	switch point.writes {
	case t.writes:
	case 0:
		t.abort(ctx)
	default:
		t.broken = errs.Unsupportedf("ROLLBACK TO a savepoint with writes both before and after it")
		return t.broken
	}
	return nil
}

func (t *transaction) commit(ctx context.Context) error {
	err := t.usable()
	if err == nil && t.writes > 0 {
		err = onTable(t.written, t.writer.Commit(ctx))
	}
	if err != nil || t.writes == 0 {
		t.abort(ctx)
	}
	return err
}

func (t *transaction) abort(ctx context.Context) {
	if t.writer != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
		defer cancel()
		t.writer.Abort(ctx)
	}
	t.writer, t.created, t.writes, t.broken = nil, false, 0, nil
}
