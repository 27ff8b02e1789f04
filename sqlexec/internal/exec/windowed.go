package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// windowBytesPerRow covers sorting, a row's partition as a number, and a span each for that, its peers and its frame.
const windowBytesPerRow = order.BytesPerRow + 32

// windowed holds rows of a Window in memory, and where each lies once they are sorted.
type windowed struct {
	*windowing
	*windowSpace
	rows   *page.Page
	memory *env.Account
}

// A windowSpace has the buffers that a windowed needs until its calls are evaluated.
type windowSpace struct {
	sortSpace
	contest                   contest
	numbers                   []int32
	starts                    []bool
	partitions, peers, frames []agg.Span
}

func (s *windowSpace) Size() int64 {
	return s.sortSpace.Size() + s.contest.size() + int64(4*cap(s.numbers)+cap(s.starts)+8*(cap(s.partitions)+cap(s.peers)+cap(s.frames)))
}

// hold is told what a call needs beside the rows. It fails only for what no dealing could make smaller.
func (w *windowed) hold(extra int64) error {
	held := w.rows.SizeWithDictionaries() + windowBytesPerRow*int64(w.rows.Len)
	if extra <= held {
		w.memory.Overdraw(held + extra)
		return nil
	}
	return w.memory.Set(held + extra)
}

// numberPartitions fills numbers with that of each row's partition, and returns how many there are.
func (w *windowing) numberPartitions(ctx context.Context, rows *page.Page, numbers []int32) (int, error) {
	if len(w.node.PartitionBy) == 0 {
		clear(numbers)
		return 1, nil
	}
	columns, table := pick(new(page.Page), rows, w.node.PartitionBy), w.tables.take()
	defer w.tables.give(table)
	for from := 0; from < rows.Len; from += page.BatchRows {
		if err := env.Proceed(ctx); err != nil {
			return 0, err
		}
		ids, _ := table.Insert(columns.Slice(from, min(from+page.BatchRows, rows.Len)).Blocks)
		copy(numbers[from:], ids)
	}
	return table.Len(), nil
}

// arrange brings each partition's rows together, by hashing, and sorts only within them.
func (w *windowed) arrange(ctx context.Context) error {
	w.numbers = page.Resized(w.numbers[:0], w.rows.Len)
	count, err := w.numberPartitions(ctx, w.rows, w.numbers)
	if err != nil {
		return err
	}
	var kept []int32
	if thins(w.node) {
		kept = w.contest.contenders(w.node, w.rows, w.numbers, count)
	} else {
		kept = w.contest.everyone(w.rows)
	}
	sorted, ends, err := w.SortWithin(ctx, w.node.OrderBy, w.rows.Blocks, kept, w.numbers, count)
	if err != nil {
		return err
	}
	for c, b := range w.rows.Blocks {
		w.rows.Blocks[c] = new(page.Block)
		refer(w.rows.Blocks[c], b, sorted)
	}
	w.rows.Len, w.peers = len(sorted), w.peers[:0]
	if w.findPartitions(ends); slices.ContainsFunc(w.node.Calls, needsPeers) {
		w.findPeers()
	}
	return nil
}

func needsPeers(call plan.WindowCall) bool {
	return call.Func.ReadsPeers() || call.Func.Reach() == agg.InFrame && call.Frame.Unit != plan.Rows
}

func (w *windowed) findPartitions(ends []int32) {
	w.partitions = page.Resized(w.partitions[:0], w.rows.Len)
	var from int32
	for _, to := range ends {
		fillSpan(w.partitions, from, to)
		from = to
	}
}

func (w *windowed) findPeers() {
	if len(w.node.OrderBy) == 0 {
		w.peers = append(w.peers[:0], w.partitions...)
		return
	}
	w.starts, w.peers = page.Resized(w.starts[:0], w.rows.Len), page.Resized(w.peers[:0], w.rows.Len)
	for row, partition := range w.partitions {
		w.starts[row] = partition.From == int32(row)
	}
	for _, key := range w.node.OrderBy {
		order.MarkChanges(w.rows.Blocks[key.Column], w.starts)
	}
	for from, to := 0, 1; from < len(w.starts); from, to = to, to+1 {
		for to < len(w.starts) && !w.starts[to] {
			to++
		}
		fillSpan(w.peers, int32(from), int32(to))
	}
}

// fillSpan gives each row of a run that run.
func fillSpan(spans []agg.Span, from, to int32) {
	for row := from; row < to; row++ {
		spans[row] = agg.Span{From: from, To: to}
	}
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
		if w.frames, err = w.framesOf(ctx, call.Frame, w.frames); err != nil {
			return nil, err
		}
		input.Frames = w.frames
	}
	return call.Func.Over(ctx, input)
}
