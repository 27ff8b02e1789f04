package bind

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// Write binds a statement that changes target.
func (p *Pass) Write(s syntax.Statement, name table.Name, target table.Snapshot) (*logical.Plan, error) {
	t := &source{Table: logical.Table{Name: name, Snapshot: target}}
	switch s := s.(type) {
	case *syntax.Insert:
		return p.insert(s, t)
	case *syntax.Update:
		return p.change(t, s.Alias, s.Where, s.Set)
	case *syntax.Delete:
		return p.change(t, s.Alias, s.Where, nil)
	}
	return nil, errs.Unsupportedf("a write by this kind of statement")
}

// Convert gives the rows of CREATE TABLE AS the types in which they are stored.
func (p *Pass) Convert(rows *logical.Plan, stored []page.Field) (*logical.Plan, error) {
	return p.finishWrite(&logical.Write{Input: rows.Root}, lists.Map(stored, func(column page.Field) *expr.Expr {
		return p.assigned(p.Ref(rows.Output[page.Find(rows.Columns, column.Name)]), column)
	}), nil)
}

func (p *Pass) assigned(e *expr.Expr, column page.Field) *expr.Expr {
	converted, err := p.Expr.Assign(e, column.Type)
	if err != nil {
		err = fmt.Errorf("column %q: %w", column.Name, err)
	}
	return p.Must(converted, err)
}

// defaults returns a function that gives the DEFAULT of a column of d.
func (p *Pass) defaults(d *table.Definition) func(column int) *expr.Expr {
	bound := make([]*expr.Expr, len(d.Columns))
	return func(i int) *expr.Expr {
		text, declared := d.Defaults[d.Columns[i].Name]
		switch {
		case bound[i] != nil:
		case !declared:
			bound[i] = expr.NullOf(d.Columns[i].Type)
		default:
			outer := p.namespace
			parsed, e, err := syntax.ParseExpr(text)
			p.namespace = namespace{text: parsed, offset: logical.None, schema: p.schema, views: []table.Name{{}}}
			if p.Fail(err); p.OK() {
				bound[i] = p.assigned(binder{Pass: p, clause: "DEFAULT"}.expr(e), d.Columns[i])
			}
			if p.namespace = outer; !p.OK() {
				p.rewrap(fmt.Sprintf("the DEFAULT of column %q", d.Columns[i].Name))
				return logical.Unknown()
			}
		}
		return bound[i]
	}
}

// targets returns the positions of the named columns.
func (p *Pass) targets(t *source, names []syntax.Ident) []int {
	columns := t.Snapshot.Definition().Columns
	exact := make(map[string]int, len(columns))
	for i, c := range columns {
		exact[c.Name] = i
	}
	seen := logical.Set{}
	return lists.Map(names, func(name syntax.Ident) int {
		i, found := exact[name.Name]
		if !found {
			i = page.Find(columns, name.Name)
		}
		if p.at(name.Span); i < 0 {
			p.invalid("table %s has no column %q%s", t.Name, name.Name, errs.Suggest(name.Name, page.Names(columns)))
		} else if seen[i] {
			p.invalid("column %q is given twice", name.Name)
		}
		seen.Add(i)
		return i
	})
}

func (p *Pass) insert(s *syntax.Insert, t *source) (*logical.Plan, error) {
	d := t.Snapshot.Definition()
	targets, fallback := p.targets(t, s.Columns), p.defaults(d)
	if s.Columns == nil && s.Query != nil {
		for i := range d.Columns {
			targets = append(targets, i)
		}
	}
	if !p.OK() {
		return nil, p.Err
	}
	rows := relation{node: logical.OneRow()}
	if values := bareValues(s.Query); values != nil {
		rows = p.insertedValues(values, d.Columns, targets, fallback)
	} else if s.Query != nil {
		rows = p.query(s.Query, nil)
	}
	if p.at(s.Table.Span); len(rows.fields) != len(targets) {
		p.invalid("INSERT gives %d values for %d columns", len(rows.fields), len(targets))
	}
	if !p.OK() {
		return nil, p.Err
	}
	row := make([]*expr.Expr, len(d.Columns))
	for n, i := range targets {
		row[i] = p.assigned(rows.fields[n].value, d.Columns[i])
	}
	for i := range row {
		if row[i] == nil {
			row[i] = fallback(i)
		}
	}
	returning, returned := p.returning(s, t)
	return p.finishWrite(&logical.Write{Input: rows.node, Returning: returning}, row, returned)
}

// finishWrite completes a plan that gives a writer the row, and whose result is what RETURNING returns.
func (p *Pass) finishWrite(w *logical.Write, row []*expr.Expr, returned []page.Field) (*logical.Plan, error) {
	after := p.Projection(logical.Columns(w.Input))
	ids := lists.Map(row, after.Add)
	w.Input = after.Over(w.Input)
	return p.finish(w, ids, returned)
}

func bareValues(q *syntax.Query) *syntax.Values {
	if q == nil || q.With != nil || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		return nil
	}
	values, _ := q.Body.(*syntax.Values)
	return values
}

// insertedValues converts each value straight to its column's type, so rows need no type in common.
func (p *Pass) insertedValues(v *syntax.Values, columns []page.Field, targets []int, fallback func(int) *expr.Expr) relation {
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
func (p *Pass) writtenRows(t *source, alias string) relation {
	r := p.read(t)
	if alias != "" {
		return relation{r.node, aliased(r.fields, alias)}
	}
	return relation{r.node, requalified(r.fields, p.qualifierOf(t, t.Name.Table))}
}

func (p *Pass) returning(s *syntax.Insert, t *source) ([]*expr.Expr, []page.Field) {
	if s.Returning == nil {
		return nil, nil
	}
	row := relation{fields: visibleFields(p.writtenRows(t, s.Alias).fields)}
	b := binder{Pass: p, scope: &scope{fields: row.fields}, clause: "RETURNING"}
	items := b.selectItems(s.Returning)
	b.bindItems(items)
	return logical.Placed(lists.Map(items, func(it item) *expr.Expr { return it.value }), row.ids()), lists.Map(fieldsOf(items), field.describe)
}

func (p *Pass) change(t *source, alias string, where syntax.Expr, set []syntax.Assignment) (*logical.Plan, error) {
	r := p.writtenRows(t, alias)
	b := p.binder(&scope{fields: r.fields}, "WHERE")
	input := b.block.filter(r.node, b.predicate(where))
	if page.Find(t.Snapshot.Hidden(), table.PositionColumn) < 0 {
		p.Fail(errs.Unsupportedf("UPDATE or DELETE on table %s, whose rows have no positions,", t.Name))
	}
	row := []*expr.Expr{p.resolve(b.scope, []string{table.PathColumn}), p.resolve(b.scope, []string{table.PositionColumn})}
	if set != nil {
		row = append(row, b.in("SET").updated(t, r, set)...)
	}
	w := &logical.Write{Input: b.block.attach(input, row...), Update: set != nil}
	if len(p.resolved) == 0 { // a subquery may read any other row of the table
		w.Target = r.node.(*logical.Scan)
	}
	return p.finishWrite(w, row, nil)
}

func (b binder) updated(t *source, old relation, set []syntax.Assignment) []*expr.Expr {
	d := t.Snapshot.Definition()
	row, fallback := b.Refs(slices.Clip(old.ids()[:len(d.Columns)])), b.defaults(d)
	for n, i := range b.targets(t, lists.Map(set, func(a syntax.Assignment) syntax.Ident { return a.Column })) {
		if b.OK() {
			row[i] = b.stored(set[n].Value, d.Columns[i], func() *expr.Expr { return fallback(i) })
		}
	}
	return row
}
