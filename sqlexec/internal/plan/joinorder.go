package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// maxReordered is the most relations that are ordered together. More keep their written order.
const maxReordered = 40

var mirroredKinds = map[JoinKind]JoinKind{Inner: Inner, Left: Right, Right: Left, Full: Full, Semi: RightSemi, Anti: RightAnti}

// orderJoins picks the order of inner joins, and builds each hash table from the smaller side.
func (p *Planner) orderJoins(r *rel) *rel {
	if r.op == opJoin && r.kind == Semi {
		if sunk := p.sinkSemiJoin(r); sunk != nil {
			return p.orderJoins(sunk)
		}
	}
	if r.op == opJoin && r.kind == Inner {
		if leaves, conditions := flatten(r); len(leaves) <= maxReordered {
			return p.joinGreedily(mapped(leaves, p.orderJoins), conditions)
		}
	}
	for i, input := range r.inputs {
		r.inputs[i] = p.orderJoins(input)
	}
	return p.smallerSideRight(r)
}

func (p *Planner) smallerSideRight(r *rel) *rel {
	if r.op != opJoin {
		return r
	}
	p.reduceLargeSide(r)
	if mirror, ok := mirroredKinds[r.kind]; ok && p.rows(r.inputs[0]) < p.rows(r.inputs[1]) {
		r.kind = mirror
		slices.Reverse(r.inputs)
	}
	return r
}

// sinkSemiJoin moves a selective semi join onto the side of an inner join that it tests, or returns nil.
func (p *Planner) sinkSemiJoin(semi *rel) *rel {
	below, right := semi.inputs[0], semi.inputs[1]
	if below.op != opExtend && (below.op != opJoin || below.kind != Inner) {
		return nil
	}
	condition := expr.And(semi.exprs...)
	for i, side := range below.inputs {
		columns := side.columns()
		maps.Copy(columns, right.columns())
		if !columns.covers(condition) || !condition.Deterministic() || condition.MayFail() {
			continue
		}
		if sunk := join(Semi, side, right, condition); below.op == opExtend || p.rows(sunk) < p.rows(side)/2 {
			below.inputs[i], below.estimate = sunk, 0
			return below
		}
	}
	return nil
}

func flatten(r *rel) (leaves []*rel, conditions []*expr.Expr) {
	if r.op != opJoin || r.kind != Inner {
		return []*rel{r}, nil
	}
	leaves, conditions = flatten(r.inputs[0])
	moreLeaves, moreConditions := flatten(r.inputs[1])
	return append(leaves, moreLeaves...), append(append(conditions, moreConditions...), r.exprs...)
}

// A joinGraph tracks, as bits, which of the relations being joined each tree and condition spans.
type joinGraph struct {
	*Planner
	leafOf     map[int]uint64
	trees      []joinTree
	conditions []joinEdge
}

type joinTree struct {
	rel    *rel
	leaves uint64
}

type joinEdge struct {
	condition *expr.Expr
	leaves    uint64
}

func (g *joinGraph) leavesOf(e *expr.Expr) (leaves uint64) {
	for _, id := range e.Columns() {
		leaves |= g.leafOf[id]
	}
	return leaves
}

// joinGreedily joins the cheapest pair until one tree is left.
func (p *Planner) joinGreedily(leaves []*rel, conditions []*expr.Expr) *rel {
	g := &joinGraph{Planner: p, leafOf: map[int]uint64{}}
	for i, leaf := range leaves {
		g.trees = append(g.trees, joinTree{leaf, 1 << i})
		for id := range leaf.columns() {
			g.leafOf[id] = 1 << i
		}
	}
	for _, condition := range conditions {
		edge := joinEdge{condition, g.leavesOf(condition)}
		if !condition.Deterministic() {
			edge.leaves = 1<<len(leaves) - 1
		}
		g.conditions = append(g.conditions, edge)
	}
	for len(g.trees) > 1 {
		i, j := g.cheapestPair()
		left, right := g.trees[i], g.trees[j]
		var used []*expr.Expr
		used, g.conditions = g.within(left.leaves | right.leaves)
		g.trees[i] = joinTree{p.smallerSideRight(join(Inner, left.rel, right.rel, used...)), left.leaves | right.leaves}
		g.trees = slices.Delete(g.trees, j, j+1)
	}
	return g.trees[0].rel
}

// within returns the conditions that need no other leaves, and the rest.
func (g *joinGraph) within(leaves uint64) ([]*expr.Expr, []joinEdge) {
	edges, rest := partition(g.conditions, func(e joinEdge) bool { return e.leaves&^leaves == 0 })
	return mapped(edges, func(e joinEdge) *expr.Expr { return e.condition }), rest
}

func (g *joinGraph) cheapestPair() (first, second int) {
	const crossPenalty = 1e30 // a product comes only when nothing is connected
	first, second = 0, 1
	least := math.Inf(1)
	for i, left := range g.trees {
		for j := i + 1; j < len(g.trees); j++ {
			right := g.trees[j]
			conditions, _ := g.within(left.leaves | right.leaves)
			l, r := g.rows(left.rel), g.rows(right.rel)
			pairs, keyed := g.matchingPairs(l, r, conditions, g.owner(left), g.owner(right))
			cost := pairs + min(l, r)
			if !keyed {
				cost += l * r
			}
			if len(conditions) == 0 {
				cost *= crossPenalty
			}
			if cost < least {
				first, second, least = i, j, cost
			}
		}
	}
	return first, second
}

func (g *joinGraph) owner(t joinTree) func(*expr.Expr) bool {
	return func(e *expr.Expr) bool {
		leaves := g.leavesOf(e)
		return leaves != 0 && leaves&^t.leaves == 0
	}
}
