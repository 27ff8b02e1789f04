package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// decorrelate turns dependent joins into plain ones, the outermost first, so that the left side of
// each refers to nothing outside itself.
func decorrelate(_ context.Context, p *logical.Plan) {
	done := map[*logical.Shared]bool{}
	var visit func(logical.Node) logical.Node
	visit = func(node logical.Node) logical.Node {
		if n, ok := node.(*logical.Join); ok && n.Dependent && p.OK() {
			if n.Dependent = false; len(logical.Free(n.Sides[1])) > 0 {
				d := dependentJoin{Builder: p.Builder, kind: n.Kind, left: n.Sides[0], right: n.Sides[1], conditions: n.Conditions, mark: n.Defines}
				node = d.resolve()
			}
		}
		if use, ok := node.(*logical.Use); ok && !done[use.Shared] {
			done[use.Shared] = true
			use.Shared.Input = visit(use.Shared.Input)
		}
		return logical.MapInputs(node, visit)
	}
	p.Root = visit(p.Root)
}

// A dependentJoin is a join whose right side refers to its left.
type dependentJoin struct {
	*logical.Builder
	kind        logical.JoinKind
	left, right logical.Node
	conditions  []*expr.Expr
	mark        []int
	lifted      []*logical.Extend // extensions of right, top first, that now run after the join
}

func (d *dependentJoin) resolve() logical.Node {
	for len(logical.Free(d.right)) > 0 && d.peel() {
	}
	switch r := d.right.(type) {
	case *logical.Values:
		if r.Rows.Len == 1 {
			return d.finishOneRow(d.left, r.Defines, lists.Map(r.Rows.Blocks, firstConstant))
		}
	case *logical.Aggregate:
		if len(r.Keys) == 0 && len(logical.Free(r)) > 0 {
			return d.globalAggregate(r)
		}
	case *logical.Unnest:
		if logical.IsOneRow(r.Input) && (d.kind == logical.Inner || d.kind == logical.Left && len(d.conditions) == 0) {
			inner := dependentJoin{Builder: d.Builder, left: d.left, right: r.Input}
			r.Outer, r.Input = d.kind == logical.Left, inner.resolve()
			return d.finish(logical.Filtered(r, d.conditions...), notNull(d.Ref(r.Defines[len(r.Defines)-1])))
		}
	}
	left, right, links := d.left, d.right, []*expr.Expr(nil)
	if len(logical.Free(right)) > 0 {
		left, right, _, links = separate(d.Builder, left, right)
	}
	var matched *expr.Expr
	if len(d.lifted) > 0 && d.kind != logical.Inner && d.kind != logical.Mark {
		right, matched = d.Define(right, expr.Bool(true))
	}
	joined := logical.Joined(d.kind, left, right, slices.Concat(links, d.conditions)...)
	joined.Defines = d.mark
	return d.finish(joined, matched)
}

func firstConstant(b *page.Block) *expr.Expr { return expr.Const(b.Type, b.Value(0)) }

// peel moves the top operator of the right side into the join or above it, if it can.
func (d *dependentJoin) peel() bool {
	movable := true
	switch r := d.right.(type) {
	case *logical.Filter:
		d.conditions = slices.Concat(r.Conjuncts, d.conditions)
	case *logical.Extend:
		definitions := logical.Substitute(r.Defines, r.Exprs)
		if movable = definitions.CanInline(expr.And(d.conditions...)); movable {
			d.conditions, d.lifted = lists.Map(d.conditions, definitions.Apply), append(d.lifted, r)
		}
	case *logical.Sort:
	case *logical.Limit:
		movable = d.kind == logical.Mark && len(d.conditions) == 0 && r.Offset == 0 && r.Count != 0
	case *logical.Aggregate:
		movable = d.kind == logical.Mark && len(r.Calls) == 0 && len(r.Keys) > 0 && r.Always == nil
	default:
		return false
	}
	if movable {
		d.right = *logical.Inputs(d.right)[0]
	}
	return movable
}

// finish applies the lifted extensions, which give NULL where an outer join found no match.
func (d *dependentJoin) finish(joined logical.Node, matched *expr.Expr) logical.Node {
	if d.kind == logical.Mark {
		return joined
	}
	for _, r := range slices.Backward(d.lifted) {
		joined = logical.Extended(joined, r.Defines, d.guarded(r.Exprs, matched))
	}
	return joined
}

func (d *dependentJoin) guarded(exprs []*expr.Expr, matched *expr.Expr) []*expr.Expr {
	if d.kind == logical.Inner || matched.IsTrue() {
		return exprs
	}
	return lists.Map(exprs, func(e *expr.Expr) *expr.Expr { return d.Choose(matched, e, expr.NullOf(e.Type)) })
}

// finishOneRow completes a join whose right side has one row for each row of joined, in which the
// columns ids have the given values.
func (d *dependentJoin) finishOneRow(joined logical.Node, ids []int, values []*expr.Expr) logical.Node {
	matched := logical.Substitute(ids, values).Apply(expr.And(d.conditions...))
	switch {
	case d.kind == logical.Mark:
		return logical.Extended(joined, d.mark, []*expr.Expr{d.Call("coalesce", matched, expr.Bool(false))})
	case d.kind == logical.Inner:
		joined = logical.Filtered(joined, matched)
	case !matched.IsTrue():
		joined, matched = d.Define(joined, matched)
	}
	return d.finish(logical.Extended(joined, ids, d.guarded(values, matched)), matched)
}

// globalAggregate groups by the correlated columns. A left row without a group gets the results
// over no rows, such as a count of 0.
func (d *dependentJoin) globalAggregate(r *logical.Aggregate) logical.Node {
	ids := r.Defines
	left, input, copies, links := separate(d.Builder, d.left, r.Input)
	r.Input, r.Keys, r.Defines = input, lists.Unique(copies), d.Copies(ids)
	grouped, values := orEmpty(d.Builder, r)
	return d.finishOneRow(logical.Joined(logical.Left, left, grouped, links...), ids, values)
}

// orEmpty prepares an aggregate for the right of a left join, and returns its results after it.
func orEmpty(p *logical.Builder, aggregate *logical.Aggregate) (logical.Node, []*expr.Expr) {
	marked, found := p.Define(aggregate, expr.Bool(true))
	values := p.Refs(aggregate.Defines)
	for i, c := range aggregate.Calls {
		if empty := c.Func.OnEmpty(); !empty.IsNull() {
			values[i] = p.Choose(found, values[i], expr.Const(c.Func.Result, empty))
		}
	}
	return marked, values
}

func notNull(e *expr.Expr) *expr.Expr { return expr.Not(expr.IsNull(e)) }
