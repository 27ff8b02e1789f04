package agg

import "github.com/lakesql/lakesql/internal/page"

// maxPartialDigits leaves room for the sum of a million of the largest values of a decimal.
const maxPartialDigits = page.MaxDecimal - 6

// PartialSum returns a sum of values of type t whose results can be added up in turn, because they
// neither overflow nor round to fewer digits on the way. It returns nil if there is none.
func PartialSum(t *page.Type) *Function {
	var result *page.Type
	switch {
	case t.Kind == page.BigInt || t.Kind == page.Decimal && t.Precision <= maxPartialDigits:
		result = page.DecimalOf(page.MaxDecimal, t.Scale)
	case t.IsInteger():
		result = page.Of(page.BigInt)
	case t.Storage() == page.StoreFloat:
		result = page.Of(page.Double)
	default:
		return nil
	}
	f := &Function{Name: "sum", Args: []*page.Type{t}}
	bindTotal(f, result, false)
	return f
}
