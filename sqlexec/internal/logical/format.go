package logical

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// Format prints a plan for those who work on the planner, a node on each line and columns by their ids.
func Format(p *Plan) string {
	var text strings.Builder
	shared := SharedBelow(p.Root)
	numbered := func(e *expr.Expr) *expr.Expr {
		if e.Op != expr.OpColumn {
			return nil
		}
		return expr.Column(e.Index, e.Type, fmt.Sprint(e.Name, "#", e.Index))
	}
	var write func(Node, string)
	write = func(n Node, indent string) {
		text.WriteString(indent + title(n))
		if use, ok := n.(*Use); ok {
			fmt.Fprint(&text, " ", slices.Index(shared, use.Shared)+1)
		}
		for i, exprs := range [][]*expr.Expr{slices.Concat(Exprs(n), p.Refs(Reads(n))), p.Refs(Defines(n))} {
			if spelt := lists.Map(exprs, func(e *expr.Expr) string { return e.Rewrite(numbered).String() }); len(spelt) > 0 {
				text.WriteString([]string{" ", " → "}[i] + strings.Join(spelt, ", "))
			}
		}
		text.WriteString("\n")
		for _, input := range Inputs(n) {
			write(*input, indent+"  ")
		}
	}
	write(p.Root, "")
	for i, s := range shared {
		fmt.Fprintln(&text, "Shared", i+1)
		write(s.Input, "  ")
	}
	return text.String()
}

func title(node Node) string {
	switch n := node.(type) {
	case *Scan:
		return "Scan " + n.Table.Name.String()
	case *Join:
		return n.Kind.Title()
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", node), "*logical.")
}
