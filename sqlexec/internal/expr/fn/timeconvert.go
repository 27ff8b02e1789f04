package fn

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/cast/timelayout"
	"github.com/lakesql/lakesql/internal/page"
)

var timeConversions = []overload{
	{sig: "at time zone|at_timezone(timestamptz, varchar) -> timestamptz", doc: "The same instant in another zone.",
		row: withZone(func(k *Kernel, zone page.Zone) error { return k.putInstant(k.stamp(0), zone) })},
	{sig: "at time zone|at_timezone(timestamptz, interval day) -> timestamptz",
		row: func(k *Kernel) error { return k.putAtOffset(k.stamp(0), k.int(1)/(minute/millisecond)) }},
	{sig: "with_timezone(timestamp, varchar) -> timestamptz", doc: "The instant at which a zone's clocks show a timestamp.",
		row: withZone(func(k *Kernel, zone page.Zone) error { return k.putMoment(cast.Converted(cast.Wall(k.stamp(0)), zone)) }),
		types: func(params []*page.Type) (*page.Type, error) {
			return page.Sized(page.TimestampTZ, params[0].Precision), nil
		}},
	{sig: "from_unixtime(double, varchar?) -> timestamptz(3)", doc: "From seconds since 1970, in the session's zone or the one given.",
		row: withZone(func(k *Kernel, zone page.Zone) error { return k.putInstant(k.unixTime(), zone) })},
	{sig: "from_unixtime(double, bigint, bigint) -> timestamptz(3)",
		row: func(k *Kernel) error { return k.putAtOffset(k.unixTime(), k.int(1)*60+k.int(2)) }},
	{sig: "from_unixtime_nanos(bigint) -> timestamptz(9)", traits: total,
		row: func(k *Kernel) error { return k.putInstant(page.StampFromNanos(k.int(0)), k.session.Zone) }},
	{sig: "from_unixtime_nanos(decimal) -> timestamptz(9)", row: fromWideNanos},
	{sig: "to_unixtime(timestamptz) -> double", row: toUnixTime, traits: total, doc: "Seconds since 1970."},
	{sig: "epoch(dated) -> double", row: toUnixTime, traits: total, doc: "The same, with a value that has no zone taken as in UTC. Also `extract(epoch FROM x)`."},
	{sig: "epoch(interval day) -> double", traits: total, row: func(k *Kernel) error { return k.putFloat(float64(k.int(0)) / 1000) }},
	{sig: "timezone(timestamptz) -> varchar", traits: total, doc: "The name of its zone.", row: func(k *Kernel) error { return k.putText(k.stamp(0).Zone.String()) }},
	{sig: "to_iso8601(dated) -> varchar", row: toISO, traits: total, doc: "To and from ISO 8601."},
	{sig: "from_iso8601_date(varchar) -> date", row: fromISO},
	{sig: "from_iso8601_timestamp(varchar) -> timestamptz(3)", row: fromISO},
	{sig: "from_iso8601_timestamp_nanos(varchar) -> timestamptz(9)", row: fromISO},
	{sig: "date_format(timestamp, varchar) -> varchar", row: formatTime(timelayout.MySQL), doc: "With MySQL's specifiers, such as `%Y-%m-%d %H:%i:%s`."},
	{sig: "date_parse(varchar, varchar) -> timestamp(3)", row: parseTime(timelayout.MySQL)},
	{sig: "format_datetime(timestamp, varchar) -> varchar", row: formatTime(timelayout.Joda), doc: "With Joda-Time's patterns, such as `yyyy-MM-dd HH:mm:ss`."},
	{sig: "parse_datetime(varchar, varchar) -> timestamptz(3)", row: parseTime(timelayout.Joda)},
	{sig: "parse_duration(varchar) -> interval day", row: parseDuration, doc: "A number and a unit: ns, us, ms, s, m, h or d."},
	{sig: "human_readable_seconds(double) -> varchar", row: readableSeconds, doc: "Such as `1 hour, 2 minutes`."},
}

// withZone reads argument 1 as a zone, or takes the session's.
func withZone(body func(*Kernel, page.Zone) error) func(*Kernel) error {
	return func(k *Kernel) error {
		if !k.has(1) {
			return body(k, k.session.Zone)
		}
		zone, err := compileOnce(k, k.text(1), page.ParseZone)
		if err != nil {
			return err
		}
		return body(k, zone)
	}
}

func (k *Kernel) putAtOffset(s page.Stamp, minutes int64) error {
	zone, ok := page.OffsetZone(int(minutes))
	if !ok {
		return k.fail("invalid offset of %d minutes", minutes)
	}
	return k.putInstant(s, zone)
}

// unixTime returns a stamp that putMoment refuses if the argument is out of range.
func (k *Kernel) unixTime() page.Stamp {
	if millis := math.Floor(k.float(0)*1000 + 0.5); math.Abs(millis) < math.MaxInt64/1000 {
		return page.Stamp{Micros: int64(millis) * millisecond}
	}
	return page.Stamp{Micros: math.MaxInt64}
}

func fromWideNanos(k *Kernel) error {
	wide, nanos := k.decimal(0).DivRound(page.Pow10(k.Params[0].Scale)).QuoRem(page.Widen(1000))
	micros, fits := wide.Int64()
	s := page.StampFromNanos(int64(nanos.Lo))
	s.Micros, s.Zone = s.Micros+micros, k.session.Zone
	return k.putShifted(s, fits)
}

func toUnixTime(k *Kernel) error {
	s := k.moment(0)
	return k.putFloat(float64(s.Micros)/1e6 + float64(s.Nanos)/1e9)
}

func toISO(k *Kernel) error {
	t := k.Params[0]
	data := k.time(0).AppendFormat(k.out.Data, time.DateOnly)
	if t.Kind != page.Date {
		wall := cast.Wall(k.moment(0))
		data = page.AppendTime(append(data, 'T'), (wall.Micros-page.FloorDiv(wall.Micros, day)*day)*1000+int64(wall.Nanos), t.Precision)
	}
	if t.Kind == page.TimestampTZ {
		data = k.time(0).AppendFormat(data, "Z07:00")
	}
	return k.putData(data)
}

// isoLayouts returns the forms of ISO 8601 that fromISO reads, the commonest first.
func isoLayouts() (layouts []string) {
	for _, date := range []string{"yyyy-MM-dd", "xxxx-'W'ww-e", "xxxx-'W'ww", "yyyy-MM", "yyyy-DDD", "yyyy"} {
		for _, clock := range []string{"'T'HH:mm:ss", "'T'HH:mm:ss.SSSSSSSSS", "'T'HH:mm:ss,SSSSSSSSS", "'T'HH:mm", "'T'HH"} {
			layouts = append(layouts, date+clock+"Z", date+clock)
		}
		layouts = append(layouts, date)
	}
	return layouts
}

func fromISO(k *Kernel) error {
	layouts, err := compileOnce(k, "", func(string) (layouts []timelayout.Layout, _ error) {
		for _, pattern := range isoLayouts() {
			if l, _ := timelayout.Joda(pattern); k.Result.Kind != page.Date || !strings.Contains(pattern, "T") {
				layouts = append(layouts, l)
			}
		}
		return layouts, nil
	})
	if err != nil {
		return err
	}
	for _, l := range layouts {
		if wall, zone, ok := l.Read(k.text(0), k.session.Zone, 0); ok {
			return k.putReading(wall, zone)
		}
	}
	return k.fail("invalid format: %.100q", k.text(0))
}

func (k *Kernel) putReading(wall page.Stamp, zone page.Zone) error {
	if k.Result.Precision == 3 { // Joda-Time drops the rest
		wall = page.Stamp{Micros: page.FloorDiv(wall.Micros, millisecond) * millisecond}
	}
	if k.Result.Kind == page.TimestampTZ {
		return k.putMoment(cast.Instant(wall, zone))
	}
	return k.putMoment(wall)
}

func formatTime(compile func(string) (timelayout.Layout, error)) func(*Kernel) error {
	return func(k *Kernel) error {
		l, err := compileOnce(k, k.text(1), compile)
		if err != nil {
			return err
		}
		if k.Params[0].Kind != page.TimestampTZ && l.HasZone() {
			return k.fail("the format has a zone, and a TIMESTAMP has none")
		}
		return k.putData(l.Append(k.out.Data, k.time(0)))
	}
}

func parseTime(compile func(string) (timelayout.Layout, error)) func(*Kernel) error {
	return func(k *Kernel) error {
		l, err := compileOnce(k, k.text(1), compile)
		if err != nil {
			return err
		}
		wall, zone, ok := l.Read(k.text(0), k.session.Zone, k.session.Now.Year())
		if !ok {
			return k.fail("invalid format: %.100q is not a time of the form %.100q", k.text(0), k.text(1))
		}
		return k.putReading(wall, zone)
	}
}

var durationUnits = map[string]float64{"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3, "m": 60e3, "h": 3600e3, "d": 86400e3}

func parseDuration(k *Kernel) error {
	text := strings.TrimSpace(k.text(0))
	unit := strings.TrimLeft(text, "0123456789.")
	n, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	millis, known := durationUnits[strings.TrimSpace(unit)]
	if err != nil || !known || n*millis >= 0x1p63 {
		return k.fail("not a valid duration: %.100s", text)
	}
	return k.putInt(int64(math.Round(n * millis)))
}

func readableSeconds(k *Kernel) error {
	if !(math.Abs(k.float(0)) < 0x1p63) {
		return k.fail("invalid argument: %v", k.float(0))
	}
	var parts []string
	rest := int64(math.Round(math.Abs(k.float(0))))
	for _, name := range [...]string{"week", "day", "hour", "minute", "second"} {
		seconds := timeUnits[name].micros / second
		if n := rest / seconds; n > 0 || name == "second" && parts == nil {
			parts = append(parts, strconv.FormatInt(n, 10)+" "+name+"s"[:count(n != 1)])
		}
		rest %= seconds
	}
	return k.putText(strings.Join(parts, ", "))
}
