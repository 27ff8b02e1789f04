package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A subquery is a join that waits for its left side.
type subquery struct {
	join    *rel
	results []int
}

func (b binder) postpone(kind JoinKind, right *rel, results []int, conditions ...*expr.Expr) *rel {
	j := join(kind, oneRow(), right, conditions...)
	j.dependent = true
	if b.block != nil {
		b.block.subqueries = append(b.block.subqueries, &subquery{j, results})
	}
	return j
}

// attach joins input to the subqueries whose results the expressions use.
func (k *block) attach(input *rel, exprs ...*expr.Expr) *rel {
	var due []*subquery
	due, k.subqueries = k.usedBy(exprs)
	for _, s := range due {
		s.join.inputs[0] = input
		input = s.join
	}
	return input
}

// usedBy picks the subqueries that exprs use, also through one another. Each comes after those it uses.
func (k *block) usedBy(exprs []*expr.Expr) (used, rest []*subquery) {
	if len(k.subqueries) == 0 {
		return nil, nil
	}
	wanted := columnSet{}
	wanted.addUsed(exprs...)
	isWanted := func(s *subquery) bool {
		return slices.ContainsFunc(s.results, func(id int) bool { return wanted[id] })
	}
	for _, s := range slices.Backward(k.subqueries) {
		if isWanted(s) {
			wanted.add(s.join.free().sorted()...)
		}
	}
	return partition(k.subqueries, isWanted)
}

// filter applies a condition, the parts of it without subqueries first.
func (k *block) filter(input *rel, predicate *expr.Expr) *rel {
	results := columnSet{}
	for _, s := range k.subqueries {
		results.add(s.results...)
	}
	later, first := partition(expr.Conjuncts(predicate), results.touches)
	return filter(k.attach(filter(input, first...), later...), later...)
}

func (b binder) subquery(span syntax.Span, q *syntax.Query) relation {
	if b.block == nil {
		b.fail(errs.Unsupportedf("a subquery in %s", b.clause))
	} else if len(b.block.subqueries) >= syntax.MaxDepth {
		b.fail(errs.New(errs.Limit, "one query has more subqueries than the limit of %d", syntax.MaxDepth))
	}
	r := b.query(q, b.scope)
	b.at(span)
	return r
}

// valueOf returns a subquery's one column, or a ROW of several.
func (p *Planner) valueOf(r relation) *expr.Expr {
	if len(r.fields) == 1 {
		return r.fields[0].value
	}
	return p.call("row", p.refs(r.ids())...)
}

func (b binder) scalar(e *syntax.Subquery) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	right, result := r.rel, r.fields[0].value
	if len(r.fields) > 1 {
		right, result = b.define(right, b.valueOf(r))
	}
	kind := Single
	if right.isOneRow() {
		kind = Inner
	}
	b.postpone(kind, right, []int{result.Index})
	return result
}

func (b binder) mark(right *rel, conditions ...*expr.Expr) (*rel, *expr.Expr) {
	mark := b.newColumn(page.Of(page.Boolean), "found")
	j := b.postpone(Mark, right, []int{mark.Index}, conditions...)
	j.defines = []int{mark.Index}
	return j, mark
}

func (b binder) exists(e *syntax.Exists) *expr.Expr {
	_, mark := b.mark(b.subquery(e.Span, e.Query).rel)
	return mark
}

func (b binder) quantified(e *syntax.Quantified) *expr.Expr {
	left := b.expr(e.Left)
	switch {
	case e.Op == "=" && !e.All:
		return b.inSubquery(e, left)
	case e.Op == "<>" && e.All:
		return expr.Not(b.inSubquery(e, left))
	}
	return b.againstExtremes(e, left)
}

// operandsOf returns what IN compares: the fields of a row one by one, so that they can be hashed.
func (b binder) operandsOf(left *expr.Expr, r relation) (lefts, rights []*expr.Expr) {
	rights = b.refs(r.ids())
	if len(rights) == 1 {
		return []*expr.Expr{left}, rights
	}
	if left.Type.Kind != page.Row || len(left.Type.Fields) != len(rights) {
		b.invalid("the subquery has %d columns, but is compared with %s", len(rights), left.Type)
		return nil, nil
	}
	if isCall(left, "row") {
		return left.Args, rights
	}
	for i := range rights {
		lefts = append(lefts, expr.FieldAt(left, i))
	}
	return lefts, rights
}

func (b binder) allEqual(lefts, rights []*expr.Expr) *expr.Expr {
	tests := make([]*expr.Expr, len(lefts))
	for i := range lefts {
		tests[i] = b.call("=", lefts[i], rights[i])
	}
	return expr.And(tests...)
}

// inSubquery is true if a row matches, else NULL if one might, else false. A filter needs only the
// first part, and the planner drops the joins of the rest.
func (b binder) inSubquery(e *syntax.Quantified, left *expr.Expr) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	if len(r.rel.free()) > 0 {
		_, matches := b.mark(r.rel, b.allEqual(b.operandsOf(left, r)))
		again := b.subquery(e.Span, e.Query)
		_, might := b.mark(again.rel, expr.IsNull(b.allEqual(b.operandsOf(left, again))))
		return expr.Or(matches, expr.And(might, unknown()))
	}
	if len(r.fields) == 1 && !r.fields[0].value.Type.IsNested() {
		return b.inColumn(left, r)
	}
	shared := b.share(r.rel)
	use := func() (*rel, []*expr.Expr, []*expr.Expr) {
		used := b.useShared(shared, r.fields)
		lefts, rights := b.operandsOf(left, used)
		return used.rel, lefts, rights
	}
	// A value that does not equal itself holds a NULL. Only pairs with one need to be compared in turn.
	holdsNull := func(values []*expr.Expr) *expr.Expr {
		return expr.Or(mapped(values, func(v *expr.Expr) *expr.Expr { return expr.IsNull(b.call("=", v, v)) })...)
	}
	right, lefts, rights := use()
	_, matches := b.mark(right, b.allEqual(lefts, rights))
	right, lefts, rights = use()
	_, nullRight := b.mark(filter(right, holdsNull(rights)), expr.IsNull(b.allEqual(lefts, rights)))
	right, lefts, rights = use()
	right, always := b.define(right, expr.Bool(true))
	_, nullLeft := b.mark(right, b.call("=", holdsNull(lefts), always), expr.IsNull(b.allEqual(lefts, rights)))
	return expr.Or(matches, expr.And(expr.Or(nullRight, nullLeft), unknown()))
}

// inColumn is IN over one uncorrelated scalar column, which a single join can answer.
func (b binder) inColumn(left *expr.Expr, r relation) *expr.Expr {
	sides := []*expr.Expr{left, r.fields[0].value}
	if eq, ok := asEquality(b.call("=", sides...)); ok && setOf(r.ids()...).owns(eq.right) {
		sides = []*expr.Expr{eq.left, eq.right}
	} else {
		sides = b.unify(sides...)
	}
	j, mark := b.mark(r.rel)
	j.exprs, j.nullAware = sides, true
	return mark
}

// againstExtremes answers a comparison with ANY or ALL from the least and greatest of the rows.
func (b binder) againstExtremes(e *syntax.Quantified, left *expr.Expr) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	input, value := b.define(r.rel, b.valueOf(r))
	if value.Type.IsNested() {
		b.fail(errs.Unsupportedf("%s with ANY or ALL over %s", e.Op, value.Type))
	}
	summary := over(input, rel{op: opAggregate})
	least, greatest := b.addAggregate(summary, "min", value), b.addAggregate(summary, "max", value)
	rows, known := b.addAggregate(summary, "count"), b.addAggregate(summary, "count", value)
	b.postpone(Inner, summary, summary.defines)
	var tests []*expr.Expr
	if e.Op == "=" || e.Op == "<>" || (e.Op[0] == '<') == e.All {
		tests = append(tests, b.call(e.Op, left, least))
	}
	if e.Op == "=" || e.Op == "<>" || (e.Op[0] == '<') != e.All {
		tests = append(tests, b.call(e.Op, left, greatest))
	}
	empty, complete := b.call("=", rows, expr.BigInt(0)), b.call("=", rows, known)
	if e.All {
		return expr.Or(empty, expr.And(expr.And(tests...), expr.Or(complete, unknown())))
	}
	return expr.And(expr.Not(empty), expr.Or(expr.Or(tests...), expr.And(expr.Not(complete), unknown())))
}
