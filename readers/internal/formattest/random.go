package formattest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// Fields returns a column of each scalar type, and then nested ones that are made of them.
func Fields(scalars ...*page.Type) []page.Field {
	var fields []page.Field
	for i, t := range scalars {
		fields = append(fields, page.Field{Name: fmt.Sprint("c", i), Type: t})
	}
	all, text := page.RowOf(fields...), page.Of(page.Varchar)
	inner := page.RowOf(page.Field{Name: "n", Type: page.Of(page.BigInt)}, page.Field{Name: "tags", Type: page.ArrayOf(text)})
	return append(fields[:len(fields):len(fields)],
		page.Field{Name: "every", Type: all},
		page.Field{Name: "list", Type: page.ArrayOf(all)},
		page.Field{Name: "by_text", Type: page.MapOf(text, page.ArrayOf(page.ArrayOf(page.Of(page.Boolean))))},
		page.Field{Name: "by_number", Type: page.MapOf(page.Of(page.Integer), text)},
		page.Field{Name: "deep", Type: page.RowOf(page.Field{Name: "s", Type: text}, page.Field{Name: "inner", Type: inner})},
	)
}

// RandomPage has stretches of NULLs, of repeats and of rising values, and the extremes of each type.
func RandomPage(seed uint64, fields []page.Field, rows int) *page.Page {
	p := page.NewPage(fields)
	p.Len = rows
	for i, block := range p.Blocks {
		g := generator{Rand: rand.New(rand.NewPCG(seed, uint64(i)))}
		for g.row = 0; g.row < rows; g.row++ {
			if g.row == 0 || g.IntN(150) == 0 {
				g.nulls, g.style = [...]int{0, 0, 10, 100}[g.IntN(4)], g.IntN(4)
			}
			block.AppendValue(g.value(block.Type))
		}
	}
	return p
}

type generator struct {
	*rand.Rand
	row, nulls, style int
}

func (g *generator) number(least, greatest int64) int64 {
	switch g.style {
	case 0:
		return min(int64(g.row), greatest)
	case 1:
		return int64(g.row / 200 % 100)
	case 2:
		return g.Int64N(20)
	}
	return [...]int64{least, greatest, max(least, min(greatest, int64(g.Uint64())>>g.IntN(64)))}[min(g.IntN(20), 2)]
}

func (g *generator) value(t *page.Type) page.Value {
	if g.IntN(100) < g.nulls {
		return page.Value{}
	}
	switch t.Kind {
	case page.Boolean:
		return page.BoolValue(g.number(0, 1)%2 == 0)
	case page.Real, page.Double:
		if g.style == 3 && g.IntN(50) == 0 {
			return page.FloatValue([...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[g.IntN(3)])
		}
		return page.FloatValue(float64(g.number(-1e6, 1e6)) / 4)
	case page.Decimal:
		largest := int64(page.Pow10(min(t.Precision, page.MaxShortDecimal)).Lo) - 1
		v, _ := page.Widen(g.number(-largest, largest)).Rescale(g.IntN(max(1, t.Precision-page.MaxShortDecimal+1)))
		return page.DecimalValue(t, v)
	case page.Varchar, page.Char, page.Varbinary:
		n := g.number(0, 999)
		return page.TextValue(strings.Repeat("é", int(n%3)) + strings.TrimLeft(fmt.Sprint(n), "0"))
	case page.UUID:
		return page.TextValue(fmt.Sprintf("%016d", g.number(0, 1e15)))
	case page.Date:
		return page.IntValue(g.number(-719162, 2932896))
	case page.Time:
		return page.IntValue(g.number(0, page.SecondsPerDay*1e6-1) * 1000)
	case page.Timestamp, page.TimestampTZ:
		return g.stamp(t.Precision)
	case page.Array, page.Map, page.Row:
		return g.nested(t)
	}
	return page.IntValue(g.number(cast.IntRange(t)))
}

// stamp stays within 64-bit nanoseconds, and clear of the times just before 1970 that ORC lacks.
func (g *generator) stamp(digits int) page.Value {
	second, step := g.number(-9e9, 9e9), int64(page.Pow10(9-digits).Lo)
	nanos := (1e6 + g.Int64N(1e9-1e6)) / step * step
	if second == -1 || g.style == 1 {
		nanos = 0
	}
	return page.StampValue(page.StampFromNanos(second*1e9 + nanos))
}

func (g *generator) nested(t *page.Type) page.Value {
	var items []page.Value
	if t.Kind == page.Row {
		for _, f := range t.Fields {
			items = append(items, g.value(f.Type))
		}
		return page.RowValue(items)
	}
	for i := range g.IntN(4) {
		if t.Kind == page.Map && t.Fields[0].Type.IsText() {
			items = append(items, page.TextValue(fmt.Sprint("k", i)))
		} else if t.Kind == page.Map {
			items = append(items, page.IntValue(int64(i)))
		}
		items = append(items, g.value(t.Fields[len(t.Fields)-1].Type))
	}
	return page.ListValue(items)
}
