package lakesql

import (
	"context"

	"github.com/lakesql/lakesql/internal/env"
)

// Counters say what work was done.
type Counters struct {
	// Requests, BytesRead and BytesWritten count the traffic with stores, the disk included.
	Requests, BytesRead, BytesWritten int64
	// CatalogCalls counts the requests to a metastore or REST catalog.
	CatalogCalls int64
	// RowsScanned counts the rows of the batches that were looked at, before any filter.
	RowsScanned int64
	// What was read, and what pruning spared.
	PartitionsRead, PartitionsSkipped int64
	FilesRead, FilesSkipped           int64
	RowGroupsRead, RowGroupsSkipped   int64
	// CacheHits and CacheMisses count lookups of footers, logs, manifests and listings.
	CacheHits, CacheMisses int64
}

// WithCounters returns a context, and a function that gives the work done so far by all the
// statements that run under it. The function may be called at any time, from any goroutine.
func WithCounters(ctx context.Context) (context.Context, func() Counters) {
	ctx, c := env.WithCounters(ctx)
	return ctx, func() Counters {
		return Counters{
			Requests: c.Get(env.Requests), BytesRead: c.Get(env.BytesRead), BytesWritten: c.Get(env.BytesWritten),
			CatalogCalls: c.Get(env.CatalogCalls), RowsScanned: c.Get(env.RowsScanned),
			PartitionsRead: c.Get(env.PartitionsRead), PartitionsSkipped: c.Get(env.PartitionsSkipped),
			FilesRead: c.Get(env.FilesRead), FilesSkipped: c.Get(env.FilesSkipped),
			RowGroupsRead: c.Get(env.RowGroupsRead), RowGroupsSkipped: c.Get(env.RowGroupsSkipped),
			CacheHits: c.Get(env.CacheHits), CacheMisses: c.Get(env.CacheMisses),
		}
	}
}
