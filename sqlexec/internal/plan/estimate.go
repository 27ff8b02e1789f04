package plan

import (
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// Guesses for what statistics leave open.
const (
	guessedRows        = 1e6
	guessedColumnBytes = 4 // for each row, compressed
	guessedElements    = 10
	equalShare         = 0.1
	otherShare         = 0.33
)

// statsOf reads a table's statistics once. They only steer the plan, so a failure is left for the
// scan to report.
func (p *Planner) statsOf(t *resolvedTable) *table.Stats {
	if t.stats == nil {
		stats, _ := table.Estimate(p.ctx, t.snapshot)
		t.stats = &stats
	}
	return t.stats
}

func (p *Planner) tableRows(t *resolvedTable) float64 {
	switch stats := p.statsOf(t); {
	case stats.Rows.OK:
		return max(stats.Rows.Value, 1)
	case stats.Bytes.OK:
		return max(stats.Bytes.Value/float64(guessedColumnBytes*max(len(t.snapshot.Definition().Columns), 1)), 1)
	}
	return guessedRows
}

// rows estimates the rows of r, as at least 1.
func (p *Planner) rows(r *rel) float64 {
	if r.estimate == 0 {
		r.estimate = min(max(p.countRows(r), 1), math.MaxFloat32)
	}
	return r.estimate
}

func (p *Planner) countRows(r *rel) float64 {
	switch r.op {
	case opScan:
		return p.tableRows(r.source.resolvedTable) * p.scanShare(r)
	case opValues:
		return float64(r.rows.Len)
	case opFilter:
		return p.rows(r.input()) * math.Pow(otherShare, min(float64(len(r.exprs)), 3))
	case opExpand:
		return p.rows(r.input()) * float64(len(r.sources))
	case opAggregate:
		groups := 1.0
		for _, key := range r.keys {
			distinct, _ := p.distinctValues(p.ref(key), p.rows(r.input()))
			groups = min(groups*distinct, p.rows(r.input()))
		}
		return groups
	case opLimit:
		if r.count != None {
			return min(float64(r.count), p.rows(r.input()))
		}
	case opJoin:
		return p.joinRows(r)
	case opUnnest:
		return p.rows(r.input()) * guessedElements
	case opShared:
		return p.rows(r.shared.rel)
	case opPrevious:
		return guessedElements
	}
	total := 0.0
	for _, input := range r.inputs {
		total += p.rows(input)
	}
	return total
}

// scanShare estimates the share of a table's rows that pass the scan's filters.
func (p *Planner) scanShare(r *rel) float64 {
	share, stats := 1.0, p.statsOf(r.source.resolvedTable)
	ranged, others := partition(r.exprs, func(e *expr.Expr) bool { return !p.domainWhere(e).IsAll() })
	for column, set := range p.domainOf(ranged).Sets() {
		share *= setShare(set, stats.Columns[string(column)])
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
func (p *Planner) distinctValues(e *expr.Expr, otherwise float64) (count float64, counted bool) {
	ids := e.Columns()
	if len(ids) != 1 || p.origins[ids[0]].table == nil {
		return otherwise, false
	}
	from := p.origins[ids[0]]
	stats, count := p.statsOf(from.table).Columns[from.name], p.tableRows(from.table)
	if stats.Distinct.OK {
		return max(stats.Distinct.Value, 1), true
	}
	if span := numberOf(stats.Max) - numberOf(stats.Min) + 1; stats.Min.Storage() == page.StoreInt && span >= 1 {
		count = min(count, span)
	}
	return count, false
}

// matchingPairs estimates the rows of an inner join, and says whether it has a key.
func (p *Planner) matchingPairs(left, right float64, conditions []*expr.Expr, isLeft, isRight func(*expr.Expr) bool) (pairs float64, keyed bool) {
	pairs = left * right
	var keyCounts []float64
	for _, condition := range conditions {
		eq, ok := equalityAcross(condition, isLeft, isRight)
		if !ok {
			pairs *= otherShare
			continue
		}
		l, leftCounted := p.distinctValues(eq.left, left)
		r, rightCounted := p.distinctValues(eq.right, right)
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

func (p *Planner) joinRows(r *rel) float64 {
	left, right := p.rows(r.inputs[0]), p.rows(r.inputs[1])
	switch r.kind {
	case Single, Mark, Anti:
		return left
	case RightAnti:
		return right
	}
	pairs, _ := p.matchingPairs(left, right, r.exprs, r.inputs[0].columns().owns, r.inputs[1].columns().owns)
	switch r.kind {
	case Semi:
		return min(pairs, left)
	case RightSemi:
		return min(pairs, right)
	case Left:
		return max(pairs, left)
	case Right:
		return max(pairs, right)
	case Full:
		return max(pairs, left, right)
	}
	return pairs
}
