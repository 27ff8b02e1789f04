package agg

import (
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// statistic folds the rows that have no NULL into a state, and derives one number from it.
type statistic[S any] struct {
	states[S]
	add    func(s *S, y, x float64) // x is y for a function of one argument
	result func(*S) (value float64, defined bool)
	in     input
}

func (s *statistic[S]) Add(groups []int32, args []*page.Block) error {
	y, x := args[0], args[len(args)-1]
	if len(args) == 1 {
		groups, b := s.in.flat(groups, y)
		for i, v := range b.Floats {
			s.add(&s.of[groups[i]], v, v)
		}
		return nil
	}
	for i, group := range groups {
		if !y.IsNull(i) && !x.IsNull(i) {
			s.add(&s.of[group], floatAt(y, i), floatAt(x, i))
		}
	}
	return nil
}

func (s *statistic[S]) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		if v, defined := s.result(&s.of[group]); defined {
			appendFloat(out, v)
		} else {
			out.AppendNull()
		}
	}
	return nil
}

// mergingStatistic is a statistic whose states can be combined.
type mergingStatistic[S any] struct {
	statistic[S]
	merge func(s *S, more S)
}

func (s *mergingStatistic[S]) Merge(into []int32, other Accumulator, from []int32) error {
	theirs := other.(*mergingStatistic[S]).of
	for i, group := range into {
		s.merge(&s.of[group], theirs[from[i]])
	}
	return nil
}

// moments holds the sums of powers of the distance from the mean, updated by Welford's method.
type moments struct{ n, mean, m2, m3, m4 float64 }

func (m *moments) add(v, _ float64) {
	m.n++
	delta := v - m.mean
	step := delta / m.n
	spread := delta * step * (m.n - 1)
	m.mean += step
	m.m4 += spread*step*step*(m.n*m.n-3*m.n+3) + 6*step*step*m.m2 - 4*step*m.m3
	m.m3 += spread*step*(m.n-2) - 3*step*m.m2
	m.m2 += delta * (v - m.mean)
}

// merge follows Pébay's formulas.
func (m *moments) merge(o moments) {
	if m.n == 0 {
		*m = o
	} else if o.n > 0 {
		a, b, n := m.n, o.n, m.n+o.n
		step := (o.mean - m.mean) / n
		spread := step * step * n * a * b
		m.m4 += o.m4 + spread*step*step*(a*a-a*b+b*b) + 6*step*step*(a*a*o.m2+b*b*m.m2) + 4*step*(a*o.m3-b*m.m3)
		m.m3 += o.m3 + spread*step*(a-b) + 3*step*(a*o.m2-b*m.m2)
		m.n, m.mean, m.m2 = n, m.mean+step*b, m.m2+o.m2+spread
	}
}

type momentResult = func(*moments) (float64, bool)

func bindMoments(result momentResult) func(*Function) bool {
	return func(f *Function) bool {
		return f.coerce(0, page.Double) && f.returns(f.Args[0], func() Accumulator {
			return &mergingStatistic[moments]{statistic[moments]{add: (*moments).add, result: result}, (*moments).merge}
		})
	}
}

func sampleVariance(m *moments) (float64, bool)     { return m.m2 / (m.n - 1), m.n > 1 }
func populationVariance(m *moments) (float64, bool) { return m.m2 / m.n, m.n > 0 }

func rootOf(variance momentResult) momentResult {
	return func(m *moments) (float64, bool) {
		v, defined := variance(m)
		return math.Sqrt(v), defined
	}
}

func skewness(m *moments) (float64, bool) {
	return math.Sqrt(m.n) * m.m3 / math.Pow(m.m2, 1.5), m.n > 2
}

func kurtosis(m *moments) (float64, bool) {
	n := m.n
	return ((n-1)*n*(n+1)*m.m4/(m.m2*m.m2) - 3*(n-1)*(n-1)) / ((n - 2) * (n - 3)), n > 3
}

func bindGeometricMean(f *Function) bool {
	kind := page.Double
	if given := f.Args[0].Kind; given == page.Real || given == page.Decimal {
		kind = page.Real
	}
	return f.coerce(0, kind) && f.returns(f.Args[0], func() Accumulator {
		return &mergingStatistic[floatTotal]{statistic[floatTotal]{
			add: func(t *floatTotal, v, _ float64) {
				t.add(math.Log(v))
				t.count++
			},
			result: func(t *floatTotal) (float64, bool) { return math.Exp(t.value() / float64(t.count)), t.count > 0 },
		}, (*floatTotal).merge}
	})
}

// pairs is moments for two variables.
type pairs struct{ n, meanX, meanY, xx, yy, xy float64 }

func (p *pairs) add(y, x float64) {
	p.n++
	dx, dy := x-p.meanX, y-p.meanY
	p.meanX += dx / p.n
	p.meanY += dy / p.n
	p.xx += dx * (x - p.meanX)
	p.yy += dy * (y - p.meanY)
	p.xy += dx * (y - p.meanY)
}

func (p *pairs) merge(o pairs) {
	if p.n == 0 {
		*p = o
	} else if o.n > 0 {
		dx, dy, share := o.meanX-p.meanX, o.meanY-p.meanY, o.n/(p.n+o.n)
		p.xx += o.xx + dx*dx*p.n*share
		p.yy += o.yy + dy*dy*p.n*share
		p.xy += o.xy + dx*dy*p.n*share
		p.n, p.meanX, p.meanY = p.n+o.n, p.meanX+dx*share, p.meanY+dy*share
	}
}

// bindPairs picks REAL unless an argument is DOUBLE, as Trino does.
func bindPairs(result func(*pairs) (float64, bool)) func(*Function) bool {
	return func(f *Function) bool {
		kind := page.Real
		if slices.ContainsFunc(f.Args, func(t *page.Type) bool { return t.Kind == page.Double }) {
			kind = page.Double
		}
		return f.coerce(0, kind) && f.coerce(1, kind) && f.returns(f.Args[0], func() Accumulator {
			return &mergingStatistic[pairs]{statistic[pairs]{add: (*pairs).add, result: result}, (*pairs).merge}
		})
	}
}

func sampleCovariance(p *pairs) (float64, bool)     { return p.xy / (p.n - 1), p.n > 1 }
func populationCovariance(p *pairs) (float64, bool) { return p.xy / p.n, p.n > 0 }
func correlation(p *pairs) (float64, bool)          { return finite(p.xy / math.Sqrt(p.xx) / math.Sqrt(p.yy)) }
func slope(p *pairs) (float64, bool)                { return finite(p.xy / p.xx) }
func intercept(p *pairs) (float64, bool)            { return finite(p.meanY - p.xy/p.xx*p.meanX) }

func finite(v float64) (float64, bool) { return v, !math.IsNaN(v) && !math.IsInf(v, 0) }
