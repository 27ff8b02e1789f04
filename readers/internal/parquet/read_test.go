package parquet

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

func TestReadsWhatPyarrowWrote(t *testing.T) {
	for _, name := range variants {
		t.Run(name, func(t *testing.T) {
			for _, mostRows := range []int{1, 7, page.BatchRows} {
				sameRows(t, must(rowsOf(variantBytes(name), reading{mostRows: mostRows})), expectedRows())
			}
		})
	}
}

func TestTypesAndIDs(t *testing.T) {
	schema := must(open(variantBytes("dictionary"))).Schema()
	var got []string
	for _, field := range schema {
		got = append(got, field.Type.String())
	}
	const point = "row(x integer, tags array(varchar))"
	sameRows(t, got, []string{
		"bigint", "boolean", "tinyint", "smallint", "integer", "bigint", "smallint", "bigint", "decimal(20,0)",
		"real", "real", "double", "decimal(9,2)", "decimal(18,0)", "decimal(38,10)", "varchar", "varbinary",
		"varbinary", "uuid", "date", "time(3)", "time(6)", "timestamp(3)", "timestamp(6) with time zone",
		"timestamp(9)", "unknown", "array(array(bigint))", "row(n bigint, point " + point + ")", "map(varchar, " + point + ")",
	})
	if !schema[0].HasID || schema[0].ID != 41 || schema[1].HasID {
		t.Errorf("ids: %+v, %+v", schema[0], schema[1])
	}
}

func TestBatchesDoubleAcrossRowGroups(t *testing.T) {
	for mostRows, want := range map[int][]int{
		1024: {1, 2, 4, 8, 16, 32, 37, 50},
		30:   {1, 2, 4, 8, 16, 30, 30, 9, 30, 20},
	} {
		var got []int
		err := must(open(variantBytes("dictionary"))).each(reading{mostRows: mostRows}, func(_ []int64, p *page.Page) {
			got = append(got, p.Len)
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("batches of %v, %v; want %v", got, err, want)
		}
	}
}

func TestDictionaryColumnsStayDictionaryBlocks(t *testing.T) {
	f := must(open(variantBytes("indexed")))
	text, dicts := page.Find(f.Schema(), "text"), map[*page.Block]bool{}
	if err := f.each(reading{}, func(_ []int64, p *page.Page) { dicts[p.Blocks[text].Dict] = true }); err != nil {
		t.Fatal(err)
	}
	if len(dicts) != 1 || dicts[nil] {
		t.Errorf("one chunk gave these dictionaries: %v", dicts)
	}
}

func TestDecodesOnlySomeRows(t *testing.T) {
	want, random := expectedRows(), rand.New(rand.NewPCG(1, 2))
	for _, name := range variants {
		for _, share := range []float64{0.01, 0.03, 0.1, 0.5, 0.95} {
			pick := func(b format.Batch) []int32 {
				return slices.DeleteFunc(page.AllRows(nil, b.Len), func(int32) bool { return random.Float64() > share })
			}
			err := must(open(variantBytes(name))).each(reading{pick: pick}, func(positions []int64, p *page.Page) {
				for i, at := range positions {
					sameRows(t, []string{spell(p, i)}, want[at:at+1])
				}
			})
			if err != nil {
				t.Fatal(name, err)
			}
		}
	}
}

func TestUnreadFieldsAreNotDecoded(t *testing.T) {
	data := variantBytes("plain")
	f := must(open(data))
	pair := page.Find(f.Schema(), "pair")
	whole := []format.Column{{Index: pair, Type: f.Schema()[pair].Type}}
	pruned := page.RowOf(slices.Clone(whole[0].Type.Fields)...)
	pruned.Fields[0].Unread = true
	want := must(rowsOf(data, reading{columns: whole}))
	for i, row := range want {
		if _, point, ok := strings.Cut(row, `,"point":`); ok {
			want[i] = `[{"n":null,"point":` + point
		}
	}
	parsed := f.File.(*file)
	unread := must(parsed.chunk(0, parsed.leafAt([]int{pair, 0}))).pages
	clear(data[unread.offset:unread.end()])
	sameRows(t, must(rowsOf(data, reading{columns: []format.Column{{Index: pair, Type: pruned}}})), want)
}

// scanned returns the positions that a reading looks at. Unless want is nil, it checks their rows.
func scanned(t *testing.T, f opened, r reading, want []string) (seen []int64) {
	t.Helper()
	err := f.each(r, func(positions []int64, p *page.Page) {
		for i := 0; i < p.Len && want != nil; i++ {
			sameRows(t, []string{spell(p, i)}, want[positions[i]:][:1])
		}
		seen = append(seen, positions...)
	})
	if err != nil {
		t.Fatal(err)
	}
	return seen
}

func TestSkipsByEachKindOfMetadata(t *testing.T) {
	id := func(v int64) format.Predicate {
		return format.Predicate{Path: []int{0}, Set: domain.Points(page.IntValue(v))}
	}
	for _, c := range []struct {
		variant   string
		predicate format.Predicate
		rows      int
	}{
		{"dictionary", id(120), 50},
		{"dictionary", format.Predicate{Path: []int{15}, Set: domain.Points(page.TextValue("lake0"))}, 0},
		{"indexed", id(70), 32},
		{"fallback", id(140), 22},
		{"bloom", id(120), 75},
		{"plain", id(120), 150},
	} {
		r := reading{predicates: []format.Predicate{c.predicate}}
		if got := len(scanned(t, must(open(variantBytes(c.variant))), r, expectedRows())); got != c.rows {
			t.Errorf("%s: looked at %d rows, want %d", c.variant, got, c.rows)
		}
	}
}

func TestSkippingKeepsEveryMatch(t *testing.T) {
	for _, name := range []string{"dictionary", "indexed", "fallback", "bloom", "int96"} {
		t.Run(name, func(t *testing.T) { checkSkipping(t, variantBytes(name)) })
	}
}

func checkSkipping(t *testing.T, data []byte) {
	t.Helper()
	f, random := must(open(data)), rand.New(rand.NewPCG(3, 4))
	all := page.NewPage(f.Schema())
	if err := f.each(reading{}, func(_ []int64, p *page.Page) { appendPage(all, p) }); err != nil {
		t.Fatal(err)
	}
	for column, values := range all.Blocks {
		path, columns := []int{column}, []format.Column{{Index: column, Type: values.Type}}
		if values.Type.Kind == page.Row {
			path, values = append(path, 0), values.Children[0]
		}
		for round := 0; round < 12 && !values.Type.IsNested(); round++ {
			set := randomSet(random, values)
			seen := scanned(t, f, reading{columns: columns, predicates: []format.Predicate{{Path: path, Set: set}}}, nil)
			for row := range values.Len {
				if set.Contains(values.Value(row)) && !slices.Contains(seen, int64(row)) {
					t.Fatalf("%v skipped row %d for %+v", path, row, set)
				}
			}
		}
	}
}

func appendPage(dst, src *page.Page) {
	for i, b := range src.Blocks {
		dst.Blocks[i].AppendRange(b, 0, src.Len)
	}
	dst.Len += src.Len
}

func randomSet(random *rand.Rand, values *page.Block) domain.Set {
	a, b := values.Value(random.IntN(values.Len)), values.Value(random.IntN(values.Len))
	switch random.IntN(6) {
	case 0:
		return domain.Ranges(domain.Range{Low: a, High: b, HighOpen: true})
	case 1:
		return domain.Ranges(domain.Range{Low: a})
	case 2:
		return domain.Points(a, b).Complement()
	default:
		return domain.Points(a)
	}
}
