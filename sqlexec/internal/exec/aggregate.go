package exec

import (
	"cmp"
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// groups is an aggregation of some of the input. Its groups are numbered as they first appear.
type groups struct {
	node    *plan.Aggregate
	table   *keys.Table // nil without keys
	calls   []agg.Accumulator
	columns [][]int // what each call takes
	memory  *env.Account
	runs    []run

	view, filtered page.Page
	zeros          []int32
	rows, ids      []int32
}

// A run is the groups that a worker first met in one piece.
type run struct {
	piece    int
	from, to int32
	merged   []int32 // the final number of each of the worker's groups; nil if it is unchanged
}

func (q *query) newGroups(ctx context.Context, n *plan.Aggregate) *groups {
	g := &groups{node: n, memory: q.account("an aggregation")}
	if len(n.Keys) > 0 {
		g.table = keys.New(n.Types()[:len(n.Keys)]...)
	}
	for _, call := range n.Calls {
		columns, by := slices.Clone(call.Args), slices.Clone(call.OrderBy)
		for i, key := range by {
			by[i].Column, columns = len(columns), append(columns, key.Column)
		}
		acc := call.Func.New(ctx, agg.Modifiers{Distinct: call.Distinct, OrderBy: by, Global: g.table == nil})
		acc.Grow(g.count())
		g.calls, g.columns = append(g.calls, acc), append(g.columns, columns)
	}
	return g
}

func (g *groups) count() int {
	if g.table == nil {
		return 1
	}
	return g.table.Len()
}

func (q *query) aggregate(n *plan.Aggregate, input flow) flow {
	return flowOf(func(ctx context.Context) (supply, error) {
		g := q.newGroups(ctx, n)
		order, err := q.fillGroups(ctx, g, input)
		if err != nil {
			return nil, err
		}
		had := g.count()
		for _, key := range n.Always {
			g.addKey(key)
		}
		for id := had; order != nil && id < g.count(); id++ {
			order = append(order, int32(id))
		}
		return &serial{read: g.results(order), stop: g.memory.Close}, nil
	})
}

// fillGroups returns the groups in the order that one thread would have met them, or nil if that
// is the order of their numbers. Calls that depend on the order of rows get them from one thread.
func (q *query) fillGroups(ctx context.Context, g *groups, input flow) ([]int32, error) {
	for _, acc := range g.calls {
		if _, mergeable := acc.(agg.Merger); !mergeable {
			return nil, q.each(ctx, input, func(p *page.Page) error { return g.add(0, p) })
		}
	}
	var partials []*groups
	err := q.drain(ctx, input, func() sink {
		partial := g
		if len(partials) > 0 {
			partial = q.newGroups(ctx, g.node)
		}
		partials = append(partials, partial)
		return partial.add
	})
	if err != nil || len(partials) < 2 {
		return nil, err
	}
	for i := 1; i < len(partials); i++ {
		if err := g.merge(ctx, partials[i]); err != nil {
			return nil, err
		}
		partials[i].memory.Close()
		partials[i] = nil
	}
	return g.firstSeen(), nil
}

func (g *groups) add(piece int, p *page.Page) error {
	var ids []int32
	if g.table == nil {
		if len(g.zeros) < p.Len {
			g.zeros = make([]int32, max(p.Len, 2*len(g.zeros)))
		}
		ids = g.zeros[:p.Len]
	} else {
		had := int32(g.table.Len())
		ids, _ = g.table.Insert(pick(&g.view, p, g.node.Keys).Blocks)
		if len(g.runs) == 0 || g.runs[len(g.runs)-1].piece != piece {
			g.runs = append(g.runs, run{piece: piece, from: had})
		}
		g.runs[len(g.runs)-1].to = int32(g.table.Len())
	}
	for i, acc := range g.calls {
		acc.Grow(g.count())
		ids, args := ids, pick(&g.view, p, g.columns[i])
		if c := g.node.Calls[i].Filter; c != plan.None {
			if ids = g.whereTrue(p.Blocks[c], ids); len(ids) == 0 {
				continue
			}
			args = selected(&g.filtered, args, g.rows)
		}
		if err := acc.Add(ids, args.Blocks); err != nil {
			return err
		}
	}
	return g.account()
}

// whereTrue sets rows to those where b is true, and returns their ids.
func (g *groups) whereTrue(b *page.Block, ids []int32) []int32 {
	g.rows, g.ids = g.rows[:0], g.ids[:0]
	for row, id := range ids {
		if values, at := b.At(row); values.Bools[at] && (values.Nulls == nil || !values.Nulls[at]) {
			g.rows, g.ids = append(g.rows, int32(row)), append(g.ids, id)
		}
	}
	return g.ids
}

func (g *groups) account() error {
	var size int64
	for _, acc := range g.calls {
		size += acc.Size()
	}
	if g.table != nil {
		size += g.table.Size()
		if err := keys.CheckSize(g.table.Keys...); err != nil {
			return err
		}
	}
	return g.memory.Set(size)
}

func (g *groups) addKey(key []page.Value) {
	columns := make([]*page.Block, len(key))
	for c, v := range key {
		columns[c] = page.BlockOf(g.table.Keys[c].Type, v)
	}
	g.table.Insert(columns)
}

func (g *groups) merge(ctx context.Context, other *groups) error {
	into := []int32{0}
	if g.table != nil {
		into = make([]int32, 0, other.count())
		theirs := page.Page{Blocks: other.table.Keys}
		for from := 0; from < other.count(); from += page.BatchRows {
			ids, _ := g.table.Insert(theirs.Slice(from, min(from+page.BatchRows, other.count())).Blocks)
			into = append(into, ids...)
			if err := cmp.Or(g.account(), ctx.Err()); err != nil {
				return err
			}
		}
	}
	for _, r := range other.runs {
		r.merged = into
		g.runs = append(g.runs, r)
	}
	from := page.AllRows(nil, len(into))
	for i, acc := range g.calls {
		acc.Grow(g.count())
		if err := acc.(agg.Merger).Merge(into, other.calls[i], from); err != nil {
			return err
		}
	}
	return g.account()
}

func (g *groups) firstSeen() []int32 {
	if g.table == nil {
		return nil
	}
	slices.SortFunc(g.runs, func(a, b run) int { return a.piece - b.piece })
	order, seen := make([]int32, 0, g.count()), make([]bool, g.count())
	for _, r := range g.runs {
		for id := r.from; id < r.to; id++ {
			final := id
			if r.merged != nil {
				final = r.merged[id]
			}
			if !seen[final] {
				seen[final], order = true, append(order, final)
			}
		}
	}
	g.runs = nil
	return order
}

func (g *groups) results(order []int32) operator {
	var out page.Page
	types, done := g.node.Types(), 0
	for _, t := range types {
		out.Blocks = append(out.Blocks, page.NewBlock(t))
	}
	return func(context.Context) (*page.Page, error) {
		if out.Len = min(page.BatchRows, g.count()-done); out.Len == 0 {
			return nil, nil
		}
		g.ids = page.AllRows(g.ids, out.Len)
		for i := range g.ids {
			if g.ids[i] += int32(done); order != nil {
				g.ids[i] = order[done+i]
			}
		}
		done += out.Len
		for c, b := range out.Blocks {
			b.Reset(types[c])
			if c < len(g.node.Keys) {
				b.AppendRows(g.table.Keys[c], g.ids)
				continue
			}
			acc := g.calls[c-len(g.node.Keys)]
			acc.Grow(g.count())
			if err := acc.Result(b, g.ids); err != nil {
				return nil, err
			}
		}
		return &out, nil
	}
}

// firstDistinct is DISTINCT under a limit: it yields each key as soon as it is met.
func (q *query) firstDistinct(n *plan.Aggregate, input flow) flow {
	return flowOf(func(ctx context.Context) (supply, error) {
		g, r := q.newGroups(ctx, n), q.read(input, true)
		newKeys := func(p *page.Page) (*page.Page, error) {
			had := g.count()
			err := g.add(0, p)
			return (&page.Page{Blocks: g.table.Keys}).Slice(had, g.count()), err
		}
		return &serial{read: mapped(r.next, newKeys), stop: func() {
			r.close()
			g.memory.Close()
		}}, nil
	})
}
