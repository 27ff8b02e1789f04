package optimize

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// This file has all the I/O of the rules.

// countFromMetadata answers count(*) over a whole table, if its metadata gives that exactly.
func countFromMetadata(ctx context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		if len(n.Keys) > 0 || len(n.Calls) != 1 || !countsRows(n.Calls[0]) {
			return n
		}
		scan, ok := sameRows(n.Input).(*logical.Scan)
		if !ok || len(scan.Filters) > 0 {
			return n
		}
		count, err := scan.Table.Snapshot.Count(ctx)
		if p.Fail(err); !count.OK {
			return n
		}
		return &logical.Values{Defines: n.Defines, Rows: &page.Page{Len: 1, Blocks: []*page.Block{page.BlockOf(page.Of(page.BigInt), page.IntValue(count.Value))}}}
	})
}

func countsRows(c logical.Call) bool { return c.Func.Name == "count" && logical.Operands(c) == nil }

// sameRows skips the operators that neither add nor drop a row.
func sameRows(n logical.Node) logical.Node {
	switch n.(type) {
	case *logical.Extend, *logical.Sort:
		return sameRows(*logical.Inputs(n)[0])
	}
	return n
}

// readStatistics reads those of each table, if there is a join to steer.
func readStatistics(ctx context.Context, p *logical.Plan) {
	wanted := p.Explained
	each(p, func(*logical.Join) { wanted = true })
	each(p, func(n *logical.Scan) {
		if wanted {
			statsOf(ctx, n.Table)
		}
	})
}

// statsOf leaves a failure for the scan to report, since statistics only steer.
func statsOf(ctx context.Context, t *logical.Table) *table.Stats {
	if t.Stats == nil {
		stats, _ := table.Estimate(ctx, t.Snapshot)
		t.Stats = &stats
	}
	return t.Stats
}

func recordEstimates(_ context.Context, p *logical.Plan) {
	wanted := p.Explained
	each(p, func(n *logical.Scan) { wanted = wanted || n.Table.Stats != nil })
	if e := newEstimator(p); wanted {
		each(p, func(n logical.Node) { e.rows(n) })
		p.Rows = e.known
	}
}
