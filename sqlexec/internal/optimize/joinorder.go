package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

const (
	maxEnumerated = 12 // with more relations than this, the cheapest joins are made first
	maxInGraph    = 64 // the bits of a set
	buildCost     = 3  // of putting a row in a hash table, where looking one up costs 1
)

// orderJoins picks the order of inner joins.
func orderJoins(_ context.Context, p *logical.Plan) {
	e := newEstimator(p)
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node {
		if leaves, conditions := flatten(n); len(leaves) > 1 {
			return e.ordered(lists.Map(leaves, visit), conditions)
		}
		return logical.MapInputs(n, visit)
	}
	for _, tree := range p.Trees() {
		*tree = visit(*tree)
	}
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

func (p *estimator) ordered(leaves []logical.Node, conditions []*expr.Expr) logical.Node {
	for len(leaves) > maxInGraph {
		part, columns := takeConnected(&leaves, conditions)
		var inside []*expr.Expr
		inside, conditions = lists.Partition(conditions, func(e *expr.Expr) bool { return e.Deterministic() && columns.Covers(e) })
		leaves = slices.Insert(leaves, 0, p.ordered(part, inside))
	}
	g := newJoinGraph(p, leaves, conditions)
	trees := make([]*joinTree, len(leaves))
	for i, leaf := range leaves {
		trees[i] = &joinTree{set: 1 << i, near: g.neighbours[i], rows: p.rows(leaf)}
	}
	for len(trees) > maxEnumerated {
		trees = g.joinCheapest(trees)
	}
	for trees = g.enumerate(trees); len(trees) > 1; {
		trees = g.joinCheapest(trees)
	}
	return g.build(trees[0])
}

// takeConnected moves out as many relations as a graph holds, each linked to those before it if any is.
func takeConnected(leaves *[]logical.Node, conditions []*expr.Expr) (part []logical.Node, columns logical.Set) {
	columns, near := logical.Set{}, logical.Set{}
	own := lists.Map(*leaves, func(leaf logical.Node) []int { return logical.Columns(leaf).Sorted() })
	for range maxInGraph {
		i := max(slices.IndexFunc(own, func(ids []int) bool { return slices.ContainsFunc(ids, near.Has) }), 0)
		columns.Add(own[i]...)
		near.AddUsed(lists.Keep(conditions, logical.SetOf(own[i]...).Touches)...)
		part = append(part, (*leaves)[i])
		*leaves, own = slices.Delete(*leaves, i, i+1), slices.Delete(own, i, i+1)
	}
	return part, columns
}

// A joinTree is one way to join a set of relations. It is only costed, and touches no node.
type joinTree struct {
	set, near   relations // near are those that share a condition with the set
	left, right *joinTree // nil for one relation
	rows, cost  float64
}

func (g *joinGraph) join(left, right *joinTree, rows float64) joinTree {
	work := max(left.rows, right.rows) + buildCost*min(left.rows, right.rows) + rows
	if !g.isKeyed(left.set, right.set) {
		work += left.rows * right.rows
	}
	return joinTree{left.set | right.set, left.near | right.near, left, right, rows, left.cost + right.cost + work}
}

// joinCheapest joins the pair of trees that adds the least work. A product comes only when nothing is connected.
func (g *joinGraph) joinCheapest(trees []*joinTree) []*joinTree {
	var best joinTree
	least, linked := math.Inf(1), false
	for i, left := range trees {
		for _, right := range trees[i+1:] {
			links := left.near&right.set != 0 || slices.ContainsFunc(g.others, func(t term) bool { return t.joins(left.set, right.set) })
			if linked && !links {
				continue
			}
			tree := g.join(left, right, g.matches(left, right))
			if work := tree.cost - left.cost - right.cost; best.left == nil || links && !linked || work < least {
				best, least, linked = tree, work, links
			}
		}
	}
	trees[slices.Index(trees, best.left)] = &best
	return slices.DeleteFunc(trees, func(t *joinTree) bool { return t == best.right })
}

// enumerate returns the cheapest tree for each connected group of the given ones.
func (g *joinGraph) enumerate(trees []*joinTree) (groups []*joinTree) {
	best := make([]*joinTree, 1<<len(trees)) // by the subset of trees
	for i, tree := range trees {
		best[1<<i] = tree
	}
	for subset := 3; subset < len(best); subset++ {
		lowest := subset & -subset
		for part := (subset - 1) & subset; part > 0; part = (part - 1) & subset {
			left, right := best[part], best[subset^part]
			if part&lowest == 0 || left == nil || right == nil || left.near&right.set == 0 {
				continue
			}
			if known := best[subset]; known == nil {
				best[subset] = new(g.join(left, right, g.matches(left, right)))
			} else if left.cost+right.cost+known.rows < known.cost {
				if tree := g.join(left, right, known.rows); tree.cost < known.cost {
					*known = tree
				}
			}
		}
	}
	for subset, rest := len(best)-1, len(best)-1; rest > 0; subset-- { // a whole group comes before its parts
		if best[subset] != nil && subset&^rest == 0 {
			groups, rest = append(groups, best[subset]), rest&^subset
		}
	}
	slices.Reverse(groups)
	return groups
}

func (g *joinGraph) build(t *joinTree) logical.Node {
	if t.left == nil {
		return g.leaves[t.set.first()]
	}
	n := logical.Joined(logical.Inner, g.build(t.left), g.build(t.right), g.conditions(t.left.set, t.right.set)...)
	g.known[n] = t.rows
	return n
}

var mirroredKinds = map[logical.JoinKind]logical.JoinKind{
	logical.Inner: logical.Inner, logical.Left: logical.Right, logical.Right: logical.Left, logical.Full: logical.Full,
	logical.Semi: logical.RightSemi, logical.Anti: logical.RightAnti,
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
