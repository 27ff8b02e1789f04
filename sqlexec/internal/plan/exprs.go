package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// A substitution gives the expressions that stand for some columns.
type substitution map[int]*expr.Expr

func substitutionOf(ids []int, exprs []*expr.Expr) substitution {
	s := make(substitution, len(ids))
	for i, id := range ids {
		s[id] = exprs[i]
	}
	return s
}

func (s substitution) replace(e *expr.Expr) *expr.Expr {
	if e.Op != expr.OpColumn {
		return nil
	}
	return s[e.Index]
}

func (s substitution) apply(e *expr.Expr) *expr.Expr { return e.Rewrite(s.replace) }

// maxInlined bounds the nodes of an expression that inlining enlarges, which could otherwise double
// at every level of a nested query.
const maxInlined = 2000

// canInline reports whether applying s to e keeps its meaning and a modest size.
func (s substitution) canInline(e *expr.Expr) bool {
	added, safe := 0, true
	e.Walk(func(e *expr.Expr) bool {
		if definition := s.replace(e); definition != nil {
			added += definition.Size() - 1
			safe = safe && definition.Deterministic()
		}
		return safe
	})
	return safe && (added == 0 || added+e.Size() <= maxInlined || e.Op == expr.OpIn && added+e.Args[0].Size() <= maxInlined)
}

func isCall(e *expr.Expr, names ...string) bool {
	return e.Op == expr.OpCall && slices.Contains(names, e.Name)
}

func isConstant(e *expr.Expr) bool { return e.Op == expr.OpConst }

func isFloat(t *page.Type) bool { return t.Storage() == page.StoreFloat }

func nullOf(t *page.Type) *expr.Expr { return expr.Const(t, page.Value{}) }

func unknown() *expr.Expr { return nullOf(page.Of(page.Boolean)) }

func notNull(e *expr.Expr) *expr.Expr { return expr.Not(expr.IsNull(e)) }

// An equality is a comparison that a hash table can make.
type equality struct {
	left, right *expr.Expr
	notDistinct bool
	partial     bool // of nested values, where a NULL inside makes it unknown: hashing only finds candidates
}

func asEquality(e *expr.Expr) (equality, bool) {
	partial := isCall(e, "nested comparison") && e.Args[2].Value.Text() == "="
	if !partial && !isCall(e, "=", "is not distinct from") {
		return equality{}, false
	}
	return equality{e.Args[0], e.Args[1], e.Name == "is not distinct from", partial}, e.Deterministic()
}

// equalityAcross matches an equality with one side in left and the other in right, in that order.
func equalityAcross(e *expr.Expr, left, right func(*expr.Expr) bool) (equality, bool) {
	eq, ok := asEquality(e)
	if ok && !left(eq.left) {
		eq.left, eq.right = eq.right, eq.left
	}
	return eq, ok && left(eq.left) && right(eq.right)
}

// An exprMap finds a column by the expression that it holds.
type exprMap map[uint64][]exprEntry

type exprEntry struct {
	expr *expr.Expr
	id   int
}

func (m exprMap) find(e *expr.Expr) (int, bool) {
	for _, entry := range m[e.Hash()] {
		if isSame(entry.expr, e) {
			return entry.id, true
		}
	}
	return None, false
}

func (m exprMap) put(e *expr.Expr, id int) { m[e.Hash()] = append(m[e.Hash()], exprEntry{e, id}) }

// isSame tells apart two calls of a function such as random.
func isSame(a, b *expr.Expr) bool { return a == b || a.Deterministic() && expr.Equal(a, b) }

// uniqueExprs drops the repeats from a list of predicates.
func uniqueExprs(exprs []*expr.Expr) []*expr.Expr {
	seen := exprMap{}
	kept, _ := partition(exprs, func(e *expr.Expr) bool {
		_, repeated := seen.find(e)
		if !repeated {
			seen.put(e, None)
		}
		return !repeated
	})
	return kept
}
