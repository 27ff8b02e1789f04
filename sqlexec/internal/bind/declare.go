package bind

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// Declare returns a table's definition with the rules of some of its columns, and with more constraints.
// Those may make columns NOT NULL.
func (p *Pass) Declare(name table.Name, d table.Definition, columns []syntax.ColumnDef, constraints []syntax.Constraint) (table.Definition, error) {
	d.Columns, d.Rules = slices.Clone(d.Columns), d.Clone()
	for _, c := range columns {
		p.declareColumn(&d, c)
	}
	for _, c := range columns {
		if c.Generated != nil && p.OK() {
			p.at(c.Generated.Where())
			p.declareGenerated(&d, d.Columns[page.Find(d.Columns, c.Name.Name)])
		}
	}
	for _, c := range constraints {
		p.declareConstraint(name, &d, c)
	}
	return d, p.Err
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}

func (p *Pass) declareColumn(d *table.Definition, c syntax.ColumnDef) {
	column := &d.Columns[page.Find(d.Columns, c.Name.Name)]
	column.NotNull = column.NotNull || c.NotNull || c.Identity != nil
	delete(d.Defaults, column.Name)
	if text := p.defaultText(c.Default, column.Type); text != "" {
		put(&d.Defaults, column.Name, text)
	}
	if c.Generated != nil {
		put(&d.Generated, column.Name, table.Expression{SQL: p.textToStore(c.Generated, "a generated column")})
	}
	if p.at(c.Name.Span); c.Identity != nil {
		if !column.Type.IsInteger() || c.Identity.Step == 0 {
			p.invalid("identity column %q needs an integer type, and an increment other than 0", column.Name)
		}
		put(&d.Identities, column.Name, table.Identity{Always: c.Identity.Always, Start: c.Identity.Start, Step: c.Identity.Step})
	}
	_, numbered := d.Identities[column.Name]
	if _, generated := d.Generated[column.Name]; numbered && generated || c.Default != nil && (numbered || generated) {
		p.invalid("column %q can have only one of DEFAULT, an identity and a generation expression", column.Name)
	}
}

// textToStore returns the SQL of an expression that will be bound again without this statement's arguments.
func (p *Pass) textToStore(e syntax.Expr, clause string) string {
	span := e.Where()
	if p.at(span); slices.ContainsFunc(p.text.Params, func(param *syntax.Param) bool { return param.From >= span.From && param.To <= span.To }) {
		p.Fail(errs.Unsupportedf("a parameter in %s", clause))
	}
	return p.source(span)
}

// defaultText checks a column's DEFAULT and returns its SQL, or "" if it is NULL.
func (p *Pass) defaultText(e syntax.Expr, t *page.Type) string {
	if e == nil {
		return ""
	}
	text, value := p.textToStore(e, "DEFAULT"), p.Must(p.Expr.Assign(binder{Pass: p, clause: "DEFAULT"}.expr(e), t))
	if !p.OK() {
		return ""
	}
	v, err := value.Eval()
	if p.Fail(err); v.IsNull() {
		return ""
	}
	return text
}

func (p *Pass) declareGenerated(d *table.Definition, column page.Field) {
	e := d.Generated[column.Name]
	value := p.generation(d, column, e)
	now := p.Expr.Now
	p.Expr.Now = now.AddDate(1, 1, 1).Add(time.Hour + time.Minute + time.Second)
	later := p.generation(d, column, e)
	if p.Expr.Now = now; !value.Deterministic() || !expr.Equal(value, later) {
		p.invalid("generated column %q must depend on its row alone, not on the time or on chance: use a DEFAULT", column.Name)
	}
	for _, used := range lists.Pick(d.Columns, value.Columns()) {
		if _, generated := d.Generated[used.Name]; generated {
			p.invalid("generated column %q cannot use the generated column %q", column.Name, used.Name)
		}
	}
	d.Generated[column.Name] = p.withSpark(d, e)
}

func (p *Pass) declareConstraint(name table.Name, d *table.Definition, c syntax.Constraint) {
	at := p.positions(name, d.Columns, c.Columns)
	if p.at(c.Span); !p.OK() {
		return
	}
	columns := page.Names(lists.Pick(d.Columns, at))
	c.Name = p.constraintName(name, d, c, columns)
	switch c.Kind {
	case syntax.ForeignKey:
		if !c.NotEnforced {
			p.Fail(errs.Unsupportedf("enforcing a FOREIGN KEY (add NOT ENFORCED to declare it only)"))
		}
		d.ForeignKeys = append(d.ForeignKeys, table.ForeignKey{Name: c.Name, Columns: columns, References: c.References})
	case syntax.Check:
		if c.NotEnforced {
			p.Fail(errs.Unsupportedf("a CHECK that is NOT ENFORCED"))
		}
		check := table.Check{Name: c.Name, Expression: table.Expression{SQL: p.textToStore(c.Check, "CHECK")}}
		if !p.check(d, check).Deterministic() {
			p.invalid("constraint %q cannot depend on chance", c.Name)
		}
		check.Expression = p.withSpark(d, check.Expression)
		d.Checks = append(d.Checks, check)
	default:
		primary := c.Kind == syntax.PrimaryKey
		if primary && slices.ContainsFunc(d.Keys, func(k table.Key) bool { return k.Primary }) {
			p.invalid("table %s can have only one PRIMARY KEY", name)
		}
		for _, i := range at {
			if d.Columns[i].NotNull = d.Columns[i].NotNull || primary; d.Columns[i].Type.IsNested() {
				p.Fail(errs.Unsupportedf("a key on column %q, which has the type %s,", d.Columns[i].Name, d.Columns[i].Type))
			}
		}
		d.Keys = append(d.Keys, table.Key{Name: c.Name, Columns: columns, Primary: primary, Index: c.Index, NotEnforced: c.NotEnforced})
	}
}

// constraintName gives a constraint that has no name the one that PostgreSQL would, which migrations count on.
func (p *Pass) constraintName(name table.Name, d *table.Definition, c syntax.Constraint, columns []string) string {
	if c.Name != "" {
		if d.Has(c.Name) {
			p.Fail(errs.New(errs.AlreadyExists, "table %s already has a constraint %q", name, c.Name))
		}
		return c.Name
	}
	if c.Kind == syntax.PrimaryKey {
		columns = nil
	}
	suffix := [...]string{syntax.PrimaryKey: "pkey", syntax.Unique: "key", syntax.ForeignKey: "fkey", syntax.Check: "check"}[c.Kind]
	stem := strings.ToLower(fmt.Sprint(strings.Join(append([]string{name.Table}, columns...), "_"), "_", suffix))
	free := stem
	for n := 1; d.Has(free); n++ {
		free = stem + strconv.Itoa(n)
	}
	return free
}
