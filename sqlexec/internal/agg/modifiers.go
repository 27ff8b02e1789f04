package agg

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// Modifiers are the clauses inside the parentheses of an aggregate.
type Modifiers struct {
	Distinct bool
	// OrderBy names columns that follow the arguments in each call of Add.
	OrderBy []order.Key
	// Global promises that there is only group 0.
	Global bool
}

// Merges reports whether an aggregate's accumulator, without modifiers, is a Merger.
func (f *Function) Merges() bool {
	_, merges := f.accumulator().(Merger)
	return merges
}

// New returns an empty accumulator for an aggregate.
func (f *Function) New(ctx context.Context, m Modifiers) Accumulator {
	acc := f.accumulator()
	if len(m.OrderBy) > 0 {
		acc = &sorted{Accumulator: acc, ctx: ctx, by: m.OrderBy, args: len(f.Args)}
	}
	if m.Distinct && len(f.Args) > 0 {
		acc = newDistinct(acc, f.Args, m.Global)
	}
	return acc
}

// distinct passes on the first row with each combination of group and arguments.
type distinct struct {
	Accumulator
	seen   *keys.Table
	args   int
	global bool

	groupColumn page.Block
	columns     []*page.Block
	groups      []int32
	fresh       page.Page
}

func newDistinct(acc Accumulator, args []*page.Type, global bool) *distinct {
	d := &distinct{Accumulator: acc, args: len(args), global: global}
	if !global {
		args = append([]*page.Type{page.Of(page.Integer)}, args...)
	}
	d.seen = keys.New(args...)
	return d
}

func (d *distinct) Add(groups []int32, args []*page.Block) error {
	_, err := d.admit(groups, args)
	return err
}

// admit is Add that also returns the id in seen of each row.
func (d *distinct) admit(groups []int32, args []*page.Block) ([]int32, error) {
	d.columns = d.columns[:0]
	if !d.global {
		d.groupColumn.Resize(page.Of(page.Integer), len(groups))
		for i, group := range groups {
			d.groupColumn.Ints[i] = int64(group)
		}
		d.columns = append(d.columns, &d.groupColumn)
	}
	d.columns = append(d.columns, args[:d.args]...)
	ids, rows := d.seen.Insert(d.columns)
	if err := keys.CheckSize(d.seen.Keys...); err != nil || len(rows) == 0 {
		return ids, err
	}
	d.groups = d.groups[:0]
	for _, row := range rows {
		d.groups = append(d.groups, groups[row])
	}
	d.fresh.Select(&page.Page{Blocks: args}, rows)
	return ids, d.Accumulator.Add(d.groups, d.fresh.Blocks)
}

func (d *distinct) Size() int64 { return d.Accumulator.Size() + d.seen.Size() }

// sorted holds rows back until the first Result, and then passes them on in order.
type sorted struct {
	Accumulator
	ctx    context.Context //nolint:containedctx // it lives for one query
	by     []order.Key
	args   int
	held   page.Page
	groups []int32
}

func (s *sorted) Add(groups []int32, args []*page.Block) error {
	s.groups = append(s.groups, groups...)
	return keys.Append(&s.held, &page.Page{Len: len(groups), Blocks: args})
}

func (s *sorted) Result(out *page.Block, groups []int32) error {
	if s.held.Len > 0 {
		if err := s.release(); err != nil {
			return err
		}
	}
	return s.Accumulator.Result(out, groups)
}

func (s *sorted) release() error {
	rows, err := order.Sort(s.ctx, s.by, s.held.Blocks, s.held.Len)
	if err != nil {
		return err
	}
	var args page.Page
	args.Select(&page.Page{Blocks: s.held.Blocks[:s.args]}, rows)
	for i, row := range rows {
		rows[i] = s.groups[row]
	}
	s.held, s.groups = page.Page{}, nil
	return s.Accumulator.Add(rows, args.Blocks)
}

// Size counts what release will need as well.
func (s *sorted) Size() int64 {
	return s.Accumulator.Size() + 2*s.held.Size() + (4+order.BytesPerRow)*int64(s.held.Len)
}
