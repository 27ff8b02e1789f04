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
	SchemaClause string   // what follows CREATE SCHEMA name
	Formats      []string // in order of their names; empty for all three
	// Fixed says that the catalog cannot replace a table's record, as Iceberg's commits and Hive's new columns need.
	Fixed bool
	// NoRenames and NoViews say what the catalog must refuse.
	NoRenames, NoViews bool
}

// Lifecycle makes a table of each format in one new schema, appends to it, merges into it, travels
// back, renames it and drops it. A second sql.DB checks each step.
func Lifecycle(t *testing.T, subject Subject) {
	db, schema := Open(t, subject.DSN), FreshName()
	db.Fails("CREATE TABLE "+schema+".t (a bigint)", errs.SchemaNotFound, schema)
	db.Run("CREATE SCHEMA "+schema+" "+subject.SchemaClause, "CREATE SCHEMA IF NOT EXISTS "+strings.ToUpper(schema))
	db.Fails("CREATE SCHEMA "+schema, errs.AlreadyExists, schema)
	db.Want("SELECT count(*) FROM information_schema.schemata WHERE schema_name = ?", "1", schema)
	db.Want("SHOW TABLES FROM "+schema, "")

	formats := subject.Formats
	if formats == nil {
		formats = []string{"delta", "hive", "iceberg"}
	}
	l := life{subject, db, Open(t, subject.DSN), schema}
	var names []string
	for _, format := range formats {
		names = append(names, format+"_rows")
		l.grow(format)
	}
	first, last := schema+"."+names[0], schema+"."+names[len(names)-1]
	l.other.Want("SHOW TABLES FROM "+schema, strings.Join(names, "; "))
	l.other.Want("SELECT count(*) FROM "+first+" a JOIN "+last+" b USING (id) WHERE id = 1", "1")
	l.other.Fails("SELECT * FROM "+strings.TrimSuffix(first, "s"), errs.TableNotFound, `did you mean "`+names[0])
	l.other.Fails("SELECT * FROM "+schema+"x."+names[0], errs.SchemaNotFound, `did you mean "`+schema)
	l.view(first)
	db.Fails("DROP SCHEMA "+schema, errs.Invalid, "not empty")
	for _, format := range formats {
		l.end(format)
	}
	db.Run("DROP SCHEMA " + schema)
	db.Fails("SHOW TABLES FROM "+schema, errs.SchemaNotFound, schema)
}

type life struct {
	Subject
	db, other DB
	schema    string
}

func (l life) grow(format string) {
	db, name := l.db, l.schema+"."+format+"_rows"
	db.Run(fmt.Sprintf(`CREATE TABLE %s WITH (table_type = '%s', partitioned_by = ARRAY['tag']) AS
		SELECT * FROM (VALUES (1, DECIMAL '1.50', varchar 'a/b'), (2, NULL, NULL)) AS t (id, price, tag)`, name, format))
	db.Fails("CREATE TABLE "+strings.ToUpper(name)+" (a bigint)", errs.AlreadyExists, format+"_rows")
	const created = "1,1.50,a/b; 2,NULL,NULL"
	l.other.Want("SELECT * FROM "+name+" ORDER BY id", created)

	insert, addColumn := "INSERT INTO "+name+" VALUES (3, 3, 'a/b'), (4, 4, '100%')", "ALTER TABLE "+name+" ADD COLUMN note varchar"
	if l.Fixed && format == "iceberg" {
		db.Fails(insert, errs.ReadOnly, "file metastore")
		return
	}
	version := "0"
	if format == "iceberg" {
		var err error
		version, _, err = db.Text(fmt.Sprintf(`SELECT snapshot_id FROM %s."iceberg_rows$snapshots"`, l.schema))
		Must(db.t, err)
	}
	db.Run(insert)
	l.other.Want("SELECT id FROM "+name+" WHERE tag = 'a/b' OR tag = '100%' ORDER BY id", "1; 3; 4")
	if l.Fixed && format == "hive" {
		db.Fails(addColumn, errs.Unsupported, "file metastore")
		return
	}
	db.Run(addColumn, "INSERT INTO "+name+" (id, tag, note) VALUES (5, 'a/b', 'new')")
	l.other.Want("SELECT id, note FROM "+name+" WHERE tag = 'a/b' ORDER BY id", "1,NULL; 3,NULL; 5,new")

	merge := "MERGE INTO " + name + ` t USING (VALUES 2, 3, 6) s (id) ON t.id = s.id
		WHEN MATCHED AND s.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT (id, tag) VALUES (s.id, 'c')`
	if format == "hive" {
		db.Fails(merge, errs.Unsupported)
		return
	}
	db.Run(merge)
	l.other.Want("SELECT id, note FROM "+name+" ORDER BY id", "1,NULL; 3,merged; 4,NULL; 5,new; 6,NULL")
	l.other.Want("SELECT * FROM "+name+" FOR VERSION AS OF "+version+" ORDER BY id", created)
}

func (l life) view(over string) {
	name := l.schema + ".v"
	create := "CREATE VIEW " + name + " AS SELECT min(id) AS n FROM " + over
	if l.NoViews {
		l.db.Fails(create, errs.Unsupported)
		return
	}
	l.db.Run(create)
	l.other.Want("SELECT * FROM "+name, "1")
	if !l.Fixed {
		l.db.Run("CREATE OR REPLACE VIEW " + name + " AS SELECT 'replaced' AS n")
		l.other.Want("SELECT * FROM "+name, "replaced")
	}
	l.db.Run("DROP VIEW " + name)
	l.other.Fails("SELECT * FROM "+name, errs.TableNotFound)
}

// end also makes a new table under the old name, which must share nothing with the old one.
func (l life) end(format string) {
	db, name, renamed := l.db, l.schema+"."+format+"_rows", l.schema+".renamed"
	if rename := "ALTER TABLE " + name + " RENAME TO " + renamed; l.NoRenames {
		db.Fails(rename, errs.Unsupported)
		db.Run("DROP TABLE "+name, "DROP TABLE IF EXISTS "+name)
	} else {
		db.Run(rename)
	}
	l.other.Fails("SELECT * FROM "+name, errs.TableNotFound, format+"_rows")
	db.Run("CREATE TABLE " + name + " (again bigint, day date) WITH (table_type = '" + format + "')")
	l.other.Want("SELECT count(again), max(day) FROM "+name, "0,NULL")
	db.Run("DROP TABLE " + name)
	if !l.NoRenames {
		db.Run("INSERT INTO " + renamed + " (id, tag) VALUES (9, 'a/b')")
		l.other.Want("SELECT min(id), max(id) FROM "+renamed+" WHERE tag = 'a/b'", "1,9")
		db.Run("DROP TABLE "+renamed, "DROP TABLE IF EXISTS "+renamed)
		l.other.Fails("SELECT * FROM "+renamed, errs.TableNotFound, "renamed")
	}
}
