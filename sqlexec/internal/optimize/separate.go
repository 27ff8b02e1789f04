package optimize

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A separator rewrites a correlated relation to give its rows for all values of the outer columns at
// once, with a copy of those columns. The copies come from an equality with an inner expression
// where there is one, and else from the distinct values on the outer side.
type separator struct {
	*logical.Builder
	outerRel logical.Node
	outer    []int
	isOuter  logical.Set
	shared   *logical.Shared // outerRel, once its distinct values are needed
}

// separate returns the two sides of a plain join, the copies on its right, and the conditions that link them.
func separate(b *logical.Builder, left, right logical.Node) (newLeft, newRight logical.Node, copies []int, links []*expr.Expr) {
	left = hoistOuterOperands(b, left, right)
	s := &separator{Builder: b, outerRel: left, isOuter: logical.Free(right)}
	s.outer = s.isOuter.Sorted()
	if right, copies = s.push(right); s.shared == nil {
		return left, right, copies, s.Pairwise("=", s.outer, copies)
	}
	return s.shared.InPlace(), right, copies, s.Pairwise("is not distinct from", s.outer, copies)
}

// hoistOuterOperands computes on the left the sides of equalities that use only its columns, such as
// a cast, so that they too can stand for a column.
func hoistOuterOperands(p *logical.Builder, left, right logical.Node) logical.Node {
	outer := logical.Free(right)
	hoisted := expr.Index{}
	logical.Walk(right, func(n logical.Node) {
		r, ok := n.(*logical.Filter)
		if !ok {
			return
		}
		for i, e := range r.Conjuncts {
			eq, ok := logical.EqualityAcross(e, outer.Owns, func(e *expr.Expr) bool { return !outer.Touches(e) })
			if !ok || eq.NotDistinct || eq.Left.Op == expr.OpColumn || eq.Left.MayFail() {
				continue
			}
			id, found := hoisted.Find(eq.Left)
			if !found {
				var column *expr.Expr
				left, column = p.Define(left, eq.Left)
				id = column.Index
				hoisted.Put(eq.Left, id)
			}
			r.Conjuncts[i] = p.Call("=", p.Ref(id), eq.Right)
		}
	})
	return left
}

func (s *separator) isCorrelated(r logical.Node) bool {
	return logical.Contains(r, func(r logical.Node) bool { return slices.ContainsFunc(logical.Exprs(r), s.isOuter.Touches) })
}

// values returns the distinct values of the outer columns.
func (s *separator) values() (logical.Node, []int) {
	if s.shared == nil {
		s.shared = s.Share(s.outerRel)
	}
	copies := s.Copies(s.outer)
	use := &logical.Use{Shared: s.shared, Follows: true, Defines: copies, Sources: s.outer}
	return logical.Distinct(use, copies), copies
}

// asOuter returns the copies in the types of the outer columns. A copy that does not fit equals no
// outer value, so what becomes of it does not matter.
func (s *separator) asOuter(copies []int) []*expr.Expr {
	values := s.Refs(copies)
	for i, id := range s.outer {
		values[i] = s.Must(s.Expr.TryCast(values[i], s.Ref(id).Type))
	}
	return values
}

func (s *separator) renaming(copies []int) logical.Substitution {
	return logical.Substitute(s.outer, s.asOuter(copies))
}

func (s *separator) push(node logical.Node) (logical.Node, []int) {
	if !s.isCorrelated(node) || !s.OK() {
		values, copies := s.values()
		return logical.Joined(logical.Inner, node, values), copies
	}
	switch n := node.(type) {
	case *logical.Join:
		return s.pushJoin(n)
	case *logical.Union:
		return s.pushUnion(n)
	case *logical.Limit:
		return s.pushLimit(n)
	case *logical.Recursive:
		s.Fail(errs.Unsupportedf("a recursive query that refers to an enclosing one"))
		return s.values()
	case *logical.Filter:
		if equated, copies := s.equate(n); equated != nil {
			return equated, copies
		}
	}
	var copies []int
	input := logical.Inputs(node)[0]
	*input, copies = s.push(*input)
	logical.MapExprs(node, s.renaming(copies).Apply)
	switch n := node.(type) {
	case *logical.Window:
		n.PartitionBy = slices.Concat(n.PartitionBy, copies)
	case *logical.Aggregate:
		if n.Always != nil {
			s.Fail(errs.Unsupportedf("a grand total of grouping sets in a correlated subquery"))
		}
		if len(n.Keys) == 0 {
			return s.pushGlobal(n, copies)
		}
		n.Keys = slices.Concat(n.Keys, copies)
	}
	return node, copies
}

// equate takes the copies from a filter's equalities, if they cover all the outer columns.
func (s *separator) equate(r *logical.Filter) (logical.Node, []int) {
	if s.isCorrelated(r.Input) {
		return nil, nil
	}
	isOuterColumn := func(e *expr.Expr) bool { return e.Op == expr.OpColumn && s.isOuter[e.Index] }
	isInner := func(e *expr.Expr) bool { return !s.isOuter.Touches(e) }
	inner := logical.Substitution{}
	var plain, correlated []*expr.Expr
	for _, e := range r.Conjuncts {
		eq, ok := logical.EqualityAcross(e, isOuterColumn, isInner)
		switch {
		case isInner(e):
			plain = append(plain, e)
		case ok && !eq.NotDistinct && inner[eq.Left.Index] == nil && standsFor(eq.Right.Type, eq.Left.Type):
			inner[eq.Left.Index] = eq.Right
		default:
			correlated = append(correlated, e)
		}
	}
	if len(inner) < len(s.outer) {
		return nil, nil
	}
	values := lists.Map(s.outer, func(id int) *expr.Expr { return inner[id] })
	copies := lists.Map(values, s.Holder)
	tests := lists.Map(s.Refs(copies), func(c *expr.Expr) *expr.Expr {
		if c.Type.Storage() == page.StoreFloat {
			return s.Call("=", c, c) // NaN equals nothing
		}
		return notNull(c)
	})
	tests = append(tests, lists.Map(correlated, s.renaming(copies).Apply)...)
	return logical.Filtered(logical.Extended(logical.Filtered(r.Input, plain...), copies, values), tests...), copies
}

// standsFor reports whether a value of one type converts to the other exactly or not at all.
func standsFor(inner, outer *page.Type) bool {
	return !outer.IsNested() && (inner.Equal(outer) || inner.Storage() == outer.Storage() && inner.Scale == outer.Scale &&
		(outer.IsInteger() || outer.Kind == page.Decimal || outer.Kind == page.Varchar && outer.Precision == 0))
}

func (s *separator) pushGlobal(r *logical.Aggregate, copies []int) (logical.Node, []int) {
	ids := r.Defines
	r.Keys, r.Defines = copies, s.Copies(ids)
	grouped, results := orEmpty(s.Builder, r)
	values, outer := s.values()
	return logical.Extended(logical.Joined(logical.Left, values, grouped, s.Pairwise("is not distinct from", outer, copies)...), ids, results), outer
}

func (s *separator) pushLimit(r *logical.Limit) (logical.Node, []int) {
	input, keys := r.Input, []order.Key(nil)
	if sort, ok := input.(*logical.Sort); ok {
		input, keys = sort.Input, sort.Keys
	}
	input, copies := s.push(input)
	return s.Numbered(input, "row_number", copies, keys, r.Offset, r.Count), copies
}

func (s *separator) pushUnion(r *logical.Union) (logical.Node, []int) {
	for i := range r.Branches {
		input, own := s.push(r.Branches[i])
		copies := s.Copies(s.outer)
		r.Branches[i], r.Sources[i] = logical.Extended(input, copies, s.asOuter(own)), slices.Concat(r.Sources[i], copies)
	}
	copies := s.Copies(s.outer)
	r.Defines = slices.Concat(r.Defines, copies)
	return r, copies
}

func (s *separator) pushJoin(r *logical.Join) (logical.Node, []int) {
	if r.Kind == logical.Inner && !r.Dependent && slices.ContainsFunc(r.Conditions, s.isOuter.Touches) {
		return s.push(logical.Filtered(logical.Joined(logical.Inner, r.Sides[0], r.Sides[1]), r.Conditions...))
	}
	var copies []int
	switch {
	case r.Kind != logical.Right && r.Kind != logical.Full && (r.Dependent || !s.isCorrelated(r.Sides[1])):
		r.Sides[0], copies = s.push(r.Sides[0])
		logical.RewriteAll(r.Sides[1], s.renaming(copies).Replace)
	case (r.Kind == logical.Inner || r.Kind == logical.Right) && !s.isCorrelated(r.Sides[0]):
		r.Sides[1], copies = s.push(r.Sides[1])
	default:
		return s.pushBothSides(r)
	}
	r.Conditions = lists.Map(r.Conditions, s.renaming(copies).Apply)
	return r, copies
}

func (s *separator) pushBothSides(r *logical.Join) (logical.Node, []int) {
	var left, right []int
	r.Sides[0], left = s.push(r.Sides[0])
	r.Sides[1], right = s.push(r.Sides[1])
	r.Conditions = slices.Concat(s.Pairwise("is not distinct from", left, right), lists.Map(r.Conditions, s.renaming(left).Apply))
	switch r.Kind {
	case logical.Right:
		return r, right
	case logical.Full:
		either := s.Pairwise("coalesce", left, right)
		copies := lists.Map(either, s.Holder)
		return logical.Extended(r, copies, either), copies
	}
	return r, left
}
