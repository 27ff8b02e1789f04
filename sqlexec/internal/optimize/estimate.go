package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// Guesses for what statistics leave open.
const (
	guessedRows        = 1e6
	guessedColumnBytes = 4 // for each row, compressed
	guessedElements    = 10
	equalShare         = 0.1
	otherShare         = 0.33
)

// An estimator guesses sizes from the statistics that have been read. It changes no node, and
// remembers its answers, so a node must not change once it or one above it has been estimated.
type estimator struct {
	*logical.Builder
	origins map[int]*logical.Scan
	known   map[logical.Node]float64
}

func newEstimator(p *logical.Plan) *estimator {
	return &estimator{p.Builder, map[int]*logical.Scan{}, map[logical.Node]float64{}}
}

func recordEstimates(_ context.Context, p *logical.Plan) {
	wanted := false
	each(p, func(n *logical.Scan) { wanted = wanted || n.Table.Stats != nil })
	if e := newEstimator(p); wanted || p.Explained {
		each(p, func(n logical.Node) { e.rows(n) })
		p.Rows = e.known
	}
}

func tableRows(t *logical.Table) float64 {
	switch {
	case t.Stats.Rows.OK:
		return max(t.Stats.Rows.Value, 1)
	case t.Stats.Bytes.OK:
		return max(t.Stats.Bytes.Value/float64(guessedColumnBytes*max(len(t.Snapshot.Definition().Columns), 1)), 1)
	}
	return guessedRows
}

// rows estimates the rows of n, as at least 1.
func (p *estimator) rows(n logical.Node) float64 {
	if p.known[n] == 0 {
		p.known[n] = min(max(p.countRows(n), 1), math.MaxFloat32)
	}
	return p.known[n]
}

func (p *estimator) countRows(node logical.Node) float64 {
	total := 0.0
	for _, input := range logical.Inputs(node) {
		total += p.rows(*input)
	}
	switch n := node.(type) {
	case *logical.Scan:
		for _, id := range n.Defines {
			p.origins[id] = n
		}
		return tableRows(n.Table) * p.scanShare(n)
	case *logical.Values:
		return float64(n.Rows.Len)
	case *logical.Filter:
		return total * math.Pow(otherShare, min(float64(len(n.Conjuncts)), 3))
	case *logical.Expand:
		return total * float64(len(n.Sources))
	case *logical.Aggregate:
		groups := 1.0
		for _, key := range n.Keys {
			distinct, _ := p.distinctValues(p.Ref(key), total)
			groups = min(groups*distinct, total)
		}
		return groups
	case *logical.Limit:
		if n.Count != logical.None {
			return min(float64(n.Count), total)
		}
	case *logical.Join:
		return p.joinRows(n)
	case *logical.Unnest:
		return total * guessedElements
	case *logical.Use:
		return p.rows(n.Shared.Input)
	case *logical.Previous:
		return guessedElements
	}
	return total
}

// scanShare estimates the share of a table's rows that pass the scan's filters.
func (p *estimator) scanShare(n *logical.Scan) float64 {
	share, pruner := 1.0, pruner{p.Expr, n}
	ranged, others := lists.Partition(n.Filters, func(e *expr.Expr) bool { return !pruner.domainWhere(e).IsAll() })
	for column, set := range pruner.domainOf(ranged).Sets() {
		share *= setShare(set, n.Table.Stats.Columns[string(column)])
	}
	return share * math.Pow(otherShare, min(float64(len(others)), 3))
}

func setShare(set domain.Set, stats table.ColumnStats) float64 {
	low, high := numberOf(stats.Min), numberOf(stats.Max)
	share := 0.0
	if set.HasNull() {
		share = equalShare
	}
	for _, r := range set.Ranges() {
		switch {
		case r.Low.IsNull() && r.High.IsNull():
			share++
		case r.IsPoint() && stats.Distinct.OK:
			share += 1 / max(stats.Distinct.Value, 1)
		case r.IsPoint() && r.Low.Storage() == page.StoreInt && high >= low:
			share += 1 / (high - low + 1)
		case r.IsPoint():
			share += equalShare
		case high > low && !math.IsInf(high-low, 0):
			from, to := low, high
			if n := numberOf(r.Low); n > low {
				from = n
			}
			if n := numberOf(r.High); n < high {
				to = n
			}
			share += max(to-from, 0) / (high - low)
		default:
			share += otherShare
		}
	}
	return min(share, 1)
}

// numberOf places a value on a line, or returns NaN.
func numberOf(v page.Value) float64 {
	switch v.Storage() {
	case page.StoreInt, page.StoreWide:
		return v.Wide().Float64()
	case page.StoreFloat:
		return v.Float()
	case page.StoreStamp:
		return float64(v.Stamp().Micros)
	}
	return math.NaN()
}

// distinctValues returns the number of values of e in its whole table, or else an upper bound.
func (p *estimator) distinctValues(e *expr.Expr, otherwise float64) (count float64, counted bool) {
	ids := e.Columns()
	if len(ids) != 1 || p.origins[ids[0]] == nil {
		return otherwise, false
	}
	from := p.origins[ids[0]]
	stats, count := from.Table.Stats.Columns[from.Columns[ids[0]-from.Defines[0]].Name], tableRows(from.Table)
	if stats.Distinct.OK {
		return max(stats.Distinct.Value, 1), true
	}
	if span := numberOf(stats.Max) - numberOf(stats.Min) + 1; stats.Min.Storage() == page.StoreInt && span >= 1 {
		count = min(count, span)
	}
	return count, false
}

// matchingPairs estimates the rows of an inner join, and says whether it has a key.
func (p *estimator) matchingPairs(left, right float64, conditions []*expr.Expr, isLeft, isRight func(*expr.Expr) bool) (pairs float64, keyed bool) {
	pairs = left * right
	var keyCounts []float64
	for _, condition := range conditions {
		eq, ok := logical.EqualityAcross(condition, isLeft, isRight)
		if !ok {
			pairs *= otherShare
			continue
		}
		l, leftCounted := p.distinctValues(eq.Left, left)
		r, rightCounted := p.distinctValues(eq.Right, right)
		if leftCounted && rightCounted {
			keyCounts = append(keyCounts, max(l, r))
		} else {
			keyCounts = append(keyCounts, min(l, r)) // as for a foreign key
		}
	}
	if keyCounts == nil {
		return pairs, false
	}
	// The columns of a key are seldom independent, so each further one counts for less.
	slices.Sort(keyCounts)
	weight := 1.0
	for _, count := range slices.Backward(keyCounts) {
		pairs, weight = pairs/math.Pow(count, weight), weight/4
	}
	return pairs, true
}

func (p *estimator) joinRows(r *logical.Join) float64 {
	left, right := p.rows(r.Sides[0]), p.rows(r.Sides[1])
	switch r.Kind {
	case logical.Single, logical.Mark, logical.Anti:
		return left
	case logical.RightAnti:
		return right
	}
	pairs, _ := p.matchingPairs(left, right, r.Conditions, logical.Columns(r.Sides[0]).Owns, logical.Columns(r.Sides[1]).Owns)
	switch r.Kind {
	case logical.Semi:
		return min(pairs, left)
	case logical.RightSemi:
		return min(pairs, right)
	case logical.Left:
		return max(pairs, left)
	case logical.Right:
		return max(pairs, right)
	case logical.Full:
		return max(pairs, left, right)
	}
	return pairs
}
