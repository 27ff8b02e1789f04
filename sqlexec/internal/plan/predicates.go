package plan

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// conjunctsOf puts filters in the form that is easiest to move: with FALSE for NULL, and what the
// branches of an OR have in common outside it. The result is true for the same rows.
func conjunctsOf(predicates ...*expr.Expr) []*expr.Expr {
	return uniqueExprs(expr.Conjuncts(simplify(expr.And(predicates...))))
}

func simplify(e *expr.Expr) *expr.Expr {
	switch {
	case isConstant(e) && e.Value.IsNull():
		return expr.Bool(false)
	case e.Op == expr.OpAnd:
		return expr.And(mapped(e.Args, simplify)...)
	case e.Op == expr.OpOr:
		return factor(expr.Or(mapped(e.Args, simplify)...))
	}
	return e
}

// factor rewrites (a AND b) OR (a AND c) as a AND (b OR c).
func factor(or *expr.Expr) *expr.Expr {
	if or.Op != expr.OpOr {
		return or
	}
	branches := mapped(or.Args, expr.Conjuncts)
	common := branches[0]
	for _, branch := range branches[1:] {
		if common, _ = partition(common, memberOf(branch)); len(common) == 0 {
			return or
		}
	}
	isCommon := memberOf(common)
	rest := mapped(branches, func(branch []*expr.Expr) *expr.Expr {
		_, own := partition(branch, isCommon)
		return expr.And(own...)
	})
	return expr.And(expr.And(common...), expr.Or(rest...))
}

func memberOf(exprs []*expr.Expr) func(*expr.Expr) bool {
	members := exprMap{}
	for _, e := range exprs {
		members.put(e, None)
	}
	return func(e *expr.Expr) bool {
		_, found := members.find(e)
		return found
	}
}

// impliedOn returns a test of the given columns that every row passing e passes too.
func impliedOn(columns columnSet, e *expr.Expr) *expr.Expr {
	part := func(arg *expr.Expr) *expr.Expr { return impliedOn(columns, arg) }
	switch {
	case e.Op == expr.OpAnd:
		return expr.And(mapped(e.Args, part)...)
	case e.Op == expr.OpOr:
		return expr.Or(mapped(e.Args, part)...)
	case columns.covers(e) && e.Deterministic() && !e.MayFail():
		return e
	}
	return expr.Bool(true)
}

var comparisons = []string{"=", "<>", "<", "<=", ">", ">="}

var nullPreserving = append([]string{"+", "-", "*", "/", "%", "not", "like", "ilike"}, comparisons...)

// isNullWith reports whether e is sure to be NULL when all the columns are.
func isNullWith(columns columnSet, e *expr.Expr) bool {
	switch e.Op {
	case expr.OpColumn:
		return columns[e.Index]
	case expr.OpCast, expr.OpTryCast, expr.OpField, expr.OpIn:
		return isNullWith(columns, e.Args[0])
	}
	return isCall(e, nullPreserving...) && slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return isNullWith(columns, arg) })
}

// rejectsNulls reports whether e drops the rows in which all the columns are NULL.
func rejectsNulls(columns columnSet, e *expr.Expr) bool {
	switch {
	case e.Op == expr.OpAnd:
		return slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return rejectsNulls(columns, arg) })
	case e.Op == expr.OpOr:
		return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !rejectsNulls(columns, arg) })
	case isCall(e, "not") && isCall(e.Args[0], "is null"):
		return isNullWith(columns, e.Args[0].Args[0])
	}
	return isNullWith(columns, e)
}

// comparedColumn returns the one column that e compares with constants, such that equal values pass
// or fail alike, or None.
func comparedColumn(e *expr.Expr) int {
	switch {
	case e.Op == expr.OpAnd || e.Op == expr.OpOr || isCall(e, "not"):
		id := comparedColumn(e.Args[0])
		if slices.ContainsFunc(e.Args[1:], func(arg *expr.Expr) bool { return comparedColumn(arg) != id }) {
			return None
		}
		return id
	case e.Op == expr.OpIn || isCall(e, comparisons...) || isCall(e, "like") && !e.MayFail():
		if e.Args[0].Op == expr.OpColumn && allConstant(e.Args[1:]) {
			return e.Args[0].Index
		}
	}
	return None
}

func allConstant(exprs []*expr.Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return !isConstant(e) })
}

// facts returns comparisons with constants that hold for every row of r.
func facts(r *rel) []*expr.Expr {
	var known []*expr.Expr
	if r.op == opFilter || r.op == opScan {
		known, _ = partition(r.exprs, func(e *expr.Expr) bool { return comparedColumn(e) != None })
	}
	switch r.op {
	case opFilter, opExtend, opSort, opLimit, opWindow, opUnnest:
		return append(known, facts(r.input())...)
	case opAggregate:
		if r.always == nil {
			known, _ = partition(facts(r.input()), setOf(r.keys...).covers)
		}
	case opJoin:
		if r.kind != Right && r.kind != Full {
			known = facts(r.inputs[0])
		}
		if r.kind == Inner || r.kind == Right {
			known = append(known, facts(r.inputs[1])...)
		}
	}
	return known
}
