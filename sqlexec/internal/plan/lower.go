package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A lowerer turns rels into Nodes, leaving out the columns that nothing uses.
type lowerer struct {
	*Planner
	needs
}

// A lowered is a Node and the id of each of its columns.
type lowered struct {
	node Node
	ids  []int
}

// positions returns a function from a column's id to its position.
func positions(ids []int) func(int) int {
	index := make(map[int]int, len(ids))
	for i, id := range ids {
		index[id] = i
	}
	return func(id int) int {
		i, ok := index[id]
		if !ok {
			panic("plan: an operator uses a column that its input lacks")
		}
		return i
	}
}

func placed(exprs []*expr.Expr, ids []int) []*expr.Expr {
	at := positions(ids)
	return mapped(exprs, func(e *expr.Expr) *expr.Expr { return e.Remap(at) })
}

func kept(ids []int, needed func(int) bool) []int {
	ids, _ = partition(ids, needed)
	return ids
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

func (p *Planner) lowerAll(root *rel, outputs []int) Node {
	l := &lowerer{p, needs{parts: map[int]usage{}, since: map[int]int{}}}
	l.add(outputs...)
	node := l.exactly(l.lower(root, None), outputs)
	for _, s := range usersFirst(root) {
		if len(s.uses) == 0 {
			continue
		}
		inner := l.trimmed(s.rel, None)
		if len(s.uses) > 1 {
			inner.node = &Shared{inner.node}
		}
		for _, use := range s.uses {
			use.Input, use.Exprs = inner.node, placed(use.Exprs, inner.ids)
		}
	}
	return node
}

// exactly returns a node that yields just the given columns, in their order.
func (l *lowerer) exactly(in lowered, ids []int) Node {
	if slices.Equal(in.ids, ids) {
		return in.node
	}
	if at := mapped(ids, positions(in.ids)); len(unique(ids)) == len(ids) {
		switch n := in.node.(type) {
		case *Project:
			n.Exprs = pick(n.Exprs, at)
			return n
		case *Scan:
			n.Output = pick(n.Output, at)
			return n
		case *Join:
			n.Output = pick(n.Output, at)
			return n
		}
	}
	return &Project{in.node, placed(l.refs(ids), in.ids)}
}

// trimmed lowers the input of an operator that would otherwise hold on to spare columns.
func (l *lowerer) trimmed(r *rel, limit int64) lowered {
	needed := l.checkpoint()
	in := l.lower(r, limit)
	ids := kept(in.ids, needed)
	return lowered{l.exactly(in, ids), ids}
}

// lower returns at least the needed columns of r. No more than limit of its rows will be used.
func (l *lowerer) lower(r *rel, limit int64) lowered {
	needed := l.checkpoint()
	switch r.op {
	case opScan:
		return l.scan(r, needed, limit)
	case opValues:
		at := keptAt(r.defines, needed)
		return lowered{&Values{&page.Page{Len: r.rows.Len, Blocks: pick(r.rows.Blocks, at)}}, pick(r.defines, at)}
	case opFilter:
		l.addExprs(r.exprs)
		in := l.lower(r.input(), None)
		return lowered{&Filter{in.node, expr.And(placed(r.exprs, in.ids)...)}, in.ids}
	case opExtend:
		return l.extend(r, needed, limit)
	case opExpand:
		return l.expand(r, needed)
	case opAggregate:
		return l.aggregate(r, needed)
	case opWindow:
		return l.window(r, needed)
	case opSort:
		l.addKeys(r.order)
		in := l.trimmed(r.input(), None)
		return lowered{&Sort{in.node, renumberedKeys(r.order, positions(in.ids)), limit}, in.ids}
	case opLimit:
		return l.limit(r)
	case opJoin:
		return l.join(r, needed, limit)
	case opUnnest:
		return l.unnest(r, needed)
	case opUnion:
		return l.union(r, needed, limit)
	case opShared:
		at := l.passOn(r, needed)
		use := &Project{Exprs: l.refs(pick(r.sources[0], at))}
		r.shared.uses = append(r.shared.uses, use)
		return lowered{use, pick(r.defines, at)}
	case opRecursive:
		l.add(slices.Concat(r.sources...)...)
		anchor, step := l.exactly(l.lower(r.inputs[0], None), r.sources[0]), l.exactly(l.lower(r.inputs[1], None), r.sources[1])
		return lowered{&Recursive{anchor, step, r.previous, r.distinct, maxRecursion}, r.defines}
	}
	return lowered{r.previous, r.defines}
}

func (l *lowerer) addKeys(keys []order.Key) {
	for _, key := range keys {
		l.add(key.Column)
	}
}

// passOn needs the sources of the needed columns, and returns their positions.
func (l *lowerer) passOn(r *rel, needed func(int) bool) []int {
	at := keptAt(r.defines, needed)
	for _, sources := range r.sources {
		for _, i := range at {
			l.addPart(sources[i], l.parts[r.defines[i]])
		}
	}
	return at
}

func (l *lowerer) scan(r *rel, needed func(int) bool, limit int64) lowered {
	l.addExprs(r.exprs)
	at := keptAt(r.defines, l.checkpoint())
	ids, columns := pick(r.defines, at), pick(r.source.columns, at)
	for i, id := range ids {
		columns[i].Type = l.parts[id].pruned(columns[i].Type)
	}
	n := &Scan{
		Name: r.source.name.String() + r.source.suffix, Snapshot: r.source.snapshot, Columns: columns,
		Domain: l.domainOf(r.exprs), Filters: placed(r.exprs, ids), Output: keptAt(ids, needed), Limit: limit,
	}
	r.source.scan = n
	return lowered{n, kept(ids, needed)}
}

func (l *lowerer) extend(r *rel, needed func(int) bool, limit int64) lowered {
	at := keptAt(r.defines, needed)
	for _, i := range at {
		l.addExpr(r.exprs[i], l.parts[r.defines[i]])
	}
	in := l.lower(r.input(), limit)
	if at == nil {
		return in
	}
	passed := kept(in.ids, needed)
	exprs, ids := slices.Concat(l.refs(passed), pick(r.exprs, at)), slices.Concat(passed, pick(r.defines, at))
	if slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.Op != expr.OpColumn }) {
		return lowered{&Project{in.node, placed(exprs, in.ids)}, ids}
	}
	return lowered{l.exactly(in, mapped(exprs, func(e *expr.Expr) int { return e.Index })), ids}
}

func (l *lowerer) expand(r *rel, needed func(int) bool) lowered {
	at := l.passOn(r, needed)
	in := l.lower(r.input(), None)
	passed := kept(in.ids, needed)
	lists := mapped(r.sources, func(sources []int) []*expr.Expr {
		return placed(l.refs(slices.Concat(passed, pick(sources, at))), in.ids)
	})
	return lowered{&Expand{in.node, lists}, slices.Concat(passed, pick(r.defines, at))}
}

// neededCalls returns the calls whose results are needed, and needs their operands.
func (l *lowerer) neededCalls(r *rel, needed func(int) bool) (calls []call, results []int) {
	at := keptAt(r.defines, needed)
	for _, i := range at {
		r.calls[i].renumbered(func(id int) int {
			l.add(id)
			return id
		})
	}
	return pick(r.calls, at), pick(r.defines, at)
}

func (l *lowerer) aggregate(r *rel, needed func(int) bool) lowered {
	calls, results := l.neededCalls(r, needed)
	if len(r.keys) == 0 {
		if row, known := l.fromMetadata(r.input(), calls); known {
			return lowered{&Values{row}, results}
		}
	}
	l.add(r.keys...)
	in := l.lower(r.input(), None)
	at := positions(in.ids)
	n := &Aggregate{Input: in.node, Keys: mapped(r.keys, at), Always: r.always}
	for _, c := range calls {
		c = c.renumbered(at)
		n.Calls = append(n.Calls, AggregateCall{c.function, c.args, c.distinct, c.filter, c.order})
	}
	return lowered{n, slices.Concat(r.keys, results)}
}

// fromMetadata answers count(*) over a whole table, if its metadata gives that exactly.
func (l *lowerer) fromMetadata(input *rel, calls []call) (*page.Page, bool) {
	if len(calls) == 0 {
		return &page.Page{Len: 1}, true
	}
	for input.op == opExtend || input.op == opSort {
		input = input.input()
	}
	if c := calls[0]; len(calls) > 1 || c.function.Name != "count" || len(c.args) > 0 || c.filter != None || input.op != opScan || len(input.exprs) > 0 {
		return nil, false
	}
	count, err := input.source.snapshot.Count(l.ctx)
	l.fail(err)
	return &page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(page.Of(page.BigInt), page.IntValue(count.Value))}}, count.OK
}

func (l *lowerer) window(r *rel, needed func(int) bool) lowered {
	calls, results := l.neededCalls(r, needed)
	if len(calls) == 0 {
		return l.lower(r.input(), None)
	}
	l.add(r.keys...)
	l.addKeys(r.order)
	in := l.trimmed(r.input(), None)
	at := positions(in.ids)
	n := &Window{Input: in.node, PartitionBy: mapped(r.keys, at), OrderBy: renumberedKeys(r.order, at), Top: r.count}
	for _, c := range calls {
		c = c.renumbered(at)
		n.Calls = append(n.Calls, WindowCall{c.function, c.args, c.filter, c.distinct, c.ignoreNulls, c.frame})
	}
	return lowered{n, slices.Concat(in.ids, results)}
}

func (l *lowerer) limit(r *rel) lowered {
	in := l.lower(r.input(), saturatedSum(r.offset, r.count))
	if sort, ok := in.node.(*Sort); ok && r.offset == 0 && sort.Limit == r.count {
		return in
	}
	return lowered{&Limit{in.node, r.offset, r.count}, in.ids}
}

func (l *lowerer) unnest(r *rel, needed func(int) bool) lowered {
	parts := r.defines
	for _, list := range r.keys {
		used := usage{}
		for i := range l.ref(list).Type.Fields {
			used[i], parts = l.parts[parts[0]], parts[1:]
		}
		l.addPart(list, used)
	}
	in := l.lower(r.input(), None)
	n := &Unnest{Input: in.node, Keep: keptAt(in.ids, needed), Lists: mapped(r.keys, positions(in.ids)), Outer: r.kind == Left}
	ids := slices.Concat(kept(in.ids, needed), r.defines)
	if n.Ordinality = needed(parts[0]); !n.Ordinality {
		ids = ids[:len(ids)-1]
	}
	return lowered{n, ids}
}

func (l *lowerer) union(r *rel, needed func(int) bool, limit int64) lowered {
	at := l.passOn(r, needed)
	n := &Union{}
	for i, input := range r.inputs {
		n.Branches = append(n.Branches, l.exactly(l.lower(input, limit), pick(r.sources[i], at)))
	}
	return lowered{n, pick(r.defines, at)}
}
