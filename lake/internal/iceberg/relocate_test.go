package iceberg_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
)

func TestRelocatedTableKeepsItsDeletesAndHistory(t *testing.T) {
	for _, options := range []string{`format_version = 1`, `row_changes = 'merge_on_read'`, `row_changes = 'merge_on_read', format_version = 3`} {
		db, dir := newLake(t, `CREATE TABLE t (id bigint, kind varchar) WITH (table_type = 'iceberg', partitioning = ARRAY['kind'], `+options+`)`,
			`INSERT INTO t VALUES (1, 'a'), (2, 'a'), (3, 'a'), (4, 'b'), (5, 'b')`, `DELETE FROM t WHERE id IN (1, 4)`, `DELETE FROM t WHERE id = 2`)
		first := value(t, db, `SELECT snapshot_id FROM "t$snapshots" WHERE parent_id IS NULL`)
		second := value(t, db, `SELECT snapshot_id FROM "t$snapshots" WHERE parent_id = `+first)
		moved := filepath.Join(filepath.Dir(dir), "u")
		check(t, os.Rename(dir, moved))
		expectError(t, db, `INSERT INTO u VALUES (6, 'a')`, lakesql.ErrReadOnly, "copied from")

		e := env.New(env.Settings{})
		for range 2 {
			check(t, iceberg.Relocate(t.Context(), iceberg.Site{Env: e, Store: storage.New(e), Dir: moved}))
		}
		db = open(t, filepath.Dir(dir))
		run(t, db, `INSERT INTO u VALUES (6, 'a')`, `UPDATE u SET id = 50 WHERE id = 5`)
		expect(t, db, `SELECT id FROM u`, "3 50 6")
		expect(t, db, `SELECT id FROM u FOR VERSION AS OF `+first, "1 2 3 4 5")
		expect(t, db, `SELECT id FROM u FOR VERSION AS OF `+second, "2 3 5")
		expect(t, db, `SELECT DISTINCT file_path LIKE '%/u/data/%' FROM "u$files"`, "true")
	}
}
