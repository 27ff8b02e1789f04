package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// A usage says which parts of a value a query looks at. The nil usage is all of it.
type usage map[int]usage // by position in the type's Fields

func (u usage) merged(other usage) usage {
	if u == nil || other == nil {
		return nil
	}
	both := make(usage, len(u))
	for i, part := range u {
		both[i] = part
	}
	for i, part := range other {
		if own, ok := both[i]; ok {
			part = own.merged(part)
		}
		both[i] = part
	}
	return both
}

// pruned returns t with the ROW fields outside u marked Unread.
func (u usage) pruned(t *page.Type) *page.Type {
	if u == nil {
		return t
	}
	narrow := *t
	narrow.Fields = slices.Clone(t.Fields)
	for i, f := range t.Fields {
		if part, used := u[i]; used {
			narrow.Fields[i].Type = part.pruned(f.Type)
		} else if t.Kind == page.Row {
			narrow.Fields[i].Unread = true
		}
	}
	return &narrow
}

// needs records, from the top of a plan down, which columns and fields are used.
type needs struct {
	parts map[int]usage
	since map[int]int // the step at which each column was first needed
	step  int
}

// checkpoint returns a test for the columns that the operators seen so far need.
func (n *needs) checkpoint() func(id int) bool {
	n.step++
	step := n.step
	return func(id int) bool {
		since, needed := n.since[id]
		return needed && since < step
	}
}

func (n *needs) addPart(id int, part usage) {
	if _, needed := n.since[id]; needed {
		part = n.parts[id].merged(part)
	} else {
		n.since[id] = n.step
	}
	n.parts[id] = part
}

func (n *needs) add(ids ...int) {
	for _, id := range ids {
		n.addPart(id, nil)
	}
}

// addExpr records what it takes to compute a part of e.
func (n *needs) addExpr(e *expr.Expr, part usage) {
	switch {
	case e.Op == expr.OpColumn:
		n.addPart(e.Index, part)
	case e.Op == expr.OpField:
		n.addExpr(e.Args[0], usage{e.Index: part})
	case part != nil && e.IsCall("[]", "element_at"):
		n.addExpr(e.Args[0], usage{len(e.Args[0].Type.Fields) - 1: part})
		n.addExpr(e.Args[1], nil)
	default:
		n.addExprs(e.Args)
	}
}

func (n *needs) addExprs(exprs []*expr.Expr) {
	for _, e := range exprs {
		n.addExpr(e, nil)
	}
}
