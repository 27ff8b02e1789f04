package exec

import (
	"context"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

const (
	// A range of this many rows sorts within the processor's caches.
	rangeRows = 16 * page.BatchRows
	// Another round of dealing pays for itself from this many rows.
	mostRangeRows   = 1 << 20
	samplesPerRange = 16
)

// A sorting deals rows into ranges, by bounds from a sample, until each is small enough for one
// worker to sort in memory. No merging is left to do. Rows that tie keep their order.
type sorting struct {
	*keeper
	keys   []order.Key
	spaces *pool[*sortSpace]
}

func newSorting(k *keeper, keys []order.Key) *sorting {
	return &sorting{k, keys, newPool(k, func() *sortSpace { return new(sortSpace) })}
}

// sort leaves out the first skip rows.
func (c *compiler) sort(n *plan.Sort, skip int64) flow {
	if n.Limit == 0 {
		return flowOf(func(context.Context) (supply, error) { return nothing(), nil })
	}
	input, s := c.compile(n.Input, false), newSorting(c.newKeeper(n, "a sort"), n.Keys)
	if n.Limit != plan.None {
		return c.topN(n, input, s, skip)
	}
	return flowOfJobs(func(ctx context.Context) ([]job, error) {
		rows, err := s.collect(ctx, input, n.Types())
		if err != nil {
			return nil, err
		}
		return s.jobs(ctx, rows, skip, math.MaxInt64, 2*rangeRows)
	}).thenFree(s.keeper)
}

// jobs yield the sorted rows from up to to. They sort no more than most at once.
func (s *sorting) jobs(ctx context.Context, rows *spool, from, to int64, most int) ([]job, error) {
	need := rows.need(order.BytesPerRow)
	switch from, to = max(from, 0), min(to, int64(rows.rows)); {
	case from >= to:
		rows.drop()
		return nil, nil
	case rows.rows == 1 || rows.rows <= most && need <= s.share():
		return []job{func(ctx context.Context) (outcome, error) { return s.inMemory(ctx, rows, from, to) }}, nil
	}
	d, err := s.dealRanges(ctx, rows, int(min(max(int64(rows.rows/rangeRows), 4*need/(s.share()+1)), order.MostRanges)))
	if err != nil {
		return nil, err
	}
	var jobs []job
	for way, part := range d.ways {
		first, end := from, to
		switch from, to = from-int64(part.rows), to-int64(part.rows); {
		case end <= 0 || first >= int64(part.rows) || part.rows == 0:
			part.drop()
		case order.IsTie(way):
			jobs = append(jobs, yielding(stretch(cut(part.all(consume)), max(first, 0), end-max(first, 0))))
		default:
			jobs = append(jobs, func(ctx context.Context) (outcome, error) {
				then, err := s.jobs(ctx, part, first, end, mostRangeRows)
				return outcome{then: then}, err
			})
		}
	}
	return jobs, nil
}

func (s *sorting) dealRanges(ctx context.Context, rows *spool, n int) (*deal, error) {
	columns := make([]int, len(s.keys))
	for i, key := range s.keys {
		columns[i] = key.Column
	}
	sample, err := rows.sample(ctx, columns, max(n, 8)*samplesPerRange, s.share()/4)
	if err != nil {
		return nil, err
	}
	ranges, err := order.NewRanges(ctx, s.keys, sample, n)
	if err != nil {
		return nil, err
	}
	d := s.newDeal(rows.types, ranges.Ways(), func() router { return ranges.Router() })
	return d, d.all(ctx, rows.flow(consume))
}

func (s *sorting) inMemory(ctx context.Context, rows *spool, from, to int64) (outcome, error) {
	m, space := s.account(), s.spaces.take()
	m.Overdraw(max(rows.need(order.BytesPerRow), space.Size()))
	p, err := space.load(ctx, rows)
	if err != nil {
		return outcome{}, err
	}
	sorted, err := space.Sort(ctx, s.keys, p.Blocks, p.Len)
	if err != nil {
		return outcome{}, err
	}
	if !s.spaces.wouldKeep(space) {
		space = new(sortSpace)
	}
	m.Overdraw(p.SizeWithDictionaries() + max(space.Sorter.Size(), 4*int64(p.Len)))
	return outcome{rows: reordered(p, sorted[from:to]), memory: m, recycle: func() { s.spaces.give(space) }}, nil
}
