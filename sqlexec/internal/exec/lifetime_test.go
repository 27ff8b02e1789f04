package exec

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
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

func TestStreamingFitsASmallLimit(t *testing.T) {
	scan, _ := counting(30, 100)
	last := row{page.IntValue(30*100*page.BatchRows - 1)}
	for _, n := range []plan.Node{
		&plan.Sort{Input: scan, Keys: []order.Key{{Descending: true}}, Limit: 1},
		&plan.Limit{Input: scan, Offset: last[0].Int(), Count: plan.None},
	} {
		got, err := rowsOf(t.Context(), env.New(env.Settings{Threads: 8, MemoryLimit: 16 << 20}), n)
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

// watched counts the pages that are being made at once.
type watched struct {
	page.Source
	busy, most *atomic.Int64
}

func (w watched) Next(ctx context.Context) (*page.Page, error) {
	if now := w.busy.Add(1); now > w.most.Load() {
		w.most.Store(now)
	}
	defer w.busy.Add(-1)
	runtime.Gosched()
	return w.Source.Next(ctx)
}

func TestQueriesShareTheThreads(t *testing.T) {
	var (
		busy, most atomic.Int64
		queries    sync.WaitGroup
	)
	e := env.New(env.Settings{Threads: 3})
	for i := range 16 {
		table := &fakeTable{files: 6, read: func(context.Context, int) (page.Source, error) {
			return watched{&counter{pages: 20}, &busy, &most}, nil
		}}
		scan := table.scan(bigint)
		n := []plan.Node{&plan.Aggregate{Input: scan, Keys: []int{0}}, &plan.Limit{Input: scan, Offset: 100 * page.BatchRows, Count: plan.None}}[i%2]
		queries.Go(func() {
			if got, err := rowsOf(t.Context(), e, n); err != nil || len(got) != 20*page.BatchRows {
				t.Errorf("%T: got %d rows, %v", n, len(got), err)
			}
		})
	}
	queries.Wait()
	if expectIdle(t, e); most.Load() > 3 {
		t.Errorf("%d pages were being made at once", most.Load())
	}
}

func TestAStalledStoreHoldsUpNoOtherQuery(t *testing.T) {
	e, stalled := env.New(env.Settings{Threads: 1}), make(chan struct{})
	store := storage.New(e)
	store.Mount("slow", stallingFS{stalled: stalled})
	table := &fakeTable{files: 1, read: func(ctx context.Context, _ int) (page.Source, error) {
		return nil, store.ReadAt(ctx, storage.Info{Path: "slow://host/file", Size: 1}, make([]byte, 1), 0)
	}}
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := rowsOf(ctx, e, table.scan(bigint))
		ended <- err
	}()
	<-stalled
	got, err := rowsOf(t.Context(), e, values(bigint, page.IntValue(1)))
	if cancel(); err != nil || len(got) != 1 || !errors.Is(<-ended, context.Canceled) {
		t.Errorf("got %v, %v", got, err)
	}
}

type stallingFS struct {
	storage.FS
	stalled chan struct{}
}

func (s stallingFS) ReadAt(ctx context.Context, _ storage.Info, _ []byte, _ int64) error {
	close(s.stalled)
	<-ctx.Done()
	return ctx.Err()
}
