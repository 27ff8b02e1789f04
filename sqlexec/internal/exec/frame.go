package exec

import (
	"context"
	"sort"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

var errFrameOffset = errs.New(errs.Invalid, "window frame offset value must not be negative or null")

// framesOf returns the frame of each row, in the storage of frames.
func (w *windowed) framesOf(ctx context.Context, frame plan.Frame, frames []agg.Span) ([]agg.Span, error) {
	if isWhole(frame, w.node) {
		return append(frames[:0], w.partitions...), nil
	}
	f := framing{windowed: w, unit: frame.Unit}
	if frame.Unit == plan.Groups {
		f.numberGroups()
	}
	frames = page.Resized(frames[:0], w.rows.Len)
	for row := range frames {
		if row%page.BatchRows == 0 {
			if err := env.Proceed(ctx); err != nil {
				return nil, err
			}
		}
		from, err := f.edge(&frame.Start, row, false)
		if err != nil {
			return nil, err
		}
		to, err := f.edge(&frame.End, row, true)
		if err != nil {
			return nil, err
		}
		frames[row] = agg.Span{From: from, To: max(from, to)}
	}
	return frames, nil
}

type framing struct {
	*windowed
	unit plan.FrameUnit
	// Under Groups: the number of each row's group of peers, and where each group starts.
	group, starts []int32
}

func (f *framing) numberGroups() {
	f.group = make([]int32, len(f.peers))
	for row, peers := range f.peers {
		if peers.From == int32(row) {
			f.starts = append(f.starts, peers.From)
		}
		f.group[row] = int32(len(f.starts) - 1)
	}
	f.starts = append(f.starts, int32(len(f.peers)))
}

// edge returns the first row that a bound takes in or, for an end, the row after the last.
func (f *framing) edge(bound *plan.FrameBound, row int, end bool) (int32, error) {
	partition := f.partitions[row]
	switch {
	case bound.Kind == plan.UnboundedPreceding:
		return partition.From, nil
	case bound.Kind == plan.UnboundedFollowing:
		return partition.To, nil
	case f.unit == plan.Range:
		return f.rangeEdge(bound, row, end)
	}
	var offset int64
	if bound.Kind != plan.CurrentRow {
		b, at := f.rows.Blocks[bound.Column].At(row)
		if b.IsNull(at) || b.Ints[at] < 0 {
			return 0, errFrameOffset
		}
		if offset = min(b.Ints[at], int64(f.rows.Len)); bound.Kind == plan.Preceding {
			offset = -offset
		}
	}
	if end {
		offset++
	}
	at := int64(row) + offset
	if f.unit == plan.Groups {
		at = int64(f.starts[max(0, min(int64(f.group[row])+offset, int64(len(f.starts)-1)))])
	}
	return int32(max(int64(partition.From), min(at, int64(partition.To)))), nil
}

func (f *framing) rangeEdge(bound *plan.FrameBound, row int, end bool) (int32, error) {
	if bound.Kind == plan.CurrentRow || f.rows.Blocks[bound.Key].IsNull(row) {
		if end {
			return f.peers[row].To, nil
		}
		return f.peers[row].From, nil
	}
	by, key, moved := f.node.OrderBy[0], f.rows.Blocks[bound.Key], f.rows.Blocks[bound.Column]
	if side := by.Compare(moved, row, key, row); moved.IsNull(row) || side != 0 && side > 0 == (bound.Kind == plan.Preceding) {
		return 0, errFrameOffset
	}
	partition := f.partitions[row]
	return partition.From + int32(sort.Search(int(partition.To-partition.From), func(i int) bool {
		side := by.Compare(key, int(partition.From)+i, moved, row)
		return side > 0 || side == 0 && !end
	})), nil
}
