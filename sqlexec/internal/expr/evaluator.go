package expr

import "github.com/lakesql/lakesql/internal/page"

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
	b, err := new(compiler).node(e)(&page.Page{Len: 1}, []int32{0})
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
}

// NewProjector compiles exprs.
func NewProjector(exprs []*Expr) *Projector {
	v := &Projector{shared: &sharing{nodes: map[uint64]sharedNode{}}, out: page.Page{Blocks: make([]*page.Block, len(exprs))}}
	c := compiler{shared: v.shared, dictionaries: true}
	for _, e := range exprs {
		v.nodes = append(v.nodes, c.node(e))
	}
	return v
}

// Eval computes every row of p.
func (v *Projector) Eval(p *page.Page) (*page.Page, error) {
	if len(v.all) < p.Len {
		v.all = page.AllRows(v.all, p.Len)
	}
	return v.EvalRows(p, v.all[:p.Len])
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
type Filter struct{ test test }

// NewFilter compiles a BOOLEAN expression.
func NewFilter(e *Expr) *Filter { return &Filter{(&compiler{dictionaries: true}).test(e)} }

// Keep filters rows, which ascend, in place, to those in which the condition is TRUE.
func (f *Filter) Keep(p *page.Page, rows []int32) ([]int32, error) {
	if len(rows) == 0 {
		return rows, nil
	}
	return f.test(p, rows)
}
