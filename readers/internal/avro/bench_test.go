package avro

import (
	"fmt"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

// BenchmarkManifest reads 100,000 rows shaped like the entries of an Iceberg manifest for 10 columns.
func BenchmarkManifest(b *testing.B) {
	required := func(key, value page.Kind) *page.Type {
		return &page.Type{Kind: page.Map, Fields: []page.Field{{Type: page.Of(key)}, {Type: page.Of(value), NotNull: true}}}
	}
	counts, bounds := required(page.Integer, page.BigInt), required(page.Integer, page.Varbinary)
	fields := []page.Field{
		{Name: "path", Type: page.Of(page.Varchar)}, {Name: "sizes", Type: counts}, {Name: "values", Type: counts},
		{Name: "nulls", Type: counts}, {Name: "lower", Type: bounds}, {Name: "upper", Type: bounds},
	}
	p := page.NewPage(fields)
	for row := range int64(100_000) {
		var numbers, texts []page.Value
		for id := range int64(10) {
			numbers = append(numbers, page.IntValue(id), page.IntValue(row*id))
			texts = append(texts, page.IntValue(id), page.TextValue(fmt.Sprintf("%08d", row*id)))
		}
		p.AppendRow(page.TextValue(fmt.Sprintf("s3://bucket/table/data/%032d.parquet", row)),
			page.ListValue(numbers), page.ListValue(numbers), page.ListValue(numbers), page.ListValue(texts), page.ListValue(texts))
	}
	data := formattest.Write(b, Create, table.CreateRequest{Columns: fields}, p)
	for name, columns := range map[string][]format.Column{"all": nil, "paths": {{Type: fields[0].Type}}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				formattest.Scan{Open: Open, Columns: columns, Keep: func(int64) bool { return false }}.Must(b, data)
			}
		})
	}
}
