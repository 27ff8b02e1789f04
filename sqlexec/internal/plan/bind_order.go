package plan

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// sortExprs binds ORDER BY, where the names of the result hide those of FROM.
func (b binder) sortExprs(orderBy []syntax.SortItem, outputs []field) []*expr.Expr {
	b.scope, b.clause = b.scope.with(outputs), "ORDER BY"
	return mapped(orderBy, func(item syntax.SortItem) *expr.Expr {
		if i := b.ordinal(item.Expr, len(outputs), b.clause); i != None {
			return b.orderable(outputs[i].value)
		}
		return b.orderable(b.expr(item.Expr))
	})
}

// sortDistinct restates the sort keys over the result of SELECT DISTINCT.
func (b binder) sortDistinct(result relation, items []item, orderBy []syntax.SortItem, keys []*expr.Expr) (relation, []order.Key) {
	g := &grouper{
		Planner: b.Planner, keys: exprMap{}, ungrouped: result.rel.columns(),
		reason: "with SELECT DISTINCT, ORDER BY can use only what is selected, and %q is not",
	}
	g.ungrouped.add(resultsOf(b.block.windowed)...)
	if b.groups != nil {
		g.ungrouped.add(b.groups.ungrouped.sorted()...)
	}
	byText := map[string]*expr.Expr{} // finds the window functions and subqueries, which are never Equal
	for i, output := range result.fields {
		g.keys.put(items[i].value, output.value.Index)
		delete(g.ungrouped, output.value.Index)
		if written := items[i].written; !written.Star && dottedName(written.Expr) == nil && !isConstant(items[i].value) {
			byText[b.source(written.Expr.Where())] = output.value
		}
	}
	for i, item := range orderBy {
		keys[i] = cmp.Or(byText[b.source(item.Expr.Where())], keys[i])
	}
	b.groups, result.rel = g, distinct(result.rel, result.ids())
	return b.sortColumns(result, orderBy, keys)
}

// sortColumns computes the sort keys beside the result.
func (b binder) sortColumns(result relation, orderBy []syntax.SortItem, exprs []*expr.Expr) (relation, []order.Key) {
	if len(orderBy) == 0 {
		return result, nil
	}
	for i, item := range orderBy {
		b.at(item.Expr.Where())
		exprs[i] = b.regrouped(exprs[i])[0]
	}
	input := b.block.attach(result.rel, exprs...)
	before := b.projection(input.columns())
	keys := make([]order.Key, len(orderBy))
	for i, item := range orderBy {
		keys[i] = b.sortKey(item, before.add(exprs[i]))
	}
	return relation{before.over(input), result.fields}, keys
}

// limited sorts, and applies OFFSET and LIMIT.
func (p *Planner) limited(input *rel, keys []order.Key, q *syntax.Query) *rel {
	offset, count := p.rowCount(q.Offset, 0, "OFFSET"), p.rowCount(q.Limit, None, "LIMIT")
	if q.WithTies {
		if len(keys) == 0 {
			p.invalid("WITH TIES needs ORDER BY")
		}
		if count > 0 {
			input, count = p.numbered(input, "rank", nil, keys, 0, saturatedSum(offset, count)), None
		}
	}
	if len(keys) > 0 {
		input = over(input, rel{op: opSort, order: keys})
	}
	if offset == 0 && count == None {
		return input
	}
	return over(input, rel{op: opLimit, offset: offset, count: count})
}

func (p *Planner) rowCount(e syntax.Expr, absent int64, clause string) int64 {
	if e == nil {
		return absent
	}
	n := p.constantAs(e, page.Of(page.BigInt), clause).Int()
	if n < 0 {
		p.invalid("%s cannot be negative", clause)
	}
	return n
}

// saturatedSum returns the number of rows up to the end of a limit, or None if there is no end.
func saturatedSum(offset, count int64) int64 {
	if count == None || offset+count < 0 {
		return None
	}
	return offset + count
}
