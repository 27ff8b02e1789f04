package lake

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// A watchedWriter lets the catalog act around the making of a table.
type watchedWriter struct {
	table.Writer
	inserting func(context.Context) error // if set, called before the first rows
	// ended is called once, with the error of a commit whose outcome is unknown, or else with nil.
	ended func(context.Context, error)
}

func (w *watchedWriter) Start(ctx context.Context, operation table.Operation) (table.Edit, error) {
	if inserting := w.inserting; inserting != nil {
		w.inserting = nil
		if err := inserting(ctx); err != nil {
			return nil, err
		}
	}
	return w.Writer.Start(ctx, operation)
}

func (w *watchedWriter) Commit(ctx context.Context) error {
	err := w.Writer.Commit(ctx)
	if err == nil || errors.Is(err, errs.CommitUnknown) {
		w.end(ctx, err)
	} else {
		w.Abort(context.WithoutCancel(ctx))
	}
	return err
}

func (w *watchedWriter) Abort(ctx context.Context) {
	w.Writer.Abort(ctx)
	w.end(ctx, nil)
}

func (w *watchedWriter) end(ctx context.Context, unknown error) {
	if ended := w.ended; ended != nil {
		w.ended = nil
		ended(context.WithoutCancel(ctx), unknown)
	}
}
