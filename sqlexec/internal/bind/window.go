package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

var frameUnits = map[string]logical.FrameUnit{"range": logical.Range, "rows": logical.Rows, "groups": logical.Groups}

func (b binder) windowCall(e *syntax.Call) *expr.Expr {
	switch {
	case !b.windows:
		b.invalid("a window function cannot be used in %s", b.clause)
		return logical.Unknown()
	case e.OrderBy != nil:
		b.Fail(errs.Unsupportedf("ORDER BY inside the parentheses of a window function"))
	case e.IgnoreNulls && !slices.Contains([]string{"lag", "lead", "first_value", "last_value", "nth_value"}, e.Name):
		b.invalid("%s does not take IGNORE NULLS", e.Name)
	case agg.IsWindow(e.Name) && (e.Distinct || e.Filter != nil):
		b.invalid("%s is not an aggregate function, so it takes no DISTINCT or FILTER", e.Name)
	}
	b.windows, b.clause = false, "another window function"
	c := b.pending(e, agg.ResolveWindow)
	if c == nil {
		return logical.Unknown()
	}
	w := b.completeWindow(e.Over, b.block.named)
	c.partitionBy = lists.Map(b.exprs(w.PartitionBy), c.operand)
	c.sortBy = b.sortKeys(c, w.OrderBy)
	if c.Frame = logical.DefaultFrame; w.Frame != nil {
		unit := frameUnits[w.Frame.Unit]
		c.Frame = logical.Frame{Unit: unit, Start: b.frameBound(c, unit, w.Frame.Start), End: b.frameBound(c, unit, w.Frame.End)}
	}
	c.result = b.NewColumn(c.Func.Result, e.Name).Index
	b.block.windowed = append(b.block.windowed, c)
	return b.Ref(c.result)
}

// completeWindow adds what w takes from the named window that it builds on.
func (p *Pass) completeWindow(w *syntax.Window, named []syntax.NamedWindow) syntax.Window {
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

func (b binder) frameBound(c *pendingCall, unit logical.FrameUnit, written syntax.Bound) logical.FrameBound {
	bound := logical.FrameBound{Kind: logical.BoundKind(written.Kind)} // both are in the order of the rows
	if written.Offset == nil {
		return bound
	}
	offset := b.expr(written.Offset)
	if unit != logical.Range {
		if unit == logical.Groups && len(c.sortBy) == 0 {
			b.invalid("a GROUPS frame with an offset needs ORDER BY")
		}
		bound.Column = c.operand(b.Must(b.Expr.Coerce(offset, page.Of(page.BigInt))))
		bound.Key = bound.Column
		return bound
	}
	if len(c.sortBy) != 1 {
		b.invalid("a RANGE frame with an offset needs exactly one ORDER BY key")
		return bound
	}
	key, op := c.operands[c.sortBy[0].Column], "+"
	if (bound.Kind == logical.Preceding) != c.sortBy[0].Descending {
		op = "-"
	}
	pair := b.Unify(b.Call(op, key, b.checkedOffset(offset)), key)
	bound.Column, bound.Key = c.operand(pair[0]), c.operand(pair[1])
	return bound
}

// checkedOffset fails on a RANGE offset that is NULL or negative.
func (p *Pass) checkedOffset(offset *expr.Expr) *expr.Expr {
	const problem = "the offset of a window frame must not be NULL or negative"
	valid := p.Call(">=", offset, p.Call("-", offset, offset))
	if valid.NeverTrue() {
		p.invalid(problem)
	}
	if valid.IsTrue() {
		return offset
	}
	return p.Choose(valid, offset, p.Cast(p.Call("fail", expr.Text(problem)), offset.Type))
}

// computeWindows adds window functions, with one operator for each way of sorting.
func (b binder) computeWindows(input logical.Node, calls []*pendingCall) logical.Node {
	if len(calls) == 0 {
		return input
	}
	for _, c := range calls {
		b.offset = c.offset
		c.operands = b.regrouped(c.operands...)
		input = b.block.attach(input, c.operands...)
	}
	before := b.Projection(logical.Columns(input))
	var windows []*logical.Window
	for _, c := range calls {
		ids := lists.Map(c.operands, before.Add)
		keys, sortBy := lists.Unique(lists.Pick(ids, c.partitionBy)), logical.RenumberedKeys(c.sortBy, func(i int) int { return ids[i] })
		i := slices.IndexFunc(windows, func(w *logical.Window) bool {
			return slices.Equal(w.PartitionBy, keys) && slices.Equal(w.OrderBy, sortBy)
		})
		if i < 0 {
			i, windows = len(windows), append(windows, &logical.Window{PartitionBy: keys, OrderBy: sortBy, Top: logical.None})
		}
		windows[i].Defines, windows[i].Calls = append(windows[i].Defines, c.result), append(windows[i].Calls, c.placed(ids))
	}
	input = before.Over(input)
	for _, w := range windows {
		w.Input, input = input, w
	}
	return input
}
