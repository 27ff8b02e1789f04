package env

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

func TestConcurrentMissesLoadOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := New(Settings{})
		var loads atomic.Int32
		var callers sync.WaitGroup
		for range 10 {
			callers.Go(func() {
				got, err := Cached(t.Context(), e, "k", func(context.Context) (int, int64, error) {
					loads.Add(1)
					time.Sleep(time.Second)
					return 7, 8, nil
				})
				if got != 7 || err != nil {
					t.Errorf("got %d, %v", got, err)
				}
			})
		}
		if callers.Wait(); loads.Load() != 1 {
			t.Errorf("%d loads", loads.Load())
		}
	})
}

func TestOneCallersCancellationDoesNotFailAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := New(Settings{})
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() {
			_, _ = Cached(brief, e, "k", func(ctx context.Context) (int, int64, error) {
				<-ctx.Done()
				return 0, 0, ctx.Err()
			})
		}()
		synctest.Wait()
		got, err := Cached(t.Context(), e, "k", func(context.Context) (int, int64, error) { return 7, 8, nil })
		if got != 7 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}

func TestCacheYieldsToItsLimitAndToQueries(t *testing.T) {
	e := New(Settings{CacheSize: 10_000, MemoryLimit: 20_000})
	for i := range 100 {
		Put(e, strconv.Itoa(i), i, 1000)
		Peek[int](t.Context(), e, "0")
	}
	_, recent := Peek[int](t.Context(), e, "0")
	_, old := Peek[int](t.Context(), e, "1")
	if !recent || old || e.CachedBytes() > 10_000 {
		t.Errorf("kept the recent: %v, the old: %v, bytes: %d", recent, old, e.CachedBytes())
	}
	account := e.Account("a sort")
	if err := account.Set(18_000); err != nil || e.CachedBytes() > 2000 {
		t.Errorf("%v, with %d bytes cached", err, e.CachedBytes())
	}
	if err := account.Grow(3000); !errors.Is(err, errs.Limit) || !strings.Contains(err.Error(), "memory_limit") {
		t.Errorf("past the limit: %v", err)
	}
	if account.Close(); e.Reserved() != 0 {
		t.Errorf("%d bytes are still reserved", e.Reserved())
	}
}

func TestAheadKeepsOrderAndWidth(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		var got []int
		var failure error
		for value, err := range Ahead(t.Context(), 3, slices.Values([]int{3, 2, 1, 3, 2, 0, 9}), func(_ context.Context, n int) (int, error) {
			time.Sleep(time.Duration(n) * time.Second)
			return 6 / n, nil
		}) {
			if failure = err; err == nil {
				got = append(got, value)
			} else if elapsed := time.Since(start); elapsed != 6*time.Second {
				t.Errorf("two rounds of three took %v", elapsed)
			}
		}
		if !slices.Equal(got, []int{2, 3, 6, 2, 3}) || !errors.Is(failure, errs.Internal) {
			t.Errorf("got %v, then %v", got, failure)
		}
	})
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]int64{"1": 1, "64kB": 64 << 10, "1.5 GB": 3 << 29, "2MiB": 2 << 20, "512m": 512 << 20} {
		if got, err := parseSize(text); got != want || err != nil {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "MB", "0", "-1GB", "1XB", "NaN", "1e30", "1bb"} {
		if got, err := parseSize(text); err == nil {
			t.Errorf("%q: got %d", text, got)
		}
	}
}
