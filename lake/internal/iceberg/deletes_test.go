package iceberg_test

import (
	"database/sql"
	"errors"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
)

// The answers here follow from the specification's "Scan Planning".

func texts(values ...string) (row []page.Value) {
	for _, v := range values {
		row = append(row, page.TextValue(v))
	}
	return row
}

func ids(values ...int64) (rows [][]page.Value) {
	for _, v := range values {
		rows = append(rows, []page.Value{page.IntValue(v)})
	}
	return rows
}

// partitioned has the ids 1 to 3 in partition a, whose file it returns, and 1 and 4 in b. It also has an unpartitioned spec.
func partitioned(t *testing.T) (db *sql.DB, dir, file string) {
	t.Helper()
	db, dir = newLake(t,
		`CREATE TABLE t (id bigint, kind varchar, r row(note varchar)) WITH (table_type = 'iceberg', partitioning = ARRAY['kind'])`,
		`INSERT INTO t VALUES (1, 'a', ROW('x')), (2, 'a', ROW(NULL)), (3, 'a', NULL), (1, 'b', ROW('')), (4, 'b', ROW('x'))`)
	editMetadata(t, dir, `"field-id":1000}]}`, `"field-id":1000}]},{"spec-id":1,"fields":[]}`)
	return db, dir, value(t, db, `SELECT file_path FROM "t$files" WHERE record_count = 3`)
}

func TestDeleteScope(t *testing.T) {
	a, b := texts("a"), texts("b")
	for name, c := range map[string]struct {
		deletions []iceberg.Deletion
		want      string
	}{
		"positions":                    {[]iceberg.Deletion{{Partition: a, Positions: []uint16{0}}, {Partition: a, Positions: []uint16{0, 2}}}, "a2 b1 b4"},
		"positions of the same commit": {[]iceberg.Deletion{{Partition: a, Positions: []uint16{1}, Age: 1}}, "a1 a3 b1 b4"},
		"older positions":              {[]iceberg.Deletion{{Partition: a, Positions: []uint16{1}, Age: 2}}, "a1 a2 a3 b1 b4"},
		"positions in another part":    {[]iceberg.Deletion{{Partition: b, Positions: []uint16{1}}}, "a1 a2 a3 b1 b4"},
		"a vector replaces positions":  {[]iceberg.Deletion{{Partition: a, Positions: []uint16{0}}, {Partition: a, Positions: []uint16{1, 2}, AsVector: true}}, "a1 b1 b4"},
		"equality":                     {[]iceberg.Deletion{{Partition: a, IDs: []int{1}, Rows: ids(1, 4)}}, "a2 a3 b1 b4"},
		"global equality":              {[]iceberg.Deletion{{IDs: []int{1}, Rows: ids(1)}}, "a2 a3 b4"},
		"equality of the same commit":  {[]iceberg.Deletion{{IDs: []int{1}, Rows: ids(1), Age: 1}, {IDs: []int{1}, Rows: ids(2)}}, "a1 a3 b1 b4"},
		"two columns":                  {[]iceberg.Deletion{{IDs: []int{2, 1}, Rows: [][]page.Value{{b[0], page.IntValue(1)}}}}, "a1 a2 a3 b4"},
		"a NULL in a ROW":              {[]iceberg.Deletion{{IDs: []int{4}, Rows: [][]page.Value{{page.RowValue([]page.Value{{}})}}}}, "a1 b1 b4"},
	} {
		t.Run(name, func(t *testing.T) {
			db, dir, file := partitioned(t)
			for i := range c.deletions {
				if c.deletions[i].Positions != nil {
					c.deletions[i].Path = file
				}
			}
			iceberg.CommitDeletes(t, dir, c.deletions...)
			const text = `SELECT kind || CAST(id AS varchar) FROM t`
			expect(t, db, text, c.want)
			expect(t, db, `SELECT count(*) = count(id) FROM t`, "true")
			expect(t, db, `SELECT count(*) FROM t`, value(t, db, `SELECT count(id) FROM t`))

			// Neither a rewrite of the files nor rows added later may change what is deleted.
			run(t, db, `UPDATE t SET r = ROW('y') WHERE id IN (2, 3, 4)`, `INSERT INTO t VALUES (1, 'c', NULL)`)
			expect(t, db, text, c.want+" c1")
		})
	}
}

func TestBoundsOnDeletedPaths(t *testing.T) {
	for _, boundsOf := range []func(path string) []string{
		func(path string) []string { return []string{path, path} },
		func(string) []string { return []string{"file:", "file;"} },
		func(path string) []string { return []string{path[len("file://"):], path[len("file://"):]} },
		func(path string) []string { return []string{"/", path[len("file://"):]} },
	} {
		db, dir, file := partitioned(t)
		iceberg.CommitDeletes(t, dir, iceberg.Deletion{Partition: texts("a"), Path: file, Positions: []uint16{1}, Bounds: boundsOf(file)})
		expect(t, db, `SELECT id FROM t WHERE kind = 'a'`, "1 3")
	}
}

func TestEqualityDeleteOfDroppedColumn(t *testing.T) {
	db, dir := newLake(t, createT, `INSERT INTO t VALUES (1, 'a'), (2, 'b')`)
	iceberg.CommitDeletes(t, dir, iceberg.Deletion{IDs: []int{2}, Rows: [][]page.Value{texts("a")}})
	editMetadata(t, dir, `"schemas":[`, `"schemas":[{"type":"struct","schema-id":1,"fields":[{"id":1,"name":"id","type":"long"},{"id":3,"name":"kind","type":"string"}]},`)
	editMetadata(t, dir, `"current-schema-id":0`, `"current-schema-id":1`)
	expect(t, db, `SELECT * FROM t`, "2,NULL")
}

func TestRewriteConflictsWithNewDeletes(t *testing.T) {
	db, dir, file := partitioned(t)
	tx, err := db.BeginTx(t.Context(), nil)
	check(t, err)
	run(t, tx, `DELETE FROM t WHERE id = 2`)
	iceberg.CommitDeletes(t, dir, iceberg.Deletion{Partition: texts("a"), Path: file, Positions: []uint16{2}})
	if err := tx.Commit(); !errors.Is(err, lakesql.ErrConflict) {
		t.Errorf("the commit gives %v, and would have brought row 3 back", err)
	}
	expect(t, db, `SELECT id FROM t WHERE kind = 'a'`, "1 2")
}
