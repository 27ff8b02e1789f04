package fn

import (
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/page"
)

var timeParts = []overload{
	timePart("year(dated)", "A field, in the value's own zone. Also written `extract(year FROM x)`.", time.Time.Year),
	timePart("quarter(dated)", "", func(t time.Time) int { return (int(t.Month()) + 2) / 3 }),
	timePart("month(dated)", "", func(t time.Time) int { return int(t.Month()) }),
	timePart("day|day_of_month(dated)", "", time.Time.Day),
	timePart("day_of_year|doy(dated)", "", time.Time.YearDay),
	clockPart("hour(datetime)", hour, 24),
	clockPart("minute(datetime)", minute, 60),
	clockPart("second(datetime)", second, 60),
	clockPart("millisecond(datetime)", millisecond, 1000),
	timePart("day_of_week|dow(dated)", "From 1 for Monday to 7.", timelayout.ISOWeekday),
	timePart("week|week_of_year(dated)", "The ISO week, and its year.", func(t time.Time) int { _, week := t.ISOWeek(); return week }),
	timePart("year_of_week|yow(dated)", "", func(t time.Time) int { year, _ := t.ISOWeek(); return year }),
	timePart("timezone_hour(timestamptz)", "The offset from UTC.", func(t time.Time) int { _, offset := t.Zone(); return offset / 3600 }),
	timePart("timezone_minute(timestamptz)", "", func(t time.Time) int { _, offset := t.Zone(); return offset / 60 % 60 }),
	intervalPart("year(interval year)", "A field of an interval.", 12, 0),
	intervalPart("month(interval year)", "", 1, 12),
	intervalPart("day|day_of_month(interval day)", "", day/millisecond, 0),
	intervalPart("hour(interval day)", "", hour/millisecond, 24),
	intervalPart("minute(interval day)", "", minute/millisecond, 60),
	intervalPart("second(interval day)", "", second/millisecond, 60),
	intervalPart("millisecond(interval day)", "", 1, 1000),
	intervalPart("to_milliseconds(interval day)", "The whole interval.", 1, 0),
}

func timePart(head, doc string, part func(time.Time) int) overload {
	return overload{sig: head + " -> bigint", doc: doc, traits: total, quick: quickDatePart(part),
		row: func(k *Kernel) error { return k.putInt(int64(part(k.time(0)))) }}
}

// clockPart counts units of microseconds, modulo cycle.
func clockPart(head string, unit, cycle int64) overload {
	return overload{sig: head + " -> bigint", traits: total, quick: quickClockPart(uint32(unit/millisecond), uint32(cycle)), row: func(k *Kernel) error {
		wall := cast.Wall(k.moment(0)).Micros
		return k.putInt((wall - page.FloorDiv(wall, day)*day) / unit % cycle)
	}}
}

// intervalPart counts units, modulo cycle unless that is 0.
func intervalPart(head, doc string, unit, cycle int64) overload {
	return overload{sig: head + " -> bigint", doc: doc, traits: total, row: func(k *Kernel) error {
		if cycle == 0 {
			return k.putInt(k.int(0) / unit)
		}
		return k.putInt(k.int(0) / unit % cycle)
	}}
}
