package page

import (
	"encoding/base64"
	"math"
	"strconv"
	"time"
	"unicode/utf8"
)

// AppendJSON spells row i as the driver returns nested values: exact numbers, "NaN" and
// "Infinity" as strings, binary in base64, dates and timestamps in RFC 3339 and UTC, and both
// ROW and MAP as objects.
func AppendJSON(dst []byte, b *Block, i int) []byte {
	if b.IsNull(i) {
		return append(dst, "null"...)
	}
	b, i = b.At(i)
	switch b.Type.Kind {
	case Boolean, TinyInt, SmallInt, Integer, BigInt, Decimal, JSON, Variant:
		return AppendText(dst, b, i)
	case Real, Double:
		if v := b.Floats[i]; !math.IsNaN(v) && !math.IsInf(v, 0) {
			return AppendText(dst, b, i)
		}
	case Varchar:
		return AppendQuoted(dst, b.Text(i))
	case Char:
		return quoteTail(AppendText(dst, b, i), len(dst))
	case Array, Map:
		return appendJSONList(dst, b, i)
	case Row:
		return appendJSONRow(dst, b, i)
	}
	dst = append(dst, '"')
	switch b.Type.Kind {
	case Varbinary:
		dst = base64.StdEncoding.AppendEncode(dst, b.Bytes(i))
	case Date:
		dst = DateTime(b.Ints[i]).AppendFormat(dst, time.RFC3339)
	case Timestamp, TimestampTZ:
		dst = b.Stamps[i].Time().UTC().AppendFormat(dst, time.RFC3339Nano)
	case Time:
		dst = time.Unix(0, b.Ints[i]).UTC().AppendFormat(dst, "15:04:05.999999999")
	default:
		dst = AppendText(dst, b, i)
	}
	return append(dst, '"')
}

func appendJSONList(dst []byte, b *Block, i int) []byte {
	brackets := "[]"
	if b.Type.Kind == Map {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	from, to := b.Span(i)
	for k := from; k < to; k++ {
		if k > from {
			dst = append(dst, ',')
		}
		start := len(dst)
		if dst = AppendJSON(dst, b.Children[0], k); b.Type.Kind == Map {
			if dst[start] != '"' {
				dst = quoteTail(dst, start)
			}
			dst = AppendJSON(append(dst, ':'), b.Children[1], k)
		}
	}
	return append(dst, brackets[1])
}

func appendJSONRow(dst []byte, b *Block, i int) []byte {
	dst = append(dst, '{')
	for k, child := range b.Children {
		if k > 0 {
			dst = append(dst, ',')
		}
		if name := b.Type.Fields[k].Name; name != "" {
			dst = AppendQuoted(dst, name)
		} else {
			dst = append(strconv.AppendInt(append(dst, `"field`...), int64(k), 10), '"')
		}
		dst = AppendJSON(append(dst, ':'), child, i)
	}
	return append(dst, '}')
}

// quoteTail turns dst[start:] into a JSON string.
func quoteTail(dst []byte, start int) []byte {
	end := len(dst)
	dst = AppendQuoted(dst, string(dst[start:]))
	return append(dst[:start], dst[end:]...)
}

// AppendQuoted appends s as a JSON string, with U+FFFD for bytes that are not UTF-8. Unlike
// encoding/json, it allocates nothing.
func AppendQuoted(dst []byte, s string) []byte {
	const digits = "0123456789abcdef"
	dst = append(dst, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case r < ' ':
			dst = append(dst, '\\', 'u', '0', '0', digits[r>>4], digits[r&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return append(dst, '"')
}
