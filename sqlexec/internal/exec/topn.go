package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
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
	memory *memory

	candidates []int32
	incoming   page.Page
	piece      *page.Block
}

func (c *compiler) topN(n *plan.Sort) flow {
	keys, types := sortKeys(n.Keys), append(slices.Clone(n.Types()), page.Of(page.BigInt))
	shared := &cutoff{key: keys[0]}
	if scan, column := origin(n.Input, keys[0].Column); scan != nil {
		c.scanOf(scan).cutoff, c.scanOf(scan).cutoffColumn = shared, column
	}
	input, m := c.compile(n.Input, false), c.newMemory()
	return flowOf(func(ctx context.Context) (supply, error) {
		var workers []*best
		err := c.drain(ctx, input, func() sink {
			b := &best{store: newStore(types), keys: keys, limit: n.Limit, cutoff: shared, memory: c.newMemory()}
			workers = append(workers, b)
			return func(piece int, p *page.Page) error { return b.offer(ctx, piece, p) }
		})
		if err != nil {
			return nil, err
		}
		all := newStore(types)
		for _, b := range workers {
			if err := all.add(&b.rows); err != nil {
				return nil, err
			}
			b.memory.release()
		}
		if err := m.hold(all.size() + order.BytesPerRow*int64(all.rows.Len)); err != nil {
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
	if err := b.memory.hold(b.size() + order.BytesPerRow*int64(b.rows.Len)); err != nil {
		return err
	}
	if surplus := int64(b.rows.Len) - b.limit; surplus < max(b.limit/2, minSurplus) {
		return nil
	}
	return b.trim(ctx)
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

// origin returns the scan and column that an output column of n comes from, if a row dropped there
// drops only rows with that same value here.
func origin(n plan.Node, column int) (*plan.Scan, int) {
	switch n := n.(type) {
	case *plan.Scan:
		return n, n.Output[column]
	case *plan.Filter:
		return origin(n.Input, column)
	case *plan.Project:
		if e := n.Exprs[column]; e.Op == expr.OpColumn {
			return origin(n.Input, e.Index)
		}
	case *plan.Join:
		if from := n.Output[column]; from < len(n.Left.Types()) && !yieldsFromTable(n.Kind) {
			return origin(n.Left, from)
		}
	}
	return nil, 0
}
