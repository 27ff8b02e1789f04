package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A Sink takes one worker's share of a plan's rows. The page is borrowed.
type Sink interface {
	Add(context.Context, *page.Page) error
}

// Into runs a plan to its end, with a Sink for each worker that finds rows. It calls newSink from one
// goroutine at a time. Rows that the plan has sorted all go to one Sink, in order.
func Into(ctx context.Context, e *env.Env, root plan.Node, newSink func() Sink) (err error) {
	c := newCompiler(e)
	defer c.close()
	defer errs.Recover(&err, errs.Internal)
	ctx, rows := env.WithThread(ctx, c.caller), c.compile(root, false)
	if !isSorted(root) {
		return c.drain(ctx, rows, func() sink {
			s := newSink()
			return func(ctx context.Context, _ int, p *page.Page) error { return s.Add(ctx, p) }
		})
	}
	s := newSink()
	return c.each(ctx, rows, func(p *page.Page) error { return s.Add(ctx, p) })
}

func isSorted(node plan.Node) bool {
	switch n := node.(type) {
	case *plan.Project:
		return isSorted(n.Input)
	case *plan.Filter:
		return isSorted(n.Input)
	}
	_, sorted := node.(*plan.Sort)
	return sorted
}

// ConstraintOf returns what a scan asks of its table.
func ConstraintOf(n *plan.Scan) table.Constraint {
	wanted := table.Constraint{Domain: n.Domain}
	for _, e := range n.Filters {
		wanted.Filters = append(wanted.Filters, scanFilter(e, n.Columns))
	}
	return wanted
}
