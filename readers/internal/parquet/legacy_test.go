package parquet

import (
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	wire "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// The shapes are those of the backward-compatibility rules in the format's LogicalTypes.md.
func TestOldListsAndMaps(t *testing.T) {
	list := annotated(group("c", pq.Optional, 1), deprecated.List)
	x, y := primitive("x", pq.Required, pq.Int32), primitive("y", pq.Optional, pq.Int64)
	many := primitive("x", pq.Repeated, pq.Int32)
	for _, c := range []struct {
		want   string
		schema *handmade
	}{
		{"array(integer)", schemaOf(many)},
		{"array(integer)", schemaOf(list, many)},
		{"array(integer)", schemaOf(list, group("bag", pq.Repeated, 1), x)},
		{"array(row(x integer))", schemaOf(list, group("array", pq.Repeated, 1), x)},
		{"array(row(x integer))", schemaOf(list, group("c_tuple", pq.Repeated, 1), x)},
		{"array(row(x integer, y bigint))", schemaOf(list, group("element", pq.Repeated, 2), x, y)},
		{"array(array(integer))", schemaOf(list, annotated(group("array", pq.Repeated, 1), deprecated.List), many)},
		{"map(integer, bigint)", schemaOf(annotated(group("c", pq.Optional, 1), deprecated.MapKeyValue), group("map", pq.Repeated, 2), x, y)},
		{"map(integer, unknown)", schemaOf(annotated(group("c", pq.Optional, 1), deprecated.Map), group("map", pq.Repeated, 1), x)},
	} {
		if got := must(open(c.schema.file(0))).Schema()[0].Type.String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestRowThatSpansPages(t *testing.T) {
	data := schemaOf(primitive("x", pq.Repeated, pq.Int32)).
		add(dataPage(2, pq.Plain, runs(0, 1), runs(1, 1), int32s(1, 2))).
		add(dataPage(1, pq.Plain, runs(1), runs(1), int32s(3))).
		add(dataPage(3, pq.Plain, runs(1, 0, 0), runs(1, 0, 1), int32s(4, 5))).file(3)
	sameRows(t, must(rowsOf(data, reading{})), []string{"[[1,2,3,4]]", "[[]]", "[[5]]"})
}

func TestBitPackedLevels(t *testing.T) {
	header, body := dataPage(3, pq.Plain, []byte{0b10_01_00_00}, int32s(7))
	header.DataPageHeader.V.DefinitionLevelEncoding = pq.BitPacked
	data := schemaOf(group("g", pq.Optional, 1), primitive("x", pq.Optional, pq.Int32)).add(header, body).file(3)
	sameRows(t, must(rowsOf(data, reading{})), []string{`[{"x":7}]`, `[{"x":null}]`, "[null]"})
}

func TestInterval(t *testing.T) {
	interval := annotated(primitive("x", pq.Optional, pq.FixedLenByteArray), deprecated.Interval)
	interval.TypeLength = wire.New[int32](12)
	data := schemaOf(interval).add(dataPage(2, pq.Plain, runs(0, 1), int32s(14, 3, 500))).file(2)
	sameRows(t, must(rowsOf(data, reading{})), []string{"[null]", `[{"months":14,"days":3,"milliseconds":500}]`})
}

func TestHybridCalendarFollowsTheWriter(t *testing.T) {
	const julianFirstDay, gregorian, julian = -719164, `["0000-12-30T00:00:00Z"]`, `["0001-01-01T00:00:00Z"]`
	dates := schemaOf(annotated(primitive("x", pq.Required, pq.Int32), deprecated.Date)).add(dataPage(1, pq.Plain, int32s(julianFirstDay)))
	for property, want := range map[pq.KeyValue]string{
		{Key: sparkVersionKey, Value: "2.4.8"}: julian,
		{Key: sparkVersionKey, Value: "3.0.0"}: gregorian,
		{Key: sparkLegacyKey}:                  julian,
		{Key: hiveDatesKey, Value: "false"}:    julian,
	} {
		data := dates.file(1, func(m *pq.FileMetaData, _ *pq.ColumnMetaData) { m.KeyValueMetadata = []pq.KeyValue{property} })
		sameRows(t, must(rowsOf(data, reading{})), []string{want})
	}
}

func TestOldInstantsNeedAKnownZone(t *testing.T) {
	const year1019 = -30_000_000_000 * 1e6
	for _, c := range []struct {
		zone     string
		micros   int64
		readable bool
	}{{"PST", year1019, true}, {"GMT+08:00", year1019, true}, {"Nowhere", 0, true}, {"Nowhere", year1019, false}} {
		data := schemaOf(annotated(primitive("x", pq.Required, pq.Int64), deprecated.TimestampMicros)).
			add(dataPage(1, pq.Plain, int32s(int32(c.micros), int32(c.micros>>32)))).
			file(1, func(m *pq.FileMetaData, _ *pq.ColumnMetaData) {
				m.KeyValueMetadata = []pq.KeyValue{{Key: sparkLegacyKey}, {Key: sparkZoneKey, Value: c.zone}}
			})
		if _, err := rowsOf(data, reading{}); (err == nil) != c.readable {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestNullCountOfAFieldMayLeaveOutItsParent(t *testing.T) {
	data := schemaOf(group("g", pq.Optional, 1), primitive("x", pq.Optional, pq.Int32)).add(dataPage(1, pq.Plain, runs(0))).file(1)
	if !must(open(data)).MayMatch(0, []format.Predicate{{Path: []int{0, 0}, Set: domain.OnlyNull()}}) {
		t.Error("a count of zero hid the NULL row")
	}
}

func TestStatisticsThatAreNotTrusted(t *testing.T) {
	signed, text := primitive("x", pq.Required, pq.Int32), primitive("x", pq.Required, pq.ByteArray)
	decimal := annotated(text, deprecated.Decimal)
	decimal.Precision = wire.New[int32](5)
	const nan, one = 0x7fc00000, 0x3f800000
	nine := page.IntValue(9)
	for name, c := range map[string]struct {
		column    pq.SchemaElement
		stats     pq.Statistics
		createdBy string
		outside   page.Value
		trusted   bool
	}{
		"old fields, signed":   {signed, pq.Statistics{Min: int32s(1), Max: int32s(2)}, "", nine, true},
		"old fields, unsigned": {annotated(signed, deprecated.Uint32), pq.Statistics{Min: int32s(1), Max: int32s(2)}, "", nine, false},
		"old fields, text":     {text, pq.Statistics{Min: []byte("a"), Max: []byte("b")}, "", page.TextValue("z"), false},
		"old fields, float":    {primitive("x", pq.Required, pq.Float), pq.Statistics{Min: int32s(one), Max: int32s(one)}, "", page.FloatValue(0), false},
		"new fields, text":     {text, pq.Statistics{MinValue: []byte("a"), MaxValue: []byte("b")}, "", page.TextValue("z"), true},
		"reversed":             {signed, pq.Statistics{MinValue: int32s(2), MaxValue: int32s(1)}, "", nine, false},
		"NaN":                  {primitive("x", pq.Required, pq.Float), pq.Statistics{MinValue: int32s(one), MaxValue: int32s(nan)}, "", page.FloatValue(0), false},
		"decimal":              {decimal, pq.Statistics{MinValue: []byte{1}, MaxValue: []byte{2}}, "parquet-mr version 1.13.1", nine, true},
		"decimal of old Arrow": {decimal, pq.Statistics{MinValue: []byte{1}, MaxValue: []byte{2}}, "parquet-cpp version 1.5.1-SNAPSHOT", nine, false},
	} {
		data := schemaOf(c.column).add(dataPage(1, pq.Plain)).file(1, func(m *pq.FileMetaData, chunk *pq.ColumnMetaData) {
			m.CreatedBy, chunk.Statistics = c.createdBy, c.stats
		})
		if must(open(data)).MayMatch(0, []format.Predicate{{Path: []int{0}, Set: domain.Points(c.outside)}}) == c.trusted {
			t.Errorf("%s: trusted is not %v", name, c.trusted)
		}
	}
}
