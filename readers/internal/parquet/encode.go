package parquet

import (
	"encoding/binary"
	"math"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// physicals are some values as Parquet stores them: numbers, or else byte strings.
type physicals struct {
	words   []int64 // integers, booleans, and the bits of floats
	data    []byte
	offsets []int32
	rows    []int32 // value i is at rows[i] in offsets
}

func (v *physicals) bytes(i int) []byte { return v.data[v.offsets[v.rows[i]]:v.offsets[v.rows[i]+1]] }

// An encoder fills v, whose words have the right length, from some rows of a flat block. A leaf whose
// block has its bytes already needs none.
type encoder func(v *physicals, b *page.Block, rows []int32, width int) error

func errOutOfRange(b *page.Block, row int32) error {
	return errs.New(errs.Data, "%s is outside the range of a Parquet %s", page.AppendText(nil, b, int(row)), b.Type)
}

func encodeBools(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		if v.words[i] = 0; b.Bools[row] {
			v.words[i] = 1
		}
	}
	return nil
}

func encodeInt32s(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		if v.words[i] = b.Ints[row]; v.words[i] != int64(int32(v.words[i])) {
			return errOutOfRange(b, row)
		}
	}
	return nil
}

func encodeInt64s(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = b.Ints[row]
	}
	return nil
}

func encodeReals(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = int64(math.Float32bits(float32(b.Floats[row])))
	}
	return nil
}

func encodeDoubles(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = int64(math.Float64bits(b.Floats[row]))
	}
	return nil
}

func encodeTimeMicros(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = b.Ints[row] / 1000
	}
	return nil
}

func encodeMillis(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = page.FloorDiv(b.Stamps[row].Micros, 1000)
	}
	return nil
}

func encodeMicros(v *physicals, b *page.Block, rows []int32, _ int) error {
	for i, row := range rows {
		v.words[i] = b.Stamps[row].Micros
	}
	return nil
}

func encodeNanos(v *physicals, b *page.Block, rows []int32, _ int) error {
	first, last := page.StampFromNanos(math.MinInt64), page.StampFromNanos(math.MaxInt64)
	for i, row := range rows {
		s := b.Stamps[row]
		if s.Cmp(first) < 0 || s.Cmp(last) > 0 {
			return errOutOfRange(b, row)
		}
		v.words[i] = s.Micros*1000 + int64(s.Nanos)
	}
	return nil
}

func encodeInt96s(v *physicals, b *page.Block, rows []int32, width int) error {
	v.startFixed(len(rows), width)
	for _, row := range rows {
		s := b.Stamps[row]
		days := page.FloorDiv(s.Micros, microsPerDay)
		v.data = binary.LittleEndian.AppendUint64(v.data, uint64((s.Micros-days*microsPerDay)*1000+int64(s.Nanos)))
		v.data = binary.LittleEndian.AppendUint32(v.data, uint32(days+julianDayOf1970))
	}
	return nil
}

func encodeDecimals(v *physicals, b *page.Block, rows []int32, width int) error {
	v.startFixed(len(rows), width)
	for _, row := range rows {
		v.data = b.Decimal(int(row)).AppendBytes(v.data, width)
	}
	return nil
}

// startFixed makes v ready for n values of one width, to be appended to its data.
func (v *physicals) startFixed(n, width int) {
	v.data, v.rows, v.offsets = v.data[:0], page.AllRows(v.rows, n), page.Resized(v.offsets, n+1)
	for i := range v.offsets {
		v.offsets[i] = int32(i * width)
	}
}
