package lakesql

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var tableTypes = []string{"delta", "iceberg", "hive"}

func openDB(t testing.TB, config Config) (*sql.DB, *connector) {
	t.Helper()
	c, err := newConnector(config)
	if err != nil {
		t.Fatal(err)
	}
	db := sql.OpenDB(c)
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
		if held := c.env.Reserved(); held != 0 {
			t.Errorf("%d bytes are still reserved", held)
		}
	})
	return db, c
}

func openDSN(t testing.TB, dsn string) *sql.DB {
	t.Helper()
	config, err := ParseDSN(dsn)
	if err != nil {
		t.Fatal(err)
	}
	db, _ := openDB(t, config)
	return db
}

type execer interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

func run(t testing.TB, db execer, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}

// answer spells a result with commas between the values and semicolons between the rows.
func answer(ctx context.Context, db Querier, query string, args ...any) (string, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return "", err
	}
	cells := make([]any, len(names))
	for i := range cells {
		cells[i] = new(any)
	}
	var lines []string
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return "", err
		}
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = fmt.Sprint(*cell.(*any))
		}
		lines = append(lines, strings.Join(texts, ","))
	}
	return strings.Join(lines, ";"), rows.Err()
}

func expect(t testing.TB, db Querier, want, query string, args ...any) {
	t.Helper()
	if got, err := answer(t.Context(), db, query, args...); got != want || err != nil {
		t.Errorf("%s\n got %q, %v\nwant %q", query, got, err, want)
	}
}

// numbers is a query of the column n, from 0 up to a multiple of 1000.
func numbers(count int) string {
	return fmt.Sprintf("(SELECT a * 1000 + b AS n FROM UNNEST(sequence(0, %d)) x (a), UNNEST(sequence(0, 999)) y (b))", count/1000-1)
}
