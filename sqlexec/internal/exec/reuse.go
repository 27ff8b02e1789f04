package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// shared spools its input's rows when the first of its readers starts.
func (c *compiler) shared(n *plan.Shared) flow {
	return flowOfJobs(func(ctx context.Context) ([]job, error) {
		if c.stored[n] == nil {
			rows, err := c.newKeeper(n, "a WITH query").collect(ctx, c.compile(n.Input, false), n.Types())
			if err != nil {
				return nil, err
			}
			c.stored[n] = rows
		}
		return c.stored[n].jobs(keep), nil
	})
}

// recursion yields one round at a time, so that a limit can end one that would go on for ever.
type recursion struct {
	*compiler
	node   *plan.Recursive
	keeper *keeper
	round  *reader
	rounds int
	coming *dealer
	seen   *keys.Table // if the rows are distinct
	fresh  page.Page
	memory *env.Account
}

func (c *compiler) recursive(n *plan.Recursive) flow {
	k := c.newKeeper(n, "a WITH query")
	return flowOf(func(context.Context) (supply, error) {
		r := &recursion{compiler: c, node: n, keeper: k, memory: k.account()}
		if r.begin(n.Anchor); n.Distinct {
			r.seen = keys.New(n.Types()...)
		}
		return &serial{read: r.next, stop: func() { r.round.close() }}, nil
	}).thenFree(k)
}

func (r *recursion) begin(round plan.Node) {
	r.coming = r.keeper.newDeal(r.node.Types(), 1, nil).newDealer()
	r.round = r.read(r.compile(round, false), false)
}

func (r *recursion) next(ctx context.Context) (*page.Page, error) {
	for {
		p, err := mapped(r.round.next, r.unseen)(ctx)
		if err != nil {
			return nil, err
		} else if p != nil {
			return p, r.coming.add(ctx, 0, p)
		}
		if err := r.coming.finish(ctx); err != nil || r.coming.rows() == 0 {
			return nil, err
		}
		if r.rounds++; r.rounds > r.node.MaxRounds {
			return nil, errs.New(errs.Limit, "recursion depth limit exceeded: WITH RECURSIVE ran more than %d rounds", r.node.MaxRounds)
		}
		r.forget(r.node.Step, r.node.Previous, map[plan.Node]bool{})
		r.stored[r.node.Previous] = r.coming.ways[0]
		r.begin(r.node.Step)
	}
}

// forget drops the stored rows of the nodes under n that read previous, and reports whether n does.
func (c *compiler) forget(n plan.Node, previous *plan.Previous, visited map[plan.Node]bool) bool {
	if reads, known := visited[n]; known {
		return reads
	}
	reads := n == plan.Node(previous)
	for _, input := range plan.Inputs(n) {
		reads = c.forget(input, previous, visited) || reads
	}
	if rows := c.stored[n]; reads && rows != nil {
		rows.drop()
		delete(c.stored, n)
	}
	visited[n] = reads
	return reads
}

func (r *recursion) unseen(p *page.Page) (*page.Page, error) {
	if r.seen == nil {
		return p, nil
	}
	_, fresh := r.seen.Insert(p.Blocks)
	r.fresh.Select(p, fresh)
	if err := keys.CheckSize(r.seen.Keys...); err != nil {
		return nil, err
	}
	return &r.fresh, r.memory.Set(r.seen.Size())
}
