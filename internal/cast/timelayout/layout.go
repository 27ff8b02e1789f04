// Package timelayout spells and reads times by the patterns of Joda-Time and MySQL, as Trino does.
package timelayout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Layout is a compiled pattern.
type Layout []token

// A token is literal text, or a letter of a Joda-Time pattern with the number of its repeats.
type token struct {
	text   string
	letter byte
	width  int
	mysql  bool
}

const jodaLetters = "GYxweEyDMdaKhHkmsSzZC"

// Joda compiles a pattern such as yyyy-MM-dd.
func Joda(pattern string) (l Layout, err error) {
	for pattern != "" {
		c := pattern[0]
		rest := strings.TrimLeft(pattern, pattern[:1])
		switch {
		case strings.HasPrefix(pattern, "''"):
			l, pattern = append(l, token{text: "'"}), pattern[2:]
		case c == '\'':
			var text string
			text, pattern, _ = strings.Cut(pattern[1:], "'")
			if strings.HasPrefix(pattern, "'") { // a doubled quote, inside quotes
				text += "'"
			}
			l = append(l, token{text: text})
		case c|0x20 < 'a' || c|0x20 > 'z':
			l, pattern = append(l, token{text: pattern[:1]}), pattern[1:]
		case strings.IndexByte(jodaLetters, c) < 0:
			return nil, fmt.Errorf("illegal pattern component: %c", c)
		default:
			l, pattern = append(l, token{letter: c, width: len(pattern) - len(rest)}), rest
		}
	}
	return l, nil
}

var mysqlSpecifiers = map[byte]string{
	'a': "EEE", 'b': "MMM", 'c': "M", 'd': "dd", 'e': "d", 'f': "SSSSSS", 'H': "HH", 'h': "hh", 'I': "hh", 'i': "mm", 'j': "DDD",
	'k': "H", 'l': "h", 'M': "MMMM", 'm': "MM", 'p': "a", 'r': "hh:mm:ss a", 'S': "ss", 's': "ss", 'T': "HH:mm:ss",
	'v': "ww", 'W': "EEEE", 'x': "xxxx", 'Y': "yyyy", 'y': "yy",
}

// MySQL compiles a pattern such as %Y-%m-%d.
func MySQL(pattern string) (l Layout, err error) {
	if pattern != "" && !strings.Contains(pattern, "%") {
		return nil, errs.New(errs.Unsupported, "the date format '%.40s' has no %% specifier: write %%Y-%%m-%%d, or give yyyy-MM-dd to format_datetime or parse_datetime", pattern)
	}
	for {
		text, rest, found := strings.Cut(pattern, "%")
		if text != "" {
			l = append(l, token{text: text})
		}
		switch {
		case !found:
			return l, nil
		case rest == "":
			return nil, errors.New("the format ends in a lone %")
		case strings.IndexByte("DUuVwX", rest[0]) >= 0:
			return nil, errs.Unsupportedf("%%%c in a date format", rest[0])
		case mysqlSpecifiers[rest[0]] == "":
			l = append(l, token{text: rest[:1]})
		default:
			tokens, _ := Joda(mysqlSpecifiers[rest[0]])
			for _, t := range tokens {
				t.mysql = true
				l = append(l, t)
			}
		}
		pattern = rest[1:]
	}
}

func (t *token) numeric() bool {
	switch t.letter {
	case 0, 'G', 'E', 'a', 'z', 'Z':
		return false
	}
	return t.letter != 'M' || t.width < 3
}

func (t *token) isYear() bool { return t.letter == 'y' || t.letter == 'Y' || t.letter == 'x' }

// HasZone reports whether l shows a zone or an offset.
func (l Layout) HasZone() bool {
	return slices.ContainsFunc(l, func(t token) bool { return t.letter|0x20 == 'z' })
}

// Append spells a time.
func (l Layout) Append(dst []byte, at time.Time) []byte {
	f := partsOf(at)
	for i := range l {
		switch t := &l[i]; {
		case t.letter == 0 && len(t.text) == 1:
			dst = append(dst, t.text[0])
		case t.letter == 0:
			dst = append(dst, t.text...)
		case t.letter == 'S':
			start := len(dst)
			dst = appendPadded(dst, at.Nanosecond()/1e6, 3) // Joda-Time has only milliseconds
			dst = appendPadded(dst, 0, t.width)[:start+t.width]
		case t.width == 2 && t.isYear():
			dst = appendPadded(dst, max(f.of(t.letter), -f.of(t.letter))%100, 2)
		case t.numeric():
			dst = appendPadded(dst, f.of(t.letter), t.width)
		default:
			dst = t.appendName(dst, at)
		}
	}
	return dst
}

func appendPadded(dst []byte, n, width int) []byte {
	switch u := uint(n); {
	case width == 2 && u < 100:
		return append(dst, byte('0'+u/10), byte('0'+u%10))
	case width <= 4 && u-1000 < 9000:
		return append(dst, byte('0'+u/1000), byte('0'+u/100%10), byte('0'+u/10%10), byte('0'+u%10))
	case n < 0:
		dst, n = append(dst, '-'), -n
	}
	var buf [20]byte
	digits := strconv.AppendInt(buf[:0], int64(n), 10)
	for range width - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// parts spares a time from being taken apart for each token.
type parts struct {
	at                              time.Time
	month                           time.Month
	year, day, hour, minute, second int
}

func partsOf(at time.Time) *parts {
	f := &parts{at: at}
	f.split()
	return f
}

func (f *parts) split() {
	f.year, f.month, f.day = f.at.Date()
	f.hour, f.minute, f.second = f.at.Clock()
}

func (f *parts) of(letter byte) int {
	switch letter {
	case 'y':
		return f.year
	case 'Y':
		return max(f.year, 1-f.year)
	case 'C':
		return f.year / 100
	case 'x':
		year, _ := f.at.ISOWeek()
		return year
	case 'w':
		_, week := f.at.ISOWeek()
		return week
	case 'e':
		return ISOWeekday(f.at)
	case 'D':
		return f.at.YearDay()
	case 'M':
		return int(f.month)
	case 'd':
		return f.day
	case 'H':
		return f.hour
	case 'k':
		return (f.hour+23)%24 + 1
	case 'K':
		return f.hour % 12
	case 'h':
		return (f.hour+11)%12 + 1
	case 'm':
		return f.minute
	}
	return f.second
}

func (t *token) appendName(dst []byte, at time.Time) []byte {
	pick := func(second bool, a, b string) string {
		if second {
			return b
		}
		return a
	}
	switch t.letter {
	case 'G':
		return append(dst, pick(at.Year() < 1, "AD", "BC")...)
	case 'E':
		return at.AppendFormat(dst, pick(t.width > 3, "Mon", "Monday"))
	case 'M':
		return at.AppendFormat(dst, pick(t.width > 3, "Jan", "January"))
	case 'a':
		return at.AppendFormat(dst, "PM")
	case 'z':
		return appendZoneName(dst, at, t.width > 3)
	}
	if t.width > 2 {
		return append(dst, at.Location().String()...)
	}
	return at.AppendFormat(dst, pick(t.width == 2, "-0700", "-07:00"))
}

// ISOWeekday is from 1 for Monday to 7.
func ISOWeekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// JavaClock spells a time of day as the toString of Java's LocalTime does.
func JavaClock(at time.Time) string {
	switch n := at.Nanosecond(); {
	case n == 0 && at.Second() == 0:
		return at.Format("15:04")
	case n == 0:
		return at.Format("15:04:05")
	case n%1e6 == 0:
		return at.Format("15:04:05.000")
	case n%1e3 == 0:
		return at.Format("15:04:05.000000")
	}
	return at.Format("15:04:05.000000000")
}
