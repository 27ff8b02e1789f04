package expr

import "github.com/lakesql/lakesql/internal/page"

// mostRepeated is the size of an operand that a comparison may repeat so that the optimizer sees
// plain bounds, as in date(ts) BETWEEN a AND b.
const mostRepeated = 8

func (e *Expr) repeatable() bool { return !e.volatile && e.size <= mostRepeated }

// isAtHand reports whether e takes no computing.
func (e *Expr) isAtHand() bool {
	return e.Op == OpColumn || e.Op == OpConst || e.Op == OpParam || e.Op == OpField && e.Args[0].isAtHand()
}

// once builds something that uses x several times, and sees that x is computed only once.
func (b *Builder) once(x *Expr, build func(x *Expr) (*Expr, error)) (*Expr, error) {
	if x.isAtHand() || x.hasLoose() && x.repeatable() {
		return build(x)
	}
	// A lambda among the other operands may number its parameters alike, but never reads this one.
	body, err := b.bindLambda(Lambda(1, func(params []*Expr) (*Expr, error) { return build(params[0]) }), []*page.Type{x.Type})
	if err != nil {
		return nil, err
	}
	return simplified(&Expr{Op: OpLet, Type: body.Type, Args: []*Expr{x, body}}), nil
}

// bounding is once for a test that can prune.
func (b *Builder) bounding(x *Expr, build func(x *Expr) (*Expr, error)) (*Expr, error) {
	if x.repeatable() {
		return build(x)
	}
	return b.once(x, build)
}

func (c *compiler) let(e *Expr) node {
	body, inputs := localized(e.Args[1])
	inputs[0] = e.Args[0]
	values, eval := c.operands(inputs), newProjector(c.pace, []*Expr{body})
	own := &page.Page{Blocks: values.blocks}
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		if err := values.eval(p, rows); err != nil {
			return nil, err
		}
		own.Len = len(rows)
		return only(eval.Eval(own))
	}
}
