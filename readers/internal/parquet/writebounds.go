package parquet

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	pq "github.com/parquet-go/parquet-go/format"
)

// longestBound is the length past which the bounds of text and binary values are shortened.
const longestBound = 64

// extremes are the least and greatest of some values.
type extremes struct {
	known       bool
	nans        int64
	least, most int64
	low, high   float64
	first, last []byte
}

func (l *leafWriter) observe(e *extremes, v *physicals, n int) {
	switch {
	case n == 0 || l.physical == pq.Int96: // which has no order
	case l.physical == pq.Float || l.physical == pq.Double:
		e.observeFloats(v.words[:n], l.physical == pq.Float)
	case l.holdsWords():
		least, most := v.words[0], v.words[0]
		for _, word := range v.words[:n] {
			least, most = min(least, word), max(most, word)
		}
		if e.known {
			least, most = min(least, e.least), max(most, e.most)
		}
		e.known, e.least, e.most = true, least, most
	default:
		first, last := v.bytes(0), v.bytes(0)
		for i := 1; i < n; i++ {
			if value := v.bytes(i); l.compare(value, last) > 0 {
				last = value
			} else if l.compare(value, first) < 0 {
				first = value
			}
		}
		l.widen(e, first, last)
	}
}

func (e *extremes) observeFloats(words []int64, single bool) {
	low, high, nans := math.Inf(1), math.Inf(-1), 0
	if e.known {
		low, high = e.low, e.high
	}
	for _, word := range words {
		f := math.Float64frombits(uint64(word))
		if single {
			f = float64(math.Float32frombits(uint32(word)))
		}
		if f < low {
			low = f
		}
		if f > high {
			high = f
		}
		if math.IsNaN(f) {
			nans++
		}
	}
	e.known, e.low, e.high, e.nans = true, low, high, e.nans+int64(nans)
}

func (l *leafWriter) compare(a, b []byte) int {
	if l.isSigned && (a[0]^b[0])&0x80 != 0 {
		return int(int8(a[0])) - int(int8(b[0]))
	}
	return bytes.Compare(a, b)
}

func (l *leafWriter) widen(e *extremes, first, last []byte) {
	if !e.known || l.compare(first, e.first) < 0 {
		e.first = append(e.first[:0], first...)
	}
	if !e.known || l.compare(last, e.last) > 0 {
		e.last = append(e.last[:0], last...)
	}
	e.known = true
}

// merge widens e by a page's extremes.
func (l *leafWriter) merge(e, other *extremes) {
	switch {
	case !other.known:
	case !l.holdsWords():
		l.widen(e, other.first, other.last)
	case e.known:
		e.least, e.most, e.low, e.high = min(e.least, other.least), max(e.most, other.most), min(e.low, other.low), max(e.high, other.high)
		e.nans += other.nans
	default:
		*e = *other
	}
}

// bounds encodes e. Values that include NaN get none: engines disagree on where it sorts, and each
// would skip rows by them.
func (l *leafWriter) bounds(e *extremes) (lower, upper []byte, ok bool) {
	if !e.known || e.nans > 0 {
		return []byte{}, []byte{}, false
	}
	least, most := e.least, e.most
	low, high := e.low, e.high
	if low == 0 { // the format asks for bounds that hold both zeros
		low = math.Copysign(0, -1)
	}
	if high == 0 {
		high = 0
	}
	switch l.physical {
	case pq.ByteArray:
		return shortenLower(e.first, l.isText), shortenUpper(e.last, l.isText), true
	case pq.FixedLenByteArray:
		return slices.Clone(e.first), slices.Clone(e.last), true
	case pq.Float:
		least, most = int64(math.Float32bits(float32(low))), int64(math.Float32bits(float32(high)))
	case pq.Double:
		least, most = int64(math.Float64bits(low)), int64(math.Float64bits(high))
	}
	size := l.wordSize()
	return binary.LittleEndian.AppendUint64(nil, uint64(least))[:size], binary.LittleEndian.AppendUint64(nil, uint64(most))[:size], true
}

func shortenLower(value []byte, isText bool) []byte {
	end := min(len(value), longestBound)
	for isText && end > 0 && end < len(value) && !utf8.RuneStart(value[end]) {
		end--
	}
	return append([]byte{}, value[:end]...)
}

// shortenUpper raises the last character that can be raised, and gives the whole value if none can.
func shortenUpper(value []byte, isText bool) []byte {
	for prefix := shortenLower(value, isText); len(value) > longestBound && len(prefix) > 0; {
		last, size := utf8.DecodeLastRune(prefix)
		if !isText {
			last, size = rune(prefix[len(prefix)-1]), 1
		}
		switch prefix = prefix[:len(prefix)-size]; {
		case !isText && last < 0xff:
			return append(prefix, byte(last+1))
		case isText && last != utf8.RuneError && utf8.ValidRune(last+1):
			return utf8.AppendRune(prefix, last+1)
		}
	}
	return append([]byte{}, value...)
}

// statistics describe a chunk.
func (l *leafWriter) statistics(e *extremes, nulls int64) pq.Statistics {
	stats := pq.Statistics{NullCount: nulls}
	if l.physical == pq.Float || l.physical == pq.Double {
		stats.NaNCount.Set(e.nans)
	}
	lower, upper, ok := l.bounds(e)
	if !ok {
		return stats
	}
	stats.MinValue, stats.MaxValue = lower, upper
	stats.IsMinValueExact.Set(len(e.first) <= longestBound)
	stats.IsMaxValueExact.Set(len(e.last) <= longestBound)
	if l.holdsWords() { // old readers know only these, and take their absence for zero
		stats.Min, stats.Max = lower, upper
	}
	return stats
}
