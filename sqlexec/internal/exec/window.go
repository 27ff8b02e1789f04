package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

const (
	// Sorting, and then a span each for a row's partition, peers and frame.
	windowBytesPerRow = order.BytesPerRow + 24
	// Under a Top, rows are not thinned out before there are this many.
	minThinnedRows = 16 * page.BatchRows
)

// windowed holds the rows of a Window, and where each lies once they are sorted.
type windowed struct {
	*store
	node              *plan.Window
	memory            *env.Account
	partitions, peers []agg.Span
}

func (q *query) window(n *plan.Window, input flow) flow {
	m := q.account("a window function")
	return flowOf(func(ctx context.Context) (supply, error) {
		w := &windowed{store: newStore(n.Input.Types()), node: n, memory: m}
		if err := w.load(ctx, q, input); err != nil {
			return nil, err
		}
		for _, call := range n.Calls {
			b, err := w.evaluate(ctx, call)
			if err != nil {
				return nil, err
			}
			w.rows.Blocks = append(w.rows.Blocks, b)
		}
		return supplyAll(&w.rows), nil
	}).thenFree(m)
}

func (w *windowed) load(ctx context.Context, q *query, input flow) error {
	thinAt := minThinnedRows
	err := q.each(ctx, input, func(p *page.Page) error {
		if err := w.add(p); err != nil {
			return err
		}
		if err := w.hold(0); err != nil || w.node.Top == plan.None || w.rows.Len < thinAt {
			return err
		}
		if err := w.arrange(ctx); err != nil {
			return err
		}
		w.thin()
		thinAt = max(thinAt, 4*w.rows.Len)
		return nil
	})
	if err != nil {
		return err
	}
	return w.arrange(ctx)
}

func (w *windowed) hold(extra int64) error {
	return w.memory.Set(w.size() + windowBytesPerRow*int64(w.rows.Len) + extra)
}

// arrange sorts the rows, and finds their partitions and peers.
func (w *windowed) arrange(ctx context.Context) error {
	var keys []order.Key
	for _, c := range w.node.PartitionBy {
		keys = append(keys, order.Key{Column: c})
	}
	keys = append(keys, w.node.OrderBy...)
	if len(keys) > 0 {
		sorted, err := order.Sort(ctx, keys, w.rows.Blocks, w.rows.Len)
		if err != nil {
			return err
		}
		for c, b := range w.rows.Blocks {
			w.rows.Blocks[c] = new(page.Block)
			w.rows.Blocks[c].Select(b, sorted)
		}
	}
	starts := make([]bool, w.rows.Len)
	for _, c := range w.node.PartitionBy {
		order.MarkChanges(w.rows.Blocks[c], starts)
	}
	w.partitions = spansOf(w.partitions, starts)
	for _, key := range w.node.OrderBy {
		order.MarkChanges(w.rows.Blocks[key.Column], starts)
	}
	w.peers = spansOf(w.peers, starts)
	return nil
}

// spansOf gives each row the run that it lies in.
func spansOf(spans []agg.Span, starts []bool) []agg.Span {
	spans = page.Resized(spans[:0], len(starts))
	for from, to := 0, 1; from < len(starts); from, to = to, to+1 {
		for to < len(starts) && !starts[to] {
			to++
		}
		for row := from; row < to; row++ {
			spans[row] = agg.Span{From: int32(from), To: int32(to)}
		}
	}
	return spans
}

// thin drops the rows that already rank below Top.
func (w *windowed) thin() {
	var kept []int32
	ties := w.node.Calls[0].Func.Name == "rank"
	for row, partition := range w.partitions {
		place := int32(row)
		if ties {
			place = w.peers[row].From
		}
		if int64(place-partition.From) < w.node.Top {
			kept = append(kept, int32(row))
		}
	}
	w.keep(kept)
}

func (w *windowed) evaluate(ctx context.Context, call plan.WindowCall) (_ *page.Block, err error) {
	input := &agg.Window{
		Partitions: w.partitions, Peers: w.peers, Distinct: call.Distinct, IgnoreNulls: call.IgnoreNulls, Hold: w.hold,
		Args: pick(new(page.Page), &w.rows, call.Args).Blocks,
	}
	if call.Filter != plan.None {
		input.Filter = w.rows.Blocks[call.Filter]
	}
	if call.Func.UsesFrame() {
		if input.Frames, err = w.frames(call.Frame); err != nil {
			return nil, err
		}
	}
	return call.Func.Over(ctx, input)
}
