package cast

import (
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// Parse reads a value as tables and programs spell it: what CAST accepts, and also surrounding
// spaces, ISO 8601 timestamps, inf and nan, and JSON text for a nested type. VARBINARY is the
// text's own bytes. zone is for a timestamp that names none, and is the zone into which a plain
// TIMESTAMP that names one is moved.
func Parse(text string, to *page.Type, zone page.Zone) (page.Value, error) {
	b := page.NewBlock(to)
	if err := AppendParsed(b, text, zone); err != nil {
		return page.Value{}, err
	}
	return b.Value(0), nil
}

// AppendParsed is Parse into a flat block. After an error, dst is as it was.
func AppendParsed(dst *page.Block, text string, zone page.Zone) error {
	had := dst.Len
	if err := (parser{zone: zone, lenient: true}).append(dst, text); err != nil {
		dst.Truncate(had)
		return failure(text, dst.Type, err)
	}
	return nil
}

// A parser reads values from text and from JSON.
type parser struct {
	zone        page.Zone
	lenient     bool // as Parse; otherwise as CAST
	knownFields bool // a JSON key that names no field of the ROW is an error
}

func (p parser) append(dst *page.Block, text string) error {
	to := dst.Type
	if to.IsText() || to.Kind == page.Varbinary {
		dst.Data = append(dst.Data, text...)
		endText(dst)
		return nil
	}
	if p.lenient || isFloat(to) || to.Kind == page.Date || to.Kind == page.Time || isStamp(to) {
		text = strings.TrimSpace(text)
	}
	switch to.Kind {
	case page.Boolean:
		return appendBoolText(dst, text)
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt:
		return appendIntegerText(dst, text)
	case page.Real, page.Double:
		return p.appendFloatText(dst, text)
	case page.Decimal:
		return appendDecimalText(dst, text)
	case page.Date, page.Timestamp, page.TimestampTZ:
		return p.appendDated(dst, text)
	case page.Time:
		return p.appendTime(dst, text)
	case page.UUID:
		return appendUUIDText(dst, text)
	case page.JSON, page.Variant, page.Array, page.Map, page.Row:
		return p.appendDocument(dst, text)
	}
	return errSyntax
}

func appendBoolText(dst *page.Block, text string) error {
	switch {
	case text == "1", strings.EqualFold(text, "t"), strings.EqualFold(text, "true"):
		dst.AppendBool(true)
	case text == "0", strings.EqualFold(text, "f"), strings.EqualFold(text, "false"):
		dst.AppendBool(false)
	default:
		return errSyntax
	}
	return nil
}

func appendIntegerText(dst *page.Block, text string) error {
	n, err := strconv.ParseInt(text, 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return errRange
	case err != nil:
		return errSyntax
	}
	return appendInteger(dst, n)
}

func (p parser) appendFloatText(dst *page.Block, text string) error {
	if n := len(text); n > 1 && strings.IndexByte("dDfF", text[n-1]) >= 0 && (isDigit(text[n-2]) || text[n-2] == '.') {
		text = text[:n-1] // Java's suffix
	}
	v, err := strconv.ParseFloat(text, FloatWidth(dst.Type))
	if err != nil && !errors.Is(err, strconv.ErrRange) || strings.Contains(text, "_") {
		return errSyntax
	}
	if word := strings.TrimLeft(text, "+-"); !p.lenient && err == nil && (math.IsNaN(v) || math.IsInf(v, 0)) && word != "NaN" && word != "Infinity" {
		return errSyntax
	}
	dst.AppendFloat(v)
	return nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func cutDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

// A numeral is the text of a decimal number, taken apart.
type numeral struct {
	negative        bool
	whole, fraction string
	exponent        int
}

func parseNumeral(text string) (n numeral, ok bool) {
	if text, n.negative = strings.CutPrefix(text, "-"); !n.negative {
		text = strings.TrimPrefix(text, "+")
	}
	if n.whole, text = cutDigits(text); strings.HasPrefix(text, ".") {
		n.fraction, text = cutDigits(text[1:])
	}
	ok = n.whole != "" || n.fraction != ""
	if n.whole = strings.TrimLeft(n.whole, "0"); text != "" {
		exponent, err := strconv.ParseInt(text[1:], 10, 16)
		n.exponent, ok = int(exponent), ok && err == nil && text[0]|0x20 == 'e'
	}
	return n, ok
}

func (n *numeral) digit(i int) int64 {
	if i >= 0 && i < len(n.whole) {
		return int64(n.whole[i] - '0')
	}
	if i -= len(n.whole); i >= 0 && i < len(n.fraction) {
		return int64(n.fraction[i] - '0')
	}
	return 0
}

// unscaled rounds n half away from zero, and reports whether it has at most 38 digits.
func (n *numeral) unscaled(scale int) (v page.Int128, ok bool) {
	kept := len(n.whole) + n.exponent + scale
	for from := 0; from < kept; from += page.MaxShortDecimal {
		var part int64
		size := min(kept-from, page.MaxShortDecimal)
		for i := range size {
			part = part*10 + n.digit(from+i)
		}
		if v, ok = v.Rescale(size); !ok || !v.Fits(page.MaxDecimal) {
			return v, false
		}
		v, _ = v.Add(page.Widen(part))
	}
	if n.digit(kept) >= 5 {
		v, _ = v.Add(page.Widen(1))
	}
	if n.negative {
		v = v.Neg()
	}
	return v, v.Fits(page.MaxDecimal)
}

func appendDecimalText(dst *page.Block, text string) error {
	n, ok := parseNumeral(text)
	if !ok {
		return errSyntax
	}
	v, ok := n.unscaled(dst.Type.Scale)
	if !ok {
		return errRange
	}
	return appendExactAs(dst, v, dst.Type.Scale)
}

// ParseDecimal reads a number into the narrowest decimal type that keeps all of its digits.
func ParseDecimal(text string) (*page.Type, page.Value, error) {
	n, ok := parseNumeral(strings.TrimSpace(text))
	if !ok {
		return nil, page.Value{}, failure(text, page.DecimalOf(page.MaxDecimal, 0), errSyntax)
	}
	scale := max(len(n.fraction)-n.exponent, 0)
	precision := max(max(len(n.whole)+n.exponent, 0)+scale, 1)
	if precision > page.MaxDecimal {
		return nil, page.Value{}, failure(text, page.DecimalOf(page.MaxDecimal, min(scale, page.MaxDecimal)), errRange)
	}
	t := page.DecimalOf(precision, scale)
	v, _ := n.unscaled(scale)
	return t, page.DecimalValue(t, v), nil
}

func appendUUIDText(dst *page.Block, text string) (err error) {
	if len(text) != 36 || text[8] != '-' || text[13] != '-' || text[18] != '-' || text[23] != '-' {
		return errSyntax
	}
	for _, group := range [...]string{text[:8], text[9:13], text[14:18], text[19:23], text[24:]} {
		if dst.Data, err = hex.AppendDecode(dst.Data, []byte(group)); err != nil {
			return errSyntax
		}
	}
	dst.EndBytes()
	return nil
}
