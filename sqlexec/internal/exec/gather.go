package exec

import (
	"context"
	"sync"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const (
	// Helpers wait once their copies take this much for each thread, or this share of memory_limit.
	gatherBytesPerThread = 2 << 20
	gatherShareOfLimit   = 16
	// The piece that the reader is on may queue this many pages whatever the others hold.
	headPages = 4
	// Helpers claim no more than this many pieces for each thread beyond the reader's.
	piecesAheadPerThread = 4
)

// A gather runs pieces on helper goroutines, and queues copies of their pages for a reader. A
// helper that waits for the reader gives up its thread, so idle Rows hold up no other query.
type gather struct {
	*query
	pipeline *pipeline
	supply   supply
	ctx      context.Context //nolint:containedctx // the helpers' lifetime
	cancel   func()
	running  sync.WaitGroup
	budget   int64

	mu           sync.Mutex
	filled, room sync.Cond // the reader waits on the one, and helpers on the other
	queues       map[int]*queue
	head         int  // the piece that the reader is on
	headInline   bool // the reader runs it itself
	helpers      int
	bytes        int64
	lent         *page.Page
	free         []*page.Page
	memory       *env.Account
	broken       error // a failure that belongs to no piece
}

type queue struct {
	pages []*page.Page
	done  bool
	err   error
}

func (q *query) newGather(ctx context.Context, p *pipeline, s supply) *gather {
	g := &gather{query: q, pipeline: p, supply: s, queues: map[int]*queue{}, memory: q.env.Account("reading ahead")}
	g.budget = min(int64(q.workers)*gatherBytesPerThread, q.env.MemoryLimit/gatherShareOfLimit)
	g.filled.L, g.room.L = &g.mu, &g.mu
	g.ctx, g.cancel = context.WithCancel(ctx)
	context.AfterFunc(g.ctx, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.filled.Broadcast()
		g.room.Broadcast()
	})
	return g
}

// recruitAfter looks for help while the reader runs a piece itself.
func (g *gather) recruitAfter(piece int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.head, g.headInline = piece, true
	g.recruit()
}

// recruit starts at most one helper, which looks for the next when it has found work.
func (g *gather) recruit() {
	working := g.helpers
	if g.headInline {
		working++
	}
	if working >= g.workers || g.ctx.Err() != nil || g.env.IsShort() || !g.supply.spare() {
		return
	}
	h := helper{g, g.env.NewThread()}
	if !h.thread.TryHold() {
		return
	}
	g.helpers++
	g.running.Go(func() {
		err := h.work()
		h.thread.Yield()
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.helpers--; g.broken == nil {
			g.broken = err
		}
		g.filled.Signal()
	})
}

// take returns the next page of a piece, or nil at its end. If no helper has claimed the piece
// and none is left to, it reports false.
func (g *gather) take(ctx context.Context, piece int) (p *page.Page, helped bool, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.lent != nil {
		g.free, g.lent = append(g.free, g.lent), nil
	}
	if g.head != piece {
		g.head, g.headInline = piece, false
		g.room.Broadcast()
		g.caller.Yield()
		g.recruit()
	}
	for {
		q := g.queues[piece]
		switch {
		case ctx.Err() != nil:
			return nil, true, ctx.Err()
		case q != nil && len(q.pages) > 0:
			g.lent, q.pages = q.pages[0], q.pages[1:]
			g.bytes -= g.lent.Size()
			// Waking helpers for every page would cost more than most pages do.
			if len(q.pages) == headPages/2 && !q.done {
				g.room.Broadcast()
			}
			return g.lent, true, nil
		case q != nil && q.done:
			delete(g.queues, piece)
			return nil, true, q.err
		case g.broken != nil:
			return nil, true, g.broken
		case g.helpers == 0:
			return nil, false, nil
		}
		g.caller.Yield()
		g.room.Broadcast()
		g.filled.Wait()
	}
}

func (g *gather) close() {
	g.cancel()
	g.running.Wait()
	g.memory.Close()
}

type helper struct {
	*gather
	thread *env.Thread
}

func (h *helper) work() (err error) {
	defer errs.Recover(&err, errs.Internal)
	w, ctx := h.pipeline.newWorker(h.supply, h.thread), env.WithThread(h.ctx, h.thread)
	defer w.cursor.close()
	for {
		if err := h.await(func() bool { return len(h.queues) < piecesAheadPerThread*h.workers }); err != nil {
			return err
		}
		piece, err := w.cursor.claim(ctx)
		if isEnd(err) {
			return nil
		}
		q := new(queue)
		h.locked(func() {
			if h.queues[piece] == nil {
				h.queues[piece] = q
			}
			if err == nil {
				h.recruit()
			}
		})
		if err == nil {
			err = h.fill(ctx, w, piece, q)
		}
		h.locked(func() { q.done, q.err = true, err })
		h.filled.Signal()
		if err != nil {
			return nil // the reader meets it in its turn, unless a limit ends the query first
		}
	}
}

func (h *helper) fill(ctx context.Context, w *worker, piece int, q *queue) (err error) {
	defer errs.Recover(&err, errs.Internal)
	for {
		p, err := w.next(ctx)
		if p == nil {
			return err
		}
		var spare *page.Page
		err = h.await(func() bool {
			if h.bytes >= h.budget && (piece != h.head || len(q.pages) >= headPages) {
				return false
			}
			if last := len(h.free) - 1; last >= 0 {
				spare, h.free = h.free[last], h.free[:last]
			}
			return true
		})
		if err != nil {
			return err
		}
		if spare == nil {
			spare = new(page.Page)
		}
		had := spare.Size()
		spare.Copy(p)
		size, wake := spare.Size(), false
		h.locked(func() {
			h.memory.Overdraw(h.memory.Size() + size - had)
			h.bytes, q.pages, wake = h.bytes+size, append(q.pages, spare), piece == h.head
		})
		if wake {
			h.filled.Signal()
		}
	}
}

func (h *helper) locked(do func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	do()
}

// await waits, without a thread, until ready reports true under the lock.
func (h *helper) await(ready func() bool) error {
	h.locked(func() {
		for h.ctx.Err() == nil && !ready() {
			h.thread.Yield()
			h.room.Wait()
		}
	})
	return h.ctx.Err()
}
