package orc

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
	"github.com/lakesql/lakesql/readers/internal/formattest"
)

var everyType = formattest.Fields(
	page.Of(page.Boolean), page.Of(page.TinyInt), page.Of(page.SmallInt), page.Of(page.Integer), page.Of(page.BigInt),
	page.Of(page.Real), page.Of(page.Double), page.DecimalOf(5, 2), page.DecimalOf(18, 4), page.DecimalOf(38, 10),
	page.Of(page.Varchar), page.Sized(page.Varchar, 9), page.Sized(page.Char, 6), page.Of(page.Varbinary),
	page.Of(page.Date), page.Sized(page.Timestamp, 9), page.Sized(page.TimestampTZ, 9),
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../testdata/formats/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// write makes a file whose row groups and stripes have the given sizes.
func write(t testing.TB, fields []page.Field, p *page.Page, compression string, stride int, stripeBytes int64) []byte {
	t.Helper()
	create := func(out io.Writer, request table.CreateRequest) (format.Writer, error) {
		created, err := Create(out, request)
		if w, ok := created.(*writer); ok {
			w.stride, w.stripeBytes = stride, stripeBytes
		}
		return created, err
	}
	return formattest.Write(t, create, table.CreateRequest{Columns: fields, Compression: compression}, p)
}

func equalTo(column int, v page.Value) []format.Predicate {
	return []format.Predicate{{Path: []int{column}, Set: domain.Points(v)}}
}

// pyarrowRows repeats the formulas of testdata/formats/make.py.
func pyarrowRows() []string {
	p := page.NewPage([]page.Field{
		{Type: page.Of(page.BigInt)}, {Type: page.Of(page.Integer)}, {Type: page.Of(page.Varchar)}, {Type: page.Of(page.Varchar)},
		{Type: page.Of(page.BigInt)}, {Type: page.DecimalOf(9, 2)}, {Type: page.Sized(page.Timestamp, 9)}, {Type: page.ArrayOf(page.Of(page.BigInt))},
	})
	for i := range int64(3000) {
		scattered, few, spiky := i%1000*3+i/1000, page.TextValue("abc"[i%3:][:1]), i%13-6
		if i%7 == 0 {
			few = page.Value{}
		}
		if i%100 == 99 {
			spiky = 1e12
		}
		p.AppendRow(page.IntValue(i), page.IntValue(scattered), page.TextValue(fmt.Sprint("word number ", scattered)), few, page.IntValue(spiky),
			page.IntValue(i%50-25), page.StampValue(page.StampFromNanos((i%10-5)*500_000_001)),
			page.ListValue(slices.Repeat([]page.Value{page.IntValue(i % 5)}, int(i%3))))
	}
	return formattest.Rows(p)
}

func TestFilesOfPyarrow(t *testing.T) {
	want := pyarrowRows()
	for _, name := range []string{"pyarrow_0.11_zlib.orc", "pyarrow_0.12_zstd.orc"} {
		data := fixture(t, name)
		formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, data).Rows, want)
		for _, c := range []struct {
			by         string
			predicates []format.Predicate
			group      int
		}{
			{"bounds", equalTo(0, page.IntValue(2500)), 2},
			{"a bloom filter of integers", equalTo(1, page.IntValue(1501)), 1},
			{"a bloom filter of text", equalTo(2, page.TextValue("word number 1502")), 2},
		} {
			t.Run(name+" by "+c.by, func(t *testing.T) {
				got := formattest.Scan{Open: Open, Predicates: c.predicates}.Must(t, data)
				formattest.Equal(t, got.Rows, want[1000*c.group:][:1000])
			})
		}
	}
}

func TestUnionReadsAsInTrino(t *testing.T) {
	got := formattest.Scan{Open: Open, BatchRows: 1, Keep: func(row int64) bool { return row > 0 }}.Must(t, fixture(t, "pyarrow_union.orc"))
	formattest.Equal(t, got.Rows, []string{`[{"tag":1,"field0":null,"field1":"x"}]`, `[{"tag":0,"field0":9,"field1":null}]`})
}

func TestFileOfTrino(t *testing.T) {
	data := fixture(t, "trino_bloom.orc")
	formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, data).Rows[1:2], []string{`[2,"word number 2",1,"1500-03-01T00:00:00Z","1969-12-31T23:59:58.25Z"]`})
	for n := range int64(198) {
		for column, v := range []page.Value{page.IntValue(n), page.TextValue(fmt.Sprint("word number ", n)), page.FloatValue(float64(n) / 2)} {
			got := formattest.Scan{Open: Open, Predicates: equalTo(column, v)}.Must(t, data)
			if found := len(got.Rows) > 0; found != (n%2 == 0) {
				t.Errorf("column %d, %d: the row group was read: %t", column, n, found)
			}
		}
	}
}

func randomPredicate(random *rand.Rand, p *page.Page) (format.Predicate, *page.Block) {
	path, block := []int(nil), &page.Block{Type: page.RowOf(), Children: p.Blocks}
	for block.Type.IsNested() {
		if i := random.IntN(len(block.Children)); block.Children[i].Type.Storage() != page.StoreList {
			path, block = append(path, i), block.Children[i]
		}
	}
	a, b := block.Value(random.IntN(p.Len)), block.Value(random.IntN(p.Len))
	sets := []domain.Set{domain.Points(a), domain.Points(a, b), domain.Points(a).Complement(), domain.OnlyNull(), domain.NotNull(),
		domain.Ranges(domain.Range{Low: a}), domain.Ranges(domain.Range{Low: a, High: b, HighOpen: true})}
	return format.Predicate{Path: path, Set: sets[random.IntN(len(sets))]}, block
}

func TestSkippingLosesNoRow(t *testing.T) {
	const rows = 2500
	for seed, compression := range []string{"none", "gzip", "snappy", "zstd"} {
		p := formattest.RandomPage(uint64(seed), everyType, rows)
		want, data := formattest.Rows(p), write(t, everyType, p, compression, 61, 512<<10)
		formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, data).Rows, want)
		random, skipped := rand.New(rand.NewPCG(uint64(seed), 0)), 0
		for range 20 {
			predicate, leaf := randomPredicate(random, p)
			wanted := func(row int64) bool { return predicate.Set.Contains(leaf.Value(int(row))) && row%97 < 9 }
			got := formattest.Scan{Open: Open, Predicates: []format.Predicate{predicate}, BatchRows: 1 + random.IntN(100), Keep: wanted}.Must(t, data)
			var matching []string
			for row := range int64(rows) {
				if wanted(row) {
					matching = append(matching, want[row])
				}
			}
			formattest.Equal(t, got.Rows, matching)
			skipped += rows - sum(got.Batches)
		}
		if skipped < 2*rows {
			t.Errorf("%s: only %d rows were skipped", compression, skipped)
		}
	}
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func TestSeekingAcrossChunks(t *testing.T) {
	fields := []page.Field{{Name: "id", Type: page.Of(page.BigInt)}, {Name: "noise", Type: page.Of(page.BigInt)}, {Name: "text", Type: page.Of(page.Varchar)}}
	p, random := page.NewPage(fields), rand.New(rand.NewPCG(1, 2))
	for i := range int64(200_000) {
		p.AppendRow(page.IntValue(i), page.IntValue(random.Int64()), page.TextValue(fmt.Sprint(random.Int64())))
	}
	for _, compression := range []string{"none", "snappy"} {
		data := write(t, fields, p, compression, writtenStride, maxStripeBytes)
		for _, row := range []int{0, 39_999, 130_000, 199_999} {
			lookup := formattest.Scan{Open: Open, Predicates: equalTo(0, page.IntValue(int64(row))), Keep: func(at int64) bool { return at == int64(row) }}
			got := lookup.Must(t, data)
			formattest.Equal(t, got.Rows, formattest.Rows(p.Slice(row, row+1)))
			if got.BytesRead > int64(len(data))/4 {
				t.Errorf("%s: the lookup of row %d read %d of %d bytes", compression, row, got.BytesRead, len(data))
			}
		}
		narrow := formattest.Scan{Open: Open, Columns: []format.Column{{Index: 0, Type: fields[0].Type}}}.Must(t, data)
		if narrow.BytesRead > 64<<10 || narrow.Requests > 4 {
			t.Errorf("%s: one small column took %d bytes in %d requests", compression, narrow.BytesRead, narrow.Requests)
		}
	}
}

func TestALargeStripeIsReadInPieces(t *testing.T) {
	const rows = 2*pieceRows + 12_345
	fields := []page.Field{{Name: "id", Type: page.Of(page.BigInt)}, {Name: "few", Type: page.Of(page.Varchar)}, {Name: "noise", Type: page.Of(page.Double)}}
	p := page.NewPage(fields)
	for i := range int64(rows) {
		p.AppendRow(page.IntValue(i), page.TextValue("abc"[i%3:]), page.FloatValue(0))
	}
	var want []string
	for row := 0; row < rows; row += 9999 {
		want = append(want, formattest.Rows(p.Slice(row, row+1))...)
	}
	data := write(t, fields, p, "none", writtenStride, 1<<30)
	got := formattest.Scan{Open: Open, Keep: func(row int64) bool { return row%9999 == 0 }}.Must(t, data)
	formattest.Equal(t, got.Rows, want)
	counted := formattest.Scan{Open: Open, Columns: []format.Column{}, Keep: func(int64) bool { return false }}.Must(t, data)
	if units := got.File.Units(); len(units) != 2 || units[0].Offset != units[1].Offset || sum(counted.Batches) != rows {
		t.Errorf("got the units %v, and %d rows", units, sum(counted.Batches))
	}
}

func TestMapsLoseTheirNullKeys(t *testing.T) {
	fields := []page.Field{{Name: "m", Type: page.MapOf(page.Of(page.Integer), page.Of(page.Integer))}}
	p, one, two := page.NewPage(fields), page.IntValue(1), page.IntValue(2)
	p.AppendRow(page.ListValue([]page.Value{{}, one, two, two}))
	p.AppendRow(page.ListValue([]page.Value{{}, two}))
	p.AppendRow(page.ListValue([]page.Value{one, {}}))
	formattest.Equal(t, formattest.Scan{Open: Open}.Must(t, write(t, fields, p, "", 10, 1)).Rows, []string{`[{"2":2}]`, `[{}]`, `[{"1":null}]`})
}

func TestUnreadFieldsAreNotDecoded(t *testing.T) {
	text := page.Of(page.Varchar)
	fields := []page.Field{{Name: "r", Type: page.ArrayOf(page.RowOf(page.Field{Name: "a", Type: text}, page.Field{Name: "b", Type: text}))}}
	p := page.NewPage(fields)
	p.AppendRow(page.ListValue([]page.Value{page.RowValue([]page.Value{page.TextValue("x"), page.TextValue("y")}), {}}))
	pruned := page.ArrayOf(page.RowOf(page.Field{Name: "a", Type: text, Unread: true}, page.Field{Name: "b", Type: text}))
	scan := formattest.Scan{Open: Open, Columns: []format.Column{{Type: pruned}, {Type: fields[0].Type}}}
	formattest.Equal(t, scan.Must(t, write(t, fields, p, "", 10, 1)).Rows, []string{`[[{"a":null,"b":"y"},null],[{"a":"x","b":"y"},null]]`})
}

func TestBatchesFitFourMiBInEachRowGroup(t *testing.T) {
	fields := []page.Field{{Name: "id", Type: page.Of(page.BigInt)}, {Name: "text", Type: page.Of(page.Varchar)}}
	p := page.NewPage(fields)
	// With its offset, a heavy row takes a 1,000th of 4 MiB.
	for _, size := range []int{1, 4<<20/1000 - 4, 1} {
		text := page.TextValue(strings.Repeat("x", size))
		for range 1100 {
			p.AppendRow(page.IntValue(0), text)
		}
	}
	data, none := write(t, fields, p, "", 1100, 1<<30), func(int64) bool { return false }
	for column, want := range [][]int{{1024, 76, 1024, 76, 1024, 76}, {1024, 76, 1000, 100, 1024, 76}} {
		got := formattest.Scan{Open: Open, Columns: []format.Column{{Index: column, Type: fields[column].Type}}, Keep: none}.Must(t, data)
		if !slices.Equal(got.Batches, want) {
			t.Errorf("column %s: got batches of %v, want %v", fields[column].Name, got.Batches, want)
		}
	}
}

func TestIcebergAttributes(t *testing.T) {
	fields := []page.Field{{Name: "t", Type: page.Sized(page.Time, 6), ID: 7, HasID: true}, {Name: "u", Type: page.Of(page.UUID), ID: 0, HasID: true}}
	p := formattest.RandomPage(1, fields, 300)
	got := formattest.Scan{Open: Open}.Must(t, formattest.Write(t, Create, table.CreateRequest{Columns: fields, Dialect: table.Iceberg}, p))
	formattest.Equal(t, got.Rows, formattest.Rows(p))
	for i, f := range got.File.Schema() {
		if !f.HasID || f.ID != fields[i].ID || !f.Type.Equal(fields[i].Type) {
			t.Errorf("got %+v, want %+v", f, fields[i])
		}
	}
}
