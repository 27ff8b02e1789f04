// Package metastore is the contract of a catalog service, the registry of those that are linked,
// and the cache that wraps them all.
package metastore

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// A Directory is what every catalog service offers. It is safe for concurrent use. What it
// returns is shared through a cache, so nobody changes it.
//
// A missing schema is errs.SchemaNotFound, a missing table errs.TableNotFound, and a name that is
// taken errs.AlreadyExists. A change whose request may have arrived is errs.CommitUnknown.
type Directory interface {
	Schemas(ctx context.Context) ([]string, error)
	Tables(ctx context.Context, schema string) ([]table.Listed, error)
	CreateSchema(ctx context.Context, schema *Schema) error
	// DropSchema forgets a schema that has no tables.
	DropSchema(ctx context.Context, name string) error
	Close() error
}

// A Client is a service that keeps a record of each table in Hive's shape.
type Client interface {
	Directory
	Schema(ctx context.Context, name string) (*Schema, error)
	Table(ctx context.Context, schema, name string) (*Table, error)

	// PartitionNames returns every partition of t, escaped as in "day=2024-01-01/tag=a%2Fb".
	PartitionNames(ctx context.Context, t *Table) ([]string, error)
	// Partitions returns the named partitions in any order, without those that are gone.
	Partitions(ctx context.Context, t *Table, names []string) ([]*Partition, error)
	// ColumnStats returns what is known of t's columns, by lower-case name: one map for the table
	// if partitions is empty, else one for each of those partitions that has any.
	ColumnStats(ctx context.Context, t *Table, partitions []string) ([]map[string]ColumnStats, error)
	// WriteIDs says which writes to a transactional table have been committed.
	WriteIDs(ctx context.Context, t *Table) (*WriteIDs, error)

	CreateTable(ctx context.Context, t *Table) error
	// DropTable forgets t and its partitions. It leaves the files to the caller.
	DropTable(ctx context.Context, t *Table) error
	// AlterTable changes a table atomically, or fails with errs.Conflict and changes nothing.
	AlterTable(ctx context.Context, t *Table, change Change) error
	// AlterPartition applies change.Set to the parameters of a partition.
	AlterPartition(ctx context.Context, t *Table, p *Partition, change Change) error
	// AddPartitions registers partitions, passing over those that are there already.
	AddPartitions(ctx context.Context, t *Table, partitions []*Partition) error
}

// A Native is a service that opens its tables itself, as an Iceberg REST catalog does.
type Native interface {
	Directory
	// Open returns the table, and its name as the service spells it.
	Open(ctx context.Context, name table.Name) (table.Entry, error)
	Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error)
	Drop(ctx context.Context, name table.Name) error
}

// A Renamer is a service that can rename its tables and views. Their files stay where they are.
type Renamer interface {
	Rename(ctx context.Context, from, to table.Name) error
}

// A PartitionFinder is a Client that is slow to name all of a table's partitions.
type PartitionFinder interface {
	// FindPartitions is PartitionNames, but may leave out a partition with a key outside that key's set.
	FindPartitions(ctx context.Context, t *Table, keys []domain.Set) ([]string, error)
}

// A ViewKeeper is a Native that has views.
type ViewKeeper interface {
	CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error
	DropView(ctx context.Context, name table.Name) error
}

// A JointCommitter is a Native that may be able to commit to several tables as one.
type JointCommitter interface {
	CheckTogether(ctx context.Context) error
	CommitTogether(ctx context.Context, writers []table.Writer) error
}

// A Schema is a database or namespace.
type Schema struct {
	Name     string
	Location string // where new tables go; may be empty
}

// The values of Table.Type.
const (
	ManagedTable  = "MANAGED_TABLE"
	ExternalTable = "EXTERNAL_TABLE"
	VirtualView   = "VIRTUAL_VIEW"
)

// Keys of Table.Parameters.
const (
	TableTypeKey        = "table_type"
	ProviderKey         = "spark.sql.sources.provider"
	AccurateStatsKey    = "COLUMN_STATS_ACCURATE"
	MetadataKey         = "metadata_location"
	PreviousMetadataKey = "previous_metadata_location"
)

// A Table is a table or view as the service records it.
type Table struct {
	Schema, Name  string
	Type          string
	Storage       Storage
	PartitionKeys []Column
	Parameters    map[string]string
	ViewText      string // the view's original text
	Created       string // when, in the service's own spelling; empty if it does not say
}

// String returns the qualified name.
func (t *Table) String() string { return t.Schema + "." + t.Name }

// IsExternal reports whether the table's files are meant to outlive its record. Hive 4 turns a managed table
// into an external one that is purged.
func (t *Table) IsExternal() bool {
	external := t.Type != ManagedTable || strings.EqualFold(t.Parameters["EXTERNAL"], "true")
	return external && !strings.EqualFold(t.Parameters["external.table.purge"], "true")
}

// MakeExternal marks a new record.
func (t *Table) MakeExternal() { t.Type, t.Parameters["EXTERNAL"] = ExternalTable, "TRUE" }

// A Column has a type in Hive's spelling.
type Column struct {
	Name, Type, Comment string
}

// Storage says where the files of a table or partition are, and how they are laid out.
type Storage struct {
	Classes
	Location        string
	Columns         []Column
	SerDeParameters map[string]string
	BucketColumns   []string
	BucketCount     int // not above zero if there are no buckets
	Sorted          bool
	Subfolders      bool // the files in subfolders count too
}

// A Partition is one registered partition of a Hive table.
type Partition struct {
	Values     []string // not escaped
	Storage    Storage
	Parameters map[string]string
}

// A Change is what AlterTable does to a table.
type Change struct {
	// Expect holds parameters that must still have these values, such as MetadataKey.
	Expect map[string]string
	// Set holds the parameters to set; an empty value removes one.
	Set map[string]string
	// Columns, if not nil, replaces the data columns.
	Columns []Column
	// ExpectColumns, if not nil, must still be the data columns.
	ExpectColumns []Column
	// ViewText, if not empty, replaces a view's original text.
	ViewText string
}

// DistrustStats is the Change that withdraws a record's claim that its statistics are exact.
func DistrustStats() Change { return Change{Set: map[string]string{AccurateStatsKey: ""}} }

// Check returns errs.Conflict unless t is as c expects.
func (c Change) Check(t *Table) error {
	for key, want := range c.Expect {
		if t.Parameters[key] != want {
			return errs.New(errs.Conflict, "another writer changed the %s of table %s", key, t)
		}
	}
	if c.ExpectColumns != nil && !slices.Equal(c.ExpectColumns, t.Storage.Columns) {
		return errs.New(errs.Conflict, "another writer changed the columns of table %s", t)
	}
	return nil
}

// Apply returns a copy of parameters with c.Set applied.
func (c Change) Apply(parameters map[string]string) map[string]string {
	changed := make(map[string]string, len(parameters)+len(c.Set))
	maps.Copy(changed, parameters)
	for key, value := range c.Set {
		if value == "" {
			delete(changed, key)
		} else {
			changed[key] = value
		}
	}
	return changed
}

// Format tells the formats apart by the properties that Spark, Trino and Athena register.
func (t *Table) Format() table.Type {
	for _, key := range []string{TableTypeKey, ProviderKey} {
		if f := table.Type(strings.ToLower(t.Parameters[key])); f == table.Iceberg || f == table.Delta {
			return f
		}
	}
	if strings.EqualFold(t.Parameters["classification"], string(table.Delta)) {
		return table.Delta
	}
	return table.Hive
}

// NoSchema reports a schema that does not exist.
func NoSchema(name string) error {
	return errs.New(errs.SchemaNotFound, "schema %q does not exist", name)
}

// NoTable reports a table that does not exist.
func NoTable(schema, name string) error {
	return errs.New(errs.TableNotFound, "table %q does not exist", schema+"."+name)
}

// SchemaExists reports a schema's name that is taken.
func SchemaExists(name string) error {
	return errs.New(errs.AlreadyExists, "schema %q already exists", name)
}

// TableExists reports a table's name that is taken.
func TableExists(schema, name string) error {
	return errs.New(errs.AlreadyExists, "table %q already exists", schema+"."+name)
}
