package exec

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// mostLevels bounds how often rows are dealt again. It allows for 64^5 times what fits in memory.
const mostLevels = 5

// A grouping is one round of an aggregation. Each worker fills a table of its own, and deals by hash
// the rows for which that has no room. Each way is then a grouping of the next level: it takes in
// its part of every table, and its rows. Only rows go to disk, so accumulators need no encoding.
type grouping struct {
	*aggregation
	level    int
	first    intake // of a new table
	partials []*groups

	overflowing sync.Mutex
	overflow    []*deal // by feed; nil until it has rows

	members  [][][]int32 // by partial and way, the groups to merge
	unmerged atomic.Int32
}

func (a *aggregation) newGrouping(level int) *grouping {
	g := &grouping{aggregation: a, level: level, overflow: make([]*deal, len(a.feeds))}
	switch {
	case len(a.keys) == 0 || level > mostLevels:
		g.first = unbounded
	case !a.mergeable:
		g.first = closed
	}
	return g
}

// sinks returns a function that makes a sink for each worker, out of the tables that exist or new ones.
func (g *grouping) sinks(feed int) func() sink {
	taken := 0
	return func() sink {
		if taken++; taken > len(g.partials) {
			g.partials = append(g.partials, g.newGroups())
		}
		t, columns := g.partials[taken-1], g.feeds[feed].columns
		var view page.Page
		return func(ctx context.Context, piece int, p *page.Page) error {
			if feed == 0 {
				p = pick(&view, p, columns)
			}
			return t.add(ctx, feed, piece, p)
		}
	}
}

func (g *grouping) newDealer(feed int) *dealer {
	g.overflowing.Lock()
	defer g.overflowing.Unlock()
	if g.overflow[feed] == nil {
		g.overflow[feed] = g.dealByHash(g.feeds[feed].types, firstColumns(len(g.keys)), g.level)
	}
	return g.overflow[feed].newDealer()
}

func (g *grouping) deals() []*deal {
	return slices.DeleteFunc(slices.Clone(g.overflow), func(d *deal) bool { return d == nil })
}

func (g *grouping) finishDeals(ctx context.Context) error {
	deals := g.deals()
	if len(deals) == 1 && !g.mergeable && g.level == 0 {
		deals[0].keepFewTogether()
	}
	for _, d := range deals {
		if err := d.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// finish returns the jobs that yield the groups.
func (g *grouping) finish(ctx context.Context) ([]job, error) {
	if err := g.finishDeals(ctx); err != nil {
		return nil, err
	}
	if len(g.partials) == 0 {
		g.partials = append(g.partials, g.newGroups())
	}
	if err := g.mergeFew(ctx); err != nil {
		return nil, err
	}
	if only := g.partials[0]; len(g.partials) == 1 && !only.shared {
		g.partials = nil // no row of its groups has gone elsewhere
		return append([]job{only.results}, g.wayJobs()...), nil
	}
	g.members = make([][][]int32, len(g.partials))
	err := g.spread(ctx, len(g.partials), func(ctx context.Context, i int) (err error) {
		g.members[i], err = g.route(ctx, g.partials[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return g.wayJobs(), nil
}

// mergeFew makes one table of all, if they are too small to share out.
func (g *grouping) mergeFew(ctx context.Context) error {
	total := 0
	for _, t := range g.partials {
		total += t.count()
	}
	if total >= fewRows || len(g.deals()) > 0 {
		return nil
	}
	for _, t := range g.partials[1:] {
		if err := g.partials[0].merge(ctx, t, page.AllRows(nil, t.count())); err != nil {
			return err
		}
		t.memory.Close()
	}
	g.partials = []*groups{g.partials[0]}
	return nil
}

// route lists the groups of t in each way.
func (g *grouping) route(ctx context.Context, t *groups) ([][]int32, error) {
	r, routes := keys.Router{Ways: g.hashWays(), Level: g.level}, make([]uint8, t.count())
	for from := 0; from < len(routes); from += page.BatchRows {
		if err := env.Proceed(ctx); err != nil {
			return nil, err
		}
		to := min(from+page.BatchRows, len(routes))
		r.Route((&page.Page{Blocks: t.table.Keys}).Slice(from, to).Blocks, routes[from:to])
	}
	grouped, members, from := make([]int32, len(routes)), make([][]int32, r.Ways), int32(0)
	for way, end := range groupByWay(grouped, page.AllRows(nil, len(routes)), routes)[:r.Ways] {
		members[way], from = grouped[from:end], end
	}
	return members, nil
}

func (g *grouping) wayJobs() (jobs []job) {
	deals := g.deals()
	if len(deals) == 0 && g.members == nil {
		return nil
	}
	dealt := 0
	for _, d := range deals {
		dealt += d.rows()
	}
	for way := range g.hashWays() {
		rows, need := 0, int64(0)
		for _, d := range deals {
			rows, need = rows+d.ways[way].rows, need+3*d.ways[way].need(keys.IndexBytesPerRow)
		}
		if rows == 0 && !slices.ContainsFunc(g.members, func(members [][]int32) bool { return len(members[way]) > 0 }) {
			continue
		}
		jobs = append(jobs, func(ctx context.Context) (outcome, error) {
			next := g.newGrouping(g.level + 1)
			if !g.mergeable && (need <= g.share() || !divides(rows, dealt)) {
				next.first = unbounded
			}
			then, err := next.takeWay(ctx, g, way)
			return outcome{then: then}, err
		})
	}
	g.unmerged.Store(int32(len(jobs)))
	return jobs
}

func (g *grouping) takeWay(ctx context.Context, from *grouping, way int) ([]job, error) {
	t := g.newGroups()
	g.partials = []*groups{t}
	for i, members := range from.members {
		if err := t.merge(ctx, from.partials[i], members[way]); err != nil {
			return nil, err
		}
	}
	if from.unmerged.Add(-1) == 0 {
		from.release()
	}
	for feed, d := range from.overflow {
		if d == nil {
			continue
		}
		if err := forEach(ctx, cut(d.ways[way].all(consume)), func(p *page.Page) error { return t.add(ctx, feed, 0, p) }); err != nil {
			return nil, err
		}
	}
	return g.finish(ctx)
}

func (g *grouping) release() {
	for _, t := range g.partials {
		t.memory.Close()
	}
	g.partials, g.members = nil, nil
}
