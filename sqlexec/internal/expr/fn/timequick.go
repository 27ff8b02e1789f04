package fn

import (
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// These are the quick bodies, as in quick.go, for dates and for timestamps in UTC or in no zone.

// nearMicros bounds the times, and the steps, whose sums and truncations cannot leave the range.
const nearMicros = cast.MaxDays * day / 4

// plainMicros returns argument a as microseconds, in a buffer of its own.
func (k *Kernel) plainMicros(a int) (micros []int64, ok bool) {
	if k.Params[a].Kind == page.Time {
		return nil, false
	}
	b, buffer := k.flat(a), &k.scratch[a]
	buffer.Resize(page.Of(page.BigInt), k.n)
	micros, ok = buffer.Ints, true
	if b.Type.Kind == page.Date {
		for i, days := range b.Ints[:len(micros)] {
			micros[i], ok = days*day, ok && uint64(days+nearMicros/day) < 2*nearMicros/day
		}
		return micros, ok
	}
	for i, s := range b.Stamps[:len(micros)] {
		micros[i], ok = s.Micros, ok && s.Zone == 0 && s.Nanos == 0 && uint64(s.Micros+nearMicros) < 2*nearMicros
	}
	return micros, ok
}

func (k *Kernel) putMicros(micros []int64) bool {
	if k.out.Resize(k.Result, k.n); k.Result.Kind == page.Date {
		for i, v := range micros {
			k.out.Ints[i] = v / day
		}
		return true
	}
	for i, v := range micros {
		k.out.Stamps[i] = page.Stamp{Micros: v}
	}
	return true
}

// constantUnit returns argument 0, if it is one unit that suits argument a.
func (k *Kernel) constantUnit(a int) (timeUnit, bool) {
	if k.args[0].Shape != page.Constant {
		return timeUnit{}, false
	}
	unit, known := timeUnits[strings.ToLower(k.args[0].Dict.Text(0))]
	return unit, known && (k.Params[a].Kind != page.Date || unit.onCalendar())
}

func quickTruncate(k *Kernel) bool {
	unit, known := k.constantUnit(1)
	micros, ok := k.plainMicros(1)
	if !known || !ok {
		return false
	}
	var start, end int64 // of the last unit, in which the next value is likely to lie too
	for i, v := range micros {
		if v < start || v >= end {
			start = unit.floor(v)
			end = start + max(unit.micros, unit.months*28*day)
		}
		micros[i] = start
	}
	return k.putMicros(micros)
}

func quickDateAdd(k *Kernel) bool {
	unit, known := k.constantUnit(2)
	return known && k.shifted(2, k.flat(1).Ints, unit.micros)
}

func quickAddInterval(k *Kernel) bool {
	at := count(isInterval(k.Params[0]))
	return k.Params[1-at].Kind == page.IntervalDay && k.shifted(at, k.flat(1-at).Ints, millisecond*k.sign())
}

// shifted adds to argument a so many of a fixed unit.
func (k *Kernel) shifted(a int, counts []int64, unit int64) bool {
	micros, ok := k.plainMicros(a)
	if !ok || unit == 0 || k.Result.Kind != page.Date && k.Result.Precision < 3 && unit%second != 0 {
		return false
	}
	most, dates := nearMicros/max(unit, -unit), k.Result.Kind == page.Date
	for i, n := range counts[:len(micros)] {
		if micros[i] += n * unit; n > most || n < -most || dates && micros[i]%day != 0 {
			return false
		}
	}
	return k.putMicros(micros)
}

func quickDateDiff(k *Kernel) bool {
	unit, known := k.constantUnit(1)
	if !known || unit.months > 0 {
		return false
	}
	from, fromOK := k.plainMicros(1)
	to, toOK := k.plainMicros(2)
	k.out.Resize(k.Result, k.n)
	for i, v := range to[:min(len(from), len(to))] {
		k.out.Ints[i] = (page.FloorDiv(v, millisecond) - page.FloorDiv(from[i], millisecond)) / (unit.micros / millisecond)
	}
	return fromOK && toOK
}

// quickDatePart computes part once for a run of values of one day.
func quickDatePart(part func(time.Time) int) func(*Kernel) bool {
	return func(k *Kernel) bool {
		micros, ok := k.plainMicros(0)
		if !ok {
			return false
		}
		k.out.Resize(k.Result, k.n)
		last, value := int64(cast.MaxDays), int64(0)
		for i, v := range micros {
			if days := page.FloorDiv(v, day); days != last {
				last, value = days, int64(part(page.DateTime(days)))
			}
			k.out.Ints[i] = value
		}
		return true
	}
}

func quickClockPart(unit, cycle uint32) func(*Kernel) bool {
	return func(k *Kernel) bool {
		micros, ok := k.plainMicros(0)
		k.out.Resize(k.Result, k.n)
		for i, v := range micros {
			k.out.Ints[i] = int64(uint32((v-page.FloorDiv(v, day)*day)/millisecond) / unit % cycle)
		}
		return ok
	}
}
