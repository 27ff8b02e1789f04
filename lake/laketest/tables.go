package laketest

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"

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

// rowsPerInsert keeps each statement far below the limit on SQL's length.
const rowsPerInsert = 1000

// Create makes a table whose first version holds rows: a slice, perhaps empty, of structs or of
// pointers to them. A name may be "schema.table", and the schema is made if need be.
//
// Each exported field is a column, named by its lake, db or json tag, or else in snake case.
// Its type follows from the Go type, unless the lake tag gives one after a comma:
//
//	Total string    `lake:"total,decimal(12,2)"`
//	Day   time.Time `lake:",date"`
func (l *Lake) Create(name string, kind TableType, rows any, partitionedBy ...string) {
	l.t.Helper()
	records, fields, err := recordsOf(rows)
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
	l.check("creating "+name, l.commit(create, name, records, fields))
}

// Append makes a new version of a table, with rows added. They are as for Create.
func (l *Lake) Append(name string, rows any) {
	l.t.Helper()
	l.write("", name, rows)
}

// Replace makes a new version of a Delta or Iceberg table, which holds only rows.
func (l *Lake) Replace(name string, rows any) {
	l.t.Helper()
	l.write("DELETE FROM "+quoteName(name), name, rows)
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

func (l *Lake) write(first, name string, rows any) {
	l.t.Helper()
	records, fields, err := recordsOf(rows)
	if err == nil {
		err = l.commit(first, name, records, fields)
	}
	l.check("writing to "+name, err)
}

// commit runs first, if it is not empty, and inserts records, all as one version.
func (l *Lake) commit(first, name string, records []reflect.Value, fields []govalue.Field) error {
	tx, err := l.DB.BeginTx(l.t.Context(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only after Commit
	if first != "" {
		if _, err := tx.ExecContext(l.t.Context(), first); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(records, rowsPerInsert) {
		if err := l.insert(tx, name, some, fields); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (l *Lake) insert(tx *sql.Tx, name string, records []reflect.Value, fields []govalue.Field) error {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = quote(field.Name, `"`)
	}
	var args []any
	for _, record := range records {
		for _, field := range fields {
			args = append(args, field.Of(record))
		}
	}
	row := "(?" + strings.Repeat(", ?", len(fields)-1) + ")"
	statement := fmt.Sprintf("INSERT INTO %s (%s) VALUES %s%s",
		quoteName(name), strings.Join(names, ", "), row, strings.Repeat(", "+row, len(records)-1))
	_, err := tx.ExecContext(l.t.Context(), statement, args...)
	return err
}

func recordsOf(rows any) (records []reflect.Value, fields []govalue.Field, err error) {
	slice := reflect.ValueOf(rows)
	if slice.Kind() == reflect.Slice && govalue.IsRecord(pointee(slice.Type().Elem())) {
		fields = govalue.Fields(pointee(slice.Type().Elem()))
	}
	if len(fields) == 0 {
		return nil, nil, fmt.Errorf("rows must be a slice of structs with exported fields, not %T", rows)
	}
	for i := range slice.Len() {
		if records = append(records, reflect.Indirect(slice.Index(i))); !records[i].IsValid() {
			return nil, nil, fmt.Errorf("row %d is nil", i)
		}
	}
	return records, fields, nil
}

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

func quoteName(name string) string {
	if schema, table, qualified := strings.Cut(name, "."); qualified {
		return quote(schema, `"`) + "." + quote(table, `"`)
	}
	return quote(name, `"`)
}
