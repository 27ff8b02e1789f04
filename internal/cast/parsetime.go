package cast

import (
	"strings"
	"time"
	"unsafe"

	"github.com/lakesql/lakesql/internal/page"
)

// A cursor walks over the text of a date or time. A mistake sticks, so it is checked once, at the end.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) take(b byte) bool {
	if c.rest == "" || c.rest[0] != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// number reads at most the given count of digits after prefix, if that is not 0, as a value from least to greatest.
func (c *cursor) number(prefix byte, digits, least, greatest int) (n int) {
	text, length := c.rest, 0
	if prefix != 0 {
		if text == "" || text[0] != prefix {
			c.failed = true
			return 0
		}
		text = text[1:]
	}
	for ; length < len(text) && length <= digits && isDigit(text[length]); length++ {
		n = n*10 + int(text[length]-'0')
	}
	c.rest, c.failed = text[length:], c.failed || length == 0 || length > digits || n < least || n > greatest
	return n
}

func (c *cursor) date() (days int64) {
	negative := c.take('-')
	if !negative {
		c.take('+')
	}
	year := c.number(0, 7, 0, 5_000_000)
	if negative {
		year = -year
	}
	month := c.number('-', 2, 1, 12)
	day := c.number('-', 2, 1, 31)
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	c.failed = c.failed || day > 28 && t.Day() != day
	return t.Unix() / page.SecondsPerDay
}

// clock reads a time of day, and counts its fractional digits.
func (c *cursor) clock() (nanos int64, digits int) {
	seconds := c.number(0, 2, 0, 23)*3600 + c.number(':', 2, 0, 59)*60
	if !c.take(':') {
		return int64(seconds) * 1e9, 0
	}
	return c.fraction(seconds + c.number(0, 2, 0, 59))
}

func (c *cursor) fraction(seconds int) (nanos int64, digits int) {
	if !c.take('.') {
		return int64(seconds) * 1e9, 0
	}
	var n numeral
	n.fraction, c.rest = cutDigits(c.rest)
	c.failed, nanos = c.failed || n.fraction == "", int64(seconds)
	for i := range 9 {
		nanos = nanos*10 + n.digit(i)
	}
	return nanos + n.digit(9)/5, len(n.fraction)
}

// A Moment is a date, with perhaps a time and a zone, as it was written.
type Moment struct {
	Digits           int // after the point
	HasTime, HasZone bool
	days, nanos      int64
	zone             page.Zone
}

// ReadMoment reads text as Parse does.
func ReadMoment(text string) (Moment, bool) { return parser{lenient: true}.moment(text) }

func (p parser) moment(text string) (m Moment, ok bool) {
	c := cursor{rest: text}
	if usual, length := ReadUsualMoment(unsafe.Slice(unsafe.StringData(text), len(text))); length > 0 && (p.lenient || !usual.HasTime || text[dateLength] == ' ') {
		m.days = page.FloorDiv(usual.Micros, microsPerDay)
		m.nanos, m.Digits, m.HasTime, c.rest = (usual.Micros-m.days*microsPerDay)*1000, usual.Digits, usual.HasTime, text[length:]
	} else {
		m.days = c.date()
		for p.lenient && strings.HasPrefix(c.rest, "  ") {
			c.take(' ')
		}
		if len(c.rest) > 1 && isDigit(c.rest[1]) && (c.take(' ') || p.lenient && (c.take('T') || c.take('t'))) {
			m.nanos, m.Digits = c.clock()
			m.HasTime = true
		}
	}
	if c.failed || c.rest == "" {
		return m, !c.failed
	}
	name := strings.TrimSpace(c.rest)
	if p.lenient && strings.IndexAny(name, "+-") == 0 {
		name, _, _ = strings.Cut(name, " ") // Go's Time.String adds an abbreviation
	}
	m.HasZone = true
	if m.zone, ok = usualZone(name); ok {
		return m, true
	}
	zone, err := page.ParseZone(name)
	m.zone = zone
	return m, err == nil
}

// usualZone reads Z, +01 and +01:00 as ParseZone does, but quickly enough for every row of a file.
func usualZone(name string) (page.Zone, bool) {
	c := cursor{rest: name}
	negative := c.take('-')
	if !negative && !c.take('+') {
		return 0, name == "Z"
	}
	minutes := 60 * c.number(0, 2, 0, 18)
	if len(c.rest) == len(":00") {
		minutes += c.number(':', 2, 0, 59)
	}
	if negative {
		minutes = -minutes
	}
	zone, ok := page.OffsetZone(minutes)
	return zone, ok && !c.failed && c.rest == ""
}

func (m *Moment) wall() page.Stamp {
	s := page.StampFromNanos(m.nanos)
	s.Micros += m.days * microsPerDay
	return s
}

func (p parser) appendDated(dst *page.Block, text string) error {
	m, ok := p.moment(text)
	switch to := dst.Type; {
	case !ok, to.Kind == page.Date && !p.lenient && (m.HasTime || m.HasZone):
		return errSyntax
	case to.Kind == page.Date:
		dst.AppendInt(m.days)
		return nil
	case m.days < -MaxDays || m.days > MaxDays:
		return errRange
	}
	s := m.wall()
	switch {
	case dst.Type.Kind == page.TimestampTZ && m.HasZone:
		s = Instant(s, m.zone)
	case dst.Type.Kind == page.TimestampTZ:
		s = Instant(s, p.zone)
	case m.HasZone && p.lenient:
		s = Instant(s, m.zone)
		s.Zone = p.zone
		s = Wall(s)
	}
	dst.AppendStamp(RoundStamp(s, dst.Type.Precision))
	return nil
}

func (p parser) appendTime(dst *page.Block, text string) error {
	c := cursor{rest: text}
	nanos, _ := c.clock()
	if c.failed || c.rest != "" {
		m, ok := p.moment(text)
		if !p.lenient || !ok || !m.HasTime {
			return errSyntax
		}
		nanos = m.nanos
	}
	appendTimeOfDay(dst, nanos)
	return nil
}

// TypeOfTime returns the DATE, TIME or TIMESTAMP type that keeps all that text says, or nil if
// Parse would not read it as any of them.
func TypeOfTime(text string) *page.Type {
	text = strings.TrimSpace(text)
	c := cursor{rest: text}
	if _, digits := c.clock(); !c.failed && c.rest == "" {
		return page.Sized(page.Time, min(digits, 9))
	}
	switch m, ok := ReadMoment(text); {
	case !ok:
		return nil
	case m.HasZone:
		return page.Sized(page.TimestampTZ, min(m.Digits, 9))
	case m.HasTime:
		return page.Sized(page.Timestamp, min(m.Digits, 9))
	}
	return page.Of(page.Date)
}
