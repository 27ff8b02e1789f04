package files_test

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lakesql/lakesql"
	"github.com/lakesql/lakesql/internal/testkit"
)

type tree map[string]string

func (files tree) write(t testing.TB) (dir string) {
	dir = filepath.Join(t.TempDir(), "lake")
	testkit.Must(t, os.Mkdir(dir, 0o700))
	for name, content := range files {
		testkit.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func (files tree) open(t testing.TB) *sql.DB { return testkit.Open(t, files.write(t)) }

// wantTable checks columns, as in "a bigint, b date", and rows, in the file's order.
func wantTable(t *testing.T, db *sql.DB, from, columns, rows string) {
	t.Helper()
	described, err := testkit.Rows(t.Context(), db, "DESCRIBE SELECT * FROM "+from)
	testkit.Must(t, err)
	for i, line := range described {
		described[i] = strings.Replace(strings.TrimRight(line, ","), ",", " ", 1)
	}
	got, err := testkit.Rows(t.Context(), db, "SELECT * FROM "+from)
	if testkit.Must(t, err); strings.Join(described, ", ") != columns || strings.Join(got, "; ") != rows {
		t.Errorf("%s: got %s: %q\nwant %s: %q", from, described, strings.Join(got, "; "), columns, rows)
	}
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestACSVAsPeopleSaveItEqualsTheCleanOne(t *testing.T) {
	const clean = "id,name,total,day\n1,\"Ann, \"\"A\"\"\",1234.5,2024-01-31\n2,,0.25,2024-02-01\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	testkit.Must(t, err)
	dated := func(first, second string) string {
		return strings.NewReplacer("2024-01-31", first, "2024-02-01", second).Replace(clean)
	}
	files := tree{
		"clean.csv": clean, "gzip.csv.gz": gzipped(clean), "UPPER.CSV": clean, "mark.csv": "\ufeff" + clean, "utf16.csv": wide,
		"crlf.csv": strings.ReplaceAll(clean, "\n", "\r\n"), "cr.csv": strings.ReplaceAll(clean, "\n", "\r"), "unended.csv": strings.TrimSpace(clean),
		"empty rows.csv": "\n" + strings.Replace(clean, "\n2", "\n\n,,,\n  \n2", 1) + ",,,\n\n",
		"title.csv":      "Sales report\n\n" + clean, "padded title.csv": "Sales report,,,\nRun on,Monday,,\n,,,\n" + clean,
		"comments.csv": "# Source: a, b\n" + clean, "trailing.csv": strings.ReplaceAll(clean, "\n", ",\n"),
		"tabs.tsv":    "id\tname\ttotal\tday\n1\tAnn, \"A\"\t1234.5\t2024-01-31\n2\t\t0.25\t2024-02-01\n",
		"pipes.csv":   "id|name|total|day\n1|Ann, \"A\"|1234.5|2024-01-31\n2||0.25|2024-02-01\n",
		"german.csv":  "sep=;\nid;name;total;day\n1;Ann, \"A\";1.234,5;31.01.2024\n2;;0,25;01.02.2024\n",
		"quoted.csv":  "\"id\",\"name\",\"total\",\"day\"\n\"1\",\"Ann, \"\"A\"\"\",\"1,234.5\",\"2024-01-31\"\n\"2\",\"\",\"0.25\",\"2024-02-01\"\n",
		"spaced.csv":  "id, name, total, day\n1, \"Ann, \"\"A\"\"\", 1234.5, 2024-01-31\n2, , .25, 2024-02-01\n",
		"us.csv":      dated("1/31/2024", "2/1/2024"),
		"uk.csv":      dated("31/01/2024", "01/02/2024"),
		"slashes.csv": dated("2024/01/31", "2024/2/1"),
		"named.csv":   dated(`"Jan 31, 2024"`, "01-Feb-2024"),
	}
	db := files.open(t)
	for name := range files {
		wantTable(t, db, `"`+name+`"`, "id bigint, name varchar, total double, day date", `1,Ann, "A",1234.5,2024-01-31; 2,NULL,0.25,2024-02-01`)
	}
}

func TestInferredTypesChangeNoValue(t *testing.T) {
	for _, c := range []struct{ values, sqlType, rows string }{
		{"00501|12345", "varchar", "00501; 12345"},
		{"+4790000000|+1", "varchar", "+4790000000; +1"},
		{"912 345 678", "varchar", "912 345 678"},
		{"12E3|7", "varchar", "12E3; 7"},
		{"9223372036854775807|-1", "bigint", "9223372036854775807; -1"},
		{"9999999999999999999|1", "decimal(38,0)", "9999999999999999999; 1"},
		{"9007199254740993|0.5", "decimal(38,1)", "9007199254740993.0; 0.5"},
		{"0.12345678901234567890123", "decimal(38,23)", "0.12345678901234567890123"},
		{"0.30000000000000004|1e-05|NaN", "double", "0.30000000000000004; 1e-05; NaN"},
		{"1e+400", "varchar", "1e+400"},
		{"1,234|5", "varchar", "1,234; 5"},
		{"1,5|2,5", "varchar", "1,5; 2,5"},
		{"1,234,567|5", "bigint", "1234567; 5"},
		{"1|NA", "varchar", "1; NA"},
		{"TRUE|false", "boolean", "true; false"},
		{"01/02/2024|03/04/2024", "varchar", "01/02/2024; 03/04/2024"},
		{"13/02/2024|02/13/2024", "varchar", "13/02/2024; 02/13/2024"},
		{"31/01/24", "varchar", "31/01/24"},
		{"2024-02-30", "varchar", "2024-02-30"},
		{"1/31/2024 12:05 AM|2024-02-01", "timestamp(6)", "2024-01-31T00:05:00Z; 2024-02-01"},
		{"2024-01-31 10:00:00.123456789", "timestamp(9)", "2024-01-31T10:00:00.123456789Z"},
		{"2024-01-31 10:00:00.1234567891", "varchar", "2024-01-31 10:00:00.1234567891"},
		{"2024-01-31T10:00:00Z|2024-01-31 10:00:00", "varchar", "2024-01-31T10:00:00Z; 2024-01-31 10:00:00"},
	} {
		db := tree{"t.csv": "v\n\"" + strings.ReplaceAll(c.values, "|", "\"\n\"") + "\"\n"}.open(t)
		wantTable(t, db, `"t.csv"`, "v "+c.sqlType, c.rows)
	}
	db := tree{"late.csv": "n,at\n" + strings.Repeat("1.50,2024-01-31T10:00:00+05:30\n", 200_000) + "n/a,\n"}.open(t)
	testkit.Want(t, db, `SELECT n, count(*), count_if(at = TIMESTAMP '2024-01-31 04:30 UTC') FROM "late.csv" GROUP BY n`, "1.50,200000,200000; n/a,1,0")
}

func TestJSONInEachLayout(t *testing.T) {
	const a, b = `{"id": 9007199254740993, "tags": ["a\n", null], "at": {"day": "2024-01-31"}, "any": 1}`, `{"at": {"n": 1.5}, "id": 2, "any": "007", "doc": {}}`
	files := tree{
		"lines.jsonl": a + "\r\n\n" + b, "joined.json": "\ufeff" + a + strings.ReplaceAll(b, ", ", ",\n  "), "array.json": "[\n" + a + ",\n" + b + "\n]\n",
		"zipped.ndjson.gz": gzipped(a + "\n" + b + "\n"),
	}
	db := files.open(t)
	for name := range files {
		wantTable(t, db, `"`+name+`"`, "id bigint, tags array(varchar), at row(day date, n double), any varchar, doc json",
			`9007199254740993,["a\n",null],{"day":"2024-01-31T00:00:00Z","n":null},1,NULL; 2,NULL,{"day":null,"n":1.5},007,{}`)
		testkit.Want(t, db, `SELECT sum(at.n) FROM "`+name+`" WHERE id = 2`, "1.5")
	}
}

func TestDoubtAndDamageNameTheLine(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"long.csv":    {"a,b\n\"x\ny\",2\n1,2,3\n4,5\n", "line 4: it has 3 fields"},
		"short.csv":   {"a,b\n1,2\n3", "line 3: it has 1 fields"},
		"open.csv":    {"a,b\n1,2\n3,\"x\n4,5\n", "line 3: a quoted field is not closed"},
		"stray.csv":   {"a,b\n1,\"x\"y\n", "line 2: text follows the closing quote"},
		"latin.csv":   {"a,b\n1,x\n2,caf\xe9\n", "line 3: the byte 0xE9 is not UTF-8"},
		"bare.csv":    {"1,Ann\n2,Bo\n", "line 1: it looks like a row"},
		"joined.csv":  {"a,b\n1,2\na,b\n3,4\n", "line 3: it repeats the header"},
		"totals.csv":  {"a,b\nx,2\nTotal,2\n\n", "line 3: the last row seems to hold totals"},
		"rowname.csv": {"a,b\n1,x,y\n2,x,y\n", "line 1: it has 2 values and the rows have 3"},
		"empty.csv":   {"", "no columns"},
		"cut.csv.gz":  {gzipped("a,b\n1,2\n")[:20], "compressed"},
		"cut.json":    {"[{\"a\": 1},\n{\"a\": 2}", "line 2: the JSON is not complete"},
		"bad.jsonl":   {"{\"a\": 1}\n{\"a\": 01}\n", "line 2: bad JSON"},
		"twice.json":  {`{"a": 1, "a": 2}`, `line 1: an object has the key "a" twice`},
		"scalar.json": {"[1, 2]", "line 1: bad JSON: expected an object"},
		"deep.json":   {`{"a":` + strings.Repeat("[", 100_000), "nests more than"},
	} {
		testkit.Fails(t, tree{name: c.content}.open(t), `SELECT count(*) FROM "`+name+`"`, nil, name, c.want)
	}
}

func TestAFolderIsMatchedByName(t *testing.T) {
	files := tree{
		"sales/year=2023/a.csv": "id,price\n1,1.50\n", "sales/year=2024/notes.csv": "Price;ID;note\nfree;2;x\n", "sales/year=2024/none.csv": "id\n",
		"sales/README.md": "no rows", "sales/manifest.json": `{"files": []}`, "sales/_SUCCESS": "",
		"events/a.jsonl": `{"n": 1}`, "events/b.json": `[{"n": 2.5, "m": null}]`,
		"mixed/a.csv": "n\n1\n", "mixed/b.json": `{"n": 2}`,
	}
	dir := files.write(t)
	db := testkit.Open(t, dir+"?threads=1")
	wantTable(t, db, "sales", "id bigint, price varchar, note varchar, year bigint", "1,1.50,NULL,2023; 2,free,x,2024")
	wantTable(t, db, "events", "n double, m varchar", "1,NULL; 2.5,NULL")
	testkit.Want(t, db, "SHOW TABLES", "events; mixed; sales")
	testkit.Want(t, testkit.Open(t, dir+"/events"), "SELECT count(*) FROM events", "2")
	testkit.Want(t, testkit.Open(t, dir+"/mixed"), "SHOW TABLES", "a.csv; b.json")
	testkit.Fails(t, db, "SELECT * FROM mixed", lakesql.ErrUnsupported, "a.csv", "b.json")
	for _, statement := range []string{"DROP TABLE sales", "DROP TABLE events", `DROP TABLE "mixed/a.csv"`, "VACUUM events", "INSERT INTO events (n) VALUES 1", "CREATE TABLE events (n int)"} {
		testkit.Fails(t, db, statement, nil)
	}
	for name, content := range files {
		if kept, err := os.ReadFile(filepath.Join(dir, name)); string(kept) != content || err != nil {
			t.Errorf("%s: %q, %v", name, kept, err)
		}
	}
	testkit.Want(t, db, "SELECT count(*) FROM events", "2")
	testkit.Must(t, os.WriteFile(filepath.Join(dir, "events/a.jsonl"), []byte(`{"n": 7}`), 0o600))
	testkit.Want(t, db, "SELECT sum(n) FROM events", "9.5")
}

func TestTableFunctions(t *testing.T) {
	dir := tree{
		"in/k=1/a.txt": "007:01/02/2024:NA\n", "in/k=2/b.txt": "8:03/04/2024:caf\xe9\n", "in/k=2/.c.txt": "hidden", "in/[x].csv": "b,a\n1,x\n2\n",
		"in/j.log": `{"a": {"x": 1}, "b": 2}`, "../secret.csv": "a\n1\n",
	}.write(t)
	db := testkit.Open(t, dir+"?threads=1")
	const options = "header => false, separator => ':', encoding => 'windows-1252', null => 'NA'"
	wantTable(t, db, "TABLE(read_csv('in/**/*.txt', "+options+", day_first => true, columns => DESCRIPTOR(n bigint, day date, note varchar)))",
		"n bigint, day date, note varchar, k bigint", "7,2024-02-01,NULL,1; 8,2024-04-03,café,2")
	wantTable(t, db, "read_csv('in/k=1/?.txt', header = false, delim = ':')", "column0 varchar, column1 varchar, column2 varchar", "007,01/02/2024,NA")
	wantTable(t, db, "read_csv('in/[x].csv', null_padding => true, columns => 'a varchar, b decimal(3,1)') AS t", "a varchar, b decimal(3,1)", "x,1.0; NULL,2.0")
	wantTable(t, db, "read_json('in/j.log', columns => 'a map(varchar, bigint), c bigint')", "a map(varchar, bigint), c bigint", `{"x":1},NULL`)
	testkit.Run(t, db, "COPY (SELECT 1 AS n) TO 'out/a.parquet'", "COPY (SELECT 2 AS n) TO 'out/b.parquet'")
	testkit.Want(t, db, "SELECT sum(n) FROM read_parquet(?)", "3", "out/*.parquet")
	testkit.Want(t, db, "SELECT sum(n) FROM read_parquet(?)", "3", filepath.Join(dir, "out"))

	testkit.Fails(t, db, "SELECT * FROM read_csv('in/*/*.txt', "+options+", columns => 'n bigint, day date, note varchar')", lakesql.ErrData, "line 1", "day_first")
	testkit.Fails(t, db, "SELECT * FROM read_csv('in/[x].csv', null_padding => true, columns => 'a varchar, c bigint')", lakesql.ErrInvalid, `no column "c"`)
	testkit.Fails(t, db, "SELECT * FROM read_csv('in/[x].csv', headr => true)", lakesql.ErrInvalid, "header", "headr")
	testkit.Fails(t, db, "SELECT * FROM read_csv('in/*.none')", lakesql.ErrTableNotFound, "in/*.none")
	for _, path := range []string{"../secret.csv", "../*.csv", "in/*/../../../secret.csv", filepath.Join(dir, "..", "secret.csv")} {
		testkit.Fails(t, db, fmt.Sprintf("SELECT * FROM read_csv('%s')", path), lakesql.ErrDenied)
	}
}
