package sqlexec

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// A transaction pins each table's snapshot at first use, notes what is read of it, and gathers the
// writes. A statement outside any transaction has one of its own.
type transaction struct {
	table.TxOptions
	catalog table.Catalog
	entries map[table.Name]table.Entry // by the name as typed
	pins    map[pin]table.Snapshot

	mu    sync.Mutex // scans read on goroutines of their own
	reads map[head][]domain.Domain

	progress
	broken     error
	savepoints []savepoint
}

type pin struct {
	name  table.Name
	point string
}

// A head is the newest version of a table's branch. The main branch has no name.
type head struct {
	name   table.Name
	branch string
}

func headOf(name table.Name, point timetravel.Point) (_ head, ok bool) {
	if point.Ref == "main" {
		point.Ref = ""
	}
	return head{name, point.Ref}, point.Kind == timetravel.Latest || point.Kind == timetravel.Ref
}

func (h head) point() timetravel.Point {
	if h.branch == "" {
		return timetravel.Point{}
	}
	return timetravel.Point{Kind: timetravel.Ref, Ref: h.branch}
}

func newTransaction(catalog table.Catalog, options table.TxOptions) *transaction {
	return &transaction{
		TxOptions: options, catalog: catalog,
		entries: map[table.Name]table.Entry{}, pins: map[pin]table.Snapshot{}, reads: map[head][]domain.Domain{},
	}
}

func (t *transaction) lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	for _, w := range t.writes {
		if !w.created {
			continue
		}
		if full, err := t.qualified(ctx, name); err != nil || strings.EqualFold(full.String(), w.name.String()) {
			return table.Entry{Name: w.name}, err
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
	h, moves := headOf(entry.Name, point)
	if w := t.writeTo(h); w != nil && moves && (point.Kind == timetravel.Latest || w.kind == table.Iceberg) {
		snapshot, err := t.current(ctx, w)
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
		if moves && h.branch == "" && point.Kind == timetravel.Ref { // one version, by either name
			_, snapshot, err = t.resolve(ctx, name, timetravel.Point{})
			return entry, snapshot, err
		}
		t.pins[key] = snapshot
	}
	if !moves || t.ReadOnly && !t.Serializable {
		return entry, t.pins[key], nil
	}
	return entry, t.watch(h, t.pins[key]), nil
}

// current returns a table with the transaction's changes so far.
func (t *transaction) current(ctx context.Context, w *write) (watched, error) {
	snapshot, err := w.Snapshot(ctx)
	if err != nil {
		return watched{}, onTable(w.name, err)
	}
	return t.watch(w.head, snapshot), nil
}

func (t *transaction) watch(h head, snapshot table.Snapshot) watched {
	kind := snapshot.Definition().Type
	return watched{snapshot, func(read domain.Domain) error { return t.note(h, kind, read) }}
}

// note records rows that were read, for the commit to check if it writes their table. That makes a
// transaction on one table serializable. Nothing could check a second table at the same instant.
func (t *transaction) note(h head, kind table.Type, read domain.Domain) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, known := t.reads[h]; t.Serializable && !known {
		if kind == table.Hive {
			return errs.Unsupportedf("the isolation level SERIALIZABLE on the Hive table %s, which has no versions,", h.name)
		}
		for other := range t.reads {
			return errs.Unsupportedf("a SERIALIZABLE transaction that uses a second table (%s, after %s; REPEATABLE READ allows it)", h.name, other.name)
		}
	}
	if reads := t.reads[h]; !slices.ContainsFunc(reads, domain.Domain.IsAll) {
		t.reads[h] = append(reads, read)
	}
	return nil
}

// readsOf returns what was read of a table.
func (t *transaction) readsOf(h head) []domain.Domain {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.reads[h]), domain.Domain.IsNone)
}

// onTable makes sure that err names the table.
func onTable(name table.Name, err error) error {
	if err == nil || strings.Contains(err.Error(), "table "+name.String()) {
		return err
	}
	return fmt.Errorf("table %s: %w", name, err)
}
