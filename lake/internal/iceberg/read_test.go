package iceberg_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/testlake"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const createT = `CREATE TABLE t (id bigint, kind varchar) WITH (table_type = 'iceberg')`

func copyOfEvents(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "events")
	check(t, os.CopyFS(dir, os.DirFS(testdata+"/events")))
	return dir
}

// The answers follow from make_events.py.
func TestEvolvedTable(t *testing.T) {
	db := open(t, copyOfEvents(t))
	for text, want := range map[string]string{
		`SELECT id, name, label FROM events WHERE id < 6`:                                                                        "1,a,NULL 2,b,NULL 3,c,NULL 4,NULL,NULL 5,e,new",
		`SELECT id, label FROM events FOR VERSION AS OF 'opening'`:                                                               "1,a 2,b",
		`SELECT name, type FROM "events$refs"`:                                                                                   "main,BRANCH opening,TAG",
		`SELECT operation, summary['total-records'] FROM "events$snapshots"`:                                                     "append,2 append,4 append,8",
		`SELECT count(*) FROM "events$history" WHERE is_current_ancestor`:                                                        "3",
		`SELECT DISTINCT latest_sequence_number FROM "events$metadata_log_entries"`:                                              "1 2 3 NULL",
		`SELECT partitions[1].lower_bound, added_rows_count FROM "events$manifests"`:                                             "2024-03-01,2 2024-03-02,2 2024-03-03,4",
		`SELECT lower_bounds[1], upper_bounds[2] FROM "events$files" WHERE lower_bounds[1] < '5'`:                                "1,2024-03-01T12:02 3,2024-03-02T12:04",
		`SELECT day(partition.at_day), data.id.max, data.name.null_count FROM "events$partitions" WHERE partition.label IS NULL`: "1,2,0 2,4,1",
	} {
		expect(t, db, text, want)
	}
	if stats := value(t, db, `SHOW STATS FOR events`); !strings.Contains(stats, "id,NULL,NULL,0,NULL,1,9") || !strings.Contains(stats, "label,NULL,NULL,NULL,NULL") {
		t.Errorf("the statistics are %s", stats)
	}
	expectError(t, db, `INSERT INTO events (id) VALUES (1)`, lakesql.ErrReadOnly, "copied from")
	expectError(t, db, `SELECT * FROM "events$snapshot"`, lakesql.ErrTableNotFound, `"snapshots"`)
	expectError(t, db, `SELECT * FROM "events@t2001-01-01"`, lakesql.ErrVersionNotFound, "history runs from")
}

// Each query gets a copy that lacks the files which it should have no reason to open.
func TestPruning(t *testing.T) {
	for _, c := range []struct{ text, want, absent string }{
		{`SELECT count(*) FROM events`, "8", "metadata/*-m0.avro"},
		{`SELECT id FROM events WHERE at_day > DATE '2024-03-03'`, "", "metadata/*-m0.avro"},
		{`SELECT id FROM events WHERE "at" < TIMESTAMP '2024-03-02 00:00:00'`, "1 2", "data/at_day=2024-03-0[23]"},
		{`SELECT id FROM events WHERE name = 'c'`, "3", "data/at_day=2024-03-0[13]"},
		{`SELECT id FROM events WHERE name IS NULL`, "4", "data/at_day=2024-03-0[13]"},
		{`SELECT id FROM events WHERE id = 5000000000`, "", "data"},
		{`SELECT id FROM events WHERE "$path" LIKE '%03-01%'`, "1 2", "data/at_day=2024-03-0[23]"},
	} {
		dir := copyOfEvents(t)
		absent := glob(t, dir, c.absent)
		if len(absent) == 0 {
			t.Fatalf("nothing matches %s", c.absent)
		}
		for _, name := range absent {
			check(t, os.RemoveAll(name))
		}
		db := open(t, dir)
		expect(t, db, c.text, c.want)
		expectError(t, db, `SELECT max(name) FROM events`, lakesql.ErrFileRemoved, dir)
	}
}

func TestTransformsPruneWithoutBounds(t *testing.T) {
	for partitioning, filter := range map[string]string{
		"bucket(id, 1000)":  "id IN (25, -7)",
		"truncate(id, 10)":  "id BETWEEN 21 AND 22 OR id = 25",
		"truncate(kind, 1)": "kind LIKE 'cc%'",
		"year(ts)":          "ts > TIMESTAMP '2023-01-01 00:00:00'",
		"month(ts)":         "ts > TIMESTAMP '2023-01-01 00:00:00'",
		"day(ts)":           "ts > TIMESTAMP '2023-01-01 00:00:00'",
		"hour(ts)":          "ts > TIMESTAMP '2023-01-01 00:00:00'",
		"kind":              "upper(kind) = 'CC'",
	} {
		db, dir := newLake(t, `CREATE TABLE t (id bigint, kind varchar, ts timestamp(6)) WITH (table_type = 'iceberg', partitioning = ARRAY['`+partitioning+`'])`)
		editMetadata(t, dir, `"properties":{`, `"properties":{"write.metadata.metrics.default":"none",`)
		run(t, db, `INSERT INTO t VALUES (5, 'aa', TIMESTAMP '1969-01-01 00:00:00'), (15, 'bb', TIMESTAMP '2022-12-31 23:59:59'), (25, 'cc', TIMESTAMP '2023-01-01 00:00:01'), (NULL, NULL, NULL)`)
		expect(t, db, `SELECT count(lower_bounds) FROM "t$files"`, "0")
		if work := expect(t, db, `SELECT id FROM t WHERE `+filter, "25"); work.FilesSkipped != 3 {
			t.Errorf("%s: %s skipped %d files, want 3", partitioning, filter, work.FilesSkipped)
		}
	}
}

func TestRefreshReadsOnlyWhatIsNew(t *testing.T) {
	writer, dir := newLake(t, createT)
	for i := range 20 {
		run(t, writer, fmt.Sprintf(`INSERT INTO t VALUES (%d, 'old')`, i))
	}
	const text = `SELECT id FROM t WHERE id > 50`
	var recorder testlake.Recorder
	reader := open(t, testlake.Probe(t.Name(), filepath.Dir(dir), recorder.Watch))
	expectOpened := func(rows string, want int) {
		t.Helper()
		expect(t, reader, text, rows)
		opened := map[string]bool{}
		for _, request := range recorder.Take() {
			if request.Verb == "read" {
				opened[request.Path] = true
			}
		}
		if len(opened) != want {
			t.Errorf("opened %v, want %d files", opened, want)
		}
	}
	expectOpened("", 22) // the metadata, the manifest list and the manifests
	expectOpened("", 0)
	run(t, writer, `INSERT INTO t VALUES (51, 'new')`)
	expectOpened("51", 4)
}

func TestTableMadeAgain(t *testing.T) {
	writer, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'old')`)
	reader := open(t, filepath.Dir(dir))
	expect(t, reader, `SELECT * FROM t`, "1,old")
	run(t, writer, `DROP TABLE t`, createT, `INSERT INTO t VALUES (2, 'new')`)
	expect(t, reader, `SELECT * FROM t`, "2,new")
}

func TestNewestMetadata(t *testing.T) {
	for _, crowded := range []bool{false, true} {
		db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a')`)
		at := func(name string) string { return filepath.Join(dir, "metadata", name) }
		for i := 0; crowded && i < 100; i++ {
			check(t, os.WriteFile(at(fmt.Sprintf("%08x-m0.avro", i*2e7)), nil, 0o600))
		}
		check(t, os.Chtimes(at(""), time.Time{}, time.Now().Add(-time.Hour)))
		expect(t, db, `SELECT id FROM t`, "1")
		expect(t, db, `SELECT id FROM t`, "1")
		run(t, open(t, filepath.Dir(dir)), `INSERT INTO t VALUES (2, 'b')`)
		check(t, os.Chtimes(at(""), time.Time{}, time.Now().Add(-time.Minute)))
		expect(t, db, `SELECT id FROM t`, "1 2")
		check(t, os.WriteFile(at("version-hint.text"), []byte("1\n"), 0o600))
		check(t, os.WriteFile(at("12345678-1234-4234-8234-123456789012.metadata.json"), []byte("{"), 0o600))
		expect(t, db, `SELECT id FROM t`, "1 2")

		// A catalog that takes the table over starts its numbers again.
		run(t, open(t, filepath.Dir(dir)), `INSERT INTO t VALUES (3, 'c')`)
		check(t, os.Rename(at("v4.metadata.json"), at("00000-a.metadata.json")))
		expect(t, db, `SELECT id FROM t`, "1 2 3")
		expectError(t, db, `INSERT INTO t VALUES (4, 'd')`, lakesql.ErrReadOnly, "a catalog manages")

		check(t, os.Link(at("00000-a.metadata.json"), at("00000-b.metadata.json")))
		expectError(t, db, `SELECT id FROM t`, lakesql.ErrInvalid, "tie")
	}
}

func TestUnknownTransformIsReadButNotWritten(t *testing.T) {
	db, dir := newLake(t, `CREATE TABLE t WITH (table_type = 'iceberg', partitioning = ARRAY['bucket(id, 4)']) AS SELECT * FROM (VALUES 1, 2, 3) AS v (id)`)
	editMetadata(t, dir, "bucket[4]", "hilbert")
	expect(t, db, `SELECT id FROM t WHERE id >= 2`, "2 3")
	expectError(t, db, `INSERT INTO t VALUES (4)`, lakesql.ErrUnsupported, "id_bucket")
}

func TestPathsStayInsideTheCatalog(t *testing.T) {
	_, other := newLake(t, createT, `INSERT INTO t VALUES (1, 'private')`)
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (2, 'own')`)
	editMetadata(t, dir, glob(t, dir, "metadata/snap-*")[0], glob(t, other, "metadata/snap-*")[0])
	expectError(t, db, `SELECT * FROM t`, lakesql.ErrDenied, "allow_outside_paths")
}

// A file that has no field ids is read through the name mapping alone. Without one, names and places must agree.
func TestImportedFile(t *testing.T) {
	db, dir := newLake(t, createT, `CREATE TABLE plain WITH (table_type = 'hive', format = 'PARQUET') AS SELECT 7 AS old_id, 'x' AS kind`)
	path := value(t, db, `SELECT "$path" FROM plain`)
	iceberg.CommitFiles(t, dir, func([]page.Field) []write.File { return []write.File{{Info: storage.Info{Path: path}, Rows: 1}} })
	expect(t, db, `SELECT kind FROM t`, "x")
	expectError(t, db, `SELECT id FROM t`, lakesql.ErrUnsupported, "schema.name-mapping.default")
	editMetadata(t, dir, `"properties":{`, `"properties":{"schema.name-mapping.default":"[{\"field-id\":1,\"names\":[\"id\",\"old_id\"]}]",`)
	expect(t, db, `SELECT * FROM t`, "7,NULL")
	run(t, db, `UPDATE t SET kind = 'y'`)
	expect(t, db, `SELECT * FROM t`, "7,y")
}

func TestManifestCutShort(t *testing.T) {
	_, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a')`)
	manifest := glob(t, dir, "metadata/*-m0.avro")[0]
	content, err := os.ReadFile(manifest)
	check(t, err)
	marker := string(content[len(content)-16:])
	check(t, os.Truncate(manifest, int64(strings.Index(string(content), marker)+len(marker))))
	expectError(t, open(t, dir), `SELECT * FROM t`, lakesql.ErrCorrupt, filepath.Base(manifest))
}
