package fn

import (
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// Lengths of time, in microseconds.
const (
	millisecond = 1000
	second      = 1000 * millisecond
	minute      = 60 * second
	hour        = 60 * minute
	day         = 24 * hour
)

// stampAt reads a DATE, TIME or timestamp as a stamp. A TIME falls on the first day of 1970.
func stampAt(b *page.Block, i int) page.Stamp {
	switch b.Type.Kind {
	case page.Date:
		return page.Stamp{Micros: min(max(b.Ints[i], -cast.MaxDays), cast.MaxDays) * day}
	case page.Time:
		return page.StampFromNanos(b.Ints[i])
	}
	return b.Stamps[i]
}

func timeAt(b *page.Block, i int) time.Time {
	if b.Type.Kind == page.Date {
		return page.DateTime(b.Ints[i])
	}
	return stampAt(b, i).Time()
}

func (k *Kernel) moment(a int) page.Stamp { return stampAt(k.at(a)) }
func (k *Kernel) time(a int) time.Time    { return timeAt(k.at(a)) }

// putMoment undoes moment. A TIME wraps around at midnight.
func (k *Kernel) putMoment(s page.Stamp) error {
	if s.Micros <= -cast.MaxDays*day || s.Micros >= cast.MaxDays*day {
		return k.overflow()
	}
	s = cast.RoundStamp(s, k.Result.Precision)
	switch days := page.FloorDiv(s.Micros, day); k.Result.Kind {
	case page.Date:
		return k.putInt(days)
	case page.Time:
		return k.putInt((s.Micros-days*day)*1000 + int64(s.Nanos))
	}
	k.out.AppendStamp(s)
	return nil
}

func (k *Kernel) putInstant(s page.Stamp, zone page.Zone) error {
	s.Zone = zone
	return k.putMoment(s)
}

// A timeUnit is a fixed length or a number of months. Days and weeks follow the wall clock.
type timeUnit struct{ micros, months int64 }

var timeUnits = map[string]timeUnit{
	"millisecond": {micros: millisecond}, "second": {micros: second}, "minute": {micros: minute}, "hour": {micros: hour},
	"day": {micros: day}, "week": {micros: 7 * day}, "month": {months: 1}, "quarter": {months: 3}, "year": {months: 12},
}

func (u timeUnit) onCalendar() bool { return u.months > 0 || u.micros >= day }

// addMonths moves a wall clock, to the month's last day where the day does not exist.
func addMonths(wall page.Stamp, months int64) page.Stamp {
	days := page.FloorDiv(wall.Micros, day)
	year, month, date := page.DateTime(days).Date()
	last := time.Date(year, month+time.Month(months)+1, 0, 0, 0, 0, 0, time.UTC)
	wall.Micros += (page.DateOf(last) - int64(max(last.Day()-date, 0)) - days) * day
	return wall
}

// add reports false if the result is far out of range.
func (u timeUnit) add(s page.Stamp, n int64) (page.Stamp, bool) {
	step, fits := product(n, max(u.micros, u.months*31*day)).Int64()
	if !fits || (s.Micros+step > s.Micros) != (step > 0) {
		return s, false
	}
	if !u.onCalendar() {
		s.Micros += step
		return s, true
	}
	wall := cast.Wall(s)
	if u.months > 0 {
		wall = addMonths(wall, n*u.months)
	} else {
		wall.Micros += step
	}
	return onWallClock(wall, s), true
}

// onWallClock returns the instant at which the zone of like shows wall, at like's own offset if it can.
func onWallClock(wall, like page.Stamp) page.Stamp {
	offset := cast.Offset(like.Zone, like.Micros)
	if cast.Offset(like.Zone, wall.Micros-offset) == offset {
		return page.Stamp{Micros: wall.Micros - offset, Nanos: wall.Nanos, Zone: like.Zone}
	}
	return cast.Converted(wall, like.Zone)
}

func (u timeUnit) truncate(s page.Stamp) page.Stamp {
	return onWallClock(page.Stamp{Micros: u.floor(cast.Wall(s).Micros)}, s)
}

// floor returns the start of the unit in which a wall clock lies.
func (u timeUnit) floor(wall int64) int64 {
	const monday = 4 * day // the first in 1970
	if u.months == 0 {
		return page.FloorDiv(wall-monday, u.micros)*u.micros + monday
	}
	year, month, _ := time.UnixMicro(wall).UTC().Date()
	return time.Date(year, month-(month-1)%time.Month(u.months), 1, 0, 0, 0, 0, time.UTC).UnixMicro()
}

// between counts the whole units from a to b, on the calendar of a's zone.
func (u timeUnit) between(a, b page.Stamp) int64 {
	if b.Zone = a.Zone; u.onCalendar() {
		a, b = cast.Wall(a), cast.Wall(b)
	}
	if u.months == 0 {
		return (b.Micros - a.Micros) / u.micros
	}
	if b.Micros < a.Micros {
		return -u.between(b, a)
	}
	from, to := a.Time(), b.Time()
	months := int64(to.Year()-from.Year())*12 + int64(to.Month()-from.Month())
	return (months - int64(count(addMonths(a, months).Micros > b.Micros))) / u.months
}
