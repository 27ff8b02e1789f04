package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// maxSoughtExtremes bounds the scans that take the place of one.
const maxSoughtExtremes = 4

// seekExtremes computes min and max over a scan as the first row of a sort, whose best value so far
// skips the files and row groups that cannot beat it. Statistics only skip, so the answer is a row's.
func seekExtremes(ctx context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		scan, ok := n.Input.(*logical.Scan)
		if !ok || len(n.Keys) > 0 || len(n.Calls) > maxSoughtExtremes {
			return n
		}
		if len(n.Calls) == 1 && isExtreme(p.Builder, n.Calls[0]) {
			return sought(n)
		}
		if len(scan.Filters) > 0 || !slices.ContainsFunc(n.Calls, func(c logical.Call) bool { return isExtreme(p.Builder, c) }) {
			return n
		}
		// Several scans are worth it only if each can skip.
		for _, c := range n.Calls {
			if !isExtreme(p.Builder, c) && !countsRows(c) {
				return n
			}
		}
		for _, id := range logical.Operands(n.Calls...) {
			if statsOf(ctx, scan.Table).Columns[scan.Columns[slices.Index(scan.Defines, id)].Name].Min.IsNull() {
				return n
			}
		}
		all := logical.OneRow()
		for i, c := range n.Calls {
			own := &logical.Scan{Table: scan.Table, Columns: scan.Columns, Defines: p.Copies(scan.Defines)}
			c = c.Renumbered(func(id int) int { return own.Defines[slices.Index(scan.Defines, id)] })
			one := &logical.Aggregate{Input: own, Calls: []logical.Call{c}, Defines: n.Defines[i : i+1]}
			if !countsRows(c) {
				one = sought(one)
			}
			all = logical.Joined(logical.Inner, all, one)
		}
		return all
	})
}

// isExtreme leaves out floats, since max and a sort differ on NaN.
func isExtreme(b *logical.Builder, c logical.Call) bool {
	if c.Func.Name != "min" && c.Func.Name != "max" || len(logical.Operands(c)) != 1 {
		return false
	}
	t := b.Ref(c.Args[0]).Type
	return hasOneForm(t) || t.Kind == page.TimestampTZ
}

func sought(n *logical.Aggregate) *logical.Aggregate {
	key := order.Key{Column: n.Calls[0].Args[0], Descending: n.Calls[0].Func.Name == "max"}
	n.Input = &logical.Limit{Input: &logical.Sort{Input: n.Input, Keys: []order.Key{key}, AnyTie: true}, Count: 1}
	return n
}
