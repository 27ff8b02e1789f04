package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// An aggregation is what all the tables of one Aggregate have in common.
type aggregation struct {
	*keeper
	keys   []*page.Type
	calls  []plan.AggregateCall
	feeds  []feed
	tables tablePool
	// mergeable says that workers may each aggregate some rows of a group. Otherwise one worker gets
	// all of a group's rows, in their order.
	mergeable bool
	// trustedGroups is how far a first table grows before its hits are judged.
	trustedGroups int
}

// A feed is one kind of row that an aggregation takes: the keys, and then what some of its calls need.
type feed struct {
	columns []int // of the input
	types   []*page.Type
	calls   []fedCall
}

type fedCall struct {
	number  int
	columns []int // of the feed: the arguments, and then those of ORDER BY
	filter  int
}

// A dedupe finds the distinct arguments of some calls in each group, as an aggregation of its own.
// So they too are shared between workers, and spill.
type dedupe struct {
	*grouping
	columns []int
	filter  int
	feed    int // that takes its rows
}

func (c *compiler) newAggregation(n plan.Node, keys []*page.Type) *aggregation {
	k := c.newKeeper(n, "an aggregation")
	return &aggregation{keeper: k, keys: keys, tables: newTablePool(k, keys), mergeable: true, trustedGroups: nearGroups}
}

// newDistinct returns an aggregation without calls, whose keys are all the columns of its one feed.
func (c *compiler) newDistinct(n *plan.Aggregate, columns []int) *aggregation {
	a := c.newAggregation(n, pickFrom(n.Input.Types(), columns))
	a.feeds = []feed{{columns: columns, types: a.keys}}
	return a
}

func (c *compiler) aggregate(n *plan.Aggregate, input flow) flow {
	a := c.newAggregation(n, n.Types()[:len(n.Keys)])
	a.calls = slices.Clone(n.Calls)
	if n.EstimatedRows <= 1.25*cachedGroups {
		a.trustedGroups = max(nearGroups, int(n.EstimatedRows))
	}
	a.mergeable = !slices.ContainsFunc(n.Calls, func(call plan.AggregateCall) bool { return !call.Func.Merges() || len(call.OrderBy) > 0 })
	dedupes := c.planFeeds(n, a)
	return flowOfJobs(func(ctx context.Context) ([]job, error) {
		g := a.newGrouping(0)
		if err := g.fill(ctx, input, dedupes); err != nil {
			return nil, err
		}
		if err := g.addKeys(ctx, n.Always); err != nil {
			return nil, err
		}
		return g.finish(ctx)
	}).thenFree(a.keeper)
}

// planFeeds gives a the feed of the input's rows, one for each dedupe, and last one of bare keys.
func (c *compiler) planFeeds(n *plan.Aggregate, a *aggregation) (dedupes []dedupe) {
	a.feeds = []feed{{columns: slices.Clone(n.Keys)}}
	for i, call := range n.Calls {
		if !a.mergeable || !call.Distinct || len(call.Args) == 0 {
			a.calls[i] = a.feeds[0].take(i, call)
			continue
		}
		columns := slices.Concat(n.Keys, call.Args)
		at := slices.IndexFunc(dedupes, func(d dedupe) bool { return d.filter == call.Filter && slices.Equal(d.columns, columns) })
		if at < 0 {
			d := dedupe{c.newDistinct(n, columns).newGrouping(0), columns, call.Filter, len(a.feeds)}
			at, dedupes, a.feeds = len(dedupes), append(dedupes, d), append(a.feeds, feed{types: d.keys})
		}
		f := &a.feeds[dedupes[at].feed]
		f.calls = append(f.calls, fedCall{i, firstColumns(len(columns))[len(n.Keys):], plan.None})
		a.calls[i] = plan.AggregateCall{Func: call.Func}
	}
	a.feeds[0].types = pickFrom(n.Input.Types(), a.feeds[0].columns)
	a.feeds = append(a.feeds, feed{types: a.keys})
	return dedupes
}

// take adds a call to f, and returns it with its ORDER BY as its accumulator will see it.
func (f *feed) take(number int, call plan.AggregateCall) plan.AggregateCall {
	fed := fedCall{number: number, filter: plan.None}
	for _, c := range call.Args {
		fed.columns = append(fed.columns, place(&f.columns, c))
	}
	call.OrderBy = slices.Clone(call.OrderBy)
	for i, key := range call.OrderBy {
		call.OrderBy[i].Column, fed.columns = len(fed.columns), append(fed.columns, place(&f.columns, key.Column))
	}
	if call.Filter != plan.None {
		fed.filter = place(&f.columns, call.Filter)
	}
	f.calls = append(f.calls, fed)
	return call
}

// fill takes in all of the input.
func (g *grouping) fill(ctx context.Context, input flow, dedupes []dedupe) error {
	if !g.mergeable && len(g.keys) == 0 {
		take := g.sinks(0)()
		return g.each(ctx, input, func(p *page.Page) error { return take(ctx, 0, p) })
	}
	var newSinks []func() sink
	// An unfiltered dedupe brings every group by itself.
	if len(g.feeds[0].calls) > 0 || !slices.ContainsFunc(dedupes, func(d dedupe) bool { return d.filter == plan.None }) {
		newSinks = append(newSinks, g.sinks(0))
	}
	for _, d := range dedupes {
		newSink := d.sinks(0)
		newSinks = append(newSinks, func() sink { return whereTrue(d.filter, newSink()) })
	}
	if err := g.drain(ctx, input, func() sink { return toAll(newSinks) }); err != nil {
		return err
	}
	for _, d := range dedupes {
		if err := g.drain(ctx, flowOfJobs(d.finish).thenFree(d.keeper), g.sinks(d.feed)); err != nil {
			return err
		}
	}
	return nil
}

func toAll(newSinks []func() sink) sink {
	sinks := make([]sink, len(newSinks))
	for i, newSink := range newSinks {
		sinks[i] = newSink()
	}
	return func(ctx context.Context, piece int, p *page.Page) error {
		for _, take := range sinks {
			if err := take(ctx, piece, p); err != nil {
				return err
			}
		}
		return nil
	}
}

// whereTrue passes on the rows in which a column, unless it is None, is true.
func whereTrue(column int, take sink) sink {
	if column == plan.None {
		return take
	}
	var (
		rows []int32
		kept page.Page
	)
	return func(ctx context.Context, piece int, p *page.Page) error {
		if rows = trueRows(rows, p.Blocks[column]); len(rows) == 0 {
			return nil
		}
		return take(ctx, piece, selected(&kept, p, rows))
	}
}

func trueRows(rows []int32, b *page.Block) []int32 {
	rows = rows[:0]
	for row := range b.Len {
		if values, at := b.At(row); values.Bools[at] && (values.Nulls == nil || !values.Nulls[at]) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// addKeys makes sure that some groups exist.
func (g *grouping) addKeys(ctx context.Context, keys [][]page.Value) error {
	if len(keys) == 0 {
		return nil
	}
	var p page.Page
	for _, t := range g.keys {
		p.Blocks = append(p.Blocks, page.NewBlock(t))
	}
	for _, key := range keys {
		p.AppendRow(key...)
	}
	return g.sinks(len(g.feeds)-1)()(ctx, 0, &p)
}

// firstDistinct is DISTINCT under a limit: it yields each key as soon as it is met, while they fit in memory.
func (c *compiler) firstDistinct(n *plan.Aggregate, input flow) flow {
	g := c.newDistinct(n, n.Keys).newGrouping(1)
	met := flowOf(func(context.Context) (supply, error) {
		r, take := c.read(input, true), g.sinks(0)()
		seen := g.partials[0].table
		return &serial{stop: r.close, read: func(ctx context.Context) (*page.Page, error) {
			return mapped(r.next, func(p *page.Page) (*page.Page, error) {
				had := seen.Len()
				err := take(ctx, 0, p)
				return (&page.Page{Blocks: seen.Keys}).Slice(had, seen.Len()), err
			})(ctx)
		}}, nil
	})
	return append(met, flowOfJobs(func(ctx context.Context) ([]job, error) {
		if err := g.finishDeals(ctx); err != nil {
			return nil, err
		}
		g.release()
		return g.wayJobs(), nil
	})...).thenFree(g.keeper)
}
