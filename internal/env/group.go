package env

import (
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Group starts goroutines, so that a panic in one fails a query and not the program.
type Group struct {
	group  *errgroup.Group
	cancel context.CancelFunc
}

// NewGroup returns a group, and a context that ends at its first error, or with Wait or Stop.
func NewGroup(ctx context.Context) (*Group, context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	group, ctx := errgroup.WithContext(ctx)
	return &Group{group, cancel}, ctx
}

// SetLimit makes Go wait while n goroutines are running.
func (g *Group) SetLimit(n int) { g.group.SetLimit(n) }

// Go runs work in a new goroutine.
func (g *Group) Go(work func() error) { g.group.Go(func() error { return Guard(work) }) }

// Wait waits for every goroutine and returns the first error.
func (g *Group) Wait() error {
	defer g.cancel()
	return g.group.Wait()
}

// Stop cancels the goroutines and waits for them.
func (g *Group) Stop() {
	g.cancel()
	_ = g.group.Wait() // whoever stops the work has no use for its outcome
}

// Guard runs work, and returns a panic as an error.
func Guard(work func() error) (err error) {
	defer errs.Recover(&err, errs.Internal)
	return work()
}

// Ahead yields load's result for each input, in order, with up to width loads running at once.
// It ends after the first error, and no load outlives the loop over it.
func Ahead[In, Out any](ctx context.Context, width int, inputs iter.Seq[In], load func(context.Context, In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		group, ctx := NewGroup(ctx)
		defer group.Stop()
		var pending []chan result
		yieldOldest := func() bool {
			r := <-pending[0]
			pending = pending[1:]
			return yield(r.value, r.err) && r.err == nil
		}
		for input := range inputs {
			done := make(chan result, 1)
			pending = append(pending, done)
			group.Go(func() error {
				var r result
				r.err = Guard(func() (err error) {
					r.value, err = load(ctx, input)
					return err
				})
				done <- r
				return nil
			})
			if len(pending) >= width && !yieldOldest() {
				return
			}
		}
		for len(pending) > 0 && yieldOldest() {
		}
	}
}
