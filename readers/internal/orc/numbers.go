package orc

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
)

type booleans struct{ data *bitReader }

func (v booleans) read(dst *page.Block, count int) {
	v.data.read(dst.Bools[:count], false)
	spread(dst.Bools, dst.Nulls, count)
}

func (v booleans) skip(count int64) { v.data.skip(count) }

type tinyInts struct{ data *byteReader }

func (v tinyInts) read(dst *page.Block, count int) {
	v.data.read(dst.Ints[:count])
	spread(dst.Ints, dst.Nulls, count)
}

func (v tinyInts) skip(count int64) { v.data.skip(count) }

// integers also reads dates, and the times and timestamps that Iceberg and Spark store as longs.
type integers struct {
	*column
	data *intReader
}

func (v *integers) read(dst *page.Block, count int) {
	if v.typ.Kind == page.Timestamp {
		for i, micros := range v.stripe.readInts(v.data, count) {
			dst.Stamps[i] = page.Stamp{Micros: micros}
		}
		spread(dst.Stamps, dst.Nulls, count)
		return
	}
	ints := dst.Ints[:count]
	v.data.read(ints)
	switch v.typ.Kind {
	case page.SmallInt:
		v.check(ints, math.MinInt16, math.MaxInt16)
	case page.Integer:
		v.check(ints, math.MinInt32, math.MaxInt32)
	case page.Time:
		v.check(ints, 0, page.SecondsPerDay*1e6-1)
		for i := range ints {
			ints[i] *= 1000
		}
	case page.Date:
		v.check(ints, math.MinInt32, math.MaxInt32)
		for i := 0; i < len(ints) && v.stripe.file.writer.hybridCalendar; i++ {
			if ints[i] < calendar.FirstGregorianDay {
				ints[i] = calendar.Days(ints[i])
			}
		}
	}
	spread(dst.Ints, dst.Nulls, count)
}

func (v *integers) skip(count int64) { v.data.skip(count) }

// check keeps a damaged stream from yielding a value that the column's type cannot hold.
func (c *column) check(ints []int64, low, high int64) {
	for _, v := range ints {
		if uint64(v-low) > uint64(high-low) {
			c.stripe.fail(errs.Corruptf("ORC column %d holds a value that does not fit %s", c.id, c.typ))
			return
		}
	}
}

type floats struct {
	data *stream
	size int
}

func (v floats) read(dst *page.Block, count int) {
	for rest := dst.Floats[:count]; len(rest) > 0; {
		// Whole values are taken from one chunk at a time, so that only one that spans two is copied.
		part := rest[:min(len(rest), max(1, v.data.buffered()/v.size))]
		src := v.data.take(len(part) * v.size)
		if rest = rest[len(part):]; src == nil {
			return
		}
		if v.size == 4 {
			for i := range part {
				part[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(src[4*i : 4*i+4])))
			}
			continue
		}
		for i := range part {
			part[i] = math.Float64frombits(binary.LittleEndian.Uint64(src[8*i : 8*i+8]))
		}
	}
	spread(dst.Floats, dst.Nulls, count)
}

func (v floats) skip(count int64) { v.data.skip(count * int64(v.size)) }

// decimals are varints of any length, each with a scale of its own.
type decimals struct {
	*column
	data   *stream
	scales *intReader
}

func (v *decimals) read(dst *page.Block, count int) {
	scales := v.stripe.readInts(v.scales, count)
	if v.typ.Storage() == page.StoreWide {
		for i, scale := range scales {
			dst.Wides[i] = v.rescale(v.wide(), scale)
		}
		spread(dst.Wides, dst.Nulls, count)
		return
	}
	ints := dst.Ints[:count]
	for done := 0; done < count && v.data.err == nil; done++ {
		first := done
		done += v.data.shortVarints(ints[done:])
		for i := first; i < done; i++ {
			if scales[i] != int64(v.typ.Scale) {
				ints[i] = int64(v.rescale(page.Widen(ints[i]), scales[i]).Lo)
			}
		}
		if done < count {
			ints[done] = int64(v.rescale(v.wide(), scales[done]).Lo)
		}
	}
	largest := int64(page.Pow10(v.typ.Precision).Lo) - 1
	v.check(ints, -largest, largest)
	spread(dst.Ints, dst.Nulls, count)
}

func (v *decimals) wide() page.Int128 {
	var high, low uint64
	for shift := 0; ; shift += 7 {
		b := v.data.byte()
		part := uint64(b & 0x7f)
		if shift+bits.Len64(part) > 128 {
			v.data.fail(errs.Corruptf("a decimal takes more than 128 bits"))
			return page.Int128{}
		}
		if shift < 64 {
			low, high = low|part<<shift, part>>(64-shift)
		} else {
			high |= part << (shift - 64)
		}
		if b < 0x80 {
			sign := -(low & 1)
			return page.Int128{Hi: int64(high>>1 ^ sign), Lo: (low>>1 | high<<63) ^ sign}
		}
	}
}

func (v *decimals) rescale(unscaled page.Int128, scale int64) page.Int128 {
	digits, ok := int64(v.typ.Scale)-scale, true
	if digits != 0 {
		if ok = digits >= -page.MaxDecimal && digits <= page.MaxDecimal; ok {
			unscaled, ok = unscaled.Rescale(int(digits))
		}
	}
	if !ok || !unscaled.Fits(v.typ.Precision) {
		v.data.fail(errs.Corruptf("a value does not fit %s", v.typ))
	}
	return unscaled
}

func (v *decimals) skip(count int64) {
	v.scales.skip(count)
	for count > 0 && v.data.err == nil {
		if v.data.byte() < 0x80 {
			count--
		}
	}
}
