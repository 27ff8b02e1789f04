package optimize

import (
	"context"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// A pusher moves filters towards the scans.
type pusher struct {
	*logical.Builder
	wanted map[*logical.Shared][]*expr.Expr // one for each use: the rows that it keeps
}

func pushDownFilters(_ context.Context, whole *logical.Plan) {
	p, shared := pusher{whole.Builder, map[*logical.Shared][]*expr.Expr{}}, logical.SharedBelow(whole.Root)
	whole.Root = p.pushDown(whole.Root, nil)
	for _, s := range shared {
		s.Input = p.pushDown(s.Input, lists.Keep(conjunctsOf(expr.Or(expr.Unique(p.wanted[s])...)), func(e *expr.Expr) bool {
			return e.Op != expr.OpOr || e.Size() <= maxWantedSize
		}))
	}
}

// maxWantedSize bounds the test for the rows that any use keeps, which could double at each shared relation.
const maxWantedSize = 2000

// pushDown returns a node filtered by the conjuncts, with every filter as near to the scans as it can go.
func (p pusher) pushDown(node logical.Node, conjuncts []*expr.Expr) logical.Node {
	if limit, ok := node.(*logical.Limit); ok && limit.Count == 0 || slices.ContainsFunc(conjuncts, (*expr.Expr).NeverTrue) {
		ids := logical.Columns(node).Sorted()
		return &logical.Values{Defines: ids, Rows: &page.Page{Blocks: lists.Map(expr.Types(p.Refs(ids)), page.NewBlock)}}
	}
	switch n := node.(type) {
	case *logical.Filter:
		return p.pushDown(n.Input, conjunctsOf(slices.Concat(n.Conjuncts, conjuncts)...))
	case *logical.Scan:
		n.Filters = append(n.Filters, conjuncts...)
		return n
	case *logical.Join:
		return p.pushIntoJoin(n, conjuncts)
	case *logical.Union:
		for i, branch := range n.Branches {
			n.Branches[i] = p.pushDown(branch, lists.Map(conjuncts, logical.Substitute(n.Defines, p.Refs(n.Sources[i])).Apply))
		}
		return n
	case *logical.Use:
		if !n.Follows {
			kept := impliedOn(logical.SetOf(n.Defines...), expr.And(conjuncts...))
			p.wanted[n.Shared] = append(p.wanted[n.Shared], logical.Substitute(n.Defines, p.Refs(n.Sources)).Apply(kept))
		}
	case *logical.Window:
		n.Top = p.topOf(n, conjuncts)
	}
	below, above := passing(node, conjuncts)
	return logical.Filtered(logical.MapInputs(node, func(input logical.Node) logical.Node { return p.pushDown(input, below) }), above...)
}

// passing returns the conjuncts that may run before a node, and those that must wait for it.
func passing(node logical.Node, conjuncts []*expr.Expr) (below, above []*expr.Expr) {
	if len(conjuncts) == 0 {
		return nil, nil
	}
	var keys logical.Set
	switch n := node.(type) {
	case *logical.Sort:
		return conjuncts, nil
	case *logical.Extend:
		definitions := logical.Substitute(n.Defines, n.Exprs)
		below, above = lists.Partition(conjuncts, definitions.CanInline)
		return conjunctsOf(lists.Map(below, definitions.Apply)...), above
	case *logical.Unnest, *logical.Expand:
		defined := logical.SetOf(logical.Defines(n)...)
		return lists.Partition(conjuncts, func(e *expr.Expr) bool { return !defined.Touches(e) && e.Deterministic() })
	case *logical.Aggregate:
		if n.Always == nil {
			keys = logical.SetOf(n.Keys...)
		}
	case *logical.Window:
		keys = logical.SetOf(n.PartitionBy...)
	}
	if len(keys) == 0 {
		return nil, conjuncts
	}
	return takeFor(keys, conjuncts)
}

// topOf returns the greatest row number or rank that the conjuncts keep, or None.
func (p pusher) topOf(window *logical.Window, conjuncts []*expr.Expr) int64 {
	if name := window.Calls[0].Func.Name; len(window.Calls) > 1 || name != "row_number" && name != "rank" {
		return logical.None
	}
	tests := lists.Keep(conjuncts, func(e *expr.Expr) bool { return comparedColumn(e) == window.Defines[0] })
	for _, set := range (pruner{p.Expr, strconv.Itoa}).domainOf(tests).Sets() {
		if ranges := set.Ranges(); len(ranges) > 0 && ranges[len(ranges)-1].High.Storage() == page.StoreInt {
			last := ranges[len(ranges)-1]
			if last.HighOpen {
				return max(last.High.Int(), 2) - 1
			}
			return max(last.High.Int(), 1)
		}
	}
	return logical.None
}

func (p pusher) pushIntoJoin(r *logical.Join, conjuncts []*expr.Expr) logical.Node {
	if r.Kind == logical.Mark {
		if rewritten := p.filterByMark(r, conjuncts); rewritten != nil {
			return p.pushDown(rewritten, conjuncts)
		}
	}
	sides := [2]logical.Set{logical.Columns(r.Sides[0]), logical.Columns(r.Sides[1])}
	if r.Kind == logical.Single && len(r.Conditions) == 0 && len(sides[0]) > 0 && slices.ContainsFunc(conjuncts, sides[1].Touches) {
		// As a relation of exactly one row, a subquery can be joined to the very table that it filters.
		r.Kind, r.Sides[1] = logical.Inner, logical.Joined(logical.Single, logical.OneRow(), r.Sides[1])
	}
	r.Kind = strengthened(r.Kind, sides, expr.And(conjuncts...))
	conditions := r.Conditions
	if r.Kind == logical.Inner {
		conditions, conjuncts = slices.Concat(conditions, conjuncts), nil
	}
	if !r.NullAware {
		conditions = conjunctsOf(conditions...)
	}
	// A side's rows can be dropped early for a filter above unless NULLs may stand in for them, and for
	// a condition unless they come out even without a match.
	padded := [2]bool{r.Kind == logical.Right || r.Kind == logical.Full, r.Kind != logical.Inner && r.Kind != logical.Right}
	preserved := [2]bool{r.Kind != logical.Inner && r.Kind != logical.Right && r.Kind != logical.Semi, r.Kind == logical.Right || r.Kind == logical.Full || r.NullAware}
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
			inferred[side] = p.inferred(conditions, sides[other], sides[side], slices.Concat(pushed[other], facts(r.Sides[other])))
			inferred[side] = append(inferred[side], p.unpadded(r.Sides[side], expr.And(conditions...))...)
		}
	}
	for side, input := range r.Sides {
		r.Sides[side] = p.pushDown(input, expr.Unique(slices.Concat(pushed[side], inferred[side])))
	}
	r.Conditions = conditions
	return logical.Filtered(r, conjuncts...)
}

// filterByMark turns a Mark join whose mark is a conjunct into a Semi or Anti join, or returns nil.
func (p pusher) filterByMark(r *logical.Join, conjuncts []*expr.Expr) logical.Node {
	isMark := func(e *expr.Expr) bool { return e.Op == expr.OpColumn && e.Index == r.Defines[0] }
	for _, e := range conjuncts {
		if isMark(e) {
			if r.NullAware {
				r.Conditions = []*expr.Expr{p.Call("=", r.Conditions...)}
			}
			return logical.Extended(logical.Joined(logical.Semi, r.Sides[0], r.Sides[1], r.Conditions...), r.Defines, []*expr.Expr{expr.Bool(true)})
		}
		if e.IsCall("not") && isMark(e.Args[0]) && !r.NullAware {
			return logical.Extended(logical.Joined(logical.Anti, r.Sides[0], r.Sides[1], r.Conditions...), r.Defines, []*expr.Expr{expr.Bool(false)})
		}
	}
	return nil
}

// strengthened drops the outer sides of a join whose unmatched rows the predicate would reject.
func strengthened(kind logical.JoinKind, sides [2]logical.Set, predicate *expr.Expr) logical.JoinKind {
	if kind != logical.Left && kind != logical.Right && kind != logical.Full {
		return kind
	}
	keepsLeft := kind != logical.Right && !rejectsNulls(sides[1], predicate)
	keepsRight := kind != logical.Left && !rejectsNulls(sides[0], predicate)
	switch {
	case keepsLeft && keepsRight:
		return logical.Full
	case keepsLeft:
		return logical.Left
	case keepsRight:
		return logical.Right
	}
	return logical.Inner
}

// unpadded returns a test for each column that an outer join in side may fill with a NULL that the
// condition rejects. On its way down, the test makes that join an inner one.
func (p pusher) unpadded(side logical.Node, condition *expr.Expr) (tests []*expr.Expr) {
	wanted := lists.Keep(condition.Columns(), func(id int) bool { return rejectsNulls(logical.SetOf(id), condition) })
	var visit func(n logical.Node, padded bool)
	visit = func(n logical.Node, padded bool) {
		for _, id := range logical.Defines(n) {
			if padded && slices.Contains(wanted, id) {
				tests = append(tests, notNull(p.Ref(id)))
			}
		}
		join, _ := n.(*logical.Join)
		for i, input := range logical.Inputs(n) {
			visit(*input, padded || join != nil && (join.Kind == logical.Full || join.Kind == []logical.JoinKind{logical.Right, logical.Left}[i]))
		}
	}
	visit(side, false)
	return tests
}

// takeFor moves out the conjuncts on some columns, and adds what the others imply for those.
func takeFor(side logical.Set, conjuncts []*expr.Expr) (taken, rest []*expr.Expr) {
	taken, rest = lists.Partition(conjuncts, func(e *expr.Expr) bool { return side.Covers(e) && e.Deterministic() })
	for _, e := range rest {
		if e.Op == expr.OpOr && side.Touches(e) {
			taken = append(taken, expr.Conjuncts(impliedOn(side, e))...)
		}
	}
	return taken, rest
}

// inferred carries what is known of one side's join keys over to the other's.
func (p pusher) inferred(conditions []*expr.Expr, from, to logical.Set, known []*expr.Expr) (implied []*expr.Expr) {
	for _, condition := range conditions {
		eq, ok := logical.EqualityAcross(condition, from.Owns, to.Owns)
		if !ok || eq.Right.MayFail() {
			continue
		}
		key := eq.Left
		if key.Op == expr.OpCast && key.Type.IsInteger() && key.Args[0].Type.IsInteger() {
			key = key.Args[0]
		}
		if key.Op != expr.OpColumn || !key.Type.Equal(eq.Right.Type) && !interchangeable(key.Type, eq.Right.Type) {
			continue
		}
		for _, fact := range known {
			if comparedColumn(fact) == key.Index {
				implied = append(implied, p.restated(fact, eq.Right))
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
func (p pusher) restated(fact, operand *expr.Expr) *expr.Expr {
	part := func(arg *expr.Expr) *expr.Expr { return p.restated(arg, operand) }
	switch {
	case fact.Op == expr.OpAnd:
		return expr.And(lists.Map(fact.Args, part)...)
	case fact.Op == expr.OpOr:
		return expr.Or(lists.Map(fact.Args, part)...)
	case fact.Op == expr.OpIn:
		return p.Must(p.Expr.In(operand, fact.Args[1:]))
	case fact.IsCall("not"):
		return expr.Not(part(fact.Args[0]))
	}
	return p.Call(fact.Name, slices.Concat([]*expr.Expr{operand}, fact.Args[1:])...)
}
