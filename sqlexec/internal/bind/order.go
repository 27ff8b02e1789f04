package bind

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// sortExprs binds ORDER BY, where the names of the result hide those of FROM.
func (b binder) sortExprs(orderBy []syntax.SortItem, outputs []field) []*expr.Expr {
	b.scope, b.clause = b.scope.with(outputs), "ORDER BY"
	return lists.Map(orderBy, func(item syntax.SortItem) *expr.Expr {
		if i := b.ordinal(item.Expr, len(outputs), b.clause); i != logical.None {
			return b.orderable(outputs[i].value)
		}
		return b.orderable(b.expr(item.Expr))
	})
}

// sortDistinct restates the sort keys over the result of SELECT DISTINCT.
func (b binder) sortDistinct(result relation, items []item, orderBy []syntax.SortItem, keys []*expr.Expr) (relation, []order.Key) {
	g := &grouper{
		Pass: b.Pass, keys: expr.Index{}, ungrouped: logical.Columns(result.node),
		reason: "with SELECT DISTINCT, ORDER BY can use only what is selected, and %q is not",
	}
	g.ungrouped.Add(resultsOf(b.block.windowed)...)
	if b.groups != nil {
		g.ungrouped.Add(b.groups.ungrouped.Sorted()...)
	}
	byText := map[string]*expr.Expr{} // finds the window functions and subqueries, which are never Equal
	for i, output := range result.fields {
		g.keys.Put(items[i].value, output.value.Index)
		delete(g.ungrouped, output.value.Index)
		if written := items[i].written; !written.Star && dottedName(written.Expr) == nil && !items[i].value.IsConst() {
			byText[b.source(written.Expr.Where())] = output.value
		}
	}
	for i, item := range orderBy {
		keys[i] = cmp.Or(byText[b.source(item.Expr.Where())], keys[i])
	}
	b.groups, result.node = g, logical.Distinct(result.node, result.ids())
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
	input := b.block.attach(result.node, exprs...)
	before := b.Projection(logical.Columns(input))
	keys := make([]order.Key, len(orderBy))
	for i, item := range orderBy {
		keys[i] = sortKey(item, before.Add(exprs[i]))
	}
	return relation{before.Over(input), result.fields}, keys
}

// limited sorts, and applies OFFSET and LIMIT.
func (p *Pass) limited(input logical.Node, keys []order.Key, q *syntax.Query) logical.Node {
	offset, count := p.rowCount(q.Offset, 0, "OFFSET"), p.rowCount(q.Limit, logical.None, "LIMIT")
	if q.WithTies {
		if len(keys) == 0 {
			p.invalid("WITH TIES needs ORDER BY")
		}
		if count > 0 {
			input, count = p.Numbered(input, "rank", nil, keys, 0, logical.LastRow(offset, count)), logical.None
		}
	}
	if len(keys) > 0 {
		input = &logical.Sort{Input: input, Keys: keys}
	}
	if offset == 0 && count == logical.None {
		return input
	}
	return &logical.Limit{Input: input, Offset: offset, Count: count}
}

func (p *Pass) rowCount(e syntax.Expr, absent int64, clause string) int64 {
	if e == nil || p.request.Checking {
		return absent
	}
	n := p.constantAs(e, page.Of(page.BigInt), clause).Int()
	if n < 0 {
		p.invalid("%s cannot be negative", clause)
	}
	return n
}
