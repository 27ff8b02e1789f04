package plan

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A Write is a bound INSERT, UPDATE or DELETE.
type Write struct {
	Rows      Node // as Writer.Insert or Change.Rows takes them; NOT NULL is not checked
	Update    bool
	Read      domain.Domain // for Change.Read
	Returning []*expr.Expr  // over an inserted row
	Returned  []page.Field
}

// Write binds a statement that changes target.
func (p *Planner) Write(s syntax.Statement, name table.Name, target table.Snapshot) (*Write, error) {
	t := &resolvedTable{name: name, snapshot: target}
	var w *Write
	switch s := s.(type) {
	case *syntax.Insert:
		w = p.insert(s, t)
	case *syntax.Update:
		w = p.change(t, s.Alias, s.Where, s.Set)
	case *syntax.Delete:
		w = p.change(t, s.Alias, s.Where, nil)
	default:
		p.fail(errs.Unsupportedf("a write by this kind of statement"))
	}
	if !p.ok() {
		return nil, p.err
	}
	return w, nil
}

// Convert gives the rows of CREATE TABLE AS the types in which they are stored.
func (p *Planner) Convert(rows *Query, stored []page.Field) (Node, error) {
	types := rows.Root.Types()
	return &Project{rows.Root, mapped(stored, func(column page.Field) *expr.Expr {
		i := page.Find(rows.Columns, column.Name)
		return p.assigned(expr.Column(i, types[i], column.Name), column)
	})}, p.err
}

func (p *Planner) assigned(e *expr.Expr, column page.Field) *expr.Expr {
	converted, err := p.builder.Assign(e, column.Type)
	if err != nil {
		err = fmt.Errorf("column %q: %w", column.Name, err)
	}
	return p.must(converted, err)
}

// defaults returns a function that gives the DEFAULT of a column of d.
func (p *Planner) defaults(d *table.Definition) func(column int) *expr.Expr {
	bound := make([]*expr.Expr, len(d.Columns))
	return func(i int) *expr.Expr {
		text, declared := d.Defaults[d.Columns[i].Name]
		switch {
		case bound[i] != nil:
		case !declared:
			bound[i] = nullOf(d.Columns[i].Type)
		default:
			outer := p.namespace
			parsed, e, err := syntax.ParseExpr(text)
			p.namespace = namespace{text: parsed, offset: None, schema: p.schema, views: []table.Name{{}}}
			if p.fail(err); p.ok() {
				bound[i] = p.assigned(binder{Planner: p, clause: "DEFAULT"}.expr(e), d.Columns[i])
			}
			if p.namespace = outer; !p.ok() {
				p.rewrap(fmt.Sprintf("the DEFAULT of column %q", d.Columns[i].Name))
				return unknown()
			}
		}
		return bound[i]
	}
}

// targets returns the positions of the named columns.
func (p *Planner) targets(t *resolvedTable, names []syntax.Ident) []int {
	columns := t.snapshot.Definition().Columns
	exact := make(map[string]int, len(columns))
	for i, c := range columns {
		exact[c.Name] = i
	}
	seen := columnSet{}
	return mapped(names, func(name syntax.Ident) int {
		i, found := exact[name.Name]
		if !found {
			i = page.Find(columns, name.Name)
		}
		if p.at(name.Span); i < 0 {
			p.invalid("table %s has no column %q%s", t.name, name.Name, errs.Suggest(name.Name, page.Names(columns)))
		} else if seen[i] {
			p.invalid("column %q is given twice", name.Name)
		}
		seen.add(i)
		return i
	})
}

func (p *Planner) insert(s *syntax.Insert, t *resolvedTable) *Write {
	d := t.snapshot.Definition()
	targets, fallback := p.targets(t, s.Columns), p.defaults(d)
	if s.Columns == nil && s.Query != nil {
		for i := range d.Columns {
			targets = append(targets, i)
		}
	}
	if !p.ok() {
		return nil
	}
	source := relation{rel: oneRow()}
	if values := bareValues(s.Query); values != nil {
		source = p.insertedValues(values, d.Columns, targets, fallback)
	} else if s.Query != nil {
		source = p.query(s.Query, nil)
	}
	if p.at(s.Table.Span); len(source.fields) != len(targets) {
		p.invalid("INSERT gives %d values for %d columns", len(source.fields), len(targets))
	}
	if !p.ok() {
		return nil
	}
	row := make([]*expr.Expr, len(d.Columns))
	for n, i := range targets {
		row[i] = p.assigned(source.fields[n].value, d.Columns[i])
	}
	for i := range row {
		if row[i] == nil {
			row[i] = fallback(i)
		}
	}
	w := p.returning(s, t)
	w.Rows = p.optimizeRow(source.rel, row)
	return w
}

func (p *Planner) optimizeRow(input *rel, row []*expr.Expr) Node {
	after := p.projection(input.columns())
	ids := mapped(row, after.add)
	return p.optimize(after.over(input), ids)
}

func bareValues(q *syntax.Query) *syntax.Values {
	if q == nil || q.With != nil || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		return nil
	}
	values, _ := q.Body.(*syntax.Values)
	return values
}

// insertedValues converts each value straight to its column's type, so rows need no type in common.
func (p *Planner) insertedValues(v *syntax.Values, columns []page.Field, targets []int, fallback func(int) *expr.Expr) relation {
	b := p.binder(nil, "VALUES")
	cells := make([][]*expr.Expr, len(targets))
	for _, row := range v.Rows {
		written := cellsOf(row)
		if len(targets) == 1 && columns[targets[0]].Type.Kind == page.Row && len(written) > 1 {
			written = []syntax.Expr{row}
		}
		if p.at(row.Where()); len(written) != len(targets) {
			p.invalid("INSERT gives %d values for %d columns", len(written), len(targets))
			break
		}
		for n, i := range targets {
			cells[n] = append(cells[n], b.stored(written[n], columns[i], func() *expr.Expr { return fallback(i) }))
		}
	}
	return b.rowsOf(cells)
}

func (b binder) stored(e syntax.Expr, column page.Field, fallback func() *expr.Expr) *expr.Expr {
	if _, ok := e.(*syntax.Default); ok {
		return fallback()
	}
	return b.assigned(b.operands(e, e)[0], column)
}

// writtenRows reads the table that a statement changes, under its alias if it has one.
func (p *Planner) writtenRows(t *resolvedTable, alias string) relation {
	r := p.read(t)
	if alias != "" {
		return relation{r.rel, aliased(r.fields, alias)}
	}
	return relation{r.rel, requalified(r.fields, p.qualifierOf(t, t.name.Table))}
}

func (p *Planner) returning(s *syntax.Insert, t *resolvedTable) *Write {
	if s.Returning == nil {
		return &Write{}
	}
	row := relation{fields: visibleFields(p.writtenRows(t, s.Alias).fields)}
	b := binder{Planner: p, scope: &scope{fields: row.fields}, clause: "RETURNING"}
	items := b.selectItems(s.Returning)
	b.bindItems(items)
	return &Write{
		Returning: placed(mapped(items, func(it item) *expr.Expr { return it.value }), row.ids()),
		Returned:  mapped(fieldsOf(items), field.describe),
	}
}

func (p *Planner) change(t *resolvedTable, alias string, where syntax.Expr, set []syntax.Assignment) *Write {
	r := p.writtenRows(t, alias)
	b := p.binder(&scope{fields: r.fields}, "WHERE")
	input := b.block.filter(r.rel, b.predicate(where))
	if page.Find(t.snapshot.Hidden(), table.PositionColumn) < 0 {
		p.fail(errs.Unsupportedf("UPDATE or DELETE on table %s, whose rows have no positions,", t.name))
	}
	row := []*expr.Expr{p.resolve(b.scope, []string{table.PathColumn}), p.resolve(b.scope, []string{table.PositionColumn})}
	if set != nil {
		row = append(row, b.in("SET").updated(t, r, set)...)
	}
	w := &Write{Rows: p.optimizeRow(b.block.attach(input, row...), row), Update: set != nil}
	// A subquery may read any other row of the table.
	if scan := r.rel.source.scan; scan != nil && len(p.resolved) == 0 {
		w.Read = scan.Domain
	}
	return w
}

func (b binder) updated(t *resolvedTable, old relation, set []syntax.Assignment) []*expr.Expr {
	d := t.snapshot.Definition()
	row, fallback := b.refs(slices.Clip(old.ids()[:len(d.Columns)])), b.defaults(d)
	for n, i := range b.targets(t, mapped(set, func(a syntax.Assignment) syntax.Ident { return a.Column })) {
		if b.ok() {
			row[i] = b.stored(set[n].Value, d.Columns[i], func() *expr.Expr { return fallback(i) })
		}
	}
	return row
}
