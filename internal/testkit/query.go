package testkit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Querier is a *sql.DB, *sql.Conn or *sql.Tx.
type Querier interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Open returns a database that is closed with the test. The caller links the driver.
func Open(t testing.TB, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	Must(t, err)
	t.Cleanup(func() { Must(t, db.Close()) })
	return db
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Run runs statements, and returns the rows that the last affected.
func Run(t testing.TB, db Querier, statements ...string) (affected int64) {
	t.Helper()
	for _, statement := range statements {
		result, err := db.ExecContext(t.Context(), statement)
		if err == nil {
			affected, err = result.RowsAffected()
		}
		if err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	return affected
}

// Values returns a whole result as the driver gave it.
func Values(ctx context.Context, db Querier, query string, args ...any) (columns []*sql.ColumnType, values [][]any, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, nil, err
	}
	columns, err = rows.ColumnTypes()
	for err == nil && rows.Next() {
		row, targets := make([]any, len(columns)), make([]any, len(columns))
		for i := range row {
			targets[i] = &row[i]
		}
		values, err = append(values, row), rows.Scan(targets...)
	}
	return columns, values, errors.Join(err, rows.Err(), rows.Close())
}

// Rows returns each row of a result as in "1,a,NULL,2024-03-01".
func Rows(ctx context.Context, db Querier, query string, args ...any) (rows []string, err error) {
	_, values, err := Values(ctx, db, query, args...)
	for _, row := range values {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = spell(value)
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return rows, err
}

func spell(value any) string {
	switch v := value.(type) {
	case nil:
		return "NULL"
	case []byte:
		return string(v)
	case time.Time:
		return strings.TrimSuffix(v.Format(time.RFC3339Nano), "T00:00:00Z")
	}
	return fmt.Sprint(value)
}

// Text returns a result as in "1,a; 2,NULL". The rows of a query with no ORDER BY are sorted as text.
func Text(ctx context.Context, db Querier, query string, args ...any) (string, error) {
	rows, err := Rows(ctx, db, query, args...)
	if !IsOrdered(query) {
		slices.Sort(rows)
	}
	return strings.Join(rows, "; "), err
}

// IsOrdered reports whether a statement promises the order of its rows: it is SHOW, DESCRIBE or
// EXPLAIN, or has an ORDER BY outside all parentheses.
func IsOrdered(query string) bool {
	query = strings.ToUpper(strings.Join(strings.Fields(query), " "))
	if first, _, _ := strings.Cut(query, " "); slices.Contains([]string{"SHOW", "DESCRIBE", "EXPLAIN"}, first) {
		return true
	}
	depth, quoted := 0, false
	for i, c := range query {
		switch {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth == 0 && strings.HasPrefix(query[i:], "ORDER BY"):
			return true
		}
	}
	return false
}

// Want checks a query's rows, spelt as by Text.
func Want(t testing.TB, db Querier, query, want string, args ...any) {
	t.Helper()
	if got, err := Text(t.Context(), db, query, args...); err != nil || got != want {
		t.Errorf("%s\n got: %s (error: %v)\nwant: %s", query, got, err, want)
	}
}

// Fails checks that a statement gives an error as WantError describes.
func Fails(t testing.TB, db Querier, statement string, kind error, parts ...string) {
	t.Helper()
	_, _, err := Values(t.Context(), db, statement)
	if err == nil {
		t.Errorf("%s did not fail", statement)
		return
	}
	WantError(t, err, kind, parts...)
}

// WantError checks that err is of a kind, unless that is nil, and has all of parts in its text.
func WantError(t testing.TB, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got the error %v, want one of kind %v", err, kind)
		return
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}
