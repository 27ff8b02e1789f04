package bind

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A pendingCall is an aggregate or window call whose column numbers are positions in operands.
type pendingCall struct {
	logical.Call
	operands    []*expr.Expr
	result      int
	partitionBy []int
	sortBy      []order.Key
	offset      int // in the text
}

func (c *pendingCall) operand(e *expr.Expr) int {
	c.operands = append(c.operands, e)
	return len(c.operands) - 1
}

// placed returns the call with its operands in the given columns.
func (c *pendingCall) placed(ids []int) logical.Call {
	return c.Renumbered(func(i int) int { return ids[i] })
}

// pending binds what aggregate and window calls have in common.
func (b binder) pending(e *syntax.Call, resolve func(string, []*page.Type) (*agg.Function, error)) *pendingCall {
	c := &pendingCall{Call: logical.Call{Filter: logical.None, Distinct: e.Distinct, IgnoreNulls: e.IgnoreNulls}, offset: e.From}
	args := b.operands(e, e.Args...)
	if e.Star && e.Name != "count" {
		b.invalid("%s does not take *", e.Name)
	}
	if e.Name == "count" && len(args) == 1 && args[0].IsConst() && !args[0].Value.IsNull() && !e.Distinct {
		args = nil
	}
	if (e.Name == "lag" || e.Name == "lead") && len(args) == 3 {
		unified := b.Unify(args[0], args[2])
		args[0], args[2] = unified[0], unified[1]
	}
	var err error
	if c.Func, err = resolve(e.Name, expr.Types(args)); err != nil {
		args = lists.Map(args, b.Expr.Spelt)
		c.Func, err = resolve(e.Name, expr.Types(args))
	}
	if b.Fail(err); !b.OK() {
		return nil
	}
	wanted := b.in("FILTER").predicate(e.Filter)
	if e.Filter != nil {
		c.Filter = c.operand(wanted)
	}
	for i, arg := range args {
		if arg = b.Cast(arg, c.Func.Args[i]); arg.MayFail() && wanted.Deterministic() {
			arg = b.Choose(wanted, arg, expr.NullOf(arg.Type)) // a row that FILTER drops must not fail
		}
		c.Args = append(c.Args, c.operand(arg))
	}
	return c
}

func (b binder) sortKeys(c *pendingCall, items []syntax.SortItem) []order.Key {
	return lists.Map(items, func(item syntax.SortItem) order.Key {
		return sortKey(item, c.operand(b.orderable(b.expr(item.Expr))))
	})
}

func sortKey(item syntax.SortItem, column int) order.Key {
	return order.Key{Column: column, Descending: item.Descending, NullsFirst: item.NullsFirst}
}

func (p *Pass) orderable(e *expr.Expr) *expr.Expr {
	if !fn.Orderable(e.Type) {
		p.invalid("values of type %s have no order to sort by", e.Type)
	}
	return e
}

func (b binder) aggregateCall(e *syntax.Call) *expr.Expr {
	if !b.aggregates && agg.IsAggregate(e.Name) {
		b.invalid("the aggregate function %s cannot be used in %s", e.Name, b.clause)
		return logical.Unknown()
	}
	if e.IgnoreNulls {
		b.invalid("%s does not take IGNORE NULLS", e.Name)
	}
	inner := binder{Pass: b.Pass, scope: b.scope, block: b.block, clause: "another aggregate function"}
	if b.block != nil {
		inner.scope = b.block.source
	}
	c := inner.pending(e, agg.Resolve)
	if c == nil {
		return logical.Unknown()
	}
	c.OrderBy = inner.sortKeys(c, e.OrderBy)
	used := logical.Set{}
	if used.AddUsed(c.operands...); len(used) > 0 && slices.Max(used.Sorted()) < b.block.firstOwn {
		// In standard SQL it would aggregate that query, and not this one.
		b.Fail(errs.Unsupportedf("an aggregate function over only the columns of an enclosing query"))
	}
	for _, key := range c.OrderBy {
		isKey := func(arg int) bool { return expr.Equal(c.operands[arg], c.operands[key.Column]) }
		if e.Distinct && !slices.ContainsFunc(c.Args, isKey) {
			b.invalid("with DISTINCT, an aggregate function can be ordered only by its arguments")
		}
	}
	return b.Ref(b.block.aggregateOnce(c, func() int { return b.NewColumn(c.Func.Result, e.Name).Index }))
}

// A callKey is the same for calls that differ at most in their operands.
type callKey struct {
	shape string
	hash  uint64
}

// aggregateOnce adds c unless the block has the same call already, and returns the result's column.
func (k *block) aggregateOnce(c *pendingCall, newColumn func() int) int {
	key := callKey{shape: fmt.Sprint(c.Func.Name, c.Args, c.Filter, c.OrderBy, c.Distinct)}
	for _, operand := range c.operands {
		key.hash = page.Mix(key.hash, operand.Hash())
	}
	for _, earlier := range k.aggregated[key] {
		if slices.EqualFunc(earlier.operands, c.operands, expr.Same) {
			return earlier.result
		}
	}
	c.result = newColumn()
	k.aggregated[key], k.aggregates = append(k.aggregated[key], c), append(k.aggregates, c)
	return c.result
}
