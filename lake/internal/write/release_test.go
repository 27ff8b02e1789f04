package write_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
)

// The first release made the tables of testdata/written, by the statements that lie beside them.
func TestTablesOfTheFirstReleaseTakeEveryStatement(t *testing.T) {
	for _, c := range []struct{ name, prepare, early, rows string }{
		{"delta", "ALTER TABLE t SET PROPERTIES column_mapping_mode = 'name'", "6", "1; 2; 3; 5; 6"},
		{"iceberg", "CREATE TAG early IN TABLE t", "'early'", "1; 3; 4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			testkit.Must(t, os.CopyFS(filepath.Join(dir, "t"), os.DirFS("../../../testdata/written/"+c.name)))
			if e := env.New(env.Settings{}); c.name == "iceberg" {
				testkit.Must(t, iceberg.Relocate(t.Context(), iceberg.Site{Env: e, Store: storage.New(e), Dir: filepath.Join(dir, "t")}))
			}
			db := testkit.Open(t, dir)
			if c.name == "iceberg" {
				testkit.Run(t, db, c.prepare)
			}
			testkit.Run(t, db, "DELETE FROM t", "RESTORE TABLE t TO VERSION AS OF "+c.early)
			testkit.Want(t, db, "SELECT id FROM t", c.rows)
			if c.name == "delta" {
				testkit.Run(t, db, c.prepare)
			}
			testkit.Run(t, db, strings.Split(`ALTER TABLE t ADD PRIMARY KEY (id)
				ALTER TABLE t ADD COLUMN hits integer NOT NULL DEFAULT 1 CHECK (hits > 0)
				ALTER TABLE t ADD COLUMN number bigserial
				ALTER TABLE t RENAME COLUMN note TO remark
				ALTER TABLE t DROP COLUMN tags
				ALTER TABLE t SET PROPERTIES row_changes = 'merge_on_read'
				COMMENT ON TABLE t IS 'kept'
				MERGE INTO t USING (VALUES 1, 3, 8) s (id) ON t.id = s.id WHEN MATCHED THEN UPDATE SET remark = 'old' WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id) WHEN NOT MATCHED BY SOURCE THEN DELETE
				INSERT INTO t (id, remark) VALUES (3, 'x'), (9, 'new') ON CONFLICT (id) DO UPDATE SET hits = t.hits + 1
				OPTIMIZE t ZORDER BY (id, price)
				VACUUM t`, "\n")...)
			testkit.Fails(t, db, "INSERT INTO t (id) VALUES 1", errs.Constraint)
			testkit.Want(t, testkit.Open(t, dir), "SELECT id, remark, hits, count(DISTINCT number) OVER () FROM t", "1,old,1,4; 3,old,2,4; 8,NULL,1,4; 9,new,1,4")
		})
	}
}
