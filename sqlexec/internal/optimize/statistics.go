package optimize

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// This file has the only rules that do I/O.

// countFromMetadata answers count(*) over a whole table, if its metadata gives that exactly.
func countFromMetadata(ctx context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		if len(n.Keys) > 0 || len(n.Calls) != 1 || n.Calls[0].Func.Name != "count" || logical.Operands(n.Calls...) != nil {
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

// sameRows skips the operators that neither add nor drop a row.
func sameRows(n logical.Node) logical.Node {
	switch n.(type) {
	case *logical.Extend, *logical.Sort:
		return sameRows(*logical.Inputs(n)[0])
	}
	return n
}

// readStatistics reads those of each table, if there is a join to steer. They steer nothing else, so
// a failure is left for the scan to report.
func readStatistics(ctx context.Context, p *logical.Plan) {
	wanted := p.Explained
	each(p, func(*logical.Join) { wanted = true })
	each(p, func(n *logical.Scan) {
		if wanted && n.Table.Stats == nil {
			stats, _ := table.Estimate(ctx, n.Table.Snapshot)
			n.Table.Stats = &stats
		}
	})
}

func recordEstimates(_ context.Context, p *logical.Plan) {
	wanted := p.Explained
	each(p, func(n *logical.Scan) { wanted = wanted || n.Table.Stats != nil })
	if e := newEstimator(p); wanted {
		each(p, func(n logical.Node) { e.rows(n) })
		p.Rows = e.known
	}
}
