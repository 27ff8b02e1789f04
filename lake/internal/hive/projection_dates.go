package hive

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var (
	patternPart = regexp.MustCompile(`'[^']*'|y+|u+|M+|d+|H+|m+|s+|.`)
	// layoutParts are Go's spellings of the parts of a Java pattern.
	layoutParts = map[string]string{
		"yyyy": "2006", "uuuu": "2006", "yy": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1",
		"dd": "02", "d": "2", "HH": "15", "mm": "04", "m": "4", "ss": "05", "s": "5",
	}
	relativeDate = regexp.MustCompile(`(?i)^NOW\s*(?:([-+])\s*(\d{1,9})\s*([A-Z]+))?$`)
)

// layoutOf returns a Java pattern as Go's layout, and its finest unit.
func layoutOf(pattern string) (layout, finest string, _ error) {
	probe, want := time.Date(2031, time.November, 27, 19, 38, 49, 0, time.UTC), ""
	for _, part := range patternPart.FindAllString(pattern, -1) {
		if spelt, ok := layoutParts[part]; ok {
			layout, want = layout+spelt, want+probe.Format(spelt)
			continue
		}
		if letter := part[0] | 0x20; 'a' <= letter && letter <= 'z' {
			return "", "", errs.Unsupportedf("%q in the format %q", part, pattern)
		}
		layout, want = layout+strings.Trim(part, "'"), want+strings.Trim(part, "'")
	}
	if pattern == "" || probe.Format(layout) != want { // Go would take some of its plain text for a field
		return "", "", errs.Unsupportedf("the format %q", pattern)
	}
	for _, unit := range []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"} {
		if next, _ := shifted(probe, 1, unit); next.Format(layout) != want {
			finest = unit
		}
	}
	return layout, finest, nil
}

var unitLengths = map[string]time.Duration{"WEEK": 7 * 24 * time.Hour, "DAY": 24 * time.Hour, "HOUR": time.Hour, "MINUTE": time.Minute, "SECOND": time.Second}

// shifted adds n of a unit. As in Java, a month after 31 January is the end of February.
func shifted(at time.Time, n int, unit string) (time.Time, bool) {
	unit = strings.TrimSuffix(strings.ToUpper(unit), "S")
	months := map[string]int{"YEAR": 12, "MONTH": 1}[unit]
	if months == 0 {
		return time.Unix(at.Unix()+int64(n)*int64(unitLengths[unit]/time.Second), 0).UTC(), unitLengths[unit] > 0
	}
	next := at.AddDate(0, n*months, 0)
	if next.Day() != at.Day() {
		next = next.AddDate(0, 0, -next.Day())
	}
	return next, true
}

// dateIn reads an end of a range. A relative one is cut to what the layout can say.
func dateIn(text, layout string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	if match := relativeDate.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1] + match[2])
		if at, ok := shifted(now.UTC(), n, cmp.Or(match[3], "DAY")); ok {
			text = at.Format(layout)
		}
	}
	at, err := time.Parse(layout, text)
	if err != nil {
		return at, errs.New(errs.Invalid, "%q in its range is neither in its format nor like NOW-3DAYS", text)
	}
	return at, nil
}

func projectDates(settings map[string]string, t *page.Type, now time.Time) (iter.Seq[projected], error) {
	layout, finest, err := layoutOf(settings["format"])
	if err != nil {
		return nil, err
	}
	low, high, _ := strings.Cut(settings["range"], ",")
	first, firstErr := dateIn(low, layout, now)
	last, lastErr := dateIn(high, layout, now)
	if err := cmp.Or(firstErr, lastErr); err != nil {
		return nil, err
	}
	unit := cmp.Or(settings["interval.unit"], finest)
	step, err := strconv.ParseInt(cmp.Or(settings["interval"], "1"), 10, 32)
	if _, known := shifted(first, 1, unit); err != nil || step < 1 || !known {
		return nil, errs.Unsupportedf("the interval %q %q", settings["interval"], unit)
	}
	valueLayout := cmp.Or(map[page.Kind]string{page.Date: time.DateOnly, page.Timestamp: time.DateTime}[t.Kind], layout)
	return func(yield func(projected) bool) {
		for at, n := first, 1; !at.After(last) && yield(projected{at.Format(layout), at.Format(valueLayout)}); n++ {
			at, _ = shifted(first, n*int(step), unit)
		}
	}, nil
}
