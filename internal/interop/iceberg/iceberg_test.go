// Package iceberg_test passes tables between the driver and apache/iceberg-go, which has format version 3.
package iceberg_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/catalog/hadoop"
	"github.com/apache/iceberg-go/table"

	_ "github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
)

// newWarehouse returns the DSN of a schema, and how the peer loads its table t.
func newWarehouse(t *testing.T) (dsn string, load func() *table.Table) {
	root := t.TempDir()
	testkit.Must(t, os.Mkdir(filepath.Join(root, "db"), 0o700))
	catalog, err := hadoop.NewCatalog("peer", root, nil)
	testkit.Must(t, err)
	return filepath.Join(root, "db"), func() *table.Table {
		loaded, err := catalog.LoadTable(t.Context(), table.Identifier{"db", "t"})
		testkit.Must(t, err)
		return loaded
	}
}

func rowsOf(t *testing.T, scan *table.Scan) string {
	_, batches, err := scan.ToArrowRecords(t.Context())
	testkit.Must(t, err)
	var rows []string
	for batch, err := range batches {
		testkit.Must(t, err)
		for row := range int(batch.NumRows()) {
			var cells []string
			for _, column := range batch.Columns() {
				cells = append(cells, strings.Replace(column.ValueStr(row), "(null)", "NULL", 1))
			}
			rows = append(rows, strings.Join(cells, ","))
		}
	}
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

func TestPeerReadsAfterEachStatement(t *testing.T) {
	for _, life := range testkit.IcebergLives {
		t.Run(life.Name, func(t *testing.T) {
			dsn, load := newWarehouse(t)
			life.Live(t, "../../../testdata/iceberg", testkit.Open(t, dsn), map[string]func() string{"iceberg-go": func() string { return rowsOf(t, load().Scan()) }})
		})
	}
}

func TestMaintainingVersion3InTurn(t *testing.T) {
	dsn, load := newWarehouse(t)
	db := testkit.Open(t, dsn)
	wantLineage := func(want string) {
		t.Helper()
		testkit.Want(t, db, `SELECT *, "$row_id", "$last_updated_sequence_number" FROM t`, strings.ReplaceAll(want, " ", "; "))
		if got := rowsOf(t, load().Scan(table.WithRowLineage())); got != want {
			t.Errorf("iceberg-go reads %s, want %s", got, want)
		}
	}
	testkit.Run(t, db, `CREATE TABLE t (id bigint) WITH (table_type = 'iceberg', format_version = 3, row_changes = 'merge_on_read', "history.expire.max-snapshot-age-ms" = 0)`,
		`INSERT INTO t VALUES 1, 2, 3, 4, 5`, `DELETE FROM t WHERE id = 1`, `UPDATE t SET id = 20 WHERE id = 2`, `ALTER TABLE t ADD COLUMN n integer DEFAULT 7`)
	wantLineage("20,7,1,3 3,7,2,1 4,7,3,1 5,7,4,1")

	_, err := load().Delete(t.Context(), iceberg.EqualTo(iceberg.Reference("id"), int64(3)), nil)
	testkit.Must(t, err)
	testkit.Run(t, db, `DELETE FROM t WHERE id = 4`)
	wantLineage("20,7,1,3 5,7,4,1")

	tasks, err := load().Scan().PlanFiles(t.Context())
	testkit.Must(t, err)
	tx := load().NewTransaction()
	_, err = tx.RewriteDataFiles(t.Context(), []table.CompactionTaskGroup{{Tasks: tasks}}, table.RewriteDataFilesOptions{})
	testkit.Must(t, err)
	testkit.Must(t, tx.ExpireSnapshots(table.WithRetainLast(1), table.WithOlderThan(0)))
	_, err = tx.Commit(t.Context())
	testkit.Must(t, err)
	wantLineage("20,7,1,3 5,7,4,1")

	testkit.Run(t, db, `OPTIMIZE t ORDER BY (id)`, `VACUUM t`)
	wantLineage("20,7,1,3 5,7,4,1")
}
