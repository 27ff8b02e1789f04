package delta_test

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/catalogtest"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// dataFiles returns the table's files outside its log.
func (f fixture) dataFiles() []string {
	return slices.DeleteFunc(catalogtest.Files(f.t, f.table), func(name string) bool { return strings.HasPrefix(name, "_delta_log/") })
}

// longAgo runs statements with a clock that is behind, and ages the files that the table then has.
func (f fixture) longAgo(by time.Duration, statements ...string) {
	f.t.Helper()
	connector, err := lakesql.NewConnector(lakesql.Config{Location: f.dir, Clock: func() time.Time { return time.Now().Add(-by) }})
	testkit.Must(f.t, err)
	db := sql.OpenDB(connector)
	testkit.Run(f.t, db, statements...)
	testkit.Must(f.t, db.Close())
	f.age(by, "*", "*/*", "*/*/*")
}

const withOldVersions = "CREATE TABLE t WITH (partitioned_by = ARRAY['p'], change_data_feed_enabled = true, row_changes = 'merge_on_read') AS " +
	"SELECT * FROM (VALUES (1, 'a b%'), (2, 'a b%'), (3, 'a b%'), (4, 'c')) v(id, p)"

func TestVacuumKeepsWhatItsRetentionNeeds(t *testing.T) {
	f := newFixture(t)
	f.longAgo(10*day, withOldVersions, "DELETE FROM t WHERE id = 1", "DELETE FROM t WHERE id = 2", "DELETE FROM t WHERE id = 4")
	f.Run("OPTIMIZE t")
	all := f.dataFiles()
	f.expectError("VACUUM t RETAIN 167 HOURS", errs.Invalid, "deleted_file_retention")
	f.Expect("VACUUM t RETAIN 264 HOURS", "0|0|0")
	dry := f.Rows("VACUUM t DRY RUN")
	if left := f.dataFiles(); !slices.Equal(left, all) {
		t.Fatalf("of %q, only %q are left", all, left)
	}
	f.Expect("VACUUM t", dry...)
	// Version 3 was current a week ago, and has one file and one vector. OPTIMIZE made another file.
	if left := f.dataFiles(); len(left) != 3 {
		t.Errorf("of %q, VACUUM left %q", all, left)
	}
	f = f.cold()
	f.Expect(`SELECT id FROM "t@v3"`, "3")
	f.Expect("SELECT id FROM t", "3")
	f.expectError(`SELECT sum(id) FROM "t@v1"`, errs.FileRemoved, "")
	f.expectError("RESTORE TABLE t TO VERSION AS OF 2", errs.FileRemoved, "cannot be restored")
	f.Expect("VACUUM t", "0|0|0")
}

func TestVacuumRemovesOnlyTheTablesOwnFiles(t *testing.T) {
	const name = "part-00000-3935a07c-416b-4344-ad97-2a38342ee2fc-c000.snappy.parquet"
	f := newFixture(t, "CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 'a' AS p")
	spared := append(f.dataFiles(), "export.parquet", "notes.txt", "old/"+name, "q=1/"+name, "p=b/"+name, "p=b/_delta_log/00000000000000000000.json")
	for _, file := range append(spared[1:], name, "p=a/"+name, "p=a/."+name+".crc") {
		writeFile(t, filepath.Join(f.table, file), "PAR1")
	}
	f.age(8*day, "*", "*/*", "*/*/*")
	young := "p=c/" + name
	writeFile(t, filepath.Join(f.table, young), "PAR1")
	f.Expect("VACUUM t", "0|3|12")
	if left := f.dataFiles(); !slices.Equal(slices.Sorted(slices.Values(left)), slices.Sorted(slices.Values(append(spared, young)))) {
		t.Errorf("VACUUM left %q", left)
	}
}

func TestVacuumKnowsAFileHoweverItIsSpelt(t *testing.T) {
	for _, spell := range []func(table, path string) string{
		func(table, path string) string { return "file:" + table + "/" + path },
		func(table, path string) string {
			return "file://" + table + "//" + strings.ReplaceAll(path, "=", "%3D")
		},
		func(_, path string) string { return "./" + path },
	} {
		f := newFixture(t)
		f.longAgo(10*day, "CREATE TABLE t WITH (partitioned_by = ARRAY['p']) AS SELECT 1 AS id, 'a' AS p")
		path := f.dataFiles()[0]
		f.commit(1, `{"commitInfo":{"timestamp":1}}`, `{"remove":{"path":"`+path+`","deletionTimestamp":1,"dataChange":false}}`)
		f.commit(2, `{"commitInfo":{"timestamp":2}}`, strings.Replace(f.action(0, "add"), path, spell(f.table, path), 1))
		f.Expect("VACUUM t", "0|0|0")
		f.Expect("SELECT sum(id) FROM t", "1")
	}
}

func TestVacuumRemovesNothingWhenInDoubt(t *testing.T) {
	f := newFixture(t)
	f.longAgo(10*day, "CREATE TABLE t WITH (checkpoint_interval = 2) AS SELECT 1 AS id", "INSERT INTO t VALUES 2", "DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES 3")
	all := f.dataFiles()
	for _, broken := range []testlake.Request{{Verb: "list", Path: "t"}, {Verb: "read", Path: "3.json"}, {Verb: "read", Path: "checkpoint.parquet"}, {Verb: "put", Path: "4.json"}} {
		db := testlake.Open(t, testlake.Probe("doubt", f.dir, func(r testlake.Request, perform func() error) error {
			if r.Verb == broken.Verb && strings.HasSuffix(r.Path, broken.Path) {
				return fs.ErrPermission
			}
			return perform()
		}))
		if _, err := db.Try("VACUUM t"); err == nil {
			t.Errorf("VACUUM succeeded without %v", broken)
		}
	}
	f.commit(4, strings.Replace(f.action(0, "metaData"), `"configuration":{`, `"configuration":{"gc.enabled":"false",`, 1))
	f.expectError("VACUUM t", errs.ReadOnly, "gc.enabled")
	f.commit(5, f.action(0, "metaData"), protocolWith("", `"icebergCompatV2"`))
	f.expectError("VACUUM t", errs.Unsupported, "icebergCompatV2")
	if left := f.dataFiles(); !slices.Equal(left, all) {
		t.Errorf("of %q, only %q are left", all, left)
	}
}

func TestWriteThatOutlastsAVacuumFails(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (deleted_file_retention = '0 seconds') AS SELECT 1 AS id")
	slow := f.stalled(false, func() { f.Run("VACUUM t") })
	testkit.WantError(t, slow.overlap(inserts(2)), errs.Conflict, "VACUUM")
	f.cold().Expect("SELECT sum(id) FROM t", "1")
}

func TestRestore(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id bigint GENERATED ALWAYS AS IDENTITY, note varchar) WITH (row_changes = 'merge_on_read', "+mapped+")",
		"INSERT INTO t (note) VALUES 'a', 'b'", "DELETE FROM t WHERE id = 1", "ALTER TABLE t ADD COLUMN more integer", "INSERT INTO t (note, more) VALUES ('c', 30)")
	files := f.dataFiles()
	f.Expect("RESTORE TABLE t TO VERSION AS OF 1", "5")
	if now := f.dataFiles(); !slices.Equal(now, files) {
		t.Errorf("the files were %q, and are %q", files, now)
	}
	f.Expect("SELECT id, _change_type FROM TABLE(table_changes('default', 't', 4))", "1|insert", "3|delete")
	f.Run("ALTER TABLE t ADD COLUMN other integer", "INSERT INTO t (note) VALUES 'd'")
	f.cold().Expect("SELECT * FROM t", "1|a|NULL", "2|b|NULL", "4|d|NULL")
	f.Expect(`SELECT value FROM "t$properties" WHERE key = 'delta.columnMapping.maxColumnId'`, "4")
	testkit.Must(t, os.Remove(strings.Split(f.Rows(`SELECT "$path" FROM "t@v4" WHERE id = 3`)[0], "|")[0]))
	f.expectError("RESTORE TABLE t TO VERSION AS OF 4", errs.FileRemoved, "cannot be restored")
}

func TestOptimizeIsNoChangeAndKeepsRowIDs(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (row_tracking_enabled = true, append_only = true, change_data_feed_enabled = true) AS SELECT 10 AS id")
	f.Run(append(inserts(11, 12), "OPTIMIZE t ORDER BY (id DESC)")...)
	f.Expect(`SELECT id, "$row_id", "$row_commit_version" FROM t`, "10|0|0", "11|1|1", "12|2|2")
	f.Expect(`SELECT record_count, data.id.min, data.id.max FROM "t$files"`, "3|10|12")
	f.Expect("SELECT * FROM TABLE(table_changes('default', 't', 2))")
	f.expectIn(3, "add", `"dataChange":false`)
	f.expectIn(3, "remove", `"dataChange":false`)
}

func TestOptimizeKeepsTheClustering(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (a integer, b integer)")
	f.clustered(1, "clustering", `[["b"]]`)
	f.Run("INSERT INTO t VALUES (0, 0)", "INSERT INTO t VALUES (1, 4), (2, 1)", "INSERT INTO t VALUES (3, 3), (4, 2)")
	f.commit(5, strings.Replace(f.action(2, "add"), `"size"`, `"clusteringProvider":"liquid","size"`, 1))
	f.Run("OPTIMIZE t")
	f.Expect(`SELECT record_count FROM "t$files"`, "1", "4") // the file that another engine clustered stays
	if got := f.inOrder("SELECT b FROM t WHERE b > 0"); !slices.Equal(got, []string{"1", "2", "3", "4"}) {
		t.Errorf("the rows lie in the order %q", got)
	}
}

func TestVacuumRemovesSidecarsThatNoCheckpointNames(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (checkpoint_interval = 1) AS SELECT 1 AS id", "INSERT INTO t VALUES 2")
	classic, sidecar := strings.TrimSuffix(commitPath(f.table, 1), "json")+"checkpoint.parquet", func(name string) string {
		return filepath.Join(f.table, "_delta_log", "_sidecars", name+".parquet")
	}
	adds := readFile(t, classic)
	writeFile(t, sidecar("used"), adds)
	writeFile(t, sidecar("unused"), adds)
	testkit.Must(t, os.Remove(classic))
	writeFile(t, strings.TrimSuffix(classic, "parquet")+"80a083e8-7026-4e79-81be-64bd76c43a11.json", strings.Join([]string{
		`{"checkpointMetadata":{"version":1}}`, f.action(0, "protocol"), f.action(0, "metaData"), fmt.Sprintf(`{"sidecar":{"path":"used.parquet","sizeInBytes":%d}}`, len(adds)),
	}, "\n"))
	f.age(3*day, "_delta_log/_sidecars/*")
	f.cold().Run("VACUUM t")
	if _, err := os.Stat(sidecar("unused")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the unused sidecar: %v", err)
	}
	f.cold().Expect(`SELECT * FROM "t@v1"`, "1", "2")
}
