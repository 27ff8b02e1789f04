package env

import (
	"context"
	"sync"
	"time"
)

const (
	// expectedBuffers stand in for a query's own until it has made them.
	expectedBuffers = 4 << 20
	// A query waits this long for memory that nobody is working to free.
	patience = time.Second
)

// Admit holds a query back while those that are open have used up memory_limit, and
// refuses it if they are all idle. The query calls settle, once or more, when it has its first rows or ends.
func (e *Env) Admit(ctx context.Context) (settle func(), err error) {
	for active := time.Now(); ; {
		if e.memory.buffers.Add(expectedBuffers); e.Available()+e.memory.loans.bytes.Load() >= -freeBuffers/2 {
			return sync.OnceFunc(func() { e.memory.buffers.Add(-expectedBuffers) }), nil
		}
		e.memory.buffers.Add(-expectedBuffers)
		ThreadOf(ctx).Yield()
		turns := e.turns.Load()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
		if e.BusyThreads() > 0 || e.turns.Load() != turns {
			active = time.Now()
		} else if time.Since(active) > patience {
			return nil, e.outOfMemory("one more query, beside those whose rows are still open,")
		}
	}
}
