package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
)

// A reader yields a flow's pages in order. It runs pieces on the caller's goroutine, and lets
// helpers run ahead on later ones when threads are free.
type reader struct {
	*query
	rest flow
	// frugal holds helpers back until one piece has proved too little, since a limit may end it all.
	frugal bool

	supply supply // of rest[0], once started
	own    *worker
	inline bool // own is reading the piece
	piece  int
	ahead  *gather
}

func (q *query) read(f flow, frugal bool) *reader { return &reader{query: q, rest: f, frugal: frugal} }

// each hands every page of a flow to use, in order.
func (q *query) each(ctx context.Context, f flow, use func(*page.Page) error) error {
	r := q.read(f, false)
	defer r.close()
	if err := forEach(ctx, r.next, use); err != nil {
		return err
	}
	return q.caller.Hold(ctx) // for whatever is done with the rows
}

// next returns nil at the end.
func (r *reader) next(ctx context.Context) (*page.Page, error) {
	for len(r.rest) > 0 {
		if r.supply == nil {
			s, err := r.rest[0].start(ctx)
			if err != nil {
				return nil, err
			}
			r.supply, r.own, r.piece = s, r.rest[0].newWorker(s, r.caller), 0
		}
		p, err := r.nextOfPiece(ctx)
		switch {
		case isEnd(err):
			r.stop()
			r.rest = r.rest[1:]
		case p != nil || err != nil:
			return p, err
		default:
			r.piece, r.inline, r.frugal = r.piece+1, false, false
		}
	}
	return nil, nil
}

func (r *reader) nextOfPiece(ctx context.Context) (*page.Page, error) {
	if r.inline {
		return r.own.next(ctx)
	}
	if r.ahead != nil {
		if p, helped, err := r.ahead.take(ctx, r.piece); helped {
			return p, err
		}
	}
	// No helper is left, so the piece is the caller's to claim.
	if _, err := r.own.cursor.claim(ctx); err != nil {
		return nil, err
	}
	r.inline = true
	if r.workers > 1 && !r.frugal && r.supply.spare() {
		if r.ahead == nil {
			r.ahead = r.newGather(ctx, r.rest[0], r.supply)
		}
		r.ahead.recruitAfter(r.piece)
	}
	return r.own.next(ctx)
}

func (r *reader) stop() {
	if r.ahead != nil {
		r.ahead.close()
	}
	if r.supply != nil {
		r.own.cursor.close()
		r.rest[0].end(r.supply)
	}
	r.supply, r.own, r.ahead, r.inline = nil, nil, nil, false
}

func (r *reader) close() {
	r.stop()
	r.rest = nil
}
