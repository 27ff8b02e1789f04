package optimize

import (
	"context"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

func deriveDomains(_ context.Context, p *logical.Plan) {
	each(p, func(n *logical.Scan) {
		at := logical.Positions(n.Defines)
		n.Domain = pruner{p.Expr, func(id int) string { return n.Columns[at(id)].Name }}.domainOf(n.Filters)
	})
}

// A pruner finds the values that can pass some filters.
type pruner struct {
	builder *expr.Builder
	nameOf  func(id int) string
}

// domainOf returns a domain that holds at least the rows of one table that pass the conjuncts.
func (p pruner) domainOf(conjuncts []*expr.Expr) domain.Domain {
	if len(conjuncts) == 1 {
		return p.domainWhere(conjuncts[0])
	}
	if half := len(conjuncts) / 2; half > 0 { // by halves, as each intersection copies both sides
		return p.domainOf(conjuncts[:half]).Intersect(p.domainOf(conjuncts[half:]))
	}
	return domain.Domain{}
}

func (p pruner) domainWhere(e *expr.Expr) domain.Domain {
	switch {
	case e.NeverTrue():
		return domain.None()
	case e.Op == expr.OpAnd:
		return p.domainOf(e.Args)
	case e.Op == expr.OpOr:
		return domain.Union(lists.Map(e.Args, p.domainWhere)...)
	}
	operand, set, ok := testedSet(e)
	if !ok {
		return domain.Domain{}
	}
	if path := p.pathOf(operand.WithoutWidening()); path != nil {
		return domain.Of(domain.Path(path...), set)
	}
	return p.domainThrough(operand, set)
}

// pathOf returns the names that lead to a column or to a field in it, or nil.
func (p pruner) pathOf(e *expr.Expr) []string {
	if e.Op == expr.OpColumn {
		return []string{p.nameOf(e.Index)}
	}
	if e.Op == expr.OpField {
		if path, name := p.pathOf(e.Args[0]), e.Args[0].Type.Fields[e.Index].Name; path != nil && name != "" {
			return append(path, name)
		}
	}
	return nil
}

// testedSet matches a test that is true for at most a set of values of one operand.
func testedSet(e *expr.Expr) (operand *expr.Expr, set domain.Set, ok bool) {
	negated := e.IsCall("not")
	if negated {
		e = e.Args[0]
	}
	if e.Op == expr.OpColumn || e.Op == expr.OpField {
		return e, domain.Points(page.BoolValue(!negated)), true
	}
	if e.Op != expr.OpIn && e.Op != expr.OpCall || len(e.Args) == 0 || !expr.AllConst(e.Args[1:]) {
		return nil, set, false
	}
	operand = e.Args[0]
	if kind := operand.Type.Kind; operand.Type.IsNested() || kind == page.JSON || kind == page.Variant || kind == page.Unknown {
		return nil, set, false
	}
	if set, ok = exactSet(e); ok && negated {
		return operand, set.Complement().WithNull(false), true
	}
	if !ok && !negated {
		set, ok = prefixSet(e)
	}
	return operand, set, ok
}

// exactSet returns exactly the values of the first argument for which e is true.
func exactSet(e *expr.Expr) (domain.Set, bool) {
	values := lists.Map(e.Args[1:], func(c *expr.Expr) page.Value { return c.Value })
	switch {
	case e.Op == expr.OpIn || e.Name == "=":
		return domain.Points(values...).WithNull(false).WithNaN(false), true
	case e.Name == "<>":
		return domain.Points(values...).WithNaN(false).Complement().WithNull(false), true
	case e.Name == "is null":
		return domain.OnlyNull(), true
	case e.Name == "is not distinct from":
		return domain.Points(values...), true
	case e.Name == "is distinct from":
		return domain.Points(values...).Complement(), true
	case e.Args[0].Type.Kind == page.Char: // its order pads with spaces, and that of statistics does not
	case e.Name == "<" || e.Name == "<=":
		return domain.Ranges(domain.Range{High: values[0], HighOpen: e.Name == "<"}), true
	case e.Name == ">" || e.Name == ">=":
		return domain.Ranges(domain.Range{Low: values[0], LowOpen: e.Name == ">"}), true
	}
	return domain.Set{}, false
}

// prefixSet returns the strings that start as a LIKE or starts_with demands.
func prefixSet(e *expr.Expr) (domain.Set, bool) {
	prefix, exact, ok := expr.LikePrefix(e)
	if e.IsCall("starts_with") {
		prefix, ok = e.Args[1].Value.Text(), true
	}
	if !ok || e.Args[0].Type.Kind != page.Varchar {
		return domain.Set{}, false
	}
	if exact {
		return domain.Points(page.TextValue(prefix)), true
	}
	r := domain.Range{Low: page.TextValue(prefix), HighOpen: true}
	for i := len(prefix) - 1; i >= 0 && r.High.IsNull(); i-- {
		if prefix[i] < 0x7f { // so that the bound is still UTF-8
			r.High = page.TextValue(prefix[:i] + string(rune(prefix[i]+1)))
		}
	}
	return domain.Ranges(r), true
}
