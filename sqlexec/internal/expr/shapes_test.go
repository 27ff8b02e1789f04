package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// A sample is a column's type and the values that it draws from.
type sample struct {
	t     *page.Type
	texts []string
}

var samples = []sample{
	{page.Of(page.Boolean), []string{"true", "false"}},
	{page.Of(page.Integer), []string{"0", "1", "2", "-3", "2147483647"}},
	{page.Of(page.BigInt), []string{"0", "1", "2", "2020", "9223372036854775807", "-9223372036854775808"}},
	{page.Of(page.Real), []string{"0", "0.1", "1.5", "NaN"}},
	{page.Of(page.Double), []string{"0", "-0", "0.1", "1.5", "2", "NaN", "1e300"}},
	{page.DecimalOf(5, 2), []string{"0", "0.10", "1.50", "-2.25", "999.99"}},
	{page.DecimalOf(30, 4), []string{"0", "1.5", "1.495", "-12345678901234567890123456.7891"}},
	{page.Of(page.Varchar), []string{"", "1", "a", "é%", "a,b", "@AZ[`az{ Mixed", "day", "month"}},
	{page.Of(page.Date), []string{"1969-12-31", "2020-01-01", "2020-03-08", "2021-01-01"}},
	{page.Sized(page.Timestamp, 6), []string{"1969-12-31 23:59:59.999999", "2020-01-01", "2020-03-08 02:30", "2020-03-08 03:30", "2020-12-31 12:00"}},
	{page.Sized(page.TimestampTZ, 3), []string{"2020-01-01 05:00Z", "2020-03-08 07:30Z", "2020-01-01 00:00 +09:00"}},
	{page.ArrayOf(page.Of(page.BigInt)), []string{"[]", "[1]", "[2,null,0]", "[1,2,2]"}},
	{page.MapOf(page.Of(page.Varchar), page.Of(page.Integer)), []string{"{}", `{"a":1,"1":null}`}},
	{page.RowOf(page.Field{Name: "n", Type: page.Of(page.Integer)}, page.Field{Name: "s", Type: page.Of(page.Varchar)}), []string{`[1,"a"]`, `[null,"a"]`, `[2,null]`}},
}

// A generator makes random expressions over columns of the samples' types, and pages for them.
type generator struct {
	*rand.Rand
	*Builder
	scope []*Expr
}

func newGenerator(t *testing.T) *generator {
	zone, err := page.ParseZone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	return &generator{Rand: rand.New(rand.NewPCG(3, 4)), Builder: &Builder{Zone: zone}}
}

func (s sample) values() []page.Value {
	values := []page.Value{{}}
	for _, text := range s.texts {
		v, err := cast.Parse(text, s.t, 0)
		if err != nil {
			panic(err)
		}
		values = append(values, v)
	}
	return values
}

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func (g *generator) leaf() *Expr {
	i := g.IntN(len(samples))
	switch n := g.IntN(6); {
	case n == 0 && g.scope != nil, n == 1 && g.scope != nil:
		return pick(g, g.scope)
	case n < 3:
		return Const(samples[i].t, pick(g, samples[i].values()))
	}
	return Column(i, samples[i].t, "")
}

var (
	unaryNames  = []string{"-", "not", "is null", "try", "abs", "round", "length", "lower", "upper", "year", "date", "cardinality", "array_distinct", "array_sort", "map_keys", "array", "row"}
	binaryNames = []string{
		"+", "-", "*", "/", "%", "=", "<>", "<", "<=", ">", ">=", "is distinct from", "and", "or", "coalesce", "nullif", "||", "like",
		"[]", "element_at", "contains", "greatest", "row", "array", "round", "split", "substr", "date_trunc", "array_union", "regexp_replace",
	}
)

// expr returns a random expression, trying again until the types fit.
func (g *generator) expr(depth int) *Expr {
	for depth > 0 {
		if e, err := g.attempt(depth - 1); err == nil {
			return e
		}
	}
	return g.leaf()
}

func (g *generator) attempt(depth int) (*Expr, error) {
	x, y := g.expr(depth), g.expr(g.IntN(depth+1))
	switch g.IntN(12) {
	case 0, 1:
		return g.Call(pick(g, unaryNames), x)
	case 2:
		return g.Case(nil, []*Expr{x, y}, g.leaf())
	case 3:
		return g.In(x, []*Expr{y, g.leaf(), g.leaf()})
	case 4:
		return pick(g, []func(*Expr, *page.Type) (*Expr, error){g.Cast, g.TryCast})(x, pick(g, samples).t)
	case 5:
		return Field(x, "n")
	case 6:
		return g.Call(pick(g, []string{"transform", "filter", "any_match", "transform_values"}), x, g.lambda(len(x.Type.Fields), depth))
	case 7:
		last := Lambda(1, func(params []*Expr) (*Expr, error) { return params[0], nil })
		return g.Call("reduce", x, y, Lambda(2, func(params []*Expr) (*Expr, error) { return g.Call("+", params...) }), last)
	}
	return g.Call(pick(g, binaryNames), x, y)
}

func (g *generator) lambda(arity, depth int) *Expr {
	return Lambda(arity, func(params []*Expr) (*Expr, error) {
		outer := g.scope
		defer func() { g.scope = outer }()
		g.scope = append(slices.Clip(outer), params...)
		return g.expr(depth), nil
	})
}

func (g *generator) page(n int, dictionaries []*page.Block) *page.Page {
	p := &page.Page{Len: n}
	for _, dict := range dictionaries {
		b := &page.Block{Type: dict.Type, Len: n, Shape: page.Dictionary, Dict: dict}
		for range n {
			b.IDs = append(b.IDs, g.Int32N(int32(dict.Len)))
		}
		switch g.IntN(5) {
		case 0:
			b = page.NewConstant(dict.Type, b.Value(0), n)
		case 1, 2:
			b = new(page.Block).Flatten(b)
			for i := range b.Ints { // what lies under a NULL is arbitrary
				if b.IsNull(i) {
					b.Ints[i] = math.MinInt64
				}
			}
		}
		p.Blocks = append(p.Blocks, b)
	}
	return p
}

// alone evaluates e for one row that is copied to flat blocks, by a program that is used only once.
func alone(e *Expr, p *page.Page, row int32) (page.Value, error) {
	one := &page.Page{Len: 1}
	for _, b := range p.Blocks {
		one.Blocks = append(one.Blocks, page.BlockOf(b.Type, b.Value(int(row))))
	}
	b, err := (&compiler{pace: new(fn.Pace)}).node(e)(one, []int32{0})
	if err != nil {
		return page.Value{}, err
	}
	return b.Value(0), nil
}

// checkFolded puts a row's values in place of the columns. Kernels take other paths for constants.
func checkFolded(t *testing.T, e *Expr, p *page.Page, row int32, want page.Value) {
	t.Helper()
	folded := e.Rewrite(func(e *Expr) *Expr {
		if e.Op != OpColumn {
			return nil
		}
		return Const(e.Type, p.Blocks[e.Index].Value(int(row)))
	})
	if got, err := folded.Eval(); err != nil || got.Compare(want) != 0 {
		t.Fatalf("%s folds to %s, %v; want %s", e, folded, err, page.Format(e.Type, want))
	}
}

func TestBatchesOfAnyShapeAgreeWithSingleRows(t *testing.T) {
	g := newGenerator(t)
	var dictionaries []*page.Block
	for _, s := range samples {
		dictionaries = append(dictionaries, page.BlockOf(s.t, s.values()...))
	}
	for range 600 {
		e := g.expr(1 + g.IntN(2))
		projector, filter := NewProjector([]*Expr{IsNull(e), e}), NewFilter(e)
		for range 3 {
			p := g.page(1+g.IntN(12), dictionaries)
			var rows, passing []int32
			var want []page.Value
			for row := range int32(p.Len) { // a row that is left out must cause no error
				if v, err := alone(e, p, row); err == nil {
					if rows, want = append(rows, row), append(want, v); v.Bool() {
						passing = append(passing, row)
					}
				}
			}
			if len(rows) > 0 {
				checkFolded(t, e, p, rows[0], want[0])
			}
			got, err := projector.EvalRows(p, rows)
			if err != nil {
				t.Fatalf("%s: %v", e, err)
			}
			for i, v := range want {
				if !got.Blocks[1].Value(i).Identical(v) && got.Blocks[1].Value(i).Compare(v) != 0 {
					t.Fatalf("%s: got %s, want %s", e, page.AppendText(nil, got.Blocks[1], i), page.Format(e.Type, v))
				}
			}
			if e.Type.Kind == page.Boolean {
				if kept, err := filter.Keep(p, rows); err != nil || !slices.Equal(kept, passing) {
					t.Fatalf("%s keeps %v, %v; want %v", e, kept, err, passing)
				}
			}
		}
	}
}

// A comparison with a constant is rewritten so that it prunes. One with a column is not.
func TestComparisonsWithConstantsAgreeWithColumns(t *testing.T) {
	g := newGenerator(t)
	for _, left := range samples {
		values := page.BlockOf(left.t, left.values()...)
		column := Column(0, left.t, "")
		subjects := []*Expr{column}
		for _, call := range [][]*Expr{{Text("year")}, {Text("date")}, {Text("date_trunc"), Text("year")}} {
			if e, err := g.Call(call[0].Value.Text(), append(call[1:], column)...); err == nil && !left.t.IsText() {
				subjects = append(subjects, e)
			}
		}
		for _, right := range samples {
			for _, v := range right.values() {
				p := &page.Page{Len: values.Len, Blocks: []*page.Block{values, page.NewConstant(right.t, v, values.Len)}}
				for _, x := range subjects {
					checkComparisons(t, g.Builder, p, x, Const(right.t, v), Column(1, right.t, ""))
				}
			}
		}
	}
}

func checkComparisons(t *testing.T, b *Builder, p *page.Page, x, constant, column *Expr) {
	t.Helper()
	for _, op := range []string{"=", "<>", "<", "<=", ">", ">=", "is distinct from", "in"} {
		build := func(y *Expr) (*Expr, error) {
			if op == "in" {
				return b.In(x, []*Expr{y, y})
			}
			return b.Call(op, x, y)
		}
		plain, err := build(column)
		if err != nil {
			continue
		}
		rewritten, err := build(constant)
		if err != nil {
			t.Fatal(err)
		}
		for row := range int32(p.Len) {
			want, err := alone(plain, p, row)
			got, _ := alone(rewritten, p, row)
			opposite, _ := alone(Not(rewritten), p, row)
			if err == nil && (!got.Identical(want) || opposite.IsNull() != want.IsNull() || !want.IsNull() && opposite.Bool() == want.Bool()) {
				t.Errorf("%s %s %s became %s, which is wrong for %s", x, op, constant, rewritten, page.AppendText(nil, p.Blocks[0], int(row)))
			}
		}
	}
}
