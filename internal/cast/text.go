package cast

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/page"
)

func (r rules) fromBytes(from, to *page.Type) appender {
	binary := from.Kind == page.Varbinary
	strict := r.mode == Explicit || r.mode == Try
	switch {
	case binary && to.Kind == page.UUID:
		return bytesToUUID
	case binary && strict:
		return nil
	case to.IsText() || to.Kind == page.Varbinary:
		return r.copyText(from, to)
	case strict && isJSON(to):
		return toJSON(from)
	case strict && to.IsNested(), to.Kind == page.Unknown, to.Kind == page.IntervalDay, to.Kind == page.IntervalYear:
		return nil
	}
	p := parser{zone: r.zone, lenient: !strict, knownFields: r.mode == Assign}
	return func(dst, src *page.Block, i int) error { return p.append(dst, src.Text(i)) }
}

func bytesToUUID(dst, src *page.Block, i int) error {
	if len(src.Bytes(i)) != 16 {
		return errSyntax
	}
	dst.AppendBytes(src.Bytes(i))
	return nil
}

func (r rules) copyText(from, to *page.Type) appender {
	pad := from.Kind == page.Char && to.Kind == page.Varchar && !r.scanning()
	return func(dst, src *page.Block, i int) error {
		if pad {
			dst.Data = page.AppendText(dst.Data, src, i)
		} else {
			dst.Data = append(dst.Data, src.Bytes(i)...)
		}
		if lost := endText(dst); r.mode == Assign && len(bytes.TrimRight(lost, " ")) > 0 {
			return errTooLong
		}
		return nil
	}
}

// endText ends the row begun in dst.Data, cut to the length of dst's type, and returns what was cut.
func endText(dst *page.Block) (lost []byte) {
	start := int(dst.Offsets[dst.Len])
	text := dst.Data[start:]
	if limit := dst.Type.Precision; limit > 0 && len(text) > limit {
		end := 0
		for ; limit > 0 && end < len(text); limit-- {
			_, size := utf8.DecodeRune(text[end:])
			end += size
		}
		text, lost = text[:end], text[end:]
	}
	if dst.Type.Kind == page.Char {
		text = bytes.TrimRight(text, " ")
	}
	dst.Data = dst.Data[:start+len(text)]
	dst.EndBytes()
	return lost
}

func (r rules) toText(from *page.Type) appender {
	spell := page.AppendText
	switch {
	case from.IsNested():
		return nil
	case r.mode == Hive:
		spell = spellAsHive
	case isFloat(from):
		spell = spellFloat
	}
	return func(dst, src *page.Block, i int) error {
		dst.Data = spell(dst.Data, src, i)
		if lost := endText(dst); len(lost) > 0 && r.mode != Hive {
			return errTooLong
		}
		return nil
	}
}

func spellFloat(dst []byte, b *page.Block, i int) []byte {
	v := b.Floats[i]
	if b.Type.Kind == page.Real { // Trino shows seven digits at most
		var buf [32]byte
		v, _ = strconv.ParseFloat(string(strconv.AppendFloat(buf[:0], v, 'e', 6, 64)), 64)
	}
	return appendScientific(dst, v, 64)
}

func spellAsHive(dst []byte, b *page.Block, i int) []byte {
	switch {
	case b.Type.Kind == page.Boolean:
		return append(dst, strings.ToUpper(strconv.FormatBool(b.Bools[i]))...)
	case isFloat(b.Type):
		return AppendJavaFloat(dst, b.Floats[i], FloatWidth(b.Type))
	case b.Type.Kind == page.Timestamp:
		return b.Stamps[i].Time().AppendFormat(dst, "2006-01-02 15:04:05.999999999")
	}
	return page.AppendText(dst, b, i)
}

// appendScientific spells a float as CAST does: 1.5E0.
func appendScientific(dst []byte, v float64, width int) []byte {
	switch {
	case v == 0 && math.Signbit(v):
		return append(dst, "-0E0"...)
	case v == 0:
		return append(dst, "0E0"...)
	case math.IsNaN(v) || math.IsInf(v, 0):
		return page.AppendFloat(dst, v, width)
	}
	var buf [32]byte
	digits, exponent, _ := bytes.Cut(strconv.AppendFloat(buf[:0], v, 'e', -1, width), []byte("e"))
	dst = appendWithPoint(dst, digits)
	power, _ := strconv.ParseInt(string(exponent), 10, 64)
	return strconv.AppendInt(append(dst, 'E'), power, 10)
}

// AppendJavaFloat spells a float of 32 or 64 bits as Java does, and so as Hive and Trino's JSON do.
func AppendJavaFloat(dst []byte, v float64, width int) []byte {
	if size := math.Abs(v); size == 0 || size >= 1e-3 && size < 1e7 {
		var buf [32]byte
		return appendWithPoint(dst, strconv.AppendFloat(buf[:0], v, 'f', -1, width))
	}
	return appendScientific(dst, v, width)
}

func appendWithPoint(dst, digits []byte) []byte {
	if dst = append(dst, digits...); bytes.IndexByte(digits, '.') < 0 {
		return append(dst, ".0"...)
	}
	return dst
}
