package hms

import (
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
)

func TestIcebergTableLives(t *testing.T) {
	dsn, _ := freshSchema(t)
	db := testkit.Open(t, dsn)
	testkit.IcebergLives[2].Live(t, "../../testdata/iceberg", db, nil)

	// Java keeps the property in the table's metadata, and not in the metastore's parameters.
	file, err := testkit.Text(t.Context(), db, `SELECT min(file_path) FROM "t$files"`)
	testkit.Must(t, err)
	testkit.Run(t, db, `ALTER TABLE t SET PROPERTIES "gc.enabled" = false`, `DROP TABLE t`)
	_, err = os.Stat(strings.TrimPrefix(file, "file:"))
	testkit.Must(t, err)
}
