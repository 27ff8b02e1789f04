package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// windowBytesPerRow covers sorting, a row's partition as a number, and a span each for that, its peers and its frame.
const windowBytesPerRow = order.BytesPerRow + 32

// windowed holds rows of a Window in memory, and where each lies once they are sorted.
type windowed struct {
	rows              *page.Page
	node              *plan.Window
	memory            *env.Account
	partitions, peers []agg.Span
}

// hold is told what a call needs beside the rows. It fails only for what no dealing could make smaller.
func (w *windowed) hold(extra int64) error {
	held := heldBytes(w.rows) + windowBytesPerRow*int64(w.rows.Len)
	if extra <= held {
		w.memory.Overdraw(held + extra)
		return nil
	}
	return w.memory.Set(held + extra)
}

// numberPartitions returns the number of each row's partition, and how many there are.
func numberPartitions(ctx context.Context, n *plan.Window, rows *page.Page) (numbers []int64, count int, err error) {
	if numbers = make([]int64, rows.Len); len(n.PartitionBy) == 0 {
		return numbers, 1, nil
	}
	columns := pick(new(page.Page), rows, n.PartitionBy)
	if b := columns.Blocks[0]; len(n.PartitionBy) == 1 && b.Type.Storage() == page.StoreInt {
		count, err = keys.Number(ctx, new(page.Block).Flatten(b), numbers)
		return numbers, count, err
	}
	table := keys.New(pickFrom(n.Input.Types(), n.PartitionBy)...)
	for from := 0; from < rows.Len; from += page.BatchRows {
		if err := env.Proceed(ctx); err != nil {
			return nil, 0, err
		}
		ids, _ := table.Insert(columns.Slice(from, min(from+page.BatchRows, rows.Len)).Blocks)
		for i, id := range ids {
			numbers[from+i] = int64(id)
		}
	}
	return numbers, table.Len(), nil
}

// arrange brings each partition's rows together, by hashing, and sorts only within them.
func (w *windowed) arrange(ctx context.Context) error {
	numbers, count, err := numberPartitions(ctx, w.node, w.rows)
	if err != nil {
		return err
	}
	width, partition := len(w.rows.Blocks), &page.Block{Type: page.Of(page.BigInt), Len: len(numbers), Ints: numbers}
	if w.rows.Blocks = append(w.rows.Blocks, partition); thins(w.node) {
		w.keep(contenders(w.node, w.rows, numbers, count))
	}
	if count > 1 || len(w.node.OrderBy) > 0 {
		sorted, err := order.Sort(ctx, slices.Concat([]order.Key{{Column: width}}, w.node.OrderBy), w.rows.Blocks, w.rows.Len)
		if err != nil {
			return err
		}
		w.keep(sorted)
	}
	starts := make([]bool, w.rows.Len)
	order.MarkChanges(w.rows.Blocks[width], starts)
	w.rows.Blocks = w.rows.Blocks[:width]
	w.findSpans(starts)
	return nil
}

// keep drops all but the given rows, and puts them in that order.
func (w *windowed) keep(rows []int32) {
	for c, b := range w.rows.Blocks {
		w.rows.Blocks[c] = new(page.Block)
		refer(w.rows.Blocks[c], b, rows)
	}
	w.rows.Len = len(rows)
}

// findSpans takes the rows at which partitions start.
func (w *windowed) findSpans(starts []bool) {
	w.partitions = spansOf(w.partitions, starts)
	for _, key := range w.node.OrderBy {
		order.MarkChanges(w.rows.Blocks[key.Column], starts)
	}
	w.peers = spansOf(w.peers, starts)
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

func (w *windowed) inputOf(call plan.WindowCall) *agg.Window {
	input := &agg.Window{
		Partitions: w.partitions, Peers: w.peers, Distinct: call.Distinct, IgnoreNulls: call.IgnoreNulls, Hold: w.hold,
		Args: pick(new(page.Page), w.rows, call.Args).Blocks,
	}
	if call.Filter != plan.None {
		input.Filter = w.rows.Blocks[call.Filter]
	}
	return input
}

func (w *windowed) evaluate(ctx context.Context, call plan.WindowCall) (_ *page.Block, err error) {
	input := w.inputOf(call)
	if call.Func.Reach() == agg.InFrame {
		if input.Frames, err = w.frames(ctx, call.Frame); err != nil {
			return nil, err
		}
	}
	return call.Func.Over(ctx, input)
}
