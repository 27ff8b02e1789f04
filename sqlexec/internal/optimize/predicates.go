package optimize

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// conjunctsOf puts filters in the form that is easiest to move: with FALSE for NULL, and what the
// branches of an OR have in common outside it. The result is true for the same rows.
func conjunctsOf(predicates ...*expr.Expr) []*expr.Expr {
	return expr.Unique(expr.Conjuncts(simplify(expr.And(predicates...))))
}

func simplify(e *expr.Expr) *expr.Expr {
	switch {
	case e.IsConst() && e.Value.IsNull():
		return expr.Bool(false)
	case e.Op == expr.OpAnd:
		return expr.And(lists.Map(e.Args, simplify)...)
	case e.Op == expr.OpOr:
		return factor(expr.Or(lists.Map(e.Args, simplify)...))
	}
	return e
}

// factor rewrites (a AND b) OR (a AND c) as a AND (b OR c).
func factor(or *expr.Expr) *expr.Expr {
	if or.Op != expr.OpOr {
		return or
	}
	branches := lists.Map(or.Args, expr.Conjuncts)
	common := branches[0]
	for _, branch := range branches[1:] {
		if common = lists.Keep(common, memberOf(branch)); len(common) == 0 {
			return or
		}
	}
	isCommon := memberOf(common)
	rest := lists.Map(branches, func(branch []*expr.Expr) *expr.Expr {
		_, own := lists.Partition(branch, isCommon)
		return expr.And(own...)
	})
	return expr.And(expr.And(common...), expr.Or(rest...))
}

func memberOf(exprs []*expr.Expr) func(*expr.Expr) bool {
	members := expr.Index{}
	for _, e := range exprs {
		members.Put(e, logical.None)
	}
	return func(e *expr.Expr) bool {
		_, found := members.Find(e)
		return found
	}
}

// impliedOn returns a test of the given columns that every row passing e passes too.
func impliedOn(columns logical.Set, e *expr.Expr) *expr.Expr {
	part := func(arg *expr.Expr) *expr.Expr { return impliedOn(columns, arg) }
	switch {
	case e.Op == expr.OpAnd:
		return expr.And(lists.Map(e.Args, part)...)
	case e.Op == expr.OpOr:
		return expr.Or(lists.Map(e.Args, part)...)
	case columns.Covers(e) && e.Deterministic() && !e.MayFail():
		return e
	}
	return expr.Bool(true)
}

var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

var nullPreserving = append([]string{"+", "-", "*", "/", "%", "not", "like", "ilike"}, comparisons...)

// isNullWith reports whether e is sure to be NULL when all the columns are.
func isNullWith(columns logical.Set, e *expr.Expr) bool {
	switch e.Op {
	case expr.OpColumn:
		return columns[e.Index]
	case expr.OpCast, expr.OpTryCast, expr.OpField, expr.OpIn:
		return isNullWith(columns, e.Args[0])
	}
	return e.IsCall(nullPreserving...) && slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return isNullWith(columns, arg) })
}

// rejectsNulls reports whether e drops the rows in which all the columns are NULL.
func rejectsNulls(columns logical.Set, e *expr.Expr) bool {
	switch {
	case e.Op == expr.OpAnd:
		return slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return rejectsNulls(columns, arg) })
	case e.Op == expr.OpOr:
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !rejectsNulls(columns, arg) })
	case e.IsCall("not") && e.Args[0].IsCall("is null"):
		return isNullWith(columns, e.Args[0].Args[0])
	}
	return isNullWith(columns, e)
}

// comparedColumn returns the one column that e compares with constants, such that equal values pass
// or fail alike, or None.
func comparedColumn(e *expr.Expr) int {
	switch {
	case e.Op == expr.OpAnd || e.Op == expr.OpOr || e.IsCall("not"):
		id := comparedColumn(e.Args[0])
		if slices.ContainsFunc(e.Args[1:], func(arg *expr.Expr) bool { return comparedColumn(arg) != id }) {
			return logical.None
		}
		return id
	case e.Op == expr.OpIn || e.IsCall(comparisons...) || e.IsCall("like") && !e.MayFail():
		if e.Args[0].Op == expr.OpColumn && expr.AllConst(e.Args[1:]) {
			return e.Args[0].Index
		}
	}
	return logical.None
}

// facts returns comparisons with constants that hold for every row of a node.
func facts(node logical.Node) (known []*expr.Expr) {
	isFact := func(e *expr.Expr) bool { return comparedColumn(e) != logical.None }
	switch n := node.(type) {
	case *logical.Scan:
		return lists.Keep(n.Filters, isFact)
	case *logical.Filter:
		return append(lists.Keep(n.Conjuncts, isFact), facts(n.Input)...)
	case *logical.Extend, *logical.Sort, *logical.Limit, *logical.Window, *logical.Unnest:
		return facts(*logical.Inputs(n)[0])
	case *logical.Aggregate:
		if n.Always == nil {
			return lists.Keep(facts(n.Input), logical.SetOf(n.Keys...).Covers)
		}
	case *logical.Join:
		if n.Kind != logical.Right && n.Kind != logical.Full {
			known = facts(n.Sides[0])
		}
		if n.Kind == logical.Inner || n.Kind == logical.Right {
			known = append(known, facts(n.Sides[1])...)
		}
	}
	return known
}
