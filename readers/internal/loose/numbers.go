package loose

import (
	"bytes"
	"math"
	"strconv"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// exactDigits is how many significant digits any DOUBLE gives back as they were.
const exactDigits = 15

// digits describes some numbers.
type digits struct {
	whole, scale int
	flags        numberFlags
}

type numberFlags uint8

const (
	finite     numberFlags = 1 << iota
	fractional             // spelt with a point or an exponent
	inexact                // no DOUBLE reads back as it
	wide                   // an integer beyond BIGINT
	unbounded              // NaN or infinite
	misspelt               // no number under this decimal mark
)

func (d *digits) add(other digits) {
	d.whole, d.scale, d.flags = max(d.whole, other.whole), max(d.scale, other.scale), d.flags|other.flags
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func skipDigits(text []byte, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// scanNumber reads a number at the start of text, as JSON spells one, and returns its length or 0.
// So 00501 and +47 are not numbers.
func scanNumber(text []byte) (d digits, length int) {
	first := 0
	if len(text) > 0 && text[0] == '-' {
		first = 1
	}
	end := skipDigits(text, first)
	if d = (digits{whole: end - first, flags: finite}); d.whole == 0 || d.whole > 1 && text[first] == '0' {
		return d, 0
	}
	if end < len(text) && text[end] == '.' {
		point := end
		if end = skipDigits(text, end+1); end == point+1 {
			return d, 0
		}
		d.scale, d.flags = end-point-1, finite|fractional
	}
	mantissa := text[first:end]
	if end < len(text) && text[end]|0x20 == 'e' {
		from := end + 1
		if end = from; end < len(text) && (text[end] == '-' || text[end] == '+') {
			end++
		}
		end = skipDigits(text, end)
		exponent, err := strconv.ParseInt(borrowed(text[from:end]), 10, 32)
		if err != nil {
			return d, 0
		}
		d.whole, d.scale, d.flags = max(d.whole+int(exponent), 0), max(d.scale-int(exponent), 0), finite|fractional
	}
	if d.whole+d.scale > exactDigits {
		d.flags |= flagsOfLong(text[:end], mantissa, d.flags&fractional != 0)
	}
	return d, end
}

func flagsOfLong(text, mantissa []byte, isFractional bool) numberFlags {
	if !isFractional {
		const safeDigits = 18
		if len(mantissa) > safeDigits {
			if _, err := strconv.ParseInt(borrowed(text), 10, 64); err != nil {
				return inexact | wide
			}
		}
		return inexact
	}
	if len(mantissa) == len(bytes.TrimPrefix(text, []byte("-"))) && isNearADouble(mantissa) {
		return 0
	}
	var spelt, back [32]byte
	const mostDigits = 19 // as NumPy's %.18e writes
	significant := significantDigits(spelt[:0], mantissa)
	v, err := strconv.ParseFloat(borrowed(text), 64)
	if err != nil || len(significant) > mostDigits || math.IsInf(v, 0) {
		return inexact
	}
	for _, precision := range [...]int{-1, len(significant) - 1} {
		again := strconv.AppendFloat(back[:0], math.Abs(v), 'e', precision, 64)
		if bytes.Equal(significantDigits(again[:0], again[:bytes.IndexByte(again, 'e')]), significant) {
			return 0
		}
	}
	return inexact
}

// isNearADouble reports, for digits with a point, whether some DOUBLE surely lies within half of the last
// one. Then the nearest reads back as them. That costs a fraction of printing it.
func isNearADouble(mantissa []byte) bool {
	const mostUnscaled, mostScale = 1e17, 22 // up to which powers of ten are exact
	var unscaled int64
	var scale int
	for i, c := range mantissa {
		if c == '.' {
			scale = len(mantissa) - i - 1
		} else if unscaled = unscaled*10 + int64(c-'0'); unscaled >= mostUnscaled {
			return false
		}
	}
	high, unit := float64(unscaled), math.Pow10(min(scale, mostScale))
	gap := func(v float64) float64 { return math.FMA(-v, unit, high) + float64(unscaled-int64(high)) }
	v := high / unit
	return scale <= mostScale && math.Abs(gap(v+gap(v)/unit)) < 0.499
}

func significantDigits(dst, mantissa []byte) []byte {
	for _, c := range bytes.Trim(mantissa, "0.") {
		if c != '.' {
			dst = append(dst, c)
		}
	}
	return dst
}

// respellNumber appends text as scanNumber reads it, given its decimal mark. Its thousands may be
// set apart by the other mark, a space or an apostrophe. It returns false if they are misplaced.
func respellNumber(dst, text []byte, comma bool) ([]byte, bool) {
	mark, other := byte('.'), byte(',')
	if comma {
		mark, other = other, mark
	}
	if rest, negative := bytes.CutPrefix(text, []byte("−")); negative {
		dst, text = append(dst, '-'), rest
	} else if len(text) > 0 && text[0] == '-' {
		dst, text = append(dst, '-'), text[1:]
	}
	end := skipDigits(text, 0)
	if dst = append(dst, text[:end]...); end == 0 && len(text) > 0 && text[0] == mark {
		dst = append(dst, '0')
	}
	mayGroup, spaced := end > 0 && end <= 3 && text[0] != '0', false
	for text = text[end:]; len(text) > 0 && mayGroup; {
		gap := bytes.TrimLeft(text, " '’\u00a0\u202f")
		if text[0] == other {
			gap = text[1:]
		}
		if len(gap) == len(text) || skipDigits(gap, 0) != 3 {
			break
		}
		dst, spaced, text = append(dst, gap[:3]...), spaced || text[0] != other, gap[3:]
	}
	if len(text) > 0 && text[0] == mark {
		return append(append(dst, '.'), text[1:]...), true
	}
	return append(dst, text...), !spaced && (len(text) == 0 || text[0] != other) // 912 345 678 is a telephone's
}

// numberEvidence describes a column's numbers as if its decimal mark were a point, and a comma.
type numberEvidence struct {
	integers     digits // plain ones, which are the same under both
	point, comma digits
	grouped      bool // some value has a comma, or its thousands set apart
}

// observe reports whether text is a number under either mark.
func (e *numberEvidence) observe(text []byte, scratch *[]byte) bool {
	d, length := scanNumber(text)
	plain := length == len(text) && length > 0
	switch {
	case plain && d.flags&fractional == 0:
		e.integers.add(d)
		return true
	case plain && isCode(text):
		return false
	case plain && e.comma.flags&misspelt != 0:
		e.point.add(d)
		return true
	case isUnbounded(text):
		e.integers.flags |= unbounded
		return true
	}
	asPoint, asComma := respelt(text, false, scratch), respelt(text, true, scratch)
	if asPoint.flags&asComma.flags&misspelt != 0 {
		return false
	}
	e.point.add(asPoint)
	e.comma.add(asComma)
	e.grouped = e.grouped || !plain && bytes.TrimPrefix(text, []byte("-"))[0] != '.'
	return true
}

// isCode recognises 12E3, which a program would have written as 1.2E4 or 12e+3 were it a number.
func isCode(text []byte) bool {
	i := skipDigits(text, 0)
	return i+1 < len(text) && text[i]|0x20 == 'e' && isDigit(text[i+1])
}

func isUnbounded(text []byte) bool {
	switch string(text) {
	case "NaN", "nan", "Infinity", "-Infinity", "inf", "-inf":
		return true
	}
	return false
}

func respelt(text []byte, comma bool, scratch *[]byte) digits {
	plain, ok := respellNumber((*scratch)[:0], text, comma)
	*scratch = plain
	if d, length := scanNumber(plain); ok && length > 0 && length == len(plain) {
		return d
	}
	return digits{flags: misspelt}
}

func (e *numberEvidence) add(other *numberEvidence) {
	e.integers.add(other.integers)
	e.point.add(other.point)
	e.comma.add(other.comma)
	e.grouped = e.grouped || other.grouped
}

// needs reports whether a mark is the only one under which all values are numbers.
func (e *numberEvidence) needs(comma bool) bool {
	return (e.point.flags&misspelt != 0) == comma && (e.comma.flags&misspelt != 0) != comma
}

// settle keeps the evidence for one mark, given what is known of the file's. It returns no mark for
// values such as 1,234, which both allow and which mean something else under each.
func (e *numberEvidence) settle(comma table.Known[bool]) table.Known[bool] {
	switch {
	case e.needs(false), !comma.OK && !e.grouped:
		comma = table.Know(false)
	case !comma.OK:
		return comma
	}
	chosen := e.point
	if comma.Value {
		chosen = e.comma
	}
	chosen.add(e.integers)
	*e = numberEvidence{integers: chosen}
	comma.OK = chosen.flags&misspelt == 0
	return comma
}

// sqlType is for evidence that is settled.
func (e *numberEvidence) sqlType() *page.Type {
	switch d := e.integers; {
	case d.flags&finite == 0:
	case d.flags&(fractional|unbounded|wide) == 0:
		return page.Of(page.BigInt)
	case d.flags&inexact == 0:
		return page.Of(page.Double)
	case d.flags&unbounded == 0 && d.whole+d.scale <= page.MaxDecimal:
		return page.DecimalOf(page.MaxDecimal, d.scale)
	}
	return page.Of(page.Varchar)
}
