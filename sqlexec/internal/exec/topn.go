package exec

import (
	"context"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// From this limit on, sorting a worker's rows to thin them out only pays if there are many more.
const largeLimit = 64 * page.BatchRows

// best keeps the first rows, in sort order, that one worker has seen. It lets candidates pile up
// and now and then sorts them, which is cheaper than a heap of columns. What it has at the end, or
// cannot hold, goes on to the sort proper. Its last column is the piece that a row came from, so that
// ties fall the same way with any number of workers.
type best struct {
	rows     page.Page
	keys     []order.Key
	limit    int64
	cutoff   *cutoff
	full     bool  // the row at limit-1 is the one to beat
	unsifted int64 // rows to pass straight on
	onward   *dealer
	memory   *env.Account

	candidates []int32
	incoming   page.Page
	piece      page.Block
}

func (c *compiler) topN(n *plan.Sort, input flow, s *sorting, skip int64) flow {
	types, shared := n.Types(), &cutoff{key: n.Keys[0], anyTie: n.AnyTie}
	c.origins(n.Input, n.Keys[0].Column, true, func(scan *narrowing, column page.Field) { scan.cutoff, scan.cutoffColumn = shared, column })
	s.keys = append(slices.Clip(n.Keys), order.Key{Column: len(types)})
	return flowOfJobs(func(ctx context.Context) ([]job, error) {
		var workers []*best
		d := s.newDeal(append(slices.Clip(types), page.Of(page.BigInt)), 1, nil)
		err := c.drain(ctx, input, func() sink {
			b := &best{keys: n.Keys, limit: n.Limit, cutoff: shared, onward: d.newDealer(), memory: s.account()}
			if workers = append(workers, b); n.Limit >= largeLimit {
				b.unsifted = 2 * min(n.Limit, math.MaxInt32)
			}
			return b.offer
		})
		if err == nil {
			err = c.spread(ctx, len(workers), func(ctx context.Context, i int) error { return workers[i].passOn(ctx) })
		}
		if err == nil {
			err = d.finish(ctx)
		}
		if err != nil {
			return nil, err
		}
		return s.jobs(ctx, d.ways[0], skip, n.Limit, 2*rangeRows)
	}).through(func(input operator) operator {
		var out page.Page
		return mapped(input, func(p *page.Page) (*page.Page, error) {
			out.Len, out.Blocks = p.Len, p.Blocks[:len(types)]
			return &out, nil
		})
	}).thenFree(s.keeper)
}

func (b *best) offer(ctx context.Context, piece int, p *page.Page) error {
	if b.unsifted > 0 {
		b.unsifted -= int64(p.Len)
		return b.onward.add(ctx, 0, b.numbered(p, piece))
	}
	b.candidates = b.cutoff.keep(p.Blocks[b.keys[0].Column], page.AllRows(b.candidates, p.Len))
	if b.full {
		b.candidates = slices.DeleteFunc(b.candidates, func(row int32) bool {
			return order.Compare(b.keys, p.Blocks, int(row), b.rows.Blocks, int(b.limit-1)) >= 0
		})
	}
	if len(b.candidates) == 0 {
		return nil
	}
	if int64(len(b.candidates)/4) > b.limit {
		if err := b.shortlist(ctx, p); err != nil {
			return err
		}
	}
	b.incoming.Select(p, b.candidates)
	if err := keys.Append(&b.rows, b.numbered(&b.incoming, piece)); err != nil {
		return err
	}
	if surplus := int64(b.rows.Len) - b.limit; surplus >= max(b.limit/2, minSurplus) {
		if err := b.trim(ctx); err != nil {
			return err
		}
	}
	if b.memory.Overdraw(b.rows.Size() + order.BytesPerRow*int64(b.rows.Len)); b.memory.Size() > b.onward.share()/2 {
		return b.passOn(ctx)
	}
	return nil
}

func (b *best) numbered(p *page.Page, piece int) *page.Page {
	b.piece.Resize(page.Of(page.BigInt), p.Len)
	for i := range b.piece.Ints {
		b.piece.Ints[i] = int64(piece)
	}
	return &page.Page{Len: p.Len, Blocks: append(slices.Clip(p.Blocks), &b.piece)}
}

func (b *best) passOn(ctx context.Context) error {
	rows := b.rows
	b.rows, b.full = page.Page{}, false
	defer b.memory.Close()
	return forEach(ctx, sliced(&rows, 0, rows.Len), func(p *page.Page) error { return b.onward.add(ctx, 0, p) })
}

// shortlist cuts the candidates down to the limit before their other columns are copied.
func (b *best) shortlist(ctx context.Context, p *page.Page) error {
	columns := make([]*page.Block, len(p.Blocks))
	for _, key := range b.keys {
		columns[key.Column] = new(page.Block)
		columns[key.Column].Select(p.Blocks[key.Column], b.candidates)
	}
	sorted, err := order.Sort(ctx, b.keys, columns, len(b.candidates))
	for i, at := range sorted[:min(b.limit, int64(len(sorted)))] {
		sorted[i] = b.candidates[at]
	}
	b.candidates = sorted[:min(b.limit, int64(len(sorted)))]
	return err
}

// minSurplus keeps a small limit from sorting at every new row.
const minSurplus = 16

func (b *best) trim(ctx context.Context) error {
	sorted, err := order.Sort(ctx, b.keys, b.rows.Blocks, b.rows.Len)
	if err != nil {
		return err
	}
	var kept page.Page
	kept.Select(&b.rows, sorted[:b.limit])
	b.rows, b.full = kept, true
	b.cutoff.tighten(b.rows.Blocks[b.keys[0].Column], int(b.limit-1))
	return nil
}
