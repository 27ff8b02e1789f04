package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// withColumns returns fields that have the names of the given ones, and new columns.
func (p *Pass) withColumns(fields []field) []field {
	return lists.Map(fields, func(f field) field {
		f.value, f.notNull = p.NewColumn(f.value.Type, f.name), false
		return f
	})
}

func (p *Pass) unionAll(inputs []relation) relation {
	r := relation{fields: p.withColumns(inputs[0].fields)}
	r.node = &logical.Union{
		Branches: lists.Map(inputs, func(input relation) logical.Node { return input.node }),
		Sources:  lists.Map(inputs, relation.ids), Defines: r.ids(),
	}
	return r
}

// converted returns r with its fields replaced by the given expressions.
func (p *Pass) converted(r relation, exprs []*expr.Expr) relation {
	after := p.Projection(logical.SetOf(r.ids()...))
	fields := slices.Clone(r.fields)
	for i, e := range exprs {
		fields[i].value = p.Ref(after.Add(e))
	}
	return relation{after.Over(r.node), fields}
}

// aligned converts the inputs of a set operation to their common types.
func (p *Pass) aligned(inputs []relation, operator string) []relation {
	width := len(inputs[0].fields)
	for _, input := range inputs {
		if len(input.fields) != width {
			p.invalid("the queries of %s differ in their number of columns: %d and %d", strings.ToUpper(operator), width, len(input.fields))
			return inputs
		}
	}
	columns := make([][]*expr.Expr, width)
	for i := range columns {
		columns[i] = p.Unify(lists.Map(inputs, func(input relation) *expr.Expr { return input.fields[i].value })...)
	}
	for n, input := range inputs {
		inputs[n] = p.converted(input, lists.Map(columns, func(column []*expr.Expr) *expr.Expr { return column[n] }))
	}
	return inputs
}

func (p *Pass) setOperation(s *syntax.SetOperation, outer *scope) relation {
	inputs := lists.Map(s.Inputs, func(body syntax.Body) relation { return p.body(body, outer) })
	p.at(s.Span)
	if inputs = p.aligned(inputs, s.Operator); !p.OK() {
		return p.placeholder()
	}
	var r relation
	if s.Operator == "union" {
		r = p.unionAll(inputs)
	} else {
		r = p.matching(inputs[0], inputs[1], s)
	}
	if !s.All {
		r.node = logical.Distinct(r.node, r.ids())
	}
	return r
}

// matching is INTERSECT or EXCEPT. With ALL, the nth copy of a row matches only an nth copy.
func (p *Pass) matching(left, right relation, s *syntax.SetOperation) relation {
	conditions := p.Pairwise("is not distinct from", left.ids(), right.ids())
	if s.All {
		var leftCopy, rightCopy *expr.Expr
		left.node, leftCopy = p.Number(left.node, "row_number", lists.Unique(left.ids()), nil)
		right.node, rightCopy = p.Number(right.node, "row_number", lists.Unique(right.ids()), nil)
		conditions = append(conditions, p.Call("=", leftCopy, rightCopy))
	}
	kind := logical.Semi
	if s.Operator == "except" {
		kind = logical.Anti
	}
	return relation{logical.Joined(kind, left.node, right.node, conditions...), left.fields}
}
