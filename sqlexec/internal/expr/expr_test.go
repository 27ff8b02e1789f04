package expr

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A scan can prune only by a bare column compared with constants.
func TestComparisonsLeaveTheColumnBare(t *testing.T) {
	b := new(Builder)
	call := func(name string, args ...*Expr) *Expr { return must(b.Call(name, args...)) }
	n, price := Column(0, page.Of(page.Integer), "n"), Column(1, page.DecimalOf(8, 2), "price")
	day, at := Column(2, page.Of(page.Date), "day"), Column(3, page.Sized(page.Timestamp, 0), "at")
	for want, e := range map[string]*Expr{
		"(n < 3)":                   call(">", must(Number("2.5")), n),
		"(n > 3)":                   Not(call("<=", n, Text("3"))),
		"(price >= 12.50)":          call(">", price, Text("12.495")),
		"(price = 0.10)":            call("=", price, Argument(page.Of(page.Double), page.FloatValue(0.1))),
		"(n IN (1, 3))":             must(b.In(n, []*Expr{must(Number("1.0")), must(Number("2.5")), Text("3")})),
		"(n IN (4, 5))":             call("contains", call("array", BigInt(4), BigInt(5)), n),
		"(day > DATE '2024-03-01')": call(">=", day, Text("2024-03-01 08:30:00+00:00")),
		"((day >= DATE '2024-01-01') AND (day < DATE '2025-01-01'))": call("=", call("year", day), BigInt(2024)),
		"(at < TIMESTAMP '2024-03-02 00:00:00')":                     call("<=", call("date", at), Text("2024-03-01")),
		"((n >= 1) AND ((n > 1) OR (price > 2.00)))":                 call(">", call("row", n, price), call("row", Text("1"), Text("2"))),
	} {
		if got := e.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOnlyTheRowsThatReachAnOperandCanFailIt(t *testing.T) {
	b, n := new(Builder), Column(0, page.Of(page.BigInt), "n")
	call := func(name string, args ...*Expr) *Expr { return must(b.Call(name, args...)) }
	zero, quotient := call("=", n, BigInt(0)), call("/", BigInt(6), n)
	values := page.BlockOf(n.Type, page.IntValue(0), page.IntValue(2))
	dictionary := &page.Block{Type: n.Type, Len: 2, Shape: page.Dictionary, Dict: values, IDs: []int32{0, 1}}
	for _, block := range []*page.Block{values, dictionary} {
		p := &page.Page{Len: 2, Blocks: []*page.Block{block}}
		for want, e := range map[string]*Expr{
			"false true": And(Not(zero), call(">", quotient, n)),
			"true false": Or(zero, call("<", quotient, n)),
			"-1 3":       call("if", zero, BigInt(-1), quotient),
			"0 3":        call("coalesce", call("nullif", n, BigInt(2)), quotient),
			"NULL 3":     Try(quotient),
			"0 2":        call("if", call("<", n, BigInt(0)), call("/", BigInt(1), BigInt(0)), n),
		} {
			result := must(NewEvaluator(e).Eval(p))
			if got := page.Format(e.Type, result.Value(0)) + " " + page.Format(e.Type, result.Value(1)); got != want {
				t.Errorf("%s: got %s, want %s", e, got, want)
			}
		}
		if _, err := NewEvaluator(quotient).Eval(p); !errors.Is(err, errs.Data) {
			t.Errorf("unguarded, %s gave %v", quotient, err)
		}
	}
}

func TestClocksAgreeJustBeforeMidnight(t *testing.T) {
	b := &Builder{Now: time.Date(2024, 3, 1, 23, 59, 59, 999_999_999, time.UTC)}
	for name, want := range map[string]string{
		"now": "2024-03-01 23:59:59.999 UTC", "current_timestamp": "2024-03-01 23:59:59.999 UTC",
		"localtimestamp": "2024-03-01 23:59:59.999", "localtime": "23:59:59.999", "current_date": "2024-03-01",
	} {
		if e := must(b.Call(name)); page.Format(e.Type, e.Value) != want {
			t.Errorf("%s is %s, want %s", name, e, want)
		}
	}
}

func TestRandomIsNeitherFoldedNorShared(t *testing.T) {
	random := must(new(Builder).Call("random"))
	got := must(NewProjector([]*Expr{random, random}).Eval(&page.Page{Len: 2}))
	if first := got.Blocks[0].Value(0); first.Identical(got.Blocks[0].Value(1)) || first.Identical(got.Blocks[1].Value(0)) {
		t.Errorf("%v repeats", first.Float())
	}
}

// FuzzPatterns gives two texts to each function that reads a small language of its own.
func FuzzPatterns(f *testing.F) {
	f.Add(`{"a":[1,{"b":"c"}]}`, `$.a[1]["b"]`)
	f.Add(`{"a":[1]}`, `lax $.a[last]`)
	f.Add("2020-01-02 03:04 +01:00", "yyyy-MM-dd HH:mm Z")
	f.Add("02/Jan/20 PM", "%d/%b/%y %p")
	f.Add("$1${n}", `(?<n>\$)\b(?=1)|[^a]*$`)
	f.Add("a_b", "%1$-5.2s %tF")
	f.Fuzz(func(t *testing.T, text, pattern string) {
		if len(text)+len(pattern) > 200 {
			t.Skip("long patterns only take longer")
		}
		b, x, p := new(Builder), Text(text), Text(pattern)
		at := Const(page.Sized(page.Timestamp, 3), page.StampValue(page.Stamp{}))
		for name, args := range map[string][]*Expr{
			"json_extract": {x, p}, "json_size": {x, p}, "json_query": {x, p}, "json_array_get": {x, BigInt(-1)},
			"regexp_replace": {x, p, x}, "regexp_split": {x, p}, "like": {x, p, Text(`\`)}, "format": {p, x, at},
			"date_parse": {x, p}, "parse_datetime": {x, p}, "date_format": {at, p}, "format_datetime": {at, p},
			"from_iso8601_timestamp": {x}, "url_extract_parameter": {x, p},
		} {
			_, err := must(b.Call(name, args...)).Eval()
			if err != nil && !errors.Is(err, errs.Data) && !errors.Is(err, errs.Unsupported) && !errors.Is(err, errs.Limit) {
				t.Errorf("%s: an error of the wrong kind: %v", name, err)
			}
		}
	})
}

func TestTheParserKnowsWhichFunctionsTakeLambdas(t *testing.T) {
	for _, e := range fn.Catalog() {
		names, params, _ := strings.Cut(e.Signature, "(")
		for name := range strings.SplitSeq(names, "|") {
			if strings.Contains(params, "function(") && !syntax.TakesLambda[name] {
				t.Errorf("syntax.TakesLambda lacks %s", name)
			}
		}
	}
}
