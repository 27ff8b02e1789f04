package env

import (
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
)

// freeBuffers is how much of all readers' buffers together lies outside memory_limit. They follow
// the files' pages, not the query, and a plain scan should run under any limit.
const freeBuffers = 48 << 20

// budget counts what running queries retain. The cache may use whatever they leave.
type budget struct {
	reserved, buffers atomic.Int64
	spilled           atomic.Int64
	collecting        sync.Mutex
}

// Reserve counts n more bytes against memory_limit, evicting from the cache to make room.
// what names the consumer in the error, as in "a sort".
func (e *Env) Reserve(n int64, what string) error {
	if e.memory.reserved.Add(n); n > 0 && e.Available() < 0 {
		e.memory.reserved.Add(-n)
		return e.outOfMemory(what)
	}
	e.evict()
	return nil
}

func (e *Env) outOfMemory(what string) error {
	return errs.New(errs.Limit, "%s needs more memory than memory_limit (%s) leaves", what, FormatSize(e.MemoryLimit))
}

// Overdraw is Reserve that cannot fail, for a consumer that answers a shortage by spilling.
func (e *Env) Overdraw(n int64) {
	e.memory.reserved.Add(n)
	e.evict()
}

// Release undoes Reserve and Overdraw.
func (e *Env) Release(n int64) { e.memory.reserved.Add(-n) }

// AddBuffers counts n more bytes, or fewer, of the buffers that reading a file cannot do without.
func (e *Env) AddBuffers(n int64) {
	e.memory.buffers.Add(n)
	e.evict()
}

func (e *Env) evict() {
	if room := max(e.Available(), 0); e.cache.size.Load() > room {
		e.cache.shrink(room)
	}
}

// Reserved returns the bytes that queries hold now.
func (e *Env) Reserved() int64 { return e.memory.reserved.Load() + e.memory.buffers.Load() }

// Available returns what queries leave of memory_limit, which is negative if they have overdrawn it.
func (e *Env) Available() int64 {
	return e.MemoryLimit - e.memory.reserved.Load() - max(e.memory.buffers.Load()-freeBuffers, 0)
}

// Admit refuses a new query while the least that the open ones need is well past memory_limit.
func (e *Env) Admit() error {
	if e.Available() < -max(e.MemoryLimit/8, freeBuffers/2) {
		return e.outOfMemory("one more query, beside those whose rows are still open,")
	}
	return nil
}

// AddSpilled counts n more bytes, or fewer, in temporary files, and returns the total.
func (e *Env) AddSpilled(n int64) int64 { return e.memory.spilled.Add(n) }

// An Account tracks what one consumer has reserved. It is for one goroutine at a time.
type Account struct {
	env  *Env
	what string
	size int64
}

// Account returns an empty account. what is as for Reserve.
func (e *Env) Account(what string) *Account { return &Account{env: e, what: what} }

// Set makes the reservation size bytes. After an error it is unchanged.
func (a *Account) Set(size int64) error {
	if size <= a.size {
		a.env.Release(a.size - size)
	} else if err := a.env.Reserve(size-a.size, a.what); err != nil {
		return err
	}
	a.size = size
	return nil
}

// Grow adds n bytes, which may be negative.
func (a *Account) Grow(n int64) error { return a.Set(a.size + n) }

// Size returns the reservation.
func (a *Account) Size() int64 { return a.size }

// Close releases everything. The account may be used again.
func (a *Account) Close() {
	a.env.Release(a.size)
	a.size = 0
}
