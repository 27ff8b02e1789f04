package bind

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A subquery is a join that waits for its left side.
type subquery struct {
	join    *logical.Join
	results []int
}

func (b binder) postpone(kind logical.JoinKind, right logical.Node, results []int, conditions ...*expr.Expr) *logical.Join {
	j := logical.Joined(kind, logical.OneRow(), right, conditions...)
	j.Dependent = true
	if b.block != nil {
		b.block.subqueries = append(b.block.subqueries, &subquery{j, results})
	}
	return j
}

// attach joins input to the subqueries whose results the expressions use.
func (k *block) attach(input logical.Node, exprs ...*expr.Expr) logical.Node {
	var due []*subquery
	due, k.subqueries = k.usedBy(exprs)
	for _, s := range due {
		s.join.Sides[0] = input
		input = s.join
	}
	return input
}

// usedBy picks the subqueries that exprs use, also through one another. Each comes after those it uses.
func (k *block) usedBy(exprs []*expr.Expr) (used, rest []*subquery) {
	if len(k.subqueries) == 0 {
		return nil, nil
	}
	wanted := logical.Set{}
	wanted.AddUsed(exprs...)
	isWanted := func(s *subquery) bool {
		return slices.ContainsFunc(s.results, func(id int) bool { return wanted[id] })
	}
	for _, s := range slices.Backward(k.subqueries) {
		if isWanted(s) {
			wanted.Add(logical.Free(s.join).Sorted()...)
		}
	}
	return lists.Partition(k.subqueries, isWanted)
}

// confine keeps the scalar subqueries of exprs from failing for the rows that do not meet a condition.
func (k *block) confine(condition *expr.Expr, exprs ...*expr.Expr) {
	used, _ := k.usedBy(exprs)
	for _, s := range used {
		if s.join.Kind == logical.Single {
			s.join.Conditions = append(s.join.Conditions, condition)
		}
	}
}

// filter applies a condition, the parts of it without subqueries first.
func (k *block) filter(input logical.Node, predicate *expr.Expr) logical.Node {
	results := logical.Set{}
	for _, s := range k.subqueries {
		results.Add(s.results...)
	}
	later, first := lists.Partition(expr.Conjuncts(predicate), results.Touches)
	return logical.Filtered(k.attach(logical.Filtered(input, first...), later...), later...)
}

func (b binder) subquery(span syntax.Span, q *syntax.Query) relation {
	if b.block == nil {
		b.Fail(errs.Unsupportedf("a subquery in %s", b.clause))
	} else if len(b.block.subqueries) >= syntax.MaxDepth {
		b.Fail(errs.New(errs.Limit, "one query has more subqueries than the limit of %d", syntax.MaxDepth))
	}
	r := b.query(q, b.scope)
	b.at(span)
	return r
}

// valueOf returns a subquery's one column, or a ROW of several.
func (p *Pass) valueOf(r relation) *expr.Expr {
	if len(r.fields) == 1 {
		return r.fields[0].value
	}
	named := lists.Map(r.fields, func(f field) page.Field {
		if f.unnamed {
			return page.Field{Type: f.value.Type}
		}
		return page.Field{Name: f.name, Type: f.value.Type}
	})
	return p.Cast(p.Call("row", p.Refs(r.ids())...), page.RowOf(named...))
}

func (b binder) scalar(e *syntax.Subquery) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	right, result := r.node, r.fields[0].value
	if len(r.fields) > 1 {
		right, result = b.Define(right, b.valueOf(r))
	}
	kind := logical.Single
	if logical.IsOneRow(right) {
		kind = logical.Inner
	}
	b.postpone(kind, right, []int{result.Index})
	return result
}

func (b binder) mark(right logical.Node, conditions ...*expr.Expr) (*logical.Join, *expr.Expr) {
	mark := b.NewColumn(page.Of(page.Boolean), "found")
	j := b.postpone(logical.Mark, right, []int{mark.Index}, conditions...)
	j.Defines = []int{mark.Index}
	return j, mark
}

func (b binder) exists(e *syntax.Exists) *expr.Expr {
	_, mark := b.mark(b.subquery(e.Span, e.Query).node)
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
	rights = b.Refs(r.ids())
	if len(rights) == 1 {
		return []*expr.Expr{left}, rights
	}
	if left.Type.Kind != page.Row || len(left.Type.Fields) != len(rights) {
		b.invalid("the subquery has %d columns, but is compared with %s", len(rights), left.Type)
		return nil, nil
	}
	if left.IsCall("row") {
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
		tests[i] = b.Call("=", lefts[i], rights[i])
	}
	return expr.And(tests...)
}

// inSubquery is true if a row matches, else NULL if one might, else false. A filter needs only the
// first part, and the planner drops the joins of the rest.
func (b binder) inSubquery(e *syntax.Quantified, left *expr.Expr) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	correlated := len(logical.Free(r.node)) > 0
	if !correlated && len(r.fields) == 1 && !r.fields[0].value.Type.IsNested() {
		return b.inColumn(left, r)
	}
	if b.needSteady(left); correlated {
		_, matches := b.mark(r.node, b.allEqual(b.operandsOf(left, r)))
		again := b.subquery(e.Span, e.Query)
		_, might := b.mark(again.node, expr.IsNull(b.allEqual(b.operandsOf(left, again))))
		return expr.Or(matches, expr.And(might, logical.Unknown()))
	}
	shared := b.Share(r.node)
	use := func() (logical.Node, []*expr.Expr, []*expr.Expr) {
		used := b.useShared(shared, r.fields)
		lefts, rights := b.operandsOf(left, used)
		return used.node, lefts, rights
	}
	// A value that does not equal itself holds a NULL. Only pairs with one need to be compared in turn.
	holdsNull := func(values []*expr.Expr) *expr.Expr {
		return expr.Or(lists.Map(values, func(v *expr.Expr) *expr.Expr { return expr.IsNull(b.Call("=", v, v)) })...)
	}
	right, lefts, rights := use()
	_, matches := b.mark(right, b.allEqual(lefts, rights))
	right, lefts, rights = use()
	_, nullRight := b.mark(logical.Filtered(right, holdsNull(rights)), expr.IsNull(b.allEqual(lefts, rights)))
	right, lefts, rights = use()
	right, always := b.Define(right, expr.Bool(true))
	_, nullLeft := b.mark(right, b.Call("=", holdsNull(lefts), always), expr.IsNull(b.allEqual(lefts, rights)))
	return expr.Or(matches, expr.And(expr.Or(nullRight, nullLeft), logical.Unknown()))
}

// needSteady refuses an operand that would be computed more than once for a row, and could differ.
func (b binder) needSteady(operand *expr.Expr) {
	if !operand.Deterministic() {
		b.Fail(errs.Unsupportedf("comparing a random value with this kind of subquery (select the value first, in a subquery of FROM)"))
	}
}

// inColumn is IN over one uncorrelated scalar column, which a single join can answer.
func (b binder) inColumn(left *expr.Expr, r relation) *expr.Expr {
	sides := []*expr.Expr{left, r.fields[0].value}
	if eq, ok := logical.AsEquality(b.Call("=", sides...)); ok && logical.SetOf(r.ids()...).Owns(eq.Right) {
		sides = []*expr.Expr{eq.Left, eq.Right}
	} else {
		sides = b.Unify(sides...)
	}
	j, mark := b.mark(r.node)
	j.Conditions, j.NullAware = sides, true
	return mark
}

// againstExtremes answers a comparison with ANY or ALL from the least and greatest of the rows.
func (b binder) againstExtremes(e *syntax.Quantified, left *expr.Expr) *expr.Expr {
	r := b.subquery(e.Span, e.Query)
	input, value := b.Define(r.node, b.valueOf(r))
	if value.Type.IsNested() {
		b.Fail(errs.Unsupportedf("%s with ANY or ALL over %s", e.Op, value.Type))
	}
	summary := &logical.Aggregate{Input: input}
	least, greatest := b.AddCall(summary, "min", value.Index), b.AddCall(summary, "max", value.Index)
	rows, known := b.AddCall(summary, "count"), b.AddCall(summary, "count", value.Index)
	b.postpone(logical.Inner, summary, summary.Defines)
	var tests []*expr.Expr
	if e.Op == "=" || e.Op == "<>" || (e.Op[0] == '<') == e.All {
		tests = append(tests, b.Call(e.Op, left, least))
	}
	if e.Op == "=" || e.Op == "<>" || (e.Op[0] == '<') != e.All {
		tests = append(tests, b.Call(e.Op, left, greatest))
	}
	if len(tests) > 1 {
		b.needSteady(left)
	}
	empty, complete := b.Call("=", rows, expr.BigInt(0)), b.Call("=", rows, known)
	if e.All {
		return expr.Or(empty, expr.And(expr.And(tests...), expr.Or(complete, logical.Unknown())))
	}
	return expr.And(expr.Not(empty), expr.Or(expr.Or(tests...), expr.And(expr.Not(complete), logical.Unknown())))
}
