package write_test

import (
	"crypto/rand"
	"database/sql"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/testlake"
)

// A tableKind is a format with a way of changing rows. None has a retention, so that VACUUM has work.
type tableKind struct {
	name, options string
	mergesOnRead  bool
}

const (
	deltaOptions   = `table_type = 'delta', deleted_file_retention = '0 seconds', checkpoint_interval = 2, column_mapping_mode = 'name'`
	icebergOptions = `table_type = 'iceberg', "history.expire.max-snapshot-age-ms" = 0, max_previous_versions = 1`
)

var (
	hive           = tableKind{"hive", "table_type = 'hive'", false}
	deltaCopies    = tableKind{"delta", deltaOptions + ", change_data_feed_enabled = true", false}
	deltaVectors   = tableKind{"delta vectors", deltaOptions + ", row_changes = 'merge_on_read'", true}
	icebergCopies  = tableKind{"iceberg", icebergOptions, false}
	icebergDeletes = tableKind{"iceberg positions", icebergOptions + ", row_changes = 'merge_on_read'", true}
	icebergVectors = tableKind{"iceberg vectors", icebergOptions + ", row_changes = 'merge_on_read', format_version = 3", true}

	everyStrategy = []tableKind{deltaCopies, deltaVectors, icebergCopies, icebergDeletes, icebergVectors}
	bothFormats   = []tableKind{deltaVectors, icebergVectors}
)

func (k tableKind) isIceberg() bool { return strings.HasPrefix(k.options, icebergOptions) }

const (
	firstRows = "1,a; 2,b; 3,b"
	before    = firstRows + "; 4,b"
)

// writes are every kind of write, with the rows that each leaves of those in before.
var writes = []struct {
	name             string
	kinds            []tableKind
	statement, after string
}{
	{"insert", []tableKind{hive, deltaCopies, icebergCopies}, "INSERT INTO t VALUES (6, 'a'), (7, 'c')", before + "; 6,a; 7,c"},
	{"update", everyStrategy, "UPDATE t SET id = id + 10 WHERE id < 3", "11,a; 12,b; 3,b; 4,b"},
	{"delete", everyStrategy, "DELETE FROM t WHERE id = 2", "1,a; 3,b; 4,b"},
	{"merge", bothFormats, `MERGE INTO t USING (VALUES 2, 3, 8) s (id) ON t.id = s.id WHEN MATCHED AND s.id = 2 THEN DELETE
		WHEN MATCHED THEN UPDATE SET p = 'a' WHEN NOT MATCHED THEN INSERT (id, p) VALUES (s.id, 'c')`, "1,a; 3,a; 4,b; 8,c"},
	{"upsert", bothFormats, "INSERT INTO t VALUES (3, 'a'), (9, 'c') ON CONFLICT (id) DO UPDATE SET p = excluded.p", "1,a; 2,b; 3,a; 4,b; 9,c"},
	{"overwrite", bothFormats, "INSERT OVERWRITE t VALUES (6, 'a')", "6,a"},
	{"replace", []tableKind{deltaCopies}, "CREATE OR REPLACE TABLE t AS SELECT 6 AS id, 'new' AS word", "6,new"},
	{"replace", []tableKind{icebergDeletes}, "CREATE OR REPLACE TABLE t WITH (table_type = 'iceberg') AS SELECT 6 AS id, 'new' AS p, 7 AS n", "6,new,7"},
	{"add column", bothFormats, "ALTER TABLE t ADD COLUMN n integer", "1,a,NULL; 2,b,NULL; 3,b,NULL; 4,b,NULL"},
	{"add key", bothFormats, "ALTER TABLE t ADD UNIQUE (id)", before},
	{"optimize", everyStrategy, "OPTIMIZE t", before},
	{"z-order", bothFormats, "OPTIMIZE t ZORDER BY (id)", before},
	{"vacuum", []tableKind{deltaCopies, icebergDeletes}, "VACUUM t", before},
	{"restore", []tableKind{deltaVectors}, "RESTORE TABLE t TO VERSION AS OF 0", firstRows},
	{"restore", []tableKind{icebergVectors}, "RESTORE TABLE t TO VERSION AS OF 'first'", firstRows},
	{"create branch", []tableKind{icebergVectors}, "CREATE BRANCH other IN TABLE t", before},
	{"write to branch", []tableKind{icebergVectors}, "DELETE FROM t @ audit WHERE id = 2", before},
	{"fast forward", []tableKind{icebergVectors}, "ALTER BRANCH main IN TABLE t FAST FORWARD TO audit", before + "; 8,c"},
	{"drop branch", []tableKind{icebergVectors}, "DROP BRANCH audit IN TABLE t", before},
}

type writeCase struct {
	kind                   tableKind
	name, statement, after string
}

// eachWrite runs a test for the writes of the given names, or with nil for all.
func eachWrite(t *testing.T, names []string, test func(*testing.T, writeCase)) {
	for _, w := range writes {
		for _, kind := range w.kinds {
			if names == nil || slices.Contains(names, w.name) {
				t.Run(w.name+"/"+kind.name, func(t *testing.T) {
					t.Parallel()
					test(t, writeCase{kind, w.name, w.statement, w.after})
				})
			}
		}
	}
}

// A fixture is a folder with table t. Its copies have its probe's name, and so its location.
type fixture struct{ probe, dir string }

func (c writeCase) newFixture(t *testing.T) fixture {
	f := fixture{strings.ToLower(rand.Text()), t.TempDir()}
	db := f.open(t, testlake.Passing)
	testkit.Run(t, db, "CREATE TABLE t WITH (partitioned_by = ARRAY['p'], "+c.kind.options+") AS SELECT * FROM (VALUES (1, 'a'), (2, 'b'), (3, 'b')) v (id, p)")
	if c.kind.isIceberg() {
		testkit.Run(t, db, "CREATE TAG first IN TABLE t")
	}
	if c.kind == hive {
		testkit.Run(t, db, "INSERT INTO t VALUES (4, 'b')")
	} else {
		testkit.Run(t, db, "INSERT INTO t VALUES (4, 'b'), (5, 'b')", "DELETE FROM t WHERE id = 5")
	}
	if c.name == "upsert" {
		testkit.Run(t, db, "ALTER TABLE t ADD UNIQUE (id)")
	}
	if strings.Contains(c.statement, "audit") {
		testkit.Run(t, db, "CREATE BRANCH audit IN TABLE t", "INSERT INTO t @ audit VALUES (8, 'c')")
	}
	return f
}

func (f fixture) copy(t *testing.T) fixture {
	copied := fixture{f.probe, t.TempDir()}
	testkit.Must(t, os.CopyFS(copied.dir, os.DirFS(f.dir)))
	return copied
}

// open returns a new database, whose every request passes watch.
func (f fixture) open(t *testing.T, watch testlake.Watcher) *sql.DB {
	return testkit.Open(t, testlake.Probe(f.probe, f.dir, watch))
}

// state returns the table's rows, and checks those of the version that a tag keeps.
func (c writeCase) state(t *testing.T, db *sql.DB) string {
	t.Helper()
	rows, err := testkit.Text(t.Context(), db, "SELECT * FROM t")
	testkit.Must(t, err)
	if c.kind.isIceberg() {
		testkit.Want(t, db, "SELECT * FROM t FOR VERSION AS OF 'first'", firstRows)
	}
	return rows
}
