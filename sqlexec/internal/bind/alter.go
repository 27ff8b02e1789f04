package bind

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// Alterations binds a change to a table's definition that needs no look at its rows. With none, there is nothing to do.
func (p *Pass) Alterations(s syntax.Alterer, name table.Name, d *table.Definition) (steps []table.Alteration, err error) {
	switch s := s.(type) {
	case *syntax.DropColumn:
		if path := p.columnPath(name, d, s.Column, s.IfColumnExists); path != nil {
			steps = append(p.withoutColumn(d, path), table.DropColumn{Path: path})
		}
	case *syntax.RenameColumn:
		if path := p.columnPath(name, d, s.Column, s.IfColumnExists); path != nil {
			steps = append([]table.Alteration{table.RenameColumn{Path: path, To: s.To.Name}}, p.withRenamedColumn(d, path, s.To)...)
		}
	case *syntax.SetType:
		if path := p.columnPath(name, d, s.Column, false); path != nil {
			p.checkUnused(d, path[0], "change its type")
			steps = []table.Alteration{table.SetType{Path: path, Type: s.Type}}
		}
	case *syntax.SetNotNull:
		if path := p.columnPath(name, d, s.Column, false); path != nil {
			_, numbered := d.Identities[path[0]]
			if !s.NotNull && (numbered || slices.ContainsFunc(d.Keys, func(k table.Key) bool { return k.Primary && slices.Contains(k.Columns, path[0]) })) {
				p.invalid("column %q is an identity or part of the PRIMARY KEY, so it stays NOT NULL", path[0])
			}
			steps = []table.Alteration{table.SetNotNull{Path: path, NotNull: s.NotNull}}
		}
	case *syntax.SetDefault:
		steps = p.withDefault(s, name, d)
	case *syntax.DropConstraint:
		steps = p.withoutConstraint(s, name, d)
	case *syntax.SetProperties:
		steps = []table.Alteration{p.newProperties(s.Properties)}
	case *syntax.SetComment:
		comment := table.SetComment{Comment: p.Must(p.Expr.Coerce(p.constant(s.Text, "COMMENT"), page.Of(page.Varchar))).Value.Text()}
		if s.Column.Parts != nil {
			comment.Path = p.columnPath(name, d, s.Column, false)
		}
		steps = []table.Alteration{comment}
	case *syntax.CreateIndex: // it would change no result
		b := binder{Pass: p, scope: &scope{fields: p.relationOf(d.Columns).fields}, clause: "an index"}
		for _, item := range s.Columns {
			b.expr(item.Expr)
		}
	}
	return steps, p.Err
}

// columnPath spells a column or field as the table does. It is nil if there is none.
func (p *Pass) columnPath(name table.Name, d *table.Definition, column syntax.Name, mayLack bool) table.ColumnPath {
	path, _ := p.follow(name, d, column, mayLack)
	return path
}

// follow also returns the fields of what the path leads to.
func (p *Pass) follow(name table.Name, d *table.Definition, column syntax.Name, mayLack bool) (path table.ColumnPath, fields []page.Field) {
	p.at(column.Span)
	fields = d.Columns
	for _, step := range column.Parts {
		i := page.Find(fields, step)
		if i < 0 {
			if !mayLack {
				p.invalid("table %s has no column %q%s", name, column, errs.Suggest(step, page.Names(fields)))
			}
			return nil, nil
		}
		t := fields[i].Type
		path, fields = append(path, fields[i].Name), slices.Clone(t.Fields)
		for i, part := range map[page.Kind][]string{page.Array: {"element"}, page.Map: {"key", "value"}}[t.Kind] {
			fields[i].Name = part
		}
	}
	return path, fields
}

// AddedColumn binds the column of ADD COLUMN, without its rules. It is nil if there is nothing to do.
func (p *Pass) AddedColumn(s *syntax.AddColumn, name table.Name, d *table.Definition) (*table.AddColumn, error) {
	c := s.Column
	parent, siblings := p.follow(name, d, syntax.Name{Span: c.Name.Span, Parts: s.Parent}, false)
	switch exists := page.Find(siblings, c.Name.Name) >= 0; {
	case exists && s.IfNotExists:
		return nil, p.Err
	case exists:
		p.Fail(errs.New(errs.AlreadyExists, "table %s already has a column %q", name, c.Name.Name))
	case parent == nil:
		p.checkColumnName(c.Name.Name)
		c.NotNull = false // until its rows have their values
	case c.Default != nil || c.Generated != nil || c.Identity != nil || s.Constraints != nil:
		p.Fail(errs.Unsupportedf("a default, a generated value or a constraint on a field of a ROW"))
	}
	column := declared(c)
	if d.Type == table.Iceberg && d.Properties["format_version"] == "3" && c.Default != nil && p.OK() { // no row need be rewritten
		column.Default = p.commonDefault(c.Default, column.Type)
	}
	return &table.AddColumn{Parent: parent, Column: column}, p.Err
}

// commonDefault returns the one value that a DEFAULT gives all existing rows. It is NULL if there is none,
// or if a format might not keep it exactly.
func (p *Pass) commonDefault(e syntax.Expr, t *page.Type) page.Value {
	value := p.Must(p.Expr.Assign(binder{Pass: p, clause: "DEFAULT"}.expr(e), t))
	if !p.OK() || !value.Deterministic() || t.IsNested() || t.Kind == page.Time || t.Kind == page.Char {
		return page.Value{}
	}
	v, err := value.Eval()
	if p.Fail(err); t.Storage() == page.StoreFloat && (v.IsNaN() || math.IsInf(v.Float(), 0)) {
		return page.Value{}
	}
	return v
}

// columnsOf returns the columns that an expression of ours names. The format looks after other engines'.
func columnsOf(d *table.Definition, e table.Expression) (names []string) {
	parsed, _, _ := syntax.ParseExpr(e.SQL) // a write reports the error
	for _, ident := range parsed.Names {
		if i := page.Find(d.Columns, ident.Name); i >= 0 {
			names = append(names, d.Columns[i].Name)
		}
	}
	return lists.Unique(names)
}

func (p *Pass) checkUnused(d *table.Definition, column, change string) {
	for _, c := range d.Checks {
		if slices.Contains(columnsOf(d, c.Expression), column) {
			p.invalid("column %q cannot %s while constraint %q uses it: drop that first", column, change, c.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Generated)) {
		if slices.Contains(columnsOf(d, d.Generated[name]), column) {
			p.invalid("column %q cannot %s while generated column %q uses it: drop that first", column, change, name)
		}
	}
}

// rulesIfChanged returns the step that gives a table other rules, if it needs one.
func rulesIfChanged(d *table.Definition, rules table.Rules) []table.Alteration {
	if d.Equal(rules) {
		return nil
	}
	return []table.Alteration{table.SetRules{Rules: rules}}
}

// withoutColumn drops the rules that are about one column alone, and refuses if others need it.
func (p *Pass) withoutColumn(d *table.Definition, path table.ColumnPath) []table.Alteration {
	after, column := *d, path[0]
	if after.Rules = d.Clone(); len(path) == 1 {
		goes := func(name string, columns []string) bool {
			if len(columns) > 1 && slices.Contains(columns, column) {
				p.invalid("column %q cannot be dropped while constraint %q uses it: drop that first", column, name)
			}
			return slices.Contains(columns, column)
		}
		after.Keys = slices.DeleteFunc(after.Keys, func(k table.Key) bool { return goes(k.Name, k.Columns) })
		after.ForeignKeys = slices.DeleteFunc(after.ForeignKeys, func(k table.ForeignKey) bool { return goes(k.Name, k.Columns) })
		after.Checks = slices.DeleteFunc(after.Checks, func(c table.Check) bool { return goes(c.Name, columnsOf(d, c.Expression)) })
		delete(after.Defaults, column)
		delete(after.Generated, column)
		delete(after.Identities, column)
	} else if after.Defaults[column] != "" || after.Generated[column] != (table.Expression{}) {
		p.invalid("column %q cannot lose a field while it has a default or is generated", column)
	}
	p.checkUnused(&after, column, "be dropped or lose a field")
	return rulesIfChanged(d, after.Rules)
}

func renameKey[V any](m map[string]V, from, to string) {
	if value, ok := m[from]; ok {
		delete(m, from)
		m[to] = value
	}
}

// withRenamedColumn has the rules follow a column to its new name.
func (p *Pass) withRenamedColumn(d *table.Definition, path table.ColumnPath, to syntax.Ident) []table.Alteration {
	from := path[0]
	if len(path) > 1 {
		p.checkUnused(d, from, "have a field renamed")
		return nil
	}
	at := page.Find(d.Columns, from)
	if other := page.Find(d.Columns, to.Name); other >= 0 && other != at {
		p.Fail(errs.New(errs.AlreadyExists, "the table already has a column %q", to.Name))
	}
	p.checkColumnName(to.Name)
	after := *d
	after.Columns, after.Rules = slices.Clone(d.Columns), d.Clone()
	after.Columns[at].Name = to.Name
	renamed := func(names []string) []string {
		if i := slices.Index(names, from); i >= 0 {
			return slices.Replace(slices.Clone(names), i, i+1, to.Name)
		}
		return names
	}
	for i, k := range after.Keys {
		after.Keys[i].Columns = renamed(k.Columns)
	}
	for i, k := range after.ForeignKeys {
		after.ForeignKeys[i].Columns = renamed(k.Columns)
	}
	renameKey(after.Defaults, from, to.Name)
	renameKey(after.Generated, from, to.Name)
	renameKey(after.Identities, from, to.Name)
	follow := func(e table.Expression, what string) table.Expression {
		if !slices.Contains(columnsOf(d, e), from) {
			return e
		}
		sql := respelled(e.SQL, func(name string) string {
			if page.Find(d.Columns, name) == at {
				name = to.Name
			}
			return syntax.Quote(name)
		})
		if !expr.Equal(p.ownRule(d, e.SQL, what), p.ownRule(&after, sql, what)) { // a lambda's parameter has one of the names
			p.invalid("column %q cannot be renamed while %s uses it: drop that first", from, what)
		}
		return p.withSpark(&after, table.Expression{SQL: sql})
	}
	for i, c := range after.Checks {
		after.Checks[i].Expression = follow(c.Expression, "constraint "+c.Name)
	}
	for column, e := range after.Generated {
		after.Generated[column] = follow(e, "generated column "+column)
	}
	return rulesIfChanged(d, after.Rules)
}

// respelled returns an expression with each name of a column replaced.
func respelled(sql string, spell func(name string) string) string {
	parsed, _, _ := syntax.ParseExpr(sql) // it was bound before
	for _, name := range slices.Backward(parsed.Names) {
		sql = sql[:name.From] + spell(name.Name) + sql[name.To:]
	}
	return sql
}

func (p *Pass) withDefault(s *syntax.SetDefault, name table.Name, d *table.Definition) []table.Alteration {
	path := p.columnPath(name, d, s.Column, false)
	if len(path) != 1 {
		p.Fail(errs.Unsupportedf("a default on a field of a ROW"))
		return nil
	}
	after, _ := p.Declare(name, *d, []syntax.ColumnDef{{Name: syntax.Ident{Span: s.Column.Span, Name: path[0]}, Default: s.Value}}, nil)
	return rulesIfChanged(d, after.Rules)
}

func (p *Pass) withoutConstraint(s *syntax.DropConstraint, name table.Name, d *table.Definition) []table.Alteration {
	rules, wanted := d.Clone(), s.Name.Name
	is := func(name string) bool { return wanted != "" && strings.EqualFold(name, wanted) }
	rules.Keys = slices.DeleteFunc(rules.Keys, func(k table.Key) bool { return is(k.Name) || wanted == "" && k.Primary })
	rules.ForeignKeys = slices.DeleteFunc(rules.ForeignKeys, func(k table.ForeignKey) bool { return is(k.Name) })
	rules.Checks = slices.DeleteFunc(rules.Checks, func(c table.Check) bool { return is(c.Name) })
	steps := rulesIfChanged(d, rules)
	switch p.at(s.Name.Span); {
	case steps != nil || s.IfConstraintExists:
	case wanted == "":
		p.invalid("table %s has no PRIMARY KEY", name)
	default:
		p.invalid("table %s has no constraint %q%s", name, wanted, errs.Suggest(wanted, d.Names()))
	}
	return steps
}

func (p *Pass) newProperties(properties []syntax.Property) (set table.SetProperties) {
	p.eachProperty(properties, func(name string, value syntax.Expr) {
		_, reset := value.(*syntax.Default)
		switch {
		case name == "table_type" || name == "location" || name == "external_location":
			p.Fail(errs.Unsupportedf("changing a table's %s", name))
		case name == "partitioning" || name == "partitioned_by":
			if set.Partitioning.OK = true; !reset {
				set.Partitioning.Value = p.listProperty(name, value)
			}
		case reset:
			set.Reset = append(set.Reset, name)
		default:
			put(&set.Values, name, p.anyProperty(name, value))
		}
	})
	return set
}

// AddedIdentity returns a table's definition with an identity on a column that it has, and that column's position.
func (p *Pass) AddedIdentity(s *syntax.AddIdentity, name table.Name, d *table.Definition) (table.Definition, int, error) {
	at := p.positions(name, d.Columns, []syntax.Ident{s.Column.Name})
	if !p.OK() {
		return *d, 0, p.Err
	}
	column := d.Columns[at[0]].Name
	if _, numbered := d.Identities[column]; numbered || d.Defaults[column] != "" {
		p.invalid("column %q has an identity or a DEFAULT already", column)
	}
	wanted, err := p.Declare(name, *d, []syntax.ColumnDef{s.Column}, nil)
	return wanted, at[0], err
}
