package exec

import (
	"context"

	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

func (c *compiler) sort(n *plan.Sort) flow {
	switch {
	case n.Limit == 0:
		return flowOf(func(context.Context) (supply, error) { return nothing(), nil })
	case n.Limit != plan.None:
		return c.topN(n)
	}
	input, m := c.compile(n.Input, false), c.account("a sort")
	return flowOf(func(ctx context.Context) (supply, error) {
		rows, err := c.collect(ctx, input, n.Types(), m, order.BytesPerRow)
		if err != nil {
			return nil, err
		}
		sorted, err := order.Sort(ctx, n.Keys, rows.Blocks, rows.Len)
		return supplyRows(rows, sorted), err
	}).thenFree(m)
}
