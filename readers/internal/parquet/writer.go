package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	pqthrift "github.com/parquet-go/parquet-go/encoding/thrift"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// What the writer aims at. A row group is held in memory until it is complete.
const (
	groupBytes      = 64 << 20
	groupRows       = 1 << 20
	pageBytes       = 128 << 10
	pageEntries     = 20 << 10
	dictionaryBytes = 512 << 10
)

// createdBy has the form that parquet-java must find before it trusts the bounds of text.
const createdBy = "lakesql version 1.0.0 (build go)"

type compression struct {
	codec codec.Codec
	id    pq.CompressionCodec
}

var compressions = map[string]compression{
	"snappy": {codec.Snappy, pq.Snappy}, "zstd": {codec.Zstd, pq.Zstd}, "gzip": {codec.Gzip, pq.Gzip}, "none": {codec.None, pq.Uncompressed},
}

type writer struct {
	out       io.Writer
	offset    int64
	err       error // of out
	footer    pq.FileMetaData
	shredders []*shredder
	leaves    []*leafWriter
	indexes   []pageIndex // of every chunk so far
	rows      int         // of the open row group
	flat      page.Block
}

// Create starts a file. It is a format.Creator. Its pages are of version 1 and plain or
// dictionary-encoded, which every engine reads.
func Create(out io.Writer, request table.CreateRequest) (format.Writer, error) {
	chosen, ok := compressions[cmp.Or(request.Compression, "snappy")]
	if !ok {
		return nil, errs.Unsupportedf("writing Parquet with %s compression", request.Compression)
	}
	schema := &schemaWriter{hive: request.Dialect == table.Hive}
	shredders, err := schema.group(pq.SchemaElement{Name: "schema"}, request.Columns, levels{}, nil)
	if err != nil {
		return nil, err
	}
	w := &writer{out: out, shredders: shredders, leaves: schema.leaves, footer: pq.FileMetaData{Version: 1, Schema: schema.elements, CreatedBy: createdBy}}
	// Every column has a page open, so very wide rows get smaller ones.
	shared := &pageEncoder{compression: chosen, limit: min(pageBytes, max(groupBytes/4/len(w.leaves), pageBytes/16))}
	for _, l := range w.leaves {
		l.pages = shared
		w.footer.ColumnOrders = append(w.footer.ColumnOrders, pq.ColumnOrder{Value: &pq.TypeDefinedOrder{}})
	}
	for _, key := range slices.Sorted(maps.Keys(request.Metadata)) {
		w.footer.KeyValueMetadata = append(w.footer.KeyValueMetadata, pq.KeyValue{Key: key, Value: request.Metadata[key]})
	}
	w.put([]byte(magic))
	return w, w.err
}

func (w *writer) put(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
		w.offset += int64(len(data))
	}
}

// putEncoded writes a Thrift structure, and returns where it lies.
func putEncoded[T any](w *writer, structure *T) (offset int64, length int32) {
	data, err := pqthrift.Marshal(new(pqthrift.CompactProtocol), structure)
	w.err, offset = cmp.Or(w.err, err), w.offset
	w.put(data)
	return offset, int32(len(data))
}

func (w *writer) Write(p *page.Page) error {
	for from := 0; from < p.Len && w.err == nil; {
		to := min(p.Len, from+page.BatchRows, from+groupRows-w.rows)
		for i, s := range w.shredders {
			if err := w.writeRows(s, p.Blocks[i], from, to); err != nil {
				return fmt.Errorf("column %q: %w", s.name, err)
			}
		}
		if w.rows += to - from; w.rows == groupRows || w.Buffered() >= groupBytes {
			w.endGroup()
		}
		from = to
	}
	return w.err
}

// writeRows takes wide values a few at a time, since a page can end only between two such steps.
func (w *writer) writeRows(s *shredder, b *page.Block, from, to int) error {
	if half := (from + to) / 2; half > from && b.FlatBytes(from, to) > 4*pageBytes {
		if err := w.writeRows(s, b, from, half); err != nil {
			return err
		}
		return w.writeRows(s, b, half, to)
	}
	if to-from < b.Len {
		b = b.Slice(from, to)
	}
	if b.Shape == page.Constant || s.children != nil {
		b = w.flat.Flatten(b)
	}
	return s.write(b)
}

func (w *writer) Buffered() (size int64) {
	for _, l := range w.leaves {
		size += l.buffered()
	}
	return size
}

func (w *writer) endGroup() {
	group := pq.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset, Ordinal: int16(min(len(w.footer.RowGroups), math.MaxInt16))}
	for _, l := range w.leaves {
		chunk, index, err := l.endChunk(w.offset, w.put)
		w.err, w.indexes = cmp.Or(w.err, err), append(w.indexes, index)
		group.Columns = append(group.Columns, pq.ColumnChunk{MetaData: chunk})
		group.TotalByteSize += chunk.TotalUncompressedSize
	}
	group.TotalCompressedSize = w.offset - group.FileOffset
	w.footer.RowGroups, w.footer.NumRows, w.rows = append(w.footer.RowGroups, group), w.footer.NumRows+group.NumRows, 0
}

func (w *writer) Close() error {
	if w.rows > 0 {
		w.endGroup()
	}
	chunkOf := func(i int) *pq.ColumnChunk { return &w.footer.RowGroups[i/len(w.leaves)].Columns[i%len(w.leaves)] }
	for i, index := range w.indexes {
		if c := chunkOf(i); !index.unbounded {
			c.ColumnIndexOffset, c.ColumnIndexLength = putEncoded(w, &index.bounds)
		}
	}
	for i, index := range w.indexes {
		c := chunkOf(i)
		c.OffsetIndexOffset, c.OffsetIndexLength = putEncoded(w, &index.offsets)
	}
	_, length := putEncoded(w, &w.footer)
	w.put(append(binary.LittleEndian.AppendUint32(nil, uint32(length)), magic...))
	return w.err
}
