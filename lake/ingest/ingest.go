// Package ingest appends a program's own rows to a table, without spelling them as SQL.
//
//	result, err := ingest.Append(ctx, db, "sales.orders", orders)
//
// Each call is one INSERT, so defaults, keys and checks apply, and a sql.Tx may hold several. A
// table's name is split at its dots; put a part that holds one in double quotes.
package ingest

import (
	"context"
	"database/sql"
	"iter"
	"reflect"

	"github.com/lakesql/lakesql/internal/bulk"
	"github.com/lakesql/lakesql/internal/table"
)

// A DB is a sql.DB, sql.Conn or sql.Tx of the lake driver.
type DB interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// A Result is what an append came to.
type Result struct {
	Rows int64
	Commit
}

// Append adds rows in one commit. T is a struct, a pointer to one, or a map from column names to values.
//
// A field fills the column of its name: that of its lake, db, json or gorm tag, or else its own,
// whatever the case and underscores. A field without a column is an error, and a column without a
// field gets its default. So does an identity column whose field is zero.
func Append[T any](ctx context.Context, db DB, tableName string, rows []T) (Result, error) {
	return insert(ctx, db, tableName, bulk.Slice(reflect.ValueOf(rows)))
}

// AppendSeq is Append for structs that need not all be in memory.
func AppendSeq[T any](ctx context.Context, db DB, tableName string, rows iter.Seq[T]) (Result, error) {
	return AppendSeq2(ctx, db, tableName, func(yield func(T, error) bool) {
		rows(func(row T) bool { return yield(row, nil) })
	})
}

// AppendSeq2 is AppendSeq for a source that can fail. If it does, no row is added.
func AppendSeq2[T any](ctx context.Context, db DB, tableName string, rows iter.Seq2[T, error]) (Result, error) {
	return run(ctx, tableName, func(ctx context.Context, name bulk.Name) (int64, error) { return bulk.Stream(ctx, db, name, rows) })
}

// A Column is one column's values for all of the rows.
type Column struct{ column bulk.Column }

// ColumnOf names values. nulls marks the rows that are NULL, and may be nil.
func ColumnOf[T any](name string, values []T, nulls []bool) Column {
	return Column{bulk.Column{Name: name, Values: reflect.ValueOf(values), Nulls: nulls}}
}

// AppendColumns is Append for columns of one length.
func AppendColumns(ctx context.Context, db DB, tableName string, columns ...Column) (Result, error) {
	given := make([]bulk.Column, len(columns))
	for i, c := range columns {
		given[i] = c.column
	}
	return insert(ctx, db, tableName, bulk.Columns(given))
}

func insert(ctx context.Context, db DB, tableName string, rows table.Rows) (Result, error) {
	return run(ctx, tableName, func(ctx context.Context, name bulk.Name) (int64, error) { return bulk.Insert(ctx, db, name, rows) })
}

func run(ctx context.Context, tableName string, statement func(context.Context, bulk.Name) (int64, error)) (Result, error) {
	ctx, commit := WithCommit(ctx)
	name, err := bulk.ParseName(tableName)
	var rows int64
	if err == nil {
		rows, err = statement(ctx, name)
	}
	return Result{rows, commit()}, err
}
