package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (b binder) update(s *syntax.Update, t *target) effect {
	e := effect{operation: table.Update, old: b.oldRows(t)}
	if e.input = e.old.node; s.From != nil {
		from := b.beside(t, e.old, s.From)
		e.input, e.others = logical.Joined(logical.Inner, e.input, from.node), from.fields
	}
	b.scope = t.outer.with(slices.Concat(e.old.fields, e.others))
	e.actions = []action{{b.in("WHERE").predicate(s.Where), table.Update, b.updated(t, e.old, s.Set)}}
	return e
}

// beside binds what a statement joins to its table. In SQL Server, naming the table again there means the
// same rows; here it would pair each row with all of them.
func (p *Pass) beside(t *target, old relation, written syntax.Relation) relation {
	r, own := p.relation(written, t.outer), old.fields[0].table
	if slices.ContainsFunc(r.fields, func(f field) bool {
		return f.table != nil && (f.table.matches(own.parts, false) || own.matches(f.table.parts, false))
	}) {
		p.at(t.statement.Table.Span)
		p.invalid("the statement has two tables called %q: name the one that it changes only once, or give the other an alias", own.parts[len(own.parts)-1])
	}
	return r
}

// updated returns the old row with the assignments made.
func (b binder) updated(t *target, old relation, set []syntax.Assignment) []*expr.Expr {
	given := b.positions(t.Name, t.Columns, lists.Map(set, func(a syntax.Assignment) syntax.Ident { return a.Column }))
	return b.changed(t, old, given, func(n, i int) *expr.Expr {
		if _, isDefault := set[n].Value.(*syntax.Default); isDefault {
			t.rules.Renumber(i)
		} else {
			b.at(set[n].Column.Span)
			b.checkAssignable(t, i)
		}
		return b.in("SET").value(set[n].Value, t, i)
	})
}

func (p *Pass) checkAssignable(t *target, i int) {
	if name := t.Columns[i].Name; t.Identities[name].Always {
		p.invalid("column %q is GENERATED ALWAYS AS IDENTITY, so it can only be updated to DEFAULT", name)
	}
}

// changed returns the old row with the nth value in column given[n]. The generated columns that
// depend on those become NULL, for their rules to fill.
func (p *Pass) changed(t *target, old relation, given []int, value func(n, column int) *expr.Expr) []*expr.Expr {
	row, touched := old.row(), logical.SetOf(given...)
	for _, g := range t.rules.Generated {
		if touched.Touches(g.Value) {
			touched.Add(g.Column)
			row[g.Column] = expr.NullOf(g.Value.Type)
		}
	}
	for n, i := range given {
		row[i] = value(n, i)
	}
	t.rules.Update(touched.Has)
	return row
}

func (b binder) deletion(s *syntax.Delete, t *target) effect {
	if s.RestartIdentity && len(t.Identities) > 0 {
		b.Fail(errs.Unsupportedf("RESTART IDENTITY, which would give out a value twice (CREATE OR REPLACE TABLE starts afresh),"))
	}
	e := effect{operation: table.Delete, old: b.oldRows(t)}
	b.scope, b.clause, e.input = t.outer.with(e.old.fields), "WHERE", e.old.node
	var when *expr.Expr
	switch { // a row that matches twice is still deleted once
	case s.Using == nil:
		when = b.predicate(s.Where)
	case t.statement.Returning != nil && b.OK():
		using := b.beside(t, e.old, s.Using)
		b.scope, e.others = t.outer.with(slices.Concat(e.old.fields, using.fields)), using.fields
		matches := b.block.filter(logical.Joined(logical.Inner, e.input, using.node), b.predicate(s.Where))
		row := []int{e.old.hidden(table.PathColumn).Index, e.old.hidden(table.PositionColumn).Index}
		e.input, when = b.Numbered(matches, "row_number", row, nil, 0, 1), expr.Bool(true)
	default:
		using := b.beside(t, e.old, s.Using)
		inner := b.binder(t.outer.with(slices.Concat(e.old.fields, using.fields)), "WHERE")
		_, when = b.mark(inner.block.filter(using.node, inner.predicate(s.Where)))
	}
	e.actions = []action{{when, table.Delete, e.old.row()}}
	return e
}

func (b binder) merge(s *syntax.Merge, t *target) effect {
	e := effect{operation: table.Merge, old: b.oldRows(t)}
	if slices.ContainsFunc(s.Clauses, func(c syntax.MergeClause) bool { return c.Star }) {
		b.load = loadOf(s.Source, t.Columns, true)
	}
	from := b.beside(t, e.old, s.Source)
	if !b.OK() {
		return e
	}
	has := func(m syntax.Match) bool {
		return slices.ContainsFunc(s.Clauses, func(c syntax.MergeClause) bool { return c.Match == m })
	}
	kind, inSource := logical.Inner, expr.Bool(true)
	if has(syntax.TargetOnly) {
		kind = logical.Left
		from.node, inSource = b.Define(from.node, inSource)
		inSource = expr.Not(expr.IsNull(inSource))
	}
	if has(syntax.SourceOnly) {
		kind = map[logical.JoinKind]logical.JoinKind{logical.Inner: logical.Right, logical.Left: logical.Full}[kind]
	}
	both := t.outer.with(slices.Concat(e.old.fields, from.fields))
	e.input, e.others = b.joinOn(logical.Joined(kind, e.old.node, from.node), both, s.On), slices.Clone(from.fields)
	for i := range e.others {
		e.others[i].notNull = false
	}
	isNew := expr.IsNull(e.old.hidden(table.PositionColumn))
	for _, c := range s.Clauses {
		var applies *expr.Expr
		switch c.Match {
		case syntax.Matched:
			b.scope, applies = both, expr.And(expr.Not(isNew), inSource)
		case syntax.SourceOnly:
			b.scope, applies = t.outer.with(e.old.fields).with(from.fields), isNew
		case syntax.TargetOnly:
			b.scope, applies = t.outer.with(e.old.fields), expr.Not(inSource)
		}
		a := b.mergeAction(c, t, e.old, from)
		if a.when = applies; c.Condition != nil { // CASE, so that it cannot fail on the rows of another clause
			condition := b.in("WHEN").predicate(c.Condition)
			b.block.confine(applies, condition)
			a.when = b.Choose(applies, condition, expr.Bool(false))
		}
		e.actions = append(e.actions, a)
	}
	return e
}

func (b binder) mergeAction(c syntax.MergeClause, t *target, old, from relation) action {
	b.at(c.Span)
	switch {
	case c.Star:
		return b.starAction(c, t, old, from)
	case c.Verb == "update":
		return action{operation: table.Update, row: b.updated(t, old, c.Set)}
	case c.Verb == "delete":
		return action{operation: table.Delete, row: old.row()}
	case c.Verb == "nothing":
		return action{row: old.row()}
	}
	var given []int
	if c.Values != nil {
		given = b.listed(t, c.Columns)
	}
	if len(given) != len(c.Values) {
		b.invalid("INSERT gives %d values for %d columns", len(c.Values), len(given))
		given = nil
	}
	return action{operation: table.Insert, row: b.completed(t, given, func(n, i int) *expr.Expr { return b.in("VALUES").value(c.Values[n], t, i) })}
}

// starAction gives each column the source's of the same name. Only one that the table fills itself may be missing.
func (b binder) starAction(c syntax.MergeClause, t *target, old, from relation) action {
	source := &scope{fields: visibleFields(from.fields)}
	given := lists.Keep(b.listed(t, nil), func(i int) bool {
		name := t.Columns[i].Name
		_, numbered := t.Identities[name]
		_, generated := t.Generated[name]
		_, defaulted := t.Defaults[name]
		if source.named(name) == nil && !numbered && !generated && (!defaulted || c.Verb == "update") {
			b.invalid("* needs every column of table %s in the source, which has no %q", t.Name, name)
		}
		return source.named(name) != nil
	})
	value := func(_, i int) *expr.Expr {
		column := t.Columns[i]
		return b.assigned(b.inOrderOf(column, b.resolve(source, []string{column.Name})), column)
	}
	if c.Verb == "insert" {
		return action{operation: table.Insert, row: b.completed(t, given, value)}
	}
	for _, i := range given {
		b.checkAssignable(t, i)
	}
	return action{operation: table.Update, row: b.changed(t, old, given, value)}
}

// inOrderOf arranges the named fields of a value's ROWs, at any depth, as a column has them. A cast goes by position.
func (p *Pass) inOrderOf(column page.Field, value *expr.Expr) *expr.Expr {
	from, to := value.Type, column.Type
	if !p.OK() || linesUp(from, to) {
		return value
	}
	each := func(function string, list *expr.Expr, part int) *expr.Expr {
		return p.Call(function, list, expr.Lambda(len(to.Fields), func(params []*expr.Expr) (*expr.Expr, error) {
			return p.inOrderOf(page.Field{Name: column.Name, Type: to.Fields[part].Type}, params[part]), p.Err
		}))
	}
	switch to.Kind {
	case page.Array:
		return each("transform", value, 0)
	case page.Map:
		return each("transform_values", each("transform_keys", value, 0), 1)
	}
	fields := make([]*expr.Expr, len(to.Fields))
	for n, f := range to.Fields {
		i := page.Find(from.Fields, f.Name)
		if i < 0 || len(from.Fields) != len(fields) {
			p.invalid("* matches the fields of column %q by name, and %s has other names than %s", column.Name, from, to)
			return value
		}
		fields[n] = p.inOrderOf(page.Field{Name: column.Name, Type: f.Type}, expr.FieldAt(value, i))
	}
	row := p.Call("row", fields...)
	return p.Choose(expr.IsNull(value), expr.NullOf(row.Type), row)
}

// linesUp reports whether matching two types' fields by position pairs no different names.
func linesUp(from, to *page.Type) bool {
	return from.Kind != to.Kind || slices.EqualFunc(from.Fields, to.Fields, func(a, b page.Field) bool {
		return (to.Kind != page.Row || a.Name == "" || strings.EqualFold(a.Name, b.Name)) && linesUp(a.Type, b.Type)
	})
}
