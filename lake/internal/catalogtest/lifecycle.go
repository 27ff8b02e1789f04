package catalogtest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Subject is a catalog that Lifecycle puts through its paces.
type Subject struct {
	DSN          string
	SchemaClause string // what follows CREATE SCHEMA name
	// Fixed says that the catalog cannot replace a table's record, as Iceberg's commits and Hive's new columns need.
	Fixed bool
}

// Lifecycle makes tables of all three types in one new schema, changes them, reads them through a
// second sql.DB and drops them.
func Lifecycle(t *testing.T, subject Subject) {
	db, schema := Open(t, subject.DSN), FreshName()
	db.Fails("CREATE TABLE "+schema+".t (a bigint)", errs.SchemaNotFound, schema)
	db.Run("CREATE SCHEMA "+schema+" "+subject.SchemaClause, "CREATE SCHEMA IF NOT EXISTS "+strings.ToUpper(schema))
	db.Fails("CREATE SCHEMA "+schema, errs.AlreadyExists, schema)
	db.Want("SELECT count(*) FROM information_schema.schemata WHERE schema_name = ?", "1", schema)
	db.Want("SHOW TABLES FROM "+schema, "")

	for _, kind := range []string{"delta", "hive", "iceberg"} {
		name := schema + "." + kind + "_rows"
		db.Run(fmt.Sprintf(`CREATE TABLE %s WITH (table_type = '%s', partitioned_by = ARRAY['tag']) AS
			SELECT * FROM (VALUES (1, DECIMAL '1.50', varchar 'a/b'), (2, NULL, NULL)) AS t (id, price, tag)`, name, kind))
		db.Fails("CREATE TABLE "+strings.ToUpper(name)+" (a bigint)", errs.AlreadyExists, kind+"_rows")
		db.Want("SELECT * FROM "+name+" ORDER BY id", "1,1.50,a/b; 2,NULL,NULL")
		insert, addColumn := "INSERT INTO "+name+" VALUES (3, 3, 'a/b'), (4, 4, '100%')", "ALTER TABLE "+name+" ADD COLUMN note varchar"
		if subject.Fixed && kind == "iceberg" {
			db.Fails(insert, errs.ReadOnly, "file metastore")
			continue
		}
		db.Run(insert)
		db.Want("SELECT id FROM "+name+" WHERE tag = 'a/b' OR tag = '100%' ORDER BY id", "1; 3; 4")
		if subject.Fixed && kind == "hive" {
			db.Fails(addColumn, errs.Unsupported, "file metastore")
			continue
		}
		db.Run(addColumn, "INSERT INTO "+name+" (id, tag, note) VALUES (5, 'a/b', 'new')")
		Open(t, subject.DSN).Want("SELECT id, note FROM "+name+" WHERE tag = 'a/b' ORDER BY id", "1,NULL; 3,NULL; 5,new")
	}
	db.Run("CREATE TABLE " + schema + ".empty (id bigint, day date) WITH (table_type = 'hive', format = 'ORC')")
	other := Open(t, subject.DSN)
	other.Want("SHOW TABLES FROM "+schema, "delta_rows; empty; hive_rows; iceberg_rows")
	other.Want("SELECT count(id), max(day) FROM "+schema+".empty", "0,NULL")
	other.Want(strings.ReplaceAll(`SELECT count(*) FROM s.delta_rows JOIN s.hive_rows USING (id) JOIN s.iceberg_rows USING (id) WHERE id < 3`, "s.", schema+"."), "2")
	other.Fails("SELECT * FROM "+schema+".hive_row", errs.TableNotFound, "hive_row", `did you mean "hive_rows"`)
	other.Fails("SELECT * FROM "+schema+"x.hive_rows", errs.SchemaNotFound, `did you mean "`+schema)

	db.Fails("DROP SCHEMA "+schema, errs.Invalid, "not empty")
	for _, name := range []string{"delta_rows", "empty", "hive_rows", "iceberg_rows"} {
		db.Run("DROP TABLE "+schema+"."+name, "DROP TABLE IF EXISTS "+schema+"."+name)
		db.Fails("SELECT * FROM "+schema+"."+name, errs.TableNotFound, name)
	}
	db.Run("CREATE TABLE " + schema + ".hive_rows WITH (table_type = 'hive') AS SELECT 9 AS again")
	other.Want("SELECT * FROM "+schema+".hive_rows", "9")
	db.Run("DROP TABLE "+schema+".hive_rows", "DROP SCHEMA "+schema)
	db.Fails("SHOW TABLES FROM "+schema, errs.SchemaNotFound, schema)
}
