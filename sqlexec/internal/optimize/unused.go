package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// dropUnused drops the computed columns that nothing reads, and the joins that add only such columns
// and neither repeat nor drop a row. A query of a wide view has many of both.
func dropUnused(_ context.Context, p *logical.Plan) {
	live := logical.SetOf(p.Output...)
	var visit func(logical.Node) logical.Node
	visit = func(node logical.Node) logical.Node {
		if n, ok := node.(*logical.Join); ok && isUnused(n, live) {
			return visit(n.Sides[0])
		}
		if n, ok := node.(*logical.Extend); ok {
			var kept []int
			for i, id := range n.Defines {
				if live[id] {
					kept = append(kept, i)
				}
			}
			if kept == nil {
				return visit(n.Input)
			}
			n.Defines, n.Exprs = lists.Pick(n.Defines, kept), lists.Pick(n.Exprs, kept)
		}
		live.Add(logical.Reads(node)...)
		live.AddUsed(logical.Exprs(node)...)
		return logical.MapInputs(node, visit)
	}
	for _, tree := range slices.Backward(p.Trees()) {
		*tree = visit(*tree)
	}
}

// isUnused holds for a left join to groups by all of their keys.
func isUnused(n *logical.Join, live logical.Set) bool {
	groups := aggregationAtop(n.Sides[1])
	if n.Kind != logical.Left || groups == nil {
		return false
	}
	left, right, matched := logical.Columns(n.Sides[0]), logical.Columns(n.Sides[1]), logical.Set{}
	for _, condition := range n.Conditions {
		if eq, ok := logical.EqualityAcross(condition, left.Owns, right.Owns); ok && eq.Right.Op == expr.OpColumn {
			matched.Add(eq.Right.Index)
		}
	}
	return !slices.ContainsFunc(right.Sorted(), live.Has) && !slices.ContainsFunc(groups.Keys, func(id int) bool { return !matched[id] })
}
