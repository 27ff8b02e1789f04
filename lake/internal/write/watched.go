package write

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// Watched calls ended once w has committed or aborted: with the error of a commit whose outcome is
// unknown, or else with nil.
func Watched(w table.Writer, ended func(ctx context.Context, unknown error)) table.Writer {
	return &watched{w, ended}
}

type watched struct {
	table.Writer
	ended func(context.Context, error)
}

func (w *watched) Commit(ctx context.Context) error {
	err := w.Writer.Commit(ctx)
	if err == nil || errors.Is(err, errs.CommitUnknown) {
		w.end(ctx, err)
	} else {
		w.Abort(context.WithoutCancel(ctx))
	}
	return err
}

func (w *watched) Abort(ctx context.Context) {
	w.Writer.Abort(ctx)
	w.end(ctx, nil)
}

func (w *watched) end(ctx context.Context, unknown error) {
	if ended := w.ended; ended != nil {
		w.ended = nil
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
		defer cancel()
		ended(ctx, unknown)
	}
}
