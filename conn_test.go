package lakesql

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/testkit"
)

func TestTimeTravel(t *testing.T) {
	db := openDSN(t, "testdata/sales?schema=apac")
	const orders = "SELECT array_join(array_agg(order_id ORDER BY order_id), ' ') FROM "
	const version4 = "1 2 3 5 6 7 8 9" // as testdata/make_sales.py wrote it
	for _, table := range []string{
		`sales.apac."sales_data@v4"`, `"sales_data@t2021-11-18 09:45"`, `"sales_data@t2021-11-19"`, `"sales_data@t2021-11-18T18:00:00+09:00"`,
		`sales_data FOR VERSION AS OF 4`, `sales_data FOR TIMESTAMP AS OF TIMESTAMP '2021-11-18 09:00:00 UTC'`,
	} {
		expect(t, db, version4, orders+table)
	}
	expect(t, db, version4, orders+"sales_data FOR VERSION AS OF ?", 4)
	expect(t, db, "1 2 3 5 6", orders+"sales_data FOR TIMESTAMP AS OF ?", time.Date(2021, 11, 18, 8, 59, 59, 0, time.UTC))
	expect(t, db, version4+" 10 11 12", orders+`"sales_data@t2100-01-01"`)
	expect(t, openDSN(t, "testdata/sales?timezone=Asia/Tokyo"), "1 2 3 5 6", orders+`apac."sales_data@t2021-11-18 09:45"`)
	if _, err := db.Exec(`SELECT channel FROM "sales_data@v4"`); !errors.Is(err, ErrInvalid) {
		t.Errorf("a column that version 4 lacks: %v", err)
	}
}

func TestErrorsHaveKinds(t *testing.T) {
	db := openDSN(t, "testdata/sales?schema=apac&readonly=true&memory_limit=4MB")
	for _, c := range []struct {
		query string
		kind  error
		text  string
	}{
		{"SELECT 1\nFROM WHERE", ErrSyntax, "line 2:6"},
		{"SELECT 1; SELECT 2", ErrUnsupported, "line 1:11"},
		{"SELECT * FROM sale_data", ErrTableNotFound, `"sales_data"`},
		{"SELECT amont FROM sales_data", ErrInvalid, `"amount"`},
		{`SELECT * FROM "sales_data@v99"`, ErrVersionNotFound, "0 to 6"},
		{`SELECT * FROM "sales_data@t2001-01-01"`, ErrVersionNotFound, "2021-11-01"},
		{"GRANT SELECT ON stores TO alice", ErrUnsupported, "GRANT"},
		{"SELECT 1 / (store_id - 3) FROM stores", ErrData, "zero"},
		{"SELECT cardinality(array_agg(n)) FROM " + numbers(2_000_000), ErrLimit, "memory_limit"},
		{"DROP TABLE stores", ErrReadOnly, "readonly"},
	} {
		_, err := answer(t.Context(), db, c.query)
		if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%s: got %v, want %v with %s", c.query, err, c.kind, c.text)
		}
	}
	expect(t, db, "1999999", "SELECT n FROM "+numbers(2_000_000)+" ORDER BY n DESC LIMIT 1")
}

func TestAScanRunsUnderAnyMemoryLimit(t *testing.T) {
	dir := t.TempDir()
	run(t, openDSN(t, dir), "CREATE TABLE t AS SELECT n, sha512(to_utf8(CAST(n AS varchar))) AS noise FROM "+numbers(50_000))
	expect(t, openDSN(t, dir+"?memory_limit=256kB"), "3200000", "SELECT sum(length(noise)) FROM t")
}

func TestCancellationStopsAQueryThatYieldsNothing(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	endless := "SELECT 1 FROM " + numbers(1_000_000) + " a, " + numbers(1_000_000) + " b WHERE a.n + b.n < 0"
	if _, err := answer(ctx, openDSN(t, "mem://"), endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestAPreparedStatementSeesLaterCommits(t *testing.T) {
	db := openDSN(t, "mem://")
	run(t, db, "CREATE TABLE t (n bigint)")
	count, err := db.Prepare("SELECT count(*) FROM t WHERE n >= ?")
	if err != nil {
		t.Fatal(err)
	}
	defer count.Close()
	for want := range 3 {
		var got int
		if err := count.QueryRow(0).Scan(&got); got != want || err != nil {
			t.Errorf("got %d, %v; want %d", got, err, want)
		}
		run(t, db, "INSERT INTO t VALUES 1")
	}
}

func TestReportsAndLog(t *testing.T) {
	var log bytes.Buffer
	var reports []Report
	db, _ := openDB(t, Config{
		Location: "testdata/sales", Logger: slog.New(slog.NewTextHandler(&log, nil)),
		OnReport: func(_ context.Context, r Report) { reports = append(reports, r) },
	})
	ctx, total := WithCounters(t.Context())
	for range 2 {
		if _, err := answer(ctx, db, "SELECT order_id FROM apac.sales_data WHERE country IN ('IN', ?)", "hunter2"); err != nil {
			t.Fatal(err)
		}
	}
	_, failure := db.Exec("SELECT absent")
	cold, warm := reports[0], reports[1]
	if cold.Rows != 2 || cold.FilesRead != 2 || cold.FilesSkipped == 0 || cold.BytesRead == 0 || warm.CacheHits == 0 || warm.BytesRead >= cold.BytesRead {
		t.Errorf("cold %+v\nwarm %+v", cold, warm)
	}
	if total().Requests != cold.Requests+warm.Requests || !errors.Is(reports[2].Err, failure) {
		t.Errorf("total %+v, then %+v", total(), reports[2])
	}
	if text := log.String(); strings.Count(text, "files_read=2") != 2 || !strings.Contains(text, "level=WARN") || strings.Contains(text, "hunter2") {
		t.Errorf("the log is %s", text)
	}
}

func begin(t *testing.T, db *sql.DB, options *sql.TxOptions) *sql.Tx {
	t.Helper()
	tx, err := db.BeginTx(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tx.Rollback() })
	return tx
}

func TestSlicesAmongOtherItemsOfIn(t *testing.T) {
	db := openDSN(t, "mem://lake")
	for _, none := range [][]int64{nil, {}} {
		testkit.Want(t, db, "SELECT x FROM (VALUES 1, 2, 3, 4) t (x) WHERE x NOT IN (?, 1, ?)", "4", none, []int{2, 3})
	}
}
