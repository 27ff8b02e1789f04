package env

import (
	"context"
	"sync/atomic"
)

// A Counter is something that a query tallies.
type Counter int

// The counters. Package storage keeps the first five, readers the files read, row groups and rows,
// and the table formats the partitions and the files that they skip.
const (
	Requests Counter = iota
	BytesRead
	BytesWritten
	FilesListed
	FilesRemoved
	BytesSkipped // of the data files that were opened or passed over
	PartitionsRead
	PartitionsSkipped
	FilesRead
	FilesSkipped
	RowGroupsRead
	RowGroupsSkipped
	RowsScanned
	CatalogCalls
	CacheHits
	CacheMisses
	counterCount
)

// Counters tally a query or a part of one. They are safe for concurrent use.
type Counters struct {
	values [counterCount]atomic.Int64
	parent *Counters
}

type countersKey struct{}

// WithCounters returns fresh counters, and a context whose work adds to them as well as to those of ctx.
func WithCounters(ctx context.Context) (context.Context, *Counters) {
	c := &Counters{parent: CountersOf(ctx)}
	return context.WithValue(ctx, countersKey{}, c), c
}

// CountersOf returns the innermost counters of ctx, or nil, which is ready for Add.
func CountersOf(ctx context.Context) *Counters {
	c, _ := ctx.Value(countersKey{}).(*Counters)
	return c
}

// Add adds n to a counter of the query that ctx belongs to, if any.
func Add(ctx context.Context, which Counter, n int64) { CountersOf(ctx).Add(which, n) }

// Add adds n to a counter.
func (c *Counters) Add(which Counter, n int64) {
	for ; c != nil; c = c.parent {
		c.values[which].Add(n)
	}
}

// Get returns a counter's value so far.
func (c *Counters) Get(which Counter) int64 { return c.values[which].Load() }
