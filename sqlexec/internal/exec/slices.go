package exec

import (
	"context"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A slicer works through one partition that is too large to hold. It has in memory only a slice of
// the sorted rows: those that it is yielding, and those around them that their frames take in.
type slicer struct {
	windowed
	input   operator
	calls   []slicedCall
	share   int64
	total   int
	dropped int   // rows before the slice
	yielded int   // rows of the slice
	peer    int32 // the first peer of the slice's first row; it may have been dropped
	out     operator
	zeros   []int32
}

type slicedCall struct {
	plan.WindowCall
	// steady says that no row needs earlier rows than the row before it did.
	steady bool
	offset int64 // of lag or lead
	// sum has the rows that have been dropped or, if whole, all of them.
	sum      agg.Accumulator
	whole    bool
	previous int64 // the rank of the last row that was dropped
}

func (w *windowing) inSlices(ctx context.Context, rows *spool) (_ outcome, err error) {
	if err := keys.CheckRows(rows.rows); err != nil {
		return outcome{}, err
	}
	if len(w.node.OrderBy) > 0 {
		jobs, err := w.sorting.jobs(ctx, rows, 0, math.MaxInt64, 2*rangeRows)
		if err != nil {
			return outcome{}, err
		}
		if rows, err = w.collect(ctx, flowOfJobs(func(context.Context) ([]job, error) { return jobs, nil }), rows.types); err != nil {
			return outcome{}, err
		}
	}
	s := &slicer{windowed: windowed{windowing: w, windowSpace: new(windowSpace), rows: new(page.Page), memory: w.account()}, share: w.share(), total: rows.rows}
	for _, call := range w.node.Calls {
		c := slicedCall{WindowCall: call, steady: true, offset: 1}
		if err := s.survey(ctx, &c, rows); err != nil {
			return outcome{}, err
		}
		s.calls = append(s.calls, c)
	}
	s.input = cut(rows.all(consume))
	return outcome{rows: s.next, memory: s.memory}, nil
}

// survey reads what a call needs to know of the whole partition.
func (s *slicer) survey(ctx context.Context, c *slicedCall, rows *spool) error {
	switch reach, frame := c.Func.Reach(), c.Frame; {
	case reach == agg.Back || reach == agg.Ahead:
		if c.steady = !c.IgnoreNulls; len(c.Args) < 2 {
			return nil
		}
		return forEach(ctx, rows.read(rows.runs, c.Args[1:2], keep), func(p *page.Page) error {
			for _, offset := range p.Blocks[0].Ints {
				c.offset = max(c.offset, min(offset, math.MaxInt32))
			}
			return nil
		})
	case reach != agg.InFrame:
	case c.Func.IsAggregate() && isWhole(frame, s.node):
		c.whole = true
		return forEach(ctx, cut(rows.all(keep)), func(p *page.Page) error { return s.sumUp(ctx, c, p) })
	default:
		for _, bound := range []plan.FrameBound{frame.Start, frame.End} {
			if bound.Kind == plan.Preceding || bound.Kind == plan.Following {
				if err := s.checkSteady(ctx, c, rows.read(rows.runs, []int{bound.Column}, keep)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func isWhole(frame plan.Frame, n *plan.Window) bool {
	allPeers := len(n.OrderBy) == 0 && frame.Unit != plan.Rows
	return (frame.Start.Kind == plan.UnboundedPreceding || frame.Start.Kind == plan.CurrentRow && allPeers) &&
		(frame.End.Kind == plan.UnboundedFollowing || frame.End.Kind == plan.CurrentRow && allPeers)
}

// checkSteady looks for an offset that changes or, under RANGE, a bound that moves back.
func (s *slicer) checkSteady(ctx context.Context, c *slicedCall, bounds operator) error {
	var by order.Key
	if c.Frame.Unit == plan.Range {
		by = s.node.OrderBy[0]
	}
	var last *page.Block
	return forEach(ctx, bounds, func(p *page.Page) error {
		b := p.Blocks[0]
		for row := 0; row < p.Len && c.steady; row++ {
			var side int
			if row > 0 {
				side = by.Compare(b, row, b, row-1)
			} else if last != nil {
				side = by.Compare(b, 0, last, 0)
			}
			c.steady = side == 0 || side > 0 && c.Frame.Unit == plan.Range
		}
		last = page.BlockOf(b.Type, b.Value(p.Len-1))
		return nil
	})
}

// runs reports whether c's frames all start with the partition, and its sum can stand for the dropped rows.
func (c *slicedCall) runs() bool {
	return !c.whole && c.Frame.Start.Kind == plan.UnboundedPreceding && c.Func.IsAggregate() && c.Func.Merges() && !c.Distinct
}

func (s *slicer) sumUp(ctx context.Context, c *slicedCall, p *page.Page) error {
	if c.sum == nil {
		c.sum = c.Func.New(ctx, agg.Modifiers{Distinct: c.Distinct, Global: true})
		c.sum.Grow(1)
	}
	args := pick(new(page.Page), p, c.Args)
	if c.Filter != plan.None {
		args = selected(new(page.Page), args, trueRows(nil, p.Blocks[c.Filter]))
	}
	if len(s.zeros) < args.Len {
		s.zeros = make([]int32, args.Len)
	}
	if args.Len == 0 {
		return nil
	}
	if err := c.sum.Add(s.zeros[:args.Len], args.Blocks); err != nil {
		return err
	}
	return s.memory.Set(max(s.memory.Size(), c.sum.Size()))
}

func (s *slicer) next(ctx context.Context) (*page.Page, error) {
	for {
		if s.out != nil {
			if p, err := s.out(ctx); p != nil || err != nil {
				return p, err
			}
		}
		if s.dropped+s.yielded == s.total {
			return nil, nil
		}
		if err := s.extend(ctx); err != nil {
			return nil, err
		}
		if err := s.advance(ctx); err != nil {
			return nil, err
		}
	}
}

// extend reads more rows: at least as many as the slice has kept, since those are worked out again.
func (s *slicer) extend(ctx context.Context) error {
	size := func() int64 { return s.rows.Size() + windowBytesPerRow*int64(s.rows.Len) }
	for kept := s.rows.Len; s.dropped+s.rows.Len < s.total && (s.rows.Len <= 2*kept || s.rows.Len < rangeRows && size() < s.share/2); {
		p, err := s.input(ctx)
		if err == nil {
			err = keys.Append(s.rows, p)
		}
		if err == nil && kept > page.BatchRows {
			err = s.memory.Set(max(size(), s.memory.Size()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// advance yields the rows whose values no later row can change, and drops those that no later row needs.
func (s *slicer) advance(ctx context.Context) error {
	s.findPartitions([]int32{int32(s.rows.Len)})
	s.findPeers()
	frames, settled := make([][]agg.Span, len(s.calls)), s.rows.Len
	for i := range s.calls {
		var err error
		if c := &s.calls[i]; c.Func.Reach() == agg.InFrame && !c.whole {
			frames[i], err = s.framesOf(ctx, c.Frame, nil)
		}
		if err != nil {
			return err
		}
		if s.dropped+s.rows.Len < s.total {
			settled = min(settled, s.settled(&s.calls[i], frames[i]))
		}
	}
	if s.out = nil; settled <= s.yielded {
		return nil
	}
	out, unneeded := s.rows.Slice(0, s.rows.Len), min(settled, s.rows.Len-1)
	for i := range s.calls {
		b, err := s.value(ctx, &s.calls[i], frames[i])
		if err != nil {
			return err
		}
		out.Blocks, unneeded = append(out.Blocks, b), min(unneeded, s.firstNeeded(&s.calls[i], frames[i], min(settled, s.rows.Len-1)))
	}
	s.out, s.yielded = sliced(out, s.yielded, settled), settled
	return s.drop(ctx, out, unneeded)
}

// settled returns how many of the slice's rows have their final value of c.
func (s *slicer) settled(c *slicedCall, frames []agg.Span) int {
	switch c.Func.Reach() {
	case agg.Peers:
		return int(s.peers[s.rows.Len-1].From)
	case agg.Ahead:
		if !c.steady {
			return 0
		}
		return s.rows.Len - int(c.offset)
	}
	for row := s.yielded; row < len(frames); row++ {
		if int(frames[row].To) == s.rows.Len {
			return row
		}
	}
	return s.rows.Len
}

// firstNeeded returns the first row that c needs for those from the given one on.
func (s *slicer) firstNeeded(c *slicedCall, frames []agg.Span, row int) int {
	switch {
	case c.Func.Reach() != agg.Back && frames == nil:
		return row
	case !c.steady:
		return 0
	case frames == nil:
		return max(row-int(c.offset), 0)
	}
	first := frames[row].From
	if c.runs() {
		first = frames[row].To
	}
	if c.Frame.Unit != plan.Rows {
		first = min(first, s.peers[row].From)
	}
	return int(first)
}

func (s *slicer) value(ctx context.Context, c *slicedCall, frames []agg.Span) (*page.Block, error) {
	if c.whole {
		value := page.NewBlock(c.Func.Result)
		return &page.Block{Type: value.Type, Len: s.rows.Len, Shape: page.Constant, Dict: value}, c.sum.Result(value, []int32{0})
	}
	input := s.inputOf(c.WindowCall)
	input.Frames, input.Earlier, input.Previous = frames, c.sum, c.previous
	if reach := c.Func.Reach(); reach == agg.Place || reach == agg.Peers {
		input.Partitions, input.Peers = make([]agg.Span, s.rows.Len), make([]agg.Span, s.rows.Len)
		for row, peers := range s.peers {
			if peers.From == 0 {
				peers.From = s.peer
			}
			input.Partitions[row], input.Peers[row] = agg.Span{From: int32(-s.dropped), To: int32(s.total - s.dropped)}, peers
		}
	}
	return c.Func.Over(ctx, input)
}

// drop takes the slice with its values, and forgets its first n rows.
func (s *slicer) drop(ctx context.Context, out *page.Page, n int) error {
	if n == 0 {
		return nil
	}
	for i := range s.calls {
		c, values := &s.calls[i], out.Blocks[len(s.rows.Blocks)+i]
		if c.Func.Reach() == agg.Place && values.Type.Kind == page.BigInt {
			c.previous = values.Ints[n-1]
		} else if c.runs() {
			if err := s.sumUp(ctx, c, s.rows.Slice(0, n)); err != nil {
				return err
			}
		}
	}
	if from := s.peers[n].From; from > 0 {
		s.peer = from
	}
	rest := s.rows.Slice(n, s.rows.Len)
	s.rows, s.dropped, s.yielded, s.peer = new(page.Page), s.dropped+n, s.yielded-n, s.peer-int32(n)
	return keys.Append(s.rows, rest)
}
