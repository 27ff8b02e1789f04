package expr

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// extremes returns awkward constants, grouped by type.
func extremes() (groups [][]*Expr) {
	add := func(t *page.Type, values ...page.Value) {
		var group []*Expr
		for _, v := range values {
			group = append(group, Const(t, v))
		}
		groups = append(groups, group)
	}
	for _, s := range samples {
		add(s.t, s.values()...)
	}
	ints := []page.Value{page.IntValue(0), page.IntValue(-1), page.IntValue(2), page.IntValue(math.MaxInt64), page.IntValue(math.MinInt64), page.IntValue(1 << 32)}
	var texts []page.Value
	for _, text := range []string{"", "\xff\xe6", "é", "$", "$[0].a", "lax $.*", "[1,{\"a\":", "%", "%1$tF%d", "'", "\\", "(a*)*", "year", "yyyy S Z", "UTC", "${", "a://%ff/%ff?%ff=%ff#%ff", `"\ud800"`, "%é"} {
		texts = append(texts, page.TextValue(text))
	}
	for _, kind := range []page.Kind{page.BigInt, page.BigInt, page.IntervalDay, page.IntervalYear} {
		add(page.Of(kind), ints...)
	}
	for _, kind := range []page.Kind{page.Varchar, page.Varchar, page.Varchar, page.Varbinary} {
		add(page.Of(kind), texts...)
	}
	add(page.Of(page.Date), page.IntValue(math.MaxInt32), page.IntValue(math.MinInt32))
	add(page.Sized(page.Timestamp, 9), page.StampValue(page.Stamp{Micros: math.MaxInt64, Nanos: 999}), page.StampValue(page.Stamp{Micros: math.MinInt64}))
	add(page.Of(page.Double), page.FloatValue(math.Inf(1)), page.FloatValue(-1e19), page.FloatValue(5e-324))
	add(page.DecimalOf(38, 38), page.WideValue(page.Pow10(37).Neg()))
	add(page.ArrayOf(page.Of(page.Unknown)), page.ListValue(nil), page.ListValue([]page.Value{{}}))
	add(page.Of(page.Unknown), page.Value{})
	return groups
}

// A call on constants runs as it is built, so a panic or a hang in any function shows here.
func TestEveryFunctionSurvivesExtremes(t *testing.T) {
	random, groups, b := rand.New(rand.NewPCG(7, 8)), extremes(), new(Builder)
	for _, name := range append(fn.Names(), formNames...) {
		if name == "nested comparison" || name == "json paths" {
			continue
		}
		for range 100 {
			types := make([][]*Expr, random.IntN(5))
			for i := range types {
				types[i] = groups[random.IntN(len(groups))]
			}
			for fits, n := true, 0; fits && n < 10; n++ {
				args := make([]*Expr, len(types))
				for i, group := range types {
					args[i] = group[random.IntN(len(group))]
				}
				e, err := b.Call(name, args...)
				if fits = err == nil; fits && e.Op != OpConst && e.Deterministic() && !e.MayFail() {
					t.Errorf("%s fails, though it claims that it cannot", e)
				}
				if fits && !isUTF8(e.Type, e.Value) && !slices.ContainsFunc(args, func(e *Expr) bool { return !isUTF8(e.Type, e.Value) }) {
					t.Errorf("%s%v is not UTF-8", name, args)
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	b, text := new(Builder), Column(0, page.Of(page.Varchar), "s")
	p := &page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(text.Type, page.TextValue(strings.Repeat("a", 1<<20)))}}
	for _, e := range []*Expr{
		must(b.Call("replace", text, Text("a"), text)),
		must(b.Call("regexp_replace", Text(strings.Repeat("a", 100)), Text("a"), text)),
		must(b.Call("regexp_like", must(b.Call("substr", text, BigInt(1), BigInt(100))), Text(`(a+)+\1[bc]`))),
		must(b.Call("lpad", text, BigInt(1<<40), text)),
		must(b.Call("repeat", text, BigInt(100_000))),
	} {
		if _, err := NewEvaluator(Try(e)).Eval(p); !errors.Is(err, errs.Limit) {
			t.Errorf("%.40s gave %v", e, err)
		}
	}
}

func TestACapturedArrayIsNotCopiedForEachElement(t *testing.T) {
	b := new(Builder)
	long := must(b.Call("sequence", BigInt(1), BigInt(100_000)))
	array := Column(0, long.Type, "a")
	e := must(b.Call("filter", array, Lambda(1, func(x []*Expr) (*Expr, error) {
		return b.Call("<>", must(b.Call("[]", array, x[0])), x[0])
	})))
	got := must(NewEvaluator(e).Eval(&page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(long.Type, long.Value)}}))
	if text := string(page.AppendText(nil, got, 0)); text != "[]" {
		t.Errorf("got %.40s", text)
	}
}
