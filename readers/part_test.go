package readers

import (
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

func TestAFieldReadsAsAColumnWhateverTheFileLacks(t *testing.T) {
	integer, bigint := page.Of(page.Integer), page.Of(page.BigInt)
	row := func(fields ...page.Value) page.Value { return page.RowValue(fields) }
	stored := []page.Field{{Name: "r", Type: page.RowOf(page.Field{Name: "x", Type: integer}, page.Field{Name: "in", Type: page.RowOf(page.Field{Name: "y", Type: integer})})}}
	rows := page.NewPage(stored)
	for _, v := range []page.Value{row(page.IntValue(1), row(page.IntValue(2))), {}, row(page.Value{}, page.Value{})} {
		rows.AppendRow(v)
	}
	// The table has since moved, widened and added fields, and added a column.
	inner := page.RowOf(page.Field{Name: "added", Type: bigint, Default: page.IntValue(7)}, page.Field{Name: "y", Type: bigint})
	r := page.Field{Name: "r", Type: page.RowOf(page.Field{Name: "in", Type: inner}, page.Field{Name: "x", Type: integer}, page.Field{Name: "new", Type: inner})}
	later := page.Field{Name: "later", Type: inner, Default: row(page.IntValue(8), page.IntValue(9))}
	part := func(name string, t *page.Type, column page.Field, path ...int) page.Field {
		return page.Field{Name: name, Type: t, Part: &page.Part{Column: column, Path: path}}
	}
	request := table.ScanRequest{Columns: []page.Field{
		part("r.x", integer, r, 1), part("r.in.y", bigint, r, 0, 1), part("r.in.added", bigint, r, 0, 0), part("r.new.y", bigint, r, 2, 1),
		part("r.in", inner, r, 0), part("later.y", bigint, later, 1),
	}}
	want := []string{`[1,2,7,null,{"added":7,"y":2},9]`, `[null,null,null,null,null,9]`, `[null,null,null,null,null,9]`}
	for _, format := range []table.Format{table.Parquet, table.ORC, table.Avro} {
		if got := must(scanLines(t.Context(), request, table.Split{File: writeFile(t, format, stored, rows)}))(t); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", format, got)
		}
	}
}
