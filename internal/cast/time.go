package cast

import (
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

const (
	microsPerDay = page.SecondsPerDay * 1_000_000
	nanosPerDay  = microsPerDay * 1000
	// MaxDays is the DATE furthest from 1970 whose midnight a timestamp holds with room to spare.
	MaxDays = 100_000_000
)

// RoundStamp rounds to the given number of fractional digits, half up.
func RoundStamp(s page.Stamp, precision int) page.Stamp {
	switch {
	case precision < 6:
		s.Micros, s.Nanos = roundTo(s.Micros, 6-precision), 0
	case precision < 9 && s.Nanos != 0:
		nanos := roundTo(int64(s.Nanos), 9-precision)
		s.Micros, s.Nanos = s.Micros+nanos/1000, int16(nanos%1000)
	}
	return s
}

func roundTo(v int64, zeros int) int64 {
	unit := int64(page.Pow10(zeros).Lo)
	return page.FloorDiv(v+unit/2, unit) * unit
}

// Offset returns how many microseconds zone is ahead of UTC at an instant.
func Offset(zone page.Zone, micros int64) int64 {
	if zone == 0 {
		return 0
	}
	_, seconds := time.UnixMicro(micros).In(zone.Location()).Zone()
	return int64(seconds) * 1e6
}

// Wall returns what a clock in the zone of s shows.
func Wall(s page.Stamp) page.Stamp {
	return page.Stamp{Micros: s.Micros + Offset(s.Zone, s.Micros), Nanos: s.Nanos}
}

// Instant returns when a clock in zone shows wall: the first time if it does so twice, and
// later by the length of the gap if it never does. Package time promises neither.
func Instant(wall page.Stamp, zone page.Zone) page.Stamp {
	offset := Offset(zone, wall.Micros-microsPerDay)
	if Offset(zone, wall.Micros-offset) != offset {
		if after := Offset(zone, wall.Micros+microsPerDay); Offset(zone, wall.Micros-after) == after {
			offset = after
		}
	}
	return page.Stamp{Micros: wall.Micros - offset, Nanos: wall.Nanos, Zone: zone}
}

// Converted is Instant for a value rather than for text. Trino then goes through Joda-Time, which
// east of Greenwich takes the second of two times.
func Converted(wall page.Stamp, zone page.Zone) page.Stamp {
	offset := Offset(zone, wall.Micros-Offset(zone, wall.Micros))
	if Offset(zone, wall.Micros-offset) != offset {
		return Instant(wall, zone)
	}
	return page.Stamp{Micros: wall.Micros - offset, Nanos: wall.Nanos, Zone: zone}
}

func (r rules) fromTime(from, to *page.Type) appender {
	dated := from.Kind == page.Date || isStamp(from)
	switch {
	case isStamp(from) && to.Kind == page.Date:
		return func(dst, src *page.Block, i int) error {
			dst.AppendInt(page.FloorDiv(Wall(src.Stamps[i]).Micros, microsPerDay))
			return nil
		}
	case isStamp(from) && to.Kind == page.Time:
		return func(dst, src *page.Block, i int) error {
			appendTimeOfDay(dst, timeOfDay(Wall(src.Stamps[i])))
			return nil
		}
	case from.Kind == page.Time && to.Kind == page.Time:
		return func(dst, src *page.Block, i int) error { appendTimeOfDay(dst, src.Ints[i]); return nil }
	case dated && isStamp(to):
		return r.toStamp
	}
	return nil
}

func timeOfDay(wall page.Stamp) int64 {
	return (wall.Micros-page.FloorDiv(wall.Micros, microsPerDay)*microsPerDay)*1000 + int64(wall.Nanos)
}

func appendTimeOfDay(dst *page.Block, nanos int64) {
	dst.AppendInt(roundTo(nanos, 9-dst.Type.Precision) % nanosPerDay)
}

// cutsNanos reports whether a column of microseconds drops a file's further digits, as it does in the
// engines that write Delta and Iceberg. Rounded up, a value could lie outside its file's recorded bounds.
func (r rules) cutsNanos(to *page.Type) bool { return r.mode == Widen && to.Precision == 6 }

func (r rules) toStamp(dst, src *page.Block, i int) error {
	var s page.Stamp
	switch {
	case src.Type.Kind != page.Date:
		s = src.Stamps[i]
	case src.Ints[i] < -MaxDays || src.Ints[i] > MaxDays:
		return errRange
	default:
		s.Micros = src.Ints[i] * microsPerDay
	}
	switch had, wants := src.Type.Kind == page.TimestampTZ, dst.Type.Kind == page.TimestampTZ; {
	case had == wants:
	case r.scanning(): // files differ in how they label the same count from 1970
		s.Zone = 0
	case wants:
		s = Converted(s, r.zone)
	default:
		s = Wall(s)
	}
	if r.cutsNanos(dst.Type) {
		s.Nanos = 0
	}
	dst.AppendStamp(RoundStamp(s, dst.Type.Precision))
	return nil
}
