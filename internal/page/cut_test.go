package page

import (
	"strings"
	"testing"
)

func TestACutterBoundsEveryShapeAndLosesNoRow(t *testing.T) {
	const rows, wide = 100, 300 << 10
	text, long := Of(Varchar), TextValue(strings.Repeat("x", wide))
	numbers, flat := NewBlock(Of(BigInt)), NewBlock(ArrayOf(text))
	for i := range rows {
		numbers.AppendInt(int64(i))
		flat.AppendValue(ListValue([]Value{long}))
	}
	coded := &Block{Type: text, Len: rows, Shape: Dictionary, IDs: make([]int32, rows), Dict: BlockOf(text, long, TextValue(""))}
	for _, b := range []*Block{flat, coded, NewConstant(text, long, rows)} {
		var c Cutter
		seen := 0
		for p := c.Start(&Page{Len: rows, Blocks: []*Block{numbers, b}}); p != nil; p = c.Next() {
			if p.Len*wide > BatchBytes || p.Blocks[0].Ints[0] != int64(seen) {
				t.Fatalf("shape %d: after %d rows come %d, from %d", b.Shape, seen, p.Len, p.Blocks[0].Ints[0])
			}
			seen += p.Len
		}
		if seen != rows {
			t.Errorf("shape %d: got %d rows", b.Shape, seen)
		}
	}
}
