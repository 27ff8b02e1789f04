package plan_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/optimize"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// series joins n copies of a format, in which # stands for 0, 1, 2 and so on, and % for one more.
func series(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(format, "#", fmt.Sprint(i)), "%", fmt.Sprint(i+1))
	}
	return strings.Join(parts, separator)
}

func nested(n int, before, middle, after string) string {
	return strings.Repeat(before, n) + middle + strings.Repeat(after, n)
}

func allocatedBy(work func()) uint64 {
	optimize.Checked = false
	defer func() { optimize.Checked = true }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestStatementsPastALimitAreRefusedCheaply(t *testing.T) {
	if testing.Short() {
		t.Skip("parses megabytes of SQL")
	}
	const deep = syntax.MaxDepth + 1
	for name, sql := range map[string]string{
		"length":          "SELECT '" + strings.Repeat("x", syntax.MaxLength) + "'",
		"tokens":          "SELECT 1 IN (" + strings.Repeat("1,", syntax.MaxTokens) + "1)",
		"parentheses":     "SELECT " + strings.Repeat("(", syntax.MaxLength/2),
		"sums":            "SELECT 1" + strings.Repeat("+1", deep),
		"signs":           "SELECT " + strings.Repeat("- ", deep) + "k",
		"negations":       "SELECT " + strings.Repeat("NOT ", deep) + "true",
		"fields":          "SELECT r" + strings.Repeat(".y", deep),
		"subqueries":      nested(deep, "SELECT * FROM (", "SELECT 1", ")"),
		"relations":       "SELECT * FROM " + nested(deep, "(", "a", ")"),
		"joins":           "SELECT 1 FROM a" + strings.Repeat(", a", deep),
		"nested joins":    "SELECT 1 FROM a" + strings.Repeat(" JOIN a", deep),
		"set operations":  "SELECT 1" + strings.Repeat(" EXCEPT SELECT 1", deep),
		"types":           "SELECT CAST(NULL AS " + nested(deep, "array(", "int", ")") + ")",
		"escapes":         "SELECT U&''" + strings.Repeat(" UESCAPE U&''", deep),
		"many subqueries": "SELECT " + series(deep, "(SELECT #)", ", "),
		"correlated WITH": "SELECT (WITH t0 AS (SELECT a.k), " + series(40, "t% AS (TABLE t# UNION ALL TABLE t#)", ", ") + " TABLE t40) FROM a",
		"doubling IN":     "SELECT 1 FROM a WHERE " + nested(40, "k IN (SELECT v FROM b WHERE b.id = a.id AND ", "true", ")"),
		"grouping sets":   "SELECT 1 FROM a GROUP BY CUBE (" + series(20, "k + #", ", ") + ")",
		"wide sets":       "SELECT 1 FROM a GROUP BY ROLLUP (" + series(4000, "k + #", ", ") + ")",
	} {
		t.Run(name, func(t *testing.T) {
			l := newLake(t)
			var err error
			allocated := allocatedBy(func() { _, err = l.plan(t.Context(), sql) })
			if !errors.Is(err, errs.Limit) || allocated > 256<<20 {
				t.Errorf("got %.200v after allocating %d MB", err, allocated>>20)
			}
		})
	}
}

func TestWithQueriesThatBuildOnEachOtherArePlannedOnce(t *testing.T) {
	l := newLake(t)
	l.expect(t, map[string]string{
		"WITH t0 AS (SELECT id FROM c), " + series(12, "t% AS (TABLE t# UNION ALL TABLE t#)", ", ") + " SELECT count(*) FROM t12":                                                       "16384",
		"WITH t0 AS (SELECT id, v FROM c), " + series(60, "t% AS (SELECT x.id, y.v FROM t# x JOIN t# y ON x.id = y.id AND x.v <> -% AND y.id <> -%)", ", ") + " SELECT sum(v) FROM t60": "33",
	})
	l = newLake(t)
	l.expect(t, map[string]string{"WITH t0 AS (SELECT id FROM c), " + series(12, "t% AS (SELECT x.id FROM t# x JOIN t# y ON x.id = y.id)", ", ") + " SELECT id FROM t12 WHERE id = 2": "2"})
	if read := l.table("c").read.Load(); read > 4 {
		t.Errorf("read %d rows, where each of four scans needs one", read)
	}
}

func TestEndlessRecursionIsRefused(t *testing.T) {
	_, _, err := newLake(t).run(t.Context(), "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r")
	if !errors.Is(err, errs.Limit) {
		t.Errorf("got %v", err)
	}
}

// A largeStatement is what programs generate, at a size n that they reach.
type largeStatement struct {
	name string
	n    int
	sql  func(n int) string
}

var largeStatements = []largeStatement{
	{"IN list", 100_000, func(n int) string { return "SELECT id FROM a WHERE v IN (" + series(n, "#", ",") + ")" }},
	{"IN list through a join", 100_000, func(n int) string {
		return "SELECT 1 FROM a JOIN b ON a.k = b.k WHERE b.k IN (" + series(n, "'#'", ",") + ")"
	}},
	{"IN list of rows", 20_000, func(n int) string { return "SELECT 1 FROM a WHERE (k, s) IN (" + series(n, "(#, 's#')", ",") + ")" }},
	{"OR", 20_000, func(n int) string { return "SELECT 1 FROM a WHERE " + series(n, "(k = # AND s = 's#')", " OR ") }},
	{"AND", 20_000, func(n int) string { return "SELECT 1 FROM a WHERE " + series(n, "k <> #", " AND ") }},
	{"CASE", 20_000, func(n int) string { return "SELECT CASE k " + series(n, "WHEN # THEN 's#'", " ") + " END FROM a" }},
	{"VALUES", 50_000, func(n int) string { return "VALUES " + series(n, "(#, 's#', #.5, NULL)", ",") }},
	{"INSERT", 50_000, func(n int) string { return "INSERT INTO a VALUES " + series(n, "(#, DEFAULT, '#', 's#')", ",") }},
	{"UNION ALL", 10_000, func(n int) string { return series(n, "SELECT #, 's#'", " UNION ALL ") }},
	{"columns", 5000, func(n int) string { return "SELECT " + series(n, "w.c#", ",") + " FROM w JOIN a ON c0 = k ORDER BY 1" }},
	{"aggregates", 5000, func(n int) string { return "SELECT " + series(n, "sum(c# + 1)", ",") + " FROM w" }},
	{"keys", 5000, func(n int) string {
		return "SELECT " + series(n, "c# + 1", ",") + " FROM w GROUP BY " + series(n, "c# + 1", ",")
	}},
	{"doubling columns", 300, func(n int) string {
		return nested(n, "SELECT * FROM (SELECT v + v AS v FROM (", "SELECT v FROM a", ")) WHERE v > 0")
	}},
}

func wideLake(t testing.TB, width int) *lake {
	l := newLake(t)
	columns := make([]page.Field, width)
	for i := range columns {
		columns[i] = page.Field{Name: fmt.Sprint("c", i), Type: page.Of(page.BigInt)}
	}
	l.add("w", columns, page.NewPage(columns))
	return l
}

func (l *lake) mustPlan(t testing.TB, sql string) {
	t.Helper()
	var err error
	if strings.HasPrefix(sql, "INSERT") {
		_, err = l.write(t.Context(), sql)
	} else {
		_, err = l.plan(t.Context(), sql)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestMemoryGrowsInLineWithTheStatement(t *testing.T) {
	if testing.Short() {
		t.Skip("plans large statements")
	}
	l := wideLake(t, 1000)
	for _, s := range largeStatements[:len(largeStatements)-1] {
		small, large := s.sql(250), s.sql(1000)
		before, after := allocatedBy(func() { l.mustPlan(t, small) }), allocatedBy(func() { l.mustPlan(t, large) })
		if after > 6*before {
			t.Errorf("%s: four times the size takes %d bytes in place of %d", s.name, after, before)
		}
	}
}

func BenchmarkLargeStatements(b *testing.B) {
	l := wideLake(b, 5000)
	optimize.Checked = false
	for _, s := range largeStatements {
		for _, n := range []int{s.n / 10, s.n} {
			b.Run(fmt.Sprint(s.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for sql := s.sql(n); b.Loop(); {
					l.mustPlan(b, sql)
				}
			})
		}
	}
}

func BenchmarkPointLookup(b *testing.B) {
	l := newLake(b)
	optimize.Checked = false
	b.ReportAllocs()
	for b.Loop() {
		l.mustPlan(b, `SELECT * FROM "a" WHERE "a"."id" = 3 AND "a"."s" IS NULL ORDER BY "a"."id" LIMIT 1`)
	}
}
