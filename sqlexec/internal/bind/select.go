package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// An item is a column of a select list, and the expression that it stands for.
type item struct {
	field
	written syntax.SelectItem
}

func fieldsOf(items []item) []field { return lists.Map(items, func(i item) field { return i.field }) }

// selectBody binds SELECT together with its ORDER BY, which may refer to the columns of FROM.
func (p *Pass) selectBody(s *syntax.Select, orderBy []syntax.SortItem, outer *scope) (relation, []order.Key) {
	from, firstOwn := relation{node: logical.OneRow()}, p.NextColumn()
	if s.From != nil {
		from = p.relation(s.From, outer)
	}
	b := p.binder(outer.with(from.fields), "WHERE")
	b.block.named, b.block.firstOwn = s.Windows, firstOwn
	input := b.block.filter(from.node, b.predicate(s.Where))
	items := b.in("SELECT").selectItems(s.Items)
	var groups *grouping
	groupsAll, ungrouped := b.groupsAll(s), b.in("GROUP BY")
	if s.GroupBy != nil && !groupsAll {
		groups = ungrouped.groupBy(input, s, items)
		b.groups = groups.grouper
	}

	b.clause, b.aggregates, b.windows = "SELECT", true, true
	b.bindItems(items)
	if groupsAll && b.OK() {
		groups = ungrouped.groupBy(input, b.groupedByPlainItems(s, items), items)
		b.groups = groups.grouper
	}
	having, qualify := b.having(s.Having, items, outer), b.withAliases(items, outer, "QUALIFY").predicate(s.Qualify)
	listWindows := len(b.block.windowed)
	outputs := p.outputsOf(items, logical.Columns(from.node))
	orderBy = slices.Concat(lists.Map(s.DistinctOn, func(e syntax.Expr) syntax.SortItem { return syntax.SortItem{Expr: e} }), orderBy)
	sortBy := b.sortExprs(orderBy, outputs)
	if !p.OK() {
		return p.placeholder(), nil
	}

	if groups == nil && (s.Having != nil || len(b.block.aggregates) > 0) {
		groups = b.groupBy(input, s, items)
		b.groups = groups.grouper
	}
	if groups != nil {
		input = b.aggregate(groups)
	}
	if s.Having != nil {
		p.at(s.Having.Where())
		input = b.block.filter(input, b.regrouped(having)[0])
	}
	windows := b.block.windowed
	input = b.computeWindows(input, windows[:listWindows])
	if s.Qualify != nil {
		if p.at(s.Qualify.Where()); len(windows) > listWindows && !s.Distinct {
			p.Fail(errs.Unsupportedf("QUALIFY with a window function in ORDER BY (select it, and sort by its alias)"))
		}
		input = b.block.filter(input, b.regrouped(qualify)[0])
	}
	result := relation{b.project(input, items, outputs), outputs}
	if s.Distinct {
		return b.sortDistinct(result, items, orderBy, sortBy)
	}
	result.node = b.computeWindows(result.node, windows[listWindows:])
	result, keys := b.sortColumns(result, orderBy, sortBy)
	if on := len(s.DistinctOn); on > 0 {
		partition := lists.Unique(lists.Map(keys[:on], func(key order.Key) int { return key.Column }))
		keys = keys[on:]
		result.node = p.Numbered(result.node, "row_number", partition, keys, 0, 1)
	}
	return result, keys
}

// groupsAll reports whether s has GROUP BY ALL, and no column of that name.
func (b binder) groupsAll(s *syntax.Select) bool {
	if s.GroupAll == nil {
		return false
	}
	found, _ := b.scope.lookup([]string{s.GroupAll.Name})
	return found == nil
}

// groupedByPlainItems spells out GROUP BY ALL, once the items are bound.
func (b binder) groupedByPlainItems(s *syntax.Select, items []item) *syntax.Select {
	computed := logical.SetOf(resultsOf(slices.Concat(b.block.aggregates, b.block.windowed))...)
	var positions []syntax.Expr
	for i, it := range items {
		if !computed.Touches(it.value) && (!it.value.IsConst() || len(b.block.aggregates) == 0) {
			positions = append(positions, &syntax.Literal{Span: it.written.Span, Kind: syntax.Integer, Text: strconv.Itoa(i + 1)})
		}
	}
	return &syntax.Select{Span: s.Span, GroupBy: []syntax.Grouping{{Sets: [][]syntax.Expr{positions}}}}
}

// withAliases lets an alias stand for its expression, unless a column has that name.
func (b binder) withAliases(items []item, outer *scope, clause string) binder {
	b.scope, b.clause = outer.withAliases(items).with(b.scope.fields), clause
	return b
}

func (b binder) having(condition syntax.Expr, items []item, outer *scope) *expr.Expr {
	if condition == nil {
		return nil
	}
	b = b.withAliases(items, outer, "HAVING")
	b.windows = false
	predicate := b.predicate(condition)
	windows := logical.SetOf(resultsOf(b.block.windowed)...)
	subqueries, _ := b.block.usedBy([]*expr.Expr{predicate})
	if windows.Touches(predicate) || slices.ContainsFunc(subqueries, func(s *subquery) bool {
		return slices.ContainsFunc(logical.Free(s.join).Sorted(), windows.Has)
	}) {
		b.invalid("a window function cannot be used in HAVING")
	}
	return predicate
}

// withAliases returns a scope with the names of a select list that s does not have already.
func (s *scope) withAliases(items []item) *scope {
	aliases := lists.Keep(fieldsOf(items), func(f field) bool {
		found, _ := s.lookup([]string{f.name})
		return found == nil
	})
	return s.with(aliases)
}

// selectItems names the items and spells out the stars. The other items have no value yet.
func (b binder) selectItems(list []syntax.SelectItem) (items []item) {
	for _, written := range list {
		if written.Star {
			items = append(items, b.starItems(written)...)
			continue
		}
		f := field{name: written.Alias}
		if f.name == "" {
			f.name, f.unnamed = b.nameOf(written)
		}
		if parts := dottedName(written.Expr); parts != nil {
			if found, used := b.scope.lookup(parts); used == len(parts) {
				f.notNull = found[0].notNull
			}
		}
		items = append(items, item{f, written})
	}
	return items
}

func (b binder) bindItems(items []item) {
	for i, it := range items {
		if it.value == nil {
			items[i].value = b.expr(it.written.Expr)
		} else {
			items[i].value = b.groups.keyOr(it.value)
		}
	}
}

// nameOf returns a column's or field's name as it is typed, and else the expression's text.
func (p *Pass) nameOf(written syntax.SelectItem) (name string, unnamed bool) {
	switch e := written.Expr.(type) {
	case *syntax.Ident:
		return e.Name, false
	case *syntax.Dot:
		return e.Name, false
	}
	return strings.Join(strings.Fields(p.source(written.Span)), " "), true
}

func (b binder) starItems(written syntax.SelectItem) []item {
	fields := b.star(written)
	for _, name := range written.Exclude {
		last, before := len(name.Parts)-1, len(fields)
		fields = slices.DeleteFunc(fields, func(f field) bool {
			return strings.EqualFold(f.name, name.Last()) && (last == 0 || f.table.matches(name.Parts[:last], true))
		})
		if b.at(name.Span); len(fields) == before {
			b.unknownColumn(&scope{fields: fields}, name.Parts)
		} else if len(fields) == 0 {
			b.invalid("EXCLUDE leaves no column")
		}
	}
	items := lists.Map(fields, func(f field) item {
		f.table = nil
		return item{f, written}
	})
	for _, replacement := range written.Replace {
		isReplaced := func(it item) bool { return it.written.Star && strings.EqualFold(it.name, replacement.Alias) }
		switch b.at(replacement.Span); len(lists.Keep(items, isReplaced)) {
		case 0:
			b.unknownColumn(&scope{fields: fields}, []string{replacement.Alias})
		case 1:
			items[slices.IndexFunc(items, isReplaced)] = item{field{name: replacement.Alias}, replacement}
		default:
			b.invalid("column %q is ambiguous", replacement.Alias)
		}
	}
	return items
}

func (b binder) star(written syntax.SelectItem) []field {
	b.tookAll = true
	b.at(written.Span)
	var fields []field
	if written.Expr == nil {
		fields = visibleFields(b.scope.fields)
	} else if parts := dottedName(written.Expr); parts != nil {
		for s := b.scope; s != nil && fields == nil; s = s.parent {
			fields = visibleFields(qualified(s.fields, parts))
		}
	}
	if fields == nil && written.Expr != nil {
		row := b.expr(written.Expr)
		if row.Type.Kind != page.Row {
			b.invalid(".* needs a table or a ROW, not %s", row.Type)
			return nil
		}
		for i, f := range row.Type.Fields {
			fields = append(fields, positional(field{name: f.Name, value: expr.FieldAt(row, i)}, i))
		}
	}
	if fields == nil {
		b.invalid("* stands for no columns here")
	}
	return b.renamed(fields, written.Columns)
}

// positional names a field after its position, if it has no name.
func positional(f field, i int) field {
	if f.name == "" {
		f.name, f.unnamed = "_col"+strconv.Itoa(i), true
	}
	return f
}

// outputsOf gives each item the column that will hold it.
func (p *Pass) outputsOf(items []item, available logical.Set) []field {
	return lists.Map(items, func(i item) field {
		f := i.field
		if f.value.Op != expr.OpColumn || !available[f.value.Index] {
			f.value, f.notNull = p.NewColumn(f.value.Type, f.name), false
		}
		return f
	})
}

func (b binder) project(input logical.Node, items []item, outputs []field) logical.Node {
	var ids []int
	var exprs []*expr.Expr
	for i, it := range items {
		b.at(it.written.Span)
		if e := b.regrouped(it.value)[0]; outputs[i].value != it.value {
			ids, exprs = append(ids, outputs[i].value.Index), append(exprs, e)
		}
	}
	return logical.Extended(b.block.attach(input, exprs...), ids, exprs)
}

// ordinal returns the position that a bare integer stands for, or None if e is not one.
func (p *Pass) ordinal(e syntax.Expr, columns int, clause string) int {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.Integer || !p.OK() {
		return logical.None
	}
	n, err := strconv.Atoi(literal.Text)
	if err != nil || n < 1 || n > columns {
		p.at(literal.Span)
		p.invalid("%s position %s is not in the select list", clause, literal.Text)
		return logical.None
	}
	return n - 1
}

func resultsOf(calls []*pendingCall) []int {
	return lists.Map(calls, func(c *pendingCall) int { return c.result })
}
