package plan_test

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/timetravel"
)

func (l *lake) explain(t *testing.T, sql string) string {
	t.Helper()
	q, err := l.plan(t.Context(), sql)
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	return strings.Join(plan.Explain(q.Root, nil), "\n")
}

func TestFiltersPrune(t *testing.T) {
	for _, c := range []struct {
		sql, table string
		read       int64
	}{
		{"SELECT * FROM a WHERE k IN ('1', '9') AND s LIKE 'x%'", "a", 1},
		{"SELECT * FROM a WHERE (k = 1 AND v = 20) OR (k = 4 AND v = 0)", "a", 2},
		{"SELECT * FROM a WHERE (k, v) > (3, 0)", "a", 2},
		{"SELECT * FROM (SELECT k AS x, count(*) FROM a GROUP BY k UNION ALL SELECT 1, 2) WHERE x = 3", "a", 1},
		{"SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY v) FROM a) WHERE k = 3", "a", 1},
		{"SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE a.k = 2", "b", 2},
		{"SELECT * FROM a LEFT JOIN b ON a.id = b.id WHERE b.id > 4", "a", 3},
		{"SELECT (SELECT count(*) FROM b WHERE b.k = a.k) FROM a WHERE k = 2", "b", 2},
		{"SELECT * FROM a FULL JOIN b ON a.v < b.v WHERE (a.k = 3 AND b.k = 1) OR (a.k = 4 AND b.k = 2)", "a", 2},
		{"SELECT * FROM a WHERE k = (SELECT max(k) - 1 FROM c)", "a", 1},
		{"WITH g AS (SELECT k, count(*) FROM a GROUP BY k) SELECT * FROM g x, g y WHERE x.k = 2 AND y.k = 3", "a", 2},
		{"SELECT (SELECT v FROM b WHERE b.id = c.k) FROM c WHERE v = 10", "b", 1},
		{"SELECT EXISTS (SELECT 1 FROM b WHERE b.id = c.k) FROM c WHERE v = 10", "b", 1},
		{"SELECT * FROM m WHERE date(tz) = '2021-01-01'", "m", 2},
		{"SELECT * FROM m WHERE year(tz) > 2021", "m", 1},
		{"SELECT * FROM m WHERE year(d) IN (2020, 2022)", "m", 2},
		{"SELECT * FROM m WHERE CAST(id AS double) >= 4 AND NOT ok", "m", 1},
		{"SELECT * FROM n WHERE r.y.q = 'b'", "n", 1},
		{"SELECT * FROM a WHERE k >= (SELECT max(k) - 2 FROM c)", "a", 2},
		{"SELECT * FROM (SELECT k, sum(v) AS t FROM a GROUP BY k) WHERE k = 2 AND t > 0 OR k = 3", "a", 2},
		{"SELECT * FROM a WHERE k = NULL", "a", 0},
	} {
		l := newLake(t)
		l.table("b").stats.Rows = table.Know(1e6)
		l.text(t, c.sql)
		if read := l.table(c.table).read.Load(); read != c.read {
			t.Errorf("%s: read %d rows of %s, want %d\n%s", c.sql, read, c.table, c.read, l.explain(t, c.sql))
		}
	}
}

var estimates = regexp.MustCompile(`\(~\d+ rows\)`)

// shapeOf puts a plan on one line, without its estimates.
func shapeOf(plan string) string {
	return strings.Join(strings.Fields(estimates.ReplaceAllString(plan, "")), " ")
}

func TestPlanShapes(t *testing.T) {
	l := newLake(t)
	for name, rows := range map[string]float64{"a": 1e7, "b": 1e4, "c": 10} {
		l.table(name).stats.Rows = table.Know(rows)
	}
	for sql, want := range map[string]string{
		"SELECT (SELECT sum(v) FROM a WHERE a.k = c.k) FROM c":                              `Aggregate sum\(v\) by k Semi join on k = k Scan main.a`,
		"CREATE TABLE t AS SELECT id FROM a":                                                `^Scan main.a`,
		"SELECT id FROM a LIMIT 5":                                                          `^Limit 5 Scan main.a, limit 5 \| columns: id$`,
		"SELECT id FROM a ORDER BY v OFFSET 2 LIMIT 5":                                      `Limit 5 offset 2 Sort by v, top 7 `,
		"SELECT id FROM a WHERE s = 'x' AND \"$path\" LIKE 'p%'":                            `prunes by: \$path, s$`,
		"SELECT r.y.p, t.q FROM n, UNNEST(rs) t":                                            `columns: rs\[\].q, r.y.p$`,
		"SELECT x.p FROM (SELECT r.y AS x FROM n UNION ALL SELECT NULL)":                    `columns: r.y.p `,
		"SELECT 1 FROM c, a, b WHERE a.k = b.id AND b.k = c.id":                             `Inner join on k = id Scan main.a .* Inner join on k = id Scan main.b .* Scan main.c`,
		"SELECT 1 FROM c LEFT JOIN a ON a.k = c.id":                                         `Right join on k = id Scan main.a`,
		"SELECT 1 FROM c WHERE NOT EXISTS (SELECT 1 FROM a WHERE k = c.id)":                 `Right anti join on k = id Scan main.a`,
		"SELECT 1 FROM a WHERE (k, s) IN (SELECT k, s FROM c)":                              `^Project 1 Semi join on k = k AND s = s Scan main.a [^A-Z]* (Project k, s )?Scan main.c [^A-Z]*$`,
		"SELECT 1 FROM a, b WHERE a.k = b.k AND a.v = 1 OR a.k = b.k AND b.v = 2":           `Inner join on k = k \| filter`,
		"SELECT id FROM (SELECT id, (SELECT v FROM b), k IN (SELECT k FROM c) FROM a)":      `^Scan main.a \| columns: id$`,
		"SELECT * FROM (SELECT rank() OVER (ORDER BY v) AS n FROM a) WHERE n IN (1, 4)":     `Window rank\(\) order by v, top 4`,
		"SELECT * FROM (SELECT rank() OVER (ORDER BY v) AS n FROM a) WHERE n < 9 AND 2 > n": `Window rank\(\) order by v, top 1`,
		"SELECT 1 FROM a JOIN b ON a.v < b.v AND a.id BETWEEN b.id AND b.id + 1":            `Inner join within id >= id AND id <= \(id \+ 1\) `,
		"SELECT 1 FROM a LEFT JOIN b ON a.id = b.id JOIN c ON b.v = c.v":                    `^Project 1 Inner join .* Inner join on v = v Scan main.b`,
		"SELECT 1 FROM a, b WHERE a.k = b.k AND b.v = (SELECT v FROM c)":                    `Scan main.a .*Inner join on v = v Scan main.b .*Scalar join Values`,
		"SELECT 1 FROM a JOIN b ON a.k = b.k OR a.s = b.s":                                  `Union Inner join on k = k .* Inner join on s = s \| filter`,
		"SELECT id FROM b LEFT JOIN (SELECT k, max(v) FROM a GROUP BY k) x ON x.k = b.v":    `^Scan main.b \| columns: id$`,
		"SELECT id FROM b LEFT JOIN (SELECT k, s FROM a GROUP BY k, s) x ON x.k = b.v":      `join`,
		"SELECT max(v) FROM a WHERE k > 1":                                                  `^Aggregate max\(v\) Sort by v DESC, top 1 Scan`,
		"SELECT 1 FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a.k = b.k OR a.s = b.s)":       `Mark join on s = s Mark join on k = k`,
		"SELECT k, s, avg(v) FROM a GROUP BY ROLLUP (k, s)":                                 `Aggregate sum\(sum\(v\)\), sum\(count\(v\)\) by k .* Aggregate sum\(v\), count\(v\) by k, s Scan`,
		"SELECT * FROM (SELECT row_number() OVER (ORDER BY v) AS n FROM a) WHERE n <= 3":    `Window row_number\(\) order by v, top 3`,
	} {
		if got := l.explain(t, sql); !regexp.MustCompile(want).MatchString(shapeOf(got)) {
			t.Errorf("%s\n%s\nwant %s", sql, got, want)
		}
	}
}

// A countedTable knows its number of rows.
type countedTable struct{ *strictTable }

func (countedTable) Count(context.Context) (table.Known[int64], error) {
	return table.Know[int64](1e9), nil
}

func (c countedTable) Snapshot(context.Context, timetravel.Point) (table.Snapshot, error) {
	return c, nil
}

func TestOnlyAPlainCountComesFromMetadata(t *testing.T) {
	l := newLake(t)
	l.entries["a"] = table.Entry{Table: countedTable{l.table("a")}}
	l.expect(t, map[string]string{
		"SELECT count(*), count(1) + 1 FROM (SELECT k + 1 FROM a)": "1000000000 1000000001",
		"SELECT count(k) FROM a":                                   "5",
		"SELECT count(*) FROM a WHERE k = 1":                       "2",
		"SELECT count(*) FILTER (WHERE k = 1) FROM a":              "2",
		"SELECT count(*) FROM (SELECT * FROM a LIMIT 3)":           "3",
	})
}

func TestDaysOfInstantsPruneSafelyInAnyZone(t *testing.T) {
	l := newLake(t)
	l.zone, _ = page.ParseZone("Pacific/Kiritimati")
	q, rows, err := l.run(t.Context(), "SELECT CAST('2021-03-01 00:30:00' AS timestamp with time zone) AS tz")
	if err != nil {
		t.Fatal(err)
	}
	l.add("z", q.Columns, rows)
	l.expect(t, map[string]string{
		"SELECT count(*) FROM z WHERE date(tz) = DATE '2021-03-01'":                              "1",
		"SELECT count(*) FROM z WHERE date_trunc('month', tz) = TIMESTAMP '2021-03-01 00:00:00'": "1",
	})
}
