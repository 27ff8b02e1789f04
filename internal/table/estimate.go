package table

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/page"
)

// An Estimator is a Snapshot whose Stats cost too much to ask for while planning a query.
type Estimator interface {
	// Estimate is a rougher Stats.
	Estimate(context.Context) (Stats, error)
}

// Estimate returns the statistics by which to order joins.
func Estimate(ctx context.Context, s Snapshot) (Stats, error) {
	if estimator, ok := s.(Estimator); ok {
		return estimator.Estimate(ctx)
	}
	return s.Stats(ctx)
}

// Sample yields up to most of the positions below n, evenly spread from the first to the last.
func Sample(n, most int) iter.Seq[int] {
	return func(yield func(int) bool) {
		size := min(n, max(most, 2))
		for i := 0; i < size && yield(i*(n-1)/max(size-1, 1)); i++ {
		}
	}
}

// Extrapolate guesses the statistics of so many rows from those of a sample of their parts.
func Extrapolate(parts []Stats, rows float64) Stats {
	whole := Stats{Rows: Know(rows), Columns: map[string]ColumnStats{}}
	for _, part := range parts {
		for name := range part.Columns {
			if _, done := whole.Columns[name]; !done {
				whole.Columns[name] = extrapolateColumn(parts, name, rows)
			}
		}
	}
	return whole
}

func extrapolateColumn(parts []Stats, name string, rows float64) (whole ColumnStats) {
	const repeats = 50 // a part that has each value this often has met nearly all that its range holds
	var seen, nulls, most, total float64
	bounded, growing := true, false
	whole.NullFraction.OK, whole.Distinct.OK = true, true
	for _, part := range parts {
		c := part.Columns[name]
		seen, nulls = seen+part.Rows.Value, nulls+part.Rows.Value*c.NullFraction.Value
		most, total = max(most, c.Distinct.Value), total+c.Distinct.Value
		whole.NullFraction.OK, whole.Distinct.OK = whole.NullFraction.OK && c.NullFraction.OK, whole.Distinct.OK && c.Distinct.OK
		growing = growing || c.Distinct.Value*repeats > part.Rows.Value
		switch {
		case c.NullFraction.Value == 1:
		case c.Min.IsNull() || c.Max.IsNull() || !whole.Min.IsNull() && c.Min.Storage() != whole.Min.Storage():
			bounded = false
		case whole.Min.IsNull():
			whole.Min, whole.Max = c.Min, c.Max
		default:
			growing = growing || c.Min.Compare(whole.Max) >= 0 && c.Max.Compare(whole.Max) > 0
			if c.Min.Compare(whole.Min) < 0 {
				whole.Min = c.Min
			}
			if c.Max.Compare(whole.Max) > 0 {
				whole.Max = c.Max
			}
		}
	}
	if whole.NullFraction.Value, whole.Distinct.Value = nulls/max(seen, 1), most; growing {
		whole.Distinct.Value = min(total*rows/max(seen, 1), rows)
	}
	if !bounded {
		whole.Min, whole.Max = page.Value{}, page.Value{}
	}
	return whole
}
