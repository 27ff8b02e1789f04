package logical

import (
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// parts are what code that works on any node sees of one.
type parts struct {
	inputs  []*Node
	exprs   *[]*expr.Expr
	defines []int
}

func (n *Scan) parts() parts      { return parts{nil, &n.Filters, n.Defines} }
func (n *Values) parts() parts    { return parts{nil, nil, n.Defines} }
func (n *Filter) parts() parts    { return parts{[]*Node{&n.Input}, &n.Conjuncts, nil} }
func (n *Extend) parts() parts    { return parts{[]*Node{&n.Input}, &n.Exprs, n.Defines} }
func (n *Expand) parts() parts    { return parts{[]*Node{&n.Input}, nil, n.Defines} }
func (n *Aggregate) parts() parts { return parts{[]*Node{&n.Input}, nil, n.Defines} }
func (n *Window) parts() parts    { return parts{[]*Node{&n.Input}, nil, n.Defines} }
func (n *Sort) parts() parts      { return parts{[]*Node{&n.Input}, nil, nil} }
func (n *Limit) parts() parts     { return parts{[]*Node{&n.Input}, nil, nil} }
func (n *Unnest) parts() parts    { return parts{[]*Node{&n.Input}, nil, n.Defines} }
func (n *Use) parts() parts       { return parts{nil, nil, n.Defines} }
func (n *Previous) parts() parts  { return parts{nil, nil, n.Defines} }

func (n *Join) parts() parts {
	return parts{[]*Node{&n.Sides[0], &n.Sides[1]}, &n.Conditions, n.Defines}
}

func (n *Union) parts() parts {
	inputs := make([]*Node, len(n.Branches))
	for i := range inputs {
		inputs[i] = &n.Branches[i]
	}
	return parts{inputs, nil, n.Defines}
}

// Inputs returns the places where n holds the nodes that it reads. A Use has none.
func Inputs(n Node) []*Node { return n.parts().inputs }

// Defines returns the columns that n creates.
func Defines(n Node) []int { return n.parts().defines }

// Exprs returns the expressions of n.
func Exprs(n Node) []*expr.Expr {
	if exprs := n.parts().exprs; exprs != nil {
		return *exprs
	}
	return nil
}

// MapExprs replaces each expression of n.
func MapExprs(n Node, change func(*expr.Expr) *expr.Expr) {
	if exprs := n.parts().exprs; exprs != nil {
		*exprs = lists.Map(*exprs, change)
	}
}

// MapInputs replaces each input of n, and returns n.
func MapInputs(n Node, change func(Node) Node) Node {
	for _, input := range Inputs(n) {
		*input = change(*input)
	}
	return n
}

// RewriteAll replaces parts of every expression in n and below.
func RewriteAll(n Node, replace func(*expr.Expr) *expr.Expr) {
	Walk(n, func(n Node) { MapExprs(n, func(e *expr.Expr) *expr.Expr { return e.Rewrite(replace) }) })
}

// Walk visits n and then the nodes below it.
func Walk(n Node, visit func(Node)) {
	visit(n)
	for _, input := range Inputs(n) {
		Walk(*input, visit)
	}
}

// Contains reports whether n or a node below it passes the test.
func Contains(n Node, test func(Node) bool) bool {
	return test(n) || slices.ContainsFunc(Inputs(n), func(input *Node) bool { return Contains(*input, test) })
}

// passed returns the inputs all of whose columns n yields, and the other columns that it does not create.
func passed(node Node) (inputs []*Node, keys []int) {
	switch n := node.(type) {
	case *Aggregate:
		return nil, n.Keys
	case *Union, *Recursive:
		return nil, nil
	case *Join:
		switch n.Kind {
		case Semi, Anti, Mark:
			return Inputs(n)[:1], nil
		case RightSemi, RightAnti:
			return Inputs(n)[1:], nil
		}
	}
	return Inputs(node), nil
}

// Columns returns the columns that n yields.
func Columns(n Node) Set {
	set := Set{}
	var collect func(Node)
	collect = func(n Node) {
		inputs, keys := passed(n)
		set.Add(Defines(n)...)
		set.Add(keys...)
		for _, input := range inputs {
			collect(*input)
		}
	}
	collect(n)
	return set
}

// Free returns the columns of enclosing queries that n refers to.
func Free(n Node) Set {
	used := Set{}
	Walk(n, func(n Node) { used.AddUsed(Exprs(n)...) })
	Walk(n, func(n Node) {
		for _, id := range Defines(n) {
			delete(used, id)
		}
	})
	return used
}

// IsOneRow reports whether a node is sure to yield exactly one row.
func IsOneRow(node Node) bool {
	switch n := node.(type) {
	case *Values:
		return n.Rows.Len == 1
	case *Aggregate:
		return len(n.Keys) == 0
	case *Extend, *Sort, *Window:
		return IsOneRow(*Inputs(n)[0])
	}
	return false
}

// ReadsOuterRound reports whether n is part of the step of a recursion that encloses it.
func ReadsOuterRound(n Node) bool {
	unmatched := 0
	Walk(n, func(n Node) {
		switch n.(type) {
		case *Previous:
			unmatched++
		case *Recursive:
			unmatched--
		}
	})
	return unmatched > 0
}

// SharedBelow lists the shared relations below root, each before those that it uses.
func SharedBelow(root Node) (found []*Shared) {
	seen := map[*Shared]bool{}
	var visit func(Node)
	visit = func(n Node) {
		if use, ok := n.(*Use); ok && !seen[use.Shared] {
			seen[use.Shared] = true
			Walk(use.Shared.Input, visit)
			found = append(found, use.Shared)
		}
	}
	Walk(root, visit)
	slices.Reverse(found)
	return found
}

// Trees returns the places of the plan's shared relations, each after those that it uses, and of its root.
func (p *Plan) Trees() (trees []*Node) {
	for _, s := range slices.Backward(SharedBelow(p.Root)) {
		trees = append(trees, &s.Input)
	}
	return append(trees, &p.Root)
}

func (n *Union) sources() [][]int { return n.Sources }

// Reads returns the columns that a node reads outside its expressions.
func Reads(node Node) []int {
	switch n := node.(type) {
	case *Aggregate:
		return slices.Concat(n.Keys, Operands(n.Calls...))
	case *Window:
		return slices.Concat(n.PartitionBy, KeyColumns(n.OrderBy), Operands(n.Calls...))
	case *Sort:
		return KeyColumns(n.Keys)
	case *Unnest:
		return n.Lists
	case *Expand:
		return slices.Concat(n.Sources...)
	case *Use:
		return n.Sources
	case interface{ sources() [][]int }:
		return slices.Concat(n.sources()...)
	}
	return nil
}
