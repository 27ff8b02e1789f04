package lakesql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

func TestOperatorsTakeWideValuesInLittleMemory(t *testing.T) {
	db := openDSN(t, t.TempDir()+"?memory_limit=16MB&threads=2")
	// 400 strings of 100 kB, which differ only at their ends.
	wide := "(SELECT n, lpad('', 99997, '0') || lpad(CAST(n AS varchar), 3, '0') AS s FROM UNNEST(sequence(0, 399)) t (n))"
	for _, c := range []struct{ want, query string }{
		{"398", "SELECT CAST(substr(s, 99990) AS integer) FROM (SELECT s FROM " + wide + " ORDER BY s DESC OFFSET 1 LIMIT 300) LIMIT 1"},
		{"400,40000000", "SELECT count(*), sum(length(s)) FROM (SELECT DISTINCT s FROM " + wide + ")"},
		{"200,20000000", "SELECT count(*), sum(length(s)) FROM (SELECT max(s) AS s FROM " + wide + " GROUP BY n % 200)"},
		{"400,79800", "SELECT count(*), sum(b.n) FROM " + wide + " a JOIN " + wide + " b ON a.s = b.s"},
		{"398", "SELECT count_if(before < s) FROM (SELECT s, lag(s) OVER (PARTITION BY n % 2 ORDER BY n) AS before FROM " + wide + ")"},
	} {
		expect(t, db, c.want, c.query)
	}
}

// Together the readers need several times the limit, so they take the buffers from each other in turn.
func TestManyOpenRowsShareTheLimit(t *testing.T) {
	const results, count = 60, 6000
	for _, properties := range []string{"table_type = 'iceberg'", "table_type = 'hive', format = 'ORC'"} {
		config, err := ParseDSN(t.TempDir() + "?memory_limit=8MB")
		testkit.Must(t, err)
		db, c := openDB(t, config)
		run(t, db, "CREATE TABLE t WITH ("+properties+") AS SELECT n, n % 3 AS k, lpad(CAST(n % 2000 AS varchar), 1000, '0') AS s FROM "+numbers(count)+" ORDER BY n")
		open := make([]*sql.Rows, results)
		for i := range open {
			open[i], err = db.QueryContext(t.Context(), "SELECT n, s FROM t WHERE k <> ?", i%3) //nolint:rowserrcheck // checked below
			testkit.Must(t, err)
		}
		read := func(i, from, to int) {
			for want := from; want < to && !t.Failed(); want++ {
				if want%3 == i%3 {
					continue
				}
				var n int
				var s sql.RawBytes
				if !open[i].Next() || open[i].Scan(&n, &s) != nil || n != want || len(s) != 1000 || string(s[996:]) != fmt.Sprintf("%04d", n%2000) {
					t.Errorf("%s, result %d: got row %d, want %d; %v", properties, i, n, want, open[i].Err())
				}
			}
		}
		var most int64
		var atOnce sync.WaitGroup
		for i := range open {
			read(i, 0, count/2)
			most = max(most, c.env.Reserved())
		}
		for i := range open {
			atOnce.Go(func() { read(i, count/2, count) })
		}
		atOnce.Wait()
		for _, rows := range open {
			if rows.Next() || rows.Err() != nil {
				t.Fatalf("%s: a result goes on, %v", properties, rows.Err())
			}
		}
		if most > 100<<20 || c.env.Reserved() != 0 {
			t.Errorf("%s: the results held %d bytes, and left %d", properties, most, c.env.Reserved())
		}
	}
}

func TestOpenRowsThatCannotShedStayWithinTheLimit(t *testing.T) {
	config, err := ParseDSN(t.TempDir() + "?memory_limit=8MB")
	testkit.Must(t, err)
	db, c := openDB(t, config)
	run(t, db, "COPY (SELECT n, lpad(CAST(n AS varchar), 1000, '0') AS s FROM "+numbers(3000)+") TO 't.csv'")
	var open []*sql.Rows
	for err == nil && len(open) < 500 {
		var rows *sql.Rows
		if rows, err = db.QueryContext(t.Context(), `SELECT * FROM "t.csv"`); err == nil { //nolint:sqlclosecheck // closed below
			open = append(open, rows)
			rows.Next()
			err = rows.Err()
		}
	}
	if held := c.env.Reserved(); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "still open") || held > 100<<20 {
		t.Errorf("%d open results hold %d bytes, %v", len(open), held, err)
	}
	waited := make(chan error)
	go func() {
		_, err := answer(context.WithoutCancel(t.Context()), db, `SELECT max(s) FROM "t.csv"`)
		waited <- err
	}()
	for _, rows := range open {
		testkit.Must(t, rows.Close())
	}
	testkit.Must(t, <-waited)
}

func TestExplainAnalyzeNamesCostsAndFiles(t *testing.T) {
	db := openDSN(t, t.TempDir()+"?memory_limit=256kB")
	run(t, db, "CREATE TABLE t (n bigint, k bigint) WITH (partitioned_by = ARRAY['k'])")
	run(t, db, "INSERT INTO t SELECT n * 1000003, n % 2 FROM "+numbers(100_000))
	got, err := answer(t.Context(), db, "EXPLAIN ANALYZE VERBOSE SELECT n FROM t WHERE k = 1 ORDER BY n")
	want := regexp.MustCompile(`(?s)Sort.*rows: 50000\n.*time: [\d.]+ ms; memory: [\d.]+kB; spilled: .*Scan.*time: .*file: \S+k=1/`)
	if err != nil || !want.MatchString(got) || strings.Contains(got, "k=0") {
		t.Errorf("got %s, %v", got, err)
	}
}
