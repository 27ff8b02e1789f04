package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// thins reports whether a Window can drop rows before it sorts them.
func thins(n *plan.Window) bool {
	return n.Top != plan.None && n.Top > 0 && (len(n.OrderBy) > 0 || n.Calls[0].Func.Name == "row_number")
}

// contenders lists, in order, at least the rows that rank within Top in their partitions. It keeps for
// each partition a heap of the best words of the first sort key, and compares no values.
func contenders(n *plan.Window, rows *page.Page, partitions []int64, count int) []int32 {
	var words []uint64
	if len(n.OrderBy) > 0 {
		b := rows.Blocks[n.OrderBy[0].Column]
		words = n.OrderBy[0].Words(b, order.CommonPrefix(b), nil)
	} else {
		for row := range rows.Len {
			words = append(words, uint64(row))
		}
	}
	starts := make([]int32, count+1)
	for _, partition := range partitions {
		starts[partition+1]++
	}
	for i, size := range starts[1:] {
		starts[i+1] = starts[i] + int32(min(int64(size), n.Top))
	}
	heaps := make([]uint64, starts[count])
	for i := range heaps {
		heaps[i] = ^uint64(0)
	}
	for row, partition := range partitions {
		if start := starts[partition]; words[row] < heaps[start] {
			replaceGreatest(heaps[start:starts[partition+1]], words[row])
		}
	}
	kept, size := make([]int32, rows.Len), 0
	for row, partition := range partitions {
		if kept[size] = int32(row); words[row] <= heaps[starts[partition]] {
			size++
		}
	}
	return kept[:size]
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
func contenderSieve(n *plan.Window) func(context.Context, *page.Page) ([]int32, error) {
	const rest = 15
	var (
		all     []int32
		resting int
	)
	return func(ctx context.Context, p *page.Page) ([]int32, error) {
		if resting--; resting >= 0 {
			all = page.AllRows(all, p.Len)
			return all, nil
		}
		partitions, count, err := numberPartitions(ctx, n, p)
		if err != nil {
			return nil, err
		}
		kept := contenders(n, p, partitions, count)
		if len(kept) > p.Len-p.Len/3 {
			resting = rest
		}
		return kept, nil
	}
}
