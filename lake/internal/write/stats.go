package write

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// emptyStats returns an entry for each leaf of fields, in the order that observe visits them.
func emptyStats(parents, fields []page.Field) (stats []ColumnStats) {
	for _, f := range fields {
		path := append(slices.Clip(parents), f)
		if f.Type.Kind == page.Row {
			stats = append(stats, emptyStats(path, f.Type.Fields)...)
		} else {
			stats = append(stats, ColumnStats{Path: path})
		}
	}
	return stats
}

// observe folds flat blocks into the first entries of stats, and returns the rest.
func observe(stats []ColumnStats, blocks []*page.Block) []ColumnStats {
	for _, b := range blocks {
		if b.Type.Kind == page.Row {
			stats = observe(stats, b.Children)
		} else {
			stats[0].observe(b)
			stats = stats[1:]
		}
	}
	return stats
}

func (c *ColumnStats) observe(b *page.Block) {
	var order func(i, j int) int
	switch b.Type.Storage() {
	case page.StoreList:
	case page.StoreInt:
		order = func(i, j int) int { return cmp.Compare(b.Ints[i], b.Ints[j]) }
	case page.StoreBytes:
		order = func(i, j int) int { return strings.Compare(b.Text(i), b.Text(j)) }
	default:
		order = func(i, j int) int { return page.Compare(b, i, b, j) }
	}
	least, greatest, isFloat := -1, -1, b.Type.Storage() == page.StoreFloat
	for i := range b.Len {
		switch {
		case b.Nulls != nil && b.Nulls[i]:
			c.Nulls++
		case order == nil:
		case isFloat && math.IsNaN(b.Floats[i]):
			c.NaNs++
		case least < 0:
			least, greatest = i, i
		case order(i, greatest) > 0:
			greatest = i
		case order(i, least) < 0:
			least = i
		}
	}
	if least < 0 {
		return
	}
	if v := b.Value(least); c.Min.IsNull() || v.Compare(c.Min) < 0 {
		c.Min = v
	}
	if v := b.Value(greatest); c.Max.IsNull() || v.Compare(c.Max) > 0 {
		c.Max = v
	}
	if isFloat { // other engines order the two zeros
		if c.Min.Float() == 0 {
			c.Min = page.FloatValue(math.Copysign(0, -1))
		}
		if c.Max.Float() == 0 {
			c.Max = page.FloatValue(0)
		}
	}
}
