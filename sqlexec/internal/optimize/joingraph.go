package optimize

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// A relations is a set of the relations that are being joined, a bit for each.
type relations uint64

func (s relations) count() int { return bits.OnesCount64(uint64(s)) }

func (s relations) first() int { return bits.TrailingZeros64(uint64(s)) }

// A joinGraph is some relations and the conditions of their inner joins, in no order.
type joinGraph struct {
	*estimator
	leaves     []logical.Node
	leafOf     map[int]relations
	classes    [][]term // each has operands that are all equal
	others     []term   // the remaining conditions
	neighbours []relations
}

// A term is an expression, and the relations that it reads.
type term struct {
	*expr.Expr
	reads  relations
	values column  // of an operand
	share  float64 // of the rows that pass a condition
}

func newJoinGraph(e *estimator, leaves []logical.Node, conditions []*expr.Expr) *joinGraph {
	g := &joinGraph{estimator: e, leaves: leaves, leafOf: map[int]relations{}, neighbours: make([]relations, len(leaves))}
	for i, leaf := range leaves {
		e.rows(leaf)
		for id := range logical.Columns(leaf) {
			g.leafOf[id] = 1 << i
		}
	}
	for _, condition := range conditions {
		if eq, ok := logical.AsEquality(condition); ok && g.isTransitive(eq) {
			g.equate(eq.Left, eq.Right)
			continue
		}
		t := term{Expr: condition, reads: g.reads(condition), share: e.share([]*expr.Expr{condition}, nil)}
		if !condition.Deterministic() || t.reads.count() < 2 {
			t.reads = g.all()
		}
		if g.others = append(g.others, t); t.reads.count() == 2 {
			g.link(t.reads)
		}
	}
	g.classes = lists.Keep(g.classes, func(class []term) bool { return class != nil })
	for _, class := range g.classes {
		// The largest relation comes first: a join on its column lets its scan skip the most.
		slices.SortStableFunc(class, func(a, b term) int { return cmp.Compare(g.leafRows(b), g.leafRows(a)) })
		g.link(readsOf(class))
	}
	return g
}

func (g *joinGraph) all() relations { return 1<<len(g.leaves) - 1 }

func (g *joinGraph) leafRows(t term) float64 { return g.rows(g.leaves[t.reads.first()]) }

func (g *joinGraph) reads(e *expr.Expr) (set relations) {
	for _, id := range e.Columns() {
		set |= g.leafOf[id]
	}
	return set
}

func readsOf(terms []term) (set relations) {
	for _, t := range terms {
		set |= t.reads
	}
	return set
}

func (g *joinGraph) link(set relations) {
	for rest := set; rest != 0; rest &= rest - 1 {
		g.neighbours[rest.first()] |= set
	}
}

// isTransitive reports whether any operand that equals one side equals the other too.
func (g *joinGraph) isTransitive(eq logical.Equality) bool {
	left, right := g.reads(eq.Left), g.reads(eq.Right)
	return left.count() == 1 && right.count() == 1 && left != right && !eq.NotDistinct && !eq.Left.Type.IsNested() &&
		(eq.Left.Type.Equal(eq.Right.Type) || interchangeable(eq.Left.Type, eq.Right.Type))
}

// equate puts two operands, and all that equal either, in one class.
func (g *joinGraph) equate(operands ...*expr.Expr) {
	var at [2]int
	for i, e := range operands {
		at[i] = slices.IndexFunc(g.classes, func(class []term) bool {
			return slices.ContainsFunc(class, func(t term) bool { return expr.Equal(t.Expr, e) })
		})
		if at[i] < 0 {
			t := term{Expr: e, reads: g.reads(e)}
			t.values = g.valuesOf(e, g.leafRows(t))
			at[i], g.classes = len(g.classes), append(g.classes, []term{t})
		}
	}
	if at[0] != at[1] {
		g.classes[at[0]], g.classes[at[1]] = append(g.classes[at[0]], g.classes[at[1]]...), nil
	}
}

// joins reports whether a condition is due when two sets of relations meet.
func (t term) joins(left, right relations) bool {
	return t.reads&^(left|right) == 0 && t.reads&left != 0 && t.reads&right != 0
}

// conditions returns those of the join of two sets.
func (g *joinGraph) conditions(left, right relations) (conditions []*expr.Expr) {
	for _, class := range g.classes {
		if l, r := unsettled(class, left), unsettled(class, right); l != nil && r != nil {
			for _, t := range l {
				conditions = append(conditions, g.Call("=", t.Expr, r[0].Expr))
			}
			for _, t := range r[1:] {
				conditions = append(conditions, g.Call("=", l[0].Expr, t.Expr))
			}
		}
	}
	for _, t := range g.others {
		if t.joins(left, right) {
			conditions = append(conditions, t.Expr)
		}
	}
	return conditions
}

// unsettled returns the operands in a set that a join must compare. One stands for all, once an
// earlier join has compared them.
func unsettled(class []term, set relations) []term {
	terms := lists.Keep(class, func(t term) bool { return t.reads&set != 0 })
	if readsOf(terms).count() > 1 {
		return terms[:1]
	}
	return terms
}

// fewest describes the values that are left of a class's operands in a set, once they have been compared.
func fewest(class []term, set relations, rows float64) (c column, found bool) {
	for _, t := range class {
		if t.reads&set != 0 && (!found || t.values.distinct < c.distinct) {
			c, found = t.values, true
		}
	}
	c.distinct = min(c.distinct, rows)
	return c, found
}

// matches estimates the rows of the join of two trees.
func (g *joinGraph) matches(left, right *joinTree) float64 {
	var keys []keyPair
	for _, class := range g.classes {
		if l, ok := fewest(class, left.set, left.rows); ok {
			if r, ok := fewest(class, right.set, right.rows); ok {
				keys = append(keys, keyPair{l, r})
			}
		}
	}
	rows := left.rows * right.rows
	for _, t := range g.others {
		if !t.joins(left.set, right.set) {
			continue
		}
		if eq, ok := g.keyOf(t, left.set, right.set); ok {
			keys = append(keys, keyPair{g.valuesOf(eq.Left, left.rows), g.valuesOf(eq.Right, right.rows)})
		} else {
			rows *= t.share
		}
	}
	return min(max(rows*matchingShare(keys), 1), math.MaxFloat32)
}

func (g *joinGraph) keyOf(t term, left, right relations) (logical.Equality, bool) {
	in := func(set relations) func(*expr.Expr) bool {
		return func(e *expr.Expr) bool { return g.reads(e) != 0 && g.reads(e)&^set == 0 }
	}
	return logical.EqualityAcross(t.Expr, in(left), in(right))
}

// isKeyed reports whether a hash table can join two sets.
func (g *joinGraph) isKeyed(left, right relations) bool {
	return slices.ContainsFunc(g.classes, func(class []term) bool {
		set := readsOf(class)
		return set&left != 0 && set&right != 0
	}) || slices.ContainsFunc(g.others, func(t term) bool {
		if !t.joins(left, right) {
			return false
		}
		_, keyed := g.keyOf(t, left, right)
		return keyed
	})
}
