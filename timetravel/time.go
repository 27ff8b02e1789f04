package timetravel

import (
	"regexp"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var timePattern = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?)(?:(?:[Tt]| +)(\d\d?:\d\d)(:\d\d(?:\.\d+)?)?)? *([A-Za-z+-].*)?$`)

// ParseTime reads a date, followed if wished by a space or "T" and a time to the minute, second or
// fraction, and then by a zone: "Z", an offset or an IANA name. A time without a zone is in loc,
// or in UTC if loc is nil.
func ParseTime(text string, loc *time.Location) (time.Time, error) {
	malformed := errs.New(errs.Invalid, "%q is not a time such as 2021-11-18, 2021-11-18 09:45 or 2021-11-18T09:45:00.5+01:00", text)
	parts := timePattern.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return time.Time{}, malformed
	}
	date, minutes, seconds, zoneName := parts[1], parts[2], parts[3], parts[4]
	if minutes == "" {
		minutes = "00:00"
	}
	if seconds == "" {
		seconds = ":00"
	}
	if zoneName != "" {
		zone, err := page.ParseZone(zoneName)
		if err != nil {
			return time.Time{}, errs.New(errs.Invalid, "time %q: %w", text, err)
		}
		loc = zone.Location()
	} else if loc == nil {
		loc = time.UTC
	}
	instant, err := time.ParseInLocation("2006-1-2 15:04:05", date+" "+minutes+seconds, loc)
	if err != nil {
		return time.Time{}, malformed
	}
	return instant, nil
}
