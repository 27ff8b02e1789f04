package enforce

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

type sinkFunc func(*page.Page) error

func (f sinkFunc) Add(_ context.Context, p *page.Page) error { return f(p) }

func scanOf(rows table.Snapshot, columns []page.Field, within domain.Domain) *plan.Scan {
	return &plan.Scan{Snapshot: rows, Columns: columns, Domain: within, Output: lists.Positions(len(columns)), Limit: plan.None}
}

// VerifyKey checks the rows that a table has already.
func VerifyKey(ctx context.Context, e *env.Env, k logical.Key, rows table.Snapshot) error {
	return checkAll(ctx, e, k, rows, domain.Domain{})
}

// checkAll groups the keys that may lie within a domain, so it needs no more memory than a query does.
func checkAll(ctx context.Context, e *env.Env, k logical.Key, rows table.Snapshot, within domain.Domain) error {
	count, err := agg.Resolve("count", nil)
	if err != nil {
		return err
	}
	columns := lists.Pick(rows.Definition().Columns, k.Columns)
	scan := scanOf(rows, columns, within)
	for i, column := range columns {
		scan.Filters = append(scan.Filters, expr.Not(expr.IsNull(expr.Column(i, column.Type, column.Name))))
	}
	groups := &plan.Aggregate{Input: scan, Keys: scan.Output, Calls: []plan.AggregateCall{{Func: count, Filter: plan.None}}}
	return exec.Into(ctx, e, groups, func() exec.Sink {
		return sinkFunc(func(p *page.Page) error {
			for row := range p.Len {
				if counts, i := p.Blocks[len(columns)].At(row); counts.Ints[i] > 1 {
					return duplicate(k, columns, p.Blocks[:len(columns)], row)
				}
			}
			return nil
		})
	})
}

// VerifyCheck checks the rows that a table has already.
func VerifyCheck(ctx context.Context, e *env.Env, c logical.RowCheck, rows table.Snapshot) error {
	scan := scanOf(rows, rows.Definition().Columns, domain.Domain{})
	scan.Filters, scan.Output = []*expr.Expr{c.Broken}, c.Broken.Columns()
	return refuseAny(ctx, e, scan, func(p *page.Page) error { return violation(c, lists.Pick(scan.Columns, scan.Output), p.Blocks, 0) })
}

// VerifyNotNull checks a column, or a field of a ROW, in the rows that a table has already.
func VerifyNotNull(ctx context.Context, e *env.Env, rows table.Snapshot, path table.ColumnPath) (err error) {
	all := rows.Definition().Columns
	column := all[page.Find(all, path[0])]
	scan, value := scanOf(rows, []page.Field{column}, domain.Domain{}), expr.Column(0, column.Type, column.Name)
	for _, name := range path[1:] {
		if value.Type.Kind != page.Row {
			return errs.Unsupportedf("SET NOT NULL inside an ARRAY or a MAP")
		}
		scan.Filters = append(scan.Filters, expr.Not(expr.IsNull(value)))
		if value, err = expr.Field(value, name); err != nil {
			return err
		}
	}
	scan.Filters = append(scan.Filters, expr.IsNull(value))
	return refuseAny(ctx, e, scan, func(*page.Page) error {
		return errs.New(errs.Data, "column %q cannot be NOT NULL: the table has rows with no value for it", strings.Join(path, "."))
	})
}

// PastStored moves an identity on past the values that its column has already.
func PastStored(ctx context.Context, e *env.Env, rows table.Snapshot, column page.Field, identity table.Identity) (table.Identity, error) {
	c := &counter{Identity: logical.Identity{Identity: identity}, field: column, issued: new(Issued)}
	err := exec.Into(ctx, e, scanOf(rows, []page.Field{column}, domain.Domain{}), func() exec.Sink {
		return sinkFunc(func(p *page.Page) error {
			_, err := c.fill(page.NewConstant(page.Of(page.TinyInt), page.IntValue(int64(table.Update)), p.Len), p.Blocks[0])
			return err
		})
	})
	return c.Identity.Identity, err
}

func refuseAny(ctx context.Context, e *env.Env, scan *plan.Scan, refusal sinkFunc) error {
	return exec.Into(ctx, e, scan, func() exec.Sink { return refusal })
}
