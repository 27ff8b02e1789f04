package agg

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

func bindPercentile(f *Function) bool {
	kind, last := page.Real, len(f.Args)-1
	if f.Args[0].IsInteger() {
		kind = page.BigInt
	} else if f.Args[0].Kind == page.Double {
		kind = page.Double
	}
	result, fraction := page.Of(kind), f.Args[last]
	if !f.coerce(0, kind) || last == 2 && !f.coerce(1, page.Double) {
		return false
	}
	if fraction.Kind == page.Array && fraction.Fields[0].Type.IsNumeric() {
		f.Args[last], result = page.ArrayOf(page.Of(page.Double)), page.ArrayOf(result)
	} else if !f.coerce(last, page.Double) {
		return false
	}
	return f.collects(result, 0, appendPercentiles)
}

func appendPercentiles(out *page.Block, args []*page.Block, rows []int32) error {
	fractions, from, to, values := args[len(args)-1], int(rows[0]), int(rows[0])+1, out
	if fractions.IsNull(from) {
		out.AppendNull()
		return nil
	}
	if out.Type.Kind == page.Array {
		from, to = fractions.Span(from)
		fractions, values = fractions.Children[0], out.Children[0]
	}
	sortRows(rows, args[0], order.Key{})
	reached, total := make([]float64, len(rows)), 0.0
	for i, row := range rows {
		weight := 1.0
		if len(args) == 3 {
			weight = args[1].Value(int(row)).Float()
		}
		if weight < 0 {
			return errs.New(errs.Invalid, "the weight of approx_percentile must not be negative")
		}
		total += weight
		reached[i] = total
	}
	for k := from; k < to; k++ {
		fraction := fractions.Floats[k]
		if fractions.IsNull(k) || !(fraction >= 0 && fraction <= 1) {
			return errs.New(errs.Invalid, "percentile must be between 0 and 1")
		}
		at, exact := slices.BinarySearch(reached, fraction*total)
		values.AppendFrom(args[0], int(rows[min(at+int(oneIf(exact)), len(rows)-1)]))
	}
	if values != out {
		out.EndNested()
	}
	return nil
}
