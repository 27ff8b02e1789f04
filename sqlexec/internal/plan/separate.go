package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A separator rewrites a correlated relation to give its rows for all values of the outer columns at
// once, with a copy of those columns. The copies come from an equality with an inner expression
// where there is one, and else from the distinct values on the outer side.
type separator struct {
	*Planner
	outerRel *rel
	outer    []int
	isOuter  columnSet
	shared   *sharedRel // outerRel, once its distinct values are needed
}

// separate returns the two sides of a plain join, and the conditions that link them.
func (p *Planner) separate(left, right *rel) (newLeft, newRight *rel, links []*expr.Expr) {
	if len(right.free()) == 0 {
		return left, right, nil
	}
	return p.separateBelow(left, right, func(r *rel, _ []int) *rel { return r })
}

func (p *Planner) separateBelow(left, right *rel, top func(r *rel, copies []int) *rel) (newLeft, newRight *rel, links []*expr.Expr) {
	left = p.hoistOuterOperands(left, right)
	s := &separator{Planner: p, outerRel: left, isOuter: right.free()}
	s.outer = s.isOuter.sorted()
	right, copies := s.push(right)
	if s.shared == nil {
		return left, top(right, copies), s.pairwise("=", s.outer, copies)
	}
	return s.shared.inPlace(), top(right, copies), s.pairwise("is not distinct from", s.outer, copies)
}

// hoistOuterOperands computes on the left the sides of equalities that use only its columns, such as
// a cast, so that they too can stand for a column.
func (p *Planner) hoistOuterOperands(left, right *rel) *rel {
	outer := right.free()
	hoisted := exprMap{}
	right.walk(func(r *rel) {
		if r.op != opFilter {
			return
		}
		for i, e := range r.exprs {
			eq, ok := equalityAcross(e, outer.owns, func(e *expr.Expr) bool { return !outer.touches(e) })
			if !ok || eq.notDistinct || eq.left.Op == expr.OpColumn || eq.left.MayFail() {
				continue
			}
			id, found := hoisted.find(eq.left)
			if !found {
				var column *expr.Expr
				left, column = p.define(left, eq.left)
				id = column.Index
				hoisted.put(eq.left, id)
			}
			r.exprs[i] = p.call("=", p.ref(id), eq.right)
		}
	})
	return left
}

func (p *Planner) pairwise(op string, left, right []int) []*expr.Expr {
	tests := make([]*expr.Expr, len(left))
	for i := range left {
		tests[i] = p.call(op, p.ref(left[i]), p.ref(right[i]))
	}
	return tests
}

func (s *separator) isCorrelated(r *rel) bool {
	return r.contains(func(r *rel) bool { return slices.ContainsFunc(r.exprs, s.isOuter.touches) })
}

// values returns the distinct values of the outer columns.
func (s *separator) values() (*rel, []int) {
	if s.shared == nil {
		s.shared = s.share(s.outerRel)
	}
	copies := s.copies(s.outer)
	use := &rel{op: opShared, shared: s.shared, follows: true, defines: copies, sources: [][]int{s.outer}}
	return distinct(use, copies), copies
}

// asOuter returns the copies in the types of the outer columns. A copy that does not fit equals no
// outer value, so what becomes of it does not matter.
func (s *separator) asOuter(copies []int) []*expr.Expr {
	values := s.refs(copies)
	for i, id := range s.outer {
		values[i] = s.must(s.builder.TryCast(values[i], s.ref(id).Type))
	}
	return values
}

func (s *separator) renaming(copies []int) substitution {
	return substitutionOf(s.outer, s.asOuter(copies))
}

func (s *separator) push(r *rel) (*rel, []int) {
	if !s.isCorrelated(r) || !s.ok() {
		values, copies := s.values()
		return join(Inner, r, values), copies
	}
	switch r.op {
	case opJoin:
		return s.pushJoin(r)
	case opUnion:
		return s.pushUnion(r)
	case opLimit:
		return s.pushLimit(r)
	case opRecursive:
		s.fail(errs.Unsupportedf("a recursive query that refers to an enclosing one"))
		return s.values()
	case opFilter:
		if equated, copies := s.equate(r); equated != nil {
			return equated, copies
		}
	}
	var copies []int
	r.inputs[0], copies = s.push(r.input())
	r.exprs = mapped(r.exprs, s.renaming(copies).apply)
	if r.always != nil {
		s.fail(errs.Unsupportedf("a grand total of grouping sets in a correlated subquery"))
	}
	if r.op == opAggregate && len(r.keys) == 0 {
		return s.pushGlobal(r, copies)
	}
	if r.op == opAggregate || r.op == opWindow {
		r.keys = slices.Concat(r.keys, copies)
	}
	return r, copies
}

// equate takes the copies from a filter's equalities, if they cover all the outer columns.
func (s *separator) equate(r *rel) (*rel, []int) {
	if s.isCorrelated(r.input()) {
		return nil, nil
	}
	isOuterColumn := func(e *expr.Expr) bool { return e.Op == expr.OpColumn && s.isOuter[e.Index] }
	isInner := func(e *expr.Expr) bool { return !s.isOuter.touches(e) }
	inner := substitution{}
	var plain, correlated []*expr.Expr
	for _, e := range r.exprs {
		eq, ok := equalityAcross(e, isOuterColumn, isInner)
		switch {
		case isInner(e):
			plain = append(plain, e)
		case ok && !eq.notDistinct && inner[eq.left.Index] == nil && standsFor(eq.right.Type, eq.left.Type):
			inner[eq.left.Index] = eq.right
		default:
			correlated = append(correlated, e)
		}
	}
	if len(inner) < len(s.outer) {
		return nil, nil
	}
	values := mapped(s.outer, func(id int) *expr.Expr { return inner[id] })
	copies := s.holders(values)
	tests := mapped(s.refs(copies), func(c *expr.Expr) *expr.Expr {
		if isFloat(c.Type) {
			return s.call("=", c, c) // NaN equals nothing
		}
		return notNull(c)
	})
	tests = append(tests, mapped(correlated, s.renaming(copies).apply)...)
	return filter(extend(filter(r.input(), plain...), copies, values), tests...), copies
}

// standsFor reports whether a value of one type converts to the other exactly or not at all.
func standsFor(inner, outer *page.Type) bool {
	return !outer.IsNested() && (inner.Equal(outer) || sameStorage(inner, outer) &&
		(outer.IsInteger() || outer.Kind == page.Decimal || outer.Kind == page.Varchar && outer.Precision == 0))
}

func sameStorage(a, b *page.Type) bool { return a.Storage() == b.Storage() && a.Scale == b.Scale }

func (s *separator) pushGlobal(r *rel, copies []int) (*rel, []int) {
	ids := r.defines
	r.keys, r.defines = copies, s.copies(ids)
	grouped, results := s.orEmpty(r)
	values, outer := s.values()
	return extend(join(Left, values, grouped, s.pairwise("is not distinct from", outer, copies)...), ids, results), outer
}

func (s *separator) pushLimit(r *rel) (*rel, []int) {
	input, keys := r.input(), []order.Key(nil)
	if input.op == opSort {
		input, keys = input.input(), input.order
	}
	input, copies := s.push(input)
	return s.numbered(input, "row_number", copies, keys, r.offset, r.count), copies
}

func (s *separator) pushUnion(r *rel) (*rel, []int) {
	for i := range r.inputs {
		input, own := s.push(r.inputs[i])
		copies := s.copies(s.outer)
		r.inputs[i], r.sources[i] = extend(input, copies, s.asOuter(own)), slices.Concat(r.sources[i], copies)
	}
	copies := s.copies(s.outer)
	r.defines = slices.Concat(r.defines, copies)
	return r, copies
}

func (s *separator) pushJoin(r *rel) (*rel, []int) {
	if r.kind == Inner && !r.dependent && slices.ContainsFunc(r.exprs, s.isOuter.touches) {
		return s.push(filter(join(Inner, r.inputs[0], r.inputs[1]), r.exprs...))
	}
	var copies []int
	switch {
	case r.kind != Right && r.kind != Full && (r.dependent || !s.isCorrelated(r.inputs[1])):
		r.inputs[0], copies = s.push(r.inputs[0])
		r.inputs[1].rewriteAll(s.renaming(copies).replace)
	case (r.kind == Inner || r.kind == Right) && !s.isCorrelated(r.inputs[0]):
		r.inputs[1], copies = s.push(r.inputs[1])
	default:
		return s.pushBothSides(r)
	}
	r.exprs = mapped(r.exprs, s.renaming(copies).apply)
	return r, copies
}

func (s *separator) pushBothSides(r *rel) (*rel, []int) {
	var left, right []int
	r.inputs[0], left = s.push(r.inputs[0])
	r.inputs[1], right = s.push(r.inputs[1])
	r.exprs = slices.Concat(s.pairwise("is not distinct from", left, right), mapped(r.exprs, s.renaming(left).apply))
	switch r.kind {
	case Right:
		return r, right
	case Full:
		either := s.pairwise("coalesce", left, right)
		copies := s.holders(either)
		return extend(r, copies, either), copies
	}
	return r, left
}
