package exec

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A sink takes the pages of one worker. Pieces are numbered across the whole flow, and each sink
// sees them in rising order.
type sink func(piece int, p *page.Page) error

// drain feeds all of a flow to private sinks, one for the caller and one for each helper that it
// can get. It calls newSink from one goroutine at a time.
func (q *query) drain(ctx context.Context, f flow, newSink func() sink) error {
	d := drainer{query: q, newSink: newSink}
	for _, p := range f {
		if err := d.run(ctx, p); err != nil {
			return err
		}
	}
	return nil
}

type drainer struct {
	*query
	newSink func() sink

	mu         sync.Mutex
	sinks      []sink
	busy       int // sinks that this pipeline has taken
	workers    int
	base, last int // the numbers of this pipeline's first piece, and of the last one claimed
}

func (d *drainer) run(ctx context.Context, p *pipeline) error {
	s, err := p.start(ctx)
	if err != nil {
		return err
	}
	defer p.end(s)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d.base, d.workers, d.busy = d.last+1, 1, 0
	var (
		helpers sync.WaitGroup
		work    func()
	)
	recruit := func() {
		if s.spare() && d.admit() {
			helpers.Go(func() {
				defer d.env.ReleaseThread()
				work()
			})
		}
	}
	work = func() {
		if err := d.work(ctx, p.newWorker(s), recruit); err != nil {
			cancel(err)
		}
	}
	work()
	helpers.Wait()
	return context.Cause(ctx)
}

func (d *drainer) admit() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.workers >= d.env.Threads || !d.env.TryAcquireThread() {
		return false
	}
	d.workers++
	return true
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
		recruit()
		if take == nil {
			take = d.takeSink()
		}
		piece = d.number(piece)
		for {
			p, err := w.next(ctx)
			if err != nil {
				return err
			} else if p == nil {
				break
			}
			if err := take(piece, p); err != nil {
				return err
			}
		}
	}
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
