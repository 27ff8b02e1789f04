package write

import (
	"math"
	"slices"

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

// An observer gathers statistics.
type observer struct {
	flat page.Block
	rows []int32
	seen []bool
}

// observe folds blocks into the first entries of stats, and returns the rest.
func (o *observer) observe(stats []ColumnStats, blocks []*page.Block) []ColumnStats {
	for _, b := range blocks {
		if b.Type.Kind == page.Row {
			stats = o.observe(stats, o.flat.Flatten(b).Children)
		} else {
			o.observeLeaf(&stats[0], b)
			stats = stats[1:]
		}
	}
	return stats
}

func (o *observer) observeLeaf(c *ColumnStats, b *page.Block) {
	switch b.Shape {
	case page.Flat:
		o.rows = page.AllRows(o.rows, b.Len)
	case page.Dictionary:
		o.rows, b = append(o.rows[:0], b.IDs...), b.Dict
	case page.Constant:
		o.rows, b = page.Resized(o.rows, b.Len), b.Dict
		clear(o.rows)
	}
	rows, storage := o.rows, b.Type.Storage()
	if b.Nulls != nil {
		c.Nulls += dropRows(&rows, func(row int32) bool { return b.Nulls[row] })
	}
	if storage == page.StoreFloat {
		c.NaNs += dropRows(&rows, func(row int32) bool { return math.IsNaN(b.Floats[row]) })
	}
	if len(rows) == 0 || storage == page.StoreList {
		return
	}
	least, greatest := o.extremes(b, rows)
	if v := b.Value(int(least)); c.Min.IsNull() || v.Compare(c.Min) < 0 {
		c.Min = v
	}
	if v := b.Value(int(greatest)); c.Max.IsNull() || v.Compare(c.Max) > 0 {
		c.Max = v
	}
	if storage == page.StoreFloat { // other engines order the two zeros
		if c.Min.Float() == 0 {
			c.Min = page.FloatValue(math.Copysign(0, -1))
		}
		if c.Max.Float() == 0 {
			c.Max = page.FloatValue(0)
		}
	}
}

func dropRows(rows *[]int32, drops func(int32) bool) int64 {
	kept := (*rows)[:0]
	for _, row := range *rows {
		if !drops(row) {
			kept = append(kept, row)
		}
	}
	dropped := len(*rows) - len(kept)
	*rows = kept
	return int64(dropped)
}

// extremes returns which of some rows of a flat block have the least and the greatest value.
func (o *observer) extremes(b *page.Block, rows []int32) (least, greatest int32) {
	switch b.Type.Storage() {
	case page.StoreInt:
		return extremesOf(rows, func(i, j int32) bool { return b.Ints[i] < b.Ints[j] })
	case page.StoreFloat:
		return extremesOf(rows, func(i, j int32) bool { return b.Floats[i] < b.Floats[j] })
	case page.StoreStamp:
		return extremesOf(rows, func(i, j int32) bool { return b.Stamps[i].Cmp(b.Stamps[j]) < 0 })
	case page.StoreBytes:
		if b.Len < len(rows) { // a small dictionary
			o.seen = page.Resized(o.seen, b.Len)
			clear(o.seen)
			dropRows(&rows, func(row int32) (seen bool) { seen, o.seen[row] = o.seen[row], true; return seen })
		}
		return extremesOf(rows, func(i, j int32) bool { return b.Text(int(i)) < b.Text(int(j)) })
	}
	return extremesOf(rows, func(i, j int32) bool { return page.Compare(b, int(i), b, int(j)) < 0 })
}

// extremesOf is small enough to be inlined, and less with it.
func extremesOf(rows []int32, less func(i, j int32) bool) (least, greatest int32) {
	least, greatest = rows[0], rows[0]
	for _, row := range rows {
		if less(greatest, row) {
			greatest = row
		} else if less(row, least) {
			least = row
		}
	}
	return least, greatest
}
