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
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A Write is a statement that changes rows. Whatever its Operation, the plan yields the blocks of a
// table.Merge, and after them any others that Returning needs. Its Columns are those of RETURNING.
type Write struct {
	*logical.Plan
	Operation table.Operation
	Rules     logical.Rules
	Returning []*expr.Expr // over the positions of the blocks
}

// A target is the table of a Write that is being bound.
type target struct {
	*source
	*table.Definition
	statement *syntax.Write
	outer     *scope // the statement's WITH
	rules     logical.Rules
	defaults  []*expr.Expr // as far as they were needed
}

// An action is what becomes of the rows that meet a condition and no earlier action's.
type action struct {
	when      *expr.Expr
	operation table.Operation // zero to leave them
	row       []*expr.Expr
}

// An effect is all that a statement does to the rows of its input.
type effect struct {
	operation table.Operation
	input     logical.Node
	old       relation // the target's columns in input, if it has them
	others    []field  // what else RETURNING may use
	actions   []action
	order     []order.Key
}

// Write binds a statement that changes a table.
func (p *Pass) Write(s syntax.Writer, name table.Name, snapshot table.Snapshot) (*Write, error) {
	t := p.target(s.Common(), name, snapshot)
	if !p.OK() {
		return nil, p.Err
	}
	b := p.binder(t.outer, "")
	var e effect
	switch s := s.(type) {
	case *syntax.Insert:
		e = b.insert(s, t)
	case *syntax.Update:
		e = b.update(s, t)
	case *syntax.Delete:
		e = b.deletion(s, t)
	case *syntax.Merge:
		e = b.merge(s, t)
	}
	return b.finishWrite(t, e)
}

// Fill binds the insertion of the rows of CREATE TABLE AS, in the types in which they are stored.
func (p *Pass) Fill(rows *logical.Plan, name table.Name, snapshot table.Snapshot) (*Write, error) {
	t := p.target(&syntax.Write{}, name, snapshot)
	row := lists.Map(t.Columns, func(column page.Field) *expr.Expr {
		return p.assigned(p.Ref(rows.Output[page.Find(rows.Columns, column.Name)]), column)
	})
	return p.binder(nil, "").finishWrite(t, insertion(table.Insert, rows.Root, row))
}

func (p *Pass) target(s *syntax.Write, name table.Name, snapshot table.Snapshot) *target {
	p.at(s.Table.Span)
	d := snapshot.Definition()
	return &target{
		source: &source{Table: logical.Table{Name: name, Snapshot: snapshot}}, Definition: d, statement: s,
		rules: p.rules(d), outer: p.withScope(&syntax.Query{With: s.With}, nil), defaults: make([]*expr.Expr, len(d.Columns)),
	}
}

// named qualifies fields as the statement calls its table.
func (p *Pass) named(t *target, fields []field) []field {
	if t.statement.Alias != "" {
		return aliased(fields, t.statement.Alias)
	}
	return requalified(fields, p.qualifierOf(t.source, t.Name.Table))
}

// oldRows reads the rows that a statement may change.
func (p *Pass) oldRows(t *target) relation {
	r := p.read(t.source)
	if p.checkRewritable(t.source); r.hidden(table.PositionColumn) == nil {
		p.Fail(errs.Unsupportedf("changing rows of table %s, whose rows have no positions,", t.Name))
	}
	return relation{r.node, p.named(t, r.fields)}
}

// checkRewritable refuses a table whose rows would be copied with a hidden column's values in place of their own.
func (p *Pass) checkRewritable(t *source) {
	for _, column := range t.Snapshot.Definition().Columns {
		if slices.Contains(page.Names(table.FileColumns()), column.Name) || shadowsHidden(t.Snapshot, column) {
			p.Fail(errs.Unsupportedf("rewriting table %s, whose column %q has a hidden column's name (RENAME COLUMN first),", t.Name, column.Name))
		}
	}
}

func (r relation) hidden(name string) *expr.Expr {
	if i := slices.IndexFunc(r.fields, func(f field) bool { return f.hidden && f.name == name }); i >= 0 {
		return r.fields[i].value
	}
	return nil
}

func (r relation) row() []*expr.Expr {
	return lists.Map(visibleFields(r.fields), func(f field) *expr.Expr { return f.value })
}

func (p *Pass) assigned(e *expr.Expr, column page.Field) *expr.Expr {
	converted, err := p.Expr.Assign(e, column.Type)
	if err != nil {
		err = fmt.Errorf("column %q: %w", column.Name, err)
	}
	return p.Must(converted, err)
}

// fallback returns a column's DEFAULT. That of an identity or a generated column is a NULL, which its rule replaces.
func (p *Pass) fallback(t *target, i int) *expr.Expr {
	if column := t.Columns[i]; t.defaults[i] == nil {
		t.defaults[i] = expr.NullOf(column.Type)
		if text, declared := t.Defaults[column.Name]; declared {
			t.defaults[i] = p.stored(text, fmt.Sprintf("the DEFAULT of column %q", column.Name), func(e syntax.Expr) *expr.Expr {
				return p.assigned(binder{Pass: p, clause: "DEFAULT"}.expr(e), column)
			})
		}
	}
	return t.defaults[i]
}

// value binds what a statement gives for a column.
func (b binder) value(e syntax.Expr, t *target, i int) *expr.Expr {
	if _, ok := e.(*syntax.Default); ok {
		return b.fallback(t, i)
	}
	return b.assigned(b.operands(e, e)[0], t.Columns[i])
}

// positions returns where the named columns are, or nil after an error.
func (p *Pass) positions(name table.Name, columns []page.Field, names []syntax.Ident) []int {
	exact := make(map[string]int, len(columns))
	for i, c := range columns {
		exact[c.Name] = i
	}
	seen := logical.Set{}
	found := lists.Map(names, func(column syntax.Ident) int {
		i, found := exact[column.Name]
		if !found {
			i = page.Find(columns, column.Name)
		}
		if p.at(column.Span); i < 0 {
			p.unknown("table %s has no column %q%s", name, column.Name, errs.Suggest(column.Name, page.Names(columns)))
		} else if seen[i] {
			p.invalid("column %q is given twice", column.Name)
		}
		seen.Add(i)
		return i
	})
	if !p.OK() {
		return nil
	}
	return found
}

func operationOf(operation table.Operation) *expr.Expr {
	return expr.Const(page.Of(page.TinyInt), page.IntValue(int64(operation)))
}

func (b binder) finishWrite(t *target, e effect) (*Write, error) {
	if !b.OK() {
		return nil, b.Err
	}
	input, operation, row := b.choose(t, e)
	blocks := []*expr.Expr{operation, expr.NullOf(page.Of(page.Varchar)), expr.NullOf(page.Of(page.BigInt)), expr.NullOf(page.Of(page.BigInt))}
	if e.old.fields != nil {
		blocks[table.PathBlock], blocks[table.PositionBlock] = e.old.hidden(table.PathColumn), e.old.hidden(table.PositionColumn)
		if id := e.old.hidden(table.RowIDColumn); id != nil && e.operation != table.Delete {
			blocks[table.RowIDBlock] = id
		}
	}
	if e.operation != table.Delete || t.statement.Returning != nil {
		blocks = append(blocks, row...)
	}
	w := &Write{Operation: e.operation, Rules: t.rules}
	var returned []page.Field
	if t.statement.Returning != nil {
		var others []int
		w.Returning, returned, others = b.returning(t, e)
		blocks = append(blocks, b.Refs(others)...)
	}
	if !b.OK() {
		return nil, b.Err
	}
	input = b.block.attach(input, blocks...)
	after := b.Projection(logical.Columns(input))
	ids := lists.Map(blocks, after.Add)
	if input = after.Over(input); e.order != nil {
		input = &logical.Sort{Input: input, Keys: e.order}
	}
	var err error
	w.Plan, err = b.finish(input, ids, returned)
	return w, err
}

// choose keeps the rows that an action changes, and gives each that action's operation and values.
func (b binder) choose(t *target, e effect) (input logical.Node, operation *expr.Expr, row []*expr.Expr) {
	if first := e.actions[0]; len(e.actions) == 1 && first.operation != 0 {
		return b.block.filter(e.input, first.when), operationOf(first.operation), first.row
	}
	var arms []*expr.Expr
	for n, a := range e.actions {
		if a.operation == 0 {
			n = logical.None
		}
		arms = append(arms, a.when, expr.BigInt(int64(n)))
	}
	number := b.Must(b.Expr.Case(nil, arms, expr.BigInt(logical.None)))
	input, number = b.Define(b.block.attach(e.input, number), number)
	for n, a := range e.actions {
		b.block.confine(b.Call("=", number, expr.BigInt(int64(n))), a.row...)
	}
	pick := func(column page.Field, of func(action) *expr.Expr) *expr.Expr {
		var picked *expr.Expr
		for n, a := range slices.Backward(e.actions) {
			if value := of(a); picked == nil {
				picked = value
			} else if !expr.Same(value, picked) {
				picked = b.Choose(b.Call("=", number, expr.BigInt(int64(n))), value, picked)
			}
		}
		return b.assigned(picked, column)
	}
	for i, column := range t.Columns {
		row = append(row, pick(column, func(a action) *expr.Expr { return a.row[i] }))
	}
	operation = pick(page.Field{Type: page.Of(page.TinyInt)}, func(a action) *expr.Expr { return operationOf(a.operation) })
	return logical.Filtered(input, b.Call(">=", number, expr.BigInt(0))), operation, row
}

// returning binds RETURNING over the blocks of a Write, and says which further columns must follow the row.
func (p *Pass) returning(t *target, e effect) (values []*expr.Expr, columns []page.Field, others []int) {
	header := make([]int, table.FirstValueBlock)
	for i := range header {
		header[i] = p.NewColumn(page.Of(page.TinyInt), "").Index
	}
	row := p.relationOf(t.Columns)
	further := slices.Clone(e.others)
	if e.operation == table.Merge {
		operation := p.Cast(p.Ref(header[table.OperationBlock]), page.Of(page.BigInt))
		further = append(further, field{name: "merge_action", value: p.Call("element_at", p.Call("array", expr.Text("INSERT"), expr.Text("DELETE"), expr.Text("UPDATE")), operation)})
	}
	b := binder{Pass: p, scope: t.outer.with(further).with(p.named(t, row.fields)), clause: "RETURNING"}
	items := b.selectItems(t.statement.Returning)
	if b.bindItems(items); !p.OK() {
		return nil, nil, nil
	}
	values = lists.Map(items, func(it item) *expr.Expr { return it.value })
	used := logical.Set{}
	used.AddUsed(values...)
	others = lists.Unique(lists.Keep(relation{fields: e.others}.ids(), used.Has))
	return logical.Placed(values, slices.Concat(header, row.ids(), others)), lists.Map(fieldsOf(items), field.describe), others
}

// relationOf returns new columns that no node defines yet.
func (p *Pass) relationOf(columns []page.Field) relation {
	return relation{fields: lists.Map(columns, func(c page.Field) field {
		return field{name: c.Name, value: p.NewColumn(c.Type, c.Name), notNull: c.NotNull}
	})}
}
