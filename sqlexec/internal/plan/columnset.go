package plan

import (
	"maps"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

type columnSet map[int]bool

func setOf(ids ...int) columnSet {
	set := make(columnSet, len(ids))
	set.add(ids...)
	return set
}

func (s columnSet) add(ids ...int) {
	for _, id := range ids {
		s[id] = true
	}
}

func (s columnSet) addUsed(exprs ...*expr.Expr) {
	for _, e := range exprs {
		s.add(e.Columns()...)
	}
}

func (s columnSet) has(id int) bool { return s[id] }

func (s columnSet) sorted() []int { return slices.Sorted(maps.Keys(s)) }

// covers reports whether e refers to no column outside s.
func (s columnSet) covers(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Columns(), func(id int) bool { return !s[id] })
}

// touches reports whether e refers to a column in s.
func (s columnSet) touches(e *expr.Expr) bool { return slices.ContainsFunc(e.Columns(), s.has) }

// owns reports whether e refers to columns of s, and to no others.
func (s columnSet) owns(e *expr.Expr) bool { return s.touches(e) && s.covers(e) }
