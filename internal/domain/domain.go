// Package domain describes which values a query can match, so that data can be skipped.
// A Domain may admit too much but never too little: filters still run on what is read.
package domain

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// A Column is a table's column, or a field reached from one through ROWs alone, by the exact
// names of the table's schema. For a top-level column it is just the name.
type Column string

const separator = "\x00"

// Path returns the Column that names lead to.
func Path(names ...string) Column { return Column(strings.Join(names, separator)) }

// Names undoes Path.
func (c Column) Names() []string { return strings.Split(string(c), separator) }

// Resolve returns the fields that lead to c, outermost first, or nil if columns lack it.
func (c Column) Resolve(columns []page.Field) []page.Field {
	var path []page.Field
	for _, name := range c.Names() {
		i := page.Find(columns, name)
		if i < 0 {
			return nil
		}
		path = append(path, columns[i])
		if columns = nil; path[len(path)-1].Type.Kind == page.Row {
			columns = path[len(path)-1].Type.Fields
		}
	}
	return path
}

// Bounds are what statistics say of a column in some rows. The zero Bounds say nothing.
type Bounds struct {
	Min, Max       page.Value // inclusive, in the column's type, NaN aside; NULL if unknown
	NoNulls, NoNaN bool       // true only if the writer said so
	AllNull        bool
}

// Exactly returns the bounds of rows that all hold v.
func Exactly(v page.Value) Bounds {
	return Bounds{Min: v, Max: v, NoNulls: !v.IsNull(), NoNaN: !v.IsNaN(), AllNull: v.IsNull()}
}

// A Domain gives a Set, in the column's own type, for some columns. It is immutable, and the zero
// Domain admits every row.
type Domain struct {
	sets map[Column]Set
	none bool
}

// None admits no row.
func None() Domain { return Domain{none: true} }

// Of admits the rows whose column c is in s.
func Of(c Column, s Set) Domain {
	switch {
	case s.IsNone():
		return None()
	case s.IsAll():
		return Domain{}
	}
	return Domain{sets: map[Column]Set{c: s}}
}

// IsNone reports whether d admits no row.
func (d Domain) IsNone() bool { return d.none }

// IsAll reports whether d admits every row.
func (d Domain) IsAll() bool { return !d.none && len(d.sets) == 0 }

// Set returns the values that d admits for c, and false if that is all of them.
func (d Domain) Set(c Column) (Set, bool) {
	if s, ok := d.sets[c]; ok || d.none {
		return s, true
	}
	return All(), false
}

// Sets yields the constrained columns in order. None has none: check IsNone first.
func (d Domain) Sets() iter.Seq2[Column, Set] {
	return func(yield func(Column, Set) bool) {
		for _, c := range slices.Sorted(maps.Keys(d.sets)) {
			if !yield(c, d.sets[c]) {
				return
			}
		}
	}
}

// Intersect admits the rows that both admit.
func (d Domain) Intersect(e Domain) Domain {
	switch {
	case d.none || e.IsAll():
		return d
	case e.none || d.IsAll():
		return e
	}
	sets := maps.Clone(d.sets)
	for c, s := range e.sets {
		if other, ok := sets[c]; ok {
			s = s.Intersect(other)
		}
		if s.IsNone() {
			return None()
		}
		sets[c] = s
	}
	return Domain{sets: sets}
}

// Union admits at least the rows that any of the domains admits.
func Union(domains ...Domain) Domain {
	domains = slices.DeleteFunc(slices.Clone(domains), Domain.IsNone)
	if len(domains) == 0 {
		return None()
	}
	sets := map[Column]Set{}
	for c := range domains[0].sets {
		var ranges []Range
		var null, nan bool
		for _, d := range domains {
			s, _ := d.Set(c)
			ranges, null, nan = append(ranges, s.ranges...), null || s.null, nan || s.nan
		}
		if s := normalized(ranges).WithNull(null).WithNaN(nan); !s.IsAll() {
			sets[c] = s
		}
	}
	return Domain{sets: sets}
}

// MayMatch returns false only if rows with the given bounds cannot be in d.
func (d Domain) MayMatch(bounds func(Column) Bounds) bool {
	for c, s := range d.sets {
		if !s.Overlaps(bounds(c)) {
			return false
		}
	}
	return !d.none
}
