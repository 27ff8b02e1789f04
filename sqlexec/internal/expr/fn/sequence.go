package fn

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

func (k *Kernel) tooMany() error {
	return k.fail("the result must not have more than %d entries", maxElements)
}

func repeat(k *Kernel) error {
	switch {
	case k.isNull(1):
		return k.putNull()
	case k.int(1) < 0:
		return k.fail("the count cannot be negative")
	case k.int(1) > maxElements:
		return k.tooMany()
	}
	for range k.int(1) {
		k.elementsOut().AppendFrom(k.args[0], k.i)
		if err := k.checkBatch(); err != nil {
			return err
		}
	}
	return k.putNested()
}

// checkStep takes how the stop compares with the start.
func (k *Kernel) checkStep(order int, step int64) error {
	if step == 0 || order*cmp.Compare(step, 0) < 0 {
		return k.fail("the step must not be zero, and must lead from the start towards the stop")
	}
	return nil
}

func sequence(k *Kernel) error {
	start, stop := k.int(0), k.int(1)
	step := k.intOr(2, 1-2*int64(count(stop < start)))
	if err := k.checkStep(cmp.Compare(stop, start), step); err != nil {
		return err
	}
	distance, _ := page.Widen(stop).Sub(page.Widen(start))
	steps, _ := distance.QuoRem(page.Widen(step))
	if steps.Lo >= maxElements {
		return k.tooMany()
	}
	for n := range int64(steps.Lo) + 1 {
		k.elementsOut().AppendInt(start + n*step)
	}
	return k.putNested()
}

func sequenceType(params []*page.Type) (*page.Type, error) {
	params[0], _ = cast.Common(params[0], params[1]) // binding has checked it
	params[1] = params[0]
	return page.ArrayOf(params[0]), nil
}

func timeSequence(k *Kernel) error {
	start, stop, step, unit := k.moment(0), k.moment(1), k.int(2), timeUnit{micros: millisecond}
	dates := k.Params[0].Kind == page.Date
	if k.Params[2].Kind == page.IntervalYear {
		unit = timeUnit{months: 1}
	} else if dates && step%(day/millisecond) != 0 {
		return k.fail("the step must be whole days if start and stop are dates")
	}
	if err := k.checkStep(stop.Cmp(start), step); err != nil {
		return err
	}
	for n := range int64(maxElements + 1) {
		offset, fits := product(n, step).Int64()
		switch next, ok := unit.add(start, offset); {
		case !ok || !fits || next.Cmp(stop) == cmp.Compare(step, 0):
			return k.putNested()
		case dates:
			k.elementsOut().AppendInt(next.Micros / day)
		default:
			k.elementsOut().AppendStamp(cast.RoundStamp(next, k.Params[0].Precision))
		}
	}
	return k.tooMany()
}

func combinations(k *Kernel) error {
	l, n := k.list(0), k.int(1)
	if n < 0 || n > 5 {
		return k.fail("the size must be from 0 to 5")
	}
	chosen, choices := make([]int32, n), k.elementsOut()
	first := choices.Len
	// choose fills chosen[:left] from the elements before end, the last position varying slowest.
	var choose func(left, end int) error
	choose = func(left, end int) (err error) {
		if left == 0 {
			choices.Children[0].AppendRows(l.items, chosen)
			if choices.EndNested(); choices.Len-first > maxElements {
				return k.tooMany()
			}
			return k.checkBatch()
		}
		for at := l.from + left - 1; at < end && err == nil; at++ {
			chosen[left-1] = int32(at)
			err = choose(left-1, at)
		}
		return err
	}
	if err := choose(int(n), l.to); err != nil {
		return err
	}
	return k.putNested()
}
