package fn

import (
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// A reading is a time as some text gave it.
type reading struct {
	wall page.Stamp
	zone page.Zone
}

// fields holds what has been read, by pattern letter.
type fields struct {
	values [128]int32
	given  [128]bool
	zone   page.Zone
}

func (f *fields) set(letter byte, v int) { f.values[letter], f.given[letter] = int32(v), true }

func (f *fields) get(letter byte, absent int) int {
	if f.given[letter] {
		return int(f.values[letter])
	}
	return absent
}

// numberLimits gives the most digits, and the least and greatest value, of each numeric field.
var numberLimits = [128]struct{ digits, least, greatest int }{
	'y': {9, 0, 200_000}, 'Y': {9, 0, 200_000}, 'x': {9, 0, 200_000}, 'C': {2, 0, 99}, 'w': {2, 1, 53}, 'e': {1, 1, 7},
	'D': {3, 1, 366}, 'M': {2, 1, 12}, 'd': {2, 1, 31}, 'H': {2, 0, 23}, 'k': {2, 1, 24}, 'K': {2, 0, 11}, 'h': {2, 1, 12},
	'm': {2, 0, 59}, 's': {2, 0, 59}, 'S': {9, 0, 999_999_999},
}

func (l layout) read(text string, zone page.Zone) (reading, bool) {
	f := fields{zone: zone}
	for i, t := range l {
		var ok bool
		switch {
		case t.letter == 0:
			text, ok = cutFold(text, t.text)
		case t.numeric():
			text, ok = f.readNumber(t, text, i+1 < len(l) && l[i+1].numeric())
		case t.letter|0x20 == 'z':
			text, ok = f.readZone(t, text)
		default:
			text, ok = f.readName(t, text)
		}
		if !ok {
			return reading{}, false
		}
	}
	date, ok := f.date()
	hours := f.get('H', f.get('k', f.get('K', f.get('h', 0)%12)+f.get('a', 0)*12)%24)
	clock := time.Duration(hours*3600+f.get('m', 0)*60+f.get('s', 0))*time.Second + time.Duration(f.get('S', 0))
	return reading{page.StampOf(date.Add(clock)), f.zone}, ok && text == ""
}

func cutFold(text, prefix string) (string, bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// readNumber takes no more digits than the pattern shows if another number follows at once.
func (f *fields) readNumber(t token, text string, crowded bool) (rest string, ok bool) {
	limits := numberLimits[t.letter]
	if crowded && (t.isYear() || t.letter == 'S') {
		limits.digits = t.width
	}
	size := min(len(text)-len(strings.TrimLeft(text, "0123456789")), limits.digits)
	n, err := strconv.Atoi(text[:size])
	switch {
	case t.letter == 'S':
		n *= int(page.Pow10(9 - min(size, 9)).Lo)
	case t.isYear() && t.width == 2 && size == 2:
		n = (n+30)%100 + 1970
	}
	f.set(t.letter, n)
	return text[size:], err == nil && n >= limits.least && n <= limits.greatest
}

func (f *fields) readName(t token, text string) (rest string, ok bool) {
	try := func(letter byte, value int, name string) {
		for _, spelling := range [...]string{name, name[:min(len(name), 3)]} {
			if !ok {
				if rest, ok = cutFold(text, spelling); ok {
					f.set(letter, value)
				}
			}
		}
	}
	switch t.letter {
	case 'M':
		for month := time.January; month <= time.December; month++ {
			try('M', int(month), month.String())
		}
	case 'E':
		for weekday := 1; weekday <= 7; weekday++ {
			try('e', weekday, time.Weekday(weekday%7).String())
		}
	case 'a':
		try('a', 0, "AM")
		try('a', 1, "PM")
	default:
		try('G', 1, "AD")
	}
	return rest, ok
}

// zoneAbbreviations are those that Joda-Time reads.
var zoneAbbreviations = map[string]string{
	"EST": "America/New_York", "EDT": "America/New_York", "CST": "America/Chicago", "CDT": "America/Chicago",
	"MST": "America/Denver", "MDT": "America/Denver", "PST": "America/Los_Angeles", "PDT": "America/Los_Angeles",
}

func (f *fields) readZone(t token, text string) (rest string, ok bool) {
	rest = strings.TrimLeft(text, "+-:0123456789Zz")
	if t.letter == 'z' || t.width > 2 {
		rest = strings.TrimLeftFunc(text, func(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' || strings.ContainsRune("/_+-:0123456789", r) })
	}
	name := text[:len(text)-len(rest)]
	if full, ok := zoneAbbreviations[name]; ok {
		name = full
	}
	if name == "" {
		return rest, false
	}
	zone, err := page.ParseZone(strings.Clone(name))
	f.zone = zone
	return rest, err == nil
}

func (f *fields) date() (date time.Time, valid bool) {
	year := f.get('y', f.get('Y', f.get('x', 1970)))
	switch {
	case f.given['w']:
		date = time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // always in week 1
		date = date.AddDate(0, 0, (f.get('w', 1)-1)*7+f.get('e', 1)-isoWeekday(date))
		_, week := date.ISOWeek()
		return date, week == f.get('w', 1)
	case f.given['D']:
		date = time.Date(year, time.January, f.get('D', 1), 0, 0, 0, 0, time.UTC)
		return date, date.Year() == year
	}
	date = time.Date(year, time.Month(f.get('M', 1)), f.get('d', 1), 0, 0, 0, 0, time.UTC)
	return date, date.Day() == f.get('d', 1)
}
