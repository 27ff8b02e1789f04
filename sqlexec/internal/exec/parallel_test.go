package exec

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// Work is counted in batches, so the share is the same on any machine. With -v it is printed.
func TestLittleWorkIsSerial(t *testing.T) {
	// DISTINCT under a limit is left out: one worker yields its rows as it meets them.
	most := map[string]float64{"sort": .1, "top": .1, "groups": .1, "count distinct": .1, "ordered groups": .1, "join": .15, "anti join": .15, "window": .1, "shared": .1, "one partition": .4}
	for name, w := range workloads(t, 64, 12) {
		if most[name] == 0 {
			continue
		}
		c := newCompiler(env.New(env.Settings{Threads: 16, MemoryLimit: 1 << 30}))
		err := c.drain(env.WithThread(t.Context(), c.caller), c.compile(w.plan, false), func() sink {
			return func(context.Context, int, *page.Page) error { return nil }
		})
		c.close()
		serial := float64(c.caller.Batches()) / float64(c.caller.Batches()+c.shareable.Load())
		if t.Logf("%s: %.1f%% serial", name, 100*serial); err != nil || serial > most[name] {
			t.Errorf("%s: want at most %.0f%%, %v", name, 100*most[name], err)
		}
	}
}

func TestManyWorkersGiveTheSameAnswers(t *testing.T) {
	for name, w := range workloads(t, 16, 16) {
		e := env.New(env.Settings{Threads: 4})
		if _, err := w.run(t.Context(), e); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		expectIdle(t, e)
	}
}

func TestACancelledQueryLeavesNothingWhereverItWas(t *testing.T) {
	for name, w := range workloads(t, 8, 5) {
		for after := 1; ; after *= 4 {
			e := env.New(env.Settings{Threads: 2, FixedRoom: 1 << 20})
			ctx, cancel := context.WithCancel(t.Context())
			c := newCompiler(e)
			source, err := start(ctx, c, w.plan)
			if err != nil {
				t.Fatal(err)
			}
			watching := make(chan struct{})
			go func() {
				defer close(watching)
				for ctx.Err() == nil && c.caller.Batches()+c.shareable.Load() < int64(after) {
					runtime.Gosched()
				}
				cancel()
			}()
			err = page.Drain(ctx, source, func(*page.Page) error { return nil })
			cancel()
			<-watching
			if expectIdle(t, e); err == nil {
				break
			} else if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, after %d batches: %v", name, after, err)
			}
		}
	}
}
