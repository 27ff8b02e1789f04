package plan

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

var defaultFrame = Frame{Unit: Range, Start: FrameBound{Kind: UnboundedPreceding}, End: FrameBound{Kind: CurrentRow}}

var frameUnits = map[string]FrameUnit{"range": Range, "rows": Rows, "groups": Groups}

func (b binder) windowCall(e *syntax.Call) *expr.Expr {
	switch {
	case !b.windows:
		b.invalid("a window function cannot be used in %s", b.clause)
		return unknown()
	case e.OrderBy != nil:
		b.fail(errs.Unsupportedf("ORDER BY inside the parentheses of a window function"))
	case e.IgnoreNulls && !slices.Contains([]string{"lag", "lead", "first_value", "last_value", "nth_value"}, e.Name):
		b.invalid("%s does not take IGNORE NULLS", e.Name)
	case agg.IsWindow(e.Name) && (e.Distinct || e.Filter != nil):
		b.invalid("%s is not an aggregate function, so it takes no DISTINCT or FILTER", e.Name)
	}
	b.windows, b.clause = false, "another window function"
	c := b.pending(e, agg.ResolveWindow)
	if c == nil {
		return unknown()
	}
	w := b.completeWindow(e.Over, b.block.named)
	c.partitionBy = mapped(b.exprs(w.PartitionBy), c.operand)
	c.sortBy = b.sortKeys(c, w.OrderBy)
	if c.frame = defaultFrame; w.Frame != nil {
		unit := frameUnits[w.Frame.Unit]
		c.frame = Frame{unit, b.frameBound(c, unit, w.Frame.Start), b.frameBound(c, unit, w.Frame.End)}
	}
	c.result = b.newColumn(c.function.Result, e.Name).Index
	b.block.windowed = append(b.block.windowed, c)
	return b.ref(c.result)
}

// completeWindow adds what w takes from the named window that it builds on.
func (p *Planner) completeWindow(w *syntax.Window, named []syntax.NamedWindow) syntax.Window {
	if w.Base == nil {
		return *w
	}
	p.at(w.Base.Span)
	i := slices.IndexFunc(named, func(n syntax.NamedWindow) bool { return strings.EqualFold(n.Name.Name, w.Base.Name) })
	if i < 0 {
		p.invalid("window %q does not exist", w.Base.Name)
		return *w
	}
	base := p.completeWindow(named[i].Window, named[:i])
	if w.PartitionBy != nil || w.OrderBy != nil && base.OrderBy != nil || base.Frame != nil && (w.OrderBy != nil || w.Frame != nil) {
		p.at(w.Base.Span)
		p.invalid("a window can only add ORDER BY and a frame to window %q, and only if that lacks them", w.Base.Name)
	}
	if w.OrderBy != nil {
		base.OrderBy = w.OrderBy
	}
	if w.Frame != nil {
		base.Frame = w.Frame
	}
	return base
}

func (b binder) frameBound(c *pendingCall, unit FrameUnit, written syntax.Bound) FrameBound {
	bound := FrameBound{Kind: written.Kind}
	if written.Offset == nil {
		return bound
	}
	offset := b.expr(written.Offset)
	if unit != Range {
		if unit == Groups && len(c.sortBy) == 0 {
			b.invalid("a GROUPS frame with an offset needs ORDER BY")
		}
		bound.Column = c.operand(b.must(b.builder.Coerce(offset, page.Of(page.BigInt))))
		bound.Key = bound.Column
		return bound
	}
	if len(c.sortBy) != 1 {
		b.invalid("a RANGE frame with an offset needs exactly one ORDER BY key")
		return bound
	}
	key, op := c.operands[c.sortBy[0].Column], "+"
	if (bound.Kind == Preceding) != c.sortBy[0].Descending {
		op = "-"
	}
	pair := b.unify(b.call(op, key, b.checkedOffset(offset)), key)
	bound.Column, bound.Key = c.operand(pair[0]), c.operand(pair[1])
	return bound
}

// checkedOffset fails on a RANGE offset that is NULL or negative.
func (p *Planner) checkedOffset(offset *expr.Expr) *expr.Expr {
	const problem = "the offset of a window frame must not be NULL or negative"
	valid := p.call(">=", offset, p.call("-", offset, offset))
	if valid.NeverTrue() {
		p.invalid(problem)
	}
	if valid.IsTrue() {
		return offset
	}
	return p.choose(valid, offset, p.cast(p.call("fail", expr.Text(problem)), offset.Type))
}

// computeWindows adds window functions, with one operator for each way of sorting.
func (b binder) computeWindows(input *rel, calls []*pendingCall) *rel {
	if len(calls) == 0 {
		return input
	}
	for _, c := range calls {
		b.offset = c.offset
		c.operands = b.regrouped(c.operands...)
		input = b.block.attach(input, c.operands...)
	}
	before := b.projection(input.columns())
	var windows []*rel
	for _, c := range calls {
		ids := mapped(c.operands, before.add)
		keys, sortBy := unique(pick(ids, c.partitionBy)), renumberedKeys(c.sortBy, func(i int) int { return ids[i] })
		i := slices.IndexFunc(windows, func(w *rel) bool { return slices.Equal(w.keys, keys) && slices.Equal(w.order, sortBy) })
		if i < 0 {
			i, windows = len(windows), append(windows, &rel{op: opWindow, keys: keys, order: sortBy, count: None})
		}
		windows[i].defines, windows[i].calls = append(windows[i].defines, c.result), append(windows[i].calls, c.placed(ids))
	}
	input = before.over(input)
	for _, w := range windows {
		input = over(input, *w)
	}
	return input
}

// number adds row_number or rank.
func (p *Planner) number(input *rel, function string, partitionBy []int, keys []order.Key) (*rel, *expr.Expr) {
	f, err := agg.ResolveWindow(function, nil)
	p.fail(err)
	column := p.newColumn(page.Of(page.BigInt), function)
	return over(input, rel{
		op: opWindow, keys: partitionBy, order: keys, count: None, defines: []int{column.Index},
		calls: []call{{function: f, filter: None, frame: defaultFrame}},
	}), column
}

// numbered keeps the rows whose number in their partition is above offset, and within count of it.
func (p *Planner) numbered(input *rel, function string, partitionBy []int, keys []order.Key, offset, count int64) *rel {
	input, number := p.number(input, function, partitionBy, keys)
	if last := saturatedSum(offset, count); last != None {
		input = filter(input, p.call("<=", number, expr.BigInt(last)))
	}
	if offset > 0 {
		input = filter(input, p.call(">", number, expr.BigInt(offset)))
	}
	return input
}
