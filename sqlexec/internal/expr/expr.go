// Package expr is the typed form of scalar SQL expressions, and their evaluation on pages.
package expr

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// Op says what an Expr does.
type Op uint8

// The operations, with what they keep in Args.
const (
	OpColumn Op = iota
	OpConst
	OpCall // the arguments of a function or operator
	OpCast
	OpTryCast
	OpAnd // two or more
	OpOr
	OpCase // conditions and results in turn, then the ELSE
	OpCoalesce
	OpIn // the value sought, then the constants of the list
	OpTry
	OpField  // the ROW
	OpLambda // the parameters, then the body
	OpParam  // a parameter of a lambda around it
	OpLet    // a value, then a lambda that takes it
)

// An Expr is a node of an expression. It is immutable, and made only by this package's constructors.
type Expr struct {
	Op    Op
	Type  *page.Type
	Args  []*Expr
	Index int        // of a column or field; a lambda numbers its parameters from here
	Name  string     // of a call; for a column, only a label
	Value page.Value // of a constant

	call *fn.Call
	mode cast.Mode
	zone page.Zone
	set  func() *valueSet // of an IN; built once, for all workers

	loose bool    // a string literal or bound argument, which takes the type of what it meets
	parts []*Expr // what a constant ROW or ARRAY was made of, if any of that is loose
	nanos *Expr   // what a time.Duration is where no interval fits
	bind  func(params []*Expr) (*Expr, error)

	summary
}

// A summary describes a whole subtree, so that no question about one needs a walk.
type summary struct {
	hash      uint64
	size      int
	column    int // the one column read, noColumn or manyColumns
	freeParam int // the least Index of a parameter that is bound outside, or noParam
	volatile  bool
	mayFail   bool
}

const (
	noColumn    = math.MinInt
	manyColumns = math.MinInt + 1
	noParam     = math.MaxInt
)

var hashSeed = maphash.MakeSeed()

// summarized completes a new node.
func summarized(e *Expr) *Expr {
	s := summary{size: 1, column: noColumn, freeParam: noParam}
	s.hash = page.Mix(page.Mix(uint64(e.Op), uint64(e.Index)), uint64(e.Value.Int())^math.Float64bits(e.Value.Float()))
	switch e.Op {
	case OpColumn:
		s.column = e.Index
	case OpParam:
		s.freeParam = e.Index
	case OpConst:
		s.hash ^= maphash.String(hashSeed, e.Value.Text())
	case OpCall:
		s.hash ^= maphash.String(hashSeed, e.Name)
		s.volatile, s.mayFail = e.call.Volatile(), !e.call.Total()
	case OpCast:
		s.mayFail = cast.MayFail(e.Args[0].Type, e.Type)
	}
	for _, arg := range e.Args {
		s.hash, s.size, s.freeParam = page.Mix(s.hash, arg.hash), min(s.size+arg.size, math.MaxInt32/2), min(s.freeParam, arg.freeParam)
		s.volatile, s.mayFail = s.volatile || arg.volatile, s.mayFail || arg.mayFail
		if s.column == noColumn {
			s.column = arg.column
		} else if arg.column != noColumn && arg.column != s.column {
			s.column = manyColumns
		}
	}
	if e.Op == OpLambda && s.freeParam >= e.Index {
		s.freeParam = noParam
	}
	s.mayFail = s.mayFail && e.Op != OpTry
	e.summary = s
	return e
}

// Column reads the block at index. label is only for String.
func Column(index int, t *page.Type, label string) *Expr {
	return summarized(&Expr{Op: OpColumn, Type: t, Index: index, Name: label})
}

// Const returns a constant.
func Const(t *page.Type, v page.Value) *Expr {
	return summarized(&Expr{Op: OpConst, Type: t, Value: v})
}

// Null returns NULL of no type.
func Null() *Expr { return Const(page.Of(page.Unknown), page.Value{}) }

// Bool returns TRUE or FALSE.
func Bool(v bool) *Expr { return Const(boolean, page.BoolValue(v)) }

// BigInt returns a BIGINT constant.
func BigInt(v int64) *Expr { return Const(page.Of(page.BigInt), page.IntValue(v)) }

var boolean = page.Of(page.Boolean)

// Deterministic reports whether e always has the same value for the same row.
func (e *Expr) Deterministic() bool { return !e.volatile }

// MayFail reports whether some row could make e raise an error.
func (e *Expr) MayFail() bool { return e.mayFail }

// IsTrue reports whether e is the constant TRUE.
func (e *Expr) IsTrue() bool { return e.Op == OpConst && e.Type.Kind == page.Boolean && e.Value.Bool() }

// NeverTrue reports whether the condition e is the constant FALSE or NULL.
func (e *Expr) NeverTrue() bool { return e.Op == OpConst && !e.IsTrue() }

func (e *Expr) isNull() bool { return e.Op == OpConst && e.Value.IsNull() }

func (e *Expr) isCall(name string) bool { return e.Op == OpCall && e.Name == name }

// Equal reports whether a and b are the same expression.
func Equal(a, b *Expr) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	return a.hash == b.hash && a.Op == b.Op && a.Index == b.Index && a.mode == b.mode && (a.Op != OpCall || a.Name == b.Name) &&
		a.Type.Equal(b.Type) && a.Value.Identical(b.Value) && slices.EqualFunc(a.Args, b.Args, Equal)
}

// Walk visits e and then, unless visit returns false, what is under it.
func (e *Expr) Walk(visit func(*Expr) bool) {
	if visit(e) {
		for _, arg := range e.Args {
			arg.Walk(visit)
		}
	}
}

// Rewrite returns e with each node, from the top down, swapped for what replace returns, which
// must have the same type. Where that is nil, it looks further down. Constants are folded again.
func (e *Expr) Rewrite(replace func(*Expr) *Expr) *Expr {
	if other := replace(e); other != nil {
		return other
	}
	return e.mapArgs(func(arg *Expr) *Expr { return arg.Rewrite(replace) })
}

func (e *Expr) mapArgs(change func(*Expr) *Expr) *Expr {
	var args []*Expr
	for i, arg := range e.Args {
		if changed := change(arg); changed != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = changed
		}
	}
	if args == nil {
		return e
	}
	changed := *e
	changed.Args = args
	return simplified(&changed)
}

// Remap returns e with each column's index changed.
func (e *Expr) Remap(index func(int) int) *Expr {
	return e.Rewrite(func(e *Expr) *Expr {
		switch {
		case e.Op == OpColumn:
			return Column(index(e.Index), e.Type, e.Name)
		case e.column == noColumn:
			return e
		}
		return nil
	})
}

// Columns returns the indexes that e reads, in order and once each.
func (e *Expr) Columns() (indexes []int) {
	e.Walk(func(e *Expr) bool {
		if e.column != noColumn && e.column != manyColumns {
			indexes = append(indexes, e.column)
		}
		return e.column == manyColumns
	})
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// Conjuncts returns the conditions that e joins with AND. nil and TRUE have none.
func Conjuncts(e *Expr) []*Expr {
	switch {
	case e == nil || e.IsTrue():
		return nil
	case e.Op == OpAnd:
		return slices.Clone(e.Args)
	}
	return []*Expr{e}
}
