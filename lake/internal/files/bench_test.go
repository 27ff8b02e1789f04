//go:build unix

package files_test

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

const duckDBCost = `import duckdb, sys, time
db = duckdb.connect(config={"threads": 1})
db.sql("SET enable_progress_bar = false")
start = time.process_time()
db.sql(sys.argv[1]).fetchall()
print(time.process_time() - start)`

// BenchmarkRead reports our CPU divided by DuckDB's for a query of every column: the first, which
// also surveys the file, and a later one.
func BenchmarkRead(b *testing.B) {
	python, dir := testkit.Address(b, "DUCKDB"), b.TempDir()
	for function, name := range map[string]string{"read_csv": "t.csv", "read_json": "t.jsonl"} {
		testkit.Run(b, testkit.Open(b, dir), `COPY (
			SELECT n AS id, n * 7919 % 100003 AS customer, ARRAY['new', 'paid', 'sent, late'][1 + n % 3] AS status, 'order ' || to_hex(md5(to_utf8(CAST(n AS varchar)))) AS note,
				n * 31 % 100000 / 100e0 AS total, n % 3 = 0 AS paid, date_add('second', n * 37, TIMESTAMP '2024-01-01 00:00:00') AS placed
			FROM (SELECT a * 1000 + b AS n FROM UNNEST(sequence(0, 999)) x(a), UNNEST(sequence(0, 999)) y(b))) TO '`+name+`'`)
		query := "SELECT sum(id), sum(customer), min(status), max(note), sum(total), count_if(paid), max(placed) FROM " + function + "('" + filepath.Join(dir, name) + "')"
		b.Run(function, func(b *testing.B) {
			var first, later, theirs float64
			for b.Loop() {
				db := testkit.Open(b, dir+"?threads=1")
				first += testkit.CPUTime(b, func() { testkit.Run(b, db, query) }).Seconds()
				later += testkit.CPUTime(b, func() { testkit.Run(b, db, query) }).Seconds()
				out, err := exec.CommandContext(b.Context(), python, "-c", duckDBCost, query).Output()
				testkit.Must(b, err)
				seconds, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
				testkit.Must(b, err)
				theirs += seconds
			}
			b.ReportMetric(first/theirs, "first/duckdb")
			b.ReportMetric(later/theirs, "later/duckdb")
		})
	}
}
