package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

func firstColumnIn(set domain.Set) []format.Predicate {
	return []format.Predicate{{Path: []int{0}, Set: set}}
}

// The faults are those of ARROW-12513, Arrow's issue 15042 and xitongsys/parquet-go's dictpage.go.
func TestStatisticsOfFaultyWritersSkipNothing(t *testing.T) {
	for writer, want := range map[string][2]bool{
		"parquet-cpp version 1.5.1-SNAPSHOT": {true, true},
		"parquet-cpp-arrow version 10.0.1":   {true, true},
		"parquet-cpp-arrow version 11.0.0":   {false, false},
		"parquet-go version latest":          {true, false},
		"parquet-mr version 1.13.1":          {false, false},
	} {
		f := must(open(schemaOf(primitive("x", pq.Optional, pq.ByteArray)).add(dataPage(2, pq.Plain)).file(2, func(m *pq.FileMetaData, c *pq.ColumnMetaData) {
			m.CreatedBy, c.Encoding = writer, []pq.Encoding{pq.Plain, pq.RLEDictionary}
			c.Statistics = pq.Statistics{MinValue: []byte("a"), MaxValue: []byte("b"), NullCount: 0}
		})))
		got := [2]bool{f.MayMatch(0, firstColumnIn(domain.OnlyNull())), f.MayMatch(0, firstColumnIn(domain.Points(page.TextValue("z"))))}
		if got != want {
			t.Errorf("%s: may hold NULL, and a value past its maximum: got %v, want %v", writer, got, want)
		}
	}
}

// rewriteIndexes gives the file's first column an edited page index.
func rewriteIndexes(data []byte, edit func(*pq.ColumnIndex, *pq.OffsetIndex)) []byte {
	f := must(parquetgo.OpenFile(bytes.NewReader(data), int64(len(data))))
	meta, bounds, offsets := f.Metadata(), f.ColumnIndexes()[0], f.OffsetIndexes()[0]
	edit(&bounds, &offsets)
	c, first, second := &meta.RowGroups[0].Columns[0], marshal(&bounds), marshal(&offsets)
	c.ColumnIndexOffset, c.ColumnIndexLength = int64(len(data)), int32(len(first))
	c.OffsetIndexOffset, c.OffsetIndexLength = int64(len(data)+len(first)), int32(len(second))
	return withFooter(bytes.Join([][]byte{data[len(magic):], first, second}, nil), marshal(meta))
}

func TestAFaultyPageIndexLosesNoRow(t *testing.T) {
	type row struct {
		Text string `parquet:"text,plain"`
	}
	var out bytes.Buffer
	text := func(i int) string { return fmt.Sprintf("%04d%s", i, strings.Repeat("x", 28)) }
	w := parquetgo.NewGenericWriter[row](&out, parquetgo.PageBufferSize(1024), parquetgo.CreatedBy("own", "1", ""), parquetgo.ColumnIndexSizeLimit(func([]string) int { return 64 }))
	for i := range 200 {
		must(w.Write([]row{{text(i)}}))
	}
	must(0, w.Close())
	for name, edit := range map[string]func(*pq.ColumnIndex, *pq.OffsetIndex){
		"cut maxima": func(bounds *pq.ColumnIndex, _ *pq.OffsetIndex) {
			for i, high := range bounds.MaxValues {
				bounds.MaxValues[i] = high[:16]
			}
		},
		"short pages": func(_ *pq.ColumnIndex, offsets *pq.OffsetIndex) {
			for i := range offsets.PageLocations {
				offsets.PageLocations[i].CompressedPageSize -= 10
			}
		},
	} {
		data := rewriteIndexes(out.Bytes(), edit)
		for i := range 200 {
			rows, err := rowsOf(data, reading{predicates: firstColumnIn(domain.Points(page.TextValue(text(i))))})
			if err != nil || !strings.Contains(strings.Join(rows, ""), text(i)) {
				t.Fatalf("%s: row %d is lost (error: %v)", name, i, err)
			}
		}
	}
}

func TestDurationsAreNotTimesOfDay(t *testing.T) {
	sameRows(t, must(rowsOf(must(os.ReadFile(filepath.Join(testdata, "durations.parquet"))), reading{})), []string{"[108000000000]", "[-1]", "[null]", "[90000000]"})
	const thirtyHours = 30 * 3600 * 1000
	data := schemaOf(annotated(primitive("x", pq.Required, pq.Int32), deprecated.TimeMillis)).add(dataPage(1, pq.Plain, int32s(thirtyHours))).file(1)
	if _, err := rowsOf(data, reading{}); !errors.Is(err, errs.Data) {
		t.Errorf("got %v", err)
	}
}

func TestRepeatedNamesAreNumbered(t *testing.T) {
	data := must(os.ReadFile(filepath.Join(testdata, "repeats.parquet")))
	if got := page.RowOf(must(open(data)).Schema()...).String(); got != "row(id bigint, id_2 bigint, id_1 bigint, s row(x bigint, x_1 bigint))" {
		t.Errorf("got %s", got)
	}
	sameRows(t, must(rowsOf(data, reading{})), []string{`[1,2,3,{"x":4,"x_1":5}]`})
}

func TestALP(t *testing.T) {
	var out bytes.Buffer
	leaf := func(t parquetgo.Type) parquetgo.Node {
		return parquetgo.Optional(parquetgo.Encoded(parquetgo.Leaf(t), &parquetgo.ALP))
	}
	type row struct {
		D *float64 `parquet:"d"`
		F *float32 `parquet:"f"`
	}
	rows := make([]row, 3000)
	for i := range rows {
		if d := []float64{float64(i) / 100, math.Pi * float64(i), math.NaN(), math.Copysign(0, -1), 7, math.Inf(1)}[i%6]; i%7 > 0 {
			rows[i] = row{&d, new(float32(d))}
		}
	}
	must(0, parquetgo.Write(&out, rows, parquetgo.NewSchema("s", parquetgo.Group{"d": leaf(parquetgo.DoubleType), "f": leaf(parquetgo.FloatType)})))
	seen := 0
	must(0, must(open(out.Bytes())).each(reading{}, func(positions []int64, p *page.Page) {
		for i, at := range positions {
			var d, f page.Value
			if rows[at].D != nil {
				d, f = page.FloatValue(*rows[at].D), page.FloatValue(float64(*rows[at].F))
			}
			if seen++; !p.Blocks[0].Value(i).Identical(d) || !p.Blocks[1].Value(i).Identical(f) {
				t.Fatalf("row %d is %s", at, spell(p, i))
			}
		}
	}))
	if seen != len(rows) {
		t.Errorf("read %d rows", seen)
	}
	huge := schemaOf(primitive("x", pq.Required, pq.Double)).add(dataPage(1, pq.ALP, []byte{0, 0, 15}, int32s(1<<30), make([]byte, 1<<17))).file(1)
	if _, err := rowsOf(huge, reading{}); !errors.Is(err, errs.Corrupt) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyFixedByteArraysHaveALength(t *testing.T) {
	for _, dialect := range []table.Type{table.Delta, table.Hive} {
		for _, l := range must(open(rewritten(t, table.CreateRequest{Dialect: dialect}))).File.(*file).leaves {
			if (l.length > 0) != (l.physical == pq.FixedLenByteArray) {
				t.Errorf("%s: %s has the length %d", l.path, l.physical, l.length)
			}
		}
	}
}
