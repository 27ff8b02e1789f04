package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// Types implements Node.
func (n *Scan) Types() []*page.Type {
	return lists.Map(n.Output, func(i int) *page.Type { return n.Columns[i].Type })
}

// Types implements Node.
func (n *Values) Types() []*page.Type {
	return lists.Map(n.Page.Blocks, func(b *page.Block) *page.Type { return b.Type })
}

// Types implements Node.
func (n *Aggregate) Types() []*page.Type {
	types := lists.Pick(n.Input.Types(), n.Keys)
	for _, call := range n.Calls {
		types = append(types, call.Func.Result)
	}
	return types
}

// Types implements Node.
func (n *Join) Types() []*page.Type {
	return lists.Pick(slices.Concat(n.Left.Types(), n.Right.Types(), []*page.Type{page.Of(page.Boolean)}), n.Output)
}

// Types implements Node.
func (n *Window) Types() []*page.Type {
	return slices.Concat(n.Input.Types(), lists.Map(n.Calls, func(c WindowCall) *page.Type { return c.Func.Result }))
}

// Types implements Node.
func (n *Unnest) Types() []*page.Type {
	input := n.Input.Types()
	types := lists.Pick(input, n.Keep)
	for _, list := range n.Lists {
		for _, part := range input[list].Fields {
			types = append(types, part.Type)
		}
	}
	if n.Ordinality {
		types = append(types, page.Of(page.BigInt))
	}
	return types
}

// Types implements Node.
func (n *Filter) Types() []*page.Type { return n.Input.Types() }

// Types implements Node.
func (n *Project) Types() []*page.Type { return expr.Types(n.Exprs) }

// Types implements Node.
func (n *Expand) Types() []*page.Type { return expr.Types(n.Lists[0]) }

// Types implements Node.
func (n *Sort) Types() []*page.Type { return n.Input.Types() }

// Types implements Node.
func (n *Limit) Types() []*page.Type { return n.Input.Types() }

// Types implements Node.
func (n *Union) Types() []*page.Type { return n.Branches[0].Types() }

// Types implements Node.
func (n *Shared) Types() []*page.Type { return n.Input.Types() }

// Types implements Node.
func (n *Recursive) Types() []*page.Type { return n.Previous.Columns }

// Types implements Node.
func (n *Previous) Types() []*page.Type { return n.Columns }

// Inputs returns the nodes that n reads.
func Inputs(n Node) []Node {
	switch n := n.(type) {
	case *Filter:
		return []Node{n.Input}
	case *Project:
		return []Node{n.Input}
	case *Expand:
		return []Node{n.Input}
	case *Aggregate:
		return []Node{n.Input}
	case *Sort:
		return []Node{n.Input}
	case *Limit:
		return []Node{n.Input}
	case *Window:
		return []Node{n.Input}
	case *Unnest:
		return []Node{n.Input}
	case *Shared:
		return []Node{n.Input}
	case *Join:
		return []Node{n.Left, n.Right}
	case *Recursive:
		return []Node{n.Anchor, n.Step}
	case *Union:
		return n.Branches
	}
	return nil
}

// Walk visits each node once, however many places share it.
func Walk(root Node, visit func(Node)) {
	seen := map[Node]bool{}
	var walk func(Node)
	walk = func(n Node) {
		if !seen[n] {
			seen[n] = true
			visit(n)
			for _, input := range Inputs(n) {
				walk(input)
			}
		}
	}
	walk(root)
}
