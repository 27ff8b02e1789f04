package exec

import (
	"context"

	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

func sortKeys(keys []plan.SortKey) []order.Key {
	converted := make([]order.Key, len(keys))
	for i, key := range keys {
		converted[i] = order.Key(key)
	}
	return converted
}

func (q *query) sort(n *plan.Sort, input flow) flow {
	m := q.newMemory()
	return flowOf(func(ctx context.Context) (supply, error) {
		rows, err := q.collect(ctx, input, n.Types(), m, order.BytesPerRow)
		if err != nil {
			return nil, err
		}
		sorted, err := order.Sort(ctx, sortKeys(n.Keys), rows.Blocks, rows.Len)
		return supplyRows(rows, sorted), err
	}).thenFree(m)
}
