package table

import "context"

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
