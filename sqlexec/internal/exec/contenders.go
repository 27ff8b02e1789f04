package exec

import (
	"context"
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// thins reports whether a Window can drop rows before it sorts them.
func thins(n *plan.Window) bool {
	return n.Top != plan.None && n.Top > 0 && (len(n.OrderBy) > 0 || n.Calls[0].Func.Name == "row_number")
}

// A contest has the buffers for thinning rows out.
type contest struct {
	words, heaps []uint64
	starts, kept []int32
}

func (c *contest) size() int64 {
	return int64(8*(cap(c.words)+cap(c.heaps)) + 4*(cap(c.starts)+cap(c.kept)))
}

func (c *contest) everyone(rows *page.Page) []int32 {
	c.kept = page.AllRows(c.kept, rows.Len)
	return c.kept
}

// contenders lists, in order, at least the rows that rank within Top in their partitions. It goes by
// the words of the first sort key, and compares no values.
func (c *contest) contenders(n *plan.Window, rows *page.Page, partitions []int32, count int) []int32 {
	if len(n.OrderBy) > 0 {
		b := rows.Blocks[n.OrderBy[0].Column]
		c.words = n.OrderBy[0].Words(b, order.CommonPrefix(b), c.words)
	} else {
		c.words = page.Resized(c.words, rows.Len)
		for row := range c.words {
			c.words[row] = uint64(row)
		}
	}
	c.kept = page.Resized(c.kept, rows.Len)
	bars, words, kept, size := c.bars(n.Top, partitions, count), c.words[:len(partitions)], c.kept, 0
	for row, partition := range partitions {
		_, beaten := bits.Sub64(bars[partition], words[row], 0)
		kept[size] = int32(row)
		size += int(1 - beaten)
	}
	return kept[:size]
}

// bars returns for each partition the worst of its top best words, which it keeps in a heap.
func (c *contest) bars(top int64, partitions []int32, count int) []uint64 {
	words := c.words[:len(partitions)]
	if top == 1 {
		best := c.emptyHeaps(count)
		for row, partition := range partitions {
			best[partition] = min(best[partition], words[row])
		}
		return best
	}
	c.starts = page.Resized(c.starts, count+1)
	starts := c.starts
	clear(starts)
	for _, partition := range partitions {
		starts[partition+1]++
	}
	for i, size := range starts[1:] {
		starts[i+1] = starts[i] + int32(min(int64(size), top))
	}
	heaps := c.emptyHeaps(int(starts[count]))
	for row, partition := range partitions {
		if start := starts[partition]; words[row] < heaps[start] {
			replaceGreatest(heaps[start:starts[partition+1]], words[row])
		}
	}
	for partition, start := range starts[:count] {
		heaps[partition] = heaps[start]
	}
	return heaps[:count]
}

func (c *contest) emptyHeaps(n int) []uint64 {
	c.heaps = page.Resized(c.heaps, n)
	for i := range c.heaps {
		c.heaps[i] = ^uint64(0)
	}
	return c.heaps
}

func replaceGreatest(heap []uint64, word uint64) {
	at := 0
	for child := 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1] > heap[child] {
			child++
		}
		if heap[child] <= word {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = word
}

// contenderSieve thins the rows of a dealer out, though seldom while that drops few.
func (w *windowing) contenderSieve() func(context.Context, *page.Page) ([]int32, error) {
	const rest = 15
	var (
		c                contest
		partitions, kept []int32
		resting          int
	)
	return func(ctx context.Context, p *page.Page) ([]int32, error) {
		if resting--; resting >= 0 {
			return c.everyone(p), nil
		}
		kept = kept[:0]
		for from := 0; from < p.Len; from += nearGroups {
			some := p.Slice(from, min(from+nearGroups, p.Len))
			partitions = page.Resized(partitions, some.Len)
			count, err := w.numberPartitions(ctx, some, partitions)
			if err != nil {
				return nil, err
			}
			for _, row := range c.contenders(w.node, some, partitions, count) {
				kept = append(kept, int32(from)+row)
			}
		}
		if len(kept) > p.Len-p.Len/3 {
			resting = rest
		}
		return kept, nil
	}
}
