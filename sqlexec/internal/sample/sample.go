// Package sample makes seeded random columns for the tests of the executor.
package sample

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
)

// Types has a type of each storage.
func Types() []*page.Type {
	integer, text := page.Of(page.BigInt), page.Of(page.Varchar)
	return []*page.Type{
		integer, text, page.Of(page.Double), page.Of(page.Boolean), page.DecimalOf(30, 2), page.Sized(page.Timestamp, 9),
		page.ArrayOf(integer), page.RowOf(page.Field{Name: "n", Type: integer}, page.Field{Name: "s", Type: text}),
	}
}

// A Source draws about Distinct different values, which include awkward ones.
type Source struct {
	*rand.Rand
	Distinct int
	Stride   int64 // between integers
	Nulls    bool
}

// New returns a source whose settings depend on the seed.
func New(seed int) *Source {
	r := rand.New(rand.NewPCG(uint64(seed), 0)) //nolint:gosec // tests must repeat
	return &Source{r, []int{2, 9, 200, 5000}[r.IntN(4)], []int64{1, 3, 1 << 50}[r.IntN(3)], r.IntN(2) == 0}
}

// Value draws one value.
func (s *Source) Value(t *page.Type) page.Value {
	if s.Nulls && s.IntN(8) == 0 {
		return page.Value{}
	}
	n := int64(s.IntN(s.Distinct) - s.Distinct/2)
	switch t.Storage() {
	case page.StoreBool:
		return page.BoolValue(n%2 == 0)
	case page.StoreInt:
		return page.IntValue(n * s.Stride)
	case page.StoreFloat:
		if odd := []float64{math.NaN(), math.Copysign(0, -1), math.Inf(1), math.Inf(-1)}; s.IntN(10) == 0 {
			return page.FloatValue(odd[s.IntN(len(odd))])
		}
		return page.FloatValue(float64(n) / 4)
	case page.StoreWide:
		return page.WideValue(page.Int128{Hi: n / 3, Lo: uint64(n%3) << 62})
	case page.StoreStamp:
		return page.StampValue(page.StampFromNanos(n * 400))
	case page.StoreBytes:
		return page.TextValue(strings.Repeat("shared\x00", int(n&3)*int(n&15)) + strconv.FormatInt(n, 36)[1:])
	case page.StoreList:
		items := make([]page.Value, s.IntN(3))
		for i := range items {
			items[i] = s.Value(t.Fields[0].Type)
		}
		return page.ListValue(items)
	}
	return page.RowValue([]page.Value{s.Value(t.Fields[0].Type), s.Value(t.Fields[1].Type)})
}

// Block draws n rows in any shape.
func (s *Source) Block(t *page.Type, n int) *page.Block {
	flat := func(n int) *page.Block {
		b := page.NewBlock(t)
		for range n {
			b.AppendValue(s.Value(t))
		}
		return b
	}
	switch s.IntN(8) {
	case 0:
		return page.NewConstant(t, s.Value(t), n)
	case 1, 2, 3:
		b := &page.Block{Type: t, Len: n, Shape: page.Dictionary, Dict: flat(1 + s.IntN(40)), IDs: make([]int32, n)}
		for i := range b.IDs {
			b.IDs[i] = s.Int32N(int32(b.Dict.Len))
		}
		return b
	}
	return flat(n+1).Slice(1, n+1)
}

// Page draws n rows of the given types.
func (s *Source) Page(types []*page.Type, n int) *page.Page {
	p := &page.Page{Len: n}
	for _, t := range types {
		p.Blocks = append(p.Blocks, s.Block(t, n))
	}
	return p
}

// Pick draws n types, integers more often than the others.
func (s *Source) Pick(n int) []*page.Type {
	all, picked := Types(), make([]*page.Type, n)
	for i := range picked {
		picked[i] = all[max(0, s.IntN(len(all)+3)-3)]
	}
	return picked
}

// Rows returns the values of p, row by row.
func Rows(p *page.Page) [][]page.Value {
	rows := make([][]page.Value, p.Len)
	for i := range rows {
		for _, b := range p.Blocks {
			rows[i] = append(rows[i], b.Value(i))
		}
	}
	return rows
}

// Order compares two values under ORDER BY in the plainest way.
func Order(a, b page.Value, descending, nullsFirst bool) int {
	order := a.Compare(b)
	if nullsFirst && (a.IsNull() || b.IsNull() || a.IsNaN() || b.IsNaN()) {
		order = -order
	}
	if descending && !a.IsNull() && !b.IsNull() {
		order = -order
	}
	return order
}

// Seeds returns how many of n seeds a test should try.
func Seeds(n int) int {
	if testing.Short() {
		return n / 4
	}
	return n
}
