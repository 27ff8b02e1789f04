package domain

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
)

// universe has the whole numbers that ranges end at, the values between them, NULL and NaN.
func universe() []page.Value {
	values := []page.Value{{}, page.FloatValue(math.NaN())}
	for v := -1.0; v <= 8; v += 0.5 {
		values = append(values, page.FloatValue(v))
	}
	return values
}

// randomSet also returns the set's definition, written without the package's help.
func randomSet(r *rand.Rand) (Set, func(page.Value) bool) {
	end := func() page.Value {
		if r.IntN(6) == 0 {
			return page.Value{}
		}
		return page.FloatValue(float64(r.IntN(8)))
	}
	ranges := make([]Range, r.IntN(4))
	for i := range ranges {
		ranges[i] = Range{end(), end(), r.IntN(2) == 0, r.IntN(2) == 0}
	}
	null, nan := r.IntN(2) == 0, r.IntN(2) == 0
	return Ranges(ranges...).WithNull(null).WithNaN(nan), func(v page.Value) bool {
		if v.IsNull() || v.IsNaN() {
			return v.IsNull() && null || v.IsNaN() && nan
		}
		for _, g := range ranges {
			x, low, high := v.Float(), g.Low.Float(), g.High.Float()
			if (g.Low.IsNull() || x > low || x == low && !g.LowOpen) && (g.High.IsNull() || x < high || x == high && !g.HighOpen) {
				return true
			}
		}
		return false
	}
}

func TestSetAlgebraAgreesWithMembership(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		a, inA := randomSet(r)
		b, inB := randomSet(r)
		union, both, rest := a.Union(b), a.Intersect(b), a.Complement()
		for _, v := range universe() {
			if a.Contains(v) != inA(v) || rest.Contains(v) == inA(v) ||
				union.Contains(v) != (inA(v) || inB(v)) || both.Contains(v) != (inA(v) && inB(v)) {
				t.Fatalf("value %v, sets %v and %v", v, a, b)
			}
		}
		if !a.Union(rest).IsAll() || !a.Intersect(rest).IsNone() {
			t.Fatalf("%v and its complement %v", a, rest)
		}
	}
}

func TestOverlapsIsExactForKnownBounds(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		s, in := randomSet(r)
		low := float64(r.IntN(8))
		high := low + float64(r.IntN(8-int(low)))
		b := Bounds{Min: page.FloatValue(low), Max: page.FloatValue(high), NoNulls: r.IntN(2) == 0, NoNaN: r.IntN(2) == 0}
		want := false
		for _, v := range universe() {
			allowed := v.IsNull() && !b.NoNulls || v.IsNaN() && !b.NoNaN || !v.IsNull() && v.Float() >= low && v.Float() <= high
			want = want || allowed && in(v)
		}
		if s.Overlaps(b) != want {
			t.Fatalf("%v overlaps %+v: want %v", s, b, want)
		}
		if s.Overlaps(Bounds{}) == s.IsNone() {
			t.Fatalf("%v against unknown bounds", s)
		}
	}
}

func TestDomainsCombineByColumn(t *testing.T) {
	is := func(c Column, v int64) Domain { return Of(c, Points(page.IntValue(v))) }
	matches := func(d Domain, a, b int64) bool {
		return d.MayMatch(func(c Column) Bounds { return Exactly(page.IntValue(map[Column]int64{"a": a, "b": b}[c])) })
	}
	either := Union(is("a", 1).Intersect(is("b", 1)), is("a", 2), None())
	if !matches(either, 1, 1) || !matches(either, 2, 9) || matches(either, 3, 1) {
		t.Errorf("union: %v", either)
	}
	if !is("a", 1).Intersect(is("a", 2)).IsNone() || matches(None(), 1, 1) || !matches(Domain{}, 1, 1) {
		t.Error("an empty domain must match nothing, and the zero one everything")
	}
}
