package optimize

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// maxSoughtExtremes bounds the scans that take the place of one.
const maxSoughtExtremes = 6

// seekExtremes computes min and max over a scan as the first row of a sort, whose best value so far
// skips the files and row groups that cannot beat it. Statistics only skip, so the answer is a row's.
func seekExtremes(ctx context.Context, p *logical.Plan) {
	bottomUp(p, func(n *logical.Aggregate) logical.Node {
		scan, ok := n.Input.(*logical.Scan)
		switch {
		case !ok || len(n.Keys) > 0:
			return n
		case len(n.Calls) == 1 && isExtreme(p.Builder, n.Calls[0]):
			return sought(n)
		case len(scan.Filters) > 0:
			return n
		}
		// Several scans are worth it only if each can skip, and no other reads that column anyway.
		read := logical.Operands(slices.DeleteFunc(slices.Clone(n.Calls), func(c logical.Call) bool { return isExtreme(p.Builder, c) })...)
		var apart, rest []int
		for i, c := range n.Calls {
			if isExtreme(p.Builder, c) && !slices.Contains(read, c.Args[0]) &&
				!statsOf(ctx, scan.Table).Columns[scan.Columns[slices.Index(scan.Defines, c.Args[0])].Name].Min.IsNull() {
				apart = append(apart, i)
			} else {
				rest = append(rest, i)
			}
		}
		if len(apart) == 0 || len(apart) > maxSoughtExtremes {
			return n
		}
		all := logical.OneRow()
		for _, i := range apart {
			all = logical.Joined(logical.Inner, all, sought(overOwnScan(p.Builder, n, scan, i)))
		}
		if len(rest) > 0 {
			all = logical.Joined(logical.Inner, all, overOwnScan(p.Builder, n, scan, rest...))
		}
		return all
	})
}

// overOwnScan computes some calls of n from a copy of its scan.
func overOwnScan(b *logical.Builder, n *logical.Aggregate, scan *logical.Scan, calls ...int) *logical.Aggregate {
	own := &logical.Scan{Table: scan.Table, Columns: scan.Columns, Defines: b.Copies(scan.Defines)}
	return &logical.Aggregate{Input: own, Defines: lists.Pick(n.Defines, calls), Calls: lists.Map(calls, func(i int) logical.Call {
		return n.Calls[i].Renumbered(func(id int) int { return own.Defines[slices.Index(scan.Defines, id)] })
	})}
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
