package iceberg

import (
	"encoding/binary"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/murmur3"

	"github.com/lakesql/lakesql/internal/page"
)

const (
	microsPerHour = int64(time.Hour / time.Microsecond)
	microsPerDay  = 24 * microsPerHour
	epochYear     = 1970
)

// The partition transforms.
const (
	identity = "identity"
	bucket   = "bucket"
	truncate = "truncate"
	year     = "year"
	month    = "month"
	day      = "day"
	hour     = "hour"
	void     = "void"
)

// A transform derives a partition value from a column. The zero transform is one that is not known.
type transform struct {
	name  string
	width int64 // the buckets of bucket, the width of truncate
}

var sizedTransform = regexp.MustCompile(`^(bucket|truncate)\[\s*(\d+)\s*\]$`)

// parseTransform returns the named transform, or the zero one if it does not apply to source.
func parseTransform(text string, source *page.Type) transform {
	t := transform{name: strings.ToLower(text)}
	if parts := sizedTransform.FindStringSubmatch(t.name); parts != nil {
		width, err := strconv.ParseInt(parts[2], 10, 32)
		if err != nil {
			return transform{}
		}
		t = transform{name: parts[1], width: width}
	}
	if !t.appliesTo(source) {
		return transform{}
	}
	return t
}

func (t transform) appliesTo(source *page.Type) bool {
	stamp := source.Storage() == page.StoreStamp
	cuttable := source.IsInteger() || source.Kind == page.Decimal || source.Kind == page.Varchar || source.Kind == page.Varbinary
	switch t.name {
	case void:
		return true
	case identity:
		return !source.IsNested() && source.Kind != page.Variant
	case bucket:
		return t.width > 0 && (cuttable || stamp || source.Kind == page.Date || source.Kind == page.Time || source.Kind == page.UUID)
	case truncate:
		return t.width > 0 && cuttable
	case year, month, day:
		return stamp || source.Kind == page.Date
	case hour:
		return stamp
	}
	return false
}

func (t transform) resultType(source *page.Type) *page.Type {
	switch t.name {
	case bucket, year, month, hour:
		return page.Of(page.Integer)
	case day:
		return page.Of(page.Date)
	}
	return source
}

// apply returns the partition value of v, which has type source.
func (t transform) apply(source *page.Type, v page.Value) page.Value {
	switch {
	case v.IsNull() || t.name == void:
		return page.Value{}
	case t.name == identity:
		return v
	case t.name == bucket:
		return page.IntValue(int64(bucketHash(source, v)&math.MaxInt32) % t.width)
	case t.name == truncate:
		return t.cut(source, v)
	case t.name == hour:
		return page.IntValue(page.FloorDiv(v.Stamp().Micros, microsPerHour))
	case source.Kind == page.Date:
		return page.IntValue(t.unitOfDay(v.Int()))
	}
	return page.IntValue(t.unitOfDay(page.FloorDiv(v.Stamp().Micros, microsPerDay)))
}

// bucketHash follows Appendix B of the specification.
func bucketHash(source *page.Type, v page.Value) uint32 {
	var buf [16]byte
	n := v.Int()
	switch {
	case source.Storage() == page.StoreBytes:
		return murmur3.StringSum32(v.Text())
	case source.Kind == page.Decimal:
		return murmur3.Sum32(v.Wide().AppendBytes(buf[:0], 0))
	case source.Kind == page.Time:
		n /= nanosPerMicro
	case source.Storage() == page.StoreStamp:
		n = v.Stamp().Micros
	}
	return murmur3.Sum32(binary.LittleEndian.AppendUint64(buf[:0], uint64(n)))
}

func (t transform) cut(source *page.Type, v page.Value) page.Value {
	switch source.Kind {
	case page.Varchar:
		return page.TextValue(firstRunes(v.Text(), int(t.width)))
	case page.Varbinary:
		return page.TextValue(v.Text()[:min(len(v.Text()), int(t.width))])
	case page.Decimal:
		_, rest := v.Wide().QuoRem(page.Widen(t.width))
		if rest.Sign() < 0 {
			rest, _ = rest.Add(page.Widen(t.width))
		}
		floor, _ := v.Wide().Sub(rest)
		return page.DecimalValue(source, floor)
	}
	floor := v.Int() - (v.Int()%t.width+t.width)%t.width
	if source.Kind == page.Integer {
		floor = int64(int32(floor)) // wraps below the least int, as in Java
	}
	return page.IntValue(floor)
}

func firstRunes(s string, n int) string {
	for i := range s {
		if n == 0 {
			return s[:i]
		}
		n--
	}
	return s
}

// unitOfDay returns the year, month or day that a date is in, counted from 1970.
func (t transform) unitOfDay(days int64) int64 {
	if t.name == day {
		return days
	}
	y, m, _ := page.DateTime(days).Date()
	if t.name == year {
		return int64(y - epochYear)
	}
	return int64(y-epochYear)*12 + int64(m-1)
}

// firstDay undoes unitOfDay.
func (t transform) firstDay(unit int64) int64 {
	switch t.name {
	case year:
		unit *= 12
	case day:
		return unit
	}
	return page.DateOf(time.Date(epochYear, time.Month(unit+1), 1, 0, 0, 0, 0, time.UTC))
}

// sourceRange returns inclusive bounds on the values whose partition values lie from low to high.
// A bound that is NULL is not known.
func (t transform) sourceRange(source *page.Type, low, high page.Value) (least, most page.Value) {
	switch {
	case t.name == identity:
		return low, high
	case low.IsNull() || high.IsNull():
		return least, most
	}
	switch t.name {
	case truncate:
		return t.uncut(source, low, high)
	case year, month, day, hour:
		return t.period(source, low.Int(), high.Int())
	}
	return least, most
}

func (t transform) uncut(source *page.Type, low, high page.Value) (least, most page.Value) {
	switch source.Kind {
	case page.Varchar, page.Varbinary:
		if len(high.Text()) < int(t.width) {
			return low, high
		}
		return low, pastPrefix(high.Text())
	case page.Decimal:
		if end, ok := high.Wide().Add(page.Widen(t.width - 1)); ok && end.Fits(source.Precision) {
			most = page.DecimalValue(source, end)
		}
		return low, most
	}
	// The least values of an int or a long wrap around into the greatest partition.
	if h := high.Int(); h > math.MaxInt64-t.width || h > math.MaxInt32-t.width && low.Int() <= math.MaxInt32 {
		return least, most
	}
	return low, page.IntValue(high.Int() + t.width - 1)
}

// pastPrefix returns bytes above all that start with prefix, or NULL if there are none.
func pastPrefix(prefix string) page.Value {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xff {
			return page.TextValue(string(append([]byte(prefix[:i]), prefix[i]+1)))
		}
	}
	return page.Value{}
}

func (t transform) period(source *page.Type, first, last int64) (least, most page.Value) {
	if first <= 0 {
		first-- // before 0.11, Iceberg filed times before 1970 one period late
	}
	from, until, unit := first, last+1, microsPerHour
	if t.name != hour {
		from, until, unit = t.firstDay(first), t.firstDay(last+1), microsPerDay
	}
	switch limit := math.MaxInt64 / unit; {
	case source.Kind == page.Date:
		return page.IntValue(from), page.IntValue(until - 1)
	case from <= -limit || until >= limit:
		return least, most
	}
	end := page.Stamp{Micros: until*unit - 1}
	if inNanos(source) {
		end.Nanos = nanosPerMicro - 1
	}
	return page.StampValue(page.Stamp{Micros: from * unit}), page.StampValue(end)
}

// describe spells a partition value as Iceberg does in folder names and metadata tables.
func (t transform) describe(source *page.Type, v page.Value) string {
	switch {
	case v.IsNull():
		return "null"
	case t.name == year:
		return page.DateTime(t.firstDay(v.Int())).Format("2006")
	case t.name == month:
		return page.DateTime(t.firstDay(v.Int())).Format("2006-01")
	case t.name == hour:
		return time.Unix(v.Int()*3600, 0).UTC().Format("2006-01-02-15")
	}
	return describeValue(t.resultType(source), v)
}
