package exec

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// With fewer right rows for each key than this, trying them all costs less than searching.
const minBandedRows = 32

// A band finds the right rows of a join that lie within a left row's bounds, in time that follows
// their number. The rows of each key are listed by their rank under the first bound, so those within
// it come first. Among them, a tree leads to those whose rank under the second is low enough.
type band struct {
	rankings []ranking
	first    []int32 // the rank of each listed row under the first bound
	least    []int32 // a heap over the listed rows: the least rank below each node under the second, if any
}

// A ranking sorts the right rows so that those within any left row's bound come before the others.
type ranking struct {
	plan.JoinBound
	sorted page.Block // without the NULLs
}

// within counts the right rows that are within the bound of a left row.
func (r *ranking) within(left *page.Block, row int) int32 {
	if left, row = left.At(row); left.IsNull(row) {
		return 0
	}
	return int32(sort.Search(r.sorted.Len, func(i int) bool {
		c := page.Compare(&r.sorted, i, left, row)
		return c == 0 && r.Strict || c != 0 && c > 0 == r.Below
	}))
}

// buildBand reorders the rows of each key, if a band is worth having, and returns its bytes.
func (h *hashJoin) buildBand(ctx context.Context) (size int64, err error) {
	if len(h.Bounds) == 0 || h.count < minBandedRows || h.index != nil && h.count/h.index.Distinct < minBandedRows {
		return 0, nil
	}
	b := &band{rankings: make([]ranking, len(h.Bounds)), first: make([]int32, h.count)}
	for i, bound := range h.Bounds {
		column := h.right[bound.Right].Slice(0, h.count)
		sorted, err := order.Sort(ctx, []order.Key{{Descending: !bound.Below}}, []*page.Block{column}, h.count)
		if err != nil {
			return 0, err
		}
		r := &b.rankings[i]
		r.JoinBound = bound
		r.sorted.Select(column, sorted[:sort.Search(h.count, func(at int) bool { return column.IsNull(int(sorted[at])) })])
		if size += r.sorted.Size(); i == 0 {
			h.listInOrder(sorted, b.first)
		} else {
			b.plant(h.rows, sorted)
		}
	}
	h.band = b
	return size + 4*int64(len(b.first)+len(b.least)), nil
}

// listInOrder puts each key's rows in the order of sorted, and notes each one's place in that.
func (h *hashJoin) listInOrder(sorted, ranks []int32) {
	ids, next := make([]int32, h.count), slices.Clone(h.starts)
	for id := range len(h.starts) - 1 {
		for _, row := range h.rows[h.starts[id]:h.starts[id+1]] {
			ids[row] = int32(id)
		}
	}
	for rank, row := range sorted {
		at := &next[ids[row]]
		h.rows[*at], ranks[*at] = row, int32(rank)
		*at++
	}
}

func (b *band) plant(listed, sorted []int32) {
	ranks, leaves := make([]int32, len(sorted)), 1<<bits.Len(uint(len(listed)-1))
	for rank, row := range sorted {
		ranks[row] = int32(rank)
	}
	b.least = slices.Repeat([]int32{math.MaxInt32}, 2*leaves)
	for at, row := range listed {
		b.least[leaves+at] = ranks[row]
	}
	for node := leaves - 1; node > 0; node-- {
		b.least[node] = min(b.least[2*node], b.least[2*node+1])
	}
}

// next returns the first place in the list, from at on, whose second rank is below limit.
func (b *band) next(at int, limit int32) int {
	leaves := len(b.least) / 2
	if at >= leaves {
		return at
	}
	node := leaves + at
	for b.least[node] >= limit {
		if node++; node&(node-1) == 0 {
			return leaves
		}
		node >>= bits.TrailingZeros(uint(node))
	}
	for node < leaves {
		if node *= 2; b.least[node] >= limit {
			node++
		}
	}
	return node - leaves
}

// pairWithinBounds is pairAll for a join with a band.
func (p *probe) pairWithinBounds() {
	b := p.band
	within := func(bound int) int32 { return b.rankings[bound].within(p.left.Blocks[b.rankings[bound].Left], p.row) }
	for p.pairs.resize(0); p.row < len(p.ids); p.row, p.paired = p.row+1, 0 {
		id := p.ids[p.row]
		if id == keys.Absent || testsLeft(p.Kind) && p.hit[p.row] {
			continue
		}
		start, limit := int(p.starts[id]), int32(0)
		count, _ := slices.BinarySearch(b.first[start:p.starts[id+1]], within(0))
		if b.least != nil {
			limit = within(1)
		}
		for at := b.next(start+int(p.paired), limit); at < start+count; at = b.next(at+1, limit) {
			if len(p.pairs.left) == p.batch {
				p.paired = int32(at - start)
				return
			}
			p.pairs.add(int32(p.row), p.rows[at])
		}
	}
}
