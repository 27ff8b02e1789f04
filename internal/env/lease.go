package env

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
)

// A Lease stands for buffers that their owner could make again, so that other queries may take the
// memory while it lies idle. The nil Lease is ready for use, and is never called in.
type Lease struct {
	env  *Env
	shed func()

	mu   sync.Mutex
	used int64 // when; 0 if the buffers have been shed since
}

type leases struct {
	mu  sync.Mutex
	all map[*Lease]struct{}
}

// NewLease returns a lease that must be ended. Any goroutine may call shed, but not between Use and Rest.
func (e *Env) NewLease(shed func()) *Lease {
	l, held := &Lease{env: e, shed: shed}, &e.memory.leases
	held.mu.Lock()
	defer held.mu.Unlock()
	if held.all == nil {
		held.all = map[*Lease]struct{}{}
	}
	held.all[l] = struct{}{}
	return l
}

// Use keeps the buffers from being shed, until Rest.
func (l *Lease) Use() {
	if l != nil {
		l.mu.Lock()
	}
}

// Rest undoes Use.
func (l *Lease) Rest() {
	if l != nil {
		l.used = clock()
		l.mu.Unlock()
	}
}

// End undoes NewLease. After it, shed is not called.
func (l *Lease) End() {
	if l == nil {
		return
	}
	l.mu.Lock()
	l.used = 0
	l.mu.Unlock()
	held := &l.env.memory.leases
	held.mu.Lock()
	defer held.mu.Unlock()
	delete(held.all, l)
}

// ifIdle calls do if l has buffers, and has not been used after a time.
func (l *Lease) ifIdle(since int64, do func()) {
	if l.mu.TryLock() {
		defer l.mu.Unlock()
		if l.used != 0 && l.used <= since {
			do()
		}
	}
}

// shedIdle calls in leases that have rested for a while, the oldest first, while memory is needed.
func (e *Env) shedIdle(rested time.Duration, needed func() bool) {
	held := &e.memory.leases
	held.mu.Lock()
	all := slices.Collect(maps.Keys(held.all))
	held.mu.Unlock()
	since, used := clock()-int64(rested), map[*Lease]int64{}
	for _, l := range all {
		l.ifIdle(since, func() { used[l] = l.used })
	}
	for _, l := range slices.SortedFunc(maps.Keys(used), func(a, b *Lease) int { return cmp.Compare(used[a], used[b]) }) {
		if !needed() {
			return
		}
		l.ifIdle(since, func() {
			l.used = 0
			l.shed()
		})
	}
}
