package lakesql

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// A job grows with n. Its statements run on a table t of the numbers below 10,000, and the last gives want.
type job struct {
	name  string
	usual int
	build func(n int) (statements []string, want string)
}

func list(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

func wideTable(kind string) func(n int) ([]string, string) {
	return func(n int) ([]string, string) {
		return []string{
			"DROP TABLE IF EXISTS wide",
			fmt.Sprintf("CREATE TABLE wide (%s) WITH (table_type = '%s')", list(n, func(i int) string { return fmt.Sprintf("c%d bigint", i) }), kind),
			"INSERT INTO wide VALUES (" + list(n, strconv.Itoa) + ")",
			"SELECT * FROM wide WHERE c1 = 1",
		}, strings.ReplaceAll(list(n, strconv.Itoa), " ", "")
	}
}

var jobs = []job{
	{"in_list", 10_000, func(n int) ([]string, string) {
		return []string{"SELECT count(*) FROM t WHERE n IN (" + list(n, func(i int) string { return strconv.Itoa(2 * i) }) + ")"}, "5000"
	}},
	{"values", 10_000, func(n int) ([]string, string) {
		return []string{"SELECT count(DISTINCT s) FROM (VALUES " + list(n, func(i int) string { return fmt.Sprintf("(%d, 'v%[1]d')", i) }) + ") v (n, s)"}, strconv.Itoa(n)
	}},
	{"delta_columns", 500, wideTable("delta")},
	{"iceberg_columns", 500, wideTable("iceberg")},
	{"hive_columns", 500, wideTable("hive")},
}

func (j job) prepare(t testing.TB, n int) func() {
	db := openDSN(t, "mem://?threads=1")
	run(t, db, "CREATE TABLE t AS SELECT n FROM "+numbers(10_000))
	statements, want := j.build(n)
	last := len(statements) - 1
	return func() {
		run(t, db, statements[:last]...)
		if got, err := answer(t.Context(), db, statements[last]); got != want || err != nil {
			t.Fatalf("%s of %d: got %.50q, %v", j.name, n, got, err)
		}
	}
}

func TestJobsOfTenTimesTheUsualSize(t *testing.T) {
	if testing.Short() {
		t.Skip("these are slow under the race detector")
	}
	for _, j := range jobs {
		j.prepare(t, 10*j.usual)()
	}
}

// BenchmarkGrowth runs each job at its usual size and at ten times that.
func BenchmarkGrowth(b *testing.B) {
	for _, j := range jobs {
		for _, n := range []int{j.usual, 10 * j.usual} {
			b.Run(fmt.Sprint(j.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for once := j.prepare(b, n); b.Loop(); {
					once()
				}
			})
		}
	}
}
