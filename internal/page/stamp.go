package page

import (
	"cmp"
	"time"
)

// A Stamp is a timestamp of any precision. It is this wide because 64-bit nanoseconds span only
// the years 1677 to 2262. Compare stamps with Cmp, never ==: the zone is not part of the value.
type Stamp struct {
	Micros int64 // since 1970-01-01 00:00 UTC, rounded down
	Nanos  int16 // 0 to 999, added to Micros
	Zone   Zone  // TIMESTAMP WITH TIME ZONE only
}

// SecondsPerDay converts between dates and timestamps.
const SecondsPerDay = 86400

// StampOf returns t's instant, in UTC.
func StampOf(t time.Time) Stamp {
	return Stamp{Micros: t.UnixMicro(), Nanos: int16(t.Nanosecond() % 1000)}
}

// StampFromNanos returns the stamp n nanoseconds after 1970.
func StampFromNanos(n int64) Stamp {
	micros := FloorDiv(n, 1000)
	return Stamp{Micros: micros, Nanos: int16(n - micros*1000)}
}

// Time returns s in its zone.
func (s Stamp) Time() time.Time {
	return time.Unix(s.Micros/1e6, s.Micros%1e6*1000+int64(s.Nanos)).In(s.Zone.Location())
}

// Cmp orders instants.
func (s Stamp) Cmp(t Stamp) int {
	if s.Micros != t.Micros {
		return cmp.Compare(s.Micros, t.Micros)
	}
	return cmp.Compare(s.Nanos, t.Nanos)
}

// DateTime returns midnight UTC of a DATE.
func DateTime(days int64) time.Time { return time.Unix(days*SecondsPerDay, 0).UTC() }

// DateOf returns the DATE that t's wall clock shows.
func DateOf(t time.Time) int64 {
	_, offset := t.Zone()
	return FloorDiv(t.Unix()+int64(offset), SecondsPerDay)
}

// FloorDiv divides by a positive b, rounding down, as times before 1970 need.
func FloorDiv(a, b int64) int64 { return a/b + a%b>>63 }
