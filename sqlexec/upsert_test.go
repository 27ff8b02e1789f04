//go:build unix

package sqlexec_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

const (
	upsertRows = `SELECT %s AS id, n %% 1000 AS quantity, n * 0.25e0 AS price, 'customer ' || CAST(n * 7919 %% 100003 AS varchar) AS name FROM ` + numbers
	// The engines run in processes of their own, and print the rows affected, their CPU time and their status.
	deltalakeUpsert = `
import os, sys, deltalake, pyarrow
source = pyarrow.table(deltalake.QueryBuilder().register("s", deltalake.DeltaTable(sys.argv[1] + "/s")).execute("SELECT * FROM s").read_all())
start = sum(os.times()[:2])
done = deltalake.DeltaTable(sys.argv[1] + "/t").merge(source, "t.id = s.id", "s", "t").when_matched_update_all().when_not_matched_insert_all().execute()
print("upserted", done["num_target_rows_updated"] + done["num_target_rows_inserted"], sum(os.times()[:2]) - start)
print(open("/proc/self/status").read(), flush=True)
os._exit(0)`
	// DuckDB cannot change a Delta table, so it does the same work on the Parquet files, and commits nothing.
	duckDBUpsert = `
import os, sys, duckdb
os.chdir(sys.argv[1])
rows = duckdb.execute("CREATE TABLE s AS FROM 's/*.parquet'").fetchone()[0]
start = sum(os.times()[:2])
files = [f for f, in duckdb.sql("SELECT DISTINCT filename FROM read_parquet('t/*.parquet', filename = true) SEMI JOIN s USING (id)").fetchall()]
duckdb.execute(f"COPY (FROM read_parquet({files}) ANTI JOIN s USING (id) UNION ALL FROM s) TO 'new.parquet'")
print("upserted", rows, sum(os.times()[:2]) - start, open("/proc/self/status").read())`
	upsertFolder = "LAKESQL_TEST_UPSERT_FOLDER"
)

// BenchmarkUpsert merges 100,000 rows into a Delta table of 10,000,000 in ten files, beside a peer. The
// CPU time leaves out starting the process, and the memory is the process's peak. It needs Linux.
func BenchmarkUpsert(b *testing.B) {
	if dir := os.Getenv(upsertFolder); dir != "" {
		db, affected := testkit.Open(b, dir), int64(0)
		spent := testkit.CPUTime(b, func() {
			affected = testkit.Run(b, db, "MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
		})
		status, err := os.ReadFile("/proc/self/status")
		testkit.Must(b, err)
		fmt.Printf("upserted %d %f\n%s", affected, spent.Seconds(), status)
		return
	}
	original := b.TempDir()
	db := testkit.Open(b, original+"?threads=1")
	testkit.Run(b, db, fmt.Sprintf("CREATE TABLE t AS "+upsertRows+" WITH NO DATA", "n", 1))
	for file := range 10 {
		testkit.Run(b, db, fmt.Sprintf("INSERT INTO t "+upsertRows, fmt.Sprint(file*1_000_000, " + n"), 1000))
	}
	for _, keys := range []struct{ name, id string }{{"clustered", "9950000 + n"}, {"random", "n * 1000003 % 11000000"}} {
		testkit.Run(b, db, "DROP TABLE IF EXISTS s", fmt.Sprintf("CREATE TABLE s AS "+upsertRows, keys.id, 100))
		for _, peer := range []struct{ name, python, script string }{{"deltalake", "PYTHON", deltalakeUpsert}, {"duckdb", "DUCKDB", duckDBUpsert}} {
			b.Run(keys.name+"/"+peer.name, func(b *testing.B) {
				python := testkit.Address(b, peer.python)
				for b.Loop() {
					ourTime, ourPeak := upsert(b, original, func(dir string) *exec.Cmd {
						command := exec.CommandContext(b.Context(), os.Args[0], "-test.run=^$", "-test.bench=^BenchmarkUpsert$", "-test.benchtime=1x")
						command.Env = append(os.Environ(), upsertFolder+"="+dir)
						return command
					})
					theirTime, theirPeak := upsert(b, original, func(dir string) *exec.Cmd { return exec.CommandContext(b.Context(), python, "-c", peer.script, dir) })
					b.ReportMetric(ourTime, "cpu-s")
					b.ReportMetric(ourPeak, "peak-MB")
					b.ReportMetric(ourTime/theirTime, "cpu/peer's")
					b.ReportMetric(ourPeak/theirPeak, "memory/peer's")
				}
			})
		}
	}
}

func upsert(b *testing.B, original string, command func(dir string) *exec.Cmd) (seconds, megabytes float64) {
	dir := filepath.Join(b.TempDir(), "lake")
	testkit.Must(b, os.CopyFS(dir, os.DirFS(original)))
	output, err := command(dir).CombinedOutput()
	figures := upsertFigures.FindStringSubmatch(string(output))
	if err != nil || figures == nil {
		b.Fatalf("%v: %s", err, output)
	}
	seconds, _ = strconv.ParseFloat(figures[1], 64)
	kilobytes, _ := strconv.ParseFloat(figures[2], 64)
	return seconds, kilobytes / 1024
}

var upsertFigures = regexp.MustCompile(`(?s)upserted 100000 ([\d.]+).*VmHWM:\s*(\d+)`)
