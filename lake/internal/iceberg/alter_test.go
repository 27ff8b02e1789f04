package iceberg_test

import (
	"fmt"
	"testing"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/table"
)

func TestNestedFieldsChange(t *testing.T) {
	db, _ := newLake(t, `CREATE TABLE t (id integer, r row(x integer, y varchar), price decimal(5, 2)) WITH (table_type = 'iceberg')`, `INSERT INTO t VALUES (1, ROW(2, 'old'), 1.5)`,
		`ALTER TABLE t RENAME COLUMN r.x TO n`, `ALTER TABLE t ALTER COLUMN r.n SET DATA TYPE bigint`, `ALTER TABLE t DROP COLUMN r.y`, `ALTER TABLE t ADD COLUMN r.y varchar`,
		`ALTER TABLE t ALTER COLUMN price SET DATA TYPE decimal(20, 2)`, `INSERT INTO t VALUES (2, ROW(5000000000, 'new'), 123456.78)`)
	expect(t, db, `SELECT id, r.n, r.y, price FROM t`, "1,2,NULL,1.50 2,5000000000,new,123456.78")
	expect(t, db, `SELECT id FROM t WHERE r.n = 2 AND price < 2`, "1")
	for _, change := range []string{`r.n SET DATA TYPE integer`, `price SET DATA TYPE decimal(22, 3)`, `id SET DATA TYPE varchar`} {
		if _, err := db.ExecContext(t.Context(), `ALTER TABLE t ALTER COLUMN `+change); err == nil {
			t.Errorf("%s was accepted", change)
		}
	}
}

func TestPrimaryKeyIsTheIdentifierFields(t *testing.T) {
	_, dir := newLake(t, `CREATE TABLE t (kind varchar, id bigint PRIMARY KEY) WITH (table_type = 'iceberg')`)
	editMetadata(t, dir, `"identifier-field-ids":[2]`, `"identifier-field-ids":[2]`)

	db, dir := newLake(t, `CREATE TABLE t (kind varchar, id bigint NOT NULL) WITH (table_type = 'iceberg')`, `INSERT INTO t VALUES ('a', 1)`)
	editMetadata(t, dir, `"type":"struct"`, `"type":"struct","identifier-field-ids":[2]`)
	run(t, db, `INSERT INTO t VALUES ('b', 1) ON CONFLICT (id) DO UPDATE SET kind = excluded.kind`)
	if _, err := db.ExecContext(t.Context(), `INSERT INTO t VALUES ('c', 1)`); err == nil {
		t.Error("the identifier fields of another engine are not enforced")
	}
	expect(t, db, `SELECT * FROM t`, "b,1")
}

func TestNameMappingFollowsTheColumns(t *testing.T) {
	db, _ := newLake(t, `CREATE TABLE t (id bigint) WITH (table_type = 'iceberg', "schema.name-mapping.default" = '[{"field-id":1,"names":["id"]}]')`,
		`ALTER TABLE t ADD COLUMN tags array(varchar)`, `ALTER TABLE t RENAME COLUMN id TO n`)
	expect(t, db, `SELECT value FROM "t$properties" WHERE key = 'schema.name-mapping.default'`,
		`[{"field-id":1,"names":["id","n"]},{"field-id":2,"names":["tags"],"fields":[{"field-id":3,"names":["element"]}]}]`)
}

func TestDefaultsOfVersion3(t *testing.T) {
	db, dir := newLake(t, `CREATE TABLE t (id bigint, kind varchar DEFAULT 'usual') WITH (table_type = 'iceberg', format_version = 3)`, `INSERT INTO t (id) VALUES 1`,
		`ALTER TABLE t ADD COLUMN n integer NOT NULL DEFAULT 7`)
	editMetadata(t, dir, `"write-default":"usual"`, `"write-default":"theirs"`)
	run(t, db, `INSERT INTO t (id) VALUES 2`)
	expect(t, db, `SELECT * FROM t`, "1,usual,7 2,theirs,7")

	for i, c := range [][2]string{
		{"varchar(5)", `'it''s'`}, {"decimal(9, 2)", "-1.5"}, {"real", "0.1"}, {"double", "1e100"}, {"boolean", "true"}, {"tinyint", "1 + 2"}, {"varbinary", `X'00ff'`},
		{"date", `DATE '1969-12-31'`}, {"timestamp(3)", `TIMESTAMP '2024-02-29 01:02:03.004'`}, {"timestamp(9) with time zone", `TIMESTAMP '2024-02-29 01:02:03.000000004 +09:00'`},
		{"uuid", `UUID 'f79c3e09-677c-4bbd-a479-3f349cb785e7'`},
	} {
		run(t, db, fmt.Sprintf(`ALTER TABLE t ADD COLUMN c%d %s DEFAULT %s`, i, c[0], c[1]), `INSERT INTO t (id) VALUES 3`)
		expect(t, open(t, dir), fmt.Sprintf(`SELECT count_if(c%d = CAST(%s AS %s)) FROM t`, i, c[1], c[0]), fmt.Sprint(3+i))
	}
	expect(t, db, `SELECT DISTINCT operation FROM "t$snapshots"`, "append")
}

// The answers follow from the specification's "Row Lineage".
func TestRowsKeepTheirLineage(t *testing.T) {
	for _, mode := range []string{"copy_on_write", "merge_on_read"} {
		db, _ := newLake(t, `CREATE TABLE t (id bigint, kind varchar) WITH (table_type = 'iceberg', format_version = 3, row_changes = '`+mode+`')`,
			`INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')`, `INSERT INTO t VALUES (4, 'd')`, `DELETE FROM t WHERE id = 1`, `UPDATE t SET kind = 'C' WHERE id = 3`)
		for _, upkeep := range []string{`OPTIMIZE t`, `OPTIMIZE t ORDER BY (id DESC)`} {
			run(t, db, upkeep)
			expect(t, db, `SELECT id, "$row_id", "$last_updated_sequence_number" FROM t`, "2,1,1 3,2,4 4,3,2")
		}
	}
}

func TestSequenceNumberOutlivesItsSnapshot(t *testing.T) {
	db, _ := newLake(t, neglected...)
	ctx := table.WithSequence(t.Context(), table.Sequence{App: "feed", Number: 7})
	for range 2 {
		_, err := db.ExecContext(ctx, `INSERT INTO t VALUES (9, 'once')`)
		check(t, err)
		run(t, db, `OPTIMIZE t`, `VACUUM t`)
	}
	expect(t, db, `SELECT id FROM t`, "2 3 5 9")
}

// Trino 434 fails on a table that has a partitioning, however old, of a column that it lacks.
func TestPartitionColumnsStay(t *testing.T) {
	db, _ := newLake(t, createT, `INSERT INTO t VALUES (1, 'a')`, `CREATE TAG early IN TABLE t`, `ALTER TABLE t ADD COLUMN part integer`,
		`ALTER TABLE t SET PROPERTIES partitioning = ARRAY['part']`, `INSERT INTO t VALUES (2, 'b', 7)`, `ALTER TABLE t SET PROPERTIES partitioning = ARRAY[]`)
	const replace = `CREATE OR REPLACE TABLE t WITH (table_type = 'iceberg') AS SELECT `
	for _, statement := range []string{`ALTER TABLE t DROP COLUMN part`, `RESTORE TABLE t TO VERSION AS OF 'early'`, replace + `1 AS id`, replace + `'text' AS part`} {
		expectError(t, db, statement, lakesql.ErrUnsupported, `"part"`)
	}
	run(t, db, replace+`5000000000 AS part`)
	expect(t, db, `SELECT * FROM t`, "5000000000")
}
