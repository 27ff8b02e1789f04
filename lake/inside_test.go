package lake_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
)

func TestNoPathLeadsAmongATablesFiles(t *testing.T) {
	for kind, inside := range map[string]string{"delta": "t/p=x", "iceberg": "t/data/p=x"} {
		dir := t.TempDir()
		db := ct.Open(t, dir)
		db.Run(create("t", kind), "DELETE FROM t", "COPY (SELECT 7 AS id) TO 'out/a.parquet'")
		for _, path := range []string{inside, inside + "/*.parquet", "t/**/*.parquet", "**/*.parquet"} {
			db.Fails("SELECT * FROM read_parquet('"+path+"')", errs.Invalid, "inside the table")
		}
		db.Want("SELECT * FROM read_parquet('*/a.parquet')", "7")
		db.Want("SELECT id FROM read_parquet('"+inside+"/"+ct.Files(t, filepath.Join(dir, inside))[0]+"')", "1")
		ct.Open(t, filepath.Join(dir, inside)).Fails("COPY (SELECT 1 AS id) TO 'a.parquet'", errs.Invalid, "inside the table")

		ct.Must(t, os.Symlink(inside, filepath.Join(dir, "link")))
		db.Fails("SELECT * FROM link", errs.Invalid, "inside the table")
		ct.Open(t, filepath.Join(dir, "link")).Fails("SELECT * FROM link", errs.Invalid, "inside the table")
	}
}

func TestCopyStartsNoWarehouseUnderATypo(t *testing.T) {
	ct.Open(t, filepath.Join(t.TempDir(), "dta", "lake")).Fails("COPY (SELECT 1 AS id) TO 'a.csv'", errs.Invalid, "dta")
}
