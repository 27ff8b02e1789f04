package env

import (
	"context"
	"sync"
	"time"
)

const (
	// QueryBuffers stand in for a query's own until it has made them.
	QueryBuffers = 4 << 20
	// A query waits this long for memory that nobody is working to free.
	patience = time.Second
	// While queries are at work, a reader that has rested for less than this may only be awaiting its turn.
	longRest = 250 * time.Millisecond
)

// Admit holds back a query, or a reader, that expects so many bytes of buffers while the open queries
// have used up memory_limit. It has idle readers shed theirs, and refuses if all are idle and that
// is not enough. The caller calls settle, once or more, when its buffers count for themselves.
func (e *Env) Admit(ctx context.Context, expected int64) (settle func(), err error) {
	for active, quiet := time.Now(), false; ; {
		if e.isFullOfBuffers() {
			rested := time.Duration(0)
			if ThreadOf(ctx).Yield(); e.BusyThreads() > 0 {
				rested = longRest
			}
			e.shedIdle(rested, e.isFullOfBuffers)
		}
		// A large reader lets those at work finish, where a small one passes.
		behind := e.memory.buffers.Add(expected)-expected > e.mostBuffers() && expected > QueryBuffers && !quiet
		if !behind && e.reclaimable() >= -freeBuffers/2 {
			return sync.OnceFunc(func() { e.memory.buffers.Add(-expected) }), nil
		}
		e.memory.buffers.Add(-expected)
		ThreadOf(ctx).Yield()
		turns := e.turns.Load()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(10 * time.Millisecond):
		}
		if quiet = e.BusyThreads() == 0 && e.turns.Load() == turns; !quiet {
			active = time.Now()
		} else if time.Since(active) > patience {
			return nil, e.outOfMemory("one more query, beside those whose rows are still open,")
		}
	}
}

// IsCrowded reports whether readers' buffers take so much that they may soon have to be shed.
func (e *Env) IsCrowded() bool { return e.memory.buffers.Load() > e.mostBuffers()/2 }

// mostBuffers leaves room for those that wait in pools, between one reader and the next.
func (e *Env) mostBuffers() int64 {
	return max(freeBuffers+e.MemoryLimit/8, e.MemoryLimit/2-freeBuffers)
}

func (e *Env) isFullOfBuffers() bool { return e.memory.buffers.Load() > e.mostBuffers() }
