package calendar

import (
	"testing"
	"time"
	_ "time/tzdata"
)

// Walks the Julian calendar backwards from 4 October 1582, by its own rules.
func TestDaysKeepTheJulianDate(t *testing.T) {
	lengths := [...]int{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
	year, month, day := 1582, 10, 4
	for hybrid := int64(FirstGregorianDay - 1); year > -10; hybrid-- {
		want := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
		if got := Days(hybrid); got != want {
			t.Fatalf("Julian %d-%d-%d: got day %d, want %d", year, month, day, got, want)
		}
		if day--; day > 0 {
			continue
		}
		if month--; month == 0 {
			year, month = year-1, 12
		}
		if day = lengths[month]; month == 2 && year%4 == 0 {
			day++
		}
	}
	if got := Days(FirstGregorianDay); got != FirstGregorianDay {
		t.Errorf("the first Gregorian day moved to %d", got)
	}
}

func TestTimesKeepTheWallClock(t *testing.T) {
	losAngeles, err := time.LoadLocation("America/Los_Angeles")
	if err != nil {
		t.Fatal(err)
	}
	const hour = 3600 * microsPerSecond
	const julianYearOne = -719164 * microsPerDay
	if got, want := WallMicros(julianYearOne+hour+1), time.Date(1, 1, 1, 1, 0, 0, 1000, time.UTC); got != want.UnixMicro() {
		t.Errorf("got %v, want %v", time.UnixMicro(got).UTC(), want)
	}
	for hybrid, want := range map[int64]time.Time{
		julianYearOne + 8*hour:                                   time.Date(1, 1, 1, 0, 0, 0, 0, losAngeles),
		time.Date(1800, 1, 1, 8, 0, 0, 0, time.UTC).UnixMicro():  time.Date(1800, 1, 1, 0, 0, 0, 0, losAngeles),
		time.Date(2020, 7, 1, 19, 0, 0, 0, time.UTC).UnixMicro(): time.Date(2020, 7, 1, 12, 0, 0, 0, losAngeles),
	} {
		if got := NewZone(losAngeles).InstantMicros(hybrid); got != want.UnixMicro() {
			t.Errorf("got %v, want %v", time.UnixMicro(got).In(losAngeles), want)
		}
	}
}
