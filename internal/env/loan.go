package env

import (
	"slices"
	"sync"
	"sync/atomic"
)

// A Borrower holds memory that it can give back at any time, by moving its contents to disk.
type Borrower interface {
	// GiveBack repays about n bytes, or as many as it can. Any goroutine may call it.
	GiveBack(n int64)
}

type loans struct {
	bytes     atomic.Int64
	mu        sync.Mutex
	borrowers []Borrower
}

// AddBorrower lets e call in b's loans, until RemoveBorrower.
func (e *Env) AddBorrower(b Borrower) {
	l := &e.memory.loans
	l.mu.Lock()
	defer l.mu.Unlock()
	l.borrowers = append(l.borrowers, b)
}

// RemoveBorrower undoes AddBorrower.
func (e *Env) RemoveBorrower(b Borrower) {
	l := &e.memory.loans
	l.mu.Lock()
	defer l.mu.Unlock()
	l.borrowers = slices.DeleteFunc(l.borrowers, func(other Borrower) bool { return other == b })
}

// Borrow reserves n more bytes for a Borrower that holds some already, unless memory is getting
// short. A little is always lent, so that a small query needs no disk.
func (e *Env) Borrow(n, held int64) bool {
	if e.FixedRoom > 0 || held+n > e.LeastRoom()/4 && e.Available()-n < e.MemoryLimit/3 {
		return false
	}
	e.memory.loans.bytes.Add(n)
	e.memory.reserved.Add(n)
	e.shrinkCache()
	return true
}

// Repay undoes Borrow.
func (e *Env) Repay(n int64) {
	e.memory.loans.bytes.Add(-n)
	e.Release(n)
}

// callInLoans makes good an overdraft. The oldest loans go first, as their rows are likely to be wanted last.
func (e *Env) callInLoans() {
	l := &e.memory.loans
	if e.Available() >= 0 || l.bytes.Load() == 0 {
		return
	}
	l.mu.Lock()
	borrowers := slices.Clone(l.borrowers)
	l.mu.Unlock()
	for _, b := range borrowers {
		if wanted := e.MemoryLimit/16 - e.Available(); wanted > 0 {
			b.GiveBack(wanted)
		}
	}
}
