package readers

import (
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func TestTheFilterThatDropsMostRunsFirstIfItCannotFail(t *testing.T) {
	const rows = 8 * reorderRows
	file, columns := wideFile(t, table.Parquet, rows)
	for _, safe := range []bool{true, false} {
		tested := 0
		lenient := filterOn(columns[0], func(v page.Value) bool {
			tested++
			return v.Int()%5 > 0
		})
		strict := filterOn(columns[0], func(v page.Value) bool { return v.Int()%64 == 1 })
		strict.Safe = safe
		cost(t, file, false, table.ScanRequest{Columns: columns[:1], Constraint: table.Constraint{Filters: []table.Filter{lenient, strict}}}, rows/64*4/5)
		if safe && tested > rows/4 || !safe && tested != rows {
			t.Errorf("safe=%t: the first filter saw %d rows of %d", safe, tested, rows)
		}
	}
}
