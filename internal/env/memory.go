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
	loans             loans
	leases            leases
}

// Reserve counts n more bytes against memory_limit, evicting from the cache and calling in
// loans and leases to make room. what names the consumer in the error, as in "a sort".
func (e *Env) Reserve(n int64, what string) error {
	if n > 0 && n > e.reclaimable() {
		if e.shedIdle(0, func() bool { return n > e.reclaimable() }); n > e.reclaimable() {
			return e.outOfMemory(what)
		}
	}
	if e.Overdraw(n); n > 0 && e.Available() < 0 {
		e.Release(n)
		return e.outOfMemory(what)
	}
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
	e.callInLoans()
	e.shrinkCache()
}

func (e *Env) shrinkCache() {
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

// reclaimable is what would be available if all loans were called in.
func (e *Env) reclaimable() int64 { return e.Available() + e.memory.loans.bytes.Load() }

// Room returns how much an operator that can spill may hold, counting what it holds already: no more
// than it leaves to others. So there is always memory for one more, smaller, query.
func (e *Env) Room(held int64) int64 {
	if e.FixedRoom > 0 {
		return e.FixedRoom
	}
	return max((e.reclaimable()+held)/2, e.LeastRoom())
}

// LeastRoom is what an operator may hold however little is left, since it cannot work in less.
func (e *Env) LeastRoom() int64 { return min(e.MemoryLimit/16, 4<<20) }

// IsShort reports whether no query should start another worker: little is left, or readers take much.
func (e *Env) IsShort() bool {
	return e.reclaimable() < e.MemoryLimit/8 || e.memory.buffers.Load() > max(e.MemoryLimit/4, freeBuffers/2)
}

// AddSpilled counts n more bytes, or fewer, in temporary files, and returns the total.
func (e *Env) AddSpilled(n int64) int64 { return e.memory.spilled.Add(n) }

// A Gauge adds up some reservations, and remembers their peak. It is safe for concurrent use, and
// the nil Gauge is ready for Add.
type Gauge struct {
	Parent    *Gauge // is told of every change
	now, peak atomic.Int64
}

// Add counts n more bytes, or fewer.
func (g *Gauge) Add(n int64) {
	for ; g != nil && n != 0; g = g.Parent {
		now := g.now.Add(n)
		for peak := g.peak.Load(); now > peak && !g.peak.CompareAndSwap(peak, now); {
			peak = g.peak.Load()
		}
	}
}

// Now returns the bytes that are counted.
func (g *Gauge) Now() int64 { return g.now.Load() }

// Peak returns the most that Now has been.
func (g *Gauge) Peak() int64 { return g.peak.Load() }

// An Account tracks what one consumer has reserved. It is for one goroutine at a time.
type Account struct {
	Gauge *Gauge // may be nil
	env   *Env
	what  string
	size  int64
}

// Account returns an empty account. what is as for Reserve.
func (e *Env) Account(what string) *Account { return &Account{env: e, what: what} }

// Set makes the reservation size bytes. After an error it is unchanged. A little is granted however
// much others hold, since Admit bounds how many ask.
func (a *Account) Set(size int64) error {
	if size <= a.size {
		a.env.Release(a.size - size)
	} else if size <= a.env.LeastRoom()/4 {
		a.env.Overdraw(size - a.size)
	} else if err := a.env.Reserve(size-a.size, a.what); err != nil {
		return err
	}
	a.record(size)
	return nil
}

// Overdraw is Set that cannot fail.
func (a *Account) Overdraw(size int64) {
	if size != a.size {
		a.env.Overdraw(size - a.size)
		a.record(size)
	}
}

func (a *Account) record(size int64) {
	a.Gauge.Add(size - a.size)
	a.size = size
}

// Grow adds n bytes, which may be negative.
func (a *Account) Grow(n int64) error { return a.Set(a.size + n) }

// Size returns the reservation.
func (a *Account) Size() int64 { return a.size }

// Close releases everything. The account may be used again.
func (a *Account) Close() {
	a.env.Release(a.size)
	a.record(0)
}
