package domain

import (
	"slices"
	"sort"

	"github.com/lakesql/lakesql/internal/page"
)

// A Range is the values between two ends. A NULL end is unbounded. It never holds NULL or NaN.
type Range struct {
	Low, High         page.Value
	LowOpen, HighOpen bool // the end itself is left out
}

// IsPoint reports whether r holds exactly one value.
func (r Range) IsPoint() bool {
	return !r.Low.IsNull() && !r.High.IsNull() && r.Low.Compare(r.High) == 0
}

func (r Range) isEmpty() bool {
	if r.Low.IsNull() || r.High.IsNull() {
		return false
	}
	order := r.Low.Compare(r.High)
	return order > 0 || order == 0 && (r.LowOpen || r.HighOpen)
}

func (r Range) endsBefore(v page.Value) bool {
	return !v.IsNull() && Range{Low: v, High: r.High, HighOpen: r.HighOpen}.isEmpty()
}

// compareEnds orders two low ends (side -1) or two high ends (side 1).
func compareEnds(a page.Value, aOpen bool, b page.Value, bOpen bool, side int) int {
	if a.IsNull() || b.IsNull() {
		return side * (rank(a.IsNull()) - rank(b.IsNull()))
	}
	if order := a.Compare(b); order != 0 {
		return order
	}
	return side * (rank(bOpen) - rank(aOpen))
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func compareLows(a, b Range) int  { return compareEnds(a.Low, a.LowOpen, b.Low, b.LowOpen, -1) }
func compareHighs(a, b Range) int { return compareEnds(a.High, a.HighOpen, b.High, b.HighOpen, 1) }

// A Set is some values of one scalar type. It is immutable, and the zero Set is empty.
type Set struct {
	ranges    []Range // sorted, apart and not empty
	null, nan bool
}

// All returns every value, NULL and NaN included.
func All() Set { return Set{ranges: []Range{{}}, null: true, nan: true} }

// NotNull returns everything but NULL.
func NotNull() Set { return Set{ranges: []Range{{}}, nan: true} }

// OnlyNull returns the set of NULL alone.
func OnlyNull() Set { return Set{null: true} }

// Points returns the given values, which may include NULL and NaN.
func Points(values ...page.Value) Set {
	var null, nan bool
	ranges := make([]Range, 0, len(values))
	for _, v := range values {
		null, nan = null || v.IsNull(), nan || v.IsNaN()
		if !v.IsNull() {
			ranges = append(ranges, Range{Low: v, High: v})
		}
	}
	return normalized(ranges).WithNull(null).WithNaN(nan)
}

// Ranges returns the union of ranges. One with a NaN end is empty, as a comparison with NaN is false.
func Ranges(ranges ...Range) Set { return normalized(slices.Clone(ranges)) }

func normalized(ranges []Range) Set {
	ranges = slices.DeleteFunc(ranges, func(r Range) bool { return r.Low.IsNaN() || r.High.IsNaN() || r.isEmpty() })
	slices.SortFunc(ranges, compareLows)
	merged := ranges[:0]
	for _, r := range ranges {
		if len(merged) == 0 || apart(merged[len(merged)-1], r) {
			merged = append(merged, r)
		} else if last := &merged[len(merged)-1]; compareHighs(r, *last) > 0 {
			last.High, last.HighOpen = r.High, r.HighOpen
		}
	}
	return Set{ranges: merged}
}

// apart reports whether a gap lies between a and b, which starts no earlier.
func apart(a, b Range) bool {
	return !a.High.IsNull() && !b.Low.IsNull() && !Range{a.High, b.Low, !a.HighOpen, !b.LowOpen}.isEmpty()
}

// WithNull returns s with or without NULL.
func (s Set) WithNull(null bool) Set { return Set{s.ranges, null, s.nan} }

// WithNaN returns s with or without NaN.
func (s Set) WithNaN(nan bool) Set { return Set{s.ranges, s.null, nan} }

// HasNull reports whether s holds NULL.
func (s Set) HasNull() bool { return s.null }

// HasNaN reports whether s holds NaN, which has meaning only for a floating-point column.
func (s Set) HasNaN() bool { return s.nan }

// Ranges returns the ordinary values of s, in order. The caller must not change them.
func (s Set) Ranges() []Range { return s.ranges }

// IsNone reports whether s is empty.
func (s Set) IsNone() bool { return len(s.ranges) == 0 && !s.null && !s.nan }

// IsAll reports whether s holds everything.
func (s Set) IsAll() bool {
	return s.null && s.nan && len(s.ranges) == 1 && s.ranges[0].Low.IsNull() && s.ranges[0].High.IsNull()
}

// Points returns the ordinary values of s if all are single ones. NULL and NaN are not among them.
func (s Set) Points() ([]page.Value, bool) {
	values := make([]page.Value, len(s.ranges))
	for i, r := range s.ranges {
		if !r.IsPoint() {
			return nil, false
		}
		values[i] = r.Low
	}
	return values, true
}

// Union returns the values in either set.
func (s Set) Union(t Set) Set {
	return normalized(slices.Concat(s.ranges, t.ranges)).WithNull(s.null || t.null).WithNaN(s.nan || t.nan)
}

// Intersect returns the values in both sets.
func (s Set) Intersect(t Set) Set {
	both := Set{null: s.null && t.null, nan: s.nan && t.nan}
	for a, b := s.ranges, t.ranges; len(a) > 0 && len(b) > 0; {
		if compareHighs(a[0], b[0]) > 0 {
			a, b = b, a
		}
		r := a[0]
		if compareLows(b[0], r) > 0 {
			r.Low, r.LowOpen = b[0].Low, b[0].LowOpen
		}
		if !r.isEmpty() {
			both.ranges = append(both.ranges, r)
		}
		a = a[1:]
	}
	return both
}

// Complement returns all that s lacks, NULL and NaN included.
func (s Set) Complement() Set {
	rest := Set{null: !s.null, nan: !s.nan}
	var gap Range
	for _, r := range s.ranges {
		if !r.Low.IsNull() {
			gap.High, gap.HighOpen = r.Low, !r.LowOpen
			rest.ranges = append(rest.ranges, gap)
		}
		if r.High.IsNull() {
			return rest
		}
		gap = Range{Low: r.High, LowOpen: !r.HighOpen}
	}
	rest.ranges = append(rest.ranges, gap)
	return rest
}

// Contains reports whether s holds v.
func (s Set) Contains(v page.Value) bool {
	switch {
	case v.IsNull():
		return s.null
	case v.IsNaN():
		return s.nan
	}
	return s.reaches(v, v)
}

// Overlaps returns false only if no value that b allows is in s.
func (s Set) Overlaps(b Bounds) bool {
	if s.null && !b.NoNulls {
		return true
	}
	if b.AllNull {
		return false
	}
	if b.Min.IsNaN() || b.Max.IsNaN() { // the writer's order was not ours
		return s.nan || len(s.ranges) > 0
	}
	mayBeFloat := b.Min.Storage() == page.StoreFloat || b.Max.Storage() == page.StoreFloat || b.Min.IsNull() && b.Max.IsNull()
	return s.nan && mayBeFloat && !b.NoNaN || s.reaches(b.Min, b.Max)
}

// reaches reports whether a range meets the values from low to high, where NULL is unbounded.
func (s Set) reaches(low, high page.Value) bool {
	i := sort.Search(len(s.ranges), func(i int) bool { return !s.ranges[i].endsBefore(low) })
	return i < len(s.ranges) && !Range{Low: s.ranges[i].Low, LowOpen: s.ranges[i].LowOpen, High: high}.isEmpty()
}
