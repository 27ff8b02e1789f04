package rest_test

import (
	"testing"

	"github.com/lakesql/lakesql"
)

func TestCatalogThatCannotStage(t *testing.T) {
	m := newMock(t, "mem://lake")
	m.noStaging = true
	db := m.open(t, "")
	run(t, db, setUp...)
	run(t, db, `CREATE TABLE empty (id int)`, `INSERT INTO t VALUES 2`)
	expect(t, db, ids, "1 2")
	expectError(t, db, `CREATE TABLE failed AS SELECT 1 / (id - 2) AS n FROM t`, lakesql.ErrData)
	expect(t, db, `SHOW TABLES`, "empty t")
}
