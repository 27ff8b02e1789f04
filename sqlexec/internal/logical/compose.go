package logical

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// OneRow returns a row of no columns.
func OneRow() Node { return &Values{Rows: &page.Page{Len: 1}} }

// Filtered puts a Filter over input, if there is anything to test.
func Filtered(input Node, predicates ...*expr.Expr) Node {
	conjuncts := expr.Conjuncts(expr.And(predicates...))
	if len(conjuncts) == 0 {
		return input
	}
	return &Filter{input, conjuncts}
}

// Extended puts an Extend over input, if there is anything to compute.
func Extended(input Node, ids []int, exprs []*expr.Expr) Node {
	if len(ids) == 0 {
		return input
	}
	return &Extend{input, exprs, ids}
}

// Joined returns a Join.
func Joined(kind JoinKind, left, right Node, conditions ...*expr.Expr) *Join {
	return &Join{Kind: kind, Sides: [2]Node{left, right}, Conditions: expr.Conjuncts(expr.And(conditions...))}
}

// Distinct returns the distinct values of some columns.
func Distinct(input Node, keys []int) Node { return &Aggregate{Input: input, Keys: lists.Unique(keys)} }

// Define adds a column that holds e.
func (b *Builder) Define(input Node, e *expr.Expr) (Node, *expr.Expr) {
	id := b.Holder(e)
	return Extended(input, []int{id}, []*expr.Expr{e}), b.Ref(id)
}

// AddCall adds a function of input columns to an aggregation, and returns its result.
func (b *Builder) AddCall(n *Aggregate, name string, args ...int) *expr.Expr {
	function, err := agg.Resolve(name, expr.Types(b.Refs(args)))
	if b.Fail(err); !b.OK() {
		return Unknown()
	}
	result := b.NewColumn(function.Result, name)
	n.Defines, n.Calls = append(n.Defines, result.Index), append(n.Calls, Call{Func: function, Filter: None, Args: args})
	return result
}

// Number adds row_number or rank.
func (b *Builder) Number(input Node, function string, partitionBy []int, keys []order.Key) (Node, *expr.Expr) {
	f, err := agg.ResolveWindow(function, nil)
	b.Fail(err)
	column := b.NewColumn(page.Of(page.BigInt), function)
	return &Window{input, partitionBy, keys, []Call{{Func: f, Filter: None, Frame: DefaultFrame}}, []int{column.Index}, None}, column
}

// Numbered keeps the rows whose number in their partition is above offset, and within count of it.
func (b *Builder) Numbered(input Node, function string, partitionBy []int, keys []order.Key, offset, count int64) Node {
	input, number := b.Number(input, function, partitionBy, keys)
	if last := LastRow(offset, count); last != None {
		input = Filtered(input, b.Call("<=", number, expr.BigInt(last)))
	}
	if offset > 0 {
		input = Filtered(input, b.Call(">", number, expr.BigInt(offset)))
	}
	return input
}

// LastRow returns the number of rows up to the end of a limit, or None if there is no end.
func LastRow(offset, count int64) int64 {
	if count == None || offset+count < 0 {
		return None
	}
	return offset + count
}

// Share makes n run once.
func (b *Builder) Share(n Node) *Shared {
	if ReadsOuterRound(n) {
		b.Fail(errs.Unsupportedf("this kind of subquery in the step of a recursive query"))
	}
	return &Shared{n}
}

// InPlace returns a use of s that stands where its relation stood, with the same columns.
func (s *Shared) InPlace() *Use {
	all := Columns(s.Input).Sorted()
	return &Use{Shared: s, Defines: all, Sources: all}
}
