package iceberg_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// rewritten leaves five files in data, of which the last snapshot needs one.
var rewritten = append(slices.Clip(neglected), `OPTIMIZE t`)

func filesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	check(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func expectFiles(t *testing.T, dir, pattern string, want int) {
	t.Helper()
	if got := glob(t, dir, pattern); len(got) != want {
		t.Errorf("%s matches %v, want %d files", pattern, got, want)
	}
}

func TestVacuumKeepsTheRetention(t *testing.T) {
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b')`, `DELETE FROM t WHERE id = 1`)
	files := filesIn(t, dir)
	expectError(t, db, `VACUUM t RETAIN 167 HOURS`, lakesql.ErrInvalid, "history.expire.max-snapshot-age-ms")
	expectError(t, db, `ALTER TABLE t EXECUTE expire_snapshots(retention_threshold => '1d')`, lakesql.ErrInvalid, "history.expire.max-snapshot-age-ms")
	if run(t, db, `VACUUM t`); !slices.Equal(filesIn(t, dir), files) {
		t.Errorf("of %v, VACUUM left %v", files, filesIn(t, dir))
	}
	run(t, db, `ALTER TABLE t SET PROPERTIES "history.expire.max-snapshot-age-ms" = 0`, `VACUUM t RETAIN 1 HOURS`)
	foretold := value(t, db, `VACUUM t DRY RUN`)
	expectFiles(t, dir, "data/*", 2)
	expect(t, db, `SELECT count(*) FROM "t$snapshots"`, "2")
	expect(t, db, `VACUUM t`, foretold)
	expectFiles(t, dir, "data/*", 1)
	expectFiles(t, dir, "metadata/snap-*", 1)
	expect(t, open(t, dir), `SELECT * FROM t`, "2,b")
}

func TestVacuumKeepsWhatBranchesAndTagsNeed(t *testing.T) {
	db, dir := newLake(t, neglected...)
	run(t, db, `CREATE TAG early IN TABLE t`, `CREATE BRANCH b IN TABLE t`, `INSERT INTO t @ b VALUES (6, 'f')`, `INSERT OVERWRITE t VALUES (7, 'g')`, `VACUUM t`)
	db = open(t, filepath.Dir(dir))
	expect(t, db, `SELECT id FROM t FOR VERSION AS OF 'early'`, "2 3 5")
	expect(t, db, `SELECT id FROM t FOR VERSION AS OF 'b'`, "2 3 5 6")
	run(t, db, `DROP TAG early IN TABLE t`, `DROP BRANCH b IN TABLE t`, `VACUUM t`)
	expectFiles(t, dir, "data/*", 1)
	expect(t, db, `SELECT id FROM t`, "7")
}

func TestVacuumTakesOnlyOldOrphansOfTheTable(t *testing.T) {
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a')`)
	_, inner := newLake(t, createT, `INSERT INTO t VALUES (2, 'b')`)
	check(t, os.Rename(inner, dir+"/data/inner"))
	const sparks = "data/00000-0-0f6a8d0e-5a2b-4c36-9f0e-7d1c2b3a4f5e-0000"
	for _, name := range []string{"data/export.parquet", "notes.txt", "metadata/notes.avro", sparks + "1.parquet"} {
		check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	for _, name := range filesIn(t, dir) {
		check(t, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, 0, -8)))
	}
	check(t, os.WriteFile(filepath.Join(dir, sparks+"2.parquet"), nil, 0o600))
	want := slices.DeleteFunc(filesIn(t, dir), func(name string) bool { return strings.HasSuffix(name, "-00001.parquet") })
	if run(t, db, `ALTER TABLE t EXECUTE remove_orphan_files`); !slices.Equal(filesIn(t, dir), want) {
		t.Errorf("left %v, want %v", filesIn(t, dir), want)
	}
}

func TestSharedFilesOutliveVacuumAndDrop(t *testing.T) {
	db, dir := newLake(t, append(slices.Clip(rewritten), `ALTER TABLE t SET PROPERTIES "gc.enabled" = false`)...)
	expectError(t, db, `VACUUM t`, lakesql.ErrReadOnly, "gc.enabled")
	run(t, db, `DROP TABLE t`)
	expectFiles(t, dir, "data/*", 5)
}

func TestVacuumRemovesNothingUnlessItReadsEverything(t *testing.T) {
	for _, isBroken := range []func(testlake.Request) bool{
		func(r testlake.Request) bool { return r.Verb == "list" && strings.TrimSuffix(r.Path, "/") == "t" },
		func(r testlake.Request) bool { return r.Verb == "read" && strings.HasSuffix(r.Path, "-m0.avro") },
		func(r testlake.Request) bool { return r.Verb == "read" && strings.Contains(r.Path, "/snap-") },
	} {
		root := t.TempDir()
		run(t, open(t, testlake.Probe("unreadable", root, testlake.Passing)), rewritten...)
		files := filesIn(t, root)
		db := open(t, testlake.Probe("unreadable", root, func(r testlake.Request, perform func() error) error {
			if isBroken(r) {
				return errors.New("the store is down")
			}
			return perform()
		}))
		if _, err := db.ExecContext(t.Context(), `VACUUM t`); err == nil || !slices.Equal(filesIn(t, root), files) {
			t.Errorf("VACUUM gives %v, and of %v leaves %v", err, files, filesIn(t, root))
		}
	}
}

func TestRestoreNeedsEveryFile(t *testing.T) {
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b')`, `CREATE TAG early IN TABLE t`)
	first := glob(t, dir, "data/*")[0]
	run(t, db, `DELETE FROM t WHERE id = 1`)
	check(t, os.Remove(first))
	expectError(t, db, `RESTORE TABLE t TO VERSION AS OF 'early'`, lakesql.ErrFileRemoved, filepath.Base(first))
	expect(t, db, `SELECT * FROM t`, "2,b")
}

// The removal of old metadata files frees the number that a slow writer is about to take.
func TestSlowWriterIsNotLostInAFreedNumber(t *testing.T) {
	root := t.TempDir()
	fast := open(t, testlake.Probe("slow", root, testlake.Passing))
	run(t, fast, `CREATE TABLE t (id bigint) WITH (table_type = 'iceberg', max_previous_versions = 1)`)
	wasOvertaken := false
	slow := open(t, testlake.Probe("slow", root, func(r testlake.Request, perform func() error) error {
		if r.Verb == "put" && strings.HasSuffix(r.Path, "v2.metadata.json") && !wasOvertaken {
			wasOvertaken = true
			run(t, fast, `INSERT INTO t VALUES 1`, `INSERT INTO t VALUES 2`, `INSERT INTO t VALUES 3`)
			expectFiles(t, root, "t/metadata/v[12].*", 0)
		}
		return perform()
	}))
	run(t, slow, `INSERT INTO t VALUES 4`)
	expect(t, fast, `SELECT id FROM t`, "1 2 3 4")
}

func TestChanges(t *testing.T) {
	for _, options := range []string{`format_version = 1`, `row_changes = 'merge_on_read'`, `row_changes = 'merge_on_read', format_version = 3`} {
		db, _ := newLake(t, `CREATE TABLE t (id bigint, kind varchar) WITH (table_type = 'iceberg', `+options+`)`,
			`INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd')`, `CREATE TAG seen IN TABLE t`, `DELETE FROM t WHERE id = 1`, `UPDATE t SET kind = 'B' WHERE id = 2`,
			`INSERT INTO t VALUES (5, 'e')`, `OPTIMIZE t`, `DELETE FROM t WHERE id = 3`, `CREATE TAG later IN TABLE t`, `DELETE FROM t`)
		expect(t, db, `SELECT _change_ordinal, _change_type, id, kind FROM TABLE(table_changes('', 't', 'seen', 'later'))`,
			"0,delete,1,a 1,delete,2,b 1,insert,2,B 2,insert,5,e 3,delete,3,c")
		expect(t, db, `SELECT _change_type, id FROM TABLE(table_changes('', 't', 'later'))`, "delete,2 delete,4 delete,5")

		expect(t, db, `RESTORE TABLE t TO VERSION AS OF 'seen'`, value(t, db, `SELECT snapshot_id FROM "t$refs" WHERE name = 'seen'`))
		expectError(t, db, `SELECT * FROM TABLE(table_changes('', 't', 'later'))`, lakesql.ErrVersionNotFound, "restored")
	}
}

func TestBranchesRefuse(t *testing.T) {
	db, _ := newLake(t, createT, `INSERT INTO t VALUES (1, 'a')`, `CREATE TAG fixed IN TABLE t`, `CREATE BRANCH b IN TABLE t`, `INSERT INTO t @ b VALUES (1, 'twice')`)
	expectError(t, db, `INSERT INTO t @ fixed VALUES (2, 'b')`, lakesql.ErrReadOnly, "tag")
	expectError(t, db, `INSERT INTO t @ absent VALUES (2, 'b')`, lakesql.ErrVersionNotFound, "absent")
	expectError(t, db, `CREATE TAG b IN TABLE t`, lakesql.ErrAlreadyExists, `"b"`)
	expectError(t, db, `DROP TAG b IN TABLE t`, lakesql.ErrVersionNotFound, `"b"`)
	expectError(t, db, `DROP BRANCH main IN TABLE t`, lakesql.ErrInvalid, "main")
	const publish = `ALTER BRANCH main IN TABLE t FAST FORWARD TO b`
	run(t, db, `ALTER TABLE t ADD UNIQUE (id)`)
	expectError(t, db, publish, lakesql.ErrInvalid, "constraint")
	run(t, db, `INSERT INTO t VALUES (2, 'b')`)
	expectError(t, db, publish, lakesql.ErrInvalid, "does not have all")
	expect(t, db, `SELECT * FROM t`, "1,a 2,b")
}

func TestABranchOfATableThatWasNeverWritten(t *testing.T) {
	db, _ := newLake(t, `CREATE TABLE t (id integer PRIMARY KEY) WITH (table_type = 'iceberg')`)
	run(t, db, `CREATE BRANCH b IN TABLE t`, `INSERT INTO t @ b VALUES 7`)
	expect(t, db, `SELECT count(*) FROM t`, "0")
	run(t, db, `ALTER BRANCH main IN TABLE t FAST FORWARD TO b`)
	expect(t, db, `SELECT id FROM t`, "7")
}
