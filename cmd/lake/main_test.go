package main

import (
	"bytes"
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/testkit"
)

func lake(stdin string, args ...string) (stdout, stderr string, code int) {
	var out, errs bytes.Buffer
	code = run(args, strings.NewReader(stdin), &out, &errs)
	return out.String(), errs.String(), code
}

func expect(t *testing.T, want, stdin string, args ...string) {
	t.Helper()
	if got, stderr, code := lake(stdin, args...); got != want || code != 0 {
		t.Errorf("%q: exit %d, %s\n got:\n%s\nwant:\n%s", args, code, stderr, got, want)
	}
}

func TestTheMainJob(t *testing.T) {
	for _, table := range []string{"sales_data@v4", "sales_data@t2021-11-18 09:45"} {
		expect(t, ` order_id | order_date | country | amount
----------+------------+---------+--------
        1 | 2021-11-01 | JP      |  79.80
        2 | 2021-11-01 | SG      |  49.00
        9 | 2021-11-18 | JP      |  89.00
(3 rows)
`, "", "../../testdata/sales", `SELECT order_id, order_date, country, amount FROM sales.apac."`+table+`" WHERE order_id NOT BETWEEN 3 AND 8 ORDER BY 1`)
	}
}

const everyType = `SELECT 1 AS n, REAL '0.1' AS r, nan() AS x, 1.50 AS d, 'a,"b"' AS s, '' AS e, NULL AS n, X'00ff' AS b, true AS t,
	DATE '2021-11-18' AS day, TIMESTAMP '2021-11-18 09:45:00.50 +01:00' AS at, ARRAY['x'] AS list`

func TestFormats(t *testing.T) {
	expect(t, `n,r,x,d,s,e,n,b,t,day,at,list
1,0.1,NaN,1.50,"a,""b""","",,00ff,true,2021-11-18,2021-11-18 09:45:00.50 +01:00,"[""x""]"
`, "", "-format", "csv", "mem://", everyType)
	expect(t, `{"n":1,"r":0.1,"x":"NaN","d":1.50,"s":"a,\"b\"","e":"","n_2":null,"b":"AP8=","t":true,"day":"2021-11-18","at":"2021-11-18T08:45:00.5Z","list":["x"]}
`, "", "mem://", everyType, "--format=jsonl")
	expect(t, "a\n", "", "mem://", "-format", "csv", "-- a comment\nSELECT 1 AS a WHERE false")
	expect(t, " a     | b\n-------+------\n 東京  | NULL\n x\\x1b | \n(1 row)\n", "", "mem://", "SELECT '東京' || chr(10) || 'x' || chr(27) AS a, NULL AS b")
}

func TestFormulasStayText(t *testing.T) {
	run := []string{"=1+1", "=cmd|' /C calc'!A0", "-2+3", " +x", "@SUM(A1)", "\ty", "+1 -2", "-1*2", "＝1"}
	inert := []string{"a=b", "-5", " -2", "-1.5e3", "+44 20 7946 0000", "+1 (555) 010-0000", "-", "--"}
	for _, text := range slices.Concat(run, inert) {
		query := `SELECT '` + strings.ReplaceAll(text, "'", "''") + `' AS a, -3 AS n`
		for flag, escapes := range map[string]bool{"-format=csv": slices.Contains(run, text), "-escape-formulas=false": false} {
			stdout, stderr, _ := lake("", "-format", "csv", flag, "mem://", query)
			records, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
			want := []string{text, "-3"}
			if escapes {
				want[0] = "'" + text
			}
			if err != nil || len(records) != 2 || !slices.Equal(records[1], want) || strings.Contains(stderr, "-escape-formulas=false") != escapes {
				t.Errorf("%s, %q: got %q, %q, %v", flag, text, records, stderr, err)
			}
		}
	}
	expect(t, "\"'@a\"\n1\n", "", "-format", "csv", "mem://", `SELECT 1 AS "@a"`)
}

func TestALoneNullIsNotEmptyText(t *testing.T) {
	const query = `SELECT * FROM (VALUES NULL, '', 'NA') t (a)`
	if stdout, stderr, _ := lake("", "-format", "csv", "mem://", query); stdout != "a\n\n\"\"\nNA\n" || !strings.Contains(stderr, "-null") {
		t.Errorf("got %q, %q", stdout, stderr)
	}
	expect(t, "a\nNA\n\"\"\n\"NA\"\n", "", "-format", "csv", "-null", "NA", "mem://", query)
}

func TestNothingReachesATerminalThatItWouldObey(t *testing.T) {
	_, stderr, _ := lake("", filepath.Join(t.TempDir(), "\x1b]0;title\a\x9b"), "SELECT * FROM t")
	if !strings.Contains(stderr, `\x1b]0;title\a\x9b`) || strings.ContainsAny(stderr, "\x1b\a") {
		t.Errorf("got %q", stderr)
	}
	var screen strings.Builder
	if _, err := io.WriteString(disarmed(&screen), "é\x1b[2J\u202e\t\n"); err != nil || screen.String() != "é\ufffd[2J\ufffd\t\n" {
		t.Errorf("got %q, %v", screen.String(), err)
	}
}

func TestOneFile(t *testing.T) {
	dir := t.TempDir()
	expect(t, "OK, 2 rows\n", "", dir, "CREATE TABLE t (n) WITH (table_type = 'hive') AS VALUES 1, 2")
	written, err := filepath.Glob(filepath.Join(dir, "t", "*.parquet"))
	file, folder := filepath.Join(dir, "trips.snappy.parquet"), filepath.Join(dir, "spark.parquet")
	if err != nil || len(written) != 1 || os.Link(written[0], file) != nil || os.Rename(filepath.Join(dir, "t"), folder) != nil {
		t.Fatal(written, err)
	}
	expect(t, "Table\ntrips\ns\n3\nc\n2\n", "", "-format=csv", file, `SHOW TABLES; SELECT sum(n) s FROM trips; SELECT count(*) c FROM "trips.snappy.parquet"`)
	expect(t, "s\n3\n", "", "-format=csv", folder, `SELECT sum(n) s FROM "spark.parquet"`)
	for statement, want := range map[string]string{"SELECT * FROM t": `"trips"`, "DROP TABLE trips": "one file", "CREATE TABLE u (n int)": "one file", "INSERT INTO trips VALUES 3": "lone file"} {
		if _, stderr, code := lake("", file, statement); code != failed || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d, %q", statement, code, stderr)
		}
	}
}

func TestProgressShowsUpkeep(t *testing.T) {
	db := testkit.Open(t, "mem://")
	testkit.Run(t, db, "CREATE TABLE t AS SELECT 1 n", "INSERT INTO t VALUES 2", "CREATE TABLE gone AS SELECT 1 n")
	for statement, want := range map[string]string{"OPTIMIZE t": "B written", "VACUUM t": "files listed", "DROP TABLE gone": "removed"} {
		ctx, counters := env.WithCounters(t.Context())
		if _, err := db.ExecContext(ctx, statement); err != nil || !strings.Contains(progress(counters), want) {
			t.Errorf("%s: got %q, %v", statement, progress(counters), err)
		}
	}
}

func TestShortCommands(t *testing.T) {
	script := "CREATE SCHEMA s; CREATE TABLE s.t (n bigint); -- done\n\\dn\n.tables s\n\\c s\n\\d\nSELECT\n.5 AS\nhelp;\nquit\nSELECT 1 / 0;"
	expect(t, "Schema\ninformation_schema\ns\nTable\nt\nTable\nt\nhelp\n0.5\n", script, "-format", "csv", "mem://")
	for line, want := range map[string]string{"HELP;": `\dt, .tables`, `\d apac.stores`: "varchar", ".schema apac.stores": "CREATE TABLE", `\df`: "regexp_like"} {
		if stdout, stderr, code := lake("", "../../testdata/sales", line); code != 0 || !strings.Contains(stdout, want) {
			t.Errorf("%s: exit %d, %q, %q", line, code, stdout, stderr)
		}
	}
}

func TestScriptsAsTheyAreSaved(t *testing.T) {
	script := "CREATE SCHEMA s; USE s;\nCREATE TABLE t (v varchar); -- a table; empty\nBEGIN;\nINSERT INTO t VALUES 'é;',\n'b';\nCOMMIT;\nSELECT v FROM s.t ORDER BY v\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(script)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{script, "\ufeff" + strings.ReplaceAll(script, "\n", "\r\n"), wide} {
		expect(t, "v\nb\né;\n", saved, "-format", "csv", "mem://")
	}
	expect(t, "OK, 2 rows\nOK\n", "", "mem://", "CREATE TABLE t (n) AS VALUES 1, 2; DROP TABLE t")
}

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		args []string
		code int
		text string
	}{
		{nil, misused, "Usage"},
		{[]string{"-format", "xml", "."}, misused, "xml"},
		{[]string{"-null", "NA", "."}, misused, "-format csv"},
		{[]string{"mem://", "SELECT 1,\n'caf\xe9'"}, failed, "line 2 is not UTF-8"},
		{[]string{"mem://", `\x`}, failed, "help"},
		{[]string{"mem://", `.schema`}, failed, ".schema TABLE"},
		{[]string{"mem://", "SELECT", "1"}, misused, "Usage"},
		{[]string{"mem://?thread=1", "SELECT 1"}, failed, `"threads"`},
		{[]string{"mem://", " "}, failed, "empty"},
		{[]string{"mem://", "SELECT 1 / 0"}, failed, "zero"},
		{[]string{"-format=csv", "mem://", "CREATE SCHEMA s; SELECT * FROM t; SELECT 1"}, failed, "statement 2"},
		{[]string{"-format=csv", "mem://", "BEGIN; CREATE TABLE t (n bigint)"}, failed, "rolled back"},
	} {
		if stdout, stderr, code := lake("", c.args...); code != c.code || stdout != "" || !strings.Contains(stderr, c.text) {
			t.Errorf("%q: exit %d, %q, %q", c.args, code, stdout, stderr)
		}
	}
}

func TestHistoryKeepsAStatementsMeaning(t *testing.T) {
	for statement, want := range map[string][]string{
		"SELECT '--', -- why\n  2\n;": {"SELECT '--',    2;"},
		"SELECT\n'a\n\n-- b' -- c\n;": {"SELECT 'a", "", "-- b';"},
		`\d t`:                        {`\d t`},
	} {
		if got := historyEntries(statement); !slices.Equal(got, want) {
			t.Errorf("%q: got %q", statement, got)
		}
	}
}
