package bind

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// Rules binds what a table asks of its rows.
func (p *Pass) Rules(d *table.Definition) (logical.Rules, error) {
	rules := p.rules(d)
	return rules, p.Err
}

func (p *Pass) rules(d *table.Definition) logical.Rules {
	r := logical.Rules{Columns: d.Columns}
	for _, k := range d.Keys {
		if !k.NotEnforced {
			r.Keys = append(r.Keys, p.key(d, k))
		}
	}
	for _, c := range d.Checks {
		r.Checks = append(r.Checks, logical.RowCheck{Name: c.Name, Text: cmp.Or(c.SQL, c.Spark), Broken: expr.Not(p.check(d, c))})
	}
	for i, column := range d.Columns {
		if identity, ok := d.Identities[column.Name]; ok {
			r.Identities = append(r.Identities, logical.Identity{Column: i, Identity: identity})
		}
		if e, ok := d.Generated[column.Name]; ok {
			r.Generated = append(r.Generated, logical.Generated{Column: i, Text: cmp.Or(e.SQL, e.Spark), Value: p.generation(d, column, e)})
		}
	}
	if len(r.Identities) < len(d.Identities) || len(r.Generated) < len(d.Generated) {
		p.Fail(errs.Unsupportedf("writing to a table in which another engine has dropped or renamed an identity or generated column"))
	}
	return r
}

func (p *Pass) key(d *table.Definition, k table.Key) logical.Key {
	return logical.Key{Name: k.Name, Columns: lists.Map(k.Columns, func(name string) int {
		i := page.Find(d.Columns, name)
		if i < 0 {
			p.invalid("key %q has the column %q, which the table no longer has: drop the constraint", k.Name, name)
		}
		return max(i, 0)
	})}
}

func (p *Pass) check(d *table.Definition, c table.Check) *expr.Expr {
	bound := p.rule(d, c.Expression, fmt.Sprintf("constraint %q", c.Name))
	coerced, err := p.Expr.Coerce(bound, page.Of(page.Boolean))
	if err != nil {
		p.invalid("constraint %q must be a boolean, not %s", c.Name, bound.Type)
	}
	return p.Must(coerced, nil)
}

func (p *Pass) generation(d *table.Definition, column page.Field, e table.Expression) *expr.Expr {
	value := p.rule(d, e, fmt.Sprintf("generated column %q", column.Name))
	defer p.inZone(0)()
	return p.assigned(value, column)
}

// rule binds an expression over the positions of a table's columns.
func (p *Pass) rule(d *table.Definition, e table.Expression, what string) *expr.Expr {
	if e.SQL != "" || !p.OK() {
		return p.ownRule(d, e.SQL, what)
	}
	bound := p.sparkRule(d, e.Spark, what, true)
	if err := p.Err; err != nil && !errors.Is(err, errs.Unsupported) { // it is no mistake of the statement's
		p.Err = errs.Unsupportedf("writing to a table with Spark's expression %s (%s)", e.Spark, err.Error())
	}
	return bound
}

// ownRule works in UTC, so that a row keeps the rule whoever writes it, and in whatever zone.
func (p *Pass) ownRule(d *table.Definition, sql, what string) *expr.Expr {
	return p.overRow(d, 0, sql, what, binder.expr)
}

func (p *Pass) inZone(zone page.Zone) (restore func()) {
	session := p.Expr.Zone
	p.Expr.Zone = zone
	return func() { p.Expr.Zone = session }
}

func (p *Pass) overRow(d *table.Definition, zone page.Zone, text, what string, bind func(binder, syntax.Expr) *expr.Expr) *expr.Expr {
	defer p.inZone(zone)()
	return p.stored(text, what, func(e syntax.Expr) *expr.Expr {
		b := binder{Pass: p, scope: &scope{}, clause: "a constraint or generated column"}
		for i, column := range d.Columns {
			value := expr.Column(i, column.Type, column.Name)
			if column.Type.Kind == page.TimestampTZ { // a value's own zone is not stored
				value = p.Call("at_timezone", value, expr.Text(zone.String()))
			}
			b.scope.fields = append(b.scope.fields, field{name: column.Name, value: value})
		}
		return bind(b, e)
	})
}

// stored binds an expression that a table keeps as text.
func (p *Pass) stored(text, what string, bind func(syntax.Expr) *expr.Expr) *expr.Expr {
	if !p.OK() {
		return logical.Unknown()
	}
	outer, bound := p.namespace, logical.Unknown()
	parsed, e, err := syntax.ParseExpr(text)
	p.namespace = namespace{text: parsed, offset: logical.None, schema: p.schema, views: []table.Name{{}}}
	if p.Fail(err); p.OK() {
		bound = bind(e)
	}
	if p.namespace = outer; !p.OK() {
		p.rewrap(what)
	}
	return bound
}
