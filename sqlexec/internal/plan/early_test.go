package plan_test

import (
	"regexp"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

// The scripts check the plain plans against Trino, but their tables are too small to be grouped early.
func TestGroupingBeforeAJoinChangesNoAnswer(t *testing.T) {
	plain, large := newLake(t), newLake(t)
	few := table.ColumnStats{Distinct: table.Know(5.0)}
	large.table("a").stats = table.Stats{Rows: table.Know(1e7), Columns: map[string]table.ColumnStats{"k": few, "s": few}}
	large.table("b").stats, large.table("c").stats = table.Stats{Rows: table.Know(5.0)}, table.Stats{Rows: table.Know(5.0)}
	groupsScan := regexp.MustCompile(`join .*Aggregate [^|]* Scan main.a`)
	for sql, early := range map[string]bool{
		"SELECT b.s, count(*), count(a.v), sum(a.v), avg(a.v), min(a.id), max(a.s) FROM a JOIN b ON a.k = b.k GROUP BY 1":                                    true,
		"SELECT upper(b.s), a.s, c.s, sum(CAST(a.v AS double) * 2) FROM a, b, c WHERE a.k = b.k AND a.k = c.k GROUP BY 1, 2, 3":                              true,
		"SELECT b.s, b.id, count(*), avg(a.v) FROM a LEFT JOIN b ON a.k = b.k AND a.s <> b.s GROUP BY 1, 2":                                                  true,
		"SELECT b.s, sum(CASE WHEN b.v = 10 THEN a.v END), sum(CASE b.id WHEN 2 THEN a.v WHEN 3 THEN 1 ELSE 0 END) FROM a JOIN b ON a.k = b.k GROUP BY 1":    true,
		"SELECT b.s, count(*) FILTER (WHERE b.v > 7), count(*) FILTER (WHERE a.v > 10), max(a.v) FILTER (WHERE b.id = 6) FROM a JOIN b USING (k) GROUP BY 1": true,
		"SELECT count(*), sum(a.v) FROM a JOIN b ON a.k = b.k + 100":                                                                                         true,
		"SELECT b.s, b.v, sum(a.v) FROM a JOIN b ON a.k = b.k GROUP BY ROLLUP (b.s, b.v)":                                                                    true,
		"SELECT b.s, sum(100 / a.v) FROM a JOIN b ON a.k = b.k GROUP BY 1":                                                                                   false,
		"SELECT b.s, sum(a.v * b.v) FROM a JOIN b ON a.k = b.k GROUP BY 1":                                                                                   false,
		"SELECT b.s, count(DISTINCT a.v) FROM a JOIN b ON a.k = b.k GROUP BY 1":                                                                              false,
		"SELECT b.s, count(*) FROM b LEFT JOIN a ON a.k = b.k GROUP BY 1":                                                                                    false,
	} {
		sql = "SELECT * FROM (" + sql + ") ORDER BY 1, 2"
		if got := large.explain(t, sql); groupsScan.MatchString(shapeOf(got)) != early {
			t.Errorf("%s\n%s\nwant early grouping: %t", sql, got, early)
		}
		if got, want := large.text(t, sql), plain.text(t, sql); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", sql, got, want)
		}
	}
}
