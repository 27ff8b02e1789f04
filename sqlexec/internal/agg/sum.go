package agg

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func bindSum(f *Function) bool {
	t := f.Args[0]
	switch {
	case t.IsInteger() || t.Kind == page.Unknown:
		t = page.Of(page.BigInt)
	case t.Kind == page.Decimal:
		t = page.DecimalOf(page.MaxDecimal, t.Scale)
	}
	return bindTotal(f, t, false)
}

func bindAvg(f *Function) bool {
	t := f.Args[0]
	if t.IsInteger() || t.Kind == page.Unknown {
		t = page.Of(page.Double)
	}
	return bindTotal(f, t, true)
}

func bindTotal(f *Function, result *page.Type, mean bool) bool {
	switch t := f.Args[0]; {
	case t.Kind == page.Unknown:
		f.coerce(0, page.BigInt)
	case !t.IsNumeric() && t.Kind != page.IntervalDay && t.Kind != page.IntervalYear:
		return false
	}
	storage := f.Args[0].Storage()
	return f.returns(result, func() Accumulator {
		switch storage {
		case page.StoreInt:
			return &intSum{mean: mean}
		case page.StoreWide:
			return &wideSum{mean: mean}
		}
		return &floatSum{mean: mean}
	})
}

// carries counts how often each group's sum has wrapped around, so that only a total that does
// not fit is an error, in whatever order its terms came.
type carries struct{ wraps []int64 }

func (c *carries) carry(group int32, by int64) {
	if missing := int(group) + 1 - len(c.wraps); missing > 0 {
		c.wraps = append(c.wraps, make([]int64, missing)...)
	}
	c.wraps[group] += by
}

func (c *carries) carried(group int32) int64 {
	if int(group) < len(c.wraps) {
		return c.wraps[group]
	}
	return 0
}

type intTotal struct{ sum, count int64 }

// intSum adds integers, intervals and short decimals in 64 bits.
type intSum struct {
	states[intTotal]
	carries
	mean bool
	in   input

	dict       *page.Block
	magnitudes int64 // of its entries
}

func (s *intSum) Add(groups []int32, args []*page.Block) error {
	groups, b := s.in.present(groups, args[0])
	if len(s.of) == 1 && s.addToOnly(b) {
		return nil
	}
	for done := 0; done < len(groups); done++ {
		if b.Shape == page.Flat {
			done += addInts(s.of, groups[done:], b.Ints[done:])
		} else {
			done += addIntEntries(s.of, groups[done:], b.Dict.Ints, b.IDs[done:])
		}
		if done < len(groups) {
			s.add(groups[done], intTotal{intAt(b, done), 1})
		}
	}
	return nil
}

// addToOnly sums in a register. It declines values so large that they might overflow it.
func (s *intSum) addToOnly(b *page.Block) bool {
	var sum, magnitudes int64
	if b.Shape == page.Flat {
		for _, v := range b.Ints {
			sum, magnitudes = sum+v, magnitudes|(v^v>>63)
		}
	} else {
		sum, magnitudes = s.sumEntries(b)
	}
	fits := bits.Len64(uint64(magnitudes))+bits.Len(uint(b.Len)) < 63
	if fits {
		s.add(0, intTotal{sum, int64(b.Len)})
	}
	return fits
}

// sumEntries also returns a number with as many bits as any entry has.
func (s *intSum) sumEntries(b *page.Block) (sum, magnitudes int64) {
	values, ids := b.Dict.Ints, b.IDs
	if b.Dict != s.dict {
		s.dict, s.magnitudes = b.Dict, 0
		for _, v := range values {
			s.magnitudes |= v ^ v>>63
		}
	}
	for ; len(ids) >= 4; ids = ids[4:] {
		sum += values[ids[0]] + values[ids[1]] + values[ids[2]] + values[ids[3]]
	}
	for _, id := range ids {
		sum += values[id]
	}
	return sum, s.magnitudes
}

// addInts stops at the first value that would overflow, and returns its position.
func addInts(totals []intTotal, groups []int32, values []int64) int {
	values = values[:len(groups)]
	for i, group := range groups {
		t, v := &totals[group], values[i]
		sum := t.sum + v
		if (sum^t.sum)&(sum^v) < 0 {
			return i
		}
		t.sum = sum
		t.count++
	}
	return len(groups)
}

// addIntEntries is addInts for a dictionary.
func addIntEntries(totals []intTotal, groups []int32, dict []int64, ids []int32) int {
	ids = ids[:len(groups)]
	for i, group := range groups {
		t, v := &totals[group], dict[ids[i]]
		sum := t.sum + v
		if (sum^t.sum)&(sum^v) < 0 {
			return i
		}
		t.sum = sum
		t.count++
	}
	return len(groups)
}

func (s *intSum) add(group int32, more intTotal) {
	t := &s.of[group]
	sum := t.sum + more.sum
	if (sum^t.sum)&(sum^more.sum) < 0 {
		s.carry(group, more.sum>>63|1)
	}
	t.sum, t.count = sum, t.count+more.count
}

func (s *intSum) Merge(into []int32, other Accumulator, from []int32) error {
	o := other.(*intSum)
	for i, group := range into {
		s.add(group, o.of[from[i]])
		if wraps := o.carried(from[i]); wraps != 0 {
			s.carry(group, wraps)
		}
	}
	return nil
}

func (s *intSum) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		t := s.of[group]
		total := page.Widen(t.sum)
		total.Hi += s.carried(group)
		switch {
		case t.count == 0:
			out.AppendNull()
		case out.Type.Kind == page.Double:
			out.AppendFloat(total.Float64() / float64(t.count))
		case s.mean:
			out.AppendInt(int64(total.DivRound(page.Widen(t.count)).Lo))
		case out.Type.Kind == page.Decimal:
			out.AppendDecimal(total)
		case total != page.Widen(t.sum):
			return errs.New(errs.Data, "%s overflow in sum", out.Type)
		default:
			out.AppendInt(t.sum)
		}
	}
	return nil
}

type wideTotal struct {
	sum   page.Int128
	count int64
}

// wideSum adds long decimals.
type wideSum struct {
	states[wideTotal]
	carries
	mean bool
	in   input
}

func (s *wideSum) Add(groups []int32, args []*page.Block) error {
	groups, b := s.in.flat(groups, args[0])
	totals, values := s.of, b.Wides[:len(groups)]
	for i, group := range groups {
		t := &totals[group]
		sum, fits := t.sum.Add(values[i])
		t.sum = sum
		t.count++
		if !fits {
			s.carry(group, values[i].Hi>>63|1)
		}
	}
	return nil
}

func (s *wideSum) Merge(into []int32, other Accumulator, from []int32) error {
	o := other.(*wideSum)
	for i, group := range into {
		t, more, wraps := &s.of[group], o.of[from[i]], o.carried(from[i])
		sum, fits := t.sum.Add(more.sum)
		t.sum, t.count = sum, t.count+more.count
		if !fits {
			wraps += more.sum.Hi>>63 | 1
		}
		if wraps != 0 {
			s.carry(group, wraps)
		}
	}
	return nil
}

func (s *wideSum) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		switch t, wraps := s.of[group], s.carried(group); {
		case t.count == 0:
			out.AppendNull()
		case s.mean && wraps != 0:
			out.AppendDecimal(wrappedMean(t, wraps))
		case s.mean:
			out.AppendDecimal(t.sum.DivRound(page.Widen(t.count)))
		case wraps != 0 || !t.sum.Fits(page.MaxDecimal):
			return errs.New(errs.Data, "decimal overflow in sum")
		default:
			out.AppendDecimal(t.sum)
		}
	}
	return nil
}

// wrappedMean rounds half away from zero. A mean of decimals always fits.
func wrappedMean(t wideTotal, wraps int64) page.Int128 {
	total := big.NewInt(wraps)
	total.Add(total.Lsh(total, 128), t.sum.Big())
	total.Add(total, big.NewInt(t.count/2*int64(total.Sign())))
	mean, _ := page.Int128FromBig(total.Quo(total, big.NewInt(t.count)))
	return mean
}

// floatTotal keeps what each addition rounded away. That makes the result the same, for all but
// extreme inputs, however the rows were shared between workers.
type floatTotal struct {
	sum, lost float64
	count     int64
}

func addExactly(sum, lost, v float64) (float64, float64) {
	next := sum + v
	taken := next - sum
	return next, lost + ((sum - (next - taken)) + (v - taken))
}

func (t *floatTotal) add(v float64) { t.sum, t.lost = addExactly(t.sum, t.lost, v) }

func (t *floatTotal) merge(more floatTotal) {
	t.add(more.sum)
	t.lost, t.count = t.lost+more.lost, t.count+more.count
}

func (t *floatTotal) value() float64 {
	if math.IsNaN(t.lost) { // an infinity was met
		return t.sum
	}
	return t.sum + t.lost
}

type floatSum struct {
	states[floatTotal]
	mean bool
	in   input
}

func (s *floatSum) Add(groups []int32, args []*page.Block) error {
	groups, b := s.in.flat(groups, args[0])
	totals, values := s.of, b.Floats[:len(groups)]
	if len(totals) == 1 {
		sum, lost := totals[0].sum, totals[0].lost
		for _, v := range values {
			sum, lost = addExactly(sum, lost, v)
		}
		totals[0] = floatTotal{sum, lost, totals[0].count + int64(len(values))}
		return nil
	}
	for i, group := range groups {
		t := &totals[group]
		t.add(values[i])
		t.count++
	}
	return nil
}

func (s *floatSum) Merge(into []int32, other Accumulator, from []int32) error {
	totals := other.(*floatSum).of
	for i, group := range into {
		s.of[group].merge(totals[from[i]])
	}
	return nil
}

func (s *floatSum) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		switch t := &s.of[group]; {
		case t.count == 0:
			out.AppendNull()
		case s.mean:
			appendFloat(out, t.value()/float64(t.count))
		default:
			appendFloat(out, t.value())
		}
	}
	return nil
}
