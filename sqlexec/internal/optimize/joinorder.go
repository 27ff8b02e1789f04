package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// maxReordered is the most relations that are ordered together. More keep their written order.
const maxReordered = 40

var mirroredKinds = map[logical.JoinKind]logical.JoinKind{logical.Inner: logical.Inner, logical.Left: logical.Right, logical.Right: logical.Left, logical.Full: logical.Full, logical.Semi: logical.RightSemi, logical.Anti: logical.RightAnti}

// orderJoins picks the order of inner joins.
func orderJoins(_ context.Context, p *logical.Plan) {
	e := newEstimator(p)
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node {
		if leaves, conditions := flatten(n); len(leaves) > 1 && len(leaves) <= maxReordered {
			return e.joinGreedily(lists.Map(leaves, visit), conditions)
		}
		return logical.MapInputs(n, visit)
	}
	for _, tree := range p.Trees() {
		*tree = visit(*tree)
	}
}

// buildSmallerSides puts the smaller side of each join on the right, where the hash table is built.
func buildSmallerSides(_ context.Context, p *logical.Plan) {
	e := newEstimator(p)
	each(p, func(n *logical.Join) {
		if mirror, ok := mirroredKinds[n.Kind]; ok && e.rows(n.Sides[0]) < e.rows(n.Sides[1]) {
			n.Kind = mirror
			slices.Reverse(n.Sides[:])
		}
	})
}

func flatten(node logical.Node) (leaves []logical.Node, conditions []*expr.Expr) {
	n, ok := node.(*logical.Join)
	if !ok || n.Kind != logical.Inner {
		return []logical.Node{node}, nil
	}
	leaves, conditions = flatten(n.Sides[0])
	moreLeaves, moreConditions := flatten(n.Sides[1])
	return append(leaves, moreLeaves...), append(append(conditions, moreConditions...), n.Conditions...)
}

// A joinGraph tracks, as bits, which of the relations being joined each tree and condition spans.
type joinGraph struct {
	*estimator
	leafOf     map[int]uint64
	trees      []joinTree
	conditions []joinEdge
}

type joinTree struct {
	rel    logical.Node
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
func (p *estimator) joinGreedily(leaves []logical.Node, conditions []*expr.Expr) logical.Node {
	g := &joinGraph{estimator: p, leafOf: map[int]uint64{}}
	for i, leaf := range leaves {
		g.trees = append(g.trees, joinTree{leaf, 1 << i})
		for id := range logical.Columns(leaf) {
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
		g.trees[i] = joinTree{logical.Joined(logical.Inner, left.rel, right.rel, used...), left.leaves | right.leaves}
		g.trees = slices.Delete(g.trees, j, j+1)
	}
	return g.trees[0].rel
}

// within returns the conditions that need no other leaves, and the rest.
func (g *joinGraph) within(leaves uint64) ([]*expr.Expr, []joinEdge) {
	edges, rest := lists.Partition(g.conditions, func(e joinEdge) bool { return e.leaves&^leaves == 0 })
	return lists.Map(edges, func(e joinEdge) *expr.Expr { return e.condition }), rest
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
