package parquet

import (
	"cmp"
	"fmt"
	"io"

	parquetgo "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// What the writer aims at. A row group is held in memory until it is complete.
const (
	groupBytes      = 64 << 20
	groupRows       = 1 << 20
	pageBytes       = 128 << 10
	dictionaryBytes = 512 << 10
)

var compressors = map[string]compress.Codec{
	"snappy": &parquetgo.Snappy, "zstd": &parquetgo.Zstd, "gzip": &parquetgo.Gzip, "none": &parquetgo.Uncompressed,
}

type writer struct {
	file      *parquetgo.GenericWriter[any] // fed by column, so the type of a row plays no part
	shredders []*shredder
	rows      int   // of the open row group
	flushed   int64 // the file's size before it
}

// Create starts a file. It is a format.Creator. Its pages are of version 1 and plain or
// dictionary-encoded, which every engine reads.
func Create(w io.Writer, request table.CreateRequest) (format.Writer, error) {
	compressor, ok := compressors[cmp.Or(request.Compression, "snappy")]
	if !ok {
		return nil, errs.Unsupportedf("writing Parquet with %s compression", request.Compression)
	}
	root, shredders, err := dialect{hive: request.Dialect == table.Hive}.describe(request.Columns, levels{}, "")
	if err != nil {
		return nil, err
	}
	config := parquetgo.DefaultWriterConfig()
	config.Schema, config.Compression, config.KeyValueMetadata = parquetgo.NewSchema("schema", root), compressor, request.Metadata
	config.DataPageVersion, config.DataPageStatistics = 1, false
	// Every column has a page open, so very wide rows get smaller ones.
	config.PageBufferSize = min(pageBytes, max(groupBytes/4/len(config.Schema.Columns()), pageBytes/16))
	config.DictionaryMaxBytes = dictionaryBytes
	config.ColumnIndexSizeLimit = boundLength(shredders)
	config.Encodings = map[parquetgo.Kind]encoding.Encoding{parquetgo.ByteArray: &parquetgo.Plain}
	return &writer{file: parquetgo.NewGenericWriter[any](w, config), shredders: shredders}, nil
}

func (w *writer) Write(p *page.Page) error {
	for from := 0; from < p.Len; {
		to := min(p.Len, from+page.BatchRows, from+groupRows-w.rows)
		if err := w.writeRows(p, from, to); err != nil {
			return err
		}
		if w.rows += to - from; w.rows == groupRows || w.Buffered() >= groupBytes {
			if err := w.file.Flush(); err != nil {
				return err
			}
			w.rows, w.flushed = 0, w.file.Size()
		}
		from = to
	}
	return nil
}

func (w *writer) writeRows(p *page.Page, from, to int) error {
	columns := w.file.ColumnWriters()
	for i, s := range w.shredders {
		for row := from; row < to; row++ {
			if err := s.shred(p.Blocks[i], row, 0); err != nil {
				return err
			}
		}
		for _, l := range s.leaves {
			if l.err == nil {
				_, l.err = columns[0].WriteRowValues(l.values)
			}
			if l.err != nil {
				return fmt.Errorf("column %q: %w", s.name, l.err)
			}
			clear(l.values) // they point into the page
			l.values, l.scratch, columns = l.values[:0], l.scratch[:0], columns[1:]
		}
	}
	return nil
}

func (w *writer) Buffered() int64 { return max(w.file.Size()-w.flushed, 0) }

func (w *writer) Close() error { return w.file.Close() }
