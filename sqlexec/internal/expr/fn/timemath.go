package fn

import (
	"fmt"
	"math"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

var timeArithmetic = []overload{
	{sig: "+|-(datetime, interval) -> datetime", row: addInterval, quick: quickAddInterval, types: shiftedType,
		doc: "A day is 24 hours. Adding months stops at the end of a shorter month. A TIME wraps around."},
	{sig: "+(interval, datetime) -> datetime", row: addInterval, quick: quickAddInterval, types: shiftedType},
	{sig: "-(date, date) -> interval day", row: subtractTimes, doc: "The time between, in milliseconds."},
	{sig: "-(time, time) -> interval day", row: subtractTimes},
	{sig: "-(timestamp, timestamp) -> interval day", row: subtractTimes, types: ofOneKind(0, page.Of(page.IntervalDay))},
	{sig: "+|-(interval, interval) -> interval", batch: addInts, doc: "Arithmetic on intervals of one kind."},
	{sig: "*(interval, bigint) -> interval", batch: multiplyInts},
	{sig: "*(bigint, interval) -> interval", batch: multiplyInts},
	{sig: "*|/(interval, double) -> interval", row: scaleInterval},
	{sig: "*(double, interval) -> interval", row: scaleInterval},
	{sig: "date_add(varchar, bigint, datetime) -> datetime", row: withUnit(2, dateAdd), quick: quickDateAdd,
		doc: "Adds so many of a unit: millisecond, second, minute, hour, day, week, month, quarter or year."},
	{sig: "date_diff(varchar, datetime, datetime) -> bigint", row: withUnit(1, dateDiff), quick: quickDateDiff, types: ofOneKind(1, page.Of(page.BigInt)),
		doc: "The whole units from the first time to the second."},
	{sig: "date_trunc(varchar, datetime) -> datetime", doc: "The start of the unit. Weeks start on Monday.", quick: quickTruncate,
		row: withUnit(1, func(k *Kernel, u timeUnit) error { return k.putMoment(u.truncate(k.moment(1))) })},
	{sig: "last_day_of_month(dated) -> date", row: lastDayOfMonth, traits: total, doc: "The last day of the month."},
}

func isInterval(t *page.Type) bool { return t.Kind == page.IntervalDay || t.Kind == page.IntervalYear }

func shiftedType(params []*page.Type) (*page.Type, error) {
	at := count(isInterval(params[0]))
	t := params[at]
	if t.Kind == page.Date || params[1-at].Kind == page.IntervalYear {
		return t, nil
	}
	return page.Sized(t.Kind, max(t.Precision, 3)), nil
}

// ofOneKind has two parameters, from the given one on, converted to their common type.
func ofOneKind(from int, result *page.Type) typer {
	return func(params []*page.Type) (*page.Type, error) {
		if params[from].Kind != params[from+1].Kind {
			params[from], _ = cast.Common(params[from], params[from+1]) // binding has checked it
			params[from+1] = params[from]
		}
		return result, nil
	}
}

func (k *Kernel) putShifted(s page.Stamp, ok bool) error {
	if !ok {
		return k.overflow()
	}
	return k.putMoment(s)
}

func addInterval(k *Kernel) error {
	at := count(isInterval(k.Params[0]))
	n, unit := k.int(1-at)*k.sign(), timeUnit{micros: millisecond}
	switch {
	case k.Params[1-at].Kind == page.IntervalYear:
		unit = timeUnit{months: 1}
	case k.Result.Kind == page.Date && n%(day/millisecond) != 0:
		return k.fail("cannot add hours, minutes or seconds to a date")
	}
	return k.putShifted(unit.add(k.moment(at), n))
}

func subtractTimes(k *Kernel) error {
	a, b := k.moment(0), k.moment(1)
	micros := a.Micros - b.Micros - int64(count(a.Nanos < b.Nanos))
	if (a.Micros^b.Micros)&(a.Micros^micros) < 0 && micros != -1 {
		return k.overflow()
	}
	return k.putExact(page.Widen(micros).DivRound(page.Widen(millisecond)))
}

func scaleInterval(k *Kernel) error {
	at := count(!isInterval(k.Params[0]))
	v := float64(k.int(at)) * k.float(1-at)
	if k.name == "/" {
		if k.float(1) == 0 {
			return errDivisionByZero
		}
		v = float64(k.int(0)) / k.float(1)
	}
	if !(math.Abs(v) < 0x1p63) {
		return k.overflow()
	}
	return k.putInt(int64(v))
}

// withUnit reads argument 0 as a unit that suits the type of argument a.
func withUnit(a int, body func(*Kernel, timeUnit) error) func(*Kernel) error {
	return func(k *Kernel) error {
		unit, err := compileOnce(k, k.text(0), func(name string) (timeUnit, error) {
			unit, ok := timeUnits[strings.ToLower(name)]
			if kind := k.Params[a].Kind; !ok || kind == page.Date && !unit.onCalendar() || kind == page.Time && unit.onCalendar() {
				return unit, fmt.Errorf("'%.40s' is not a valid %s field", name, strings.ToUpper(kind.String()))
			}
			return unit, nil
		})
		if err != nil {
			return err
		}
		return body(k, unit)
	}
}

func dateAdd(k *Kernel, u timeUnit) error { return k.putShifted(u.add(k.moment(2), k.int(1))) }

func dateDiff(k *Kernel, u timeUnit) error {
	inMillis := func(s page.Stamp) page.Stamp {
		return page.Stamp{Micros: page.FloorDiv(s.Micros, millisecond) * millisecond, Zone: s.Zone}
	}
	return k.putInt(u.between(inMillis(k.moment(1)), inMillis(k.moment(2))))
}

func lastDayOfMonth(k *Kernel) error {
	t := k.time(0)
	first := page.DateTime(page.DateOf(t) - int64(t.Day()) + 1)
	return k.putInt(page.DateOf(first.AddDate(0, 1, -1)))
}
