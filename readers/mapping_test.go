package readers

import (
	"errors"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

func field(id int, name string, t *page.Type) page.Field {
	return page.Field{ID: id, HasID: id > 0, Name: name, Type: t}
}

func TestMappings(t *testing.T) {
	integer, bigint, text := page.Of(page.Integer), page.Of(page.BigInt), page.Of(page.Varchar)
	stored := []page.Field{field(1, "N", integer), field(2, "s", text), field(3, "r", page.RowOf(field(4, "x", integer), field(5, "y", text)))}
	rows := page.NewPage(stored)
	rows.AppendRow(page.IntValue(1), page.TextValue("7"), page.RowValue([]page.Value{page.IntValue(2), page.TextValue("b")}))
	rows.AppendRow(page.Value{}, page.TextValue("seven"), page.Value{})
	added := page.Field{ID: 9, HasID: true, Name: "z", Type: bigint, Default: page.IntValue(42)}
	renamed := []page.Field{field(0, "first", text), field(0, "second", integer)}
	for _, format := range storedFormats {
		file := writeFile(t, format, stored, rows)
		for name, c := range map[string]struct {
			split   table.Split
			columns []page.Field
			want    string
		}{
			"by name, widened":        {table.Split{}, []page.Field{field(0, "S", text), field(0, "n", bigint), field(0, "new", text)}, `["7",1,null] ["seven",null,null]`},
			"by id, despite the name": {table.Split{Mapping: table.ByID}, []page.Field{field(2, "n", text), field(8, "s", text), added}, `["7",null,42] ["seven",null,42]`},
			"by physical name":        {table.Split{}, []page.Field{{Name: "s", Physical: []string{"N"}, Type: integer}}, `[1] [null]`},
			"by position, coerced":    {table.Split{Mapping: table.ByPosition, Columns: renamed}, renamed, `["1",7] [null,null]`},
			"nested, reordered":       {table.Split{Mapping: table.ByID}, []page.Field{field(3, "r", page.RowOf(field(5, "x", text), added, field(4, "y", bigint)))}, `[{"x":"b","z":42,"y":2}] [null]`},
			"nested, none stored":     {table.Split{}, []page.Field{field(0, "r", page.RowOf(field(0, "w", text)))}, `[{"w":null}] [null]`},
			"nested, pruned":          {table.Split{}, []page.Field{field(0, "r", page.RowOf(page.Field{Name: "x", Type: integer, Unread: true}, field(0, "y", text)))}, `[{"x":null,"y":"b"}] [null]`},
			"within a row":            {table.Split{Within: "r"}, []page.Field{field(0, "y", text), field(0, "s", text)}, `["b",null] [null,null]`},
			"constant before stored":  {table.Split{Constants: map[string]page.Value{"s": page.TextValue("key")}}, append(table.FileColumns()[3:], stored[1], table.FileColumns()[0]), `[0,"key","mem://lake/data"] [1,"key","mem://lake/data"]`},
		} {
			c.split.File = file
			lines, err := scanLines(t.Context(), table.ScanRequest{Columns: c.columns}, c.split)
			if got := strings.Join(lines, " "); got != c.want || err != nil {
				t.Errorf("%s, %s: got %s, %v; want %s", format, name, got, err, c.want)
			}
		}
		_, err := scanLines(t.Context(), table.ScanRequest{Columns: []page.Field{field(0, "r", text)}}, table.Split{File: file})
		if err == nil || !strings.Contains(err.Error(), file.Path+`: column "r"`) {
			t.Errorf("%s: a ROW read as text: %v", format, err)
		}
	}
}

func TestDamagedFilesAreNamed(t *testing.T) {
	for _, format := range storedFormats {
		file, columns := wideFile(t, format, 50)
		data, _, err := file.Store.ReadAll(t.Context(), file.Path, file.Size)
		scan := func() ([]string, error) {
			return scanLines(t.Context(), table.ScanRequest{Columns: columns}, table.Split{File: file})
		}
		file.Version = ""
		for _, size := range []int{1, 10, len(must(data, err)(t)) / 2, len(data) - 1} {
			if err := storage.Put(t.Context(), file.Store, file.Path, data[:size]); err != nil {
				t.Fatal(err)
			}
			if lines, err := scan(); !errors.Is(err, errs.Corrupt) || !strings.Contains(err.Error(), file.Path) {
				t.Errorf("%s cut to %d bytes: %d rows, %v", format, size, len(lines), err)
			}
		}
		if err := file.Store.Remove(t.Context(), file.Path); err != nil {
			t.Fatal(err)
		}
		if _, err := scan(); !errors.Is(err, errs.FileRemoved) || !strings.Contains(err.Error(), file.Path) {
			t.Errorf("%s removed: %v", format, err)
		}
	}
}

func TestEmptyRequestsAreRefused(t *testing.T) {
	_, scanErr := Scan(t.Context(), table.ScanRequest{})
	_, describeErr := Describe(t.Context(), table.DescribeRequest{})
	_, createErr := Create(t.Context(), table.CreateRequest{})
	for _, err := range []error{scanErr, describeErr, createErr} {
		if !errors.Is(err, errs.Invalid) {
			t.Errorf("got %v", err)
		}
	}
}
