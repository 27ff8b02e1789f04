package parquet

import (
	"bytes"
	"context"
	"slices"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// The page index only saves work, so one that is malformed goes unused.

// worthSkipping is the least data for which indexes and bloom filters repay a request.
const worthSkipping = 64 << 10

// A location is a data page, header included.
type location struct {
	extent
	firstRow int64
}

func (c *cursor) worthAsking(in *format.Input) bool {
	var size int64
	for _, col := range c.columns {
		size += col.chunk.pages.length
	}
	return in.IsSmall() || size >= worthSkipping
}

// narrowByIndex cuts the spans down to the pages that may pass every test. If that leaves any
// row out, it gives the columns their offset indexes.
func (c *cursor) narrowByIndex(ctx context.Context, in *format.Input, tests []test) error {
	var ranges []format.Range
	var indexed []*test
	for i := range tests {
		t := &tests[i]
		offsets, bounds := c.indexRange(t.chunk.offsetIndex), c.indexRange(t.chunk.columnIndex)
		if offsets.Length > 0 && bounds.Length > 0 && t.set.Complement().Overlaps(t.bounds) {
			ranges, indexed = append(ranges, offsets, bounds), append(indexed, t)
		}
	}
	if len(indexed) == 0 || !c.worthAsking(in) {
		return nil
	}
	for _, col := range c.columns {
		ranges = append(ranges, c.indexRange(col.chunk.offsetIndex))
	}
	indexes, err := readAll(ctx, in, ranges)
	if err != nil {
		return err
	}
	for _, t := range indexed {
		locations := parseOffsetIndex(nil, indexes[0], &t.chunk, c.group.rows)
		if stats := parseColumnIndex(indexes[1], len(locations)); len(stats) > 0 {
			c.spans = intersect(c.spans, c.matchingPages(t, locations, stats))
		}
		indexes = indexes[2:]
	}
	if len(c.spans) > 0 && c.spans[0] != (span{0, c.group.rows}) {
		for i, col := range c.columns {
			col.locations = parseOffsetIndex(col.locations, indexes[i], &col.chunk, c.group.rows)
		}
	}
	return nil
}

func (c *cursor) indexRange(e extent) format.Range {
	if !e.within(c.file.size) || e.length > maxIndexBytes {
		return format.Range{}
	}
	return format.Range{Offset: e.offset, Length: e.length}
}

// readAll fetches ranges together. The bytes last as long as the row group's streams.
func readAll(ctx context.Context, in *format.Input, ranges []format.Range) ([][]byte, error) {
	streams, err := in.Streams(ctx, ranges)
	data := make([][]byte, len(streams))
	for i := 0; i < len(streams) && err == nil; i++ {
		data[i], err = streams[i].Take(int(ranges[i].Length))
	}
	return data, err
}

// parseOffsetIndex appends to an empty dst, or returns it as it is if the index does not fit the chunk.
func parseOffsetIndex(dst []location, data []byte, c *chunk, rows int64) []location {
	t := newThrift(data)
	previous := location{extent{offset: c.pages.offset}, -1}
	for id := range t.fields() {
		if id != 1 {
			continue
		}
		for range t.list() {
			l := parseLocation(&t)
			if l.offset < previous.end() || !l.within(c.pages.end()) || l.firstRow <= previous.firstRow || l.firstRow >= rows {
				return dst[:0]
			}
			dst, previous = append(dst, l), l
		}
	}
	if t.bad || len(dst) == 0 || dst[0].firstRow != 0 {
		return dst[:0]
	}
	// Some writers leave the header out of a page's length.
	for i, end := len(dst)-1, c.pages.end(); i >= 0; i-- {
		dst[i].length, end = end-dst[i].offset, dst[i].offset
	}
	return dst
}

func parseLocation(t *thrift) (l location) {
	for id := range t.fields() {
		switch id {
		case 1:
			l.offset = t.int()
		case 2:
			l.length = t.int()
		case 3:
			l.firstRow = t.int()
		}
	}
	return l
}

type pageStatistics struct {
	statistics
	nullPage bool
}

// parseColumnIndex returns nil unless the index describes just that many pages.
func parseColumnIndex(data []byte, pages int) []pageStatistics {
	stats := make([]pageStatistics, pages)
	fill(stats, pageStatistics{statistics: statistics{nulls: -1, nans: -1}})
	t := newThrift(data)
	for id := range t.fields() {
		if id < 1 || id == 4 || id == 6 || id == 7 || id > 8 {
			continue
		}
		count := 0
		for i := range t.list() {
			if count++; count > pages {
				return nil
			}
			stats[i].parseField(&t, id)
		}
		if count != pages && count > 0 {
			return nil
		}
	}
	if t.bad {
		return nil
	}
	return stats
}

func (s *pageStatistics) parseField(t *thrift, id int) {
	switch id {
	case 1:
		s.nullPage = t.bool()
	case 2:
		s.min = t.bytes()
	case 3:
		s.max = t.bytes()
	case 5:
		s.nulls = t.int()
	case 8:
		s.nans = t.int()
	}
}

func (c *cursor) matchingPages(t *test, locations []location, stats []pageStatistics) (spans []span) {
	var scratch page.Block
	// Programs that give their own name hide the library's, but a page shows that it cuts maxima.
	cut := t.leaf.physical >= pq.ByteArray && (c.file.cutMaxima || slices.ContainsFunc(stats, func(s pageStatistics) bool {
		const usualCut = 16
		return len(s.max) >= usualCut && len(s.max) < len(t.chunk.stats.max) && bytes.HasPrefix(t.chunk.stats.max, s.max)
	}))
	for i, s := range stats {
		rows := span{locations[i].firstRow, c.group.rows}
		if i+1 < len(locations) {
			rows.to = locations[i+1].firstRow
		}
		// Writers that lacked statistics have marked pages as NULL, so only the count is believed.
		// Others have left empty bounds for values that were too long.
		// parquet-go cuts a maximum of only 0xFF bytes short without raising it.
		if cut || s.nullPage || t.leaf.sqlType.Storage() == page.StoreBytes && len(s.max) == bytes.Count(s.max, []byte{0xFF}) {
			s.min, s.max = nil, nil
		}
		if t.chunk.stats.nans == 0 {
			s.nans = 0
		}
		var bounds domain.Bounds
		if !s.nullPage || s.nulls != 0 {
			bounds = c.file.bounds(t.leaf, s.statistics, rows.to-rows.from, &scratch)
		}
		switch {
		case !t.set.Overlaps(bounds):
		case len(spans) > 0 && spans[len(spans)-1].to == rows.from:
			spans[len(spans)-1].to = rows.to
		default:
			spans = append(spans, rows)
		}
	}
	return spans
}

func intersect(a, b []span) (both []span) {
	for len(a) > 0 && len(b) > 0 {
		if a[0].to > b[0].to {
			a, b = b, a
		}
		if from := max(a[0].from, b[0].from); from < a[0].to {
			both = append(both, span{from, a[0].to})
		}
		a = a[1:]
	}
	return both
}
