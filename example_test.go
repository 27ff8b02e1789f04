package lakesql_test

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/lakesql/lakesql"
)

func Example() {
	db, err := sql.Open("lake", "testdata/sales")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	// sales_data is a Delta table, and products an Iceberg table.
	rows, err := db.Query(`
		SELECT p.category, sum(s.amount)
		FROM apac.sales_data s JOIN apac.products p USING (product_id)
		WHERE s.country = ?
		GROUP BY 1 ORDER BY 1`, "JP")
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		var category, total string
		if err := rows.Scan(&category, &total); err != nil {
			log.Fatal(err)
		}
		fmt.Println(category, total)
	}
	if err := rows.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// kitchen 168.80
	// lighting 74.00
}

func Example_timeTravel() {
	db, err := sql.Open("lake", "testdata/sales?schema=apac")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var atVersion, atTime int
	err = db.QueryRow(`
		SELECT (SELECT count(*) FROM "sales_data@v0"), count(*)
		FROM sales_data FOR TIMESTAMP AS OF ?`,
		time.Date(2021, 11, 18, 9, 45, 0, 0, time.UTC)).Scan(&atVersion, &atTime)
	fmt.Println(atVersion, atTime, err)

	_, err = db.Exec(`SELECT * FROM "sales_data@v99"`)
	fmt.Println(errors.Is(err, lakesql.ErrVersionNotFound))
	// Output:
	// 3 8 <nil>
	// true
}

func Example_write() {
	db, err := sql.Open("lake", "mem://")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	if _, err := db.Exec(`CREATE TABLE visits (page varchar, day date) WITH (partitioned_by = ARRAY['day'])`); err != nil {
		log.Fatal(err)
	}
	result, err := db.Exec(`INSERT INTO visits VALUES (?, ?), (?, ?)`, "/", "2024-03-01", "/docs", "2024-03-02")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.RowsAffected())
	// Output: 2 <nil>
}

func Example_loadAndUpsert() {
	dir, err := os.MkdirTemp("", "lake")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, os.DirFS("testdata/csv")); err != nil {
		log.Fatal(err)
	}
	db, err := sql.Open("lake", dir)
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	for _, statement := range []string{
		`CREATE TABLE customers AS SELECT * FROM "customers.csv"`,
		`MERGE INTO customers c USING "changes.csv" n ON c.id = n.id
		WHEN MATCHED THEN UPDATE SET *
		WHEN NOT MATCHED THEN INSERT *`,
	} {
		if _, err := db.Exec(statement); err != nil {
			log.Fatal(err)
		}
	}
	var zips string
	err = db.QueryRow(`SELECT string_agg(zip, ' ' ORDER BY id) FROM customers`).Scan(&zips)
	fmt.Println(zips, err)
	// Output: 00501 02134 94103 <nil>
}

// "all:" includes _delta_log, which go:embed would otherwise leave out.
//
//go:embed all:testdata/sales/apac/sales_data
var tables embed.FS

func ExampleNewConnector() {
	connector, err := lakesql.NewConnector(lakesql.Config{FS: tables, Location: "testdata/sales", Schema: "apac"})
	if err != nil {
		log.Fatal(err)
	}
	db := sql.OpenDB(connector)
	defer db.Close()

	var orders int
	err = db.QueryRow(`SELECT count(*) FROM sales_data`).Scan(&orders)
	fmt.Println(orders, err)
	// Output: 11 <nil>
}

func ExampleInto() {
	db, err := sql.Open("lake", "testdata/sales")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var stores []struct {
		StoreID int
		City    string
	}
	err = db.QueryRow(`
		SELECT array_agg(CAST(ROW(store_id, city) AS ROW(store_id bigint, city varchar)) ORDER BY store_id)
		FROM apac.stores WHERE country = 'JP'`).Scan(lakesql.Into(&stores))
	fmt.Println(stores, err)
	// Output: [{3 Tokyo} {4 Osaka}] <nil>
}

func ExampleBatches() {
	db, err := sql.Open("lake", "testdata/sales")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	var total int64
	for batch, err := range lakesql.Batches(context.Background(), db, `SELECT quantity FROM apac.sales_data`) {
		if err != nil {
			log.Fatal(err)
		}
		quantities, nulls, err := lakesql.Column[int64](batch, 0)
		if err != nil {
			log.Fatal(err)
		}
		for i, quantity := range quantities {
			if nulls == nil || !nulls[i] {
				total += quantity
			}
		}
	}
	fmt.Println(total)
	// Output: 22
}

func ExampleWithCounters() {
	db, err := sql.Open("lake", "testdata/sales")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	ctx, counters := lakesql.WithCounters(context.Background())
	var total string
	err = db.QueryRowContext(ctx, `SELECT sum(amount) FROM apac.sales_data WHERE country = 'IN'`).Scan(&total)
	fmt.Println(total, "from", counters().FilesRead, "files", err)
	// Output: 152.40 from 2 files <nil>
}
