package bind

import (
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// query returns a relation of at least one field. Its fields are plain columns that it yields.
func (p *Pass) query(q *syntax.Query, outer *scope) relation {
	defer p.enter(q)()
	if p.Fail(p.ctx.Err()); !p.OK() {
		return p.placeholder()
	}
	outer = p.withScope(q, outer)
	var r relation
	var keys []order.Key
	if s, ok := q.Body.(*syntax.Select); ok {
		r, keys = p.selectBody(s, q.OrderBy, outer)
	} else {
		r = p.body(q.Body, outer)
		b := p.binder(outer, "ORDER BY")
		r, keys = b.sortColumns(r, q.OrderBy, b.sortExprs(q.OrderBy, r.fields))
	}
	r.node = p.limited(r.node, keys, q)
	if !p.OK() {
		return p.placeholder()
	}
	return r
}

func (p *Pass) body(body syntax.Body, outer *scope) relation {
	if !p.OK() {
		return p.placeholder()
	}
	switch body := body.(type) {
	case *syntax.Query:
		return p.query(body, outer)
	case *syntax.Select:
		r, _ := p.selectBody(body, nil, outer)
		return r
	case *syntax.Values:
		return p.values(body, outer)
	case *syntax.SetOperation:
		return p.setOperation(body, outer)
	}
	return p.placeholder()
}

// cellsOf returns the columns of a row of VALUES.
func cellsOf(row syntax.Expr) []syntax.Expr {
	if list, ok := row.(*syntax.Row); ok {
		return list.Items
	}
	return []syntax.Expr{row}
}

func (p *Pass) values(v *syntax.Values, outer *scope) relation {
	b := p.binder(outer, "VALUES")
	var columns [][]*expr.Expr
	for _, row := range v.Rows {
		cells := b.operands(row, cellsOf(row)...)
		if _, listed := row.(*syntax.Row); !listed && cells[0].Type.Kind == page.Row {
			whole := cells[0]
			cells = nil
			for i := range whole.Type.Fields {
				cells = append(cells, expr.FieldAt(whole, i))
			}
		}
		if columns == nil {
			columns = make([][]*expr.Expr, len(cells))
		} else if len(cells) != len(columns) {
			p.invalid("the rows of VALUES differ in their number of columns: %d and %d", len(columns), len(cells))
		}
		if !p.OK() {
			return p.placeholder()
		}
		for i, cell := range cells {
			columns[i] = append(columns[i], cell)
		}
	}
	for i := range columns {
		columns[i] = p.Unify(columns[i]...)
	}
	return b.rowsOf(columns)
}

// rowsOf returns the rows whose cells are given column by column, each column of one type.
func (b binder) rowsOf(columns [][]*expr.Expr) relation {
	if !b.OK() {
		return b.placeholder()
	}
	fields := lists.Map(columns, func(cells []*expr.Expr) page.Field { return page.Field{Type: cells[0].Type} })
	var parts []relation
	var constants *logical.Values // the last part, if more rows can join it
	for n := range columns[0] {
		cells := lists.Map(columns, func(cells []*expr.Expr) *expr.Expr { return cells[n] })
		if expr.AllConst(cells) {
			if constants == nil {
				parts = append(parts, b.constantRows(fields))
				constants = parts[len(parts)-1].node.(*logical.Values)
			}
			constants.Rows.AppendRow(lists.Map(cells, func(e *expr.Expr) page.Value { return e.Value })...)
			continue
		}
		row := b.constantRows(fields)
		constants = nil
		parts = append(parts, relation{logical.Extended(b.block.attach(logical.OneRow(), cells...), row.ids(), cells), row.fields})
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return b.unionAll(parts)
}

// constantRows returns a relation of the given rows, to whose page more can be added.
func (p *Pass) constantRows(columns []page.Field, rows ...[]page.Value) relation {
	values := &logical.Values{Rows: page.NewPage(columns)}
	r := relation{node: values}
	for i, column := range columns {
		f := positional(field{name: column.Name}, i)
		f.value = p.NewColumn(column.Type, f.name)
		r.fields = append(r.fields, f)
	}
	for _, row := range rows {
		values.Rows.AppendRow(row...)
	}
	values.Defines = r.ids()
	return r
}

// renamed gives fields the names of an alias list, if there is one.
func (p *Pass) renamed(fields []field, names []syntax.Ident) []field {
	if names == nil {
		return fields
	}
	fields = visibleFields(fields)
	if len(names) != len(fields) {
		p.at(names[0].Span)
		p.invalid("%d column names are given for %d columns", len(names), len(fields))
		return fields
	}
	for i, name := range names {
		fields[i].name, fields[i].unnamed = name.Name, false
	}
	return fields
}
