// Package testlake is what the tests of the table formats share: short ways to run SQL, and a store
// that can be watched, slowed and broken.
package testlake

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	_ "github.com/lakesql/lakesql" // the driver under test
)

// A DB fails its test when a statement does.
type DB struct {
	*sql.DB
	t testing.TB
}

// Open returns a DB that is closed with the test.
func Open(t testing.TB, dsn string) DB {
	t.Helper()
	db, err := sql.Open("lake", dsn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return DB{db, t}
}

// Run runs statements, and returns the rows that the last affected.
func (db DB) Run(statements ...string) (affected int64) {
	db.t.Helper()
	for _, statement := range statements {
		result, err := db.ExecContext(db.t.Context(), statement)
		if err == nil {
			affected, err = result.RowsAffected()
		}
		if err != nil {
			db.t.Fatalf("%s: %v", statement, err)
		}
	}
	return affected
}

// Rows returns a query's rows, sorted, each as its values with "|" between them.
func (db DB) Rows(query string) []string {
	db.t.Helper()
	rows, err := db.Try(query)
	if err != nil {
		db.t.Fatalf("%s: %v", query, err)
	}
	return rows
}

// Expect checks a query's rows, in any order.
func (db DB) Expect(query string, want ...string) {
	db.t.Helper()
	if got := db.Rows(query); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		db.t.Errorf("%s\n got %q\nwant %q", query, got, want)
	}
}

// Try is Rows for a statement that may fail.
func (db DB) Try(query string) (lines []string, err error) {
	rows, err := db.QueryContext(db.t.Context(), query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(cell)
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		texts := make([]string, len(cells))
		for i, c := range cells {
			texts[i] = fmt.Sprint(c)
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	slices.Sort(lines)
	return lines, rows.Err()
}

type cell struct{ text string }

func (c *cell) String() string { return c.text }

func (c *cell) Scan(value any) error {
	switch v := value.(type) {
	case nil:
		c.text = "NULL"
	case []byte:
		c.text = string(v)
	case time.Time:
		c.text = strings.TrimSuffix(v.UTC().Format("2006-01-02 15:04:05.999999"), " 00:00:00")
	default:
		c.text = fmt.Sprint(v)
	}
	return nil
}
