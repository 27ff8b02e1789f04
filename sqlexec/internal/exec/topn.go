package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// best keeps the first rows, in sort order, that one worker has seen. It lets candidates pile up
// and now and then sorts them, which is cheaper than a heap of columns. Its last column is the
// piece that a row came from, so that ties fall the same way with any number of workers.
type best struct {
	*store
	keys   []order.Key
	limit  int64
	cutoff *cutoff
	full   bool // the row at limit-1 is the one to beat
	memory *env.Account

	candidates []int32
	incoming   page.Page
	piece      *page.Block
}

func (c *compiler) topN(n *plan.Sort) flow {
	keys, types := slices.Clip(n.Keys), append(slices.Clone(n.Types()), page.Of(page.BigInt))
	input, shared, m := c.compile(n.Input, false), &cutoff{key: keys[0]}, c.account("a sort")
	c.origins(n.Input, keys[0].Column, true, func(scan *narrowing, column page.Field) { scan.cutoff, scan.cutoffColumn = shared, column })
	return flowOf(func(ctx context.Context) (supply, error) {
		var workers []*best
		err := c.drain(ctx, input, func() sink {
			b := &best{store: newStore(types), keys: keys, limit: n.Limit, cutoff: shared, memory: c.account("a sort")}
			workers = append(workers, b)
			return func(piece int, p *page.Page) error { return b.offer(ctx, piece, p) }
		})
		if err != nil {
			return nil, err
		}
		all := newStore(types)
		for _, b := range workers {
			if all.rows.Len == 0 {
				all = b.store
			} else if err := all.add(&b.rows); err != nil {
				return nil, err
			}
			b.memory.Close()
		}
		if err := m.Set(all.size() + order.BytesPerRow*int64(all.rows.Len)); err != nil {
			return nil, err
		}
		pieces := len(types) - 1
		sorted, err := order.Sort(ctx, append(keys, order.Key{Column: pieces}), all.rows.Blocks, all.rows.Len)
		return supplyRows(&page.Page{Blocks: all.rows.Blocks[:pieces]}, sorted[:min(n.Limit, int64(len(sorted)))]), err
	}).thenFree(m)
}

func (b *best) offer(ctx context.Context, piece int, p *page.Page) error {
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
	if b.piece == nil {
		b.piece = page.NewBlock(page.Of(page.BigInt))
	}
	b.piece.Resize(b.piece.Type, len(b.candidates))
	for i := range b.piece.Ints {
		b.piece.Ints[i] = int64(piece)
	}
	b.incoming.Select(p, b.candidates)
	if err := b.add(&page.Page{Len: len(b.candidates), Blocks: append(slices.Clip(b.incoming.Blocks), b.piece)}); err != nil {
		return err
	}
	if err := b.memory.Set(b.size() + order.BytesPerRow*int64(b.rows.Len)); err != nil {
		return err
	}
	if surplus := int64(b.rows.Len) - b.limit; surplus < max(b.limit/2, minSurplus) {
		return nil
	}
	return b.trim(ctx)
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
	b.keep(sorted[:b.limit])
	b.full = true
	b.cutoff.tighten(b.rows.Blocks[b.keys[0].Column], int(b.limit-1))
	return nil
}
