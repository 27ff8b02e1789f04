package agg

import (
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

// A quantiler appends the value at a fraction of some sorted rows.
type quantiler func(out, values *page.Block, rows []int32, fraction float64)

func bindMedian(f *Function) bool {
	return f.coerce(0, page.Double) && f.collects(f.Args[0], 0, func(out *page.Block, args []*page.Block, rows []int32) error {
		sortRows(rows, args[0], order.Key{})
		interpolate(out, args[0], rows, 0.5)
		return nil
	})
}

func bindContinuous(f *Function) bool {
	return f.coerce(0, page.Double) && bindQuantile(f, interpolate)
}

func bindDiscrete(f *Function) bool { return orderable(f.Args[0]) && bindQuantile(f, firstReaching) }

// bindQuantile takes a value, one or more fractions, and perhaps whether the order is descending.
func bindQuantile(f *Function, pick quantiler) bool {
	result, several := f.Args[0], f.Args[1].Kind == page.Array && f.Args[1].Fields[0].Type.IsNumeric()
	if several {
		f.Args[1], result = page.ArrayOf(page.Of(page.Double)), page.ArrayOf(result)
	}
	return (several || f.coerce(1, page.Double)) && f.coerce(2, page.Boolean) &&
		f.collects(result, 0, func(out *page.Block, args []*page.Block, rows []int32) error {
			given := args[1].Value(int(rows[0]))
			if slices.ContainsFunc(rows, func(row int32) bool { return page.Compare(args[1], int(row), args[1], int(rows[0])) != 0 }) {
				return errs.New(errs.Invalid, "the fraction of %s must be the same in every row of a group", f.Name)
			}
			sortRows(rows, args[0], order.Key{})
			if len(args) > 2 && args[2].Bools[rows[0]] {
				slices.Reverse(rows)
			}
			fractions, values := []page.Value{given}, out
			if several && !given.IsNull() {
				fractions, values = given.Items(), out.Children[0]
				defer out.EndNested()
			}
			for _, fraction := range fractions {
				switch v := fraction.Float(); {
				case fraction.IsNull():
					values.AppendNull()
				case v >= 0 && v <= 1:
					pick(values, args[0], rows, v)
				default:
					return errs.New(errs.Invalid, "the fraction of %s must be from 0 to 1", f.Name)
				}
			}
			return nil
		})
}

func interpolate(out, values *page.Block, rows []int32, fraction float64) {
	at, share := math.Modf(fraction * float64(len(rows)-1))
	v := values.Floats[rows[int(at)]]
	if share > 0 && values.Floats[rows[int(at)+1]] != v {
		v = v*(1-share) + values.Floats[rows[int(at)+1]]*share
	}
	out.AppendFloat(v)
}

func firstReaching(out, values *page.Block, rows []int32, fraction float64) {
	n := float64(len(rows))
	reached := math.Ceil(fraction * n)
	if (reached-1)/n >= fraction { // 0.28 × 25 is just above 7
		reached--
	}
	out.AppendFrom(values, int(rows[max(int(reached)-1, 0)]))
}
