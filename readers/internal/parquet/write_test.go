package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/testkit"
	"github.com/lakesql/lakesql/readers/internal/format"
)

func write(request table.CreateRequest, pages ...*page.Page) ([]byte, error) {
	var out bytes.Buffer
	w, err := Create(&out, request)
	for i := 0; i < len(pages) && err == nil; i++ {
		err = w.Write(pages[i])
	}
	if err == nil {
		err = w.Close()
	}
	return out.Bytes(), err
}

// rewritten returns the rows of the variants as we write them, but for the column of no type.
func rewritten(t *testing.T, request table.CreateRequest) []byte {
	t.Helper()
	f := must(open(variantBytes("dictionary")))
	request.Columns = slices.Clone(f.Schema())
	nothing := page.Find(request.Columns, "nothing")
	request.Columns[nothing].Type = page.Of(page.Boolean)
	var pages []*page.Page
	err := f.each(reading{}, func(_ []int64, p *page.Page) {
		kept := new(page.Page)
		kept.Copy(p)
		kept.Blocks[nothing] = page.NewConstant(page.Of(page.Boolean), page.Value{}, p.Len)
		pages = append(pages, kept)
	})
	if err != nil {
		t.Fatal(err)
	}
	return must(write(request, pages...))
}

var requests = []table.CreateRequest{
	{Dialect: table.Iceberg, Compression: "zstd"}, {Dialect: table.Delta}, {Dialect: table.Hive, Compression: "gzip"},
}

func TestReadsWhatItWrote(t *testing.T) {
	for _, request := range requests {
		data := rewritten(t, request)
		got := must(rowsOf(data, reading{}))
		for i := range got { // TIME is stored in microseconds
			got[i] = strings.Replace(got[i], `.123000"`, `.123"`, 1)
		}
		sameRows(t, got, expectedRows())
		checkSkipping(t, data)
	}
}

const compareWithPyarrow = `
import sys, pyarrow as pa, pyarrow.parquet as pq
want = pq.read_table(sys.argv[1])
for path in sys.argv[2:]:
    got = pq.read_table(path)
    assert got.schema.field("id").metadata[b"PARQUET:field_id"] == b"41"
    for field in want.schema:
        ours, theirs = got[field.name], want[field.name]
        if pa.types.is_decimal(ours.type) and not pa.types.is_decimal(field.type):
            theirs = theirs.cast(ours.type)
        assert repr(ours.to_pylist()) == repr(theirs.to_pylist()), (path, field.name)
`

func TestPyarrowReadsWhatWeWrite(t *testing.T) {
	python := testkit.Address(t, "PYTHON")
	args := []string{"-c", compareWithPyarrow, filepath.Join(testdata, "variants", "dictionary.parquet")}
	for _, request := range requests {
		args = append(args, filepath.Join(t.TempDir(), string(request.Dialect)))
		if err := os.WriteFile(args[len(args)-1], rewritten(t, request), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := exec.CommandContext(t.Context(), python, args...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// Enough rows for several pages, and for every dictionary to overflow.
func TestWritesManyPages(t *testing.T) {
	const rows = 100_000
	columns := []page.Field{
		{Name: "text", Type: page.Of(page.Varchar)}, {Name: "real", Type: page.Of(page.Double)},
		{Name: "wide", Type: page.DecimalOf(30, 2)}, {Name: "list", Type: page.ArrayOf(page.Of(page.BigInt))},
		{Name: "flag", Type: page.Of(page.Boolean)},
	}
	p, random := page.NewPage(columns), rand.New(rand.NewPCG(5, 6))
	for i := range int64(rows) {
		values := []page.Value{
			page.TextValue(fmt.Sprintf("%s%08d", strings.Repeat("\xff", 16*int(i/60_000)), i/2)), page.FloatValue(float64(i)),
			page.WideValue(page.Widen(i/2 - 30_000)), page.ListValue(slices.Repeat([]page.Value{page.IntValue(i)}, int(i%3))),
			page.BoolValue(i%3 == 0),
		}
		if i < 20_000 || i%4096 == 0 {
			values[1] = page.FloatValue(math.NaN())
		}
		if random.IntN(10) == 0 {
			values[random.IntN(len(values))] = page.Value{}
		}
		p.AppendRow(values...)
	}
	data := must(write(table.CreateRequest{Columns: columns}, p))
	f := must(open(data))
	compare := func(positions []int64, got *page.Page) {
		for c, b := range got.Blocks {
			for i, at := range positions {
				if page.Compare(b, i, p.Blocks[c], int(at)) != 0 {
					t.Fatalf("row %d: got %s, want %s", at, spell(got, i), spell(p, int(at)))
				}
			}
		}
	}
	if err := f.each(reading{}, compare); err != nil {
		t.Fatal(err)
	}
	for range 30 {
		column, row, found := random.IntN(3), int64(random.IntN(rows)), false
		set := domain.Points(p.Blocks[column].Value(int(row)))
		err := f.each(reading{
			predicates: []format.Predicate{{Path: []int{column}, Set: set}},
			pick: func(b format.Batch) []int32 {
				return slices.DeleteFunc([]int32{int32(row - b.First)}, func(r int32) bool { return r < 0 || int(r) >= b.Len })
			},
		}, func(positions []int64, got *page.Page) { compare(positions, got); found = true })
		if err != nil || !found {
			t.Fatalf("row %d was not found by column %d: %v", row, column, err)
		}
	}
}

// Other engines trust the page index as it stands.
func TestPageIndexBoundsItsPages(t *testing.T) {
	ones := strings.Repeat("\xff", 100)
	for _, c := range []struct {
		kind     page.Kind
		value    page.Value
		min, max string
	}{
		{page.UUID, page.Value{}, "", ""},
		{page.Real, page.FloatValue(0), "\x00\x00\x00\x80", "\x00\x00\x00\x00"},
		{page.Varbinary, page.TextValue(ones), ones[:64], ones},
		{page.Varbinary, page.TextValue("a" + ones), "a" + ones[:63], "b"},
		{page.Varchar, page.TextValue("a" + strings.Repeat("é", 50)), "a" + strings.Repeat("é", 31), "a" + strings.Repeat("é", 30) + "ê"},
		{page.Double, page.FloatValue(math.NaN()), "no index", ""},
	} {
		columns := []page.Field{{Name: "c", Type: page.Of(c.kind)}}
		data := must(write(table.CreateRequest{Columns: columns}, &page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(columns[0].Type, c.value)}}))
		f := must(open(data)).File.(*file)
		least, greatest := "no index", ""
		if at := must(f.chunk(0, f.leaves[0])).columnIndex; at != (extent{}) {
			stats := parseColumnIndex(data[at.offset:at.end()], 1)[0]
			least, greatest = string(stats.min), string(stats.max)
		}
		if least != c.min || greatest != c.max {
			t.Errorf("%s: got %q to %q, want %q to %q", c.kind, least, greatest, c.min, c.max)
		}
	}
}

func TestWritesAnEmptyFile(t *testing.T) {
	data := must(write(table.CreateRequest{
		Columns: []page.Field{{Name: "a", Type: page.Of(page.BigInt)}}, Metadata: map[string]string{"k": "v"},
	}))
	if f := must(open(data)); len(f.Units()) != 0 || len(f.Schema()) != 1 || f.Metadata()["k"] != "v" {
		t.Errorf("got %v, %v, %v", f.Units(), f.Schema(), f.Metadata())
	}
}

func TestWriterRefuses(t *testing.T) {
	for _, c := range []struct {
		field page.Field
		value page.Value
		want  errs.Kind
	}{
		{page.Field{Type: page.Of(page.BigInt), NotNull: true}, page.Value{}, errs.Data},
		{page.Field{Type: page.Sized(page.Timestamp, 9)}, page.StampValue(page.Stamp{Micros: 1e17}), errs.Data},
		{page.Field{Type: page.Of(page.IntervalDay)}, page.IntValue(1), errs.Unsupported},
		{page.Field{Type: page.RowOf(page.Field{Type: page.Of(page.BigInt)})}, page.Value{}, errs.Invalid},
	} {
		c.field.Name = "c"
		p := &page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(c.field.Type, c.value)}}
		if _, err := write(table.CreateRequest{Columns: []page.Field{c.field}}, p); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.field.Type, err, c.want)
		}
	}
}
