// Package exec runs plans.
//
// A plan becomes pipelines: a supply of numbered pieces, such as row groups, and the streaming
// stages above it. Each worker claims pieces and runs a private copy of the stages. The goroutine
// that calls Next is the first worker, and helper goroutines join in while the sql.DB has threads
// to spare. All take turns on those threads: see env.Thread.
//
// An operator that must see all of its input first is a sink with a private part for each worker.
// It deals rows into spools, which lie in memory or on disk, and then supplies a job for each.
package exec

import (
	"context"
	"io"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// Run returns the rows of a plan. Work starts at the first Next, and ends with ctx or at Close.
func Run(ctx context.Context, e *env.Env, root plan.Node) (page.Source, error) {
	return start(ctx, newCompiler(e), root)
}

func start(ctx context.Context, c *compiler, root plan.Node) (_ page.Source, err error) {
	defer errs.Recover(&err, errs.Internal)
	r := &result{query: c.query, rows: c.read(c.compile(root, false), false), watched: ctx.Done()}
	r.ctx, r.cancel = context.WithCancelCause(env.WithThread(ctx, c.caller))
	return r, nil
}

// A query is what the operators of one run share.
type query struct {
	env       *env.Env
	caller    *env.Thread  // of the goroutine that calls Next
	workers   int          // the most for one pipeline
	keepers   []*keeper    // only the caller adds to them
	shareable atomic.Int64 // batches of work; see drainer.count
	settle    func()       // nil until the query is admitted
}

// limitPerWorker keeps the buffers of many workers from using up a small memory_limit.
const limitPerWorker = 16 << 20

func newQuery(e *env.Env) *query {
	return &query{env: e, caller: e.NewThread(), workers: int(min(int64(e.Threads), e.MemoryLimit/limitPerWorker+1))}
}

// admit is called before anything that takes memory, and waits the first time if that is used up.
func (q *query) admit(ctx context.Context) (err error) {
	if q.settle == nil {
		q.settle, err = q.env.Admit(ctx, env.QueryBuffers)
	}
	return err
}

// begun says that the query's readers count for themselves by now.
func (q *query) begun() {
	if q.settle != nil {
		q.settle()
	}
}

func (q *query) close() {
	q.begun()
	q.caller.Yield()
	for _, k := range q.keepers {
		k.close()
	}
	q.keepers = nil
}

type result struct {
	*query
	rows    *reader
	ctx     context.Context //nolint:containedctx // helpers run between calls of Next
	cancel  context.CancelCauseFunc
	watched <-chan struct{} // the end of Run's context, which ends ctx by itself
	err     error           // once set, every call returns it
}

func (r *result) Next(ctx context.Context) (p *page.Page, err error) {
	if r.err != nil {
		return nil, r.err
	}
	defer r.begun()
	defer r.caller.Yield()
	if done := ctx.Done(); done != nil && done != r.watched {
		defer context.AfterFunc(ctx, func() { r.cancel(ctx.Err()) })()
	}
	if err = ctx.Err(); err == nil {
		err = env.Guard(func() (err error) {
			if len(r.keepers) > 0 {
				err = r.admit(r.ctx)
			}
			if err == nil {
				p, err = r.rows.next(r.ctx)
			}
			return err
		})
	}
	switch {
	case err == nil && p != nil:
		return p, nil
	case err == nil:
		err = io.EOF
	case ctx.Err() != nil:
		err = ctx.Err()
	}
	r.err = err
	if closeErr := r.Close(); closeErr != nil && isEnd(err) {
		r.err = closeErr
	}
	return nil, r.err
}

func (r *result) Close() (err error) {
	defer errs.Recover(&err, errs.Internal)
	if r.err == nil {
		r.err = io.EOF
	}
	r.cancel(nil)
	defer r.close()
	r.rows.close()
	return nil
}
