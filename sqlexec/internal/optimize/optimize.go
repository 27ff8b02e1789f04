// Package optimize rewrites a logical plan into one that gives the same rows with less work.
package optimize

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// A rule rewrites a whole plan, and leaves any error in its Builder.
type rule struct {
	name  string
	apply func(context.Context, *logical.Plan)
}

// rules run once each, in this order.
var rules = []rule{
	{"decorrelate", decorrelate},
	{"push down filters", pushDownFilters},
	{"drop what is unused", dropUnused},
	{"lift fields", liftFields},
	{"cascade grouping sets", cascadeGroupingSets},
	{"seek extremes", seekExtremes},
	{"count from metadata", countFromMetadata},
	{"read statistics", readStatistics},
	{"sink semi joins", sinkSemiJoins},
	{"order joins", orderJoins},
	{"split joins on OR", splitOrJoins},
	{"aggregate early", aggregateEarly},
	{"reduce large sides", reduceLargeSides},
	{"build smaller sides", buildSmallerSides},
	{"derive domains", deriveDomains},
	{"record estimates", recordEstimates},
}

// Checked makes Run check the plan that it is given, and that of each rule. Tests set it.
var Checked bool

// Run applies the rules to p.
func Run(ctx context.Context, p *logical.Plan) error {
	check := func(step string) {
		if Checked && p.OK() {
			if err := logical.Check(p); err != nil {
				p.Fail(fmt.Errorf("after the step %q: %w", step, err))
			}
		}
	}
	check("bind")
	for _, r := range rules {
		if p.Fail(ctx.Err()); p.OK() {
			r.apply(ctx, p)
			check(r.name)
		}
	}
	return p.Err
}

// bottomUp replaces each node of type N, after those below it.
func bottomUp[N logical.Node](p *logical.Plan, change func(N) logical.Node) {
	var visit func(logical.Node) logical.Node
	visit = func(node logical.Node) logical.Node {
		if n, ok := logical.MapInputs(node, visit).(N); ok {
			return change(n)
		}
		return node
	}
	for _, tree := range p.Trees() {
		*tree = visit(*tree)
	}
}

// each visits the nodes of type N.
func each[N logical.Node](p *logical.Plan, visit func(N)) {
	bottomUp(p, func(n N) logical.Node {
		visit(n)
		return n
	})
}
