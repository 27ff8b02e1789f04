package plan

import (
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A pendingCall is an aggregate or window call whose column numbers are positions in operands.
type pendingCall struct {
	call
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
func (c *pendingCall) placed(ids []int) call {
	return c.renumbered(func(i int) int { return ids[i] })
}

func (c call) renumbered(to func(int) int) call {
	c.args, c.order = mapped(c.args, to), renumberedKeys(c.order, to)
	if c.filter != None {
		c.filter = to(c.filter)
	}
	for _, bound := range []*FrameBound{&c.frame.Start, &c.frame.End} {
		if bound.Kind == Preceding || bound.Kind == Following {
			bound.Column, bound.Key = to(bound.Column), to(bound.Key)
		}
	}
	return c
}

func renumberedKeys(keys []order.Key, to func(int) int) []order.Key {
	return mapped(keys, func(k order.Key) order.Key {
		k.Column = to(k.Column)
		return k
	})
}

// pending binds what aggregate and window calls have in common.
func (b binder) pending(e *syntax.Call, resolve func(string, []*page.Type) (*agg.Function, error)) *pendingCall {
	c := &pendingCall{call: call{filter: None, distinct: e.Distinct, ignoreNulls: e.IgnoreNulls}, offset: e.From}
	args := b.operands(e, e.Args...)
	if e.Star && e.Name != "count" {
		b.invalid("%s does not take *", e.Name)
	}
	if e.Name == "count" && len(args) == 1 && isConstant(args[0]) && !args[0].Value.IsNull() && !e.Distinct {
		args = nil
	}
	if (e.Name == "lag" || e.Name == "lead") && len(args) == 3 {
		unified := b.unify(args[0], args[2])
		args[0], args[2] = unified[0], unified[1]
	}
	var err error
	c.function, err = resolve(e.Name, typesOf(args))
	if b.fail(err); !b.ok() {
		return nil
	}
	wanted := b.in("FILTER").predicate(e.Filter)
	if e.Filter != nil {
		c.filter = c.operand(wanted)
	}
	for i, arg := range args {
		if arg = b.cast(arg, c.function.Args[i]); arg.MayFail() && wanted.Deterministic() {
			arg = b.choose(wanted, arg, nullOf(arg.Type)) // a row that FILTER drops must not fail
		}
		c.args = append(c.args, c.operand(arg))
	}
	return c
}

func (b binder) sortKeys(c *pendingCall, items []syntax.SortItem) []order.Key {
	return mapped(items, func(item syntax.SortItem) order.Key {
		return b.sortKey(item, c.operand(b.orderable(b.expr(item.Expr))))
	})
}

func (*Planner) sortKey(item syntax.SortItem, column int) order.Key {
	return order.Key{Column: column, Descending: item.Descending, NullsFirst: item.NullsFirst}
}

func (p *Planner) orderable(e *expr.Expr) *expr.Expr {
	if !fn.Orderable(e.Type) {
		p.invalid("values of type %s have no order to sort by", e.Type)
	}
	return e
}

func (b binder) aggregateCall(e *syntax.Call) *expr.Expr {
	if !b.aggregates && agg.IsAggregate(e.Name) {
		b.invalid("the aggregate function %s cannot be used in %s", e.Name, b.clause)
		return unknown()
	}
	if e.IgnoreNulls {
		b.invalid("%s does not take IGNORE NULLS", e.Name)
	}
	inner := binder{Planner: b.Planner, scope: b.scope, block: b.block, clause: "another aggregate function"}
	if b.block != nil {
		inner.scope = b.block.source
	}
	c := inner.pending(e, agg.Resolve)
	if c == nil {
		return unknown()
	}
	c.order = inner.sortKeys(c, e.OrderBy)
	used := columnSet{}
	if used.addUsed(c.operands...); len(used) > 0 && slices.Max(used.sorted()) < b.block.firstOwn {
		// In standard SQL it would aggregate that query, and not this one.
		b.fail(errs.Unsupportedf("an aggregate function over only the columns of an enclosing query"))
	}
	for _, key := range c.order {
		isKey := func(arg int) bool { return expr.Equal(c.operands[arg], c.operands[key.Column]) }
		if e.Distinct && !slices.ContainsFunc(c.args, isKey) {
			b.invalid("with DISTINCT, an aggregate function can be ordered only by its arguments")
		}
	}
	return b.ref(b.block.aggregateOnce(c, func() int { return b.newColumn(c.function.Result, e.Name).Index }))
}

// A callKey is the same for calls that differ at most in their operands.
type callKey struct {
	shape string
	hash  uint64
}

// aggregateOnce adds c unless the block has the same call already, and returns the result's column.
func (k *block) aggregateOnce(c *pendingCall, newColumn func() int) int {
	key := callKey{shape: fmt.Sprint(c.function.Name, c.args, c.filter, c.order, c.distinct)}
	for _, operand := range c.operands {
		key.hash = page.Mix(key.hash, operand.Hash())
	}
	for _, earlier := range k.aggregated[key] {
		if slices.EqualFunc(earlier.operands, c.operands, isSame) {
			return earlier.result
		}
	}
	c.result = newColumn()
	k.aggregated[key], k.aggregates = append(k.aggregated[key], c), append(k.aggregates, c)
	return c.result
}

// addAggregate adds a call over input columns to an aggregation, and returns its result.
func (p *Planner) addAggregate(r *rel, name string, args ...*expr.Expr) *expr.Expr {
	function, err := agg.Resolve(name, typesOf(args))
	if p.fail(err); !p.ok() {
		return unknown()
	}
	result := p.newColumn(function.Result, name)
	r.defines = append(r.defines, result.Index)
	r.calls = append(r.calls, call{function: function, filter: None, args: mapped(args, func(e *expr.Expr) int { return e.Index })})
	return result
}
