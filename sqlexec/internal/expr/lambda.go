package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// localized restates a lambda's body over a page of its own, whose columns are the inputs: first
// the parameters, then what the body captures.
func localized(e *Expr) (body *Expr, inputs []*Expr) {
	arity := len(e.Args) - 1
	inputs = slices.Clone(e.Args[:arity])
	// Parameters numbered from inner up belong to lambdas inside this one.
	var localize func(e *Expr, inner int) *Expr
	localize = func(e *Expr, inner int) *Expr {
		switch {
		case e.Op == OpLambda:
			inner = min(inner, e.Index)
		case e.Op == OpColumn || e.Op == OpParam && e.Index < inner:
			i := slices.IndexFunc(inputs, func(input *Expr) bool { return Equal(input, e) })
			if i < 0 {
				i, inputs = len(inputs), append(inputs, e)
			}
			return Column(i, e.Type, "")
		}
		return e.mapArgs(func(arg *Expr) *Expr { return localize(arg, inner) })
	}
	body = localize(e.Args[arity], e.Index+arity)
	return body, inputs
}

// lambda compiles a body to run with one row for each element. The caller computes what it captures before each call.
func (c *compiler) lambda(e *Expr) (fn.Lambda, *operands) {
	local, inputs := localized(e)
	arity, body := len(e.Args)-1, newProjector(c.pace, []*Expr{local})
	captured := c.operands(inputs[arity:])
	for i, input := range inputs[arity:] {
		if input.Type.IsNested() || input.Type.Storage() == page.StoreBytes {
			captured.nodes[i] = then(captured.nodes[i], asDictionary)
		}
	}
	spread := make([]page.Block, len(captured.blocks))
	var elements page.Page
	return func(owners []int32, params ...*page.Block) (*page.Block, error) {
		elements.Len, elements.Blocks = len(owners), append(elements.Blocks[:0], params...)
		for i, b := range captured.blocks {
			spread[i].Select(b, owners)
			elements.Blocks = append(elements.Blocks, &spread[i])
		}
		return only(body.Eval(&elements))
	}, captured
}

// asDictionary lets the elements of a row share one copy of a long value, as in
// transform(a, x -> x / cardinality(a)), which would otherwise take quadratic memory.
func asDictionary(b *page.Block) (*page.Block, error) {
	if b.Shape != page.Flat {
		return b, nil
	}
	dict := new(page.Block)
	dict.Copy(b)
	return &page.Block{Type: b.Type, Len: b.Len, Shape: page.Dictionary, IDs: page.AllRows(nil, b.Len), Dict: dict}, nil
}
