package lakesql

import (
	"context"
	"fmt"
	"log/slog"
	"time"
)

// A Report describes a statement that has ended. A query ends when its rows are closed.
type Report struct {
	// SQL is the statement's text, without its arguments.
	SQL string
	// Rows counts the rows returned or, for a write, affected.
	Rows int64
	// Duration runs from the call to the end.
	Duration time.Duration
	// Err is what the caller was given.
	Err error
	Counters
}

// longestLoggedSQL keeps a bulk INSERT from flooding the log.
const longestLoggedSQL = 2000

// observe starts counting a statement's work, and returns the function that reports its end.
func (c *connector) observe(ctx context.Context, query string) (context.Context, func(rows int64, err error)) {
	counted, counters := WithCounters(ctx)
	start := time.Now()
	return counted, func(rows int64, err error) {
		report := Report{SQL: query, Rows: rows, Duration: time.Since(start), Err: err, Counters: counters()}
		level, message := slog.LevelInfo, "statement finished"
		if err != nil {
			level, message = slog.LevelWarn, "statement failed"
		}
		if c.env.Logger.Enabled(ctx, level) {
			c.env.Logger.LogAttrs(ctx, level, message, report.attrs()...)
		}
		if c.onReport != nil {
			c.onReport(ctx, report)
		}
	}
}

func (r Report) attrs() []slog.Attr {
	attrs := []slog.Attr{
		slog.String("sql", fmt.Sprintf("%.*s", longestLoggedSQL, r.SQL)), slog.Duration("duration", r.Duration),
		slog.Int64("rows", r.Rows), slog.Int64("rows_scanned", r.RowsScanned),
		slog.Int64("requests", r.Requests), slog.Int64("bytes_read", r.BytesRead), slog.Int64("bytes_written", r.BytesWritten),
		slog.Int64("files_read", r.FilesRead), slog.Int64("files_skipped", r.FilesSkipped),
		slog.Int64("cache_hits", r.CacheHits), slog.Int64("cache_misses", r.CacheMisses),
	}
	if r.Err != nil {
		attrs = append(attrs, slog.String("error", r.Err.Error()))
	}
	return attrs
}
