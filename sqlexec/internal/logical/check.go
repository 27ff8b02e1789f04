package logical

import (
	"fmt"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// Check reports a plan in which a node stands twice, reads a column that it cannot see, or fills a
// column with values of another type.
func Check(p *Plan) error {
	c := checker{Builder: p.Builder, seen: map[Node]bool{}, shared: map[*Shared]Set{}}
	c.needs(p.Root, c.visit(p.Root, Set{}), p.Output)
	if c.problem != "" {
		return errs.New(errs.Internal, "%s, in the plan\n%s", c.problem, Format(p))
	}
	return nil
}

type checker struct {
	*Builder
	seen    map[Node]bool
	shared  map[*Shared]Set
	problem string
}

func (c *checker) require(ok bool, n Node, problem string, id int) {
	if !ok && c.problem == "" {
		c.problem = title(n) + " " + problem
		if id != None {
			c.problem += fmt.Sprint(" #", id)
		}
	}
}

func (c *checker) needs(n Node, available Set, ids []int) {
	for _, id := range ids {
		c.require(available[id], n, "lacks column", id)
	}
}

func (c *checker) fills(n Node, values []*expr.Expr) {
	c.require(len(values) == len(Defines(n)), n, "has the wrong number of values", None)
	for i, id := range Defines(n)[:min(len(values), len(Defines(n)))] {
		c.require(values[i].Type.Equal(c.Ref(id).Type), n, "has values of another type for column", id)
	}
}

func (c *checker) feeds(n Node, available Set, sources []int) {
	c.needs(n, available, sources)
	c.fills(n, c.Refs(sources))
}

// visit returns the columns of a node whose expressions may also read the outer ones.
func (c *checker) visit(node Node, outer Set) Set {
	c.require(!c.seen[node], node, "stands twice", None)
	c.seen[node] = true
	var inputs []Set
	seen := Set{}
	for _, input := range Inputs(node) {
		if join, ok := node.(*Join); ok && join.Dependent {
			outer = maps.Clone(outer)
			maps.Copy(outer, seen)
		}
		inputs = append(inputs, c.visit(*input, outer))
		maps.Copy(seen, inputs[len(inputs)-1])
	}
	switch n := node.(type) {
	case *Scan:
		seen.Add(n.Defines...)
	case *Extend:
		c.fills(n, n.Exprs)
	case *Expand:
		for _, sources := range n.Sources {
			c.feeds(n, seen, sources)
		}
	case *Use:
		if c.shared[n.Shared] == nil {
			c.shared[n.Shared] = c.visit(n.Shared.Input, Set{})
		}
		c.feeds(n, c.shared[n.Shared], n.Sources)
	case interface{ sources() [][]int }:
		for i, sources := range n.sources() {
			c.feeds(node, inputs[i], sources)
		}
	default:
		c.needs(n, seen, Reads(n))
	}
	for _, e := range Exprs(node) {
		c.needs(node, seen, slices.DeleteFunc(e.Columns(), outer.Has))
	}
	return Columns(node)
}
