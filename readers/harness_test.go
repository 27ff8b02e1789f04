package readers

import (
	"context"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

var storedFormats = []table.Format{table.Parquet, table.ORC, table.Avro}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func memoryFile(format table.Format) table.File {
	return table.File{Info: storage.Info{Path: "mem://lake/data"}, Store: storage.New(env.New(env.Settings{})), Format: format}
}

func writeFile(t testing.TB, format table.Format, columns []page.Field, rows *page.Page) table.File {
	t.Helper()
	file := memoryFile(format)
	w := must(Create(t.Context(), table.CreateRequest{Env: env.New(env.Settings{}), File: file, Columns: columns, Dialect: table.Iceberg}))(t)
	if err := w.Write(rows); err != nil {
		t.Fatal(err)
	}
	must(w.Close())(t)
	file.Info = must(file.Store.Stat(t.Context(), file.Path))(t)
	return file
}

// scanLines returns each row as a JSON array.
func scanLines(ctx context.Context, request table.ScanRequest, split table.Split) (lines []string, err error) {
	if request.Env == nil {
		request.Env = env.New(env.Settings{})
	}
	scanner, err := Scan(ctx, request)
	if err != nil {
		return nil, err
	}
	err = page.Drain(ctx, scanner.Read(table.SplitsOf(split)), func(p *page.Page) error {
		for i := range p.Len {
			lines = append(lines, jsonLine(p, i))
		}
		return nil
	})
	return lines, err
}

func jsonLine(p *page.Page, row int) string {
	line := []byte{'['}
	for i, block := range p.Blocks {
		if i > 0 {
			line = append(line, ',')
		}
		line = page.AppendJSON(line, block, row)
	}
	return string(line) + "]"
}

func filterOn(column page.Field, pass func(page.Value) bool) table.Filter {
	keep := func(p *page.Page, rows []int32) ([]int32, error) {
		return slices.DeleteFunc(rows, func(row int32) bool { return !pass(p.Blocks[0].Value(int(row))) }), nil
	}
	return table.Filter{Columns: []page.Field{column}, New: func(context.Context) table.Keep { return keep }}
}
