package exec

import (
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// maxListedKeys is the most keys that a join hands to a scan one by one, and not as their range.
const maxListedKeys = 4096

// A narrowing is what the operators above a scan let it skip.
type narrowing struct {
	domain       domain.Domain
	cutoff       *cutoff
	cutoffColumn page.Field
}

// narrow tells the scans below a join's left side, which have not started, of the right side's keys.
func (c *compiler) narrow(j *hashJoin) {
	if keepsUnmatchedLeft(j.Kind) {
		return
	}
	for k, key := range j.Keys {
		c.origins(j.Left, key.Left, func(n *narrowing, column page.Field) {
			set := valuesOf(j.table.Keys[k])
			if !key.NotDistinct {
				set = set.WithNull(false).WithNaN(false)
			}
			n.domain = n.domain.Intersect(domain.Of(domain.Column(column.Name), set))
		})
	}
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
	if b.Nulls == nil && b.Type.Storage() == page.StoreInt {
		return domain.Ranges(domain.Range{Low: page.IntValue(slices.Min(b.Ints)), High: page.IntValue(slices.Max(b.Ints))})
	}
	low, high := -1, -1
	for row := range b.Len {
		switch {
		case hasNull(b, row, true):
		case low < 0:
			low, high = row, row
		case page.Compare(b, row, b, low) < 0:
			low = row
		case page.Compare(b, row, b, high) > 0:
			high = row
		}
	}
	if low < 0 {
		return domain.All()
	}
	return domain.Ranges(domain.Range{Low: b.Value(low), High: b.Value(high)}).WithNull(true).WithNaN(true)
}

// origins visits the scanned columns that an output column of node comes from, where dropping the
// scanned rows that hold a value drops only output rows that hold it, and changes no other.
func (c *compiler) origins(node plan.Node, column int, visit func(*narrowing, page.Field)) {
	switch n := node.(type) {
	case *plan.Scan:
		if field := n.Columns[n.Output[column]]; !field.Type.IsNested() && c.scans[n] != nil {
			visit(c.scans[n], field)
		}
	case *plan.Filter:
		c.origins(n.Input, column, visit)
	case *plan.Project:
		if e := withoutWidening(n.Exprs[column]); e.Op == expr.OpColumn {
			c.origins(n.Input, e.Index, visit)
		}
	case *plan.Unnest:
		if column < len(n.Keep) {
			c.origins(n.Input, n.Keep[column], visit)
		}
	case *plan.Aggregate:
		if column < len(n.Keys) && len(n.Always) == 0 {
			c.origins(n.Input, n.Keys[column], visit)
		}
	case *plan.Window:
		if slices.Contains(n.PartitionBy, column) {
			c.origins(n.Input, column, visit)
		}
	case *plan.Union:
		for _, branch := range n.Branches {
			c.origins(branch, column, visit)
		}
	case *plan.Join:
		if from, left := n.Output[column], len(n.Left.Types()); from < left && !yieldsFromTable(n.Kind) {
			c.origins(n.Left, from, visit)
		} else if from >= left && !keepsUnmatchedLeft(n.Kind) {
			c.origins(n.Right, from-left, visit)
		}
	}
}

// withoutWidening strips a cast that changes neither values nor how they are held.
func withoutWidening(e *expr.Expr) *expr.Expr {
	if e.Op != expr.OpCast {
		return e
	}
	from, to := e.Args[0].Type, e.Type
	longer := to.Precision == 0 || from.Precision > 0 && to.Precision >= from.Precision
	if from.IsInteger() && to.IsInteger() && to.Kind >= from.Kind || from.Kind == page.Varchar && to.Kind == page.Varchar && longer {
		return e.Args[0]
	}
	return e
}
