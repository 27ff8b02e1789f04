package loose

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// dateEvidence is a set of facts, each true of some value of a column.
type dateEvidence uint8

const (
	timed dateEvidence = 1 << iota
	zoned
	unzoned
	fine      // finer than microseconds
	ambiguous // its day and month could change places
	notDayFirst
	notMonthFirst
)

func (e *dateEvidence) add(other dateEvidence) { *e |= other }

func isISO(text []byte) bool {
	return len(text) >= len("2024-01-02") && text[4] == '-' && text[7] == '-' && skipDigits(text, 0) == 4
}

// observe reports whether text is a date, with perhaps a time.
func (e *dateEvidence) observe(text []byte, scratch *[]byte) bool {
	if isISO(text) && e.observeISO(text) {
		return true
	}
	var valid [2]bool
	var ordered bool
	for i := range valid {
		*scratch, ordered = respellDate((*scratch)[:0], text, i == 0)
		if valid[i] = len(*scratch) > 0 && e.observeISO(*scratch); !ordered {
			return valid[0]
		}
	}
	switch {
	case valid[0] && valid[1]:
		*e |= ambiguous
	case valid[0]:
		*e |= notMonthFirst
	case valid[1]:
		*e |= notDayFirst
	}
	return valid[0] || valid[1]
}

func (e *dateEvidence) observeISO(text []byte) bool {
	m, ok := cast.ReadMoment(borrowed(text))
	if !ok || m.Digits > 9 || m.HasZone && !m.HasTime {
		return false
	}
	if m.HasZone {
		*e |= zoned
	} else {
		*e |= unzoned
	}
	if m.HasTime {
		*e |= timed
	}
	if m.Digits > 6 {
		*e |= fine
	}
	return true
}

// settle returns whether the day comes first, or nothing if the column does not say.
func (e *dateEvidence) settle(dayFirst table.Known[bool]) table.Known[bool] {
	order := *e & (notDayFirst | notMonthFirst)
	switch {
	case order == notDayFirst|notMonthFirst, dayFirst.OK && order != 0 && dayFirst.Value != (order == notMonthFirst):
		return table.Known[bool]{}
	case order != 0 || *e&ambiguous == 0:
		return table.Know(order != notDayFirst)
	}
	return dayFirst
}

func (e *dateEvidence) sqlType() *page.Type {
	precision := 6
	if *e&fine != 0 {
		precision = 9
	}
	switch {
	case *e&zoned != 0 && *e&unzoned != 0:
		return page.Of(page.Varchar)
	case *e&zoned != 0:
		return page.Sized(page.TimestampTZ, precision)
	case *e&timed != 0:
		return page.Sized(page.Timestamp, precision)
	}
	return page.Of(page.Date)
}

// spelledDate has a date's three parts and what lies between them, and then a time's hour, the rest
// of it, its half of the day and its zone.
var spelledDate = regexp.MustCompile(`^(\d{1,4}|[A-Za-z]{3,9})([-/.]| |\. )(\d{1,2}|[A-Za-z]{3,9})([-/.]|,? |\. )(\d{1,4})` +
	`(?:(?:,? |T)(\d{1,2})(:\d\d(?::\d\d(?:\.\d+)?)?)(?:[ \x{202f}]?([AaPp])[Mm])?(.*))?$`)

// respellDate appends text as ISO 8601 spells it, or nothing. ordered says that dayFirst mattered. A
// year of two digits could be any of the three parts, so it makes no date.
func respellDate(dst, text []byte, dayFirst bool) (_ []byte, ordered bool) {
	const longest = 64
	if len(text) > longest {
		return dst, false
	}
	m := spelledDate.FindSubmatch(text)
	if m == nil {
		return dst, false
	}
	year, month, day := m[5], m[3], m[1]
	switch named := !isDigit(m[1][0]) || !isDigit(m[3][0]); {
	case !named && !bytes.Equal(m[2], m[4]), !named && m[2][0] == ' ':
		return dst, false
	case len(m[1]) == 4 && isDigit(m[1][0]):
		year, day = m[1], m[5]
	case !isDigit(m[1][0]):
		month, day = m[1], m[3]
	case !named && m[2][0] != '.': // with dots, the day is first everywhere
		if ordered = true; !dayFirst {
			month, day = day, month
		}
	}
	if len(year) != 4 || len(day) > 2 {
		return dst, false
	}
	dst = append(append(appendMonth(append(append(dst, year...), '-'), month), '-'), day...)
	if m[6] == nil {
		return dst, ordered
	}
	hour, _ := strconv.Atoi(borrowed(m[6]))
	if m[8] != nil {
		if hour == 0 || hour > 12 {
			return dst[:0], false
		}
		if hour %= 12; m[8][0]|0x20 == 'p' {
			hour += 12
		}
	}
	return append(append(strconv.AppendInt(append(dst, ' '), int64(hour), 10), m[7]...), m[9]...), ordered
}

func appendMonth(dst, month []byte) []byte {
	for m := time.January; m <= time.December && !isDigit(month[0]); m++ {
		if name := m.String(); len(month) <= len(name) && strings.EqualFold(name[:len(month)], borrowed(month)) {
			return strconv.AppendInt(dst, int64(m), 10)
		}
	}
	return append(dst, month...)
}
