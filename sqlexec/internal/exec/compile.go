package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// A compiler turns nodes into flows. Only the goroutine that calls Next uses it.
type compiler struct {
	*query
	scans   map[*plan.Scan]*narrowing // what joins and sorts have learnt for scans yet to start
	stored  map[plan.Node]*spool      // the rows of Shared and Previous nodes
	figures map[plan.Node]*figures    // nil unless they are wanted
}

func newCompiler(e *env.Env) *compiler {
	return &compiler{query: newQuery(e), scans: map[*plan.Scan]*narrowing{}, stored: map[plan.Node]*spool{}}
}

// compile returns a flow that can run once. limited says that a limit may stop it early.
func (c *compiler) compile(n plan.Node, limited bool) flow {
	return c.measured(n, c.operators(n, limited))
}

func (c *compiler) operators(node plan.Node, limited bool) flow {
	switch n := node.(type) {
	case *plan.Scan:
		return c.scan(n, limited)
	case *plan.Values:
		return flowOfJobs(func(context.Context) ([]job, error) { return sliceJobs(n.Page), nil })
	case *plan.Filter:
		return c.compile(n.Input, limited).through(filter(n.Predicate))
	case *plan.Project:
		return c.compile(n.Input, limited).through(project(n.Exprs))
	case *plan.Expand:
		return c.compile(n.Input, limited).through(expand(n.Lists))
	case *plan.Unnest:
		return c.compile(n.Input, limited).through(unnest(n))
	case *plan.Limit:
		if sort, isSort := n.Input.(*plan.Sort); isSort && n.Offset > 0 {
			return c.limit(&plan.Limit{Count: n.Count}, c.measured(sort, c.sort(sort, n.Offset)))
		}
		return c.limit(n, c.compile(n.Input, limited || n.Count != plan.None))
	case *plan.Aggregate:
		if limited && len(n.Calls) == 0 && len(n.Keys) > 0 && len(n.Always) == 0 {
			return c.firstDistinct(n, c.compile(n.Input, true))
		}
		return c.aggregate(n, c.compile(n.Input, false))
	case *plan.Sort:
		return c.sort(n, 0)
	case *plan.Window:
		return c.window(n, c.compile(n.Input, false))
	case *plan.Join:
		return c.join(n, limited)
	case *plan.Union:
		var all flow
		for _, branch := range n.Branches {
			all = append(all, c.compile(branch, limited)...)
		}
		return all
	case *plan.Shared:
		return c.shared(n)
	case *plan.Recursive:
		return c.recursive(n)
	case *plan.Previous:
		return flowOfJobs(func(context.Context) ([]job, error) { return c.stored[n].jobs(keep), nil })
	}
	return flowOf(func(context.Context) (supply, error) {
		return nil, errs.New(errs.Internal, "no operator runs %T", node)
	})
}
