package metastore

import (
	"math"
	"slices"
)

// WriteIDs is a reader's view of the writes to a transactional table.
type WriteIDs struct {
	Writes IDList
	// Transactions tells whether the output of a compaction is visible yet.
	Transactions IDList
	Assumed      bool // no service said so
}

// AllCommitted returns the view that holds where no service tracks transactions.
func AllCommitted() *WriteIDs {
	all := IDList{HighWatermark: math.MaxInt64}
	return &WriteIDs{Writes: all, Transactions: all, Assumed: true}
}

// An IDList says that every id up to HighWatermark is committed, but for those listed.
type IDList struct {
	HighWatermark int64
	Open, Aborted []int64 // sorted
}

// Committed reports whether id is committed.
func (l IDList) Committed(id int64) bool { return l.AnyCommitted(id, id) }

// AnyCommitted reports whether an id from low to high, inclusive, is committed.
func (l IDList) AnyCommitted(low, high int64) bool {
	high = min(high, l.HighWatermark)
	return low <= high && countBetween(l.Open, low, high)+countBetween(l.Aborted, low, high) <= high-low
}

// AllCommitted reports whether every id from low to high, inclusive, is committed.
func (l IDList) AllCommitted(low, high int64) bool {
	return high <= l.HighWatermark && countBetween(l.Open, low, high)+countBetween(l.Aborted, low, high) == 0
}

// Settled reports whether every id up to high is either committed or aborted.
func (l IDList) Settled(high int64) bool {
	return high <= l.HighWatermark && (len(l.Open) == 0 || l.Open[0] > high)
}

func countBetween(sorted []int64, low, high int64) int64 {
	from, _ := slices.BinarySearch(sorted, low)
	to, found := slices.BinarySearch(sorted, high)
	if found {
		to++
	}
	return int64(max(to-from, 0))
}
