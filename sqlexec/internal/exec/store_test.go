package exec

import (
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func TestAStoreKeepsItsRowsWhenDictionariesStopPaying(t *testing.T) {
	s, text := sample.New(1), page.Of(page.Varchar)
	kept, first := newStore([]*page.Type{text}), page.NewConstant(text, page.TextValue("first"), 5)
	var want []row
	for b := first; len(want) < 4*smallDictionary; b = s.Block(text, 500) {
		p := &page.Page{Len: b.Len, Blocks: []*page.Block{b}}
		if err := kept.add(p); err != nil {
			t.Fatal(err)
		}
		want = append(want, sample.Rows(p)...)
	}
	if kept.rows.Blocks[0].Shape != page.Flat || slices.CompareFunc(sample.Rows(&kept.rows), want, compareRows) != 0 {
		t.Errorf("the store, of shape %d, differs from its input", kept.rows.Blocks[0].Shape)
	}
}

func TestAStoreKeepsARepeatedValueOnce(t *testing.T) {
	const size = 1 << 20
	text := page.Of(page.Varchar)
	kept, b := newStore([]*page.Type{text}), page.NewConstant(text, page.TextValue(strings.Repeat("x", size)), 1000)
	for range 10 {
		if err := kept.add(&page.Page{Len: b.Len, Blocks: []*page.Block{b}}); err != nil || kept.size() > 2*size {
			t.Fatalf("the store takes %d bytes, %v", kept.size(), err)
		}
	}
}
