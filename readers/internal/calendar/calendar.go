// Package calendar converts dates and times that were written in Java's old
// hybrid calendar (Julian before 15 October 1582) to the proleptic Gregorian
// calendar of SQL. A conversion keeps the year, month, day and time of day
// that the writer's user saw, and changes the count since 1970.
package calendar

import "time"

const (
	// FirstGregorianDay is 1582-10-15. From it on, both calendars agree.
	FirstGregorianDay = -141427
	// FirstZoneRuleSecond is 1900-01-01 UTC. java.util.TimeZone knows no zone
	// history before it.
	FirstZoneRuleSecond = -2208988800

	secondsPerDay   = 86400
	microsPerSecond = 1_000_000
	microsPerDay    = secondsPerDay * microsPerSecond

	// julianMarchOfYearZero is the day of 1 March 1 BC in the Julian calendar.
	julianMarchOfYearZero = -719470
	daysPerJulianCycle    = 4*365 + 1
)

// Days rebases a count of days since 1970. A Julian leap day that the
// Gregorian calendar lacks becomes 1 March, as in Spark.
func Days(hybrid int64) int64 {
	if hybrid >= FirstGregorianDay {
		return hybrid
	}
	// Years are counted from March, which puts the leap day last.
	sinceZero := hybrid - julianMarchOfYearZero
	cycle := floorDiv(sinceZero, daysPerJulianCycle)
	dayOfCycle := sinceZero - cycle*daysPerJulianCycle
	yearOfCycle := min(dayOfCycle/365, 3)
	year, dayOfYear := cycle*4+yearOfCycle, dayOfCycle-yearOfCycle*365

	const gregorianMarchOfYearZero = -719468
	leapDays := floorDiv(year, 4) - floorDiv(year, 100) + floorDiv(year, 400)
	return gregorianMarchOfYearZero + year*365 + leapDays + dayOfYear
}

// WallMicros rebases a wall-clock time, or an instant that was written in UTC,
// given in microseconds since 1970.
func WallMicros(hybrid int64) int64 {
	if hybrid >= FirstGregorianDay*microsPerDay {
		return hybrid
	}
	day := floorDiv(hybrid, microsPerDay)
	return hybrid + (Days(day)-day)*microsPerDay
}

// Zone is a writer's time zone, as java.util.TimeZone understood it.
type Zone struct {
	location *time.Location
	standard int64
}

// NewZone prepares location for conversions.
func NewZone(location *time.Location) Zone {
	_, january := time.Date(2030, time.January, 1, 0, 0, 0, 0, location).Zone()
	_, july := time.Date(2030, time.July, 1, 0, 0, 0, 0, location).Zone()
	return Zone{location: location, standard: int64(min(january, july))}
}

// StandardOffset is today's offset in seconds, without daylight saving. Java
// applies it to every instant before FirstZoneRuleSecond.
func (z Zone) StandardOffset() int64 { return z.standard }

// InstantMicros rebases an instant as Spark does for its legacy files: the
// result shows, in the writer's zone, the wall-clock time that was written.
func (z Zone) InstantMicros(hybrid int64) int64 {
	if hybrid >= FirstZoneRuleSecond*microsPerSecond {
		return hybrid
	}
	wall := time.UnixMicro(WallMicros(hybrid + z.standard*microsPerSecond)).UTC()
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	return time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), z.location).UnixMicro()
}

func floorDiv(a, b int64) int64 {
	if a < 0 {
		return (a+1)/b - 1
	}
	return a / b
}
