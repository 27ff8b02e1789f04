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
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func insertion(operation table.Operation, input logical.Node, row []*expr.Expr) effect {
	return effect{operation: operation, input: input, actions: []action{{expr.Bool(true), table.Insert, row}}}
}

func (b binder) insert(s *syntax.Insert, t *target) effect {
	for i := range t.rules.Identities {
		t.rules.Identities[i].Overridden = s.Overriding
	}
	rows, given := b.insertedRows(s, t)
	if b.at(s.Table.Span); len(rows.fields) != len(given) {
		b.invalid("INSERT gives %d values for %d columns", len(rows.fields), len(given))
	}
	if !b.OK() {
		return effect{}
	}
	row := b.completed(t, given, func(n, i int) *expr.Expr { return b.assigned(rows.fields[n].value, t.Columns[i]) })
	switch {
	case s.Overwrite && s.OnConflict != nil:
		b.invalid("INSERT OVERWRITE takes no ON CONFLICT")
	case s.Overwrite:
		return insertion(table.Overwrite, rows.node, row)
	case s.OnConflict != nil && b.OK():
		return b.upsert(s.OnConflict, t, rows.node, row)
	}
	return insertion(table.Insert, rows.node, row)
}

// completed returns a new row that has the nth value in column given[n], and elsewhere the defaults.
func (p *Pass) completed(t *target, given []int, value func(n, column int) *expr.Expr) []*expr.Expr {
	row := make([]*expr.Expr, len(t.Columns))
	for n, i := range given {
		row[i] = value(n, i)
	}
	for i := range row {
		if row[i] == nil {
			row[i] = p.fallback(t, i)
		}
	}
	return row
}

// listed returns the positions of the named columns, or without names, of all.
func (p *Pass) listed(t *target, names []syntax.Ident) []int {
	if names != nil {
		return p.positions(t.Name, t.Columns, names)
	}
	return lists.Positions(len(t.Columns))
}

// insertedRows returns the rows of an INSERT, and the column for each of their fields.
func (p *Pass) insertedRows(s *syntax.Insert, t *target) (relation, []int) {
	if s.Query == nil {
		return relation{node: logical.OneRow()}, nil
	}
	given, values := p.listed(t, s.Columns), bareValues(s.Query)
	if values == nil || !p.OK() {
		p.load = loadOf(allOf(s.Query), lists.Pick(t.Columns, given), false)
		return p.query(s.Query, t.outer), given
	}
	if param, ok := values.Rows[0].(*syntax.Param); ok && len(values.Rows) == 1 && s.Columns == nil {
		if rows := p.argumentFor(param).Rows; rows != nil {
			return p.programRows(rows, t, param.Span)
		}
	}
	return p.insertedValues(values, t, given), given
}

func (p *Pass) programRows(rows table.Rows, t *target, at syntax.Span) (relation, []int) {
	snapshot, err := rows(t.Definition, p.request.Zone)
	if err != nil {
		p.Err = err // it is about the program's values, so a position in the text would mislead
		return p.placeholder(), nil
	}
	r := p.read(&source{Table: logical.Table{Name: table.Name{Table: "?"}, Snapshot: snapshot}})
	r.fields = visibleFields(r.fields)
	return r, p.positions(t.Name, t.Columns, lists.Map(r.fields, func(f field) syntax.Ident { return syntax.Ident{Span: at, Name: f.name} }))
}

func bareValues(q *syntax.Query) *syntax.Values {
	if q.With != nil || q.OrderBy != nil || q.Limit != nil || q.Offset != nil {
		return nil
	}
	values, _ := q.Body.(*syntax.Values)
	return values
}

// insertedValues converts each value straight to its column's type, so rows need no type in common.
func (p *Pass) insertedValues(v *syntax.Values, t *target, given []int) relation {
	b := p.binder(t.outer, "VALUES")
	cells := make([][]*expr.Expr, len(given))
	for _, row := range v.Rows {
		written := cellsOf(row)
		if len(given) == 1 && t.Columns[given[0]].Type.Kind == page.Row && len(written) > 1 {
			written = []syntax.Expr{row}
		}
		if p.at(row.Where()); len(written) != len(given) {
			p.invalid("INSERT gives %d values for %d columns", len(written), len(given))
			break
		}
		for n, i := range given {
			cells[n] = append(cells[n], b.value(written[n], t, i))
		}
	}
	return b.rowsOf(cells)
}

// upsert binds ON CONFLICT as a join of the proposed rows with the table.
func (b binder) upsert(c *syntax.OnConflict, t *target, input logical.Node, row []*expr.Expr) effect {
	arbiters := b.arbiters(c, t)
	proposed := b.relationOf(t.Columns)
	input, row = logical.Extended(input, proposed.ids(), row), proposed.row()
	excluded := aliased(proposed.fields, "excluded")
	for _, g := range t.rules.Generated {
		input, excluded[g.Column].value = b.Define(input, g.Value.Remap(func(i int) int { return row[i].Index }))
	}
	e := insertion(table.Insert, input, row)
	// The order decides which of two rows with one key stays, and an ORM pairs what is returned with its own by position.
	if !logical.IsOneRow(input) && (c.Set == nil || t.statement.Returning != nil || len(t.rules.Identities) > 0) {
		var number *expr.Expr
		e.input, number = b.Number(input, "row_number", nil, nil)
		e.order = []order.Key{{Column: number.Index}}
	}
	sameKey := func(old relation, key logical.Key) []*expr.Expr {
		return lists.Map(key.Columns, func(i int) *expr.Expr {
			if value := excluded[i].value; isFloat(value) { // to a key, NaN equals itself
				return expr.And(b.Call("is not distinct from", value, old.fields[i].value), expr.Not(expr.IsNull(value)))
			}
			return b.Call("=", excluded[i].value, old.fields[i].value)
		})
	}
	if c.Set == nil {
		for _, key := range arbiters {
			old := b.read(t.source)
			e.input = logical.Joined(logical.Anti, e.input, old.node, sameKey(old, key)...)
		}
		if len(arbiters) == 1 && e.order != nil && !slices.ContainsFunc(arbiters[0].Columns, t.awaitsNumber) {
			e.input = b.firstOfEach(e.input, lists.Pick(relation{fields: excluded}.ids(), arbiters[0].Columns), e.order)
		} else {
			t.rules.Arbiters = arbiters
		}
		return e
	}
	if e.old = b.oldRows(t); !b.OK() {
		return e
	}
	b.scope = t.outer.with(excluded).with(e.old.fields)
	isNew := expr.IsNull(e.old.hidden(table.PositionColumn))
	e.operation, e.input = table.Merge, logical.Joined(logical.Left, e.input, e.old.node, sameKey(e.old, arbiters[0])...)
	where := b.in("WHERE").predicate(c.Where)
	b.block.confine(expr.Not(isNew), where)
	e.actions = []action{{isNew, table.Insert, row}, {where, table.Update, b.updated(t, e.old, c.Set)}}
	if !slices.ContainsFunc(t.rules.Keys, func(k logical.Key) bool { return k.Name == arbiters[0].Name }) {
		t.rules.Keys = append(t.rules.Keys, arbiters[0]) // NOT ENFORCED, but this statement relies on it
	}
	return e
}

// awaitsNumber reports whether a column's value may be known only once the row has drawn an identity.
func (t *target) awaitsNumber(column int) bool {
	numbered := logical.SetOf(lists.Map(t.rules.Identities, func(i logical.Identity) int { return i.Column })...)
	return numbered.Has(column) || slices.ContainsFunc(t.rules.Generated, func(g logical.Generated) bool {
		return g.Column == column && numbered.Touches(g.Value)
	})
}

// firstOfEach keeps the first row of each value of a key, and all that have a NULL in it. Unlike
// Rules.Arbiters it can spill, but with several keys a row's fate hangs on that of the rows before it.
func (p *Pass) firstOfEach(input logical.Node, key []int, by []order.Key) logical.Node {
	input, number := p.Number(input, "row_number", key, by)
	return logical.Filtered(input, expr.Or(append(lists.Map(p.Refs(key), expr.IsNull), p.Call("=", number, expr.BigInt(1)))...))
}

// arbiters returns the keys that ON CONFLICT is about.
func (p *Pass) arbiters(c *syntax.OnConflict, t *target) []logical.Key {
	named := p.positions(t.Name, t.Columns, c.Columns)
	slices.Sort(named)
	keys := lists.Keep(lists.Map(t.Keys, func(k table.Key) logical.Key { return p.key(t.Definition, k) }), func(k logical.Key) bool {
		return (c.Columns == nil || slices.Equal(named, slices.Sorted(slices.Values(k.Columns)))) &&
			(c.Constraint == "" || strings.EqualFold(c.Constraint, k.Name))
	})
	switch p.at(c.Span); {
	case keys == nil && c.Constraint != "":
		p.invalid("ON CONFLICT names %q, which is no key of table %s%s", c.Constraint, t.Name, errs.Suggest(c.Constraint, t.Names()))
	case keys == nil && c.Columns != nil:
		columns := syntax.QuoteAll(page.Names(lists.Pick(t.Columns, named)), ", ")
		p.invalid("ON CONFLICT needs a key on just its columns, and table %s has none: run ALTER TABLE %[1]s ADD UNIQUE (%s), or use MERGE", t.Name, columns)
	case c.Set != nil && c.Columns == nil && len(keys) != 1:
		p.invalid("ON CONFLICT DO UPDATE needs the columns of a key, as table %s has %d keys", t.Name, len(keys))
	}
	return keys
}
