package agg

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

// inPieces aggregates each block apart, and merges the results as workers do.
func inPieces(t *testing.T, name string, pieces ...*page.Block) (page.Value, error) {
	t.Helper()
	var pages []*page.Page
	for _, b := range pieces {
		pages = append(pages, &page.Page{Len: b.Len, Blocks: []*page.Block{b}})
	}
	return inPages(t, name, pages...)
}

// inPages is inPieces for any number of arguments.
func inPages(t *testing.T, name string, pieces ...*page.Page) (page.Value, error) {
	t.Helper()
	var types []*page.Type
	for _, b := range pieces[0].Blocks {
		types = append(types, b.Type)
	}
	f, err := Resolve(name, types)
	if err != nil {
		t.Fatal(err)
	}
	total, only := f.accumulator().(Merger), []int32{0}
	total.Grow(1)
	for _, p := range pieces {
		partial := f.accumulator()
		partial.Grow(1)
		if err := errors.Join(partial.Add(make([]int32, p.Len), p.Blocks), total.Merge(only, partial, only)); err != nil {
			t.Fatal(err)
		}
	}
	out := page.NewBlock(f.Result)
	if err := total.Result(out, only); err != nil {
		return page.Value{}, err
	}
	return out.Value(0), nil
}

func TestOnlyATotalThatDoesNotFitOverflows(t *testing.T) {
	largest, _ := page.Pow10(page.MaxDecimal).Sub(page.Widen(1))
	for typ, limit := range map[*page.Type]page.Int128{page.Of(page.BigInt): page.Widen(math.MaxInt64), page.DecimalOf(38, 0): largest} {
		high, low := page.DecimalValue(typ, limit), page.DecimalValue(typ, limit.Neg())
		up, down := page.BlockOf(typ, high, high, high, high), page.BlockOf(typ, low, low, low)
		if got, err := inPieces(t, "sum", up, down); err != nil || !got.Identical(high) {
			t.Errorf("%s: got %v, %v; want %v", typ, got, err, high)
		}
		for _, b := range []*page.Block{up, down} {
			if _, err := inPieces(t, "sum", b, b); !errors.Is(err, errs.Data) {
				t.Errorf("%s: got %v, want an overflow", typ, err)
			}
		}
	}
}

func TestFloatSumIsTheRoundedExactSumHoweverItIsCut(t *testing.T) {
	for seed := range 20 {
		s, b, exact := sample.New(seed), page.NewBlock(page.Of(page.Double)), new(big.Float).SetPrec(500)
		for range 2000 {
			v := math.Ldexp(s.NormFloat64(), s.IntN(20))
			b.AppendFloat(v)
			exact.Add(exact, big.NewFloat(v))
		}
		want, _ := exact.Float64()
		cut := s.IntN(b.Len)
		if got, err := inPieces(t, "sum", b.Slice(cut, b.Len), b.Slice(0, cut)); err != nil || got.Float() != want {
			t.Errorf("seed %d: got %v, %v; want %v", seed, got.Float(), err, want)
		}
	}
}

func TestApproxDistinctIsWithinThreeStandardErrors(t *testing.T) {
	for _, count := range []int{1, 200, 300, 5000, 200_000} {
		b := page.NewBlock(page.Of(page.BigInt))
		for i := range count {
			b.AppendInt(int64(i) * 1000)
		}
		whole, _ := inPieces(t, "approx_distinct", b)
		merged, _ := inPieces(t, "approx_distinct", b.Slice(0, count/100), b, b.Slice(count/2, count))
		if whole.Int() != merged.Int() || math.Abs(float64(whole.Int())/float64(count)-1) > 3*defaultError {
			t.Errorf("%d values: estimated %d whole and %d in pieces", count, whole.Int(), merged.Int())
		}
	}
}

// Every signature that resolves must cope with no rows, which decorrelation asks of it.
func TestOnEmptyIsNullButForCounts(t *testing.T) {
	types := append(sample.Types(), page.Of(page.Unknown), page.MapOf(page.Of(page.BigInt), page.Of(page.BigInt)))
	for name, d := range aggregates {
		resolved := false
		for _, typ := range types {
			f, err := Resolve(name, []*page.Type{typ, typ, typ}[:max(d.minArgs, 1)])
			if err != nil {
				continue
			}
			resolved = true
			var want page.Value
			if name == "count" || name == "count_if" || name == "approx_distinct" {
				want = page.IntValue(0)
			}
			if got := f.OnEmpty(); !got.Identical(want) {
				t.Errorf("%s(%s) of nothing is %v", name, typ, got)
			}
		}
		if !resolved {
			t.Errorf("%s takes none of the types", name)
		}
	}
}
