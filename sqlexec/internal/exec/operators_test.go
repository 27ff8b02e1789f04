package exec

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func sortRows(rows []row, keys ...order.Key) {
	slices.SortStableFunc(rows, func(x, y row) int {
		for _, key := range keys {
			if order := sample.Order(x[key.Column], y[key.Column], key.Descending, key.NullsFirst); order != 0 {
				return order
			}
		}
		return 0
	})
}

func TestSortAndTopNAreStable(t *testing.T) {
	for seed := range sample.Seeds(200) {
		s := sample.New(seed)
		scan, rows := randomScan(s, s.Pick(3), 100)
		n := &plan.Sort{Input: scan, Limit: []int64{plan.None, 0, 1, 7, 60, 1 << 62}[s.IntN(6)]}
		for c := range 1 + s.IntN(2) {
			n.Keys = append(n.Keys, order.Key{Column: c, Descending: s.IntN(2) == 0, NullsFirst: s.IntN(2) == 0})
		}
		if sortRows(rows, n.Keys...); n.Limit != plan.None {
			rows = rows[:min(n.Limit, int64(len(rows)))]
		}
		skip := s.Int64N(2) * s.Int64N(int64(len(rows))+2)
		expect(t, seed, &plan.Limit{Input: n, Offset: skip, Count: plan.None}, rows[min(skip, int64(len(rows))):])
	}
}

func TestLimitOverUnion(t *testing.T) {
	for seed := range sample.Seeds(60) {
		s := sample.New(seed)
		types := s.Pick(2)
		a, first := randomScan(s, types, 20)
		b, second := randomScan(s, types, 20)
		shared := &plan.Shared{Input: b}
		rows := slices.Concat(second, first, second)
		n := &plan.Limit{Input: &plan.Union{Branches: []plan.Node{shared, a, shared}}, Offset: s.Int64N(50), Count: s.Int64N(200) - 1}
		if rows = rows[min(n.Offset, int64(len(rows))):]; n.Count != plan.None {
			rows = rows[:min(n.Count, int64(len(rows)))]
		}
		expect(t, seed, n, rows)
	}
}

// reference aggregates the values of one column in the plainest way.
func reference(name string, values []page.Value) (result page.Value) {
	if name == "array_agg" && len(values) > 0 {
		return page.ListValue(values)
	}
	values = slices.DeleteFunc(slices.Clone(values), page.Value.IsNull)
	switch {
	case name == "count":
		return page.IntValue(int64(len(values)))
	case len(values) == 0:
	case name == "min":
		return slices.MinFunc(values, page.Value.Compare)
	case name == "any_value":
		return values[0]
	case name == "sum":
		for _, v := range values {
			result = page.IntValue(result.Int() + v.Int())
		}
	}
	return result
}

func TestGroupsMatchALinearSearch(t *testing.T) {
	for seed := range sample.Seeds(200) {
		s := sample.New(seed)
		s.Stride = min(s.Stride, 1<<30)
		types := append([]*page.Type{bigint, page.Of(page.Boolean)}, s.Pick(3)...)
		scan, rows := randomScan(s, types, 60)
		n := &plan.Aggregate{Input: scan, Keys: []int{3, 4}[:s.IntN(3)]}
		for _, name := range []string{"count", "sum", "min", "any_value", "array_agg"}[:3+s.IntN(2)*2] {
			column := 2
			if name == "sum" {
				column = 0
			}
			n.Calls = append(n.Calls, plan.AggregateCall{
				Func: function(t, name, types[column]), Args: []int{column}, Distinct: s.IntN(3) == 0, Filter: []int{plan.None, 1}[s.IntN(2)],
			})
		}
		var want []row
		if len(n.Keys) == 0 {
			want = []row{{}}
		}
		members := map[int][]row{}
		for _, r := range rows {
			key := pickFrom(r, n.Keys)
			group := slices.IndexFunc(want, func(known row) bool { return compareRows(known, key) == 0 })
			if group < 0 {
				group, want = len(want), append(want, key)
			}
			members[group] = append(members[group], r)
		}
		for group := range want {
			for _, call := range n.Calls {
				want[group] = append(want[group], reference(call.Func.Name, argumentsOf(call, members[group])))
			}
		}
		expectInAnyOrder(t, seed, n, want)
	}
}

// Each run of keys leads a table another way: to rest, to open again, to stay shut, or to keep growing.
func TestEachGroupComesOnceHoweverItsKeysArrive(t *testing.T) {
	const files, pages, spread = 4, 200, 1_000_003
	number := column(0)
	modulo := func(e *expr.Expr, n int64) *expr.Expr { return call(t, "%", e, expr.BigInt(n)) }
	for name, c := range map[string]struct {
		key *expr.Expr
		of  func(int64) int64
	}{
		"in cycles":    {modulo(number, 50_000), func(n int64) int64 { return n % 50_000 }},
		"seldom twice": {modulo(number, 700_000), func(n int64) int64 { return n % 700_000 }},
		"in runs":      {call(t, "/", number, expr.BigInt(4)), func(n int64) int64 { return n / 4 }},
		"skewed": {
			call(t, "%", number, call(t, "+", modulo(call(t, "*", number, expr.BigInt(7919)), 400_009), expr.BigInt(1))),
			func(n int64) int64 { return n % (n*7919%400_009 + 1) },
		},
	} {
		scan, _ := counting(files, pages)
		input := &plan.Project{Input: scan, Exprs: []*expr.Expr{call(t, "*", c.key, expr.BigInt(spread)), number}}
		for _, threads := range []int{1, 3} {
			want, e := map[int64]int64{}, env.New(env.Settings{Threads: threads})
			for n := range int64(files * pages * page.BatchRows) {
				want[c.of(n)*spread] += n
			}
			source, err := Run(t.Context(), e, &plan.Aggregate{Input: input, Keys: []int{0}, Calls: []plan.AggregateCall{aggregateOf(t, "sum", 1)}})
			if err == nil {
				err = page.Drain(t.Context(), source, func(p *page.Page) error {
					for row, key := range p.Blocks[0].Ints {
						if sum, due := want[key]; !due || sum != p.Blocks[1].Ints[row] {
							return fmt.Errorf("key %d has the sum %d, want %d; it is due: %t", key, p.Blocks[1].Ints[row], sum, due)
						}
						delete(want, key)
					}
					return nil
				})
			}
			if expectIdle(t, e); err != nil || len(want) > 0 {
				t.Errorf("%s, %d threads: %d groups are missing, %v", name, threads, len(want), err)
			}
		}
	}
}

func argumentsOf(call plan.AggregateCall, rows []row) (values []page.Value) {
	for _, r := range rows {
		v := r[call.Args[0]]
		repeated := call.Distinct && slices.ContainsFunc(values, func(w page.Value) bool { return v.Compare(w) == 0 })
		if !repeated && (call.Filter == plan.None || r[call.Filter].Bool()) {
			values = append(values, v)
		}
	}
	return values
}

func TestUnnestPadsAndNumbers(t *testing.T) {
	for seed := range sample.Seeds(20) {
		s := sample.New(seed)
		scan, rows := randomScan(s, append(s.Pick(1), page.ArrayOf(bigint), page.ArrayOf(s.Pick(1)[0])), 800)
		n := &plan.Unnest{Input: scan, Keep: []int{0}, Lists: []int{1, 2}, Ordinality: true, Outer: seed%2 == 0}
		var want []row
		for _, r := range rows {
			length := max(len(r[1].Items()), len(r[2].Items()))
			a, b := slices.Concat(r[1].Items(), make(row, length)), slices.Concat(r[2].Items(), make(row, length))
			for i := range length {
				want = append(want, row{r[0], a[i], b[i], page.IntValue(int64(i + 1))})
			}
			if length == 0 && n.Outer {
				want = append(want, row{r[0], {}, {}, {}})
			}
		}
		expect(t, seed, n, want)
		want = nil
		for _, r := range rows {
			for _, item := range r[2].Items() {
				want = append(want, row{r[0], item})
			}
		}
		expect(t, seed, &plan.Unnest{Input: scan, Keep: []int{0}, Lists: []int{2}}, want)
	}
}
