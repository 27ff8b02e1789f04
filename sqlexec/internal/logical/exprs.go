package logical

import (
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

// Unknown returns the boolean NULL.
func Unknown() *expr.Expr { return expr.NullOf(page.Of(page.Boolean)) }

// A Substitution gives the expressions that stand for some columns.
type Substitution map[int]*expr.Expr

// Substitute pairs columns with expressions.
func Substitute(ids []int, exprs []*expr.Expr) Substitution {
	s := make(Substitution, len(ids))
	for i, id := range ids {
		s[id] = exprs[i]
	}
	return s
}

// Replace returns what stands for e, or nil.
func (s Substitution) Replace(e *expr.Expr) *expr.Expr {
	if e.Op != expr.OpColumn {
		return nil
	}
	return s[e.Index]
}

// Apply replaces the columns in e.
func (s Substitution) Apply(e *expr.Expr) *expr.Expr { return e.Rewrite(s.Replace) }

// maxInlined bounds the nodes of an expression that inlining enlarges, which could otherwise double
// at every level of a nested query.
const maxInlined = 2000

// CanInline reports whether applying s to e keeps its meaning and a modest size.
func (s Substitution) CanInline(e *expr.Expr) bool {
	added, safe := 0, true
	e.Walk(func(e *expr.Expr) bool {
		if definition := s.Replace(e); definition != nil {
			added += definition.Size() - 1
			safe = safe && definition.Deterministic()
		}
		return safe
	})
	return safe && (added == 0 || added+e.Size() <= maxInlined || e.Op == expr.OpIn && added+e.Args[0].Size() <= maxInlined)
}

// An Equality is a comparison that a hash table can make.
type Equality struct {
	Left, Right *expr.Expr
	NotDistinct bool
	Partial     bool // of nested values, where a NULL inside makes it unknown: hashing only finds candidates
}

// AsEquality matches an Equality.
func AsEquality(e *expr.Expr) (Equality, bool) {
	partial := e.IsCall("nested comparison") && e.Args[2].Value.Text() == "="
	if !partial && !e.IsCall("=", "is not distinct from") {
		return Equality{}, false
	}
	return Equality{e.Args[0], e.Args[1], e.Name == "is not distinct from", partial}, e.Deterministic()
}

// EqualityAcross matches an equality with one side in left and the other in right, in that order.
func EqualityAcross(e *expr.Expr, left, right func(*expr.Expr) bool) (Equality, bool) {
	eq, ok := AsEquality(e)
	if ok && !left(eq.Left) {
		eq.Left, eq.Right = eq.Right, eq.Left
	}
	return eq, ok && left(eq.Left) && right(eq.Right)
}

// Positions returns a function from a column's id to its position in ids.
func Positions(ids []int) func(int) int {
	index := make(map[int]int, len(ids))
	for i, id := range ids {
		index[id] = i
	}
	return func(id int) int {
		i, ok := index[id]
		if !ok {
			panic("an operator uses a column that its input lacks")
		}
		return i
	}
}

// Placed restates expressions over the positions of their columns in ids.
func Placed(exprs []*expr.Expr, ids []int) []*expr.Expr {
	at := Positions(ids)
	return lists.Map(exprs, func(e *expr.Expr) *expr.Expr { return e.Remap(at) })
}
