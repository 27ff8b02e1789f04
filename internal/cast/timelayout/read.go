package timelayout

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// fields holds what has been read, by pattern letter.
type fields struct {
	values   [128]int32
	given    [128]bool
	zone     page.Zone
	thisYear int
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
	'y': {9, -200_000, 200_000}, 'Y': {9, 0, 200_000}, 'x': {9, -200_000, 200_000}, 'C': {2, 0, 99}, 'w': {2, 1, 53}, 'e': {1, 1, 7},
	'D': {3, 1, 366}, 'M': {2, 1, 12}, 'd': {2, 1, 31}, 'H': {2, 0, 23}, 'k': {2, 1, 24}, 'K': {2, 0, 11}, 'h': {2, 1, 12},
	'm': {2, 0, 59}, 's': {2, 0, 59}, 'S': {9, 0, 999_999_999},
}

// Read returns the wall clock that text shows, and its zone, which is the one given unless text has one.
// Two digits for a year are one of the 80 before thisYear or the 20 from it, but 1970 to 2069 for MySQL.
func (l Layout) Read(text string, zone page.Zone, thisYear int) (wall page.Stamp, _ page.Zone, ok bool) {
	f := fields{zone: zone, thisYear: thisYear}
	for i, t := range l {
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
			return wall, zone, false
		}
	}
	date, ok := f.date()
	hours := f.get('H', f.get('k', f.get('K', f.get('h', 0)%12)+f.get('a', 0)*12)%24)
	clock := time.Duration(hours*3600+f.get('m', 0)*60+f.get('s', 0))*time.Second + time.Duration(f.get('S', 0))
	return page.StampOf(date.Add(clock)), f.zone, ok && text == ""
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
	if t.isYear() && (crowded || t.mysql) || t.letter == 'S' && crowded && !t.mysql || t.letter == 'C' {
		limits.digits = t.width
	}
	sign := 0
	if limits.least < 0 && strings.IndexAny(text, "+-") == 0 {
		sign = 1
	}
	size := 0
	for size < limits.digits && sign+size < len(text) && text[sign+size]-'0' <= 9 {
		size++
	}
	n, err := strconv.Atoi(text[:sign+size])
	switch {
	case t.letter == 'S':
		n *= int(page.Pow10(9 - min(size, 9)).Lo)
	case t.isYear() && t.width == 2 && size == 2 && sign == 0:
		first := f.thisYear - 80
		if t.mysql {
			first = 1970
		}
		n = first + ((n-first)%100+100)%100
	case t.isYear() && t.width == 2 && t.mysql:
		return text, false
	}
	f.set(t.letter, n)
	return text[sign+size:], err == nil && n >= limits.least && n <= limits.greatest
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
		try('G', 0, "BC")
	}
	return rest, ok
}

// zoneAbbreviations are those that Joda-Time reads.
var zoneAbbreviations = map[string]string{
	"EST": "America/New_York", "EDT": "America/New_York", "CST": "America/Chicago", "CDT": "America/Chicago",
	"MST": "America/Denver", "MDT": "America/Denver", "PST": "America/Los_Angeles", "PDT": "America/Los_Angeles",
}

// afterOffset returns what follows Z, +01, +0100 or +01:00, or else text.
func afterOffset(text string) string {
	twoDigits := func(text string) bool { return len(text) >= 2 && text[0]-'0' <= 9 && text[1]-'0' <= 9 }
	if strings.IndexAny(text, "+-") != 0 || !twoDigits(text[1:]) {
		rest, _ := cutFold(text, "Z")
		return rest
	}
	if minutes := strings.TrimPrefix(text[3:], ":"); twoDigits(minutes) {
		return minutes[2:]
	}
	return text[3:]
}

func (f *fields) readZone(t token, text string) (rest string, ok bool) {
	if rest = afterOffset(text); rest == text && t.letter == 'z' {
		rest = strings.TrimLeftFunc(text, func(r rune) bool { return r >= 'A' && r <= 'Z' })
	} else if t.width > 2 && strings.IndexAny(text, "+-") != 0 {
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

// date sets the fields from the largest to the smallest, as Joda-Time does, so a weekday moves a date
// within its week. A day with no year is in 2000, which has them all.
func (f *fields) date() (date time.Time, valid bool) {
	year := 1970
	if f.given['C'] {
		year = f.get('C', 0) * 100
	} else if f.given['G'] {
		year = 1
	} else if !f.given['x'] && (f.given['M'] || f.given['w'] || f.given['D'] || f.given['d'] || f.given['e']) {
		year = 2000
	}
	if year = f.get('y', f.get('Y', year)); f.given['Y'] && f.get('G', 1) == 0 {
		year = 1 - year
	}
	if !f.given['x'] && !f.given['w'] && !f.given['D'] && !f.given['e'] {
		date = time.Date(year, time.Month(f.get('M', 1)), f.get('d', 1), 0, 0, 0, 0, time.UTC)
		return date, date.Day() == f.get('d', 1)
	}
	date = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	f.set('y', year)
	f.given['y'] = year != 1970 || !f.given['x']
	letters := slices.DeleteFunc([]byte("xyMwDde"), func(letter byte) bool { return !f.given[letter] })
	for round := range 2 { // the first rounds down to each field, the second only to the last
		for i := range len(letters) {
			if date, valid = withField(date, letters[i], f.get(letters[i], 0)); !valid {
				return date, false
			}
			if round == 0 || i == len(letters)-1 && !f.hasClock() {
				date = startOf(date, letters[i])
			}
		}
	}
	return date, true
}

func (f *fields) hasClock() bool {
	return strings.ContainsFunc("aHkKhmsS", func(letter rune) bool { return f.given[letter] })
}

func withField(date time.Time, letter byte, v int) (_ time.Time, valid bool) {
	year, month, day := date.Date()
	switch letter {
	case 'y':
		year = v
	case 'M':
		month = time.Month(v)
	case 'x':
		_, lastWeek := time.Date(v, time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek()
		return firstMonday(v).AddDate(0, 0, 7*(min(partsOf(date).of('w'), lastWeek)-1)+ISOWeekday(date)-1), true
	case 'w':
		date = date.AddDate(0, 0, 7*(v-partsOf(date).of('w')))
		return date, partsOf(date).of('w') == v
	default:
		date = date.AddDate(0, 0, v-partsOf(date).of(letter))
		return date, partsOf(date).of(letter) == v
	}
	last := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC)
	return last.AddDate(0, 0, min(day-last.Day(), 0)), true
}

func startOf(date time.Time, letter byte) time.Time {
	switch letter {
	case 'y':
		return date.AddDate(0, 0, 1-date.YearDay())
	case 'M':
		return date.AddDate(0, 0, 1-date.Day())
	case 'x':
		return firstMonday(partsOf(date).of('x'))
	case 'w':
		return date.AddDate(0, 0, 1-ISOWeekday(date))
	}
	return date
}

func firstMonday(weekYear int) time.Time {
	return startOf(time.Date(weekYear, time.January, 4, 0, 0, 0, 0, time.UTC), 'w') // always in week 1
}
