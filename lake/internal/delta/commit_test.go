package delta_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// overlap runs statements in a transaction, then others on another sql.DB, and returns the result of the commit.
func (f fixture) overlap(ours []string, theirs ...string) error {
	f.t.Helper()
	tx, err := f.BeginTx(f.t.Context(), nil)
	testkit.Must(f.t, err)
	testkit.Run(f.t, tx, ours...)
	f.cold().Run(theirs...)
	return tx.Commit()
}

// stalled returns the catalog on a store that calls meanwhile once, just before or just after a commit's put.
func (f fixture) stalled(after bool, meanwhile func()) fixture {
	var once sync.Once
	f.DB = testlake.Open(f.t, testlake.Probe("stalled", f.dir, func(r testlake.Request, perform func() error) error {
		if r.Verb != "put" || !strings.Contains(r.Path, "_delta_log/0") {
			return perform()
		}
		if after {
			defer once.Do(meanwhile)
		} else {
			once.Do(meanwhile)
		}
		return perform()
	}))
	return f
}

// versions returns those whose commits are in the log.
func (f fixture) versions() (versions []string) {
	commits, err := filepath.Glob(filepath.Join(f.table, "_delta_log", "*.json"))
	testkit.Must(f.t, err)
	for _, commit := range commits {
		var version int
		_, _ = fmt.Sscanf(filepath.Base(commit), "%d.json", &version)
		versions = append(versions, fmt.Sprint(version))
	}
	return versions
}

// age makes files, given by a pattern within the table, older.
func (f fixture) age(by time.Duration, patterns ...string) {
	f.t.Helper()
	for _, pattern := range patterns {
		files, err := filepath.Glob(filepath.Join(f.table, pattern))
		testkit.Must(f.t, err)
		for _, file := range files {
			testkit.Must(f.t, os.Chtimes(file, time.Time{}, time.Now().Add(-by)))
		}
	}
}

const (
	day       = 24 * time.Hour
	forgetful = "CREATE TABLE t WITH (checkpoint_interval = 2, log_retention = '0 seconds') AS SELECT * FROM (VALUES 1, 2) v(id)"
)

func inserts(ids ...int) (statements []string) {
	for _, id := range ids {
		statements = append(statements, fmt.Sprint("INSERT INTO t VALUES ", id))
	}
	return statements
}

func TestLogIsCleanedPastItsRetention(t *testing.T) {
	for properties, want := range map[string]string{
		"":                            "2 3 4 5 6",
		", log_retention = '5 weeks'": "0 1 2 3 4 5 6",
		", log_retention = 'interval 4 weeks 1 day'": "2 3 4 5 6",
		", log_cleanup_enabled = false":              "0 1 2 3 4 5 6",
	} {
		f := newFixture(t, "CREATE TABLE t WITH (checkpoint_interval = 2"+properties+") AS SELECT 0 AS id")
		f.Run(inserts(1, 2, 3)...)
		f.age(31*day, "_delta_log/*")
		f.Run(inserts(4, 5, 6)...)
		if got := strings.Join(f.versions(), " "); got != want {
			t.Errorf("%s: the log has %s, want %s", properties, got, want)
		}
		f.cold().Expect(`SELECT count(*) FROM "t@v3"`, "4") // it was current when the retention began
	}
}

func TestLogIsNotCleanedUpToABrokenCheckpoint(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (checkpoint_interval = 2) AS SELECT 0 AS id")
	f.Run(inserts(1, 2, 3)...)
	writeFile(t, filepath.Join(f.table, "_delta_log", "00000000000000000002.checkpoint.parquet"), "PAR1")
	f.age(31*day, "_delta_log/*")
	f.Run(inserts(4)...)
	f.cold().Expect(`SELECT count(*) FROM "t@v3"`, "4")
}

func TestSlowWriterDoesNotUseAFreedVersion(t *testing.T) {
	for _, after := range []bool{false, true} {
		f := newFixture(t, forgetful)
		slow := f.stalled(after, func() { f.Run(inserts(3, 4, 5, 6)...) })
		slow.Run("INSERT INTO t VALUES 9")
		f.cold().Expect("SELECT * FROM t", "1", "2", "3", "4", "5", "6", "9")
		if versions := f.versions(); slices.Contains(versions, "1") {
			t.Errorf("the log has %s", versions)
		}
	}
	f := newFixture(t, forgetful)
	slow := f.stalled(false, func() { f.Run(inserts(3, 4, 5, 6)...) })
	testkit.WantError(t, slow.overlap([]string{"DELETE FROM t"}), errs.Conflict, "cleaned")
	f.cold().Expect("SELECT count(*) FROM t", "6")
}

func TestChangeWhoseLogWasCleanedIsAConflict(t *testing.T) {
	f := newFixture(t, forgetful)
	testkit.WantError(t, f.overlap([]string{"DELETE FROM t WHERE id = 1"}, inserts(3, 4, 5, 6)...), errs.Conflict, "cleaned")
	testkit.Must(t, f.overlap(inserts(7), inserts(8, 9, 10, 11)...))
	f.Expect("SELECT count(*) FROM t", "11")
}

func TestCommitDoesNotLandInAnotherTable(t *testing.T) {
	for commits := range 4 { // of the table that takes its place, behind the back of any fence
		f := newFixture(t, "CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES 2")
		made := append([]string{"CREATE TABLE t AS SELECT 10 AS id"}, inserts(11, 12)...)[:commits]
		slow := f.stalled(false, func() {
			testkit.Must(t, os.RemoveAll(f.table))
			f.Run(made...)
		})
		testkit.WantError(t, slow.overlap(inserts(3)), errs.Conflict, "dropped")
		if commits == 0 {
			if versions := f.versions(); versions != nil {
				t.Errorf("the dropped table has versions %s", versions)
			}
			continue
		}
		f.Run(inserts(13, 14)...)
		f.cold().Expect("SELECT * FROM t", append([]string{"10", "11", "12"}[:commits:commits], "13", "14")...)
	}
}

func TestNamesThatNeedColumnMapping(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t AS SELECT 1 AS "unit price"`, "CREATE TABLE plain (id integer)")
	f.Expect(`SELECT value FROM "t$properties" WHERE key = 'delta.columnMapping.mode'`, "name")
	f.Expect(`SELECT "unit price" FROM t`, "1")
	f.expectError(`CREATE TABLE u (r array(row("a=b" integer))) WITH (column_mapping_mode = 'none')`, errs.Invalid, "column_mapping_mode")
	f.expectError(`ALTER TABLE plain ADD COLUMN "f(x)" integer`, errs.Unsupported, "plain SET PROPERTIES column_mapping_mode = 'name'")
}

func TestHiddenVoidColumnKeepsItsName(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id integer, nothing date)")
	f.commit(1, strings.Replace(f.action(0, "metaData"), `\"date\"`, `\"void\"`, 1))
	f.expectError("ALTER TABLE t ADD COLUMN NOTHING integer", errs.AlreadyExists, "void")
}

func TestWhatOtherEnginesMisreadIsLeftOutOfAnAdd(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t WITH (partitioned_by = ARRAY['at']) AS SELECT 1.5 AS price, TIMESTAMP '2021-11-18 10:45:00 +01:00' AS at")
	for _, want := range []string{`{"at":"2021-11-18T09:45:00.000000Z"}`, `\"minValues\":{},\"maxValues\":{},\"nullCount\":{\"price\":0}`} {
		if add := f.action(0, "add"); !strings.Contains(add, want) {
			t.Errorf("%s lacks %s", add, want)
		}
	}
}

func TestSymlinkManifestsFollowEachCommit(t *testing.T) {
	f := newFixture(t)
	for _, statement := range []string{
		"CREATE TABLE t WITH (partitioned_by = ARRAY['p'], symlink_manifests_enabled = true) AS SELECT * FROM (VALUES (1, 'a'), (2, 'b/c')) v(id, p)",
		"INSERT INTO t VALUES (3, 'a'), (4, NULL)", "UPDATE t SET id = 5 WHERE id = 1", "DELETE FROM t WHERE p = 'b/c'",
	} {
		f.Run(statement)
		manifests, err := filepath.Glob(filepath.Join(f.table, "_symlink_format_manifest", "*", "manifest"))
		testkit.Must(t, err)
		var listed []string
		for _, manifest := range manifests {
			for _, file := range strings.Fields(readFile(t, manifest)) {
				if listed = append(listed, file); filepath.Base(filepath.Dir(file)) != filepath.Base(filepath.Dir(manifest)) {
					t.Errorf("%s lists %s", manifest, file)
				}
			}
		}
		f.Expect(`SELECT DISTINCT 'file:' || "$path" FROM t`, listed...)
	}
	if _, err := os.Stat(filepath.Join(f.table, "_symlink_format_manifest", "p=b%2Fc", "manifest")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the manifest of an empty partition: %v", err)
	}
}
