package parquet

import (
	"math"
	"slices"
	"unsafe"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
)

// The numbers in the switches of this package are the field ids of parquet.thrift.

const usualElements = 24

var errBadFooter = errs.Corruptf("the Parquet footer is malformed")

// footer is a file's FileMetaData. It never changes once parsed.
type footer struct {
	data       []byte
	elements   []element
	groups     []rowGroup
	properties map[string]string
	createdBy  string
	oddOrder   []bool // per leaf: its bounds follow an order that we do not know
}

// A rowGroup leaves its chunks unparsed, since a query touches few of them.
type rowGroup struct {
	firstRow, rows int64
	chunks         []int32 // where each leaf's ColumnChunk starts in the footer
}

func parseFooter(data []byte) (*footer, error) {
	f := &footer{data: data, properties: map[string]string{}}
	t := newThrift(data)
	for id := range t.fields() {
		switch id {
		case 2:
			f.elements = slices.Grow(f.elements, usualElements)
			for range t.list() {
				if len(f.elements) == maxSchemaNodes {
					return nil, errs.New(errs.Limit, "the Parquet schema has more than %d fields", maxSchemaNodes)
				}
				f.elements = append(f.elements, parseElement(&t))
			}
		case 4:
			f.parseGroups(&t)
		case 5:
			for range t.list() {
				f.parseProperty(&t)
			}
		case 6:
			f.createdBy = string(t.bytes())
		case 7:
			for range t.list() {
				f.oddOrder = append(f.oddOrder, !parseKnownOrder(&t))
			}
		}
	}
	if t.bad || len(f.elements) == 0 {
		return nil, errBadFooter
	}
	return f, nil
}

func (f *footer) parseGroups(t *thrift) {
	var rows int64
	var width int
	for range t.list() {
		group := rowGroup{firstRow: rows, rows: -1, chunks: make([]int32, 0, width)}
		for id := range t.fields() {
			switch id {
			case 1:
				for range t.list() {
					if len(group.chunks) == maxSchemaNodes {
						t.fail()
					}
					group.chunks = append(group.chunks, int32(t.at))
				}
			case 3:
				group.rows = t.int()
			}
		}
		if group.rows < 0 || group.rows > math.MaxInt64-rows {
			t.fail()
		}
		if rows, width = rows+group.rows, len(group.chunks); group.rows > 0 {
			f.groups = append(f.groups, group)
		}
	}
}

func (f *footer) parseProperty(t *thrift) {
	var key, value []byte
	for id := range t.fields() {
		switch id {
		case 1:
			key = t.bytes()
		case 2:
			value = t.bytes()
		}
	}
	f.properties[string(key)] = unsafe.String(unsafe.SliceData(value), len(value)) // it can be megabytes of schema
}

func parseKnownOrder(t *thrift) (known bool) {
	const typeDefined, ieeeTotal = 1, 2
	for id := range t.fields() {
		known = id == typeDefined || id == ieeeTotal
	}
	return known
}

// extent is a range of a file's bytes.
type extent struct{ offset, length int64 }

func (e extent) end() int64 { return e.offset + e.length }

func (e extent) within(size int64) bool {
	return e.offset > 0 && e.length > 0 && e.offset < size && e.length <= size-e.offset
}

// chunk describes one leaf's pages in one row group.
type chunk struct {
	pages         extent
	physical      pq.Type
	codec         pq.CompressionCodec
	values        int64 // NULLs included
	plainBytes    int64 // of the pages, decompressed
	stats         statistics
	onlyIDs       bool // every data page is known to use the dictionary
	idPages       int  // how many data pages use it, if the writer said; they come first
	hasDictionary bool
	external      bool
	encrypted     bool
	offsetIndex   extent
	columnIndex   extent
	bloom         extent // its length may be missing
	firstData     int64
}

// statistics holds bounds in the plain encoding, nil if absent, and counts, negative if absent.
type statistics struct {
	min, max    []byte
	signedOrder bool // the bounds come from the deprecated fields
	truncated   bool
	nulls, nans int64
	distinct    int64 // 0 if absent
}

func (f *footer) parseChunk(at int32) (c chunk, ok bool) {
	t := newThrift(f.data[at:])
	for id := range t.fields() {
		switch id {
		case 1:
			c.external = len(t.bytes()) > 0
		case 3:
			c.parseMetadata(&t)
		case 4:
			c.offsetIndex.offset = t.int()
		case 5:
			c.offsetIndex.length = t.int()
		case 6:
			c.columnIndex.offset = t.int()
		case 7:
			c.columnIndex.length = t.int()
		case 8, 9:
			c.encrypted = true
		}
	}
	return c, !t.bad
}

func (c *chunk) parseMetadata(t *thrift) {
	c.stats = statistics{nulls: -1, nans: -1}
	var dictionary int64
	for id := range t.fields() {
		switch id {
		case 1:
			c.physical = pq.Type(t.int32())
		case 2:
			c.parseEncodings(t)
		case 4:
			c.codec = pq.CompressionCodec(t.int32())
		case 5:
			c.values = t.int()
		case 6:
			c.plainBytes = t.int()
		case 7:
			c.pages.length = t.int()
		case 9:
			c.firstData = t.int()
		case 11:
			dictionary = t.int()
		case 12:
			c.stats.parse(t)
		case 13:
			c.parseEncodingCounts(t)
		case 14:
			c.bloom.offset = t.int()
		case 15:
			c.bloom.length = t.int()
		}
	}
	// Writers have put zero, and the end of the chunk, in the dictionary's offset.
	if c.pages.offset = c.firstData; dictionary > 0 && (dictionary < c.firstData || c.firstData == 0) {
		c.pages.offset = dictionary
	}
}

// parseEncodings learns whether the list proves that all data pages use the dictionary. Only the
// old name can: with RLE_DICTIONARY, PLAIN is listed for the dictionary page itself.
func (c *chunk) parseEncodings(t *thrift) {
	others := false
	for range t.list() {
		encoding := pq.Encoding(t.int32())
		c.hasDictionary = c.hasDictionary || usesDictionary(encoding)
		others = others || encoding != oldDictionary && encoding != pq.RLE && encoding != pq.BitPacked // the last two hold levels
	}
	c.onlyIDs = c.hasDictionary && !others
}

func (c *chunk) parseEncodingCounts(t *thrift) {
	others := false
	for range t.list() {
		var count int32
		var kind pq.PageType
		var encoding pq.Encoding
		for id := range t.fields() {
			switch id {
			case 1:
				kind = pq.PageType(t.int32())
			case 2:
				encoding = pq.Encoding(t.int32())
			case 3:
				count = t.int32()
			}
		}
		switch {
		case kind != pq.DataPage && kind != pq.DataPageV2:
		case usesDictionary(encoding):
			c.idPages += int(count)
		default:
			others = true
		}
	}
	c.onlyIDs = c.idPages > 0 && !others
}

// oldDictionary is PLAIN_DICTIONARY, which is deprecated but still common.
const oldDictionary pq.Encoding = 2

func usesDictionary(e pq.Encoding) bool { return e == oldDictionary || e == pq.RLEDictionary }

func (s *statistics) parse(t *thrift) {
	var oldMin, oldMax []byte
	for id := range t.fields() {
		switch id {
		case 1:
			oldMax = t.bytes()
		case 2:
			oldMin = t.bytes()
		case 3:
			s.nulls = t.int()
		case 4:
			s.distinct = t.int()
		case 5:
			s.max = t.bytes()
		case 6:
			s.min = t.bytes()
		case 7, 8:
			s.truncated = !t.bool() || s.truncated
		case 9:
			s.nans = t.int()
		}
	}
	if s.min == nil && s.max == nil {
		s.min, s.max, s.signedOrder = oldMin, oldMax, true
	}
}
