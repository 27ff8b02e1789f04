package plan

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

func (l *lowerer) join(r *rel, needed func(int) bool, limit int64) lowered {
	sides := [2]columnSet{r.inputs[0].columns(), r.inputs[1].columns()}
	if r.kind == Mark && !needed(r.defines[0]) || r.kind == Single && !slices.ContainsFunc(sides[1].sorted(), needed) {
		return l.lower(r.inputs[0], limit)
	}
	before := [2]*projection{l.projection(sides[0]), l.projection(sides[1])}
	n := &Join{Kind: r.kind, NullAware: r.nullAware}
	var rest []*expr.Expr
	if r.nullAware {
		n.Keys = []JoinKey{{Left: before[0].add(r.exprs[0]), Right: before[1].add(r.exprs[1])}}
	} else {
		for _, condition := range r.exprs {
			eq, isKey := equalityAcross(condition, sides[0].owns, sides[1].owns)
			if isKey {
				n.Keys = append(n.Keys, JoinKey{before[0].add(eq.left), before[1].add(eq.right), eq.notDistinct})
			}
			if !isKey || eq.partial {
				rest = append(rest, condition)
			}
		}
	}
	for _, key := range n.Keys {
		l.add(key.Left, key.Right)
	}
	l.addExprs(rest)
	left, right := l.lower(before[0].over(r.inputs[0]), None), l.trimmed(before[1].over(r.inputs[1]), None)
	leftAt, rightAt := positions(left.ids), positions(right.ids)
	for i, key := range n.Keys {
		n.Keys[i].Left, n.Keys[i].Right = leftAt(key.Left), rightAt(key.Right)
	}
	all := slices.Concat(left.ids, right.ids, r.defines)
	if n.Left, n.Right, n.Output = left.node, right.node, keptAt(all, needed); rest != nil {
		n.Filter = expr.And(placed(rest, all)...)
	}
	return lowered{n, kept(all, needed)}
}
