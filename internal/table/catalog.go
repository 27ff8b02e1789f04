// Package table holds the contracts between the driver, the SQL engine, the table formats and the
// file readers. Table formats describe files; one scan reads them; the engine sees only pages.
package table

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/timetravel"
)

// OpenRequest asks lake.Open for a catalog, which it returns without any I/O.
type OpenRequest struct {
	Env   *env.Env
	Store *storage.Store
	// Location is the DSN without its options: a cleaned, absolute storage location, or a catalog's
	// URL, such as thrift://a:9083,b:9083, as it was typed.
	Location string
}

// A Name is a table's, as the user typed it but without "@v4" or "$history". It matches in any case.
// An empty Schema is the default one.
type Name struct{ Schema, Table string }

func (n Name) String() string {
	if n.Schema == "" {
		return n.Table
	}
	return n.Schema + "." + n.Table
}

// A Catalog finds tables. It is safe for concurrent use. What is missing is errs.TableNotFound or
// errs.SchemaNotFound, with near matches, and what is in the way is errs.AlreadyExists.
type Catalog interface {
	// Name is the first part of a three-part name.
	Name() string
	// DefaultSchema is the name under which an empty Name.Schema is listed.
	DefaultSchema(context.Context) (string, error)
	Ping(context.Context) error
	Schemas(context.Context) ([]string, error)
	Tables(ctx context.Context, schema string) ([]Listed, error)
	Lookup(context.Context, Name) (Entry, error)

	CreateSchema(ctx context.Context, schema, location string) error
	// DropSchema refuses a schema that has tables.
	DropSchema(ctx context.Context, schema string) error
	// Create returns a Writer whose Commit makes the table, with whatever was inserted.
	Create(context.Context, Name, Definition) (Writer, error)
	// Drop refuses a view, and DropView a table.
	Drop(context.Context, Name) error
	// Rename takes a table or a view.
	Rename(ctx context.Context, from, to Name) error
	// CreateView replaces a view of that name if asked to, but never a table.
	CreateView(ctx context.Context, name Name, view View, replace bool) error
	DropView(context.Context, Name) error

	// CheckTogether says why tables of the given types cannot be committed as one, if they cannot.
	CheckTogether(context.Context, ...Type) error
	// CommitTogether is Commit for all of the writers or for none.
	CommitTogether(context.Context, []Writer) error
	Files
	io.Closer
}

// Listed is a line of SHOW TABLES.
type Listed struct {
	Name   string
	IsView bool
	// Open, if set, is Lookup without the search, which in a folder would list all the tables again for each.
	Open func(context.Context) (Entry, error)
}

// An Entry is a table or a view.
type Entry struct {
	Name  Name // as the catalog spells it, schema included: one table has one such name
	Table Table
	View  *View
}

// A View is a stored query in Trino's SQL.
type View struct {
	SQL             string
	Catalog, Schema string       // what its unqualified names refer to
	Columns         []ViewColumn // as they were when the view was made
	Comment         string
}

// A ViewColumn has its type in Trino's spelling.
type ViewColumn struct {
	Name, Type string
	Of         *page.Type `json:"-"` // the type itself, for CreateView
}

// A Table has versions. It serves one statement or transaction.
type Table interface {
	// Snapshot checks the store for commits each time. A missing version is errs.VersionNotFound.
	Snapshot(context.Context, timetravel.Point) (Snapshot, error)
}

// Type is a table format.
type Type string

// The table formats, as table_type spells them.
const (
	Delta   Type = "delta"
	Iceberg Type = "iceberg"
	Hive    Type = "hive"
)

// A Definition is what CREATE TABLE says, and what SHOW CREATE TABLE shows.
type Definition struct {
	Type    Type         // empty for a metadata table
	Columns []page.Field // partition columns included
	Format  Format       // for Create, empty means Parquet
	// Partitioning is column names or, for Iceberg, also transforms as Trino spells them: day(ts), bucket(id, 16).
	Partitioning []string
	Location     string // for Create, empty means the catalog's choice
	Comment      string
	// Properties are the other entries of WITH, such as checkpoint_interval, as text.
	// Create refuses one that it does not know.
	Properties map[string]string
	Rules

	// What follows is not for Create.
	ID          string       // tells the table from another that had or will have its name; empty if there is none
	Version     Known[int64] // as FOR VERSION AS OF takes it
	SortedBy    []SortKey    // the order that OPTIMIZE keeps
	ClusteredBy []string     // the columns by whose Z-order it does so otherwise
	Inferred    bool         // the columns' types were worked out from the values of CSV or JSON files
	Blank       []string     // the columns that had no value to go by
}
