package parquet

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/rle"
	pqthrift "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/page"
)

// A leafWriter turns one leaf's values into pages, and keeps those of the open row group.
type leafWriter struct {
	path             []string
	at               levels
	physical         pq.Type
	width            int // of a fixed-length byte string
	isText, isSigned bool
	encode           encoder
	pages            *pageEncoder

	// What the shredder found in the current rows.
	source   *page.Block
	isShared bool    // source is a block's dictionary
	picked   []int32 // the positions in source of the values that are not NULL

	// The open page.
	reps, defs []uint8
	rows       int
	values     int // not NULL
	ids        []int32
	plain      []byte
	extremes   extremes

	chunk      openChunk
	dictionary dictionaryWriter
	seen       []bool // scratch, by entry of the dictionary
	converted  physicals
}

// An openChunk is the finished pages of a row group.
type openChunk struct {
	pages         [][]byte
	size, rawSize int64
	rows, entries int64
	nulls         int64
	extremes      extremes
	index         pageIndex
	plainPages    int32
	isPlain       bool // the dictionary grew too large, or did not pay
}

type pageIndex struct {
	offsets   pq.OffsetIndex
	bounds    pq.ColumnIndex
	unbounded bool // some page has values and no bounds
}

// A pageEncoder is what the leaves of a file share.
type pageEncoder struct {
	compression
	limit                  int
	body, part, compressed []byte
	entries                physicals
	distinct               []int32
	err                    error
}

func (l *leafWriter) holdsWords() bool { return l.physical != pq.ByteArray && l.width == 0 }

func (l *leafWriter) wordSize() int {
	switch l.physical {
	case pq.Boolean:
		return 1
	case pq.Int32, pq.Float:
		return 4
	}
	return 8
}

func (l *leafWriter) usesDictionary() bool { return !l.chunk.isPlain && l.physical != pq.Boolean }

// dictionarySize is that of its page.
func (l *leafWriter) dictionarySize() int {
	if d := &l.dictionary; !l.holdsWords() {
		return len(d.data) + 4*len(d.keys)
	}
	return len(l.dictionary.keys) * l.wordSize()
}

func (l *leafWriter) buffered() int64 {
	return l.chunk.size + int64(len(l.plain)+len(l.defs)/8+2*len(l.ids)+l.dictionarySize())
}

// addPicked adds the values of some whole rows, whose levels are there already.
func (l *leafWriter) addPicked(rows int) error {
	if l.rows += rows; len(l.picked) > 0 {
		if err := l.addValues(len(l.picked)); err != nil {
			return err
		}
	}
	l.source = nil
	overflows := l.usesDictionary() && l.dictionarySize() > dictionaryBytes
	if overflows || len(l.plain) >= l.pages.limit || len(l.defs) >= min(pageEntries, l.pages.limit/4) {
		l.endPage()
		l.chunk.isPlain = l.chunk.isPlain || overflows
	}
	return l.pages.err
}

func (l *leafWriter) addValues(n int) error {
	l.values += n
	v := &l.converted
	if l.encode == nil {
		v = &physicals{data: l.source.Data, offsets: l.source.Offsets, rows: l.picked}
	} else {
		v.words = page.Resized(v.words, n)
		if err := l.encode(v, l.source, l.picked, l.width); err != nil {
			return err
		}
	}
	if !l.usesDictionary() {
		l.observe(&l.extremes, v, n)
		l.plain = l.appendPlain(l.plain, v, n)
		return nil
	}
	if l.dictionary.offsets == nil {
		l.dictionary.reset()
	}
	l.ids = page.Resized(l.ids, len(l.ids)+n)
	switch ids := l.ids[len(l.ids)-n:]; {
	case l.holdsWords():
		l.dictionary.addWords(ids, v.words)
	case l.isShared && l.encode == nil:
		l.dictionary.addShared(ids, l.source, l.picked)
	default:
		l.dictionary.addBytes(ids, v)
	}
	return nil
}

// appendPlain leaves booleans one to a byte.
func (l *leafWriter) appendPlain(dst []byte, v *physicals, n int) []byte {
	if !l.holdsWords() {
		for i := range n {
			value := v.bytes(i)
			if l.width == 0 {
				dst = binary.LittleEndian.AppendUint32(dst, uint32(len(value)))
			}
			dst = append(dst, value...)
		}
		return dst
	}
	size, had := l.wordSize(), len(dst)
	dst = page.Resized(dst, had+size*n+8) // each store is of eight bytes, and the next covers its excess
	for i, word := range v.words[:n] {
		binary.LittleEndian.PutUint64(dst[had+size*i:], uint64(word))
	}
	return dst[:had+size*n]
}

// settleIDs finds the extremes of a page of ids. If that is the chunk's first page, and would be no
// larger without a dictionary, the chunk does without.
func (l *leafWriter) settleIDs() {
	e, d := l.pages, &l.dictionary
	l.seen, e.distinct = page.Resized(l.seen, len(d.keys)), e.distinct[:0]
	clear(l.seen)
	for _, id := range l.ids {
		if !l.seen[id] {
			l.seen[id], e.distinct = true, append(e.distinct, id)
		}
	}
	d.values(&e.entries, e.distinct)
	l.observe(&l.extremes, &e.entries, len(e.distinct))
	plainSize := l.dictionarySize() * len(l.ids) / len(d.keys)
	if len(l.chunk.pages) == int(l.chunk.plainPages) && l.dictionarySize()+len(l.ids)*bits.Len(uint(len(d.keys)))/8 >= plainSize {
		d.values(&e.entries, l.ids)
		l.plain, l.ids, l.chunk.isPlain = l.appendPlain(l.plain, &e.entries, len(l.ids)), l.ids[:0], true
		d.reset()
	}
}

func (l *leafWriter) endPage() {
	e, c := l.pages, &l.chunk
	if len(l.ids) > 0 {
		l.settleIDs()
	}
	e.body = e.body[:0]
	e.addLevels(l.reps, l.at.repeat)
	e.addLevels(l.defs, l.at.defined)
	nulls := int64(len(l.defs) - l.values)
	header := pq.DataPageHeader{
		NumValues: int32(len(l.defs)), Encoding: pq.Plain, DefinitionLevelEncoding: pq.RLE, RepetitionLevelEncoding: pq.RLE,
		Statistics: pq.Statistics{NullCount: nulls},
	}
	switch {
	case len(l.ids) > 0:
		header.Encoding = pq.RLEDictionary
		e.keep(new(rle.DictionaryEncoding).EncodeInt32(e.part[:0], l.ids))
		e.body = append(e.body, e.part...)
	case l.physical == pq.Boolean:
		e.body = appendBits(e.body, l.plain)
	default:
		e.body = append(e.body, l.plain...)
	}
	if header.Encoding == pq.Plain {
		c.plainPages++
	}
	stored, rawSize := e.finish(pq.PageHeader{Type: pq.DataPage, DataPageHeader: pqthrift.New(header)})

	lower, upper, bounded := l.bounds(&l.extremes)
	index := &c.index
	index.unbounded = index.unbounded || !bounded && l.values > 0
	index.offsets.PageLocations = append(index.offsets.PageLocations, pq.PageLocation{Offset: c.size, CompressedPageSize: int32(len(stored)), FirstRowIndex: c.rows})
	index.bounds.NullPages, index.bounds.NullCounts = append(index.bounds.NullPages, l.values == 0), append(index.bounds.NullCounts, nulls)
	index.bounds.MinValues, index.bounds.MaxValues = append(index.bounds.MinValues, lower), append(index.bounds.MaxValues, upper)

	l.merge(&c.extremes, &l.extremes)
	c.pages, c.size, c.rawSize = append(c.pages, stored), c.size+int64(len(stored)), c.rawSize+rawSize
	c.rows, c.entries, c.nulls = c.rows+int64(l.rows), c.entries+int64(len(l.defs)), c.nulls+nulls
	l.reps, l.defs, l.ids, l.plain, l.rows, l.values = l.reps[:0], l.defs[:0], l.ids[:0], l.plain[:0], 0, 0
	l.extremes = extremes{first: l.extremes.first[:0], last: l.extremes.last[:0]}
}

func appendBits(dst, values []byte) []byte {
	for eight := range slices.Chunk(values, 8) {
		var packed byte
		for i, bit := range eight {
			packed |= bit << i
		}
		dst = append(dst, packed)
	}
	return dst
}

// endChunk hands put the row group's pages, which start at offset in the file.
func (l *leafWriter) endChunk(offset int64, put func([]byte)) (pq.ColumnMetaData, pageIndex, error) {
	if l.rows > 0 {
		l.endPage()
	}
	e, c := l.pages, l.chunk
	m := pq.ColumnMetaData{
		Type: l.physical, Encoding: []pq.Encoding{pq.Plain, pq.RLE}, PathInSchema: l.path, Codec: e.id, NumValues: c.entries,
		TotalUncompressedSize: c.rawSize, TotalCompressedSize: c.size, DataPageOffset: offset, Statistics: l.statistics(&c.extremes, c.nulls),
	}
	if n := len(l.dictionary.keys); n > 0 {
		e.distinct = page.AllRows(e.distinct, n)
		l.dictionary.values(&e.entries, e.distinct)
		e.body = l.appendPlain(e.body[:0], &e.entries, n)
		stored, rawSize := e.finish(pq.PageHeader{Type: pq.DictionaryPage, DictionaryPageHeader: pqthrift.New(pq.DictionaryPageHeader{NumValues: int32(n), Encoding: pq.Plain})})
		put(stored)
		m.Encoding, m.DictionaryPageOffset, m.DataPageOffset = append(m.Encoding, pq.RLEDictionary), offset, offset+int64(len(stored))
		m.TotalUncompressedSize, m.TotalCompressedSize = m.TotalUncompressedSize+rawSize, m.TotalCompressedSize+int64(len(stored))
		m.EncodingStats = []pq.PageEncodingStats{
			{PageType: pq.DictionaryPage, Encoding: pq.Plain, Count: 1},
			{PageType: pq.DataPage, Encoding: pq.RLEDictionary, Count: int32(len(c.pages)) - c.plainPages},
		}
	}
	if c.plainPages > 0 {
		m.EncodingStats = append(m.EncodingStats, pq.PageEncodingStats{PageType: pq.DataPage, Encoding: pq.Plain, Count: c.plainPages})
	}
	for i, stored := range c.pages {
		put(stored)
		c.index.offsets.PageLocations[i].Offset += m.DataPageOffset
	}
	l.chunk = openChunk{}
	l.dictionary.reset()
	return m, c.index, e.err
}

func (e *pageEncoder) keep(part []byte, err error) { e.part, e.err = part, cmp.Or(e.err, err) }

func (e *pageEncoder) addLevels(levels []uint8, greatest uint8) {
	if greatest > 0 {
		e.keep((&rle.Encoding{BitWidth: bits.Len8(greatest)}).EncodeLevels(e.part[:0], levels))
		e.body = append(binary.LittleEndian.AppendUint32(e.body, uint32(len(e.part))), e.part...)
	}
}

// finish returns the page whose body is ready, and the size that it would have without compression.
func (e *pageEncoder) finish(header pq.PageHeader) (stored []byte, rawSize int64) {
	compressed, err := e.codec.Append(e.compressed[:0], e.body)
	e.compressed = compressed
	header.UncompressedPageSize, header.CompressedPageSize, header.CRC = int32(len(e.body)), int32(len(compressed)), int32(crc32.ChecksumIEEE(compressed))
	encoded, headerErr := pqthrift.Marshal(new(pqthrift.CompactProtocol), &header)
	e.err = cmp.Or(e.err, err, headerErr)
	return slices.Concat(encoded, compressed), int64(len(encoded) + len(e.body))
}
