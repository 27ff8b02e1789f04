package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// IsCall reports whether e calls one of the named functions or operators.
func (e *Expr) IsCall(names ...string) bool { return e.Op == OpCall && slices.Contains(names, e.Name) }

// IsConst reports whether e is a constant.
func (e *Expr) IsConst() bool { return e.Op == OpConst }

// AllConst reports whether every expression is a constant.
func AllConst(exprs []*Expr) bool {
	return !slices.ContainsFunc(exprs, func(e *Expr) bool { return !e.IsConst() })
}

// NullOf returns NULL of a type.
func NullOf(t *page.Type) *Expr { return Const(t, page.Value{}) }

// Types returns the type of each expression.
func Types(exprs []*Expr) []*page.Type {
	return lists.Map(exprs, func(e *Expr) *page.Type { return e.Type })
}

// WithoutWidening strips the casts that change neither values nor how they are held, so that what is
// known of e's values is known of the result's.
func (e *Expr) WithoutWidening() *Expr {
	for ; e.Op == OpCast; e = e.Args[0] {
		from, to := e.Args[0].Type, e.Type
		if !cast.Implicit(from, to) || from.IsNested() || from.Storage() != to.Storage() || from.Scale != to.Scale || from.Kind != to.Kind && !to.IsInteger() {
			break
		}
	}
	return e
}

// An Index finds a column by the expression that it holds.
type Index map[uint64][]indexEntry

type indexEntry struct {
	expr   *Expr
	column int
}

// Find returns the column of the Same expression.
func (m Index) Find(e *Expr) (column int, found bool) {
	for _, entry := range m[e.hash] {
		if Same(entry.expr, e) {
			return entry.column, true
		}
	}
	return -1, false
}

// Put adds e.
func (m Index) Put(e *Expr, column int) { m[e.hash] = append(m[e.hash], indexEntry{e, column}) }

// Same is Equal, but tells apart two calls of a function such as random.
func Same(a, b *Expr) bool { return a == b || a.Deterministic() && Equal(a, b) }

// Unique drops the repeats from a list.
func Unique(exprs []*Expr) []*Expr {
	seen := Index{}
	return lists.Keep(exprs, func(e *Expr) bool {
		_, repeated := seen.Find(e)
		if !repeated {
			seen.Put(e, 0)
		}
		return !repeated
	})
}
