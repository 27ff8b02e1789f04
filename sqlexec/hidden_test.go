package sqlexec_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/testkit"
)

// Other engines can store such a column, and so could the first release.
func TestAStoredColumnWithAHiddenOnesName(t *testing.T) {
	dir := t.TempDir()
	testkit.Run(t, testkit.Open(t, dir), `CREATE TABLE t AS SELECT 1 AS id, 'elsewhere' AS "$pxth"`)
	for _, pattern := range []string{"t/*.parquet", "t/_delta_log/*.json"} {
		paths, err := filepath.Glob(filepath.Join(dir, pattern))
		testkit.Must(t, err)
		content, err := os.ReadFile(paths[0])
		testkit.Must(t, err)
		testkit.Must(t, os.WriteFile(paths[0], bytes.ReplaceAll(content, []byte("$pxth"), []byte("$path")), 0o600))
	}
	db := testkit.Open(t, dir)
	tx := begin(t, db, 0, "INSERT INTO t VALUES (2, 'here')")
	testkit.Want(t, tx, `SELECT * FROM t WHERE "$path" IN ('elsewhere', 'here')`, "1,elsewhere; 2,here")
	testkit.Must(t, tx.Commit())
	for _, rewrite := range []string{"UPDATE t SET id = 3", "OPTIMIZE t"} {
		testkit.Fails(t, db, rewrite, errs.Unsupported, "RENAME COLUMN")
	}
	testkit.Run(t, db, "ALTER TABLE t SET PROPERTIES column_mapping_mode = 'name'", `ALTER TABLE t RENAME COLUMN "$path" TO origin`, "OPTIMIZE t")
	testkit.Want(t, db, "SELECT id, origin FROM t", "1,elsewhere; 2,here")
}
