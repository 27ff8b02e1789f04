package write_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/testkit"
)

func TestVacuumSparesBothEndsOfALink(t *testing.T) {
	for format, folder := range map[string]string{"delta": "", "iceberg": "data"} {
		t.Run(format, func(t *testing.T) {
			dir := t.TempDir()
			db, data := testkit.Open(t, dir), func(name, p string) string { return filepath.Join(dir, name, folder, "p="+p) }
			for _, name := range []string{"t", "other"} {
				testkit.Run(t, db, "CREATE TABLE "+name+" WITH (table_type = '"+format+"', partitioned_by = ARRAY['p']) AS SELECT 7 AS id, 1 AS p")
			}
			testkit.Must(t, os.Rename(data("t", "1"), data("t", "moved")))
			testkit.Must(t, os.Symlink(data("t", "moved"), data("t", "1")))
			testkit.Must(t, os.Symlink(data("other", "1"), data("t", "2")))
			old := time.Now().AddDate(0, -1, 0)
			testkit.Must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))
			testkit.Want(t, db, "VACUUM t", "0,0,0")
			testkit.Want(t, testkit.Open(t, dir), "SELECT id FROM t UNION ALL SELECT id FROM other", "7; 7")
		})
	}
}
