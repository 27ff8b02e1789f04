package plan

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// withColumns returns fields that have the names of the given ones, and new columns.
func (p *Planner) withColumns(fields []field) []field {
	return mapped(fields, func(f field) field {
		f.value, f.notNull = p.newColumn(f.value.Type, f.name), false
		return f
	})
}

func (p *Planner) unionAll(inputs []relation) relation {
	r := relation{fields: p.withColumns(inputs[0].fields)}
	r.rel = &rel{op: opUnion, defines: r.ids(), sources: mapped(inputs, relation.ids)}
	r.rel.inputs = mapped(inputs, func(input relation) *rel { return input.rel })
	return r
}

// converted returns r with its fields replaced by the given expressions.
func (p *Planner) converted(r relation, exprs []*expr.Expr) relation {
	after := p.projection(setOf(r.ids()...))
	fields := slices.Clone(r.fields)
	for i, e := range exprs {
		fields[i].value = p.ref(after.add(e))
	}
	return relation{after.over(r.rel), fields}
}

// aligned converts the inputs of a set operation to their common types.
func (p *Planner) aligned(inputs []relation, operator string) []relation {
	width := len(inputs[0].fields)
	for _, input := range inputs {
		if len(input.fields) != width {
			p.invalid("the queries of %s differ in their number of columns: %d and %d", strings.ToUpper(operator), width, len(input.fields))
			return inputs
		}
	}
	columns := make([][]*expr.Expr, width)
	for i := range columns {
		columns[i] = p.unify(mapped(inputs, func(input relation) *expr.Expr { return input.fields[i].value })...)
	}
	for n, input := range inputs {
		inputs[n] = p.converted(input, mapped(columns, func(column []*expr.Expr) *expr.Expr { return column[n] }))
	}
	return inputs
}

func (p *Planner) setOperation(s *syntax.SetOperation, outer *scope) relation {
	inputs := mapped(s.Inputs, func(body syntax.Body) relation { return p.body(body, outer) })
	p.at(s.Span)
	if inputs = p.aligned(inputs, s.Operator); !p.ok() {
		return p.placeholder()
	}
	var r relation
	if s.Operator == "union" {
		r = p.unionAll(inputs)
	} else {
		r = p.matching(inputs[0], inputs[1], s)
	}
	if !s.All {
		r.rel = distinct(r.rel, r.ids())
	}
	return r
}

// matching is INTERSECT or EXCEPT. With ALL, the nth copy of a row matches only an nth copy.
func (p *Planner) matching(left, right relation, s *syntax.SetOperation) relation {
	conditions := p.pairwise("is not distinct from", left.ids(), right.ids())
	if s.All {
		var leftCopy, rightCopy *expr.Expr
		left.rel, leftCopy = p.number(left.rel, "row_number", unique(left.ids()), nil)
		right.rel, rightCopy = p.number(right.rel, "row_number", unique(right.ids()), nil)
		conditions = append(conditions, p.call("=", leftCopy, rightCopy))
	}
	kind := Semi
	if s.Operator == "except" {
		kind = Anti
	}
	return relation{join(kind, left.rel, right.rel, conditions...), left.fields}
}
