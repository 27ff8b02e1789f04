package optimize

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
)

// The shares of the rows that are taken to pass a test of which statistics say nothing.
const (
	equalShare = 0.1
	otherShare = 0.33
	// Filters are seldom so independent that a few guessed ones leave less.
	leastGuessedShare = 0.03
)

// share estimates the part of the rows that passes the conjuncts. If narrowed is not nil, it gets the
// part that passes the comparisons of each column with constants.
func (p *estimator) share(conjuncts []*expr.Expr, narrowed map[int]float64) float64 {
	byID := pruner{p.Expr, strconv.Itoa}
	ranged, others := lists.Partition(conjuncts, func(e *expr.Expr) bool { return len(e.Columns()) == 1 && !byID.domainWhere(e).IsAll() })
	share, guessed := 1.0, 1.0
	for path, set := range byID.domainOf(ranged).Sets() {
		id, _ := strconv.Atoi(path.Names()[0])
		if len(path.Names()) > 1 {
			share *= setShare(set, unknownColumn(nil, 1))
			continue
		}
		c := p.valuesOf(p.Ref(id), math.MaxFloat32)
		c.whole = c.distinct // above a scan, only these are left
		passing := setShare(set, c)
		if share *= passing; narrowed != nil {
			narrowed[id] = passing
		}
	}
	for _, e := range others {
		eq, isEquality := logical.AsEquality(e)
		switch {
		case e.Op == expr.OpOr:
			failing := 1.0
			for _, branch := range e.Args {
				failing *= 1 - p.share(expr.Conjuncts(branch), nil)
			}
			share *= 1 - failing
		case e.IsCall("not"):
			guessed *= max(1-p.share(expr.Conjuncts(e.Args[0]), nil), equalShare)
		case e.IsCall("<>", "is distinct from"):
			guessed *= 1 - equalShare
		case isEquality && !eq.Right.IsConst(), e.IsCall("like", "=", "is null"):
			guessed *= equalShare
		default:
			guessed *= otherShare
		}
	}
	return share * max(guessed, leastGuessedShare)
}

func setShare(set domain.Set, c column) float64 {
	point := equalShare
	if c.counted {
		point = 1 / c.whole
	}
	share, ranges := 0.0, set.Ranges()
	if missing := set.Complement().Ranges(); !slices.ContainsFunc(missing, func(r domain.Range) bool { return !r.IsPoint() }) {
		share, ranges = max(1-point*float64(len(missing)), point), nil
	}
	for _, r := range ranges {
		from, to := numberOf(r.Low), numberOf(r.High)
		switch {
		case r.IsPoint():
			share += point
		case c.high > c.low && !math.IsInf(c.high-c.low, 0):
			if !(from > c.low) {
				from = c.low
			}
			if !(to < c.high) {
				to = c.high
			}
			share += max(to-from, 0)/(c.high-c.low) + 1/c.whole
		case !r.Low.IsNull() && !r.High.IsNull():
			share += equalShare
		default:
			share += otherShare
		}
	}
	if share = min(share, 1) * (1 - c.nulls); set.HasNull() {
		share += cmp.Or(c.nulls, equalShare/10)
	}
	return min(max(share, 1/math.MaxFloat32), 1)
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

// A keyPair is the two sides of one equality of a join.
type keyPair [2]column

// keyness says how surely a column identifies the rows of its table: 2 if it counts them off, 1 if it may.
func (c column) keyness() int {
	switch {
	case c.high-c.low+1 == c.tableRows:
		return 2
	case c.whole >= 0.95*c.tableRows:
		return 1
	}
	return 0
}

// within returns how many of the column's values lie in the other's range.
func (c column) within(other column) float64 {
	if share := (min(c.high, other.high) - max(c.low, other.low) + 1) / (c.high - c.low + 1); share > 0 {
		return c.whole * share
	}
	return c.whole
}

// values estimates among how many values the two sides meet: a pair of rows matches once in so many times.
func (k keyPair) values() float64 {
	key, other := k[0], k[1]
	if cmp.Or(other.keyness()-key.keyness(), cmp.Compare(key.tableRows, other.tableRows)) > 0 {
		key, other = other, key
	}
	narrowed := max(key.narrowed, other.narrowed)
	switch {
	case key.keyness() > 0: // the other side is taken for a foreign key
		return max(key.within(other)*narrowed, key.distinct, min(other.distinct, key.whole), 1)
	case key.counted && other.counted:
		return max(key.within(other)*narrowed, other.within(key)*narrowed, key.distinct, other.distinct, 1)
	}
	return max(min(key.whole, other.whole)*narrowed, 1)
}

// matchingShare estimates the part of all pairs of rows whose keys are equal. Several keys between two
// tables are seldom independent: together they are taken to identify a row of the smaller.
func matchingShare(keys []keyPair) float64 {
	share := 1.0
	for len(keys) > 0 {
		first, widest, together := keys[0], 1.0, 1.0
		keys = lists.Keep(keys, func(k keyPair) bool {
			same := k[0].source == first[0].source && k[1].source == first[1].source
			if same {
				widest, together = max(widest, k.values()), together*k.values()
			}
			return !same
		})
		share /= max(widest, min(together, first[0].tableRows, first[1].tableRows))
	}
	return share
}
