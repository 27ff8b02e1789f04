package lakesql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"io"
	"iter"
	"math"
	"reflect"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// rows hands out a result's pages a row at a time.
type rows struct {
	ctx    context.Context
	cancel context.CancelFunc
	finish func(rows int64, err error) // nil once closed
	source page.Source
	fields []page.Field
	names  []string
	cells  []govalue.Column

	page               *page.Page
	row, end           int
	returned, affected int64
	lastID             int64
	failure            error
}

var (
	_ driver.RowsColumnTypeDatabaseTypeName = (*rows)(nil)
	_ driver.RowsColumnTypeLength           = (*rows)(nil)
	_ driver.RowsColumnTypeNullable         = (*rows)(nil)
	_ driver.RowsColumnTypePrecisionScale   = (*rows)(nil)
	_ driver.RowsColumnTypeScanType         = (*rows)(nil)
)

func newRows(ctx context.Context, cancel context.CancelFunc, result *table.Result, finish func(int64, error)) *rows {
	return &rows{
		ctx: ctx, cancel: cancel, finish: finish, source: result.Rows, affected: result.Affected, lastID: result.LastID,
		fields: result.Columns, names: page.Names(result.Columns), cells: govalue.Columns(result.Columns),
	}
}

func (r *rows) Columns() []string { return r.names }

func (r *rows) Next(dest []driver.Value) error {
	if err := r.advance(govalue.Lasting); err != nil {
		return err
	}
	for i := range dest {
		dest[i] = r.cells[i].Value(r.row)
	}
	return nil
}

// advance moves to the next row, converting a whole page when it enters one.
func (r *rows) advance(lifetime govalue.Lifetime) error {
	r.row++
	for r.row >= r.end {
		if err := r.nextPage(); err != nil {
			return err
		}
		for i := range r.cells {
			r.cells[i].Load(r.page.Blocks[i], lifetime)
		}
		r.row, r.end = 0, r.page.Len
	}
	r.returned++
	return nil
}

// nextPage returns io.EOF only at the true end: database/sql takes that for success.
func (r *rows) nextPage() (err error) {
	if r.failure != nil {
		return r.failure
	}
	if r.page, err = r.source.Next(r.ctx); err == nil || err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure
		return err
	}
	r.failure = page.NotEOF(err)
	return r.failure
}

func (r *rows) Close() error {
	if r.finish == nil {
		return nil
	}
	err := r.source.Close()
	r.cancel()
	r.finish(max(r.returned, r.affected), r.failure)
	r.finish = nil
	return err
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string { return typeName(r.fields[i].Type) }

func typeName(t *page.Type) string { return strings.ToUpper(t.Kind.String()) }

func (r *rows) ColumnTypeLength(i int) (int64, bool) {
	switch t := r.fields[i].Type; {
	case t.IsText() && t.Precision > 0:
		return int64(t.Precision), true
	case t.IsText() || t.Kind == page.Varbinary:
		return math.MaxInt64, true
	}
	return 0, false
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) { return !r.fields[i].NotNull, true }

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	switch t := r.fields[i].Type; t.Kind {
	case page.Decimal, page.Time, page.Timestamp, page.TimestampTZ:
		return int64(t.Precision), int64(t.Scale), true
	}
	return 0, 0, false
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type { return r.cells[i].GoType() }

// Into returns a destination for Scan that puts an ARRAY, MAP, ROW or JSON value into the slice, map
// or struct that dst points to. A ROW's field goes to the struct field with that db or json tag, or
// else with that name, so that zip_code fills ZipCode. NULL gives the zero value.
func Into(dst any) sql.Scanner { return govalue.Into(dst) }

// Nested holds an ARRAY, MAP, ROW or JSON value as a T, for a field of a struct that sqlx or an ORM
// fills. It scans as Into does, and is also an argument.
type Nested[T any] struct{ V T }

// Scan implements sql.Scanner.
func (n *Nested[T]) Scan(src any) error { return Into(&n.V).Scan(src) }

// Value implements driver.Valuer. It gives JSON text, or nil for a nil pointer, slice or map.
func (n Nested[T]) Value() (driver.Value, error) { return govalue.JSON(n.V) }

// A Querier is a *sql.DB, *sql.Conn or *sql.Tx of this driver.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A Batch is some consecutive rows of a result, held column by column. It is valid, as are the
// slices that Column returns, until the loop over Batches moves on.
type Batch struct {
	fields []page.Field
	page   page.Page
	cells  []govalue.Column
}

// Len returns the number of rows, which is at least 1.
func (b *Batch) Len() int { return b.page.Len }

// Names returns the names of the columns.
func (b *Batch) Names() []string { return page.Names(b.fields) }

// TypeName returns the type of column i, as sql.ColumnType.DatabaseTypeName does.
func (b *Batch) TypeName(i int) string { return typeName(b.fields[i].Type) }

// Column returns column i of a batch. T must be the type that Rows gives for the column.
// nulls is nil if no row is NULL; the value under a NULL is arbitrary. Do not change either slice.
// The strings, unlike the slice that holds them, may be kept.
func Column[T int64 | float64 | bool | string | []byte | time.Time](b *Batch, i int) (values []T, nulls []bool, err error) {
	if i < 0 || i >= len(b.cells) {
		return nil, nil, errs.New(errs.Invalid, "there is no column %d in a batch of %d", i, len(b.cells))
	}
	values, nulls, ok := govalue.Slice[T](&b.cells[i], b.page.Blocks[i])
	if !ok {
		return nil, nil, errs.New(errs.Invalid, "column %q is %s, which comes as %s, not as %s",
			b.fields[i].Name, b.TypeName(i), b.cells[i].GoType(), reflect.TypeFor[T]())
	}
	return values, nulls, nil
}

// Batches runs a query and yields its rows in batches, which spares the cost that Rows has for each
// value. After an error it yields nothing more. Leaving the loop stops the query.
func Batches(ctx context.Context, db Querier, query string, args ...any) iter.Seq2[*Batch, error] {
	return func(yield func(*Batch, error) bool) {
		if err := eachBatch(ctx, db, query, args, yield); err != nil {
			yield(nil, err)
		}
	}
}

func eachBatch(ctx context.Context, db Querier, query string, args []any, yield func(*Batch, error) bool) error {
	result, err := db.QueryContext(context.WithValue(ctx, batchesKey{}, true), query, args...)
	if err != nil {
		return err
	}
	defer result.Close()
	for result.Next() {
		var batch *Batch
		if err := result.Scan(&batch); err != nil {
			return err
		}
		if !yield(batch, nil) {
			return nil
		}
	}
	return result.Err()
}

// batchesKey marks the context of a query whose pages are to pass through database/sql whole.
type batchesKey struct{}

// batchRows has one row for each page, with a *Batch as its only value.
type batchRows struct {
	rows  *rows
	batch Batch
}

func (*batchRows) Columns() []string { return []string{"batch"} }
func (b *batchRows) Close() error    { return b.rows.Close() }

// Next copies the page, because database/sql may close the source, on cancellation, while the caller reads.
func (b *batchRows) Next(dest []driver.Value) error {
	r := b.rows
	if err := r.nextPage(); err != nil {
		return err
	}
	r.returned += int64(r.page.Len)
	b.batch.fields, b.batch.cells = r.fields, r.cells
	b.batch.page.Copy(r.page)
	dest[0] = &b.batch
	return nil
}
