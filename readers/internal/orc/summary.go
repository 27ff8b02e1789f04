package orc

import (
	"math"
	"unicode/utf8"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
)

// longestBound is where the Java writer, too, stops recording exact bounds.
const longestBound = 1024

// A summary is the statistics of some rows of a column.
type summary struct {
	typ       *page.Type // nil until there are rows
	count     uint64
	hasNull   bool
	low, high page.Value
	total     int64   // the bytes of text or binary, or the booleans that are true
	sum       float64 // of floats
}

func summarize(n *node, b *page.Block, rows []int32) summary {
	s := summary{typ: n.typ}
	storage := n.typ.Storage()
	ordered := !n.typ.IsNested() && n.kind != proto.Type_BINARY
	low, high := -1, -1
	for _, r := range rows {
		row := int(r)
		if b.IsNull(row) {
			s.hasNull = true
			continue
		}
		switch s.count++; {
		case storage == page.StoreBytes:
			s.total += int64(len(b.Bytes(row)))
		case storage == page.StoreFloat:
			s.sum += b.Floats[row]
		case storage == page.StoreBool && b.Bools[row]:
			s.total++
		}
		switch {
		case !ordered:
		case low < 0:
			low, high = row, row
		case page.Compare(b, row, b, high) > 0:
			high = row
		case page.Compare(b, row, b, low) < 0:
			low = row
		}
	}
	if low >= 0 {
		s.low, s.high = b.Value(low), b.Value(high)
	}
	return s
}

func (s *summary) merge(other *summary) {
	s.typ, s.hasNull = other.typ, s.hasNull || other.hasNull
	s.count, s.total, s.sum = s.count+other.count, s.total+other.total, s.sum+other.sum
	if other.low.Compare(s.low) < 0 { // NULL is above all
		s.low = other.low
	}
	if s.high.IsNull() || !other.high.IsNull() && other.high.Compare(s.high) > 0 {
		s.high = other.high
	}
}

func (s *summary) message() *proto.ColumnStatistics {
	m := &proto.ColumnStatistics{NumberOfValues: new(s.count), HasNull: new(s.hasNull)}
	if s.count == 0 {
		return m
	}
	switch s.typ.Kind {
	case page.Boolean:
		m.BucketStatistics = &proto.BucketStatistics{Count: []uint64{uint64(s.total)}}
	case page.TinyInt, page.SmallInt, page.Integer, page.BigInt:
		m.IntStatistics = &proto.IntegerStatistics{Minimum: new(s.low.Int()), Maximum: new(s.high.Int())}
	case page.Time:
		m.IntStatistics = &proto.IntegerStatistics{Minimum: new(s.low.Int() / 1000), Maximum: new(s.high.Int() / 1000)}
	case page.Real, page.Double:
		if !math.IsNaN(s.sum) {
			m.DoubleStatistics = &proto.DoubleStatistics{Minimum: new(s.low.Float()), Maximum: new(s.high.Float()), Sum: new(s.sum)}
		}
	case page.Decimal:
		m.DecimalStatistics = &proto.DecimalStatistics{Minimum: new(page.Format(s.typ, s.low)), Maximum: new(page.Format(s.typ, s.high))}
	case page.Varchar, page.Char:
		m.StringStatistics = &proto.StringStatistics{Sum: new(s.total)}
		low, high := s.low.Text(), s.high.Text()
		if s.typ.Kind == page.Varchar && max(len(low), len(high)) <= longestBound && utf8.ValidString(low) && utf8.ValidString(high) {
			m.StringStatistics.Minimum, m.StringStatistics.Maximum = &low, &high
		}
	case page.Varbinary, page.UUID:
		m.BinaryStatistics = &proto.BinaryStatistics{Sum: new(s.total)}
	case page.Date:
		m.DateStatistics = &proto.DateStatistics{Minimum: new(int32(s.low.Int())), Maximum: new(int32(s.high.Int()))}
	case page.Timestamp, page.TimestampTZ:
		low, high := page.FloorDiv(s.low.Stamp().Micros, 1000), page.FloorDiv(s.high.Stamp().Micros, 1000)
		m.TimestampStatistics = &proto.TimestampStatistics{MinimumUtc: &low, MaximumUtc: &high}
	}
	return m
}
