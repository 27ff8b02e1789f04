package exec

import (
	"cmp"
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A sink takes the pages of one worker. Pieces are numbered across the whole flow, and each sink
// sees them in rising order.
type sink func(ctx context.Context, piece int, p *page.Page) error

// drain feeds all of a flow to private sinks, one for the caller and one for each helper that it
// can get. It calls newSink from one goroutine at a time. A job may call it too, on a spool or jobs.
func (q *query) drain(ctx context.Context, f flow, newSink func() sink) error {
	d := drainer{query: q, own: env.ThreadOf(ctx), newSink: newSink}
	for _, p := range f {
		if err := d.run(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

type drainer struct {
	*query
	own     *env.Thread
	newSink func() sink

	mu         sync.Mutex
	sinks      []sink
	busy       int // sinks that this pipeline has taken
	helpers    int
	longest    int64 // of this pipeline's pieces, in batches
	base, last int   // the numbers of this pipeline's first piece, and of the last one claimed
}

func (d *drainer) run(ctx context.Context, p *pipeline) error {
	s, err := p.start(ctx)
	if err != nil {
		return err
	}
	defer p.end(s)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d.base, d.helpers, d.busy, d.longest = d.last+1, 0, 0, 0
	payer := d.own.Payer()
	var (
		running sync.WaitGroup
		work    func(*env.Thread)
	)
	recruit := func() {
		if thread := d.admit(s); thread != nil {
			running.Go(func() {
				thread.Charge(payer)
				defer thread.Charge(nil)
				work(thread)
			})
		}
	}
	work = func(thread *env.Thread) {
		defer thread.Yield()
		if err := d.work(env.WithThread(ctx, thread), p.newWorker(s, thread), recruit); err != nil {
			cancel(err)
		}
	}
	work(d.own)
	running.Wait()
	d.own.AddBatches(d.longest)
	return cmp.Or(context.Cause(ctx), d.own.Hold(ctx))
}

// admit returns the thread of a new helper, or nil.
func (d *drainer) admit(s supply) *env.Thread {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.helpers+1 >= d.workers || d.env.IsShort() || !s.spare() {
		return nil
	}
	thread := d.env.NewThread()
	if !thread.TryHold() {
		return nil
	}
	d.helpers++
	return thread
}

func (d *drainer) work(ctx context.Context, w *worker, recruit func()) (err error) {
	defer errs.Recover(&err, errs.Internal)
	defer w.cursor.close()
	var take sink
	for {
		piece, err := w.cursor.claim(ctx)
		if isEnd(err) {
			return nil
		} else if err != nil {
			return err
		}
		if take == nil {
			take = d.takeSink()
		}
		recruit()
		before := w.thread.Batches()
		piece = d.number(piece)
		if err := forEach(ctx, w.next, func(p *page.Page) error { return take(ctx, piece, p) }); err != nil {
			return err
		}
		d.count(w.thread, w.thread.Batches()-before)
	}
}

// count books the batches of a piece. Only the longest piece of a pipeline stays on its caller's
// thread, so that thread ends up with the work that no number of workers could have shared.
func (d *drainer) count(thread *env.Thread, batches int64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	thread.AddBatches(-batches)
	d.shareable.Add(min(batches, d.longest))
	d.longest = max(batches, d.longest)
}

func (d *drainer) number(piece int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.last = max(d.last, d.base+piece)
	return d.base + piece
}

func (d *drainer) takeSink() sink {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.busy++; d.busy > len(d.sinks) {
		d.sinks = append(d.sinks, d.newSink())
	}
	return d.sinks[d.busy-1]
}
