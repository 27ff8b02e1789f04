package plan_test

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/govalue"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/sqltest"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
)

const scripts = "../../../testdata/sql/queries/"

// recordedQueries returns the queries of the scripts that need only the tables of a test's lake.
func recordedQueries(t testing.TB) (records []sqltest.Record) {
	t.Helper()
	for _, name := range []string{"clauses", "grammar", "random", "subqueries"} {
		script, err := sqltest.Read(scripts + name + ".sql")
		testkit.Must(t, err)
		for _, r := range script.Records {
			if r.Verb != "" && r.Verb != "matches" && !strings.HasPrefix(r.SQL, "CREATE") {
				records = append(records, r)
			}
		}
	}
	return records
}

// Statistics must steer a plan without changing its answer, so each query also runs with false ones.
func TestAnswersHoldOnStrictTablesWithAnyStatistics(t *testing.T) {
	honest, misled := newLake(t), newLake(t)
	for name, rows := range map[string]float64{"a": 1, "b": 1e3, "c": 1e6, "e": 1e9} {
		misled.table(name).stats.Rows = table.Know(rows)
	}
	for _, r := range recordedQueries(t) {
		for _, l := range []*lake{honest, misled} {
			_, rows, err := l.run(t.Context(), r.SQL)
			if r.Fails() {
				err = r.CheckError(err)
			} else if err == nil {
				err = r.CheckRows(asTheDriverGives(rows))
			}
			if err != nil {
				t.Errorf("%s\n%s\n%v", r.Place, r.SQL, err)
				break
			}
		}
	}
}

func asTheDriverGives(rows *page.Page) (types []string, values [][]any) {
	values = make([][]any, rows.Len)
	for _, b := range rows.Blocks {
		column := &govalue.Columns([]page.Field{{Type: b.Type}})[0]
		column.Load(b, govalue.Lasting)
		for row := range values {
			values[row] = append(values[row], column.Value(row))
		}
		types = append(types, b.Type.String())
	}
	return types, values
}
