package page

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	_ "time/tzdata" // ORC stripes and SQL name zones, and small containers have no zone database

	"github.com/lakesql/lakesql/internal/errs"
)

// A Zone identifies a time zone within this process: a fixed offset in minutes or, above those,
// a named zone. The zero Zone is UTC.
type Zone int16

const (
	maxOffset = 18 * 60
	mostNamed = 4096
)

var (
	locations [2*maxOffset + 1 + mostNamed]atomic.Pointer[time.Location]
	named     = struct {
		sync.Mutex
		zones map[string]Zone
	}{zones: map[string]Zone{}}
	offsetText = regexp.MustCompile(`^(?i:UTC|GMT|UT)?([+-])(\d\d?)(?::?([0-5]\d))?$`)
)

// ParseZone accepts an IANA name, UTC, Z, or an offset such as +05:30.
func ParseZone(name string) (Zone, error) {
	switch strings.ToUpper(name) {
	case "UTC", "Z", "GMT", "UT", "ETC/UTC", "ETC/GMT", "ZULU":
		return 0, nil
	}
	if m := offsetText.FindStringSubmatch(name); m != nil {
		hours, _ := strconv.Atoi(m[2])
		minutes, _ := strconv.Atoi(m[3])
		if minutes += hours * 60; m[1] == "-" {
			minutes = -minutes
		}
		if zone, ok := OffsetZone(minutes); ok {
			return zone, nil
		}
	}
	named.Lock()
	defer named.Unlock()
	if zone, ok := named.zones[name]; ok {
		return zone, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || len(named.zones) == mostNamed {
		return 0, errs.New(errs.Invalid, "%q is not a valid time zone", name)
	}
	zone := Zone(maxOffset + 1 + len(named.zones))
	locations[zone+maxOffset].Store(location)
	named.zones[name] = zone
	return zone, nil
}

// OffsetZone returns the zone that is minutes east of UTC, and false past 18 hours.
func OffsetZone(minutes int) (Zone, bool) {
	if minutes < -maxOffset || minutes > maxOffset {
		return 0, false
	}
	return Zone(minutes), true
}

// ZoneOf returns t's zone if it has an IANA name, else t's offset.
func ZoneOf(t time.Time) Zone {
	_, seconds := t.Zone()
	if name := t.Location().String(); strings.Contains(name, "/") {
		if zone, err := ParseZone(name); err == nil {
			return zone
		}
	}
	zone, _ := OffsetZone(seconds / 60)
	return zone
}

// Location returns z for use with package time.
func (z Zone) Location() *time.Location {
	if z == 0 {
		return time.UTC
	}
	location := locations[z+maxOffset].Load()
	if location == nil {
		sign, minutes := '+', int(z)
		if z < 0 {
			sign, minutes = '-', -minutes
		}
		location = time.FixedZone(fmt.Sprintf("%c%02d:%02d", sign, minutes/60, minutes%60), int(z)*60)
		locations[z+maxOffset].Store(location)
	}
	return location
}

func (z Zone) String() string { return z.Location().String() }
