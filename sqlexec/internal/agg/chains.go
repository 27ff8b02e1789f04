package agg

import (
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// chains reports whether acc is a Merger with small states, which can merge from itself one group
// after another. Then one call of Merge makes running totals.
func chains(acc Accumulator) bool {
	switch acc := acc.(type) {
	case *counter, *intSum, *wideSum, *floatSum, *numberExtreme[int64], *numberExtreme[float64]:
		return true
	case *picker:
		return !slices.ContainsFunc(acc.held, func(b *page.Block) bool { return b.Type.Storage() >= page.StoreBytes })
	}
	return false
}

// distinctFrames drops each frame that repeats the one before. It also reports whether neither end of
// the frames ever moves back, and whether they share no row either.
func distinctFrames(all []Span) (frames []Span, rising, apart bool) {
	frames, rising, apart = all, true, true
	for i := 1; i < len(all); i++ {
		if all[i] == all[i-1] {
			frames = slices.Compact(slices.Clone(all))
			break
		}
	}
	for i := 1; i < len(frames) && rising; i++ {
		rising = frames[i].From >= frames[i-1].From && frames[i].To >= frames[i-1].To
		apart = apart && frames[i].From >= frames[i-1].To
	}
	return frames, rising, rising && apart
}

// inOnePass aggregates frames that share no row, such as whole partitions, as so many groups.
func (r *framer) inOnePass(frames []Span) (*page.Block, error) {
	values := page.NewBlock(r.f.Result)
	for some := range slices.Chunk(frames, page.BatchRows) {
		acc, at := r.f.New(r.ctx, Modifiers{Distinct: r.w.Distinct}), 0
		acc.Grow(len(some) + 1)
		// The last group takes the rows between frames.
		err := r.addRows(acc, some[0].From, some[len(some)-1].To, func(row int32) int32 {
			for row >= some[at].To {
				at++
			}
			if row < some[at].From {
				return int32(len(some))
			}
			return int32(at)
		})
		if err == nil {
			err = r.appendResults(values, acc, len(some), 0)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.byRow(values), nil
}

// byChains aggregates rising frames at a fixed cost for each. Rows are cut at pivots so that each
// frame has one: it is then a suffix of the rows before that pivot, and a prefix of those after.
func (r *framer) byChains(frames []Span) (*page.Block, error) {
	rows := int32(len(r.w.Frames))
	suffixes, prefixes := r.f.accumulator().(Merger), r.f.accumulator().(Merger)
	for _, acc := range []Merger{suffixes, prefixes} {
		acc.Grow(int(rows))
		if err := r.addRows(acc, 0, rows, func(row int32) int32 { return row }); err != nil {
			return nil, err
		}
	}
	var links, parts [2]mergeList // of suffixes and of prefixes
	values, pivot, reached := page.NewBlock(r.f.Result), int32(-1), int32(0)
	for some := range slices.Chunk(frames, page.BatchRows) {
		for i, frame := range some {
			if frame.From > pivot {
				pivot, reached = frame.To, frame.To+1
				for row := pivot - 2; row >= frame.From; row-- {
					links[0].add(row, row+1)
				}
			}
			for ; reached < frame.To; reached++ {
				links[1].add(reached, reached-1)
			}
			if frame.From < pivot {
				parts[0].add(int32(i), frame.From)
			}
			if frame.To > pivot {
				parts[1].add(int32(i), frame.To-1)
			}
		}
		totals := r.f.accumulator().(Merger)
		totals.Grow(len(some))
		if r.w.Earlier != nil {
			if err := totals.Merge(page.AllRows(nil, len(some)), r.w.Earlier, make([]int32, len(some))); err != nil {
				return nil, err
			}
		}
		for side, acc := range []Merger{suffixes, prefixes} {
			if err := links[side].run(acc, acc); err != nil {
				return nil, err
			}
			if err := parts[side].run(totals, acc); err != nil {
				return nil, err
			}
		}
		if err := r.appendResults(values, totals, len(some), 2*suffixes.Size()); err != nil {
			return nil, err
		}
	}
	return r.byRow(values), nil
}

type mergeList struct{ into, from []int32 }

func (l *mergeList) add(into, from int32) {
	l.into, l.from = append(l.into, into), append(l.from, from)
}

func (l *mergeList) run(acc Merger, other Accumulator) error {
	into, from := l.into, l.from
	l.into, l.from = into[:0], from[:0]
	return acc.Merge(into, other, from)
}

// appendResults appends those of the first n groups. held is what else the framer holds.
func (r *framer) appendResults(values *page.Block, acc Accumulator, n int, held int64) error {
	keys.Reserve(values, n)
	r.groups = page.AllRows(r.groups, n)
	if err := acc.Result(values, r.groups); err != nil {
		return err
	}
	if err := keys.CheckSize(values); err != nil {
		return err
	}
	if err := r.w.Hold(values.Size() + acc.Size() + held); err != nil {
		return err
	}
	return env.Proceed(r.ctx)
}

// byRow takes the values of the distinct frames.
func (r *framer) byRow(values *page.Block) *page.Block {
	frames := r.w.Frames
	if values.Len == len(frames) {
		return values
	}
	ids := make([]int32, len(frames))
	for row := 1; row < len(frames); row++ {
		ids[row] = ids[row-1] + int32(oneIf(frames[row] != frames[row-1]))
	}
	return &page.Block{Type: values.Type, Len: len(ids), Shape: page.Dictionary, IDs: ids, Dict: values}
}
