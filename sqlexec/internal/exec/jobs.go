package exec

import (
	"context"
	"io"
	"slices"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// A job is a piece of work that any worker can do, such as sorting one range of rows.
type job func(context.Context) (outcome, error)

// An outcome is what a job leaves to do. Each field may be nil.
type outcome struct {
	rows    operator
	memory  *env.Account // is closed after the last of rows
	recycle func()       // is called then too
	then    []job        // their rows follow
}

// An agenda yields the rows of one job after another.
type agenda struct {
	current outcome
	stack   []job
}

func (a *agenda) push(jobs ...job) {
	for _, j := range slices.Backward(jobs) {
		a.stack = append(a.stack, j)
	}
}

func (a *agenda) next(ctx context.Context) (_ *page.Page, err error) {
	for {
		if a.current.rows != nil {
			if p, err := a.current.rows(ctx); p != nil || err != nil {
				return p, err
			}
		}
		if a.current.memory != nil {
			a.current.memory.Close()
		}
		if a.current.recycle != nil {
			a.current.recycle()
		}
		last := len(a.stack) - 1
		if a.current = (outcome{}); last < 0 {
			return nil, nil
		}
		j := a.stack[last]
		a.stack = slices.Delete(a.stack, last, last+1)
		if a.current, err = j(ctx); err != nil {
			return nil, err
		}
		a.push(a.current.then...)
		a.current.then = nil
	}
}

// jobSupply has a piece for each job.
type jobSupply struct {
	jobs    []job
	claimed atomic.Int64
}

func flowOfJobs(start func(context.Context) ([]job, error)) flow {
	return flowOf(func(ctx context.Context) (supply, error) {
		jobs, err := start(ctx)
		return &jobSupply{jobs: jobs}, err
	})
}

func (s *jobSupply) newCursor(*env.Thread) cursor { return &jobCursor{from: s} }
func (s *jobSupply) spare() bool                  { return int(s.claimed.Load()) < len(s.jobs) }
func (s *jobSupply) close()                       {}

type jobCursor struct {
	agenda
	from *jobSupply
}

func (c *jobCursor) claim(context.Context) (int, error) {
	piece := int(c.from.claimed.Add(1) - 1)
	if piece >= len(c.from.jobs) {
		return 0, io.EOF
	}
	c.push(c.from.jobs[piece])
	c.from.jobs[piece] = nil // so that what it refers to can be collected
	return piece, nil
}

func (*jobCursor) close() {}

// spread runs tasks 0 up to n on as many workers as it can get.
func (q *query) spread(ctx context.Context, n int, task func(context.Context, int) error) error {
	if n == 1 {
		return task(ctx, 0)
	}
	jobs := make([]job, n)
	for i := range jobs {
		jobs[i] = func(ctx context.Context) (outcome, error) { return outcome{}, task(ctx, i) }
	}
	return q.drain(ctx, flowOfJobs(func(context.Context) ([]job, error) { return jobs, nil }), func() sink { return nil })
}

// pieceRows is the size of a piece of rows that only need handing on.
const pieceRows = 32 * page.BatchRows

// yielding returns the job of handing on some rows.
func yielding(rows operator) job {
	return func(context.Context) (outcome, error) { return outcome{rows: rows}, nil }
}

// sliceJobs hand on rows that no longer change.
func sliceJobs(rows *page.Page) (jobs []job) {
	for from := 0; from < rows.Len; from += pieceRows {
		jobs = append(jobs, yielding(sliced(rows, from, min(from+pieceRows, rows.Len))))
	}
	return jobs
}

// sliced yields the rows from up to to.
func sliced(rows *page.Page, from, to int) operator {
	return cut(func(context.Context) (*page.Page, error) {
		if from >= to {
			return nil, nil
		}
		first := from
		from = min(from+page.BatchRows, to)
		return rows.Slice(first, from), nil
	})
}

// reordered yields the listed rows, none of them twice.
func reordered(rows *page.Page, list []int32) operator {
	var out page.Page
	batch := batchOf(rows.Len, rows.Size())
	return cut(func(context.Context) (*page.Page, error) {
		n := min(batch, len(list))
		if n == 0 {
			return nil, nil
		}
		out.Select(rows, list[:n])
		list = list[n:]
		return &out, nil
	})
}
