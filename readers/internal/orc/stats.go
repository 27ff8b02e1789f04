package orc

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/calendar"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// How far, in milliseconds, a timestamp may lie outside its recorded bounds.
const (
	// Bounds drop what is finer than a millisecond, and times just before 1970 read a second late.
	utcSlack = 1001
	// A writer converts the first and last instants, but a wall clock goes back in autumn.
	zoneSlack = 2*3600*1000 + utcSlack
)

// leaf returns the node at the end of a predicate's path, or nil if the path enters a union.
func (f *file) leaf(path []int) *node {
	n := f.columns[path[0]]
	for _, i := range path[1:] {
		if n.kind != proto.Type_STRUCT {
			return nil
		}
		n = n.children[i]
	}
	return n
}

func (f *file) MayMatch(unit int, predicates []format.Predicate) bool {
	if len(predicates) == 0 {
		return true
	}
	stripe := f.pieces[unit].stripe
	rows, stats := f.stripeRows(stripe), f.statsOf(stripe)
	return !slices.ContainsFunc(predicates, func(p format.Predicate) bool {
		n := f.leaf(p.Path)
		return n != nil && !p.Set.Overlaps(f.bounds(n, stats(n.id), rows, zoneSlack))
	})
}

// statsOf returns a function that decodes the statistics of a column in a stripe, or returns nil.
func (f *file) statsOf(stripe int) func(id int) *proto.ColumnStatistics {
	var encoded [][]byte
	if len(f.stripes) > 1 && f.stripeStats != nil {
		for column := range fieldsOf(f.stripeStats[stripe], 1) {
			if encoded = append(encoded, column); len(encoded) == maxEntries {
				break
			}
		}
	}
	return func(id int) *proto.ColumnStatistics {
		if len(f.stripes) == 1 && id < len(f.fileStats) {
			return f.fileStats[id]
		}
		if stats := new(proto.ColumnStatistics); id < len(encoded) && unmarshal("statistics", encoded[id], stats) == nil {
			return stats
		}
		return nil
	}
}

// bounds returns what can be trusted of the statistics of the given number of rows.
func (f *file) bounds(n *node, stats *proto.ColumnStatistics, rows, slack int64) domain.Bounds {
	if stats == nil || stats.NumberOfValues == nil || !f.writer.soundBounds() {
		return domain.Bounds{}
	}
	// hasNull knows nothing of a NULL parent, but the count does. A count of 0 may mean "not counted".
	count := stats.GetNumberOfValues()
	b := domain.Bounds{NoNulls: count == uint64(rows) && !stats.GetHasNull(), AllNull: count == 0 && stats.GetHasNull()}
	if count == 0 {
		return b
	}
	switch n.kind {
	case proto.Type_BOOLEAN:
		if trues := stats.GetBucketStatistics().GetCount(); len(trues) == 1 {
			b.Min, b.Max = page.BoolValue(trues[0] == count), page.BoolValue(trues[0] > 0)
		}
	case proto.Type_BYTE, proto.Type_SHORT, proto.Type_INT, proto.Type_LONG:
		b.Min, b.Max = intBounds(n.typ, stats.IntStatistics)
	case proto.Type_FLOAT, proto.Type_DOUBLE:
		b.Min, b.Max, b.NoNaN = f.floatBounds(n.typ, stats.DoubleStatistics)
	case proto.Type_STRING, proto.Type_VARCHAR:
		if f.writer.version >= soundBoundsVersion {
			b.Min, b.Max = textBounds(stats.StringStatistics)
		}
	case proto.Type_DECIMAL:
		if s := stats.DecimalStatistics; s != nil && f.writer.soundDecimalBounds(n.typ.Storage() == page.StoreInt) {
			b.Min, _ = cast.Parse(s.GetMinimum(), n.typ, 0) // what does not parse is NULL, which is "unknown"
			b.Max, _ = cast.Parse(s.GetMaximum(), n.typ, 0)
		}
	case proto.Type_DATE:
		b.Min, b.Max = f.dateBounds(stats.DateStatistics)
	case proto.Type_TIMESTAMP, typeInstant:
		b.Min, b.Max = f.stampBounds(stats.TimestampStatistics, slack)
	}
	if !b.Min.IsNull() && !b.Max.IsNull() && b.Min.Compare(b.Max) > 0 {
		b.Min, b.Max = page.Value{}, page.Value{}
	}
	return b
}

func intBounds(t *page.Type, s *proto.IntegerStatistics) (low, high page.Value) {
	switch {
	case s == nil || s.Minimum == nil || s.Maximum == nil:
		return low, high
	case t.Kind == page.Timestamp:
		return page.StampValue(page.Stamp{Micros: *s.Minimum}), page.StampValue(page.Stamp{Micros: *s.Maximum})
	case t.Kind == page.Time:
		return page.IntValue(*s.Minimum * 1000), page.IntValue(*s.Maximum * 1000)
	}
	return page.IntValue(*s.Minimum), page.IntValue(*s.Maximum)
}

// floatBounds trusts no bounds that may have met a NaN, which hides the values after it from most
// writers. It shows in the sum; Presto keeps no sum, but then writes no bounds.
func (f *file) floatBounds(t *page.Type, s *proto.DoubleStatistics) (low, high page.Value, noNaN bool) {
	if s == nil || s.Minimum == nil || s.Maximum == nil || s.Sum == nil && !f.writer.isPresto() {
		return low, high, false
	}
	least, most := *s.Minimum, *s.Maximum
	if math.IsNaN(s.GetSum()) || math.IsNaN(least) || math.IsNaN(most) {
		return low, high, false
	}
	if t.Kind == page.Real {
		least, most = float64(float32(least)), float64(float32(most))
	}
	return page.FloatValue(least), page.FloatValue(most), s.Sum != nil
}

// textBounds leaves out a bound with U+FFFD, which Java puts in place of bytes that are not UTF-8.
func textBounds(s *proto.StringStatistics) (low, high page.Value) {
	bound := func(text *string) page.Value {
		if text == nil || strings.ContainsRune(*text, utf8.RuneError) {
			return page.Value{}
		}
		return page.TextValue(*text)
	}
	if s == nil {
		return low, high
	}
	return bound(s.Minimum), bound(s.Maximum)
}

func (f *file) dateBounds(s *proto.DateStatistics) (low, high page.Value) {
	if s == nil || s.Minimum == nil || s.Maximum == nil {
		return low, high
	}
	first, last := int64(*s.Minimum), int64(*s.Maximum)
	if f.writer.hybridCalendar {
		first, last = calendar.Days(first), calendar.Days(last)
	}
	return page.IntValue(first), page.IntValue(last)
}

func (f *file) stampBounds(s *proto.TimestampStatistics, slack int64) (low, high page.Value) {
	const farthest = farthestSecond * 1000
	if s == nil || s.MinimumUtc == nil || s.MaximumUtc == nil || f.writer.version < utcBoundsVersion {
		return low, high
	}
	// Before 1900, writers and readers disagree on both zones and calendars.
	const earliest = (calendar.FirstZoneRuleSecond + page.SecondsPerDay) * 1000
	if first := *s.MinimumUtc; first > earliest && first < farthest {
		low = page.StampValue(page.Stamp{Micros: (first - slack) * 1000})
	}
	if last := max(*s.MaximumUtc, earliest); last < farthest {
		high = page.StampValue(page.Stamp{Micros: (last + slack) * 1000})
	}
	return low, high
}
