package bind

import (
	"cmp"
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
	return logical.Key{Name: k.Name, Primary: k.Primary, Columns: lists.Map(k.Columns, func(name string) int {
		i := page.Find(d.Columns, name)
		if i < 0 {
			p.invalid("key %q has the column %q, which the table no longer has: drop the constraint", k.Name, name)
		}
		return max(i, 0)
	})}
}

func (p *Pass) check(d *table.Definition, c table.Check) *expr.Expr {
	return p.overRow(d, c.Expression, fmt.Sprintf("constraint %q", c.Name), func(e *expr.Expr) *expr.Expr {
		return p.Must(p.Expr.Coerce(e, page.Of(page.Boolean)))
	})
}

func (p *Pass) generation(d *table.Definition, column page.Field, e table.Expression) *expr.Expr {
	return p.overRow(d, e, fmt.Sprintf("generated column %q", column.Name), func(e *expr.Expr) *expr.Expr { return p.assigned(e, column) })
}

// overRow binds a rule's expression over the positions of a table's columns.
func (p *Pass) overRow(d *table.Definition, e table.Expression, what string, convert func(*expr.Expr) *expr.Expr) *expr.Expr {
	b := binder{Pass: p, scope: &scope{}, clause: "a constraint or generated column"}
	for i, column := range d.Columns {
		b.scope.fields = append(b.scope.fields, field{name: column.Name, value: expr.Column(i, column.Type, column.Name)})
	}
	if e.SQL != "" {
		return p.stored(e.SQL, what, func(parsed syntax.Expr) *expr.Expr { return convert(b.expr(parsed)) })
	}
	p.Fail(errs.Unsupportedf("writing to a table with Spark's %s (%s)", what, e.Spark))
	return logical.Unknown()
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
