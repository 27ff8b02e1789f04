package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (p *Pass) relation(r syntax.Relation, outer *scope) relation {
	return p.lateral(r, outer, outer)
}

// lateral binds an entry of FROM. LATERAL and UNNEST in it also see the entries to its left.
func (p *Pass) lateral(written syntax.Relation, outer, left *scope) relation {
	if !p.OK() {
		return p.placeholder()
	}
	switch r := written.(type) {
	case *syntax.TableRef:
		return p.table(r, outer)
	case *syntax.Derived:
		if r.Lateral {
			return p.query(r.Query, left)
		}
		return p.query(r.Query, outer)
	case *syntax.Unnest:
		return p.unnest(r, left, logical.None)
	case *syntax.TableFunction:
		return p.tableFunction(r)
	case *syntax.Aliased:
		var input relation
		if unnest, ok := r.Input.(*syntax.Unnest); ok && r.Columns != nil {
			input = p.unnest(unnest, left, len(r.Columns))
		} else {
			input = p.lateral(r.Input, outer, left)
		}
		return relation{input.node, aliased(p.renamed(input.fields, r.Columns), r.Alias.Name)}
	case *syntax.Sampled:
		return p.sampled(p.lateral(r.Input, outer, left), r.Percent)
	case *syntax.Join:
		return p.join(r, outer, left)
	}
	return p.placeholder()
}

func aliased(fields []field, alias string) []field {
	return requalified(fields, &qualifier{parts: []string{alias}})
}

func requalified(fields []field, q *qualifier) []field {
	kept := lists.Keep(fields, func(f field) bool { return !f.merged })
	for i := range kept {
		kept[i].table = q
	}
	return kept
}

func (p *Pass) sampled(input relation, percent syntax.Expr) relation {
	share := p.constantAs(percent, page.Of(page.Double), "the percentage of TABLESAMPLE").Float() / 100
	if !(share >= 0 && share <= 1) {
		p.invalid("the percentage of TABLESAMPLE must be from 0 to 100")
	}
	input.node = logical.Filtered(input.node, p.Call("<", p.Call("random"), expr.Const(page.Of(page.Double), page.FloatValue(share))))
	return input
}

// unnest spreads each ROW of an array over several columns, unless the alias has too few names for that.
func (p *Pass) unnest(u *syntax.Unnest, s *scope, names int) relation {
	b := p.binder(s, "UNNEST")
	operands := b.operands(u, u.Lists...)
	r := &logical.Unnest{}
	var whole, spread []field
	for _, list := range operands {
		if list.Type.Kind != page.Array && list.Type.Kind != page.Map {
			p.invalid("UNNEST needs an ARRAY or a MAP, not %s", list.Type)
			return p.placeholder()
		}
		r.Lists = append(r.Lists, p.Holder(list))
		for _, part := range list.Type.Fields {
			element := p.NewColumn(part.Type, "element")
			r.Defines, whole = append(r.Defines, element.Index), append(whole, field{value: element})
			if list.Type.Kind != page.Array || part.Type.Kind != page.Row {
				spread = append(spread, field{value: element})
				continue
			}
			for i, f := range part.Type.Fields {
				spread = append(spread, field{name: f.Name, value: expr.FieldAt(element, i)})
			}
		}
	}
	ordinality := field{value: p.NewColumn(page.Of(page.BigInt), "ordinality")}
	r.Input, r.Defines = logical.Extended(b.block.attach(logical.OneRow(), operands...), r.Lists, operands), append(r.Defines, ordinality.value.Index)
	if u.Ordinality {
		whole, spread = append(whole, ordinality), append(spread, ordinality)
	}
	if names == len(whole) && names != len(spread) {
		spread = whole
	}
	after := p.Projection(logical.SetOf(r.Defines...))
	for i, f := range spread {
		f.value = p.Ref(after.Add(f.value))
		spread[i] = positional(f, i)
	}
	return relation{after.Over(r), spread}
}

var joinKinds = [...]logical.JoinKind{syntax.Inner: logical.Inner, syntax.Left: logical.Left, syntax.Right: logical.Right, syntax.Full: logical.Full}

func (p *Pass) join(j *syntax.Join, outer, further *scope) relation {
	left := p.lateral(j.Left, outer, further)
	right := p.lateral(j.Right, outer, further.with(left.fields))
	p.at(j.Span)
	joined := logical.Joined(joinKinds[j.Kind], left.node, right.node)
	r := relation{joined, slices.Concat(left.fields, right.fields)}
	if free := logical.Free(right.node); len(free) > 0 {
		joined.Dependent = slices.ContainsFunc(left.ids(), func(id int) bool { return free[id] })
	}
	if joined.Dependent && (j.Kind == syntax.Right || j.Kind == syntax.Full) {
		p.invalid("the right side of a RIGHT or FULL join cannot refer to its left side")
	}
	for i := range r.fields {
		r.fields[i].notNull = r.fields[i].notNull && j.Kind == syntax.Inner
	}
	switch {
	case j.Natural:
		p.tookAll = true
		return p.using(joined, r.fields, len(left.fields), commonNames(left.fields, right.fields, j.Span))
	case j.Using != nil:
		return p.using(joined, r.fields, len(left.fields), j.Using)
	}
	r.node = p.joinOn(joined, outer.with(r.fields), j.On)
	return r
}

func (p *Pass) joinOn(joined *logical.Join, both *scope, on syntax.Expr) logical.Node {
	b := p.binder(both, "ON")
	condition := b.predicate(on)
	if joined.Kind == logical.Inner && len(b.block.subqueries) > 0 {
		return b.block.filter(joined, condition)
	}
	for _, s := range b.block.subqueries {
		p.attachToSide(joined, s)
	}
	joined.Conditions = expr.Conjuncts(condition)
	return joined
}

// attachToSide computes a subquery of an outer join's condition on the side that it refers to.
func (p *Pass) attachToSide(j *logical.Join, s *subquery) {
	free := logical.Free(s.join).Sorted()
	refersTo := func(side int) bool {
		columns := logical.Columns(j.Sides[side])
		return slices.ContainsFunc(free, func(id int) bool { return columns[id] })
	}
	side := 1
	if refersTo(0) {
		if side = 0; refersTo(1) {
			p.Fail(errs.Unsupportedf("a subquery that refers to both sides of an outer join, in its condition,"))
		}
	}
	s.join.Sides[0] = j.Sides[side]
	j.Sides[side] = s.join
}

func commonNames(left, right []field, span syntax.Span) (names []syntax.Ident) {
	others := scope{fields: visibleFields(right)}
	for _, f := range visibleFields(left) {
		if others.named(f.name) != nil {
			names = append(names, syntax.Ident{Span: span, Name: f.name})
		}
	}
	return names
}

// using joins on columns of the same name, and puts one of each pair first in the result.
func (p *Pass) using(joined *logical.Join, fields []field, leftWidth int, names []syntax.Ident) relation {
	r := relation{joined, fields}
	sides := []*scope{{fields: r.fields[:leftWidth]}, {fields: r.fields[leftWidth:]}}
	after := p.Projection(logical.Columns(r.node))
	var merged []field
	for _, name := range names {
		p.at(name.Span)
		if slices.ContainsFunc(merged, func(f field) bool { return strings.EqualFold(f.name, name.Name) }) {
			p.invalid("column %q appears twice in USING", name.Name)
		}
		pair := lists.Map(sides, func(s *scope) *expr.Expr { return p.resolve(s, []string{name.Name}) })
		joined.Conditions = append(joined.Conditions, p.Call("=", pair...))
		value := p.Unify(pair...)[0]
		switch joined.Kind {
		case logical.Right:
			value = p.Unify(pair...)[1]
		case logical.Full:
			value = p.Call("coalesce", pair...)
		}
		merged = append(merged, field{name: name.Name, value: p.Ref(after.Add(value))})
		for i, f := range r.fields {
			r.fields[i].merged = f.merged || strings.EqualFold(f.name, name.Name)
		}
	}
	return relation{after.Over(r.node), slices.Concat(merged, r.fields)}
}
