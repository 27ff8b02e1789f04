package iceberg_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const (
	benchCommits   = 100
	filesPerCommit = 1000
)

// largeTable has a partition for each commit, and a file for each id. Only the last file of a commit
// holds the row that its bounds promise; the rest are links to it, which planning cannot tell.
func largeTable(b *testing.B) (dir string) {
	db, dir := newLake(b, `CREATE TABLE t (id bigint, part bigint, amount double, name varchar) WITH (table_type = 'iceberg', partitioning = ARRAY['part'])`)
	for part := range int64(benchCommits) {
		last := (part+1)*filesPerCommit - 1
		run(b, db, fmt.Sprintf(`INSERT INTO t VALUES (%d, %d, 0.5, 'name')`, last, part))
		original := glob(b, dir, fmt.Sprintf("data/part=%d/*", part))[0]
		info, err := os.Stat(original)
		check(b, err)
		iceberg.CommitFiles(b, dir, func(columns []page.Field) (files []write.File) {
			for id := part * filesPerCommit; id < last; id++ {
				f := write.File{Info: storage.Info{Path: fmt.Sprintf("%s-%d.parquet", original, id), Size: info.Size()}, Rows: 1, Partition: []page.Value{page.IntValue(part)}}
				check(b, os.Link(original, f.Path))
				for i, v := range []page.Value{page.IntValue(id), page.IntValue(part), page.FloatValue(0.5), page.TextValue("name")} {
					f.Columns = append(f.Columns, write.ColumnStats{Path: columns[i : i+1], Min: v, Max: v})
				}
				files = append(files, f)
			}
			return files
		})
	}
	// A table at rest: within two seconds of a commit, each query also lists the metadata folder.
	check(b, os.Chtimes(filepath.Join(dir, "metadata"), time.Time{}, time.Now().Add(-time.Minute)))
	return dir
}

// BenchmarkPlanning times queries of a table of 100,000 files. With LAKESQL_TEST_PYICEBERG set, it
// also gives each time as a fraction of PyIceberg's.
func BenchmarkPlanning(b *testing.B) {
	dir := largeTable(b)
	expect(b, open(b, dir), `SELECT count(*) FROM t`, fmt.Sprint(benchCommits*filesPerCommit))
	for _, c := range [][2]string{{"first_row", "true"}, {"lookup_by_partition", "part = 70 and id = 70999"}, {"lookup_by_bounds", "id = 99999"}} {
		text := `SELECT name FROM t WHERE ` + c[1] + ` LIMIT 1`
		var peer []float64
		if os.Getenv("LAKESQL_TEST_PYICEBERG") != "" {
			check(b, json.Unmarshal([]byte(pyiceberg(b, "seconds", dir, c[1])), &peer))
		}
		for i, state := range []string{"cold", "repeated"} {
			b.Run(c[0]+"/"+state, func(b *testing.B) {
				db := open(b, filepath.Dir(dir))
				expect(b, db, text, "name")
				for b.Loop() {
					if state == "cold" {
						check(b, db.Close())
						db = open(b, filepath.Dir(dir))
					}
					expect(b, db, text, "name")
				}
				if peer != nil {
					b.ReportMetric(peer[i]*1000, "pyiceberg-ms")
					b.ReportMetric(float64(b.Elapsed())/float64(b.N)/(peer[i]*float64(time.Second)), "of-pyiceberg")
				}
			})
		}
	}
}
