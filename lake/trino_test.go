package lake_test

import (
	"path/filepath"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

// Trino takes a table for Delta or Iceberg only if its record says so in Trino's own way.
func TestTrinoReadsTheRecordsThatWeRegister(t *testing.T) {
	address, dir := testkit.Address(t, "TRINO"), testkit.Address(t, "TRINO_DIR")
	for _, kind := range []string{"delta", "iceberg"} {
		trino, db, schema := ct.Open(t, "?engine=trino://lakesql@"+address+"/"+kind), ct.Open(t, filepath.Join(dir, kind)), ct.FreshName()
		trino.Run("CREATE SCHEMA " + schema)
		db.Run(create(schema+".ours", kind))
		trino.Run("CREATE TABLE " + schema + ".theirs AS SELECT id + 1 AS id, p FROM " + schema + ".ours")
		db.Want("SELECT * FROM "+schema+".ours UNION ALL SELECT * FROM "+schema+".theirs ORDER BY id", "1,x; 2,x")
		db.Run("DROP TABLE "+schema+".ours", "DROP TABLE "+schema+".theirs")
		if files := ct.Files(t, filepath.Join(dir, kind, schema)); len(files) > 0 {
			t.Errorf("%s: %v are left", kind, files)
		}
		trino.Run("DROP SCHEMA " + schema)
	}
}

func TestTrinoReadsOurViews(t *testing.T) {
	trino, schema := ct.Open(t, "?engine=trino://lakesql@"+testkit.Address(t, "TRINO")+"/hive"), ct.FreshName()
	db := ct.Open(t, filepath.Join(testkit.Address(t, "TRINO_DIR"), "hive")+"?schema="+schema)
	trino.Run("CREATE SCHEMA " + schema)
	db.Run(create("t", "hive"), "CREATE VIEW v AS SELECT id + 1 AS next, ARRAY[p] AS list, CAST(ROW(1.5) AS row(a decimal(3, 1))) AS r FROM t")
	trino.Want("SELECT next, list[1], r.a FROM "+schema+".v", "2,x,1.5")
	db.Run("DROP VIEW v", "DROP TABLE t")
	trino.Run("DROP SCHEMA " + schema)
}
