package exec

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

func call(t *testing.T, name string, args ...*expr.Expr) *expr.Expr {
	t.Helper()
	e, err := new(expr.Builder).Call(name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func column(c int) *expr.Expr { return expr.Column(c, bigint, "") }

func atMost(t *testing.T, c int, v int64) *expr.Expr {
	t.Helper()
	return call(t, "<=", column(c), expr.BigInt(v))
}

func aggregateOf(t *testing.T, name string, c int) plan.AggregateCall {
	t.Helper()
	return plan.AggregateCall{Func: function(t, name, bigint), Args: []int{c}, Filter: plan.None}
}

// A workload is a plan over many rows whose last column has a sum that arithmetic gives.
type workload struct {
	plan      plan.Node
	rows, sum int64
}

// workloads has one for each way of keeping rows.
func workloads(t *testing.T, files, pages int) map[string]workload {
	t.Helper()
	const spread = 1_000_003 // keeps keys from being found by their position
	n := int64(files * pages * page.BatchRows)
	input := func() plan.Node { // a sparse key for each row, one for each pair, and the row's number
		scan, _ := counting(files, pages)
		pair := call(t, "%", column(0), expr.BigInt(n/2))
		return &plan.Project{Input: scan, Exprs: []*expr.Expr{call(t, "*", column(0), expr.BigInt(spread)), call(t, "*", pair, expr.BigInt(spread)), column(0)}}
	}
	total, falling := n*(n-1)/2, []order.Key{{Descending: true}}
	distinct, ordered := aggregateOf(t, "count", 0), aggregateOf(t, "any_value", 2)
	distinct.Distinct, ordered.OrderBy = true, []order.Key{{}}
	numbering := []plan.WindowCall{{Func: function(t, "row_number"), Filter: plan.None}}
	shared := &plan.Shared{Input: input()}
	return map[string]workload{
		"sort":           {&plan.Sort{Input: input(), Keys: falling, Limit: plan.None}, n, total},
		"top":            {&plan.Sort{Input: input(), Keys: []order.Key{{}}, Limit: n / 2}, n / 2, n / 2 * (n/2 - 1) / 2},
		"groups":         {&plan.Aggregate{Input: input(), Keys: []int{1}, Calls: []plan.AggregateCall{aggregateOf(t, "sum", 2)}}, n / 2, total},
		"count distinct": {&plan.Aggregate{Input: input(), Calls: []plan.AggregateCall{distinct}}, 1, n},
		"ordered groups": {&plan.Aggregate{Input: input(), Keys: []int{1}, Calls: []plan.AggregateCall{ordered}}, n / 2, n / 2 * (n/2 - 1) / 2},
		"first distinct": {&plan.Limit{Input: &plan.Aggregate{Input: input(), Keys: []int{0, 2}}, Count: n}, n, total},
		"join":           {&plan.Join{Left: input(), Right: input(), Keys: []plan.JoinKey{{Left: 1, Right: 1}}, Output: []int{5}}, 2 * n, 2 * total},
		"anti join":      {&plan.Join{Kind: plan.Anti, Left: input(), Right: input(), Keys: []plan.JoinKey{{Right: 1}}, Output: []int{2}}, n / 2, total - n/2*(n/2-1)/2},
		"window":         {&plan.Window{Input: input(), PartitionBy: []int{1}, OrderBy: falling, Calls: numbering, Top: plan.None}, n, n / 2 * 3},
		"one partition":  {&plan.Window{Input: input(), OrderBy: falling, Calls: numbering, Top: plan.None}, n, total + n},
		"shared":         {&plan.Union{Branches: []plan.Node{shared, shared}}, 2 * n, 2 * total},
	}
}

// run also returns the most that was reserved between pages.
func (w workload) run(ctx context.Context, e *env.Env) (most int64, err error) {
	source, err := Run(ctx, e, w.plan)
	if err != nil {
		return 0, err
	}
	var rows, sum int64
	err = page.Drain(ctx, source, func(p *page.Page) error {
		for _, v := range new(page.Block).Flatten(p.Blocks[len(p.Blocks)-1]).Ints {
			sum += v
		}
		rows, most = rows+int64(p.Len), max(most, e.Reserved())
		return nil
	})
	if err == nil && (rows != w.rows || sum != w.sum) {
		err = errs.New(errs.Internal, "got %d rows with the sum %d, want %d with %d", rows, sum, w.rows, w.sum)
	}
	return most, err
}

func TestOperatorsWorkInLessMemoryThanTheirRows(t *testing.T) {
	const limit = 2 << 20
	for name, w := range workloads(t, 16, 16) {
		e, folder := env.New(env.Settings{MemoryLimit: limit}), t.TempDir()
		e.Options = map[string]string{"spill_dir": folder}
		if most, err := w.run(t.Context(), e); err != nil || most > limit {
			t.Errorf("%s: took %d bytes, %v", name, most, err)
		}
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("%s: left %v, %v", name, left, err)
		}
		expectIdle(t, e)
	}
}

func TestASpillThatFailsSaysWhy(t *testing.T) {
	for option, value := range map[string]string{"spill_limit": "10kB", "spill_dir": filepath.Join(t.TempDir(), "missing")} {
		for name, w := range workloads(t, 16, 16) {
			e := env.New(env.Settings{Threads: 3, FixedRoom: 1 << 20, Options: map[string]string{option: value}})
			if _, err := w.run(t.Context(), e); !errors.Is(err, errs.Limit) || !strings.Contains(err.Error(), option) {
				t.Errorf("%s, %s: got %v", name, option, err)
			}
			expectIdle(t, e)
		}
	}
}

func TestOneGroupThatOutgrowsMemoryFailsTheQuery(t *testing.T) {
	scan, _ := counting(1000, 100)
	e := env.New(env.Settings{MemoryLimit: 16 << 20})
	_, err := rowsOf(t.Context(), e, &plan.Aggregate{Input: scan, Calls: []plan.AggregateCall{aggregateOf(t, "array_agg", 0)}})
	if expectIdle(t, e); !errors.Is(err, errs.Limit) || !strings.Contains(err.Error(), "memory_limit") {
		t.Errorf("got %v", err)
	}
}

// The small query cannot spill.
func TestLargeQueriesLeaveRoomForASmallOne(t *testing.T) {
	e := env.New(env.Settings{MemoryLimit: 8 << 20})
	for name, w := range workloads(t, 16, 16) {
		large, err := Run(t.Context(), e, w.plan)
		if err == nil {
			_, err = large.Next(t.Context())
		}
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		scan, _ := counting(1, 40)
		got, err := rowsOf(t.Context(), e, &plan.Aggregate{Input: scan, Calls: []plan.AggregateCall{aggregateOf(t, "array_agg", 0)}})
		if err = errors.Join(err, large.Close()); err != nil || len(got[0][0].Items()) != 40*page.BatchRows {
			t.Errorf("beside %s: %v", name, err)
		}
	}
	expectIdle(t, e)
}
