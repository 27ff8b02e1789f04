package env

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// turn is how long a Thread keeps its slot while another waits for one.
	turn = time.Millisecond
	// holdsPerCollection is how many batches pass between looks at the heap.
	holdsPerCollection = 16
)

// A Thread is one goroutine's claim on the Threads slots that all queries share. Its goroutine
// calls Hold before each batch of work, and yields before it waits for anything: the application,
// a remote store or another goroutine. So no query can stall the others.
type Thread struct {
	env     *Env
	since   atomic.Int64 // when it got its slot, or 0 if it has none
	busy    atomic.Int64 // in earlier turns
	batches atomic.Int64

	payer   *atomic.Int64
	charged time.Duration
}

type threadKey struct{}

var epoch = time.Now()

func clock() int64 { return int64(time.Since(epoch)) + 1 }

// NewThread returns a Thread that holds no slot.
func (e *Env) NewThread() *Thread { return &Thread{env: e} }

// BusyThreads returns the number of slots that are held now.
func (e *Env) BusyThreads() int { return len(e.threads) }

// WithThread returns a context through which code that is about to wait can yield t.
func WithThread(ctx context.Context, t *Thread) context.Context {
	return context.WithValue(ctx, threadKey{}, t)
}

// ThreadOf returns the innermost Thread of ctx, or nil, which is ready for Hold and Yield.
func ThreadOf(ctx context.Context) *Thread {
	t, _ := ctx.Value(threadKey{}).(*Thread)
	return t
}

// Proceed is what a long loop calls before each batch of work, on the goroutine that ctx's Thread
// belongs to: it lets other queries take their turns, and fails if ctx has ended.
func Proceed(ctx context.Context) error { return ThreadOf(ctx).Hold(ctx) }

// Hold waits until t has a slot. It fails if ctx has ended.
func (t *Thread) Hold(ctx context.Context) error {
	if t == nil {
		return ctx.Err()
	}
	e := t.env
	if t.batches.Add(1)%holdsPerCollection == 0 {
		e.collectGarbage()
	}
	if e.waiting.Load() > 0 && clock()-t.since.Load() > int64(turn) {
		t.Yield()
	}
	if !t.TryHold() {
		e.waiting.Add(1)
		select {
		case e.threads <- struct{}{}:
			t.since.Store(clock())
		case <-ctx.Done():
		}
		e.waiting.Add(-1)
	}
	return ctx.Err()
}

// TryHold is Hold that does not wait.
func (t *Thread) TryHold() bool {
	if t.since.Load() != 0 {
		return true
	}
	select {
	case t.env.threads <- struct{}{}:
		t.since.Store(clock())
		return true
	default:
		return false
	}
}

// Yield gives up t's slot, if it has one. Any goroutine may call it.
func (t *Thread) Yield() {
	if t == nil {
		return
	}
	if since := t.since.Swap(0); since != 0 {
		t.busy.Add(clock() - since)
		t.env.turns.Add(1)
		<-t.env.threads
	}
}

// Busy returns for how long t has held a slot.
func (t *Thread) Busy() time.Duration {
	busy := t.busy.Load()
	if since := t.since.Load(); since != 0 {
		busy += clock() - since
	}
	return time.Duration(busy)
}

// Charge adds t's busy time from now on to payer, in nanoseconds, and returns the payer before it.
// Either may be nil. Only t's goroutine may call it.
func (t *Thread) Charge(payer *atomic.Int64) (before *atomic.Int64) {
	if before = t.payer; before != nil || payer != nil {
		busy := t.Busy()
		if before != nil {
			before.Add(int64(busy - t.charged))
		}
		t.payer, t.charged = payer, busy
	}
	return before
}

// Payer returns what Charge was last given.
func (t *Thread) Payer() *atomic.Int64 { return t.payer }

// Batches returns the number of calls of Hold, a measure of work that does not depend on the machine.
func (t *Thread) Batches() int64 { return t.batches.Load() }

// AddBatches moves batches to t, or from it.
func (t *Thread) AddBatches(n int64) { t.batches.Add(n) }
