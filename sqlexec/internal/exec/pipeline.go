package exec

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// An operator returns the next page of its worker's current piece, or nil when that piece is used
// up. A page has at least one row, and is borrowed until the next call.
type operator func(context.Context) (*page.Page, error)

// A stage makes one worker's private instance of a streaming operator.
type stage func(input operator) operator

// A supply cuts some rows into pieces, numbered from 0 in the order of the rows, for workers to claim.
type supply interface {
	newCursor(*env.Thread) cursor
	// spare reports whether one more worker might find a piece. A supply that waits on other
	// workers never does, so that helpers cannot wait on each other.
	spare() bool
	// close is called after every cursor's.
	close()
}

// A cursor is one worker's place in a supply.
type cursor interface {
	// claim moves on to the first unclaimed piece, or returns io.EOF. Any other error comes with
	// the number of the piece that it spoils.
	claim(context.Context) (piece int, err error)
	next(context.Context) (*page.Page, error)
	close()
}

// A pipeline is a supply and the stages that its pages pass through.
type pipeline struct {
	// start does all that must come first, such as building hash tables, on the caller's goroutine.
	start  func(context.Context) (supply, error)
	stages []stage
	// finish, if any, run when the pipeline has ended.
	finish []func()
}

// A flow yields a node's rows: those of each pipeline in turn.
type flow []*pipeline

func flowOf(start func(context.Context) (supply, error)) flow { return flow{{start: start}} }

func (f flow) through(s stage) flow {
	for _, p := range f {
		p.stages = append(p.stages, s)
	}
	return f
}

// thenFree releases what an operator keeps, once the flow has ended.
func (f flow) thenFree(k *keeper) flow {
	last := f[len(f)-1]
	last.finish = append(last.finish, k.close)
	return f
}

func (p *pipeline) end(s supply) {
	s.close()
	for _, finish := range p.finish {
		finish()
	}
}

// A worker runs a private copy of a pipeline's stages over the pieces that it claims.
type worker struct {
	pipeline *pipeline
	cursor   cursor
	output   operator
	thread   *env.Thread
}

func (p *pipeline) newWorker(s supply, thread *env.Thread) *worker {
	return &worker{pipeline: p, cursor: s.newCursor(thread), thread: thread}
}

// next holds the thread both for each page that goes in and for each that comes out, since a
// stage may make many of one, or none.
func (w *worker) next(ctx context.Context) (*page.Page, error) {
	if err := w.thread.Hold(ctx); err != nil {
		return nil, err
	}
	if w.output == nil {
		w.output = func(ctx context.Context) (*page.Page, error) {
			if err := w.thread.Hold(ctx); err != nil {
				return nil, err
			}
			return w.cursor.next(ctx)
		}
		for _, s := range w.pipeline.stages {
			w.output = s(w.output)
		}
	}
	return w.output(ctx)
}

func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // a wrapped EOF is a truncated file

// serial is a supply of one piece.
type serial struct {
	read    operator
	stop    func() // may be nil
	claimed bool
}

func (s *serial) newCursor(*env.Thread) cursor { return serialCursor{s} }
func (s *serial) spare() bool                  { return false }

func (s *serial) close() {
	if s.stop != nil {
		s.stop()
	}
}

type serialCursor struct{ *serial }

func (c serialCursor) claim(context.Context) (int, error) {
	if c.claimed {
		return 0, io.EOF
	}
	c.claimed = true
	return 0, nil
}

func (c serialCursor) next(ctx context.Context) (*page.Page, error) { return c.read(ctx) }
func (c serialCursor) close()                                       {}

func nothing() supply { return &serial{claimed: true} }
