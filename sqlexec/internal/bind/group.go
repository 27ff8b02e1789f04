package bind

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A grouper restates expressions over rows as expressions over their groups.
type grouper struct {
	*Pass
	keys      expr.Index
	ungrouped logical.Set
	reason    string     // a format for the name of an ungrouped column
	members   [][]int    // the keys in each grouping set
	setNumber *expr.Expr // a further key, if there are several sets
}

// keyOr returns the key that holds e, or else e.
func (g *grouper) keyOr(e *expr.Expr) *expr.Expr {
	if g != nil && !e.IsConst() {
		if id, found := g.keys.Find(e); found {
			return g.Ref(id)
		}
	}
	return e
}

func (g *grouper) replace(e *expr.Expr) *expr.Expr {
	if id, found := g.keys.Find(e); found && !e.IsConst() {
		return g.Ref(id)
	}
	if e.Op == expr.OpColumn && g.ungrouped[e.Index] {
		g.invalid(g.reason, e.Name)
	}
	return nil
}

// regrouped restates expressions, and the subqueries that they use, over the groups if there are any.
func (b binder) regrouped(exprs ...*expr.Expr) []*expr.Expr {
	if b.groups == nil || !b.OK() {
		return exprs
	}
	exprs = lists.Map(exprs, func(e *expr.Expr) *expr.Expr { return e.Rewrite(b.groups.replace) })
	used, _ := b.block.usedBy(exprs)
	for _, s := range used {
		logical.RewriteAll(s.join, b.groups.replace)
	}
	return exprs
}

// A grouping is an aggregation whose keys are known, and whose calls are still being collected.
type grouping struct {
	*grouper
	input   logical.Node
	before  *logical.Projection
	sources []int // the keys before the aggregation
	results []int // and after it
}

func (b binder) groupBy(input logical.Node, s *syntax.Select, items []item) *grouping {
	sets := b.groupingSets(s.GroupBy, func(e syntax.Expr) *expr.Expr { return b.groupKey(e, items) })
	exprs := slices.Concat(sets...)
	input = b.block.attach(input, exprs...)
	g := &grouping{input: input, grouper: &grouper{
		Pass: b.Pass, keys: expr.Index{}, ungrouped: logical.Columns(input),
		reason: "column %q must be in GROUP BY or inside an aggregate function",
	}}
	g.before = b.Projection(g.ungrouped)
	g.members = lists.Map(sets, func(set []*expr.Expr) []int { return lists.Map(set, g.before.Add) })
	if s.GroupDistinct {
		g.members = distinctSets(g.members)
	}
	g.sources = lists.Unique(slices.Concat(g.members...))
	if g.results = g.sources; len(g.members) > 1 {
		g.results, g.setNumber = b.Copies(g.sources), b.NewColumn(page.Of(page.BigInt), "set")
	}
	after := logical.Substitute(g.sources, b.Refs(g.results))
	for n, set := range g.members {
		g.members[n] = lists.Map(set, func(id int) int { return after[id].Index })
	}
	g.index(expr.Unique(exprs), func(e *expr.Expr) int { return after[g.before.Add(e)].Index })
	return g
}

// index makes each key findable, also in the form that it has once the keys inside it are replaced.
func (g *grouper) index(exprs []*expr.Expr, idOf func(*expr.Expr) int) {
	slices.SortStableFunc(exprs, func(a, b *expr.Expr) int { return a.Size() - b.Size() })
	for _, e := range exprs {
		restated := e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if key := g.keyOr(part); key != part {
				return key
			}
			return nil
		})
		g.keys.Put(e, idOf(e))
		g.keys.Put(restated, idOf(e))
	}
}

// groupKey accepts a position in the select list, and an alias if no column has that name.
func (b binder) groupKey(e syntax.Expr, items []item) *expr.Expr {
	i := b.ordinal(e, len(items), b.clause)
	if name, ok := e.(*syntax.Ident); ok {
		if found, _ := b.scope.lookup([]string{name.Name}); found == nil {
			i = slices.IndexFunc(items, func(it item) bool { return strings.EqualFold(it.name, name.Name) })
		}
	} else if i == logical.None && dottedName(e) == nil {
		// The same text is the same key, even if it has a subquery or random() in it.
		text := b.source(e.Where())
		i = slices.IndexFunc(items, func(it item) bool {
			return !it.written.Star && b.source(it.written.Expr.Where()) == text && !strings.Contains(text, "?")
		})
	}
	if i == logical.None {
		return b.expr(e)
	}
	if items[i].value == nil {
		items[i].value = b.expr(items[i].written.Expr)
	}
	return items[i].value
}

// groupingSets returns the expressions of each set that GROUP BY stands for.
func (p *Pass) groupingSets(clause []syntax.Grouping, bind func(syntax.Expr) *expr.Expr) [][]*expr.Expr {
	all := [][]*expr.Expr{nil}
	if !hasFewSets(clause) {
		p.Fail(errs.New(errs.Limit, "GROUP BY passes the limit of %d grouping sets, or of %d sets times keys", maxGroupingSets, maxGroupingCells))
		return all
	}
	for _, g := range clause {
		lists := lists.Map(g.Sets, func(set []syntax.Expr) []*expr.Expr { return lists.Map(set, bind) })
		switch g.Kind {
		case syntax.Rollup:
			prefixes := [][]*expr.Expr{nil}
			for i := range lists {
				prefixes = append(prefixes, slices.Concat(prefixes[i], lists[i]))
			}
			all = product(all, prefixes)
		case syntax.Cube:
			for _, list := range lists {
				all = product(all, [][]*expr.Expr{list, nil})
			}
		default:
			all = product(all, lists)
		}
	}
	return all
}

func hasFewSets(clause []syntax.Grouping) bool {
	sets, keys := 1.0, 0
	for _, g := range clause {
		switch n := float64(len(g.Sets)); g.Kind {
		case syntax.Rollup:
			sets *= n + 1
		case syntax.Cube:
			sets *= math.Exp2(n)
		default:
			sets *= n
		}
		keys += len(slices.Concat(g.Sets...))
	}
	return sets <= maxGroupingSets && sets*float64(keys) <= maxGroupingCells
}

// product uses up left.
func product(left, right [][]*expr.Expr) (sets [][]*expr.Expr) {
	for _, l := range left {
		for _, r := range right[:len(right)-1] {
			sets = append(sets, slices.Concat(l, r))
		}
		sets = append(sets, append(l, right[len(right)-1]...))
	}
	return sets
}

func distinctSets(sets [][]int) [][]int {
	seen := map[string]bool{}
	kept := lists.Keep(sets, func(set []int) bool {
		key := fmt.Sprint(logical.SetOf(set...).Sorted())
		repeated := seen[key]
		seen[key] = true
		return !repeated
	})
	return kept
}

// aggregate completes a grouping with the block's aggregate functions.
func (b binder) aggregate(g *grouping) logical.Node {
	r := &logical.Aggregate{Keys: g.results}
	for _, c := range b.block.aggregates {
		g.input = b.block.attach(g.input, c.operands...)
		r.Defines, r.Calls = append(r.Defines, c.result), append(r.Calls, c.placed(lists.Map(c.operands, g.before.Add)))
	}
	if r.Input = g.before.Over(g.input); g.setNumber != nil {
		g.expandSets(r)
	}
	return r
}

// expandSets feeds an aggregation each row once for each set, with NULL for the keys outside the set.
func (g *grouping) expandSets(r *logical.Aggregate) {
	r.Keys = append(slices.Clip(r.Keys), g.setNumber.Index)
	expand := &logical.Expand{Keys: g.sources, Defines: r.Keys}
	constants := g.Projection(nil)
	for n, set := range g.members {
		list, inSet := slices.Clone(g.sources), logical.SetOf(set...)
		for i, id := range g.results {
			if !inSet[id] {
				list[i] = constants.Add(expr.NullOf(g.Ref(id).Type))
			}
		}
		expand.Sources = append(expand.Sources, append(list, constants.Add(expr.BigInt(int64(n)))))
		if len(set) == 0 {
			r.Always = append(r.Always, append(make([]page.Value, len(g.results)), page.IntValue(int64(n))))
		}
	}
	expand.Input, r.Input = constants.Over(r.Input), expand
}

// groupingCall has a bit set for each argument that a row's grouping set leaves out.
func (b binder) groupingCall(e *syntax.Call) *expr.Expr {
	const intBits, bigintBits = 31, 63
	if !b.aggregates || b.groups == nil {
		b.invalid("GROUPING needs GROUP BY, and cannot be used in WHERE or inside an aggregate function")
		return logical.Unknown()
	}
	b.scope = b.block.source
	g, keys := b.groups, b.operands(e, e.Args...)
	all := logical.SetOf(slices.Concat(g.members...)...)
	if len(keys) == 0 || len(keys) > bigintBits || slices.ContainsFunc(keys, func(k *expr.Expr) bool { return k.Op != expr.OpColumn || !all[k.Index] }) {
		b.invalid("GROUPING takes from 1 to %d of the expressions in GROUP BY", bigintBits)
	}
	t := page.Of(page.Integer)
	if len(keys) > intBits {
		t = page.Of(page.BigInt)
	}
	bits := lists.Map(g.members, func(set []int) page.Value {
		var n int64
		for _, key := range keys {
			if n <<= 1; !slices.Contains(set, key.Index) {
				n |= 1
			}
		}
		return page.IntValue(n)
	})
	if g.setNumber == nil {
		return expr.Const(t, bits[0])
	}
	return b.Call("[]", expr.Const(page.ArrayOf(t), page.ListValue(bits)), b.Call("+", g.setNumber, expr.BigInt(1)))
}
