package main

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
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
	query := `SELECT '=1+1' AS "@a", ' -2', '+x', chr(9) || 'y', 'a=b', -3, -1.5`
	stdout, stderr, _ := lake("", "-format", "csv", "-escape-formulas", "mem://", query)
	records, err := csv.NewReader(strings.NewReader(stdout)).ReadAll()
	if err != nil || len(records) != 2 {
		t.Fatalf("%v: %s%s", err, stdout, stderr)
	}
	if want := []string{"'=1+1", "' -2", "'+x", "'\ty", "a=b", "-3", "-1.5"}; records[0][0] != "'@a" || !slices.Equal(records[1], want) {
		t.Errorf("got %q", records)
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
		{[]string{"-escape-formulas", "."}, misused, "-format csv"},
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
	if got := oneLine("SELECT '--', -- why\n  2"); got != "SELECT '--',    2" {
		t.Errorf("got %q", got)
	}
}
