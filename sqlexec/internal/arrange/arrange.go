// Package arrange puts rows in the order in which OPTIMIZE stores them.
package arrange

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

const (
	maxZColumns = 16
	rankBits    = 8 // of each column, at most
	zBits       = 62
)

// An Order sorts by its keys in turn or, if Z is set, along a Z-curve through them.
type Order struct {
	Env  *env.Env
	Keys []table.SortKey
	Z    bool
}

// Rows is a table.Selection's Arrange.
func (o Order) Rows(ctx context.Context, files table.Snapshot, columns []page.Field) (page.Source, error) {
	var refs []*expr.Expr
	for i, column := range columns {
		refs = append(refs, expr.Column(i, column.Type, column.Name))
	}
	keys := lists.Map(o.Keys, func(k table.SortKey) order.Key {
		return order.Key{Column: page.Find(columns, k.Column), Descending: k.Descending, NullsFirst: k.NullsFirst}
	})
	if i := slices.IndexFunc(keys, func(k order.Key) bool { return k.Column < 0 }); i >= 0 {
		return nil, errs.Unsupportedf("OPTIMIZE in the order of %q, which is no top-level column,", o.Keys[i].Column)
	}
	var input plan.Node = scanOf(files, columns...)
	if o.Z && len(keys) > 1 {
		z, err := o.curve(ctx, files, columns, keys)
		if err != nil {
			return nil, err
		}
		input, keys = &plan.Project{Input: input, Exprs: append(slices.Clip(refs), z)}, slices.Insert(keys, 0, order.Key{Column: len(refs)})
	}
	return exec.Run(ctx, o.Env, &plan.Project{Input: &plan.Sort{Input: input, Keys: keys, Limit: plan.None}, Exprs: refs})
}

func scanOf(files table.Snapshot, columns ...page.Field) *plan.Scan {
	return &plan.Scan{Snapshot: files, Columns: columns, Limit: plan.None, Output: lists.Positions(len(columns))}
}

// curve returns a row's place on the Z-curve: the bits of its rank in each column, interleaved. Ranks,
// unlike the values' own bits, give every column the same weight whatever its range and skew.
func (o Order) curve(ctx context.Context, files table.Snapshot, columns []page.Field, keys []order.Key) (*expr.Expr, error) {
	if len(keys) > maxZColumns {
		return nil, errs.New(errs.Limit, "ZORDER BY has more columns than the limit of %d", maxZColumns)
	}
	b, z, bits := &expr.Builder{Zone: o.Env.Zone}, expr.BigInt(0), min(rankBits, zBits/len(keys))
	for n, key := range keys {
		column := columns[key.Column]
		sample, err := o.sample(ctx, files, column, 1<<bits)
		if err != nil {
			return nil, err
		}
		value := expr.Column(key.Column, column.Type, column.Name)
		// search halves the sample for each bit of the rank.
		var search func(sample []page.Value, bit int, place int64) (*expr.Expr, error)
		search = func(sample []page.Value, bit int, place int64) (*expr.Expr, error) {
			if bit < 0 || len(sample) < 2 || sample[0].Compare(sample[len(sample)-1]) == 0 {
				return expr.BigInt(place), nil
			}
			half := middle(sample)
			below, err := b.Call("<", value, expr.Const(column.Type, sample[half]))
			if err != nil {
				return nil, err
			}
			low, err := search(sample[:half], bit-1, place)
			if err != nil {
				return nil, err
			}
			high, err := search(sample[half:], bit-1, place|1<<(bit*len(keys)+len(keys)-1-n))
			if err != nil {
				return nil, err
			}
			return b.Case(nil, []*expr.Expr{below, low}, high)
		}
		part, err := search(sample, bits-1, 0)
		if err == nil {
			z, err = b.Call("+", z, part)
		}
		if err != nil {
			return nil, err
		}
	}
	return z, nil
}

// middle returns where a new value starts, near the middle of a sorted sample that has several.
func middle(sample []page.Value) int {
	at, _ := slices.BinarySearchFunc(sample, sample[len(sample)/2], page.Value.Compare)
	for at == 0 || sample[at].Compare(sample[0]) == 0 {
		at++
	}
	return at
}

// sample returns evenly spaced values of a column, in order: all of them, or from size to twice as many.
func (o Order) sample(ctx context.Context, files table.Snapshot, column page.Field, size int) (sample []page.Value, _ error) {
	sorted, err := exec.Run(ctx, o.Env, &plan.Sort{Input: scanOf(files, column), Keys: []order.Key{{}}, Limit: plan.None})
	if err != nil {
		return nil, err
	}
	stride, next := 1, 0
	err = page.Drain(ctx, sorted, func(p *page.Page) error {
		for ; next < p.Len; next += stride {
			if len(sample) == 2*size {
				for i := range size {
					sample[i] = sample[2*i]
				}
				sample, stride = sample[:size], 2*stride
			}
			sample = append(sample, p.Blocks[0].Value(next))
		}
		next -= p.Len
		return nil
	})
	return slices.DeleteFunc(sample, func(v page.Value) bool { return v.IsNull() || v.IsNaN() }), err
}
