package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// pushDown returns r filtered by the conjuncts, with every filter as near to the scans as it can go.
func (p *Planner) pushDown(r *rel, conjuncts []*expr.Expr) *rel {
	if slices.ContainsFunc(conjuncts, (*expr.Expr).NeverTrue) || r.op == opLimit && r.count == 0 {
		return p.noRows(r.columns().sorted())
	}
	switch r.op {
	case opFilter:
		return p.pushDown(r.input(), conjunctsOf(slices.Concat(r.exprs, conjuncts)...))
	case opScan:
		r.exprs = append(r.exprs, conjuncts...)
		return r
	case opJoin:
		return p.pushIntoJoin(r, conjuncts)
	case opUnion:
		return p.pushIntoUnion(r, conjuncts)
	case opShared:
		if !r.follows {
			kept := impliedOn(setOf(r.defines...), expr.And(conjuncts...))
			r.shared.filters = append(r.shared.filters, substitutionOf(r.defines, p.refs(r.sources[0])).apply(kept))
		}
	case opWindow:
		r.count = topOf(r, conjuncts)
	}
	below, above := p.passing(r, conjuncts)
	for i, input := range r.inputs {
		r.inputs[i] = p.pushDown(input, below)
	}
	return filter(r, above...)
}

func (p *Planner) noRows(ids []int) *rel {
	return &rel{op: opValues, defines: ids, rows: &page.Page{Blocks: mapped(typesOf(p.refs(ids)), page.NewBlock)}}
}

// passing returns the conjuncts that may run before r, and those that must wait for it.
func (p *Planner) passing(r *rel, conjuncts []*expr.Expr) (below, above []*expr.Expr) {
	if len(conjuncts) == 0 {
		return nil, nil
	}
	switch r.op {
	case opSort:
		return conjuncts, nil
	case opExtend:
		definitions := substitutionOf(r.defines, r.exprs)
		below, above = partition(conjuncts, definitions.canInline)
		return conjunctsOf(mapped(below, definitions.apply)...), above
	case opUnnest, opExpand:
		defined := setOf(r.defines...)
		return partition(conjuncts, func(e *expr.Expr) bool { return !defined.touches(e) && e.Deterministic() })
	case opAggregate, opWindow:
		keys := setOf(r.keys...)
		return partition(conjuncts, func(e *expr.Expr) bool { return r.always == nil && keys.owns(e) && e.Deterministic() })
	}
	return nil, conjuncts
}

// topOf returns the greatest row number or rank that the conjuncts keep, or None.
func topOf(window *rel, conjuncts []*expr.Expr) int64 {
	if name := window.calls[0].function.Name; len(window.calls) > 1 || name != "row_number" && name != "rank" {
		return None
	}
	for _, e := range conjuncts {
		if isCall(e, "=", "<", "<=") && comparedColumn(e) == window.defines[0] && e.Args[1].Type.IsInteger() {
			return max(e.Args[1].Value.Int(), 1)
		}
	}
	return None
}

func (p *Planner) pushIntoUnion(r *rel, conjuncts []*expr.Expr) *rel {
	for i, input := range r.inputs {
		r.inputs[i] = p.pushDown(input, mapped(conjuncts, substitutionOf(r.defines, p.refs(r.sources[i])).apply))
	}
	return r
}

func (p *Planner) pushIntoJoin(r *rel, conjuncts []*expr.Expr) *rel {
	if r.kind == Mark {
		if rewritten := p.filterByMark(r, conjuncts); rewritten != nil {
			return p.pushDown(rewritten, conjuncts)
		}
	}
	sides := [2]columnSet{r.inputs[0].columns(), r.inputs[1].columns()}
	r.kind = strengthened(r.kind, sides, expr.And(conjuncts...))
	conditions := r.exprs
	if r.kind == Inner {
		conditions, conjuncts = slices.Concat(conditions, conjuncts), nil
	}
	if !r.nullAware {
		conditions = conjunctsOf(conditions...)
	}
	// A side's rows can be dropped early for a filter above unless NULLs may stand in for them, and for
	// a condition unless they come out even without a match.
	padded := [2]bool{r.kind == Right || r.kind == Full, r.kind != Inner && r.kind != Right}
	preserved := [2]bool{r.kind != Inner && r.kind != Right && r.kind != Semi, r.kind == Right || r.kind == Full || r.nullAware}
	var pushed [2][]*expr.Expr
	for side, columns := range sides {
		if !preserved[side] {
			pushed[side], conditions = takeFor(columns, conditions)
		}
		if !padded[side] {
			var taken []*expr.Expr
			taken, conjuncts = takeFor(columns, conjuncts)
			pushed[side] = append(pushed[side], taken...)
		}
	}
	var inferred [2][]*expr.Expr
	for side := range sides {
		if other := 1 - side; !preserved[side] {
			inferred[side] = p.inferred(conditions, sides[other], sides[side], slices.Concat(pushed[other], facts(r.inputs[other])))
		}
	}
	for side, input := range r.inputs {
		r.inputs[side] = p.pushDown(input, uniqueExprs(slices.Concat(pushed[side], inferred[side])))
	}
	r.exprs = conditions
	return filter(r, conjuncts...)
}

// filterByMark turns a Mark join whose mark is a conjunct into a Semi or Anti join, or returns nil.
func (p *Planner) filterByMark(r *rel, conjuncts []*expr.Expr) *rel {
	isMark := func(e *expr.Expr) bool { return e.Op == expr.OpColumn && e.Index == r.defines[0] }
	for _, e := range conjuncts {
		if isMark(e) {
			if r.nullAware {
				r.exprs = []*expr.Expr{p.call("=", r.exprs...)}
			}
			return extend(join(Semi, r.inputs[0], r.inputs[1], r.exprs...), r.defines, []*expr.Expr{expr.Bool(true)})
		}
		if isCall(e, "not") && isMark(e.Args[0]) && !r.nullAware {
			return extend(join(Anti, r.inputs[0], r.inputs[1], r.exprs...), r.defines, []*expr.Expr{expr.Bool(false)})
		}
	}
	return nil
}

// strengthened drops the outer sides of a join whose unmatched rows the predicate would reject.
func strengthened(kind JoinKind, sides [2]columnSet, predicate *expr.Expr) JoinKind {
	if kind != Left && kind != Right && kind != Full {
		return kind
	}
	keepsLeft := kind != Right && !rejectsNulls(sides[1], predicate)
	keepsRight := kind != Left && !rejectsNulls(sides[0], predicate)
	switch {
	case keepsLeft && keepsRight:
		return Full
	case keepsLeft:
		return Left
	case keepsRight:
		return Right
	}
	return Inner
}

// takeFor moves out the conjuncts on one side of a join, and adds what the others imply for it.
func takeFor(side columnSet, conjuncts []*expr.Expr) (taken, rest []*expr.Expr) {
	taken, rest = partition(conjuncts, func(e *expr.Expr) bool { return side.covers(e) && e.Deterministic() })
	for _, e := range rest {
		if e.Op == expr.OpOr && side.touches(e) {
			taken = append(taken, expr.Conjuncts(impliedOn(side, e))...)
		}
	}
	return taken, rest
}

// inferred carries what is known of one side's join keys over to the other's.
func (p *Planner) inferred(conditions []*expr.Expr, from, to columnSet, known []*expr.Expr) (implied []*expr.Expr) {
	for _, condition := range conditions {
		eq, ok := equalityAcross(condition, from.owns, to.owns)
		if !ok || eq.right.MayFail() {
			continue
		}
		key := eq.left
		if key.Op == expr.OpCast && key.Type.IsInteger() && key.Args[0].Type.IsInteger() {
			key = key.Args[0]
		}
		if key.Op != expr.OpColumn || !key.Type.Equal(eq.right.Type) && !interchangeable(key.Type, eq.right.Type) {
			continue
		}
		for _, fact := range known {
			if comparedColumn(fact) == key.Index {
				implied = append(implied, p.restated(fact, eq.right))
			}
		}
	}
	return implied
}

// interchangeable reports whether comparisons with a constant mean the same for both types.
func interchangeable(a, b *page.Type) bool {
	return a.IsInteger() && b.IsInteger() || a.Kind == b.Kind && (a.Kind == page.Varchar || a.Kind == page.Decimal)
}

// restated returns a fact that comparedColumn accepts, about another operand.
func (p *Planner) restated(fact, operand *expr.Expr) *expr.Expr {
	part := func(arg *expr.Expr) *expr.Expr { return p.restated(arg, operand) }
	switch {
	case fact.Op == expr.OpAnd:
		return expr.And(mapped(fact.Args, part)...)
	case fact.Op == expr.OpOr:
		return expr.Or(mapped(fact.Args, part)...)
	case fact.Op == expr.OpIn:
		return p.must(p.builder.In(operand, fact.Args[1:]))
	case isCall(fact, "not"):
		return expr.Not(part(fact.Args[0]))
	}
	return p.call(fact.Name, slices.Concat([]*expr.Expr{operand}, fact.Args[1:])...)
}
