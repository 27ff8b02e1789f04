package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// maxRecursion is the most rounds of WITH RECURSIVE.
const maxRecursion = 10_000

// A lowerer turns logical nodes into physical ones, leaving out the columns that nothing uses.
type lowerer struct {
	*logical.Plan
	needs
	uses   map[*logical.Shared][]*Project // whose expressions still name columns by id
	rounds map[*logical.Previous]*Previous
}

// A lowered is a Node and the id of each of its columns.
type lowered struct {
	node Node
	ids  []int
}

// keptAt returns the positions in ids of the needed columns.
func keptAt(ids []int, needed func(int) bool) (at []int) {
	for i, id := range ids {
		if needed(id) {
			at = append(at, i)
		}
	}
	return at
}

// Lower returns the operators that yield the Output of an optimized plan. It does no I/O.
func Lower(p *logical.Plan) Node {
	l := &lowerer{p, needs{parts: map[int]usage{}, since: map[int]int{}}, map[*logical.Shared][]*Project{}, map[*logical.Previous]*Previous{}}
	l.add(p.Output...)
	node := l.exactly(l.lower(p.Root, None), p.Output)
	for _, s := range logical.SharedBelow(p.Root) {
		if len(l.uses[s]) == 0 {
			continue
		}
		inner := l.trimmed(s.Input, None)
		if len(l.uses[s]) > 1 {
			inner.node = &Shared{*inner.node.estimate(), inner.node}
		}
		for _, use := range l.uses[s] {
			use.Input, use.Exprs = inner.node, logical.Placed(use.Exprs, inner.ids)
		}
	}
	return node
}

// exactly returns a node that yields just the given columns, in their order.
func (l *lowerer) exactly(in lowered, ids []int) Node {
	if slices.Equal(in.ids, ids) {
		return in.node
	}
	if at := lists.Map(ids, logical.Positions(in.ids)); len(lists.Unique(ids)) == len(ids) {
		switch n := in.node.(type) {
		case *Project:
			n.Exprs = lists.Pick(n.Exprs, at)
			return n
		case *Scan:
			n.Output = lists.Pick(n.Output, at)
			return n
		case *Join:
			n.Output = lists.Pick(n.Output, at)
			return n
		}
	}
	return &Project{*in.node.estimate(), in.node, logical.Placed(l.Refs(ids), in.ids)}
}

// trimmed lowers the input of an operator that would otherwise hold on to spare columns.
func (l *lowerer) trimmed(r logical.Node, limit int64) lowered {
	needed := l.checkpoint()
	in := l.lower(r, limit)
	ids := lists.Keep(in.ids, needed)
	return lowered{l.exactly(in, ids), ids}
}

// lower returns at least the needed columns of n. No more than limit of its rows will be used.
func (l *lowerer) lower(n logical.Node, limit int64) lowered {
	out := l.operator(n, l.checkpoint(), limit)
	if rows, estimated := l.Rows[n]; estimated {
		out.node.estimate().EstimatedRows = rows
	}
	return out
}

func (l *lowerer) operator(node logical.Node, needed func(int) bool, limit int64) lowered {
	switch n := node.(type) {
	case *logical.Scan:
		return l.scan(n, needed, limit)
	case *logical.Values:
		at := keptAt(n.Defines, needed)
		return lowered{&Values{Page: &page.Page{Len: n.Rows.Len, Blocks: lists.Pick(n.Rows.Blocks, at)}}, lists.Pick(n.Defines, at)}
	case *logical.Filter:
		l.addExprs(n.Conjuncts)
		in := l.lower(n.Input, None)
		return lowered{&Filter{Input: in.node, Predicate: expr.And(logical.Placed(n.Conjuncts, in.ids)...)}, in.ids}
	case *logical.Extend:
		return l.extend(n, needed, limit)
	case *logical.Expand:
		return l.expand(n, needed)
	case *logical.Aggregate:
		return l.aggregate(n, needed)
	case *logical.Window:
		return l.window(n, needed)
	case *logical.Sort:
		l.add(logical.Reads(n)...)
		in := l.trimmed(n.Input, None)
		return lowered{&Sort{Input: in.node, Keys: logical.RenumberedKeys(n.Keys, logical.Positions(in.ids)), Limit: limit, AnyTie: n.AnyTie}, in.ids}
	case *logical.Limit:
		return l.limit(n)
	case *logical.Join:
		return l.join(n, needed, limit)
	case *logical.Unnest:
		return l.unnest(n, needed)
	case *logical.Union:
		at := l.passOn(n.Defines, needed, n.Sources...)
		return lowered{&Union{Branches: l.branches(n, at, limit)}, lists.Pick(n.Defines, at)}
	case *logical.Use:
		at := l.passOn(n.Defines, needed, n.Sources)
		use := &Project{Exprs: l.Refs(lists.Pick(n.Sources, at))}
		l.uses[n.Shared] = append(l.uses[n.Shared], use)
		return lowered{use, lists.Pick(n.Defines, at)}
	case *logical.Recursive:
		l.add(logical.Reads(n)...)
		l.rounds[n.Previous] = &Previous{Columns: expr.Types(l.Refs(n.Defines))}
		parts := l.branches(&n.Union, keptAt(n.Defines, func(int) bool { return true }), None)
		return lowered{&Recursive{Anchor: parts[0], Step: parts[1], Previous: l.rounds[n.Previous], Distinct: n.Distinct, MaxRounds: maxRecursion}, n.Defines}
	}
	previous := node.(*logical.Previous)
	return lowered{l.rounds[previous], previous.Defines}
}

// passOn needs the sources of the needed columns, and returns their positions.
func (l *lowerer) passOn(defines []int, needed func(int) bool, sources ...[]int) []int {
	at := keptAt(defines, needed)
	for _, list := range sources {
		for _, i := range at {
			l.addPart(list[i], l.parts[defines[i]])
		}
	}
	return at
}

func (l *lowerer) scan(r *logical.Scan, needed func(int) bool, limit int64) lowered {
	l.addExprs(r.Filters)
	at := keptAt(r.Defines, l.checkpoint())
	ids, columns := lists.Pick(r.Defines, at), lists.Pick(r.Columns, at)
	for i, id := range ids {
		columns[i].Type = l.parts[id].pruned(columns[i].Type)
	}
	return lowered{&Scan{
		Name: r.Table.Name.String() + r.Table.Suffix, Snapshot: r.Table.Snapshot, Columns: columns,
		Domain: r.Domain, Filters: logical.Placed(r.Filters, ids), Output: keptAt(ids, needed), Limit: limit,
	}, lists.Keep(ids, needed)}
}

func (l *lowerer) extend(r *logical.Extend, needed func(int) bool, limit int64) lowered {
	at := keptAt(r.Defines, needed)
	for _, i := range at {
		l.addExpr(r.Exprs[i], l.parts[r.Defines[i]])
	}
	in := l.lower(r.Input, limit)
	if at == nil {
		return in
	}
	passed := lists.Keep(in.ids, needed)
	exprs, ids := slices.Concat(l.Refs(passed), lists.Pick(r.Exprs, at)), slices.Concat(passed, lists.Pick(r.Defines, at))
	if slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.Op != expr.OpColumn }) {
		return lowered{&Project{*in.node.estimate(), in.node, logical.Placed(exprs, in.ids)}, ids}
	}
	return lowered{l.exactly(in, lists.Map(exprs, func(e *expr.Expr) int { return e.Index })), ids}
}

func (l *lowerer) expand(r *logical.Expand, needed func(int) bool) lowered {
	at := l.passOn(r.Defines, needed, r.Sources...)
	in := l.lower(r.Input, None)
	passed := lists.Keep(in.ids, needed)
	return lowered{&Expand{Input: in.node, Lists: lists.Map(r.Sources, func(sources []int) []*expr.Expr {
		return logical.Placed(l.Refs(slices.Concat(passed, lists.Pick(sources, at))), in.ids)
	})}, slices.Concat(passed, lists.Pick(r.Defines, at))}
}

// neededCalls returns the calls whose results are needed, and needs their operands.
func (l *lowerer) neededCalls(all []logical.Call, defines []int, needed func(int) bool) (calls []logical.Call, results []int) {
	at := keptAt(defines, needed)
	calls = lists.Pick(all, at)
	l.add(logical.Operands(calls...)...)
	return calls, lists.Pick(defines, at)
}

func (l *lowerer) aggregate(r *logical.Aggregate, needed func(int) bool) lowered {
	calls, results := l.neededCalls(r.Calls, r.Defines, needed)
	if len(r.Keys) == 0 && len(calls) == 0 {
		return l.lower(logical.OneRow(), None)
	}
	l.add(r.Keys...)
	in := l.lower(r.Input, None)
	at := logical.Positions(in.ids)
	n := &Aggregate{Input: in.node, Keys: lists.Map(r.Keys, at), Always: r.Always}
	for _, c := range calls {
		c = c.Renumbered(at)
		n.Calls = append(n.Calls, AggregateCall{Func: c.Func, Args: c.Args, Distinct: c.Distinct, Filter: c.Filter, OrderBy: c.OrderBy})
	}
	return lowered{n, slices.Concat(r.Keys, results)}
}

func (l *lowerer) window(r *logical.Window, needed func(int) bool) lowered {
	calls, results := l.neededCalls(r.Calls, r.Defines, needed)
	if len(calls) == 0 {
		return l.lower(r.Input, None)
	}
	l.add(slices.Concat(r.PartitionBy, logical.KeyColumns(r.OrderBy))...)
	in := l.trimmed(r.Input, None)
	at := logical.Positions(in.ids)
	n := &Window{Input: in.node, PartitionBy: lists.Map(r.PartitionBy, at), OrderBy: logical.RenumberedKeys(r.OrderBy, at), Top: r.Top}
	for _, c := range calls {
		c = c.Renumbered(at)
		n.Calls = append(n.Calls, WindowCall{c.Func, c.Args, c.Filter, c.Distinct, c.IgnoreNulls, c.Frame})
	}
	return lowered{n, slices.Concat(in.ids, results)}
}

func (l *lowerer) limit(r *logical.Limit) lowered {
	in := l.lower(r.Input, logical.LastRow(r.Offset, r.Count))
	if sort, ok := in.node.(*Sort); ok && r.Offset == 0 && sort.Limit == r.Count {
		return in
	}
	return lowered{&Limit{Input: in.node, Offset: r.Offset, Count: r.Count}, in.ids}
}

func (l *lowerer) unnest(r *logical.Unnest, needed func(int) bool) lowered {
	parts := r.Defines
	for _, list := range r.Lists {
		used := usage{}
		for i := range l.Ref(list).Type.Fields {
			used[i], parts = l.parts[parts[0]], parts[1:]
		}
		l.addPart(list, used)
	}
	in := l.lower(r.Input, None)
	n := &Unnest{Input: in.node, Keep: keptAt(in.ids, needed), Lists: lists.Map(r.Lists, logical.Positions(in.ids)), Outer: r.Outer}
	ids := slices.Concat(lists.Keep(in.ids, needed), r.Defines)
	if n.Ordinality = needed(parts[0]); !n.Ordinality {
		ids = ids[:len(ids)-1]
	}
	return lowered{n, ids}
}

// branches returns nodes that yield the union's columns at the given positions.
func (l *lowerer) branches(r *logical.Union, at []int, limit int64) (nodes []Node) {
	for i, branch := range r.Branches {
		nodes = append(nodes, l.exactly(l.lower(branch, limit), lists.Pick(r.Sources[i], at)))
	}
	return nodes
}
