package timetravel

import (
	"cmp"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// ParseTime reads a date, followed if wished by a space or "T" and a time to the minute, second or
// fraction, and then by a zone: "Z", an offset or an IANA name. A time without a zone is in loc,
// or in UTC if loc is nil.
func ParseTime(text string, loc *time.Location) (time.Time, error) {
	const yearDigits = 4 // fewer would be a year of antiquity, which nobody means
	kind := page.Timestamp
	if own := cast.TypeOfTime(text); own != nil {
		kind = max(kind, own.Kind)
	}
	v, err := cast.Parse(text, page.Sized(kind, 9), 0)
	if err != nil || strings.IndexByte(strings.TrimSpace(text), '-') != yearDigits {
		return time.Time{}, errs.New(errs.Invalid, "%q is not a time such as 2021-11-18, 2021-11-18 09:45 Europe/Oslo or 2021-11-18T09:45:00.5+01:00", text)
	}
	at := v.Stamp().Time()
	if kind == page.TimestampTZ {
		return at, nil
	}
	return time.Date(at.Year(), at.Month(), at.Day(), at.Hour(), at.Minute(), at.Second(), at.Nanosecond(), cmp.Or(loc, time.UTC)), nil
}
