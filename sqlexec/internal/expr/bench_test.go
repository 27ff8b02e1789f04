package expr

import (
	"math/rand/v2"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// benchPage has two decimals, a bigint, a double, a dictionary of text, text, and a timestamp.
func benchPage() (p *page.Page, columns []*Expr) {
	random := rand.New(rand.NewPCG(1, 1))
	text := page.Of(page.Varchar)
	p = page.NewPage([]page.Field{{Type: page.DecimalOf(15, 2)}, {Type: page.DecimalOf(15, 2)}, {Type: page.Of(page.BigInt)}, {Type: page.Of(page.Double)}, {Type: text}, {Type: text}, {Type: page.Sized(page.Timestamp, 6)}})
	words := page.BlockOf(text, page.TextValue("regular deposits"), page.TextValue("special pending requests"), page.TextValue("final"))
	var ids []int32
	for range page.BatchRows {
		ids = append(ids, random.Int32N(3))
		p.AppendRow(page.IntValue(random.Int64N(1e7)), page.IntValue(random.Int64N(10)), page.IntValue(random.Int64N(1000)),
			page.FloatValue(random.Float64()), page.Value{}, words.Value(random.IntN(3)), page.StampValue(page.Stamp{Micros: random.Int64N(1e15)}))
	}
	p.Blocks[4] = &page.Block{Type: text, Len: p.Len, Shape: page.Dictionary, Dict: words, IDs: ids}
	for i, b := range p.Blocks {
		columns = append(columns, Column(i, b.Type, ""))
	}
	return p, columns
}

func BenchmarkKernels(b *testing.B) {
	p, c := benchPage()
	builder, one := new(Builder), must(Number("1"))
	call := func(name string, args ...*Expr) *Expr { return must(builder.Call(name, args...)) }
	discounted := call("*", c[0], call("-", one, c[1]))
	for name, e := range map[string]*Expr{
		"bigint below":    call("<", c[2], BigInt(500)),
		"double between":  call("between", c[3], must(Number("0.2")), must(Number("0.7"))),
		"bigint in":       must(builder.In(c[2], []*Expr{BigInt(1), BigInt(20), BigInt(300)})),
		"dictionary like": call("like", c[4], Text("%special%requests%")),
		"text like":       call("like", c[5], Text("%special%requests%")),
		"text equal":      call("=", c[5], Text("final")),
		"decimal product": call("*", discounted, call("+", one, c[1])),
		"double product":  call("*", c[3], call("-", one, c[3])),
		"case":            must(builder.Case(nil, []*Expr{call("<", c[2], BigInt(500)), c[3]}, one)),
		"date_trunc":      call("date_trunc", Text("hour"), c[6]),
		"year":            call("year", c[6]),
		"json path":       call("json_extract_scalar", call("concat", Text(`{"a":1,"b":"`), c[5], Text(`"}`)), Text("$.b")),
		"regexp_extract":  call("regexp_extract", c[5], Text(`(\w+)s$`), one),
		"substr":          call("substr", c[5], one, BigInt(4)),
	} {
		b.Run(name, func(b *testing.B) {
			filter, evaluator, all, rows := NewFilter(e), NewEvaluator(e), page.AllRows(nil, p.Len), make([]int32, p.Len)
			b.ReportAllocs()
			for b.Loop() {
				if e.Type.Kind == page.Boolean {
					must(filter.Keep(p, append(rows[:0], all...)))
				} else {
					must(evaluator.Eval(p))
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*p.Len), "ns/row")
		})
	}
}
