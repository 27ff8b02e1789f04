package expr

import (
	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// A node computes the given rows of a page, which ascend, into a block of that many. Only those
// rows can raise an error. The block is borrowed until the node's next call.
type node func(p *page.Page, rows []int32) (*page.Block, error)

// A compiler turns expressions into closures that own their buffers.
type compiler struct {
	pace         *fn.Pace
	shared       *sharing // nil where nodes see different rows
	dictionaries bool     // false below a node that already works on the dictionary
}

// sharing lets equal expressions over the same rows be computed once a round.
type sharing struct {
	round       int
	nodes       map[uint64]sharedNode
	substitutes map[uint64]substitute
}

type sharedNode struct {
	expr *Expr
	eval node
}

// branch returns the compiler for what is computed on only some of the rows.
func (c *compiler) branch() *compiler { return &compiler{pace: c.pace, dictionaries: c.dictionaries} }

// plain returns the compiler for what is computed on a dictionary, or has none.
func (c *compiler) plain() *compiler { return &compiler{pace: c.pace} }

func (c *compiler) node(e *Expr) node {
	if get := direct(e); get != nil {
		return gathering(get)
	}
	if c.shared == nil || e.volatile {
		return c.unshared(e)
	}
	if known := c.shared.nodes[e.hash]; Equal(known.expr, e) {
		return known.eval
	}
	eval, shared := c.unshared(e), c.shared
	var round int
	var last *page.Block
	once := func(p *page.Page, rows []int32) (_ *page.Block, err error) {
		if round != shared.round {
			round = shared.round
			last, err = eval(p, rows)
		}
		return last, err
	}
	shared.nodes[e.hash] = sharedNode{e, once}
	return once
}

func (c *compiler) unshared(e *Expr) node {
	if c.dictionaries && e.followsOneColumn() {
		return c.overDictionary(e)
	}
	if c.shared != nil && Equal(c.shared.substitutes[e.hash].of, e) {
		return c.node(c.shared.substitutes[e.hash].quicker)
	}
	switch e.Op {
	case OpCast, OpTryCast:
		return c.cast(e)
	case OpAnd, OpOr:
		return c.branch().connective(e)
	case OpCase:
		return c.branch().choice(e)
	case OpCoalesce:
		return c.coalesce(e)
	case OpTry:
		return c.branch().try(e)
	case OpLet:
		return c.let(e)
	case OpIn:
		return c.in(e)
	case OpField:
		row, view := c.node(e.Args[0]), new(page.Block)
		return then(row, func(b *page.Block) (*page.Block, error) { return fieldOf(b, e.Index, view), nil })
	}
	return c.call(e)
}

func then(eval node, next func(*page.Block) (*page.Block, error)) node {
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		b, err := eval(p, rows)
		if err != nil {
			return nil, err
		}
		return next(b)
	}
}

// A getter returns every row of a page for a value that takes no computing.
type getter func(*page.Page) *page.Block

// direct returns nil unless e is a column, a field of one, or a constant.
func direct(e *Expr) getter {
	switch e.Op {
	case OpColumn:
		return func(p *page.Page) *page.Block { return p.Blocks[e.Index] }
	case OpConst:
		b := page.NewConstant(e.Type, e.Value, 0)
		return func(p *page.Page) *page.Block { b.Len = p.Len; return b }
	case OpField:
		if row := direct(e.Args[0]); row != nil {
			view := new(page.Block)
			return func(p *page.Page) *page.Block { return fieldOf(row(p), e.Index, view) }
		}
	}
	return nil
}

func fieldOf(row *page.Block, i int, view *page.Block) *page.Block {
	if row.Shape == page.Flat {
		return row.Children[i]
	}
	child := row.Dict.Children[i]
	*view = page.Block{Type: child.Type, Len: row.Len, Shape: row.Shape, IDs: row.IDs, Dict: child}
	return view
}

func gathering(get getter) node {
	var out *page.Block
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		if len(rows) == p.Len {
			return get(p), nil
		}
		if out == nil {
			out = new(page.Block)
		}
		out.Select(get(p), rows)
		return out, nil
	}
}

func (c *compiler) cast(e *Expr) node {
	converter, err := cast.New(e.Args[0].Type, e.Type, e.mode, e.zone)
	var flat page.Block
	return then(c.node(e.Args[0]), func(b *page.Block) (*page.Block, error) {
		if err != nil {
			return nil, err
		}
		if b.Shape == page.Dictionary { // overDictionary has judged it not worth converting whole
			b = flat.Flatten(b)
		}
		return converter.Convert(b)
	})
}

// operands computes several expressions over the same rows.
type operands struct {
	nodes  []node
	blocks []*page.Block
}

func (c *compiler) operands(args []*Expr) *operands {
	o := &operands{blocks: make([]*page.Block, len(args))}
	for _, arg := range args {
		o.nodes = append(o.nodes, c.node(arg))
	}
	return o
}

func (o *operands) eval(p *page.Page, rows []int32) (err error) {
	for i := 0; i < len(o.nodes) && err == nil; i++ {
		o.blocks[i], err = o.nodes[i](p, rows)
	}
	return err
}

func (c *compiler) call(e *Expr) node {
	var values []*Expr
	var lambdas []fn.Lambda
	var captures []*operands
	for _, arg := range e.Args {
		if isLambda(arg) {
			run, captured := c.lambda(arg)
			lambdas, captures = append(lambdas, run), append(captures, captured)
		} else {
			values = append(values, arg)
		}
	}
	args, kernel := c.operands(values), e.call.NewKernel(c.pace, lambdas)
	inputs := append(captures, args)
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		for _, input := range inputs {
			if err := input.eval(p, rows); err != nil {
				return nil, err
			}
		}
		return kernel.Run(args.blocks, len(rows))
	}
}
