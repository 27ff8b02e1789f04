package laketest

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/lakesql/lakesql/internal/bulk"
	"github.com/lakesql/lakesql/internal/govalue"
)

// TableType is a table format.
type TableType string

// The table formats.
const (
	Delta   TableType = "delta"
	Iceberg TableType = "iceberg"
	Hive    TableType = "hive"
)

// Create makes a table whose first version holds rows: a slice, perhaps empty, of structs, of
// pointers to them, or of maps from names to values. A name may be "schema.table", and the schema is made if need be.
//
// Each exported field is a column, named by its lake, db, json or gorm tag, or else in snake case.
// Its type follows from the Go type, unless the lake tag gives one after a comma:
//
//	Total string    `lake:"total,decimal(12,2)"`
//	Day   time.Time `lake:",date"`
func (l *Lake) Create(name string, kind TableType, rows any, partitionedBy ...string) {
	l.t.Helper()
	fields, err := fieldsOf(rows)
	l.check("creating "+name, err)
	columns, err := declarations(fields, kind, 0)
	l.check("creating "+name, err)
	properties := "table_type = " + quote(string(kind), `'`)
	if len(partitionedBy) > 0 {
		keys := make([]string, len(partitionedBy))
		for i, key := range partitionedBy {
			keys[i] = quote(key, `'`)
		}
		properties += ", partitioned_by = ARRAY[" + strings.Join(keys, ", ") + "]"
	}
	if schema, _, qualified := strings.Cut(name, "."); qualified {
		l.Run("CREATE SCHEMA IF NOT EXISTS " + quote(schema, `"`))
	}
	create := fmt.Sprintf("CREATE TABLE %s (%s) WITH (%s)", quoteName(name), columns, properties)
	l.check("creating "+name, l.commit(name, rows, create))
}

// Append makes a new version of a table, with rows added. They are as for Create, and a field
// that the table lacks becomes a new column.
func (l *Lake) Append(name string, rows any) {
	l.t.Helper()
	l.check("writing to "+name, l.write(name, rows))
}

// Replace makes a new version of a Delta or Iceberg table, which holds only rows.
func (l *Lake) Replace(name string, rows any) {
	l.t.Helper()
	l.check("writing to "+name, l.write(name, rows, "DELETE FROM "+quoteName(name)))
}

// Version returns what FOR VERSION AS OF takes for the newest version of a table: a Delta table's
// version, or an Iceberg table's snapshot id.
func (l *Lake) Version(name string) (version int64) {
	l.t.Helper()
	ctx := l.t.Context()
	err := l.DB.QueryRowContext(ctx, "SELECT snapshot_id FROM "+quoteName(name+"$refs")+" WHERE name = 'main'").Scan(&version)
	if err != nil {
		err = l.DB.QueryRowContext(ctx, "SELECT max(version) FROM "+quoteName(name+"$history")).Scan(&version)
	}
	l.check("finding the version of "+name, err)
	return version
}

func (l *Lake) write(name string, rows any, first ...string) error {
	fields, err := fieldsOf(rows)
	if err != nil {
		return err
	}
	target, _, err := bulk.Describe(l.t.Context(), l.DB, nameOf(name))
	if err != nil {
		return err
	}
	for _, field := range fields {
		if field.Column(target.Columns) < 0 {
			column, err := declarations([]govalue.Field{field}, TableType(target.Type), 0)
			if err != nil {
				return err
			}
			first = append(first, "ALTER TABLE "+quoteName(name)+" ADD COLUMN "+column)
		}
	}
	return l.commit(name, rows, first...)
}

// commit runs the first statements and inserts rows, all as one version.
func (l *Lake) commit(name string, rows any, first ...string) error {
	tx, err := l.DB.BeginTx(l.t.Context(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	for _, statement := range first {
		if _, err := tx.ExecContext(l.t.Context(), statement); err != nil {
			return err
		}
	}
	if _, err := bulk.Insert(l.t.Context(), tx, nameOf(name), bulk.Slice(reflect.ValueOf(rows))); err != nil {
		return err
	}
	return tx.Commit()
}

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

func nameOf(name string) bulk.Name { return strings.SplitN(name, ".", 2) }

func quoteName(name string) string { return nameOf(name).SQL() }
