package plan

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

func (l *lowerer) join(r *logical.Join, needed func(int) bool, limit int64) lowered {
	sides := [2]logical.Set{logical.Columns(r.Sides[0]), logical.Columns(r.Sides[1])}
	if r.Kind == Mark && !needed(r.Defines[0]) || r.Kind == Single && !slices.ContainsFunc(sides[1].Sorted(), needed) {
		return l.lower(r.Sides[0], limit)
	}
	before := [2]*logical.Projection{l.Projection(sides[0]), l.Projection(sides[1])}
	n := &Join{Kind: r.Kind, NullAware: r.NullAware}
	var rest []*expr.Expr
	if r.NullAware {
		n.Keys = []JoinKey{{Left: before[0].Add(r.Conditions[0]), Right: before[1].Add(r.Conditions[1])}}
	} else {
		for _, condition := range r.Conditions {
			eq, isKey := logical.EqualityAcross(condition, sides[0].Owns, sides[1].Owns)
			if isKey {
				n.Keys = append(n.Keys, JoinKey{before[0].Add(eq.Left), before[1].Add(eq.Right), eq.NotDistinct})
			}
			if !isKey || eq.Partial {
				rest = append(rest, condition)
			}
		}
	}
	for _, key := range n.Keys {
		l.add(key.Left, key.Right)
	}
	n.Bounds = l.bounds(rest, sides, before)
	l.addExprs(rest)
	left, right := l.lower(before[0].Over(r.Sides[0]), None), l.trimmed(before[1].Over(r.Sides[1]), None)
	leftAt, rightAt := logical.Positions(left.ids), logical.Positions(right.ids)
	for i, key := range n.Keys {
		n.Keys[i].Left, n.Keys[i].Right = leftAt(key.Left), rightAt(key.Right)
	}
	for i, bound := range n.Bounds {
		n.Bounds[i].Left, n.Bounds[i].Right = leftAt(bound.Left), rightAt(bound.Right)
	}
	all := slices.Concat(left.ids, right.ids, r.Defines)
	if n.Left, n.Right, n.Output = left.node, right.node, keptAt(all, needed); rest != nil {
		n.Filter = expr.And(logical.Placed(rest, all)...)
	}
	return lowered{n, lists.Keep(all, needed)}
}
