package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// An inequality compares a value of each side of a join.
type inequality struct {
	at       int // among the conditions
	operands [2]*expr.Expr
	below    bool // the right side's is the lesser
	strict   bool
}

// bounds picks up to two inequalities, and restates them in conditions over columns that before computes.
func (l *lowerer) bounds(conditions []*expr.Expr, sides [2]logical.Set, before [2]*logical.Projection) (bounds []JoinBound) {
	var found []inequality
	for at, e := range conditions {
		if !e.IsCall("<", "<=", ">", ">=") || !e.Deterministic() || !sortAlike(e.Args[0].Type, e.Args[1].Type) || !onlyOverflows(e.Args[0]) || !onlyOverflows(e.Args[1]) {
			continue
		}
		for left, right := range []int{1, 0} {
			if sides[0].Owns(e.Args[left]) && sides[1].Owns(e.Args[right]) {
				found = append(found, inequality{at, [2]*expr.Expr{e.Args[left], e.Args[right]}, (e.Name[0] == '<') == (right == 0), len(e.Name) == 1})
			}
		}
	}
	for _, q := range narrowest(found) {
		bound := JoinBound{Left: before[0].Add(q.operands[0]), Right: before[1].Add(q.operands[1]), Below: q.below, Strict: q.strict}
		bounds, conditions[q.at] = append(bounds, bound), l.Call(bound.operator(), l.Ref(bound.Left), l.Ref(bound.Right))
	}
	return bounds
}

// narrowest prefers the two ends of one range.
func narrowest(found []inequality) []inequality {
	for i, a := range found {
		for _, b := range found[i+1:] {
			if a.below != b.below && (expr.Equal(a.operands[0], b.operands[0]) || expr.Equal(a.operands[1], b.operands[1])) {
				return []inequality{a, b}
			}
		}
	}
	return found[:min(len(found), 2)]
}

// sortAlike reports whether the order of stored values is that of SQL's comparisons, across both types.
func sortAlike(a, b *page.Type) bool {
	ordered := a.IsNumeric() || slices.Contains([]page.Kind{page.Date, page.Time, page.Timestamp, page.TimestampTZ, page.Varchar, page.Varbinary}, a.Kind)
	return a.IsInteger() && b.IsInteger() || ordered && a.Kind == b.Kind && a.Storage() == b.Storage() && a.Scale == b.Scale
}

// onlyOverflows reports whether e is fit to compute for rows that another condition would have spared it.
func onlyOverflows(e *expr.Expr) bool {
	return !e.MayFail() || (e.IsCall("+", "-", "*", "date_add") || e.WithoutWidening() != e) && !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !onlyOverflows(arg) })
}

// operator compares the left column with the right.
func (b JoinBound) operator() string {
	op := "<"
	if b.Below {
		op = ">"
	}
	if !b.Strict {
		op += "="
	}
	return op
}
