package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// shared stores its input's rows when the first of its readers starts.
func (c *compiler) shared(n *plan.Shared) flow {
	return flowOf(func(ctx context.Context) (supply, error) {
		if c.stored[n] == nil {
			rows, err := c.collect(ctx, c.compile(n.Input, false), n.Types(), c.account("a WITH query"), 0)
			if err != nil {
				return nil, err
			}
			c.stored[n] = rows
		}
		return supplyAll(c.stored[n]), nil
	})
}

// recursion yields one round at a time, so that a limit can end one that would go on for ever.
type recursion struct {
	*compiler
	node         *plan.Recursive
	round        *reader
	rounds       int
	last, coming *store
	seen         *keys.Table // if the rows are distinct
	fresh        page.Page
	memory       *env.Account
}

func (c *compiler) recursive(n *plan.Recursive) flow {
	return flowOf(func(context.Context) (supply, error) {
		r := &recursion{compiler: c, node: n, last: newStore(nil), coming: newStore(n.Types()), memory: c.account("a WITH query")}
		r.round = c.read(c.compile(n.Anchor, false), false)
		if n.Distinct {
			r.seen = keys.New(n.Types()...)
		}
		return &serial{read: mapped(r.next, r.remember), stop: func() {
			r.round.close()
			r.memory.Close()
		}}, nil
	})
}

func (r *recursion) next(ctx context.Context) (*page.Page, error) {
	for {
		p, err := r.round.next(ctx)
		if p != nil || err != nil || r.coming.rows.Len == 0 {
			return p, err
		}
		if r.rounds++; r.rounds > r.node.MaxRounds {
			return nil, errs.New(errs.Limit, "recursion depth limit exceeded: WITH RECURSIVE ran more than %d rounds", r.node.MaxRounds)
		}
		r.last, r.coming = r.coming, newStore(r.node.Types())
		r.stored[r.node.Previous] = &r.last.rows
		r.forget(r.node.Step, r.node.Previous)
		r.round = r.read(r.compile(r.node.Step, false), false)
	}
}

// forget drops the stored rows of the nodes under n that read previous, and reports whether n does.
func (c *compiler) forget(n plan.Node, previous *plan.Previous) (reads bool) {
	for _, input := range plan.Inputs(n) {
		reads = c.forget(input, previous) || reads
	}
	if reads {
		delete(c.stored, n)
	}
	return reads || n == plan.Node(previous)
}

func (r *recursion) remember(p *page.Page) (*page.Page, error) {
	size := r.last.size()
	if r.seen != nil {
		_, fresh := r.seen.Insert(p.Blocks)
		r.fresh.Select(p, fresh)
		p, size = &r.fresh, size+r.seen.Size()
	}
	if err := r.coming.add(p); err != nil {
		return nil, err
	}
	return p, r.memory.Set(size + r.coming.size())
}
