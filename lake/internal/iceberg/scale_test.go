package iceberg_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/testlake"
	"github.com/lakesql/lakesql/lake/internal/write"
)

func insertOne(tb testing.TB, db *sql.DB, id int) {
	if _, err := db.ExecContext(tb.Context(), `INSERT INTO t VALUES (?, 'one row')`, id); err != nil {
		tb.Error(err)
	}
}

// BenchmarkSmallCommits makes 1,000 commits of one row, and gives what they leave and how their cost grows.
func BenchmarkSmallCommits(b *testing.B) {
	for b.Loop() {
		db, dir := newLake(b, createT)
		var hundreds [10]time.Duration
		for id := range 1000 {
			start := time.Now()
			insertOne(b, db, id)
			hundreds[id/100] += time.Since(start)
		}
		var size int64
		for _, name := range glob(b, dir, "*/*") {
			info, err := os.Stat(name)
			check(b, err)
			size += info.Size()
		}
		expect(b, db, `SELECT count(DISTINCT id) FROM t`, "1000")
		b.ReportMetric(float64(size)/1e6, "MB")
		b.ReportMetric(float64(hundreds[9])/float64(hundreds[0]), "last/first")
	}
}

// BenchmarkSharedCommits has the goroutines of one sql.DB insert 512 rows between them, one at a time.
func BenchmarkSharedCommits(b *testing.B) {
	const rows = 512
	for _, writers := range []int{1, 128} {
		b.Run(fmt.Sprint(writers, "_goroutines"), func(b *testing.B) {
			for b.Loop() {
				db, _ := newLake(b, createT)
				var running sync.WaitGroup
				for first := range writers {
					running.Go(func() {
						for id := first; id < rows; id += writers {
							insertOne(b, db, id)
						}
					})
				}
				running.Wait()
				expect(b, db, `SELECT count(*) FROM t`, fmt.Sprint(rows))
			}
			b.ReportMetric(float64(b.N*rows)/b.Elapsed().Seconds(), "inserts/s")
		})
	}
}

// BenchmarkPositionDeletes scans a table of as many delete files as data files, with no bounds that match them up.
func BenchmarkPositionDeletes(b *testing.B) {
	for _, files := range []int{300, 3000} {
		b.Run(fmt.Sprint(files, "_files"), func(b *testing.B) {
			dir := withUnboundedDeletes(b, files)
			for b.Loop() {
				expect(b, open(b, filepath.Dir(dir)), `SELECT sum(id) FROM t`, fmt.Sprint(2*files))
			}
		})
	}
}

// withUnboundedDeletes has files of the ids 1 and 2, and for each a delete file that removes the first.
func withUnboundedDeletes(tb testing.TB, files int) (dir string) {
	db, dir := newLake(tb, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b')`)
	original := glob(tb, dir, "data/*")[0]
	info, err := os.Stat(original)
	check(tb, err)
	copies, deletions := make([]write.File, files-1), []iceberg.Deletion{{Path: value(tb, db, `SELECT file_path FROM "t$files"`), Positions: []uint16{0}}}
	for i := range copies {
		suffix := fmt.Sprint("-", i, ".parquet")
		copies[i] = write.File{Info: storage.Info{Path: original + suffix, Size: info.Size()}, Rows: 2}
		deletions = append(deletions, iceberg.Deletion{Path: deletions[0].Path + suffix, Positions: []uint16{0}})
		check(tb, os.Link(original, copies[i].Path))
	}
	iceberg.CommitFiles(tb, dir, func([]page.Field) []write.File { return copies })
	iceberg.CommitDeletes(tb, dir, deletions...)
	return dir
}

func TestEachDeleteFileIsReadOnce(t *testing.T) {
	const files = 40
	var recorder testlake.Recorder
	db := open(t, testlake.Probe(t.Name(), filepath.Dir(withUnboundedDeletes(t, files)), recorder.Watch)+"?cache_size=1")
	expect(t, db, `SELECT sum(id) FROM t`, fmt.Sprint(2*files))
	if requests := len(recorder.Take()); requests > 8*files {
		t.Errorf("%d data files and as many delete files took %d requests", files, requests)
	}
}
