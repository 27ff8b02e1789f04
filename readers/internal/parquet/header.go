package parquet

import pq "github.com/parquet-go/parquet-go/format"

// header is a PageHeader, of whichever kind.
type header struct {
	kind       pq.PageType
	body       extent // as stored
	plainBytes int
	checksum   uint32
	hasSum     bool
	values     int // NULLs included
	encoding   pq.Encoding

	defEncoding, repEncoding pq.Encoding // version 1
	defBytes, repBytes       int         // version 2, whose levels are never compressed
	stored                   bool        // version 2: the values are not compressed either
}

// parseHeader reads the header at the start of data, which lies at offset. It returns false if
// data ends first, or is not Thrift.
func parseHeader(data []byte, offset int64) (h header, ok bool) {
	h.kind, h.body.length, h.values = -1, -1, -1
	t := newThrift(data)
	for id := range t.fields() {
		switch id {
		case 1:
			h.kind = pq.PageType(t.int32())
		case 2:
			h.plainBytes = int(t.int32())
		case 3:
			h.body.length = int64(t.int32())
		case 4:
			h.checksum, h.hasSum = uint32(t.int32()), true
		case 5, 7:
			h.parseFirstVersion(&t)
		case 8:
			h.parseSecondVersion(&t)
		}
	}
	h.body.offset = offset + int64(t.at)
	return h, !t.bad
}

// parseFirstVersion also serves a dictionary page, whose first two fields are the same.
func (h *header) parseFirstVersion(t *thrift) {
	for id := range t.fields() {
		switch id {
		case 1:
			h.values = int(t.int32())
		case 2:
			h.encoding = pq.Encoding(t.int32())
		case 3:
			h.defEncoding = pq.Encoding(t.int32())
		case 4:
			h.repEncoding = pq.Encoding(t.int32())
		}
	}
}

func (h *header) parseSecondVersion(t *thrift) {
	for id := range t.fields() {
		switch id {
		case 1:
			h.values = int(t.int32())
		case 4:
			h.encoding = pq.Encoding(t.int32())
		case 5:
			h.defBytes = int(t.int32())
		case 6:
			h.repBytes = int(t.int32())
		case 7:
			h.stored = !t.bool()
		}
	}
}

func (h *header) isData() bool { return h.kind == pq.DataPage || h.kind == pq.DataPageV2 }

// sane reports whether the sizes agree with each other.
func (h *header) sane() bool {
	counted := h.values >= 0 || !h.isData() && h.kind != pq.DictionaryPage
	levelBytes := int64(h.defBytes) + int64(h.repBytes)
	return counted && h.kind >= 0 && h.defBytes >= 0 && h.repBytes >= 0 &&
		levelBytes <= h.body.length && levelBytes <= int64(h.plainBytes)
}
