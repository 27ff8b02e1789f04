package agg

import (
	"context"
	"math"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

var windowFunctions = map[string]definition{
	"row_number":   {"()", "The row's number in its partition, from 1.", 0, 0, bindRanking(rowNumber)},
	"rank":         {"()", "One more than the number of rows before the row's peers.", 0, 0, bindRanking(rank)},
	"dense_rank":   {"()", "The rank, without gaps after ties.", 0, 0, bindRanking(denseRank)},
	"percent_rank": {"()", "(rank - 1) / (rows - 1).", 0, 0, bindShare(Place, percentRank)},
	"cume_dist":    {"()", "The share of rows up to and including the row's peers.", 0, 0, bindShare(Peers, cumulativeShare)},
	"ntile":        {"(n)", "The row's bucket, when the partition is cut into n of nearly equal size.", 1, 1, bindNtile},
	"lag":          {"(x[, offset[, default]])", "The value offset rows before this one.", 1, 3, bindOffset(Back, -1)},
	"lead":         {"(x[, offset[, default]])", "The value offset rows after this one.", 1, 3, bindOffset(Ahead, 1)},
	"first_value":  {"(x)", "The first value in the frame.", 1, 1, bindFrameValue(false)},
	"last_value":   {"(x)", "The last value in the frame.", 1, 1, bindFrameValue(true)},
	"nth_value":    {"(x, n)", "The nth value in the frame, from 1.", 2, 2, bindFrameValue(false)},
}

// A Span is the rows From up to To.
type Span struct{ From, To int32 }

// A Window is the input of one call with OVER: all rows, sorted by partition and then by order.
// Each slice has an entry for each row.
type Window struct {
	Partitions  []Span
	Peers       []Span // only if the function reads them
	Frames      []Span // only if the function's reach is InFrame
	Args        []*page.Block
	Filter      *page.Block // aggregates only; may be nil
	Distinct    bool
	IgnoreNulls bool
	// If the rows are the later part of a partition: the Merger, or nil, whose group 0 every frame
	// begins with, and the rank of the row before.
	Earlier  Accumulator
	Previous int64
	// Hold is told the bytes in use as they grow, and may refuse them.
	Hold func(bytes int64) error
}

// A Reach is which other rows a function's value for a row depends on.
type Reach uint8

// The reaches.
const (
	InFrame Reach = iota
	Place         // none, but on where the row, its first peer and the partition's ends lie
	Peers         // as Place, and on where its last peer lies
	Back          // the row that its second argument, or 1, counts back to
	Ahead
)

// Reach returns the reach of f.
func (f *Function) Reach() Reach { return f.reach }

// ReadsPeers reports whether f needs the Peers of a Window.
func (f *Function) ReadsPeers() bool {
	return (f.reach == Place || f.reach == Peers) && f.Name != "row_number" && f.Name != "ntile"
}

// IsAggregate reports whether f can be called without OVER.
func (f *Function) IsAggregate() bool { return f.accumulator != nil }

// Over returns the value of f for every row of w.
func (f *Function) Over(ctx context.Context, w *Window) (*page.Block, error) {
	if f.window != nil {
		return f.window(w)
	}
	return aggregateFrames(ctx, f, w)
}

// bindRanking takes a function of a row and of the previous row's result.
func bindRanking(number func(w *Window, row int32, previous int64) int64) func(*Function) bool {
	return func(f *Function) bool {
		f.Result, f.reach = page.Of(page.BigInt), Place
		f.window = func(w *Window) (*page.Block, error) {
			out, value := new(page.Block), w.Previous
			out.Resize(f.Result, len(w.Partitions))
			for row := range out.Ints {
				value = number(w, int32(row), value)
				out.Ints[row] = value
			}
			return out, nil
		}
		return true
	}
}

func rowNumber(w *Window, row int32, _ int64) int64 { return int64(row-w.Partitions[row].From) + 1 }

func rank(w *Window, row int32, _ int64) int64 {
	return int64(w.Peers[row].From-w.Partitions[row].From) + 1
}

func denseRank(w *Window, row int32, previous int64) int64 {
	if row == w.Partitions[row].From {
		return 1
	}
	return previous + oneIf(row == w.Peers[row].From)
}

func bindShare(reach Reach, share func(partition, peers Span) float64) func(*Function) bool {
	return func(f *Function) bool {
		f.Result, f.reach = page.Of(page.Double), reach
		f.window = func(w *Window) (*page.Block, error) {
			out := new(page.Block)
			out.Resize(f.Result, len(w.Partitions))
			for row, peers := range w.Peers {
				out.Floats[row] = share(w.Partitions[row], peers)
			}
			return out, nil
		}
		return true
	}
}

func percentRank(partition, peers Span) float64 {
	return float64(peers.From-partition.From) / float64(max(partition.To-partition.From-1, 1))
}

func cumulativeShare(partition, peers Span) float64 {
	return float64(peers.To-partition.From) / float64(partition.To-partition.From)
}

func bindNtile(f *Function) bool {
	f.Result, f.reach = page.Of(page.BigInt), Place
	f.window = func(w *Window) (*page.Block, error) {
		out := page.NewBlock(f.Result)
		for row, partition := range w.Partitions {
			if w.Args[0].IsNull(row) {
				out.AppendNull()
				continue
			}
			buckets, rows, at := intAt(w.Args[0], row), int64(partition.To-partition.From), int64(row)-int64(partition.From)
			if buckets <= 0 {
				return nil, errs.New(errs.Invalid, "the buckets of ntile must be at least 1")
			}
			// The first buckets take one row more than the rest.
			if size, larger := rows/buckets, rows%buckets; at < larger*(size+1) {
				out.AppendInt(at/(size+1) + 1)
			} else {
				out.AppendInt((at-larger)/size + 1)
			}
		}
		return out, nil
	}
	return f.coerce(0, page.BigInt)
}

// candidates numbers the rows that a value function may return: all, or those that are not NULL.
type candidates struct {
	rows   []int32
	before []int32 // how many candidates precede each row
}

func candidatesOf(w *Window) candidates {
	c := candidates{make([]int32, 0, len(w.Partitions)), make([]int32, len(w.Partitions)+1)}
	for row := range w.Partitions {
		if !w.IgnoreNulls || !w.Args[0].IsNull(row) {
			c.rows = append(c.rows, int32(row))
		}
		c.before[row+1] = int32(len(c.rows))
	}
	return c
}

// nth returns the nth candidate in s, counting from 1 at its start or from -1 at its end.
func (c candidates) nth(s Span, n int64) (row int, found bool) {
	from, to := int64(c.before[s.From]), int64(c.before[s.To])
	at := from + min(n, math.MaxInt32) - 1
	if n < 0 {
		at = to + n
	}
	if at < from || at >= to {
		return 0, false
	}
	return int(c.rows[at]), true
}

func bindOffset(reach Reach, step int64) func(*Function) bool {
	return func(f *Function) bool {
		f.Result, f.reach = f.Args[0], reach
		f.window = func(w *Window) (*page.Block, error) { return offsetValues(f, w, step) }
		if len(f.Args) == 3 {
			f.Args[2] = f.Result
		}
		return f.coerce(1, page.BigInt)
	}
}

// offsetValues returns a dictionary of the first argument's values, and then of the defaults.
func offsetValues(f *Function, w *Window, step int64) (*page.Block, error) {
	values, ids := entriesOf(w.Args[0])
	out, c := &page.Block{Type: f.Result, Len: len(ids), Shape: page.Dictionary, Dict: values, IDs: make([]int32, len(ids))}, candidatesOf(w)
	null := int32(values.Len - 1)
	for row, partition := range w.Partitions {
		offset := int64(1)
		if len(w.Args) > 1 {
			if w.Args[1].IsNull(row) {
				return nil, errs.New(errs.Invalid, "the offset of %s must not be null", f.Name)
			}
			if offset = intAt(w.Args[1], row); offset < 0 {
				return nil, errs.New(errs.Invalid, "the offset of %s must be at least 0", f.Name)
			}
		}
		side := Span{partition.From, int32(row)}
		if step > 0 {
			side = Span{int32(row) + 1, partition.To}
		}
		switch at, found := c.nth(side, step*offset); {
		case offset == 0:
			out.IDs[row] = ids[row]
		case found:
			out.IDs[row] = ids[at]
		case len(w.Args) > 2:
			out.IDs[row] = int32(values.Len)
			values.AppendFrom(w.Args[2], row)
			if err := holdNowAndThen(w, values); err != nil {
				return nil, err
			}
		default:
			out.IDs[row] = null
		}
	}
	if f.Result.Storage() < page.StoreBytes {
		return new(page.Block).Flatten(out), nil
	}
	return out, w.Hold(values.Size())
}

// entriesOf returns a copy of the values of b, with a NULL after them, and the position there of each row.
func entriesOf(b *page.Block) (values *page.Block, ids []int32) {
	flat := b.Dict
	switch b.Shape {
	case page.Flat:
		flat, ids = b, page.AllRows(nil, b.Len)
	case page.Dictionary:
		ids = b.IDs
	case page.Constant:
		ids = make([]int32, b.Len)
	}
	values = page.NewBlock(b.Type)
	keys.Reserve(values, flat.Len+1)
	values.AppendRange(flat, 0, flat.Len)
	values.AppendNull()
	return values, ids
}

func holdNowAndThen(w *Window, out *page.Block) error {
	if out.Len%64 != 0 {
		return nil
	}
	if err := keys.CheckSize(out); err != nil {
		return err
	}
	return w.Hold(out.Size())
}

func bindFrameValue(fromEnd bool) func(*Function) bool {
	return func(f *Function) bool {
		f.Result = f.Args[0]
		f.window = func(w *Window) (*page.Block, error) { return frameValues(w, fromEnd) }
		return f.coerce(1, page.BigInt)
	}
}

// frameValues returns a dictionary, since many rows may share one large value.
func frameValues(w *Window, fromEnd bool) (*page.Block, error) {
	values, places := entriesOf(w.Args[0])
	ids, c := make([]int32, len(w.Frames)), candidatesOf(w)
	for row, frame := range w.Frames {
		ids[row] = int32(values.Len - 1)
		n := 1 - 2*oneIf(fromEnd)
		if len(w.Args) > 1 {
			if w.Args[1].IsNull(row) {
				continue
			}
			if n = intAt(w.Args[1], row); n < 1 {
				return nil, errs.New(errs.Invalid, "the offset of nth_value must be at least 1")
			}
		}
		if at, found := c.nth(frame, n); found {
			ids[row] = places[at]
		}
	}
	return &page.Block{Type: values.Type, Len: len(ids), Shape: page.Dictionary, IDs: ids, Dict: values}, w.Hold(values.Size())
}
