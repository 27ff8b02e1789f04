package expr

import (
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// One far value at the end sends a whole batch to the general body, whose answers the scripts check.
func TestQuickTimeKernelsAgreeWithTheGeneralOnes(t *testing.T) {
	const day, far = page.SecondsPerDay * 1e6, cast.MaxDays / 2
	b, random := new(Builder), rand.New(rand.NewPCG(3, 4))
	for _, typ := range []*page.Type{page.Of(page.Date), page.Sized(page.Timestamp, 0), page.Sized(page.Timestamp, 6), page.Sized(page.TimestampTZ, 6)} {
		at := func(micros int64) page.Value {
			return must(cast.Value(page.StampValue(page.Stamp{Micros: micros}), page.Sized(page.Timestamp, 6), typ, cast.Explicit, 0))
		}
		p := page.NewPage([]page.Field{{Type: typ}, {Type: typ}, {Type: page.Of(page.BigInt)}})
		for range 300 {
			p.AppendRow(at(random.Int64N(90*day)-45*day), at(random.Int64N(9000*day)-4500*day), page.IntValue(random.Int64N(2000)-1000))
		}
		p.AppendRow(at(far*day), at(far*day), page.IntValue(0))
		x, y, n := Column(0, typ, "x"), Column(1, typ, "y"), Column(2, page.Of(page.BigInt), "n")
		check := func(e *Expr, err error) {
			general, failure := NewEvaluator(must(e, err)).Eval(p)
			quick, err := NewEvaluator(e).Eval(p.Slice(0, p.Len-1))
			for row := 0; row < p.Len-1; row++ {
				if (err == nil) != (failure == nil) || err == nil && !quick.Value(row).Identical(general.Value(row)) {
					t.Fatalf("%s over %s differs in row %d; the errors are %v and %v", e, typ, row, err, failure)
				}
			}
		}
		for _, unit := range []string{"millisecond", "second", "minute", "hour", "day", "week", "month", "quarter", "year"} {
			check(b.Call("date_trunc", Text(unit), x))
			check(b.Call("date_add", Text(unit), n, x))
			check(b.Call("date_diff", Text(unit), x, y))
			check(b.Call(unit, x))
			check(b.Call("-", y, must(Interval("3 "+unit, false, "", ""))))
		}
	}
}
