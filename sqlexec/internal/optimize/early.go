package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// Costs for each row, where a key that is a number costs 1.
const (
	probeCost      = 2
	textKeyCost    = 3
	manyGroupsCost = 2 // of a table that outgrows the processor's caches
	manyGroups     = 1 << 16

	leastReduction   = 2       // rows for each early group
	leastGroupedRows = 100_000 // below which nothing is worth a longer plan
)

// aggregateEarly groups the rows of one side before they are joined, where that leaves far fewer to
// join and to group again: the sales of each customer's id, say, before the customer's name.
func aggregateEarly(_ context.Context, p *logical.Plan) {
	e := newEstimator(p)
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		a := newEarly(e, n)
		if a == nil {
			return n
		}
		used := logical.Set{}
		used.AddUsed(a.keys...)
		if a.search(&a.joins, used, 0); a.place == nil {
			return n
		}
		return a.rewritten(n)
	})
}

// early is an aggregation in terms of the columns of the joins below it.
type early struct {
	*stages
	sizes  *estimator
	joins  logical.Node
	keys   []*expr.Expr
	inputs []*expr.Expr // for each call of the first stage: its argument, or NULL where its filter fails

	place  *logical.Node // the side that is best to group, by these columns
	by     []int
	saving float64
}

func newEarly(e *estimator, n *logical.Aggregate) *early {
	var extensions []logical.Substitution
	below := n.Input
	for extend, ok := below.(*logical.Extend); ok; extend, ok = below.(*logical.Extend) {
		extensions, below = append(extensions, logical.Substitute(extend.Defines, extend.Exprs)), extend.Input
	}
	if _, joined := below.(*logical.Join); !joined || e.rows(below) < leastGroupedRows {
		return nil
	}
	a := &early{stages: inStages(e.Builder, n.Calls), sizes: e, joins: below}
	if a.stages == nil {
		return nil
	}
	inlinable := true
	inlined := func(id int) *expr.Expr {
		value := a.Ref(id)
		for _, definitions := range extensions {
			if inlinable = inlinable && definitions.CanInline(value); inlinable {
				value = definitions.Apply(value)
			}
		}
		return value
	}
	a.keys = lists.Map(n.Keys, inlined)
	for _, c := range a.first {
		input := expr.Bool(true) // what count(*) counts
		if len(c.Args) > 0 {
			input = inlined(c.Args[0])
		}
		if c.Filter != logical.None {
			input = a.Choose(inlined(c.Filter), input, expr.NullOf(input.Type))
		}
		a.inputs = append(a.inputs, input)
	}
	if !inlinable {
		return nil
	}
	return a
}

// search weighs each side of the joins from place down. used are the columns that those above read,
// and probed the rows that they take.
func (a *early) search(place *logical.Node, used logical.Set, probed float64) {
	join, ok := (*place).(*logical.Join)
	if !ok || !expr.And(join.Conditions...).Deterministic() || !slices.Contains([]logical.JoinKind{logical.Inner, logical.Left, logical.Semi, logical.Anti}, join.Kind) {
		return
	}
	used = logical.SetOf(used.Sorted()...)
	used.AddUsed(join.Conditions...)
	for i, side := range logical.Inputs(join) {
		if rows := a.sizes.rows(*side); (i == 0 || join.Kind == logical.Inner) && rows >= leastGroupedRows {
			a.weigh(side, used, probed+rows)
			a.search(side, used, probed+rows)
		}
	}
}

func (a *early) weigh(side *logical.Node, used logical.Set, probed float64) {
	columns, calls, movable := logical.Columns(*side), expr.Index{}, true
	by := logical.SetOf(lists.Keep(used.Sorted(), columns.Has)...)
	for _, input := range a.inputs {
		eachBranch(input, columns, func(condition *expr.Expr) {
			by.Add(lists.Keep(condition.Columns(), columns.Has)...)
		}, func(value *expr.Expr) *expr.Expr {
			calls.Put(value, logical.None)
			movable = movable && columns.Covers(value) && cannotFail(value)
			return value
		})
	}
	keys := a.Refs(by.Sorted())
	if !movable || len(keys) == 0 || slices.ContainsFunc(keys, func(key *expr.Expr) bool { return !hasOneForm(key.Type) }) {
		return
	}
	// Joins that drop most rows tell the scan so, and then the side never has as many as it seems.
	rows, final := a.sizes.rows(*side), a.sizes.rows(a.joins)
	groups := a.sizes.groups(keys, rows)
	if groups*leastReduction > rows || final < rows/2 {
		return
	}
	later := probed*probeCost + final*groupingCost(a.keys, len(a.inputs), a.sizes.groups(a.keys, final))
	if saving := later*(1-groups/rows) - rows*groupingCost(keys, len(calls), groups); saving > a.saving {
		a.place, a.by, a.saving = side, by.Sorted(), saving
	}
}

func groupingCost(keys []*expr.Expr, calls int, groups float64) float64 {
	cost := float64(calls)
	for _, key := range keys {
		if cost++; key.Type.Storage() >= page.StoreBytes && len(keys) > 1 {
			cost += textKeyCost - 1
		}
	}
	if groups > manyGroups {
		cost += manyGroupsCost
	}
	return cost
}

// eachBranch visits the parts of an aggregate's input: a value of one side, or a CASE that picks among
// such values by what other sides hold. It returns the conditions and the results that replace gives.
func eachBranch(input *expr.Expr, side logical.Set, test func(*expr.Expr), replace func(*expr.Expr) *expr.Expr) []*expr.Expr {
	parts := []*expr.Expr{input}
	if input.Op == expr.OpCase && !side.Covers(input) {
		parts = slices.Clone(input.Args)
	}
	for i, part := range parts {
		if i%2 == 0 && i < len(parts)-1 {
			test(part)
		} else if part.IsConst() && part.Value.IsNull() && len(parts) > 1 {
			parts[i] = expr.Null()
		} else {
			parts[i] = replace(part)
		}
	}
	return parts
}

func (a *early) rewritten(n *logical.Aggregate) logical.Node {
	columns := logical.Columns(*a.place)
	before, after := a.Projection(columns), a.Projection(nil)
	first := &logical.Aggregate{Keys: a.by}
	partials := make([]int, len(a.first))
	for i, c := range a.first {
		parts := eachBranch(a.inputs[i], columns, func(*expr.Expr) {}, func(value *expr.Expr) *expr.Expr {
			call := logical.Call{Func: c.Func, Filter: logical.None}
			if len(c.Args) > 0 {
				call.Args = []int{before.Add(value)}
			} else if !value.IsTrue() {
				call.Filter = before.Add(value)
			}
			return a.result(first, call)
		})
		last := len(parts) - 1
		if last > 0 {
			parts[0] = a.Must(a.Expr.Case(nil, parts[:last], parts[last]))
		}
		partials[i] = after.Add(a.Cast(parts[0], c.Func.Result))
	}
	first.Input = before.Over(*a.place)
	*a.place = first
	var computed []int
	for i, id := range n.Keys {
		if a.keys[i].Op != expr.OpColumn || a.keys[i].Index != id {
			computed = append(computed, i)
		}
	}
	second := a.regroup(logical.Extended(after.Over(a.joins), lists.Pick(n.Keys, computed), lists.Pick(a.keys, computed)), n.Keys, partials)
	second.Always = n.Always
	return a.finish(second, second.Defines, n.Defines)
}

// hasOneForm reports whether values that fall in one group are the same in every way, as 0 and -0 are not.
func hasOneForm(t *page.Type) bool {
	return t.IsInteger() || slices.Contains([]page.Kind{page.Boolean, page.Decimal, page.Date, page.Timestamp, page.Varchar, page.Varbinary, page.UUID}, t.Kind)
}

// cannotFail reports whether e may run on rows that a join would have dropped. Arithmetic on decimals
// widens its result, so it overflows only once that has all the digits there are.
func cannotFail(e *expr.Expr) bool {
	widens := e.Type.Kind == page.Decimal && e.Type.Precision < page.MaxDecimal &&
		(e.IsCall("+", "-", "*") || e.IsCall("/") && e.Args[1].IsConst() && e.Args[1].Type.Scale == 0 && e.Args[1].Value.Wide().Sign() != 0)
	return !e.MayFail() || (widens || e.Op == expr.OpCase || e.Op == expr.OpCoalesce || e.WithoutWidening() != e) &&
		!slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !cannotFail(arg) })
}
