package expr

import (
	"context"
	"errors"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// An Evaluator computes one expression, for one goroutine. A result has any shape, is borrowed
// until the next call, and may be a block of the page itself. Blocks that are not read may be nil.
type Evaluator struct{ projector *Projector }

// NewEvaluator compiles e.
func NewEvaluator(e *Expr) *Evaluator { return &Evaluator{NewProjector([]*Expr{e})} }

// Eval computes every row of p.
func (v *Evaluator) Eval(p *page.Page) (*page.Block, error) { return only(v.projector.Eval(p)) }

// EvalRows computes the given rows, which ascend, into a block of that many.
func (v *Evaluator) EvalRows(p *page.Page, rows []int32) (*page.Block, error) {
	return only(v.projector.EvalRows(p, rows))
}

func only(p *page.Page, err error) (*page.Block, error) {
	if err != nil {
		return nil, err
	}
	return p.Blocks[0], nil
}

// Eval computes an expression that reads no column.
func (e *Expr) Eval() (page.Value, error) {
	if e.Op == OpConst {
		return e.Value, nil
	}
	b, err := (&compiler{pace: new(fn.Pace)}).node(e)(&page.Page{Len: 1}, []int32{0})
	if err != nil {
		return page.Value{}, err
	}
	return b.Value(0), nil
}

// A Projector is an Evaluator for several expressions. What they have in common is computed once.
type Projector struct {
	nodes  []node
	shared *sharing
	all    []int32
	out    page.Page

	stride
	input  *page.Page
	done   int // rows of input
	cutter page.Cutter
}

// NewProjector compiles exprs.
func NewProjector(exprs []*Expr) *Projector { return newProjector(new(fn.Pace), exprs) }

func newProjector(pace *fn.Pace, exprs []*Expr) *Projector {
	v := &Projector{stride: stride{pace: pace}, shared: &sharing{nodes: map[uint64]sharedNode{}, substitutes: jointPaths(exprs)}, out: page.Page{Blocks: make([]*page.Block, len(exprs))}}
	c := compiler{pace: pace, shared: v.shared, dictionaries: true}
	for _, e := range exprs {
		v.nodes = append(v.nodes, c.node(e))
	}
	return v
}

// Eval computes every row of p.
func (v *Projector) Eval(p *page.Page) (*page.Page, error) { return v.EvalRows(p, v.first(p.Len)) }

func (v *Projector) first(n int) []int32 {
	if len(v.all) < n {
		v.all = page.AllRows(v.all, n)
	}
	return v.all[:n]
}

// Start is Eval for results that may be wide: it returns those of the first rows, and Next the rest.
// The context is that of the calling goroutine.
func (v *Projector) Start(ctx context.Context, p *page.Page) (*page.Page, error) {
	v.input, v.done = p, 0
	return v.Next(ctx)
}

// Next returns nil after the last row of the page that Start was given.
func (v *Projector) Next(ctx context.Context) (out *page.Page, err error) {
	if out = v.cutter.Next(); out != nil || v.input == nil {
		return out, nil
	}
	v.pace.Worker = ctx
	taken, err := v.take(v.first(v.input.Len)[v.done:], func(rows []int32) (err error) {
		out, err = v.EvalRows(v.input, rows)
		return err
	})
	if v.done += taken; v.done == v.input.Len {
		v.input = nil
	}
	if err != nil {
		return nil, err
	}
	return v.cutter.Start(out), nil
}

// EvalRows computes the given rows, which ascend, into a page of that many.
func (v *Projector) EvalRows(p *page.Page, rows []int32) (_ *page.Page, err error) {
	v.shared.round++
	v.out.Len = len(rows)
	for i, eval := range v.nodes {
		if v.out.Blocks[i], err = eval(p, rows); err != nil {
			return nil, err
		}
	}
	return &v.out, nil
}

// A Filter tests a condition, for one goroutine.
type Filter struct {
	stride
	test   test
	part   []int32
	builds bool // text or nested values, which may be wide
}

// NewFilter compiles a BOOLEAN expression.
func NewFilter(e *Expr) *Filter {
	c := compiler{pace: new(fn.Pace), dictionaries: true}
	f := &Filter{stride: stride{pace: c.pace}, test: c.test(e)}
	e.Walk(func(e *Expr) bool {
		f.builds = f.builds || (e.Op == OpCall || e.Op == OpCase || e.Op == OpCoalesce) && e.Type.Storage() >= page.StoreBytes
		return !f.builds
	})
	return f
}

// Under gives f the context of its goroutine, so that a long batch lets other queries take turns.
func (f *Filter) Under(ctx context.Context) *Filter {
	f.pace.Worker = ctx
	return f
}

// Keep filters rows, which ascend, in place, to those in which the condition is TRUE.
func (f *Filter) Keep(p *page.Page, rows []int32) ([]int32, error) {
	if !f.builds && len(rows) > 0 {
		return f.test(p, rows)
	}
	kept := rows[:0]
	for len(rows) > 0 {
		taken, err := f.take(rows, func(rows []int32) (err error) {
			f.part, err = f.test(p, append(f.part[:0], rows...))
			return err
		})
		if err != nil {
			return nil, err
		}
		kept, rows = append(kept, f.part...), rows[taken:]
	}
	return kept, nil
}

// A stride learns how many rows can be computed at once.
type stride struct {
	pace   *fn.Pace
	most   int // 0 until some results have been too wide
	passed int // batches since most changed
}

// take runs work on the first of rows, and returns on how many.
func (s *stride) take(rows []int32, work func(rows []int32) error) (int, error) {
	const patience = 32 // batches, before trying a larger one
	if s.passed++; s.passed > patience {
		s.most, s.passed = min(2*s.most, math.MaxInt32), 0
	}
	for {
		if s.most > 0 {
			rows = rows[:min(len(rows), s.most)]
		}
		s.pace.Divisible = len(rows) > 1
		err := work(rows)
		if s.pace.Divisible = false; !errors.Is(err, fn.ErrWide) {
			return len(rows), err
		}
		s.most, s.passed = max(len(rows)/4, 1), 0
	}
}
