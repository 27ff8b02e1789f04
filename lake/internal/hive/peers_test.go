package hive_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/testkit"
	ct "github.com/lakesql/lakesql/lake/internal/catalogtest"
	_ "github.com/lakesql/lakesql/sqlexec/trino"
)

const (
	allTypes = `SELECT * FROM (VALUES
		(1, true, TINYINT '-8', SMALLINT '300', 5000000000, REAL '0.5', 0.1e0, DECIMAL '-12.50', DECIMAL '12345678901234567890.123', varchar 'é', X'6869',
		 DATE '1969-12-31', TIMESTAMP '2021-11-18 09:45:01.123', ARRAY[1, NULL], MAP(ARRAY[varchar 'k'], ARRAY[2]), CAST(ROW(3, 'z') AS row(a integer, b varchar)),
		 varchar 'a/b', DATE '2024-02-29'),
		(2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL))
		AS t (id, flag, tiny, small, big, single, wide, price, huge, word, raw, born, seen, list, dict, pair, tag, day)`
	allRows = `1,true,-8,300,5000000000,0.5,0.1,-12.50,12345678901234567890.123,é,hi,1969-12-31,2021-11-18T09:45:01.123Z,[1,null],{"k":2},{"a":3,"b":"z"},a/b,2024-02-29; ` +
		`2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL`
)

var formats = []string{"parquet", "orc"}

func createAllTypes(name, format string) string {
	return "CREATE TABLE " + name + " WITH (table_type = 'hive', format = '" + format + "', partitioned_by = ARRAY['tag', 'day']) AS " + allTypes
}

var rewrite = flag.Bool("rewrite", false, "write testdata/written/hive afresh")

// The tables were written by the first release, and every later one has to open them.
func TestTablesOfTheFirstRelease(t *testing.T) {
	const dir = "../../../testdata/written/hive"
	for _, format := range formats {
		if *rewrite {
			ct.Must(t, os.RemoveAll(filepath.Join(dir, format)))
			ct.Open(t, dir).Run(createAllTypes(format, format))
		}
		db := ct.Open(t, ct.Copy(t, dir, "copy"))
		db.Want("SELECT * FROM "+format+" ORDER BY id", allRows)
		db.Run("INSERT INTO " + format + " SELECT * FROM " + format)
		db.Want("SELECT count(*), typeof(max(day)) FROM "+format, "4,date")
	}
}

func TestTablesSharedWithTrino(t *testing.T) {
	trino := ct.Open(t, "?engine=trino://lakesql@"+testkit.Address(t, "TRINO")+"/hive")
	db, first, schema := ct.Open(t, filepath.Join(testkit.Address(t, "TRINO_DIR"), "hive")), ct.FreshName(), ct.FreshName()
	trino.Run("CREATE SCHEMA " + first) // which makes the folder a file metastore
	db.Run("CREATE SCHEMA " + schema)
	for _, format := range formats {
		name := schema + "." + format
		db.Run(createAllTypes(name, format))
		trino.Want("SELECT * FROM "+name+" ORDER BY id", allRows)
		trino.Run("INSERT INTO " + name + " (id, tag, day) VALUES (3, 'a/b', DATE '2024-02-29'), (4, 'theirs', NULL)")
		db.Run("INSERT INTO " + name + " (id, tag) VALUES (5, 'theirs'), (6, 'ours')")
		for _, engine := range []ct.DB{db, trino} {
			engine.Want("SELECT id, tag FROM "+name+" ORDER BY id", "1,a/b; 2,NULL; 3,a/b; 4,theirs; 5,theirs; 6,ours")
		}
		db.Run("DROP TABLE " + name)
	}
	trino.Run("DROP SCHEMA "+first, "DROP SCHEMA "+schema)
}

const readWithArrow = `
import sys, pyarrow.dataset as ds
for row in ds.dataset(sys.argv[1], format=sys.argv[2], partitioning="hive").to_table().sort_by("id").to_pylist():
    print(*row.values(), sep="|")
`

func TestPyarrowReadsOurFolders(t *testing.T) {
	python, dir := testkit.Address(t, "PYTHON"), t.TempDir()
	want := "1|True|-8|300|5000000000|0.5|0.1|-12.50|12345678901234567890.123|é|b'hi'|1969-12-31|2021-11-18 09:45:01.123000|[1, None]|[('k', 2)]|{'a': 3, 'b': 'z'}|a/b|2024-02-29\n" +
		"2" + strings.Repeat("|None", 17) + "\n"
	for _, format := range formats {
		ct.Open(t, dir).Run(createAllTypes(format, format))
		out, err := exec.CommandContext(t.Context(), python, "-X", "utf8", "-c", readWithArrow, filepath.Join(dir, format), format).CombinedOutput()
		if err != nil || string(out) != want {
			t.Errorf("%s: pyarrow read (error: %v)\n%s\nwant\n%s", format, err, out, want)
		}
	}
}
