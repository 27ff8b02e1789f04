package agg

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// fanOut is the number of children of a node in the tree of partial aggregates.
const fanOut = 16

// framer aggregates frame after frame. A frame that extends the last one reuses its state, and a
// long one is put together from a tree of partial aggregates if the function can be merged.
type framer struct {
	ctx context.Context //nolint:containedctx // it lives for one call
	f   *Function
	w   *Window

	current Accumulator
	group   int32
	levels  []Merger // a group of level k covers fanOut to the k+1 rows

	rows, groups []int32
	args         page.Page
}

func aggregateFrames(ctx context.Context, f *Function, w *Window) (*page.Block, error) {
	r := framer{ctx: ctx, f: f, w: w}
	frames, rising, apart := distinctFrames(w.Frames)
	if apart && w.Earlier == nil {
		return r.inOnePass(frames)
	} else if rising && !w.Distinct && chains(f.accumulator()) {
		return r.byChains(frames)
	}
	values, ids := page.NewBlock(f.Result), make([]int32, len(w.Frames))
	last, group := Span{From: -1}, make([]int32, 1)
	for row, frame := range w.Frames {
		if frame != last {
			if frame.From != last.From || frame.To < last.To {
				if err := r.restart(); err != nil {
					return nil, err
				}
				last.To = frame.From
			}
			if err := r.cover(last.To, frame.To); err != nil {
				return nil, err
			}
			last, group[0] = frame, r.group
			if err := r.current.Result(values, group); err != nil {
				return nil, err
			}
			if err := r.check(row, values); err != nil {
				return nil, err
			}
		}
		ids[row] = int32(values.Len - 1)
	}
	return &page.Block{Type: f.Result, Len: len(ids), Shape: page.Dictionary, IDs: ids, Dict: values}, w.Hold(values.Size())
}

// check looks at memory and cancellation, at every row if one row can cost much.
func (r *framer) check(row int, values *page.Block) error {
	if row%page.BatchRows != 0 && values.Type.Storage() < page.StoreBytes && r.w.Frames[row].To-r.w.Frames[row].From < page.BatchRows {
		return nil
	}
	if err := keys.CheckSize(values); err != nil {
		return err
	}
	if err := r.w.Hold(values.Size() + r.current.Size()); err != nil {
		return err
	}
	return env.Proceed(r.ctx)
}

// restart moves on to an empty group, and drops the finished ones once they add up.
func (r *framer) restart() error {
	const keptBytes = 64 << 10
	if r.group++; r.current == nil || r.current.Size() > keptBytes {
		r.current, r.group = r.f.New(r.ctx, Modifiers{Distinct: r.w.Distinct}), 0
	}
	r.current.Grow(int(r.group) + 1)
	if r.w.Earlier == nil {
		return nil
	}
	return r.current.(Merger).Merge([]int32{r.group}, r.w.Earlier, []int32{0})
}

// cover adds the rows from up to to to the current group.
func (r *framer) cover(from, to int32) error {
	current := func(int32) int32 { return r.group }
	merger, mergeable := r.current.(Merger)
	if !mergeable || r.w.Distinct || to-from < 4*fanOut {
		return r.addRows(r.current, from, to, current)
	}
	if r.levels == nil {
		if err := r.buildTree(); err != nil {
			return err
		}
	}
	return r.climb(merger, 0, from, to)
}

// climb adds some rows, or above level 0 nodes, from left to right, so that the first of ties wins.
func (r *framer) climb(merger Merger, level int, from, to int32) error {
	take := func(from, to int32) error {
		if level == 0 {
			return r.addRows(merger, from, to, func(int32) int32 { return r.group })
		}
		return r.mergeNodes(merger, r.levels[level-1], from, to, func(int32) int32 { return r.group })
	}
	low, high := (from+fanOut-1)/fanOut, to/fanOut
	if low >= high || level == len(r.levels) {
		return take(from, to)
	}
	if err := take(from, low*fanOut); err != nil {
		return err
	}
	if err := r.climb(merger, level+1, low, high); err != nil {
		return err
	}
	return take(high*fanOut, to)
}

func (r *framer) buildTree() error {
	parent := func(child int32) int32 { return child / fanOut }
	for children := int32(len(r.w.Frames)); children >= fanOut; children /= fanOut {
		level := r.f.accumulator().(Merger)
		level.Grow(int(children/fanOut) + 1)
		var err error
		if len(r.levels) == 0 {
			err = r.addRows(level, 0, children, parent)
		} else {
			err = r.mergeNodes(level, r.levels[len(r.levels)-1], 0, children, parent)
		}
		if err != nil {
			return err
		}
		r.levels = append(r.levels, level)
	}
	return nil
}

func (r *framer) addRows(acc Accumulator, from, to int32, groupOf func(row int32) int32) error {
	for from < to {
		r.rows, r.groups = r.rows[:0], r.groups[:0]
		for ; from < to && len(r.rows) < page.BatchRows; from++ {
			if r.w.Filter == nil || r.w.Filter.Value(int(from)).Bool() {
				r.rows, r.groups = append(r.rows, from), append(r.groups, groupOf(from))
			}
		}
		if len(r.rows) == 0 {
			break
		}
		r.args.Select(&page.Page{Blocks: r.w.Args}, r.rows)
		if err := acc.Add(r.groups, r.args.Blocks); err != nil {
			return err
		}
		if len(r.rows) == page.BatchRows {
			if err := env.Proceed(r.ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *framer) mergeNodes(acc, level Merger, from, to int32, groupOf func(node int32) int32) error {
	if from == to {
		return nil
	}
	r.rows, r.groups = r.rows[:0], r.groups[:0]
	for node := from; node < to; node++ {
		r.rows, r.groups = append(r.rows, node), append(r.groups, groupOf(node))
	}
	return acc.Merge(r.groups, level, r.rows)
}
