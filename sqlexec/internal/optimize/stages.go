package optimize

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// stages are the calls of an aggregation in a form that can run in steps: the first groups rows, and
// each later one combines the groups of an earlier one.
type stages struct {
	*logical.Builder
	first    []logical.Call
	partials []int        // the results of first
	combine  []string     // the function that combines each
	results  []*expr.Expr // of the original calls, over partials
}

// idempotent functions give the same result over their own results.
var idempotent = []string{"min", "max", "any_value", "arbitrary", "bool_and", "every", "bool_or", "bitwise_and_agg", "bitwise_or_agg"}

// inStages returns nil if some call needs all of a group's rows at once.
func inStages(b *logical.Builder, calls []logical.Call) *stages {
	s := &stages{Builder: b}
	for _, c := range calls {
		result := s.split(c)
		if result == nil {
			return nil
		}
		s.results = append(s.results, s.Cast(result, c.Func.Result))
	}
	return s
}

func (s *stages) split(c logical.Call) *expr.Expr {
	switch name := c.Func.Name; {
	case len(c.OrderBy) > 0 || len(c.Args) > 1:
	case slices.Contains(idempotent, name):
		return s.partial(c, c.Func, name)
	case c.Distinct:
	case name == "count" || name == "count_if":
		return s.Call("coalesce", s.partial(c, c.Func, "sum"), expr.BigInt(0))
	case name == "sum" || name == "avg":
		sum := agg.PartialSum(c.Func.Args[0])
		if sum == nil {
			return nil
		}
		if name == "sum" {
			return s.partial(c, sum, "sum")
		}
		return s.mean(c, s.partial(c, sum, "sum"))
	}
	return nil
}

func (s *stages) mean(c logical.Call, total *expr.Expr) *expr.Expr {
	counter, err := agg.Resolve("count", c.Func.Args)
	if s.Fail(err); !s.OK() {
		return nil
	}
	if c.Func.Result.Kind != page.Decimal {
		total = s.Cast(total, page.Of(page.Double))
	}
	// Without values the total is NULL, so nothing is divided by zero.
	return s.Call("/", total, s.partial(c, counter, "sum"))
}

// partial returns the result of f over the operands of c.
func (s *stages) partial(c logical.Call, f *agg.Function, combine string) *expr.Expr {
	first := &logical.Aggregate{Calls: s.first, Defines: s.partials}
	result := s.result(first, logical.Call{Func: f, Args: c.Args, Filter: c.Filter})
	if len(first.Calls) > len(s.first) {
		s.first, s.partials, s.combine = first.Calls, first.Defines, append(s.combine, combine)
	}
	return result
}

// result adds a call to n, unless it is there already.
func (s *stages) result(n *logical.Aggregate, c logical.Call) *expr.Expr {
	at := slices.IndexFunc(n.Calls, func(other logical.Call) bool {
		return other.Func.Name == c.Func.Name && other.Filter == c.Filter && slices.Equal(other.Args, c.Args)
	})
	if at < 0 {
		at, n.Calls, n.Defines = len(n.Calls), append(n.Calls, c), append(n.Defines, s.NewColumn(c.Func.Result, c.Func.Name).Index)
	}
	return s.Ref(n.Defines[at])
}

// begin is the first step.
func (s *stages) begin(input logical.Node, keys []int) *logical.Aggregate {
	return &logical.Aggregate{Input: input, Keys: keys, Calls: s.first, Defines: s.partials}
}

// regroup is a later step, over the partial results in the given columns.
func (s *stages) regroup(input logical.Node, keys, partials []int) *logical.Aggregate {
	n := &logical.Aggregate{Input: input, Keys: keys}
	for i, id := range partials {
		s.AddCall(n, s.combine[i], id)
	}
	return n
}

// finish computes the results of the original calls, as the columns ids.
func (s *stages) finish(input logical.Node, partials, ids []int) logical.Node {
	return logical.Extended(input, ids, lists.Map(s.results, logical.Substitute(s.partials, s.Refs(partials)).Apply))
}
