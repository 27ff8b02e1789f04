package delta_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// watched returns the fixture's catalog on a store that records requests, and a function that runs
// a query there and returns the names of the files that it read, those of the log first.
func (f fixture) watched() func(query string, want ...string) (logFiles, dataFiles []string) {
	var recorder testlake.Recorder
	db := testlake.Open(f.t, testlake.Probe("watched", f.dir, recorder.Watch))
	return func(query string, want ...string) (logFiles, dataFiles []string) {
		f.t.Helper()
		db.Expect(query, want...)
		for _, r := range recorder.Take() {
			if r.Verb == "read" && strings.Contains(r.Path, "_delta_log") {
				logFiles = append(logFiles, strings.TrimLeft(path.Base(r.Path), "0"))
			} else if r.Verb == "read" && strings.HasSuffix(r.Path, ".parquet") {
				dataFiles = append(dataFiles, r.Path)
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(logFiles))), slices.Compact(slices.Sorted(slices.Values(dataFiles)))
	}
}

func TestPruningOpensFewFiles(t *testing.T) {
	f := salesFixture(t)
	for _, c := range []struct {
		where, want string
		opens       int
	}{
		{"country = 'IN'", "8 10", 2},
		{"lower(country) = 'in'", "8 10", 2},
		{"order_id = 3", "3", 1},   // known from the checkpoint
		{"order_id = 11", "11", 1}, // from a later commit
		{"order_date > DATE '2021-11-22'", "11 12", 2},
		{"amount > 200", "5", 1},
		{"quantity IS NULL", "", 0},
	} {
		if _, opened := f.watched()("SELECT order_id FROM t WHERE "+c.where, strings.Fields(c.want)...); len(opened) != c.opens {
			t.Errorf("%s opened %q, want %d files", c.where, opened, c.opens)
		}
	}
	if _, opened := f.watched()("SELECT count(*) FROM t", "11"); len(opened) != 0 {
		t.Errorf("a count opened %q", opened)
	}
}

func TestStatisticsKeptOnlyAsAStructPrune(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (day date, place row(zip integer), p integer) WITH (partitioned_by = ARRAY['p'])")
	f.commit(1, strings.Replace(f.action(0, "metaData"), `"configuration":{}`,
		`"configuration":{"delta.checkpointInterval":"3","delta.checkpoint.writeStatsAsJson":"false","delta.checkpoint.writeStatsAsStruct":"true"}`, 1))
	for n := 2; n <= 6; n++ { // so that one checkpoint is made from another
		f.Run(fmt.Sprintf("INSERT INTO t VALUES (DATE '2021-11-0%d', ROW(%[1]d), 0)", n))
	}
	removeCommitsBefore(t, f.table, 6)
	for _, where := range []string{"day = DATE '2021-11-02'", "place.zip < 3"} {
		if _, opened := f.watched()("SELECT place.zip FROM t WHERE "+where, "2"); len(opened) != 1 {
			t.Errorf("%s opened %q", where, opened)
		}
	}
}

func TestRepeatedQueryReadsOnlyNewCommits(t *testing.T) {
	f := salesFixture(t)
	query := f.watched()
	for _, c := range []struct {
		inserts int
		want    string
	}{
		{0, "3.checkpoint.parquet 4.json 5.json 6.json _last_checkpoint"},
		{0, ""},
		{1, "7.json"},
		{4, "10.json 11.json 8.json 9.json"}, // past a checkpoint
		{0, ""},
	} {
		f.Run(slices.Repeat([]string{"INSERT INTO t (order_id) VALUES 100"}, c.inserts)...)
		if read, _ := query("SELECT sum(order_id) FROM t", f.Rows("SELECT sum(order_id) FROM t")...); strings.Join(read, " ") != c.want {
			t.Errorf("after %d commits it read %q, want %s", c.inserts, read, c.want)
		}
	}
	query("SELECT count(*) FROM t", "16")
}

func TestTableMadeAnewIsNoticed(t *testing.T) {
	f := newFixture(t)
	reader := f.cold()
	for _, rows := range []string{"1", "2", "3 4", "5"} {
		f.Run("DROP TABLE IF EXISTS t", "CREATE TABLE t (id integer)")
		for _, id := range strings.Fields(rows) {
			f.Run("INSERT INTO t VALUES " + id)
		}
		reader.Expect("SELECT * FROM t", strings.Fields(rows)...)
	}
}

func TestLogCleanedUnderACachedState(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer) WITH (checkpoint_interval = 2)", "INSERT INTO t VALUES 1")
	reader := f.cold()
	reader.Expect("SELECT * FROM t", "1")
	f.Run("INSERT INTO t VALUES 2", "INSERT INTO t VALUES 3", "INSERT INTO t VALUES 4")
	removeCommitsBefore(t, f.table, 4)
	reader.Expect("SELECT * FROM t", "1", "2", "3", "4")
}

// manyFiles writes a table whose log names count files, in a checkpoint and in one large commit. Only the
// first exists, and each of the others claims one row with its own id.
func manyFiles(t *testing.T, count int) fixture {
	if testing.Short() {
		t.Skip("writes a large log")
	}
	f := newFixture(t, "CREATE TABLE t WITH (checkpoint_interval = 2) AS SELECT 0 AS id")
	adds := []string{f.action(0, "add")}
	for id := 1; id < count; id++ {
		adds = append(adds, fmt.Sprintf(`{"add":{"path":"%d.parquet","size":1,"stats":"{\"numRecords\":1,\"minValues\":{\"id\":%[1]d},\"maxValues\":{\"id\":%[1]d}}"}}`, id))
	}
	f.commit(1, adds...)
	f.Run("INSERT INTO t VALUES -1")
	return f
}

func TestPlanningStreamsInLittleMemory(t *testing.T) {
	const count = 50000 // as actions, more than twice the limit below
	f := manyFiles(t, count)
	for _, name := range []string{"t", `"t@v1"`} {
		db := testlake.Open(t, f.dir+"?memory_limit=4MB")
		for range 2 { // the second time, the start of the log is cached and the rest is not
			db.Expect("SELECT id FROM "+name+" WHERE id = 0", "0")
			db.Expect("SELECT count(*) FROM "+name+` WHERE "$path" LIKE '%/3___.parquet' OR "$path" LIKE '%/4999_.parquet'`, "1010")
		}
	}
	f.Expect("SELECT count(*) FROM t", fmt.Sprint(count+1))
}

// roundTrips runs a cold query on a store that takes one tick of a fake clock for each request, and
// so returns the length of the longest chain of requests.
func roundTrips(t *testing.T, dir, query string, want ...string) (trips int) {
	const latency = 20 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		db := testlake.Open(t, testlake.Probe("slow", dir, func(_ testlake.Request, perform func() error) error {
			time.Sleep(latency)
			return perform()
		})+"?threads=1") // the fake clock would stand still while one worker waits on another's lock
		db.Expect(query, want...)
		trips = int(time.Since(start) / latency)
	})
	return trips
}

func TestColdLookupWaitsOnFewRequests(t *testing.T) {
	f := manyFiles(t, 100000)
	f.Run("INSERT INTO t SELECT 1000000 + a * 1000 + b FROM UNNEST(sequence(0, 299)) x(a), UNNEST(sequence(0, 999)) y(b)")
	for v := 4; v < 100; v++ {
		f.commit(v, `{"commitInfo":{}}`)
	}
	nested := t.TempDir()
	if err := os.CopyFS(filepath.Join(nested, "apac", "t"), os.DirFS(f.table)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dir, table, id string }{{f.dir, "t", "0"}, {f.dir, "t", "1234567"}, {nested, "apac.t", "0"}, {nested, "apac.t", "1234567"}} {
		t.Run(c.table+" "+c.id, func(t *testing.T) {
			trips := roundTrips(t, c.dir, "SELECT id FROM "+c.table+" WHERE id = "+c.id, c.id)
			if t.Log(trips, "requests in a row"); trips > 8 {
				t.Errorf("%d requests in a row, want at most 8", trips)
			}
		})
	}
}

func TestScanOfSmallFilesOverlapsRequests(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS SELECT p, p AS id FROM UNNEST(sequence(1, 300)) s(p)")
	trips := roundTrips(t, f.dir, "SELECT sum(id) FROM t", "45150")
	if t.Log(trips, "requests in a row"); trips > 300/8 {
		t.Errorf("%d requests in a row for 300 files", trips)
	}
}
