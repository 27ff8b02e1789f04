package env

import (
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
)

// budget counts what running queries retain. The cache may use whatever they leave.
type budget struct{ reserved atomic.Int64 }

// Reserve counts n more bytes against memory_limit, evicting from the cache to make room.
// what names the consumer in the error, as in "a sort".
func (e *Env) Reserve(n int64, what string) error {
	reserved := e.memory.reserved.Add(n)
	if reserved > e.MemoryLimit {
		e.memory.reserved.Add(-n)
		return errs.New(errs.Limit, "%s needs more memory than memory_limit (%s) leaves", what, FormatSize(e.MemoryLimit))
	}
	if room := e.MemoryLimit - reserved; e.cache.size.Load() > room {
		e.cache.shrink(room)
	}
	return nil
}

// Release undoes Reserve.
func (e *Env) Release(n int64) { e.memory.reserved.Add(-n) }

// Reserved returns the bytes that queries hold now.
func (e *Env) Reserved() int64 { return e.memory.reserved.Load() }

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
