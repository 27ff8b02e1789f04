package plan_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func (l *lake) text(t *testing.T, sql string, args ...table.Argument) string {
	t.Helper()
	_, rows, err := l.run(t.Context(), sql, args...)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return text(rows)
}

func (l *lake) expect(t *testing.T, answers map[string]string) {
	t.Helper()
	for sql, want := range answers {
		if got := l.text(t, sql); got != want {
			t.Errorf("%s: got %q, want %q", sql, got, want)
		}
	}
}

func TestResultNames(t *testing.T) {
	q, err := newLake(t).plan(t.Context(), "SELECT ID, n.r.Y, id AS \"Customer__id\", COUNT(*), id  +\n 1, `xs` FROM n GROUP BY id, r, xs")
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(page.Names(q.Columns), "|"); got != "ID|Y|Customer__id|COUNT(*)|id + 1|xs" {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsAcceptedBeyondTrino(t *testing.T) {
	newLake(t).expect(t, map[string]string{
		`SELECT k + 1 AS next, count(*) AS n FROM c GROUP BY "next" HAVING n > 1`:                      "4 2",
		"SELECT max(v) AS k FROM c GROUP BY k HAVING k = 3":                                            "20",
		"SELECT id FROM c ORDER BY id LIMIT 1 OFFSET 2":                                                "3",
		"SELECT count(*) FROM c WHERE (k, v) IN (NULL) OR s ILIKE 'Z%'":                                "1",
		"SELECT '1'::bigint + 1, (k > 1) IS NOT TRUE FROM a WHERE id = 4":                              "2 true",
		"SELECT id, c.k, x.id FROM c NATURAL JOIN (SELECT 2 AS id) x":                                  "2 3 2",
		`SELECT "c@v1".id, c.id FROM "c@v1" WHERE id = 2`:                                              "2 2",
		`SELECT c.id FROM c JOIN "c@v1" ON c.id = "c@v1".id + 3`:                                       "4",
		"SELECT lake.main.c.id, database() FROM lake.main.c WHERE main.c.id = '1'":                     "1 main",
		"SELECT count(*) FROM c TABLESAMPLE BERNOULLI (100)":                                           "4",
		"SELECT count(DISTINCT x - y) FROM (SELECT r AS x, r AS y FROM (SELECT random() AS r FROM a))": "1",
		"WITH r AS (SELECT random() AS x) SELECT count(*) FROM r JOIN r AS s USING (x)":                "1",
	})
}

func TestErrorsNameTheFaultAndItsPlace(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id,\n  'é', idd FROM a":            `line 2:8: column "idd" does not exist; did you mean "id"`,
		"SELECT a.idd FROM a":                      `did you mean "a.id"`,
		"SELECT a.id FROM a x":                     `column "a.id" does not exist`,
		`SELECT 1 FROM a WHERE s = "shipped"`:      "a string takes single quotes",
		"SELECT s.x FROM a":                        `"s" has the type varchar`,
		"SELECT summ(k) FROM a":                    `line 1:8: function "summ" does not exist; did you mean "sum"`,
		"SELECT lower(DISTINCT s) FROM a":          "not an aggregate",
		"SELECT 1 FROM a WHERE k + s > 1":          "line 1:23: ",
		"SELECT * FROM other.main.a":               `catalog "other" does not exist`,
		"SELECT ?, ?":                              "takes 2 arguments, but got 0",
		"SELECT *":                                 "no columns",
		`SELECT * FROM "a@v1" FOR VERSION AS OF 2`: "names a version already",
	} {
		if _, err := newLake(t).plan(t.Context(), sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", sql, err, want)
		}
	}
}

func TestParameters(t *testing.T) {
	number := func(name string, n int64) table.Argument {
		return table.Argument{Name: name, Type: page.Of(page.BigInt), Value: page.IntValue(n)}
	}
	l := newLake(t)
	for sql, args := range map[string][]table.Argument{
		"SELECT id FROM a WHERE id > ? ORDER BY id LIMIT ?":                  {number("", 2), number("", 1)},
		"SELECT id FROM a WHERE id = $2 + $1 - $1":                           {number("", 9), number("", 3)},
		"SELECT id + :step FROM a WHERE id = @Low GROUP BY id + $step":       {number("low", 2), number("step", 1)},
		"WITH t AS (SELECT ? AS x) SELECT t.x + u.x + ? FROM t, t AS u":      {number("", 1), number("", 1)},
		"SELECT k + ? FROM c WHERE k = 1 GROUP BY k + ? HAVING count(*) = ?": {number("", 2), number("", 2), number("", 1)},
	} {
		if got := l.text(t, sql, args...); got != "3" {
			t.Errorf("%s: got %s", sql, got)
		}
	}
}

func TestEachVersionIsResolvedOnce(t *testing.T) {
	for from, want := range map[string]string{
		`a, a x, (SELECT * FROM a) y`:                                                "[]",
		`"a@v4", a FOR VERSION AS OF 2 + 2 x`:                                        "[@v4]",
		`a FOR VERSION AS OF 'audit'`:                                                "[@vaudit]",
		`"a@t2021-11-18 09:45", a FOR TIMESTAMP AS OF '2021-11-18 08:45:00+00:00' x`: "[@t2021-11-18T08:45:00Z]",
		`a FOR TIMESTAMP AS OF DATE '2021-11-18'`:                                    "[@t2021-11-17T23:00:00Z]",
		`a FOR TIMESTAMP AS OF TIMESTAMP '2021-11-18 09:45:00.5'`:                    "[@t2021-11-18T08:45:00.5Z]",
	} {
		l := newLake(t)
		l.zone, _ = page.ParseZone("Europe/Berlin")
		l.mustPlan(t, "SELECT 1 FROM "+from)
		for i := range l.points {
			l.points[i].Time = l.points[i].Time.UTC()
		}
		if got := fmt.Sprint(l.points); got != want || len(l.points) != 1 {
			t.Errorf("%s: got %s, want %s", from, got, want)
		}
	}
}

func lakeWithViews(t *testing.T) *lake {
	l := newLake(t)
	view := func(name, sql, column, declared string) {
		l.entries[name] = table.Entry{View: &table.View{SQL: sql, Catalog: "hive", Columns: []table.ViewColumn{{Name: column, Type: declared}}}}
	}
	view("widened", "SELECT hive.main.c.k FROM hive.main.c", "n", "double")
	view("loop", "SELECT * FROM loop", "n", "bigint")
	view("stale", "SELECT s FROM c", "s", "bigint")
	view("broken", "SELECT gone FROM c", "gone", "bigint")
	return l
}

func TestViews(t *testing.T) {
	l := lakeWithViews(t)
	l.expect(t, map[string]string{
		"WITH c AS (SELECT 0 AS k) SELECT max(n) / 2 FROM widened": "2.5",
		"DESCRIBE widened": "n double  ",
	})
	for name, want := range map[string]string{
		"loop":         "refers to itself",
		"stale":        `column "s" was made as bigint`,
		"broken":       `line 1:15: view main.broken: column "gone" does not exist`,
		`"widened@v1"`: "is a view",
	} {
		if _, err := l.plan(t.Context(), "SELECT * FROM "+name); !errors.Is(err, errs.Invalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestListings(t *testing.T) {
	lakeWithViews(t).expect(t, map[string]string{
		"SHOW SCHEMAS":                        "information_schema; main",
		"SHOW TABLES LIKE 'b%'":               "b; broken",
		"SHOW TABLES FROM information_schema": "columns; schemata; tables; views",
		"SHOW FUNCTIONS LIKE 'coal%'":         "coalesce",
		"SHOW COLUMNS FROM m LIKE 't_'":       "ts timestamp(6)  ; tz timestamp(6) with time zone  ",
		"SELECT table_type FROM INFORMATION_SCHEMA.TABLES WHERE table_name IN ('a', 'loop')":                  "BASE TABLE; VIEW",
		"SELECT view_definition FROM information_schema.views WHERE table_name = 'stale'":                     "SELECT s FROM c",
		"SELECT table_name, ordinal_position FROM information_schema.columns WHERE column_name IN ('f', 'n')": "loop 1; m 5; widened 1",
	})
}
