//go:build unix

package write_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

// events spells rows with ids from first on. Customers are in no order, and notes do not compress.
func events(first, count int) string {
	return fmt.Sprintf(`SELECT id, id * 1000003 %% 5999993 AS customer, id * 0.37e0 AS amount, 'kind ' || CAST(id %% 7 AS varchar) AS kind, to_hex(md5(to_utf8(CAST(id AS varchar)))) AS note
		FROM (SELECT %d + a * 100 + b AS id FROM UNNEST(sequence(0, %d)) x(a) CROSS JOIN UNNEST(sequence(0, 99)) y(b))`, first, count/100-1)
}

const compactWithPeers = `
import glob, os, sys, time
import pyarrow.dataset, pyarrow.parquet
from deltalake import DeltaTable
files, start = glob.glob(sys.argv[1] + "/*.parquet"), time.process_time()
pyarrow.parquet.write_table(pyarrow.dataset.dataset(files).to_table(), sys.argv[1] + "/_packed")
between = time.process_time()
done = DeltaTable(sys.argv[1]).optimize.compact()
print(between - start, time.process_time() - between, done["numFilesRemoved"], flush=True)
os._exit(0)`

// BenchmarkOptimize packs 1,000 files on a new sql.DB, and reports its CPU time beside that of deltalake
// on the Delta table, and of pyarrow on its files alone. Their start and imports are left out. pyarrow
// is there because conda-forge's deltalake is a debug build.
func BenchmarkOptimize(b *testing.B) {
	const files = 1000
	python := testkit.Address(b, "PYTHON")
	for _, rows := range []int{100, 5000} {
		b.Run(fmt.Sprint(rows, " rows each"), func(b *testing.B) {
			formats, spent := []string{"delta", "iceberg"}, map[string]float64{}
			for b.Loop() {
				dir, theirs := b.TempDir(), b.TempDir()
				db := testkit.Open(b, dir)
				for _, format := range formats {
					testkit.Run(b, db, fmt.Sprintf("CREATE TABLE %s_t WITH (table_type = '%[1]s') AS %s", format, events(0, rows)))
					for i := 1; i < files; i++ {
						testkit.Run(b, db, fmt.Sprintf("INSERT INTO %s_t %s", format, events(i*rows, rows)))
					}
				}
				testkit.Must(b, os.CopyFS(theirs, os.DirFS(filepath.Join(dir, "delta_t"))))
				for _, format := range formats {
					cold := testkit.Open(b, dir)
					spent[format] += testkit.CPUTime(b, func() { testkit.Run(b, cold, "OPTIMIZE "+format+"_t") }).Seconds()
					testkit.Want(b, cold, `SELECT count(DISTINCT "$path") < 3, count(id) FROM `+format+"_t", fmt.Sprint("true,", files*rows))
				}
				out, err := exec.CommandContext(b.Context(), python, "-c", compactWithPeers, theirs).Output()
				testkit.Must(b, err)
				var pyarrow, deltalake, removed float64
				if _, err := fmt.Sscan(string(out), &pyarrow, &deltalake, &removed); err != nil || removed != files {
					b.Fatalf("Python said %s", out)
				}
				spent["pyarrow"], spent["deltalake"] = spent["pyarrow"]+pyarrow, spent["deltalake"]+deltalake
			}
			b.ReportMetric(0, "ns/op")
			for _, format := range formats {
				b.ReportMetric(spent[format]*1000/float64(b.N), format+"-cpu-ms")
				b.ReportMetric(spent[format]/spent["deltalake"], format+"/deltalake")
				b.ReportMetric(spent[format]/spent["pyarrow"], format+"/pyarrow")
			}
		})
	}
}

// BenchmarkDeleteOneRow reports the CPU time of deleting a row of a file of about 256 MB, on a new
// sql.DB: by merge-on-read, and then by rewriting the file. Statistics do not help to find the row.
func BenchmarkDeleteOneRow(b *testing.B) {
	const rows = 5_600_000
	for name, properties := range map[string]string{
		"delta": "table_type = 'delta'", "iceberg 2": `table_type = 'iceberg', "write.parquet.compression-codec" = 'snappy'`,
		"iceberg 3": `table_type = 'iceberg', "write.parquet.compression-codec" = 'snappy', format_version = 3`,
	} {
		b.Run(name, func(b *testing.B) {
			dir, spent, deleted := b.TempDir(), map[string]float64{}, 0
			db := testkit.Open(b, dir+"?threads=1")
			testkit.Run(b, db, "CREATE TABLE t WITH ("+properties+") AS "+events(0, rows))
			var size float64
			testkit.Must(b, db.QueryRowContext(b.Context(), `SELECT file_size_in_bytes / 1e6 FROM "t$files" WHERE record_count = ?`, rows).Scan(&size))
			for b.Loop() {
				for _, way := range []string{"merge_on_read", "copy_on_write"} {
					testkit.Run(b, db, "ALTER TABLE t SET PROPERTIES row_changes = '"+way+"'")
					cold := testkit.Open(b, dir)
					deleted++
					spent[way] += testkit.CPUTime(b, func() {
						testkit.Run(b, cold, fmt.Sprint("DELETE FROM t WHERE customer = ", (rows/2+deleted)*1000003%5999993))
					}).Seconds()
				}
			}
			testkit.Want(b, db, "SELECT count(id) FROM t", strconv.Itoa(rows-deleted))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(size, "file-MB")
			b.ReportMetric(spent["copy_on_write"]*1000/float64(b.N), "rewrite-cpu-ms")
			b.ReportMetric(spent["merge_on_read"]/spent["copy_on_write"], "merge-on-read/rewrite")
		})
	}
}
