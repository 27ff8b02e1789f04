package exec

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A cutoff is the worst value of the first sort key that can still get into a top-N. Workers share
// it with each other, and with the scan that reads that key.
type cutoff struct {
	key    order.Key
	anyTie bool                       // so a row group that can at best equal worst is not worth reading
	worst  atomic.Pointer[page.Block] // one flat row; nil until some worker has enough rows
}

func (c *cutoff) tighten(b *page.Block, row int) {
	value := page.NewBlock(b.Type)
	value.AppendFrom(b, row)
	for {
		old := c.worst.Load()
		if old != nil && c.key.Compare(value, 0, old, 0) >= 0 || c.worst.CompareAndSwap(old, value) {
			return
		}
	}
}

// filter lets a scan leave the other columns of hopeless rows undecoded.
func (c *cutoff) filter(column page.Field) table.Filter {
	keep := func(p *page.Page, rows []int32) ([]int32, error) { return c.keep(p.Blocks[0], rows), nil }
	return table.Filter{Columns: []page.Field{column}, New: func(context.Context) table.Keep { return keep }}
}

// domain holds the values of column that are at least as good as worst.
func (c *cutoff) domain(column page.Field, worst *page.Block) domain.Domain {
	v := worst.Value(0)
	if v.IsNull() || v.IsNaN() {
		return domain.Domain{}
	}
	better := domain.Range{High: v, HighOpen: c.anyTie}
	if c.key.Descending {
		better = domain.Range{Low: v, LowOpen: c.anyTie}
	}
	return domain.Of(domain.Column(column.Name), domain.Ranges(better).WithNull(c.key.NullsFirst).WithNaN(c.key.Descending != c.key.NullsFirst))
}

// keep filters rows of b in place.
func (c *cutoff) keep(b *page.Block, rows []int32) []int32 {
	worst := c.worst.Load()
	if worst == nil {
		return rows
	}
	if b.Shape != page.Constant && !worst.IsNull(0) && (!c.key.NullsFirst || !b.MayHaveNulls()) {
		// What lies under a NULL may get it kept, which does no harm.
		switch values, _ := b.At(0); b.Type.Storage() {
		case page.StoreInt:
			return keepWithin(values.Ints, b, worst.Ints[0], c.key.Descending, rows)
		case page.StoreFloat:
			return keepWithin(values.Floats, b, worst.Floats[0], c.key.Descending, rows)
		case page.StoreStamp:
			return c.keepBy(b, rows, func(at int) int { return cmp.Compare(values.Stamps[at].Micros, worst.Stamps[0].Micros) })
		case page.StoreBytes:
			text := worst.Text(0)
			return c.keepBy(b, rows, func(at int) int { return strings.Compare(values.Text(at), text) })
		}
	}
	return slices.DeleteFunc(rows, func(row int32) bool { return c.key.Compare(b, int(row), worst, 0) > 0 })
}

// keepBy takes a comparison of the worst value with one of b's flat values.
func (c *cutoff) keepBy(b *page.Block, rows []int32, compare func(at int) int) []int32 {
	kept, beyond := rows[:0], 1
	if c.key.Descending {
		beyond = -1
	}
	for _, row := range rows {
		if _, at := b.At(int(row)); compare(at) != beyond {
			kept = append(kept, row)
		}
	}
	return kept
}

func worse[T int64 | float64](v, worst T, descending bool) bool {
	return descending && v < worst || !descending && v > worst
}

// keepWithin keeps every NaN, and everything if worst is one.
func keepWithin[T int64 | float64](values []T, b *page.Block, worst T, descending bool, rows []int32) []int32 {
	kept, ids := rows[:0], b.IDs
	switch {
	case b.Shape == page.Dictionary:
		for _, row := range rows {
			if v := values[ids[row]]; !worse(v, worst, descending) {
				kept = append(kept, row)
			}
		}
	case descending:
		for _, row := range rows {
			if !worse(values[row], worst, true) {
				kept = append(kept, row)
			}
		}
	default:
		for _, row := range rows {
			if !worse(values[row], worst, false) {
				kept = append(kept, row)
			}
		}
	}
	return kept
}
