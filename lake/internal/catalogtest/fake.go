package catalogtest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const fakeScheme = "fake"

// fakes holds each *Metastore by its location.
var fakes sync.Map

func init() {
	metastore.Register(func(request table.OpenRequest) (metastore.Service, error) {
		found, _ := fakes.Load(request.Location)
		return metastore.Service{Client: found.(*Metastore)}, nil
	}, fakeScheme)
}

// A Metastore serves the records that a test adds, all in the schema "default", and notes its calls.
// It takes new tables and partitions, and drops.
type Metastore struct {
	metastore.Client
	DSN      string
	Location string // of the schema
	IDs      *metastore.WriteIDs

	mu         sync.Mutex
	tables     map[string]*metastore.Table
	partitions map[string]map[string]*metastore.Partition
	calls      []string
}

// NewMetastore returns one with no tables.
func NewMetastore(t testing.TB) *Metastore {
	m := &Metastore{DSN: fakeScheme + "://" + FreshName(), tables: map[string]*metastore.Table{}, partitions: map[string]map[string]*metastore.Partition{}}
	fakes.Store(m.DSN, m)
	t.Cleanup(func() { fakes.Delete(m.DSN) })
	return m
}

// Columns reads "id int; name string".
func Columns(text string) (columns []metastore.Column) {
	for column := range strings.SplitSeq(text, ";") {
		if name, typeName, ok := strings.Cut(strings.TrimSpace(column), " "); ok {
			columns = append(columns, metastore.Column{Name: name, Type: typeName})
		}
	}
	return columns
}

// AddTable returns the new record, which a test may change while no query runs. format is a key of
// metastore.StorageFormats, and the columns and keys are spelt as for Columns.
func (m *Metastore) AddTable(name, location, format, columns, keys string) *metastore.Table {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tables[name] = &metastore.Table{
		Schema: "default", Name: name, Type: metastore.ExternalTable, PartitionKeys: Columns(keys), Parameters: map[string]string{},
		Storage: metastore.Storage{Classes: metastore.StorageFormats[format], Location: location, Columns: Columns(columns)},
	}
	m.partitions[name] = map[string]*metastore.Partition{}
	return m.tables[name]
}

// AddPartition returns the new record, which starts out like the table's.
func (m *Metastore) AddPartition(t *metastore.Table, values ...string) *metastore.Partition {
	m.mu.Lock()
	defer m.mu.Unlock()
	name, p := metastore.PartitionName(t.PartitionKeys, values), &metastore.Partition{Values: values, Storage: t.Storage}
	p.Storage.Location += "/" + name
	m.partitions[t.Name][name] = p
	return p
}

// Calls returns and forgets the calls so far, as in "table names 10 20", where a number is a batch of partitions.
func (m *Metastore) Calls() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	calls := strings.Join(m.calls, " ")
	m.calls = nil
	return calls
}

func (m *Metastore) note(call string) (unlock func()) {
	m.mu.Lock()
	m.calls = append(m.calls, call)
	return m.mu.Unlock
}

// Close implements metastore.Client.
func (*Metastore) Close() error { return nil }

// Schemas implements metastore.Client.
func (*Metastore) Schemas(context.Context) ([]string, error) { return []string{"default"}, nil }

// Tables implements metastore.Client.
func (m *Metastore) Tables(context.Context, string) (tables []table.Listed, _ error) {
	defer m.note("tables")()
	for name := range m.tables {
		tables = append(tables, table.Listed{Name: name})
	}
	return tables, nil
}

// Table implements metastore.Client.
func (m *Metastore) Table(_ context.Context, schema, name string) (*metastore.Table, error) {
	defer m.note("table")()
	if m.tables[name] == nil {
		return nil, metastore.NoTable(schema, name)
	}
	copied := *m.tables[name]
	copied.Parameters = maps.Clone(copied.Parameters)
	return &copied, nil
}

// PartitionNames implements metastore.Client.
func (m *Metastore) PartitionNames(_ context.Context, t *metastore.Table) ([]string, error) {
	defer m.note("names")()
	return slices.Sorted(maps.Keys(m.partitions[t.Name])), nil
}

// Partitions implements metastore.Client.
func (m *Metastore) Partitions(_ context.Context, t *metastore.Table, names []string) (partitions []*metastore.Partition, _ error) {
	defer m.note(fmt.Sprint(len(names)))()
	for _, name := range slices.Backward(names) {
		if p := m.partitions[t.Name][name]; p != nil {
			partitions = append(partitions, p)
		}
	}
	return partitions, nil
}

// ColumnStats implements metastore.Client.
func (*Metastore) ColumnStats(context.Context, *metastore.Table, []string) ([]map[string]metastore.ColumnStats, error) {
	return nil, nil
}

// WriteIDs implements metastore.Client.
func (m *Metastore) WriteIDs(context.Context, *metastore.Table) (*metastore.WriteIDs, error) {
	return m.IDs, nil
}

// Schema implements metastore.Client.
func (m *Metastore) Schema(_ context.Context, name string) (*metastore.Schema, error) {
	return &metastore.Schema{Name: name, Location: m.Location}, nil
}

// CreateTable implements metastore.Client.
func (m *Metastore) CreateTable(_ context.Context, t *metastore.Table) error {
	defer m.note("create")()
	m.tables[t.Name], m.partitions[t.Name] = t, map[string]*metastore.Partition{}
	return nil
}

// AddPartitions implements metastore.Client.
func (m *Metastore) AddPartitions(_ context.Context, t *metastore.Table, partitions []*metastore.Partition) error {
	defer m.note("add")()
	for _, p := range partitions {
		m.partitions[t.Name][metastore.PartitionName(t.PartitionKeys, p.Values)] = p
	}
	return nil
}

// DropTable implements metastore.Client.
func (m *Metastore) DropTable(_ context.Context, t *metastore.Table) error {
	defer m.note("drop")()
	delete(m.tables, t.Name)
	return nil
}
