package agg

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func bindMostFrequent(f *Function) bool {
	if f.Args[1].IsInteger() {
		f.Args[1] = page.Of(page.BigInt)
	}
	return f.coerce(0, page.BigInt) && f.coerce(2, page.BigInt) && f.returns(page.MapOf(f.Args[1], page.Of(page.BigInt)), func() Accumulator {
		m := new(mostFrequent)
		m.counted.distinct = newDistinct(newCollector(f.Args[1:2], keepNulls, m.appendTop), f.Args[1:2], false)
		return m
	})
}

// mostFrequent is a histogram that gives only its highest counts.
type mostFrequent struct {
	counted histogram
	buckets int64
}

func (m *mostFrequent) Add(groups []int32, args []*page.Block) error {
	for i := range groups {
		n := args[0].Value(i).Int()
		if m.buckets = cmp.Or(m.buckets, n); n < 2 || n != m.buckets {
			return errs.New(errs.Invalid, "the buckets of approx_most_frequent must be a constant above 1")
		}
	}
	return m.counted.Add(groups, args[1:2])
}

func (m *mostFrequent) appendTop(out *page.Block, args []*page.Block, rows []int32) error {
	counts := m.counted.counts.of
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	return m.counted.appendCounts(out, args, rows[:min(m.buckets, int64(len(rows)))])
}

func (m *mostFrequent) Grow(n int) { m.counted.Grow(n) }
func (m *mostFrequent) Result(out *page.Block, groups []int32) error {
	return m.counted.Result(out, groups)
}
func (m *mostFrequent) Size() int64 { return m.counted.Size() }
