// Package orm_test runs the libraries that applications put over database/sql against the driver.
package orm_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
)

var (
	march  = time.Date(2024, 3, 1, 8, 30, 0, 123456000, time.UTC)
	tokyo  = time.FixedZone("", 9*3600)
	script = []string{
		`CREATE SCHEMA shop`,
		`CREATE TABLE customers (id bigint, name varchar, vip boolean, tags array(varchar), address row(city varchar, zip_code varchar))`,
		`INSERT INTO customers VALUES (1, 'Ada', true, ARRAY['early', 'vip'], ROW('Leeds', 'LS1')), (2, 'O''Neil 50%', false, NULL, NULL), (3, 'Cy\', NULL, ARRAY[], NULL)`,
		`CREATE TABLE orders (id bigint, customer_id bigint, status varchar, total decimal(10,2), weight real, day date, placed_at timestamp(6) with time zone, token varbinary)`,
		`INSERT INTO orders VALUES
			(10, 1, 'new', 12.50, 1.1, DATE '2024-03-01', TIMESTAMP '2024-03-01 08:30:00.123456 UTC', X'01ff'),
			(11, 1, 'paid', 99.99, 2.5, DATE '2024-03-02', TIMESTAMP '2024-03-02 09:00:00 UTC', NULL)`,
		`INSERT INTO orders VALUES (12, 2, 'paid', 5.00, NULL, DATE '2024-04-01', TIMESTAMP '2024-04-01 10:00:00 UTC', NULL)`,
		`CREATE TABLE shipments (region varchar, ship_no bigint)`,
		`INSERT INTO shipments VALUES ('eu', 1), ('us', 2)`,
		`CREATE TABLE boxes (id bigint, region varchar, ship_no bigint)`,
		`INSERT INTO boxes VALUES (1, 'eu', 1), (2, 'eu', 2), (3, 'us', 2), (4, 'us', 2)`,
	}
)

// openShop returns a lake of its own, in which version 1 of orders lacks order 12.
func openShop(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sql.Open("lake", t.TempDir()+"?schema=shop")
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	for _, statement := range script {
		_, err := db.ExecContext(t.Context(), statement)
		must(t, err)
	}
	return db
}

// eachFormat gives a test an empty lake, and the clause that makes a table of one format there.
func eachFormat(t *testing.T, dsn func() string, test func(t *testing.T, db *sql.DB, with string)) {
	for _, format := range []string{"delta", "iceberg"} {
		t.Run(format, func(t *testing.T) {
			db, err := sql.Open("lake", dsn())
			must(t, err)
			t.Cleanup(func() { must(t, db.Close()) })
			test(t, db, " WITH (table_type = '"+format+"')")
		})
	}
}

func inMemory() string { return "mem://" }

func fails(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want an error with %q", err, part)
	}
}

type Address struct{ City, ZipCode string }

func (a *Address) Scan(src any) error { return lakesql.Into(a).Scan(src) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect compares got, as fmt prints it, with want.
func expect(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func each[T, U any](items []T, part func(T) U) []U {
	parts := make([]U, len(items))
	for i, item := range items {
		parts[i] = part(item)
	}
	return parts
}
