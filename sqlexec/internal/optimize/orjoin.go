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
		if n.NullAware || n.Kind == logical.Single || n.Kind == logical.RightSemi || n.Kind == logical.RightAnti ||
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
		if n.Kind == logical.Semi || n.Kind == logical.Anti || n.Kind == logical.Mark {
			return splitTest(p.Builder, n, at, p.Share(n.Sides[1]), sides[1].Sorted())
		}
		return splitJoin(p.Builder, n, at, [2][]int{sides[0].Sorted(), sides[1].Sorted()})
	})
}

// splitJoin yields a pair from the first branch that it passes, and then the rows that an outer join pads.
func splitJoin(b *logical.Builder, n *logical.Join, at int, columns [2][]int) logical.Node {
	shared := [2]*logical.Shared{b.Share(n.Sides[0]), b.Share(n.Sides[1])}
	use := func(side int) *logical.Use {
		return &logical.Use{Shared: shared[side], Sources: columns[side], Defines: b.Copies(columns[side])}
	}
	union := &logical.Union{Defines: slices.Concat(columns[:]...)}
	others := slices.Delete(slices.Clone(n.Conditions), at, at+1)
	for _, branch := range n.Conditions[at].Args {
		left, right := use(0), use(1)
		copies := slices.Concat(left.Defines, right.Defines)
		conditions := lists.Map(slices.Concat([]*expr.Expr{branch}, others), logical.Substitute(union.Defines, b.Refs(copies)).Apply)
		union.Branches, union.Sources = append(union.Branches, logical.Joined(logical.Inner, left, right, conditions...)), append(union.Sources, copies)
		others = append(others, expr.Not(b.Call("coalesce", branch, expr.Bool(false))))
	}
	for side, kind := range []logical.JoinKind{logical.Left, logical.Right} {
		if n.Kind != kind && n.Kind != logical.Full {
			continue
		}
		var copies [2][]int
		own, other := use(side), 1-side
		copies[side], copies[other] = own.Defines, b.Copies(columns[other])
		test := &logical.Join{Kind: logical.Anti, Sides: [2]logical.Node{own}, Conditions: lists.Map(n.Conditions, logical.Substitute(columns[side], b.Refs(own.Defines)).Apply)}
		nulls := lists.Map(expr.Types(b.Refs(columns[other])), expr.NullOf)
		union.Branches = append(union.Branches, logical.Extended(splitTest(b, test, at, shared[other], columns[other]), copies[other], nulls))
		union.Sources = append(union.Sources, slices.Concat(copies[:]...))
	}
	return union
}

// splitTest asks of each branch in turn whether a left row has a match in shared, which stands for the right side.
func splitTest(b *logical.Builder, n *logical.Join, at int, shared *logical.Shared, right []int) logical.Node {
	marked := n.Sides[0]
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
