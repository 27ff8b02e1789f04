package write

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// queues has, for each table that a sql.DB is committing to now, the writers that wait for their turn.
// Racing each other would cost them a reload and a new attempt for every commit that wins.
var queues = struct {
	sync.Mutex
	waiting map[queueKey][]*waiter
}{waiting: map[queueKey][]*waiter{}}

type queueKey struct {
	env   *env.Env
	table string
}

type waiter struct {
	*writer
	shape string // not empty if another writer may commit this one's rows
	// woken gets nil when the turn has come, or else the result of a commit that took these rows along.
	woken     chan *sharedResult
	abandoned bool // its context ended while another writer had its rows
}

type sharedResult struct {
	version table.Known[int64]
	err     error
}

// queued commits in its turn, and takes along the appends that wait behind it.
func (w *writer) queued(ctx context.Context) error {
	layout := w.target.Layout()
	if layout.Table == "" || partyOf(ctx) != nil {
		return w.commit(ctx)
	}
	key, me := queueKey{layout.Env, layout.Table}, &waiter{writer: w, woken: make(chan *sharedResult, 1)}
	if c := &w.changes; c.Operation == table.Insert && !c.HasRead() && len(c.Alterations) == 0 && c.Sequence.App == "" {
		me.shape = layout.Shape
	}
	if shared := me.await(ctx, key); shared != nil {
		w.changes.Version = shared.version
		w.settle(ctx, shared.err)
		return shared.err
	}
	followers := me.followers(key, layout.heldLimit())
	defer func() { passTurn(key, followers) }()
	for _, f := range followers {
		w.changes.Added, w.changes.Counts = append(w.changes.Added, f.changes.Added...), w.changes.Counts.Plus(f.changes.Counts)
		if f.held != nil {
			w.held = appendPage(w.held, f.held)
		}
	}
	err := env.Guard(func() error { return w.commit(ctx) })
	if errors.Is(err, errs.Internal) && len(followers) > 0 {
		err = errs.New(errs.CommitUnknown, "the commit may or may not have happened: %s", err.Error())
	}
	if err == nil || errors.Is(err, errs.CommitUnknown) { // otherwise each tries for itself
		for _, f := range followers {
			f.woken <- &sharedResult{w.changes.Version, err}
		}
		followers = nil
	}
	return err
}

// await returns nil once it is w's turn. If ctx ends while w is still in the queue, the result has its error.
func (w *waiter) await(ctx context.Context, key queueKey) *sharedResult {
	queues.Lock()
	waiting, busy := queues.waiting[key]
	if !busy {
		queues.waiting[key] = nil
		queues.Unlock()
		return nil
	}
	queues.waiting[key] = append(waiting, w)
	queues.Unlock()
	select {
	case result := <-w.woken:
		return result
	case <-ctx.Done():
	}
	queues.Lock()
	at := slices.Index(queues.waiting[key], w)
	if at >= 0 {
		queues.waiting[key] = slices.Delete(queues.waiting[key], at, at+1)
	}
	w.abandoned = true
	queues.Unlock()
	if at >= 0 {
		return &sharedResult{err: ctx.Err()}
	}
	select {
	case result := <-w.woken:
		return result
	default:
		return &sharedResult{err: errs.New(errs.CommitUnknown, "the commit may or may not have happened: %s", ctx.Err().Error())}
	}
}

// followers takes from the queue the appends that can share w's commit, up to a size of held rows.
func (w *waiter) followers(key queueKey, room int64) (taken []*waiter) {
	queues.Lock()
	defer queues.Unlock()
	queues.waiting[key] = slices.DeleteFunc(queues.waiting[key], func(other *waiter) bool {
		if w.shape == "" || other.shape != w.shape || room < 0 {
			return false
		}
		if taken = append(taken, other); other.held != nil {
			room -= other.held.Size()
		}
		return true
	})
	return taken
}

// passTurn puts back the writers whose shared commit failed, and wakes the next.
func passTurn(key queueKey, failed []*waiter) {
	queues.Lock()
	defer queues.Unlock()
	waiting := append(slices.DeleteFunc(failed, func(w *waiter) bool { return w.abandoned }), queues.waiting[key]...)
	if len(waiting) == 0 {
		delete(queues.waiting, key)
		return
	}
	queues.waiting[key] = waiting[1:]
	waiting[0].woken <- nil
}
