package page

import (
	"encoding/hex"
	"fmt"
	"math"
	"strconv"
	"time"
	"unicode/utf8"
)

// AppendText spells row i for people: as a SQL literal would, without quotes or a type's name.
// Nested values are JSON, and binary is hexadecimal. It is not CAST, whose floats differ.
func AppendText(dst []byte, b *Block, i int) []byte {
	if b.IsNull(i) {
		return append(dst, "NULL"...)
	}
	b, i = b.At(i)
	switch t := b.Type; t.Kind {
	case Boolean:
		return strconv.AppendBool(dst, b.Bools[i])
	case TinyInt, SmallInt, Integer, BigInt:
		return strconv.AppendInt(dst, b.Ints[i], 10)
	case Real:
		return AppendFloat(dst, b.Floats[i], 32)
	case Double:
		return AppendFloat(dst, b.Floats[i], 64)
	case Decimal:
		if t.Precision > MaxShortDecimal {
			return AppendDecimal(dst, b.Wides[i], t.Scale)
		}
		return AppendShortDecimal(dst, b.Ints[i], t.Scale)
	case Char:
		dst = append(dst, b.Bytes(i)...)
		for range t.Precision - utf8.RuneCount(b.Bytes(i)) {
			dst = append(dst, ' ')
		}
		return dst
	case Varbinary:
		return hex.AppendEncode(dst, b.Bytes(i))
	case Date:
		return AppendDate(dst, b.Ints[i])
	case Time:
		return AppendTime(dst, b.Ints[i], t.Precision)
	case Timestamp, TimestampTZ:
		return AppendStamp(dst, b.Stamps[i], t)
	case IntervalDay, IntervalYear:
		return appendInterval(dst, b.Ints[i], t.Kind)
	case UUID:
		return AppendUUID(dst, b.Bytes(i))
	case Array, Map, Row:
		return AppendJSON(dst, b, i)
	}
	return append(dst, b.Bytes(i)...)
}

// Format is AppendText for one Value.
func Format(t *Type, v Value) string { return string(AppendText(nil, BlockOf(t, v), 0)) }

// AppendFloat appends the shortest text that reads back as v at the given width, 32 or 64 bits.
func AppendFloat(dst []byte, v float64, width int) []byte {
	switch size := math.Abs(v); {
	case math.IsInf(v, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(v, -1):
		return append(dst, "-Infinity"...)
	case size != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.AppendFloat(dst, v, 'e', -1, width)
	}
	return strconv.AppendFloat(dst, v, 'f', -1, width)
}

// AppendShortDecimal appends an unscaled decimal with exactly scale digits after the point.
func AppendShortDecimal(dst []byte, v int64, scale int) []byte {
	var text [MaxDecimal + 3]byte
	at, magnitude := len(text), uint64(v)
	if v < 0 {
		magnitude = -magnitude
	}
	for digits := 0; magnitude > 0 || digits <= scale; digits++ {
		if digits == scale && scale > 0 {
			at--
			text[at] = '.'
		}
		at--
		text[at] = '0' + byte(magnitude%10)
		magnitude /= 10
	}
	if v < 0 {
		at--
		text[at] = '-'
	}
	return append(dst, text[at:]...)
}

// AppendDecimal is AppendShortDecimal for up to 38 digits.
func AppendDecimal(dst []byte, v Int128, scale int) []byte {
	if short, ok := v.Int64(); ok {
		return AppendShortDecimal(dst, short, scale)
	}
	if v.Hi < 0 {
		dst = append(dst, '-')
	}
	const lowDigits = 19
	high, low := v.Abs().QuoRem(Pow10(lowDigits))
	var buf [2 * lowDigits]byte
	digits := appendPadded(appendPadded(buf[:0], high.Lo, lowDigits), low.Lo, lowDigits)
	whole := digits[:len(digits)-scale]
	for len(whole) > 0 && whole[0] == '0' {
		whole = whole[1:]
	}
	if dst = append(dst, whole...); len(whole) == 0 {
		dst = append(dst, '0')
	}
	if scale > 0 {
		dst = append(append(dst, '.'), digits[len(digits)-scale:]...)
	}
	return dst
}

func appendPadded(dst []byte, v uint64, width int) []byte {
	var buf [20]byte
	digits := strconv.AppendUint(buf[:0], v, 10)
	for range width - len(digits) {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}

// AppendDate appends 2006-01-02.
func AppendDate(dst []byte, days int64) []byte {
	return DateTime(days).AppendFormat(dst, time.DateOnly)
}

// AppendTime appends 15:04:05 with exactly precision fractional digits.
func AppendTime(dst []byte, nanos int64, precision int) []byte {
	return appendFraction(time.Unix(0, nanos).UTC().AppendFormat(dst, time.TimeOnly), nanos%1e9, precision)
}

func appendFraction(dst []byte, nanos int64, precision int) []byte {
	if precision == 0 {
		return dst
	}
	return appendPadded(append(dst, '.'), uint64(nanos)/Pow10(9-precision).Lo, precision)
}

// AppendStamp appends 2006-01-02 15:04:05 with t's fractional digits, and the zone if t has one.
func AppendStamp(dst []byte, s Stamp, t *Type) []byte {
	at := s.Time()
	dst = appendFraction(at.AppendFormat(dst, time.DateTime), int64(at.Nanosecond()), t.Precision)
	if t.Kind == TimestampTZ {
		dst = append(append(dst, ' '), s.Zone.String()...)
	}
	return dst
}

// AppendUUID appends the usual spelling of 16 bytes.
func AppendUUID(dst, id []byte) []byte {
	for _, size := range [...]int{4, 2, 2, 2} {
		dst, id = append(hex.AppendEncode(dst, id[:size]), '-'), id[size:]
	}
	return hex.AppendEncode(dst, id)
}

func appendInterval(dst []byte, v int64, kind Kind) []byte {
	size := uint64(v)
	if v < 0 {
		dst, size = append(dst, '-'), -size
	}
	if kind == IntervalYear {
		return fmt.Appendf(dst, "%d-%d", size/12, size%12)
	}
	const day = SecondsPerDay * 1000
	return AppendTime(append(strconv.AppendUint(dst, size/day, 10), ' '), int64(size%day)*1e6, 3)
}
