package iceberg_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql"
)

func TestStatementsMakeOneCommit(t *testing.T) {
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')`)
	statements := []string{
		`DELETE FROM t WHERE id = 1`, `INSERT INTO t VALUES (4, 'd')`,
		`ALTER TABLE t ADD COLUMN tags array(varchar)`, `UPDATE t SET tags = ARRAY[kind] WHERE id >= 3`,
	}
	const want = `2,b,NULL 3,c,["c"] 4,d,["d"]`
	files := len(glob(t, dir, "*/*"))
	for _, commit := range []bool{false, true} {
		tx, err := db.BeginTx(t.Context(), nil)
		check(t, err)
		run(t, tx, statements...)
		expect(t, tx, `SELECT * FROM t`, want)
		expect(t, db, `SELECT * FROM t`, "1,a 2,b 3,c")
		if commit {
			check(t, tx.Commit())
		} else if check(t, tx.Rollback()); len(glob(t, dir, "*/*")) != files {
			t.Errorf("the rollback left %v", glob(t, dir, "*/*"))
		}
	}
	expect(t, db, `SELECT * FROM t`, want)
	expect(t, db, `SELECT operation, summary['total-records'] FROM "t$snapshots"`, "append,3 overwrite,3")
	first := value(t, db, `SELECT snapshot_id FROM "t$snapshots" WHERE parent_id IS NULL`)
	expect(t, db, `SELECT * FROM "t@`+first+`"`, "1,a 2,b 3,c")
}

func TestConcurrentCommits(t *testing.T) {
	for _, c := range []struct{ ours, theirs, want string }{
		{`INSERT INTO t VALUES (3, 'c')`, `INSERT INTO t VALUES (4, 'd')`, "1 2 3 4 50"},
		{`INSERT INTO t VALUES (3, 'c')`, `DELETE FROM t`, "3"},
		{`INSERT INTO t VALUES (3, 'c')`, `ALTER TABLE t ADD COLUMN n int`, "1 2 3 50"},
		{`ALTER TABLE t ADD COLUMN n int`, `INSERT INTO t VALUES (3, 'c')`, "1 2 3 50"},
		{`DELETE FROM t WHERE id = 1`, `INSERT INTO t VALUES (4, 'd')`, "2 4 50"},
		{`DELETE FROM t WHERE id = 1`, `UPDATE t SET id = 51 WHERE id = 50`, "2 51"},
		{`DELETE FROM t WHERE id = 1`, `DELETE FROM t WHERE id = 2`, ""},
		{`DELETE FROM t WHERE id < 10`, `INSERT INTO t VALUES (4, 'd')`, ""},
		{`ALTER TABLE t ADD COLUMN n int`, `ALTER TABLE t ADD COLUMN m int`, ""},
	} {
		db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b')`, `INSERT INTO t VALUES (50, 'z')`)
		tx, err := db.BeginTx(t.Context(), nil)
		check(t, err)
		run(t, tx, c.ours)
		run(t, open(t, filepath.Dir(dir)), c.theirs)
		before := value(t, db, `SELECT * FROM t`)
		if err = tx.Commit(); c.want != "" && err == nil {
			expect(t, db, `SELECT id FROM t`, c.want)
		} else if c.want == "" && errors.Is(err, lakesql.ErrConflict) {
			expect(t, db, `SELECT * FROM t`, before)
		} else {
			t.Errorf("%s after %s gives %v", c.ours, c.theirs, err)
		}
	}
}

func TestCommitToTableMadeAgain(t *testing.T) {
	db, _ := newLake(t, createT)
	tx, err := db.BeginTx(t.Context(), nil)
	check(t, err)
	run(t, tx, `INSERT INTO t VALUES (1, 'a')`)
	run(t, db, `DROP TABLE t`, createT)
	if err := tx.Commit(); !errors.Is(err, lakesql.ErrConflict) {
		t.Errorf("the commit gives %v", err)
	}
	expect(t, db, `SELECT * FROM t`, "")
}

func TestTablePropertiesAreHonoured(t *testing.T) {
	db, dir := newLake(t, createT)
	editMetadata(t, dir, `"properties":{`, `"kept":[1],"properties":{"commit.manifest.min-count-to-merge":"3",`+
		`"write.metadata.metrics.column.kind":"counts","write.data.path":"`+filepath.ToSlash(dir)+`/rows",`)
	editMetadata(t, dir, `versions-max":"10"`, `versions-max":"2"`)
	for i := range 7 {
		run(t, db, fmt.Sprintf(`INSERT INTO t VALUES (%d, 'secret')`, i))
	}
	run(t, db, `DELETE FROM t WHERE id = 2`)
	expect(t, db, `SELECT id FROM t`, "0 1 3 4 5 6")
	expect(t, db, `SELECT count(*) <= 3 FROM "t$manifests"`, "true")
	expect(t, db, `SELECT count(*) FROM "t$metadata_log_entries"`, "3")
	expect(t, db, `SELECT DISTINCT map_keys(lower_bounds), file_path LIKE '%/t/rows/%' FROM "t$files"`, "[1],true")
	editMetadata(t, dir, `"kept":[1],"last-column-id"`, `"last-column-id"`)

	editMetadata(t, dir, `"properties":{`, `"properties":{"write.metadata.compression-codec":"gzip",`)
	run(t, db, `INSERT INTO t VALUES (7, NULL)`)
	expect(t, db, `SELECT count(*), max(id) FROM t`, "7,7")
	if len(glob(t, dir, "metadata/v*.gz.metadata.json")) != 1 {
		t.Error("the newest metadata file is not in gzip")
	}
}

func TestRefusedWrites(t *testing.T) {
	db, dir := newLake(t, createT)
	const create = `CREATE TABLE u (id bigint, ts timestamp(6), id_bucket int) WITH (table_type = 'iceberg', `
	expectError(t, db, create+`partitioning = ARRAY['day(id)'])`, lakesql.ErrInvalid, "day(id)")
	expectError(t, db, create+`partitioning = ARRAY['day(tss)'])`, lakesql.ErrInvalid, `"ts"`)
	expectError(t, db, create+`partitioning = ARRAY['day(ts)', 'hour(ts)'])`, lakesql.ErrInvalid, "hour(ts)")
	expectError(t, db, create+`partitioning = ARRAY['bucket(id, 4)'])`, lakesql.ErrInvalid, "id_bucket")
	expectError(t, db, create+`format_version = 4)`, lakesql.ErrUnsupported, "version 4")
	expectError(t, db, create+`colour = 'red')`, lakesql.ErrInvalid, "colour")
	editMetadata(t, dir, `"string"`, `"fixed[4]"`)
	expectError(t, db, `INSERT INTO t (id) VALUES (1)`, lakesql.ErrUnsupported, "fixed")
}

func TestTruncatedDecimalMustFitItsType(t *testing.T) {
	for precision, least := range map[string]string{"4": "-99.9", "38": "-" + strings.Repeat("9", 36) + ".9"} {
		db, _ := newLake(t, `CREATE TABLE t (m decimal(`+precision+`,2)) WITH (table_type = 'iceberg', partitioning = ARRAY['truncate(m, 10)'])`,
			`INSERT INTO t VALUES DECIMAL '`+least+`0'`)
		expectError(t, db, `INSERT INTO t VALUES DECIMAL '`+least+`1'`, lakesql.ErrInvalid, "does not fit")
		var got string
		if err := db.QueryRow(`SELECT min(m) FROM t`).Scan(&got); err != nil || got != least+"0" {
			t.Errorf("the least value is %s (%v), want %s0", got, err, least)
		}
	}
}

func TestWriteThroughSymbolicLink(t *testing.T) {
	db, dir := newLake(t, createT)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Dir(dir), link); err != nil {
		t.Skip(err)
	}
	run(t, open(t, link), `INSERT INTO t VALUES (1, 'a'), (2, 'b')`, `DELETE FROM t WHERE id = 1`)
	expect(t, db, `SELECT * FROM t`, "2,b")
}

// The table was written by the first release, from the script beside it. Never write it again.
func TestTableOfFirstRelease(t *testing.T) {
	db := open(t, "../../../testdata/written/iceberg")
	expect(t, db, `SELECT id, name, price, tags, note FROM iceberg`, `1,tea,2.50,["hot"],NULL 3,cake,4.00,[],NULL 4,NULL,NULL,NULL,late`)
	expect(t, db, `SELECT id FROM iceberg WHERE sold >= TIMESTAMP '2024-03-02 00:00:00 UTC' AND id = 3`, "3")
	first := value(t, db, `SELECT snapshot_id FROM "iceberg$snapshots" WHERE parent_id IS NULL`)
	expect(t, db, `SELECT id, price FROM iceberg FOR VERSION AS OF `+first, "1,2.50 2,1.00 3,3.75")
}
