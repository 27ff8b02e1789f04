package cast

import (
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// A cursor walks over the text of a date or time. A mistake sticks, so it is checked once, at the end.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) take(prefix string) (ok bool) {
	c.rest, ok = strings.CutPrefix(c.rest, prefix)
	return ok
}

// number reads at most the given count of digits after prefix, as a value from least to greatest.
func (c *cursor) number(prefix string, digits, least, greatest int) (n int) {
	found := c.take(prefix)
	var text string
	text, c.rest = cutDigits(c.rest)
	for i := range min(len(text), digits) {
		n = n*10 + int(text[i]-'0')
	}
	c.failed = c.failed || !found || text == "" || len(text) > digits || n < least || n > greatest
	return n
}

func (c *cursor) date() (days int64) {
	negative := c.take("-")
	if !negative {
		c.take("+")
	}
	year := c.number("", 7, 0, 5_000_000)
	if negative {
		year = -year
	}
	month := c.number("-", 2, 1, 12)
	day := c.number("-", 2, 1, 31)
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	c.failed = c.failed || day > 28 && t.Day() != day
	return t.Unix() / page.SecondsPerDay
}

// clock reads a time of day, and counts its fractional digits up to nine.
func (c *cursor) clock() (nanos int64, digits int) {
	seconds := c.number("", 2, 0, 23)*3600 + c.number(":", 2, 0, 59)*60
	if !c.take(":") {
		return int64(seconds) * 1e9, 0
	}
	seconds += c.number("", 2, 0, 59)
	var n numeral
	if c.take(".") {
		n.fraction, c.rest = cutDigits(c.rest)
		c.failed = c.failed || n.fraction == ""
	}
	fraction, _ := n.unscaled(9)
	return int64(seconds)*1e9 + int64(fraction.Lo), min(len(n.fraction), 9)
}

// A moment is a date, with perhaps a time and a zone, as it was written.
type moment struct {
	days, nanos      int64
	digits           int
	zone             page.Zone
	hasTime, hasZone bool
}

func (p parser) moment(text string) (m moment, ok bool) {
	c := cursor{rest: text}
	m.days = c.date()
	if len(c.rest) > 1 && isDigit(c.rest[1]) && (c.take(" ") || p.lenient && c.take("T")) {
		m.nanos, m.digits = c.clock()
		m.hasTime = true
	}
	if c.failed || c.rest == "" {
		return m, !c.failed
	}
	name := strings.TrimSpace(c.rest)
	if p.lenient && strings.IndexAny(name, "+-") == 0 {
		name, _, _ = strings.Cut(name, " ") // Go's Time.String adds an abbreviation
	}
	zone, err := page.ParseZone(name)
	m.zone, m.hasZone = zone, true
	return m, err == nil
}

func (m *moment) wall() page.Stamp {
	s := page.StampFromNanos(m.nanos)
	s.Micros += m.days * microsPerDay
	return s
}

func (p parser) appendDated(dst *page.Block, text string) error {
	m, ok := p.moment(text)
	switch to := dst.Type; {
	case !ok, to.Kind == page.Date && !p.lenient && (m.hasTime || m.hasZone):
		return errSyntax
	case to.Kind == page.Date:
		dst.AppendInt(m.days)
		return nil
	case m.days < -MaxDays || m.days > MaxDays:
		return errRange
	}
	s := m.wall()
	switch {
	case dst.Type.Kind == page.TimestampTZ && m.hasZone:
		s = Instant(s, m.zone)
	case dst.Type.Kind == page.TimestampTZ:
		s = Instant(s, p.zone)
	case m.hasZone && p.lenient:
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
		if !p.lenient || !ok || !m.hasTime {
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
		return page.Sized(page.Time, digits)
	}
	switch m, ok := (parser{lenient: true}).moment(text); {
	case !ok:
		return nil
	case m.hasZone:
		return page.Sized(page.TimestampTZ, m.digits)
	case m.hasTime:
		return page.Sized(page.Timestamp, m.digits)
	}
	return page.Of(page.Date)
}
