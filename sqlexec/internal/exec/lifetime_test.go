package exec

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// retaining returns a plan over input for each operator that holds all of it.
func retaining(t *testing.T, input plan.Node) map[string]plan.Node {
	t.Helper()
	keys := []order.Key{{}}
	return map[string]plan.Node{
		"sort":      &plan.Sort{Input: input, Keys: keys, Limit: plan.None},
		"top":       &plan.Sort{Input: input, Keys: keys, Limit: 1 << 40},
		"distinct":  &plan.Aggregate{Input: input, Keys: []int{0}},
		"array_agg": &plan.Aggregate{Input: input, Calls: []plan.AggregateCall{{Func: function(t, "array_agg", bigint), Args: []int{0}, Filter: plan.None}}},
		"join":      &plan.Join{Left: values(bigint, page.IntValue(1)), Right: input, Keys: []plan.JoinKey{{}}, Output: []int{1}},
		"window":    &plan.Window{Input: input, Top: plan.None, Calls: []plan.WindowCall{{Func: function(t, "row_number"), Filter: plan.None}}},
		"shared":    &plan.Shared{Input: input},
	}
}

func TestMemoryLimitFailsTheQuery(t *testing.T) {
	scan, _ := counting(1000, 100)
	for name, n := range retaining(t, scan) {
		for _, threads := range []int{1, 4} {
			e := env.New(env.Settings{Threads: threads, MemoryLimit: 2 << 20})
			if _, err := rowsOf(t.Context(), e, n); !errors.Is(err, errs.Limit) || !strings.Contains(err.Error(), "memory_limit") {
				t.Errorf("%s: got %v", name, err)
			}
			expectIdle(t, e)
		}
	}
}

func TestStreamingFitsASmallLimit(t *testing.T) {
	scan, _ := counting(20, 100)
	last := row{page.IntValue(20*100*page.BatchRows - 1)}
	for _, n := range []plan.Node{
		&plan.Sort{Input: scan, Keys: []order.Key{{Descending: true}}, Limit: 1},
		&plan.Limit{Input: scan, Offset: last[0].Int(), Count: plan.None},
	} {
		got, err := rowsOf(t.Context(), env.New(env.Settings{Threads: 8, MemoryLimit: 2 << 20}), n)
		if err != nil || len(got) != 1 || compareRows(got[0], last) != 0 {
			t.Errorf("%T: got %v, %v", n, got, err)
		}
	}
}

func TestAFaultInAnyFileEndsTheQuery(t *testing.T) {
	broken := errors.New("broken")
	faults := map[error]func(context.Context, context.CancelFunc) error{
		broken: func(context.Context, context.CancelFunc) error { return broken },
		context.Canceled: func(ctx context.Context, cancel context.CancelFunc) error {
			cancel()
			<-ctx.Done()
			return ctx.Err()
		},
		nil: func(context.Context, context.CancelFunc) error { panic("broken") },
	}
	for want, fault := range faults {
		for _, bad := range []int{0, 1, 11} {
			scan, table := counting(12, 3)
			plans, read := retaining(t, scan), table.read
			plans["scan"] = scan
			for name, n := range plans {
				ctx, cancel := context.WithCancel(t.Context())
				table.read = func(ctx context.Context, file int) (page.Source, error) {
					if file == bad {
						return nil, fault(ctx, cancel)
					}
					return read(ctx, file)
				}
				e := env.New(env.Settings{Threads: 1 + bad})
				if _, err := rowsOf(ctx, e, n); err == nil || want != nil && !errors.Is(err, want) {
					t.Errorf("%s, file %d: got %v, want %v", name, bad, err, want)
				}
				cancel()
				expectIdle(t, e)
			}
		}
	}
}

func TestOpenResultsHoldUpNoOtherQuery(t *testing.T) {
	e := env.New(env.Settings{Threads: 2})
	var open []page.Source
	for range 4 {
		endless, _ := counting(1<<30, 1000)
		source, err := Run(t.Context(), e, endless)
		if err == nil {
			_, err = source.Next(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		open = append(open, source)
	}
	scan, _ := counting(10, 10)
	if got, err := rowsOf(t.Context(), e, scan); err != nil || len(got) != 100*page.BatchRows {
		t.Errorf("got %d rows, %v", len(got), err)
	}
	for _, source := range open {
		if err := errors.Join(source.Close(), source.Close()); err != nil {
			t.Error(err)
		}
	}
	expectIdle(t, e)
}

func TestLimitListsOneFile(t *testing.T) {
	scan, table := counting(10000, 1)
	for _, input := range []plan.Node{scan, &plan.Aggregate{Input: scan, Keys: []int{0}}} {
		table.listed.Store(0)
		got, err := rowsOf(t.Context(), env.New(env.Settings{Threads: 8}), &plan.Limit{Input: input, Count: 1})
		if err != nil || len(got) != 1 || table.listed.Load() != 1 {
			t.Errorf("%T: got %d rows from %d files, %v", input, len(got), table.listed.Load(), err)
		}
	}
}

func TestTheContextOfNextCancelsToo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stalled := &fakeTable{files: 3, read: func(ctx context.Context, _ int) (page.Source, error) {
		cancel()
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	source, err := Run(t.Context(), env.New(env.Settings{}), stalled.scan(bigint))
	if err == nil {
		err = page.Drain(ctx, source, func(*page.Page) error { return nil })
	}
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}
