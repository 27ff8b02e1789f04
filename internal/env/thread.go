package env

import (
	"context"
	"sync/atomic"
)

// holdsPerTurn is how long a Thread keeps its slot before it lets in whoever is waiting.
const holdsPerTurn = 64

// A Thread is one goroutine's claim on the Threads slots that all queries share. Its goroutine
// calls Hold before each batch of work, and yields before it waits for anything: the application,
// a remote store or another goroutine. So no query can stall the others.
type Thread struct {
	slots chan struct{}
	held  atomic.Bool
	holds int
}

type threadKey struct{}

// NewThread returns a Thread that holds no slot.
func (e *Env) NewThread() *Thread { return &Thread{slots: e.threads} }

// BusyThreads returns the number of slots that are held now.
func (e *Env) BusyThreads() int { return len(e.threads) }

// WithThread returns a context through which code that is about to wait can yield t.
func WithThread(ctx context.Context, t *Thread) context.Context {
	return context.WithValue(ctx, threadKey{}, t)
}

// ThreadOf returns the innermost Thread of ctx, or nil, which is ready for Yield.
func ThreadOf(ctx context.Context) *Thread {
	t, _ := ctx.Value(threadKey{}).(*Thread)
	return t
}

// Hold waits until t has a slot. It fails if ctx has ended.
func (t *Thread) Hold(ctx context.Context) error {
	if t.holds++; t.holds%holdsPerTurn == 0 {
		t.Yield()
	}
	if !t.TryHold() {
		select {
		case t.slots <- struct{}{}:
			t.held.Store(true)
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// TryHold is Hold that does not wait.
func (t *Thread) TryHold() bool {
	if t.held.Load() {
		return true
	}
	select {
	case t.slots <- struct{}{}:
		t.held.Store(true)
		return true
	default:
		return false
	}
}

// Yield gives up t's slot, if it has one. Any goroutine may call it.
func (t *Thread) Yield() {
	if t != nil && t.held.Swap(false) {
		<-t.slots
	}
}
