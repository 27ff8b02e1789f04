package govalue

import (
	"slices"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/page"
)

// values are a flat block in Go's types. Only the slice of the column's class is in use.
type values struct {
	lifetime Lifetime
	nulls    []bool
	ints     []int64
	floats   []float64
	bools    []bool
	times    []time.Time
	texts    []string // cut from one allocation, which is never reused
}

// spelling holds the text of a block whose values are not stored as their text.
type spelling struct {
	data    []byte
	offsets []int32
}

func (c *Column) convert(v *values, b *page.Block, lifetime Lifetime) {
	if lifetime == Lasting || v.lifetime == Lasting {
		*v = values{lifetime: lifetime}
	}
	v.nulls = b.Nulls
	switch c.class {
	case asInt:
		v.ints = kept(b.Ints, lifetime)
	case asFloat:
		v.floats = kept(b.Floats, lifetime)
	case asBool:
		v.bools = b.Bools
	case asTime:
		v.times = page.Resized(v.times, b.Len)
		fillTimes(v.times, b, c.t.Kind)
	case asText, asBytes:
		v.texts = page.Resized(v.texts, b.Len)
		if kind := c.t.Kind; kind == page.Varchar || kind == page.Varbinary || kind == page.JSON || kind == page.Variant {
			cut(v.texts, b.Data, b.Offsets)
		} else {
			c.spelling.fill(b, c.t)
			cut(v.texts, c.spelling.data, c.spelling.offsets)
		}
	}
}

func kept[T any](values []T, lifetime Lifetime) []T {
	if lifetime == Lasting {
		return slices.Clone(values)
	}
	return values
}

func fillTimes(times []time.Time, b *page.Block, kind page.Kind) {
	switch kind {
	case page.Date:
		for i, days := range b.Ints {
			times[i] = page.DateTime(days)
		}
	case page.Timestamp:
		for i, stamp := range b.Stamps {
			times[i] = page.Stamp{Micros: stamp.Micros, Nanos: stamp.Nanos}.Time()
		}
	default:
		for i, stamp := range b.Stamps {
			if b.Nulls == nil || !b.Nulls[i] { // under a NULL, the zone may be no zone at all
				times[i] = stamp.Time()
			}
		}
	}
}

func cut(texts []string, data []byte, offsets []int32) {
	if len(texts) == 0 {
		return
	}
	first := offsets[0]
	all := string(data[first:offsets[len(texts)]])
	for i := range texts {
		texts[i] = all[offsets[i]-first : offsets[i+1]-first]
	}
}

func (s *spelling) fill(b *page.Block, t *page.Type) {
	data, offsets := s.data[:0], append(s.offsets[:0], 0)
	short := t.Kind == page.Decimal && t.Storage() == page.StoreInt
	for i := range b.Len {
		switch {
		case b.Nulls != nil && b.Nulls[i]:
		case short:
			data = page.AppendShortDecimal(data, b.Ints[i], t.Scale)
		case t.Kind == page.Char:
			data = append(data, b.Bytes(i)...)
			for range t.Precision - utf8.RuneCount(b.Bytes(i)) {
				data = append(data, ' ')
			}
		default:
			data = page.AppendText(data, b, i)
		}
		offsets = append(offsets, int32(len(data)))
	}
	s.data, s.offsets = data, offsets
}
