package loose

import (
	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
)

// The loops here take cells for as long as they are spelt as programs usually write them, and leave
// the first other one to the caller. Those that survey pass over NULLs.

// unsigned returns where a number's digits start, and 1 if it has a minus.
func unsigned(data []byte, c cell) (from, minus int) {
	if int(c.from) < len(data) && data[c.from] == '-' {
		minus = 1
	}
	return int(c.from) + minus, minus
}

func usualNumbers(data []byte, cells []cell, mayBeQuoted, mayHavePoint bool) (done int, integers, fractions digits) {
	for ; done < len(cells); done++ {
		c := cells[done]
		from, _ := unsigned(data, c)
		s, whole := shortNumber(data, from, int(c.to))
		switch {
		case whole == 0 && isAbsent(c):
		case whole == 0 || c.quoted && !mayBeQuoted || s.scale > 0 && !mayHavePoint:
			return done, integers, fractions
		case s.scale == 0:
			integers.whole, integers.flags = max(integers.whole, whole), finite
		default:
			fractions = digits{max(fractions.whole, whole), max(fractions.scale, s.scale), finite | fractional}
		}
	}
	return done, integers, fractions
}

// leading counts the cells before the first that fails a test.
func leading(cells []cell, test func(cell) bool) int {
	for i, c := range cells {
		if !test(c) {
			return i
		}
	}
	return len(cells)
}

// usualMoment also takes a time in UTC.
func usualMoment(text []byte) (m cast.UsualMoment, hasZone, ok bool) {
	m, length := cast.ReadUsualMoment(text)
	if length == 0 || length == len(text) {
		return m, false, length > 0
	}
	zone := borrowed(text[length:])
	return m, true, zone == "Z" || zone == "+00:00" || zone == "+00"
}

func (e *dateEvidence) observeUsual(data []byte, cells []cell, mayBeBare bool) int {
	for i, c := range cells {
		switch m, hasZone, ok := usualMoment(data[c.from:c.to]); {
		case !ok && isAbsent(c):
		case !ok || !c.quoted && !mayBeBare:
			return i
		case hasZone:
			*e |= zoned | timed
		case m.HasTime:
			*e |= unzoned | timed
		default:
			*e |= unzoned
		}
	}
	return len(cells)
}

// A parser adds the values of cells to a block.
type parser struct {
	usual func(dst *page.Block, data []byte, cells []cell) // may be nil
	any   func(dst *page.Block, data []byte, c cell) error // for a cell that is not absent
}

// usualParser agrees with newConverter on the cells that it takes.
func usualParser(column *evidence, t *page.Type) func(*page.Block, []byte, []cell) {
	switch {
	case t.Kind == page.Varchar && t.Precision == 0:
		return appendUsualTexts
	case t.Kind == page.BigInt:
		return appendUsualIntegers
	case t.Kind == page.Double && !column.comma.Value:
		return appendUsualDoubles
	case t.Kind == page.Boolean && column.seen == booleans:
		return appendUsualBooleans
	case t.Kind == page.Date || t.Storage() == page.StoreStamp:
		return appendUsualMoments
	}
	return nil
}

func appendUsualTexts(dst *page.Block, data []byte, cells []cell) {
	const short = 32 // is moved whole, whatever the value's length
	had, end := len(dst.Offsets), len(dst.Data)
	offsets := page.Resized(dst.Offsets, had+len(cells))
	for i, c := range cells {
		if c.escaped || isEmpty(c) {
			cells = cells[:i]
			break
		}
		end += int(c.to - c.from)
		offsets[had+i] = int32(end)
	}
	at, out := len(dst.Data), page.Resized(dst.Data, end+short)
	for _, c := range cells {
		from, n := int(c.from), int(c.to-c.from)
		if n <= short && from+short <= len(data) {
			*(*[16]byte)(out[at : at+16]), *(*[16]byte)(out[at+16 : at+short]) = [16]byte(data[from:from+16]), [16]byte(data[from+16:from+short])
		} else {
			copy(out[at:], data[from:c.to])
		}
		at += n
	}
	dst.Data, dst.Offsets = out[:end], offsets[:had+len(cells)]
	dst.Count(len(cells))
}

func appendUsualIntegers(dst *page.Block, data []byte, cells []cell) {
	values := dst.Ints
	for _, c := range cells {
		from, minus := unsigned(data, c)
		s, whole := shortNumber(data, from, int(c.to))
		if whole == 0 || s.scale > 0 {
			break
		}
		v := valueOf(s.high)
		if s.lowDigits > 0 {
			v = s.unscaled()
		}
		values = append(values, v*int64(1-2*minus))
	}
	dst.Ints = values
	dst.Count(len(values) - dst.Len)
}

func appendUsualDoubles(dst *page.Block, data []byte, cells []cell) {
	values := dst.Floats
	for _, c := range cells {
		from, minus := unsigned(data, c)
		s, whole := shortNumber(data, from, int(c.to))
		if whole == 0 {
			break
		}
		// Both are exact, so the quotient is rounded once.
		values = append(values, float64(s.unscaled())/float64(powersOfTen[s.scale]*int64(1-2*minus)))
	}
	dst.Floats = values
	dst.Count(len(values) - dst.Len)
}

func appendUsualBooleans(dst *page.Block, data []byte, cells []cell) {
	values := dst.Bools
	for _, c := range cells {
		if !isBoolean(borrowed(data[c.from:c.to])) {
			break
		}
		values = append(values, data[c.from]|0x20 == 't')
	}
	dst.Bools = values
	dst.Count(len(values) - dst.Len)
}

func appendUsualMoments(dst *page.Block, data []byte, cells []cell) {
	isDate, precision, n := dst.Type.Kind == page.Date, dst.Type.Precision, 0
	for ; n < len(cells); n++ {
		m, _, ok := usualMoment(data[cells[n].from:cells[n].to])
		if !ok || m.Digits > precision {
			break
		} else if isDate {
			dst.Ints = append(dst.Ints, page.FloorDiv(m.Micros, page.SecondsPerDay*1e6))
		} else {
			dst.Stamps = append(dst.Stamps, page.Stamp{Micros: m.Micros})
		}
	}
	dst.Count(n)
}
