package exec

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

const (
	// A join gives a scan's domain this many keys one by one, and any more as their range.
	maxListedKeys = 4096
	// With up to this many keys, the scan also tests each row before it decodes the rest of it.
	maxTestedKeys = 1 << 18
	// It stops doing so if it finds, after this many rows, that most pass.
	trialRows = 16 * page.BatchRows
)

// A narrowing is what the operators above a scan let it skip.
type narrowing struct {
	domain       domain.Domain
	filters      []table.Filter
	cutoff       *cutoff
	cutoffColumn page.Field
}

// narrow tells the scans below a join's left side, which have not started, of the right side's keys.
func (c *compiler) narrow(ctx context.Context, j *hashJoin) (err error) {
	if keepsUnmatchedLeft(j.Kind) {
		return nil
	}
	for _, bound := range j.Bounds {
		c.origins(j.Left, bound.Left, false, func(n *narrowing, column page.Field) {
			low, high := extremes(j.right[bound.Right])
			if bound.Below {
				high = page.Value{}
			} else {
				low = page.Value{}
			}
			n.domain = n.domain.Intersect(domain.Of(domain.Column(column.Name), domain.Ranges(domain.Range{Low: low, High: high})))
		})
	}
	for k, key := range j.Keys {
		c.origins(j.Left, key.Left, false, func(n *narrowing, column page.Field) {
			values := j.keys[k]
			if j.index.Distinct <= maxTestedKeys && err == nil {
				var members *keys.Index
				if members, err = j.indexOf(ctx, k); err != nil {
					return
				}
				if n.filters = append(n.filters, memberFilter(column, members)); members.Distinct <= maxListedKeys {
					values = new(page.Block)
					values.Select(j.keys[k], members.IDs())
				}
			}
			set := valuesOf(values)
			if !key.NotDistinct {
				set = set.WithNull(false).WithNaN(false)
			}
			n.domain = n.domain.Intersect(domain.Of(domain.Column(column.Name), set))
		})
	}
	return err
}

// indexOf returns an index of one of the join's keys.
func (j *hashJoin) indexOf(ctx context.Context, k int) (*keys.Index, error) {
	if len(j.Keys) == 1 {
		return j.index, nil
	}
	return keys.NewIndex(ctx, j.keys[k:k+1], false, nil)
}

// memberFilter keeps at least the rows whose column is in members.
func memberFilter(column page.Field, members *keys.Index) table.Filter {
	return table.Filter{Columns: []page.Field{column}, Safe: true, New: func(context.Context) table.Keep {
		finder, tested, passed := members.Finder(), 0, 0
		return func(p *page.Page, rows []int32) ([]int32, error) {
			if tested > trialRows && passed > tested/2 {
				return rows, nil
			}
			kept := finder.Sift(p.Blocks[0], rows)
			tested, passed = tested+len(rows), passed+len(kept)
			return kept, nil
		}
	}}
}

// valuesOf returns a set that holds at least the rows of a flat block.
func valuesOf(b *page.Block) domain.Set {
	if b.Len <= maxListedKeys {
		values := make([]page.Value, b.Len)
		for row := range values {
			values[row] = b.Value(row)
		}
		return domain.Points(values...)
	}
	low, high := extremes(b)
	return domain.Ranges(domain.Range{Low: low, High: high}).WithNull(b.MayHaveNulls()).WithNaN(b.Type.Storage() == page.StoreFloat)
}

// extremes passes over NULL and NaN, and returns NULLs if there is nothing else.
func extremes(b *page.Block) (low, high page.Value) {
	if b.Shape == page.Flat && b.Len > 0 && b.Nulls == nil && b.Type.Storage() == page.StoreInt {
		return page.IntValue(slices.Min(b.Ints)), page.IntValue(slices.Max(b.Ints))
	}
	least, greatest := -1, -1
	for row := range b.Len {
		switch {
		case hasNull(b, row, true):
		case least < 0:
			least, greatest = row, row
		case page.Compare(b, row, b, least) < 0:
			least = row
		case page.Compare(b, row, b, greatest) > 0:
			greatest = row
		}
	}
	if least < 0 {
		return low, high
	}
	return b.Value(least), b.Value(greatest)
}

// origins visits the scanned columns that an output column of node comes from, where dropping the
// scanned rows that hold a value drops only output rows that hold it, and changes no other.
// With streaming set, it leaves out the scans that end before node yields a row.
func (c *compiler) origins(node plan.Node, column int, streaming bool, visit func(*narrowing, page.Field)) {
	follow := func(input plan.Node, column int) { c.origins(input, column, streaming, visit) }
	switch n := node.(type) {
	case *plan.Scan:
		if field := n.Columns[n.Output[column]]; !field.Type.IsNested() {
			visit(c.scans[n], field)
		}
	case *plan.Filter:
		follow(n.Input, column)
	case *plan.Project:
		if e := n.Exprs[column].WithoutWidening(); e.Op == expr.OpColumn {
			follow(n.Input, e.Index)
		}
	case *plan.Unnest:
		if column < len(n.Keep) {
			follow(n.Input, n.Keep[column])
		}
	case *plan.Aggregate:
		if !streaming && column < len(n.Keys) && len(n.Always) == 0 {
			follow(n.Input, n.Keys[column])
		}
	case *plan.Window:
		if !streaming && slices.Contains(n.PartitionBy, column) {
			follow(n.Input, column)
		}
	case *plan.Union:
		for _, branch := range n.Branches {
			follow(branch, column)
		}
	case *plan.Join:
		if from, left := n.Output[column], len(n.Left.Types()); from < left && !yieldsFromTable(n.Kind) {
			follow(n.Left, from)
		} else if !streaming && from >= left && !keepsUnmatchedLeft(n.Kind) {
			follow(n.Right, from-left)
		}
	}
}
