package parquet

import (
	"math"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/lakesql/lakesql/internal/page"
)

// An encoder returns row i of a flat block. Bytes that it has to make up go in w's scratch.
type encoder func(w *leafWriter, b *page.Block, i int) parquetgo.Value

func encodeBool(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.BooleanValue(b.Bools[i])
}

func encodeInt32(w *leafWriter, b *page.Block, i int) parquetgo.Value {
	if b.Ints[i] != int64(int32(b.Ints[i])) {
		w.outOfRange(b, i)
	}
	return parquetgo.Int32Value(int32(b.Ints[i]))
}

func encodeInt64(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.Int64Value(b.Ints[i])
}

func encodeFloat(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.FloatValue(float32(b.Floats[i]))
}

func encodeDouble(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.DoubleValue(b.Floats[i])
}

func encodeBytes(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.ByteArrayValue(b.Bytes(i))
}

func encodeFixed(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.FixedLenByteArrayValue(b.Bytes(i))
}

func encodeTimeMicros(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.Int64Value(b.Ints[i] / 1000)
}

func encodeMicros(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.Int64Value(b.Stamps[i].Micros)
}

func encodeNanos(w *leafWriter, b *page.Block, i int) parquetgo.Value {
	s := b.Stamps[i]
	if s.Cmp(page.StampFromNanos(math.MinInt64)) < 0 || s.Cmp(page.StampFromNanos(math.MaxInt64)) > 0 {
		w.outOfRange(b, i)
	}
	return parquetgo.Int64Value(s.Micros*1000 + int64(s.Nanos))
}

func encodeMillis(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	return parquetgo.Int64Value(page.FloorDiv(b.Stamps[i].Micros, 1000))
}

func encodeInt96(_ *leafWriter, b *page.Block, i int) parquetgo.Value {
	s := b.Stamps[i]
	days := page.FloorDiv(s.Micros, microsPerDay)
	nanos := (s.Micros-days*microsPerDay)*1000 + int64(s.Nanos)
	return parquetgo.Int96Value(deprecated.Int96{uint32(nanos), uint32(nanos >> 32), uint32(days + julianDayOf1970)})
}
