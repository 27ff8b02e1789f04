package agg

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A finisher appends the result of one group, given its rows of args, of which there are some.
// It may reorder rows.
type finisher func(out *page.Block, args []*page.Block, rows []int32) error

const keepNulls = -1

// collects makes f keep every row, but for those where the argument required is NULL.
func (f *Function) collects(result *page.Type, required int, finish finisher) bool {
	return f.returns(result, func() Accumulator { return newCollector(f.Args, required, finish) })
}

func newCollector(types []*page.Type, required int, finish finisher) *collector {
	c := &collector{required: required, finish: finish}
	for _, t := range types {
		c.held = append(c.held, page.NewBlock(t))
	}
	return c
}

// collector chains the rows of each group, last to first. A link is a row plus one.
type collector struct {
	states[int32]
	previous []int32
	held     []*page.Block
	required int
	finish   finisher
	rows     []int32
}

func (c *collector) Add(groups []int32, args []*page.Block) error {
	c.rows = c.rows[:0]
	for i, group := range groups {
		if c.required == keepNulls || !args[c.required].IsNull(i) {
			c.rows, c.previous = append(c.rows, int32(i)), append(c.previous, c.of[group])
			c.of[group] = int32(len(c.previous))
		}
	}
	for i, held := range c.held {
		keys.Reserve(held, len(c.rows))
		held.AppendRows(args[i], c.rows)
	}
	return keys.CheckSize(c.held...)
}

func (c *collector) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		c.rows = c.rows[:0]
		for link := c.of[group]; link != 0; link = c.previous[link-1] {
			c.rows = append(c.rows, link-1)
		}
		slices.Reverse(c.rows)
		if len(c.rows) == 0 {
			out.AppendNull()
		} else if err := c.finish(out, c.held, c.rows); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) Size() int64 {
	return c.states.Size() + 4*int64(cap(c.previous)) + (&page.Page{Blocks: c.held}).Size()
}

func bindArrayAgg(f *Function) bool {
	return f.collects(page.ArrayOf(f.Args[0]), keepNulls, appendArray)
}

func appendArray(out *page.Block, args []*page.Block, rows []int32) error {
	out.Children[0].AppendRows(args[0], rows)
	out.EndNested()
	return nil
}

func bindListagg(f *Function) bool {
	return f.coerce(0, page.Varchar) && f.coerce(1, page.Varchar) && f.collects(f.Args[0], 0, appendJoined)
}

func appendJoined(out *page.Block, args []*page.Block, rows []int32) error {
	for i, row := range rows {
		if i > 0 && len(args) > 1 && !args[1].IsNull(int(row)) {
			out.Data = append(out.Data, args[1].Bytes(int(row))...)
		}
		out.Data = append(out.Data, args[0].Bytes(int(row))...)
	}
	out.EndBytes()
	return keys.CheckSize(out)
}

// bindBest binds min, max, min_by and max_by with a count, ranked by the argument by.
func bindBest(f *Function, d direction, by int) bool {
	return orderable(f.Args[by]) && f.coerce(by+1, page.BigInt) &&
		f.collects(page.ArrayOf(f.Args[0]), by, func(out *page.Block, args []*page.Block, rows []int32) error {
			n := args[by+1].Value(int(rows[0])).Int()
			if n <= 0 {
				return errs.New(errs.Invalid, "the last argument of %s must be a positive integer", f.Name)
			}
			sortRows(rows, args[by], order.Key{Descending: d == greatest, NullsFirst: d == greatest}) // NaN comes last
			return appendArray(out, args, rows[:min(n, int64(len(rows)))])
		})
}

// sortRows puts rows in the order of their values in the flat block b, and keeps that of ties.
func sortRows(rows []int32, b *page.Block, key order.Key) {
	if len(rows) < 64 {
		slices.SortStableFunc(rows, func(i, j int32) int { return key.Compare(b, int(i), b, int(j)) })
		return
	}
	view := &page.Block{Type: b.Type, Len: len(rows), Shape: page.Dictionary, Dict: b, IDs: slices.Clone(rows)}
	sorted, _ := order.Sort(context.Background(), []order.Key{key}, []*page.Block{view}, view.Len) // it fails only if cancelled
	for i, at := range sorted {
		rows[i] = view.IDs[at]
	}
}
