package logical

import (
	"maps"
	"slices"

	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// A Set holds the ids of columns.
type Set map[int]bool

// SetOf returns a set of the given columns.
func SetOf(ids ...int) Set {
	set := make(Set, len(ids))
	set.Add(ids...)
	return set
}

// Add adds columns.
func (s Set) Add(ids ...int) {
	for _, id := range ids {
		s[id] = true
	}
}

// AddUsed adds the columns that the expressions read.
func (s Set) AddUsed(exprs ...*expr.Expr) {
	for _, e := range exprs {
		s.Add(e.Columns()...)
	}
}

// Has reports whether s holds a column.
func (s Set) Has(id int) bool { return s[id] }

// Sorted returns the columns in order.
func (s Set) Sorted() []int { return slices.Sorted(maps.Keys(s)) }

// Covers reports whether e refers to no column outside s.
func (s Set) Covers(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Columns(), func(id int) bool { return !s[id] })
}

// Touches reports whether e refers to a column in s.
func (s Set) Touches(e *expr.Expr) bool { return slices.ContainsFunc(e.Columns(), s.Has) }

// Owns reports whether e refers to columns of s, and to no others.
func (s Set) Owns(e *expr.Expr) bool { return s.Touches(e) && s.Covers(e) }
