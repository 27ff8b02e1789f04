package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

const (
	maxSplitBranches = 8
	leastSplitRows   = 100 // on each side; with fewer, trying every pair is as quick
)

// splitOrJoins turns a join on "a = b OR c = d", which has no key to hash, into joins that have one each.
func splitOrJoins(_ context.Context, p *logical.Plan) {
	sizes := newEstimator(p)
	bottomUp(p, func(n *logical.Join) logical.Node {
		if n.NullAware || !slices.Contains([]logical.JoinKind{logical.Inner, logical.Semi, logical.Anti, logical.Mark}, n.Kind) ||
			!slices.ContainsFunc(n.Conditions, func(e *expr.Expr) bool { return e.Op == expr.OpOr }) {
			return n
		}
		sides := [2]logical.Set{logical.Columns(n.Sides[0]), logical.Columns(n.Sides[1])}
		hasKey := func(e *expr.Expr) bool {
			return slices.ContainsFunc(expr.Conjuncts(e), func(e *expr.Expr) bool {
				_, ok := logical.EqualityAcross(e, sides[0].Owns, sides[1].Owns)
				return ok && !e.MayFail()
			})
		}
		at := slices.IndexFunc(n.Conditions, func(e *expr.Expr) bool {
			return e.Op == expr.OpOr && len(e.Args) <= maxSplitBranches && !slices.ContainsFunc(e.Args, func(branch *expr.Expr) bool { return !hasKey(branch) })
		})
		if all := expr.And(n.Conditions...); at < 0 || hasKey(all) || !all.Deterministic() || logical.ReadsOuterRound(n) ||
			min(sizes.rows(n.Sides[0]), sizes.rows(n.Sides[1])) < leastSplitRows {
			return n
		}
		if n.Kind != logical.Inner {
			return splitTest(p.Builder, n, at, sides[1].Sorted())
		}
		return splitJoin(p.Builder, n, at, [2][]int{sides[0].Sorted(), sides[1].Sorted()})
	})
}

// splitJoin yields a pair from the first branch that it passes.
func splitJoin(b *logical.Builder, n *logical.Join, at int, columns [2][]int) logical.Node {
	shared := [2]*logical.Shared{b.Share(n.Sides[0]), b.Share(n.Sides[1])}
	union := &logical.Union{Defines: slices.Concat(columns[:]...)}
	others := slices.Delete(slices.Clone(n.Conditions), at, at+1)
	for _, branch := range n.Conditions[at].Args {
		use := func(side int) *logical.Use {
			return &logical.Use{Shared: shared[side], Sources: columns[side], Defines: b.Copies(columns[side])}
		}
		left, right := use(0), use(1)
		copies := slices.Concat(left.Defines, right.Defines)
		conditions := lists.Map(slices.Concat([]*expr.Expr{branch}, others), logical.Substitute(union.Defines, b.Refs(copies)).Apply)
		union.Branches, union.Sources = append(union.Branches, logical.Joined(logical.Inner, left, right, conditions...)), append(union.Sources, copies)
		others = append(others, expr.Not(b.Call("coalesce", branch, expr.Bool(false))))
	}
	return union
}

// splitTest asks of each branch in turn whether a left row has a match.
func splitTest(b *logical.Builder, n *logical.Join, at int, right []int) logical.Node {
	marked, shared := n.Sides[0], b.Share(n.Sides[1])
	found := expr.Or(lists.Map(n.Conditions[at].Args, func(branch *expr.Expr) *expr.Expr {
		use, mark := &logical.Use{Shared: shared, Sources: right, Defines: b.Copies(right)}, b.NewColumn(page.Of(page.Boolean), "found")
		conditions := slices.Replace(slices.Clone(n.Conditions), at, at+1, branch)
		join := logical.Joined(logical.Mark, marked, use, lists.Map(conditions, logical.Substitute(right, b.Refs(use.Defines)).Apply)...)
		marked, join.Defines = join, []int{mark.Index}
		return mark
	})...)
	switch n.Kind {
	case logical.Semi:
		return logical.Filtered(marked, found)
	case logical.Anti:
		return logical.Filtered(marked, expr.Not(found))
	}
	return logical.Extended(marked, n.Defines, []*expr.Expr{found})
}
