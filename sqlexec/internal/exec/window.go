package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// loneWays is how many ways, when rows are dealt again, are each for one partition alone.
const loneWays = 16

// A windowing deals rows by their partitions, so that each way can be worked out by itself.
type windowing struct {
	*keeper
	node    *plan.Window
	sorting *sorting  // of a partition that is too large to hold
	tables  tablePool // of partitions
	spaces  *pool[*windowSpace]
}

func (c *compiler) window(n *plan.Window, input flow) flow {
	k := c.newKeeper(n, "a window function")
	w := &windowing{
		keeper: k, node: n, sorting: newSorting(k, n.OrderBy), tables: newTablePool(k, pickFrom(n.Input.Types(), n.PartitionBy)),
		spaces: newPool(k, func() *windowSpace { return new(windowSpace) }),
	}
	return flowOfJobs(func(ctx context.Context) ([]job, error) {
		d := w.newDeal(n.Input.Types(), 1, nil)
		if len(n.PartitionBy) > 0 {
			d = w.dealByHash(n.Input.Types(), n.PartitionBy, 0)
		}
		w.thin(d)
		err := w.drain(ctx, input, func() sink { return d.newDealer().add })
		if d.keepFewTogether(); err == nil {
			err = d.finish(ctx)
		}
		if len(n.PartitionBy) == 0 {
			return w.jobs(d, 0, 1), err
		}
		return w.jobs(d, 0, 0), err
	}).thenFree(w.keeper)
}

func (w *windowing) thin(d *deal) {
	if thins(w.node) {
		d.newSieve = w.contenderSieve
	}
}

// jobs work out the ways of a deal, of which the first few each hold one partition.
func (w *windowing) jobs(d *deal, level, lone int) (jobs []job) {
	for way, rows := range d.ways {
		if rows.rows == 0 {
			continue
		}
		jobs = append(jobs, func(ctx context.Context) (outcome, error) {
			switch {
			case rows.rows == 1 || w.need(rows) <= w.share() && rows.rows <= mostRangeRows:
				return w.inMemory(ctx, rows)
			case way < lone:
				return w.inSlices(ctx, rows)
			}
			next, err := w.dealAgain(ctx, rows, level+1)
			if err != nil {
				return outcome{}, err
			}
			return outcome{then: w.jobs(next, level+1, loneWays)}, nil
		})
	}
	return jobs
}

func (w *windowing) need(rows *spool) int64 {
	return rows.need(windowBytesPerRow + 16*int64(len(w.node.Calls)))
}

// dealAgain gives a few sampled partitions, which are likely to be the largest, a way each.
func (w *windowing) dealAgain(ctx context.Context, rows *spool, level int) (*deal, error) {
	columns := w.node.PartitionBy
	sample, err := rows.sample(ctx, columns, loneWays, w.share()/4)
	if err != nil {
		return nil, err
	}
	lone := keys.New(pickFrom(rows.types, columns)...)
	lone.Insert(pickFrom(sample, columns))
	d := w.newDeal(rows.types, w.hashWays(), func() router {
		finder, byHash := lone.Finder(), hashRouter(columns, w.hashWays()-loneWays, level)
		return func(blocks []*page.Block, ways []uint8) {
			byHash(blocks, ways)
			for row, id := range finder.Find(pickFrom(blocks, columns)) {
				if ways[row] += loneWays; id != keys.Absent && id < loneWays {
					ways[row] = uint8(id)
				}
			}
		}
	})
	w.thin(d)
	return d, d.all(ctx, rows.flow(consume))
}

func (w *windowing) inMemory(ctx context.Context, rows *spool) (_ outcome, err error) {
	held := &windowed{windowing: w, windowSpace: w.spaces.take(), memory: w.account()}
	held.memory.Overdraw(max(w.need(rows), held.Size()))
	if held.rows, err = held.load(ctx, rows); err != nil {
		return outcome{}, err
	}
	if err := held.arrange(ctx); err != nil {
		return outcome{}, err
	}
	for _, call := range w.node.Calls {
		b, err := held.evaluate(ctx, call)
		if err != nil {
			return outcome{}, err
		}
		held.rows.Blocks = append(held.rows.Blocks, b)
	}
	held.memory.Overdraw(held.rows.SizeWithDictionaries())
	w.spaces.give(held.windowSpace)
	return outcome{rows: sliced(held.rows, 0, held.rows.Len), memory: held.memory}, nil
}
