package table

import (
	"context"

	"github.com/lakesql/lakesql/internal/errs"
)

// Haste lets a table whose files describe it take its columns from a few of them, for a query that will be run
// again without haste if that turns out wrong. The table reports in it what it did.
type Haste struct {
	Taken bool // a snapshot's columns may not fit its files, and then its scan gives ErrMisjudged
	Blind bool // and it may lack columns, so that * would be short
}

// ErrMisjudged says that files have columns which a hasty snapshot did not foresee.
var ErrMisjudged = errs.New(errs.Conflict, "the table's files have other columns than the first few showed: run the query again")

type hasteKey struct{}

// WithHaste returns a context for the lookups of one goroutine.
func WithHaste(ctx context.Context, h *Haste) context.Context {
	return context.WithValue(ctx, hasteKey{}, h)
}

// HasteOf returns nil if the context allows none.
func HasteOf(ctx context.Context) *Haste {
	h, _ := ctx.Value(hasteKey{}).(*Haste)
	return h
}
