package delta_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/lake/internal/testlake"
)

const (
	scaleCommits   = 10_000
	filesPerCommit = 10
	wantedID       = 54_321
)

// scaleTable writes a log of 10,000 commits that add 100,000 files of one row, in 100 partitions and in
// no order of id, with a checkpoint ten commits from the end if asked. The files are links to one
// another, and only the wanted one matches its statistics.
func scaleTable(b *testing.B, checkpointed bool) (dir string) {
	dir = b.TempDir()
	table := filepath.Join(dir, "t")
	testlake.Open(b, dir).Run(fmt.Sprintf("CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS SELECT BIGINT '%d' AS id, 'note' AS note, 1.5e0 AS amount, 0 AS p", wantedID))
	seeds, _ := filepath.Glob(filepath.Join(table, "p=0", "*.parquet"))
	row, first := readFile(b, seeds[0]), strings.SplitAfter(readFile(b, commitPath(table, 0)), "\n")
	ids := rand.New(rand.NewPCG(1, 2)).Perm(scaleCommits * filesPerCommit)
	var original string
	for version := range scaleCommits {
		if checkpointed && version == scaleCommits-10 {
			testlake.Open(b, dir).Run("ALTER TABLE t ADD COLUMN more integer") // a tenth version gets a checkpoint
			continue
		}
		var commit strings.Builder
		fmt.Fprintf(&commit, `{"commitInfo":{"timestamp":%d,"operation":"WRITE","operationParameters":{"mode":"Append"}}}`+"\n", 1637000000000+version)
		if version == 0 {
			commit.WriteString(first[1] + first[2])
		}
		for _, id := range ids[version*filesPerCommit:][:filesPerCommit] {
			name := fmt.Sprintf("p=%d/part-%s.snappy.parquet", version%100, uuid.NewString())
			bounds := fmt.Sprintf(`{"id":%d,"note":"note","amount":1.5}`, id)
			stats := `{"numRecords":1,"minValues":` + bounds + `,"maxValues":` + bounds + `,"nullCount":{"id":0,"note":0,"amount":0}}`
			fmt.Fprintf(&commit, `{"add":{"path":%q,"partitionValues":{"p":"%d"},"size":%d,"modificationTime":1637000000000,"dataChange":true,"stats":%q}}`+"\n", name, version%100, len(row), stats)
			if path := filepath.Join(table, name); os.Link(original, path) != nil { // a new folder, or too many links
				original = path
				writeFile(b, path, row)
			}
		}
		writeFile(b, commitPath(table, version), commit.String())
	}
	return dir
}

// BenchmarkPlanning reports each query's time on a new sql.DB and on a used one, beside that of
// deltalake on a new DeltaTable, whose process and imports are left out. deltalake is stopped after 20 s.
func BenchmarkPlanning(b *testing.B) {
	for _, layout := range []string{"checkpointed", "commits only"} {
		b.Run(layout, func(b *testing.B) {
			dir := scaleTable(b, layout == "checkpointed")
			for _, c := range [][2]string{{"first row", "SELECT id FROM t LIMIT 1"}, {"lookup", fmt.Sprint("SELECT id FROM t WHERE id = ", wantedID)}} {
				b.Run(c[0], func(b *testing.B) { benchmarkQuery(b, dir, c[1]) })
			}
		})
	}
}

func benchmarkQuery(b *testing.B, dir, query string) {
	timed := func(db testlake.DB) time.Duration {
		start := time.Now()
		db.Expect(query, strconv.Itoa(wantedID))
		return time.Since(start)
	}
	var cold, repeated time.Duration
	for b.Loop() {
		db := testlake.Open(b, dir)
		cold += timed(db)
		repeated += timed(db)
		if err := db.Close(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(cold.Seconds()*1000/float64(b.N), "cold-ms")
	b.ReportMetric(repeated.Seconds()/cold.Seconds(), "repeated/cold")
	for i, line := range deltalake(b, "time_query", filepath.Join(dir, "t"), query) {
		seconds, err := strconv.ParseFloat(line, 64)
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(cold.Seconds()/float64(b.N)/seconds, []string{"cold/deltalake-open", "cold/deltalake-query"}[i])
	}
}
