package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// decorrelate turns dependent joins into plain ones, the outermost first, so that the left side of
// each refers to nothing outside itself.
func (p *Planner) decorrelate(r *rel) *rel {
	if r.op == opJoin && r.dependent && p.ok() {
		r.dependent = false
		if len(r.inputs[1].free()) > 0 {
			d := dependentJoin{Planner: p, kind: r.kind, left: r.inputs[0], right: r.inputs[1], conditions: r.exprs, mark: r.defines}
			r = d.resolve()
		}
	}
	for i, input := range r.inputs {
		r.inputs[i] = p.decorrelate(input)
	}
	return r
}

// A dependentJoin is a join whose right side refers to its left.
type dependentJoin struct {
	*Planner
	kind        JoinKind
	left, right *rel
	conditions  []*expr.Expr
	mark        []int
	lifted      []*rel // extensions of right, top first, that now run after the join
}

func (d *dependentJoin) resolve() *rel {
	for len(d.right.free()) > 0 && d.peel() {
	}
	switch r := d.right; {
	case r.op == opValues && r.rows.Len == 1:
		return d.finishOneRow(d.left, r.defines, mapped(r.rows.Blocks, firstConstant))
	case r.op == opAggregate && len(r.keys) == 0 && len(r.free()) > 0:
		return d.globalAggregate()
	case r.op == opUnnest && r.input().isOneRow() && (d.kind == Inner || d.kind == Left && len(d.conditions) == 0):
		inner := dependentJoin{Planner: d.Planner, left: d.left, right: r.input()}
		r.kind, r.inputs[0] = d.kind, inner.resolve()
		return d.finish(filter(r, d.conditions...), notNull(d.ref(r.defines[len(r.defines)-1])))
	}
	left, right, links := d.separate(d.left, d.right)
	var matched *expr.Expr
	if len(d.lifted) > 0 && d.kind != Inner && d.kind != Mark {
		right, matched = d.define(right, expr.Bool(true))
	}
	joined := join(d.kind, left, right, slices.Concat(links, d.conditions)...)
	joined.defines = d.mark
	return d.finish(joined, matched)
}

func firstConstant(b *page.Block) *expr.Expr { return expr.Const(b.Type, b.Value(0)) }

// peel moves the top operator of the right side into the join or above it, if it can.
func (d *dependentJoin) peel() bool {
	r := d.right
	onlyExistence := d.kind == Mark && len(d.conditions) == 0
	switch {
	case r.op == opFilter:
		d.conditions = slices.Concat(r.exprs, d.conditions)
	case r.op == opExtend:
		definitions := substitutionOf(r.defines, r.exprs)
		if !definitions.canInline(expr.And(d.conditions...)) {
			return false
		}
		d.conditions = mapped(d.conditions, definitions.apply)
		d.lifted = append(d.lifted, r)
	case r.op == opSort:
	case r.op == opLimit && onlyExistence && r.offset == 0 && r.count != 0:
	case r.op == opAggregate && d.kind == Mark && len(r.calls) == 0 && len(r.keys) > 0 && r.always == nil:
	default:
		return false
	}
	d.right = r.input()
	return true
}

// finish applies the lifted extensions, which give NULL where an outer join found no match.
func (d *dependentJoin) finish(joined *rel, matched *expr.Expr) *rel {
	if d.kind == Mark {
		return joined
	}
	for _, r := range slices.Backward(d.lifted) {
		joined = extend(joined, r.defines, d.guarded(r.exprs, matched))
	}
	return joined
}

func (d *dependentJoin) guarded(exprs []*expr.Expr, matched *expr.Expr) []*expr.Expr {
	if d.kind == Inner || matched.IsTrue() {
		return exprs
	}
	return mapped(exprs, func(e *expr.Expr) *expr.Expr { return d.choose(matched, e, nullOf(e.Type)) })
}

// finishOneRow completes a join whose right side has one row for each row of joined, in which the
// columns ids have the given values.
func (d *dependentJoin) finishOneRow(joined *rel, ids []int, values []*expr.Expr) *rel {
	matched := substitutionOf(ids, values).apply(expr.And(d.conditions...))
	switch {
	case d.kind == Mark:
		return extend(joined, d.mark, []*expr.Expr{d.call("coalesce", matched, expr.Bool(false))})
	case d.kind == Inner:
		joined = filter(joined, matched)
	case !matched.IsTrue():
		joined, matched = d.define(joined, matched)
	}
	return d.finish(extend(joined, ids, d.guarded(values, matched)), matched)
}

// globalAggregate groups by the correlated columns. A left row without a group gets the results
// over no rows, such as a count of 0.
func (d *dependentJoin) globalAggregate() *rel {
	r := d.right
	ids := r.defines
	left, grouped, links := d.separateBelow(d.left, r.input(), func(input *rel, copies []int) *rel {
		r.inputs[0], r.keys, r.defines = input, unique(copies), d.copies(ids)
		return r
	})
	grouped, values := d.orEmpty(grouped)
	return d.finishOneRow(join(Left, left, grouped, links...), ids, values)
}

// orEmpty prepares an aggregate for the right of a left join, and returns its results after it.
func (p *Planner) orEmpty(aggregate *rel) (*rel, []*expr.Expr) {
	marked, found := p.define(aggregate, expr.Bool(true))
	values := p.refs(aggregate.defines)
	for i, c := range aggregate.calls {
		if empty := c.function.OnEmpty(); !empty.IsNull() {
			values[i] = p.choose(found, values[i], expr.Const(c.function.Result, empty))
		}
	}
	return marked, values
}
