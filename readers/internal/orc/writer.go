package orc

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/scritchley/orc/proto"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const (
	writtenStride    = 10_000
	writtenChunkSize = 64 << 10 // a lookup decompresses one for each stream
	maxStripeBytes   = 32 << 20 // of Blocks
	minStripeBytes   = 1 << 20
	// Encoding a stripe takes several times its size, so it gets only this share of memory_limit.
	stripesInMemory = 16
)

var writtenCodecs = map[string]proto.CompressionKind{
	"none": proto.CompressionKind_NONE, "gzip": proto.CompressionKind_ZLIB,
	"snappy": proto.CompressionKind_SNAPPY, "zstd": proto.CompressionKind_ZSTD,
}

// A writer holds a stripe's rows as Blocks, so that it can choose each column's encoding in hindsight.
type writer struct {
	out         io.Writer
	compression proto.CompressionKind
	root        *node
	pending     *page.Block // a ROW of all columns
	footer      proto.Footer
	metadata    proto.Metadata
	summaries   []summary // of the file, by column
	size        uint64
	stride      int
	stripeBytes int64
}

// Create starts a file, which by default is compressed with zlib.
func Create(w io.Writer, request table.CreateRequest) (format.Writer, error) {
	compression, ok := writtenCodecs[cmp.Or(request.Compression, "gzip")]
	if !ok {
		return nil, errs.Unsupportedf("writing ORC with the codec %q", request.Compression)
	}
	schema := schemaWriter{iceberg: request.Dialect == table.Iceberg}
	root, err := schema.write(page.Field{Type: page.RowOf(request.Columns...)})
	if err != nil {
		return nil, err
	}
	out := &writer{
		out: w, compression: compression, root: root, pending: page.NewBlock(root.typ),
		summaries: make([]summary, len(schema.types)), stride: writtenStride, stripeBytes: maxStripeBytes,
	}
	if request.Env != nil {
		out.stripeBytes = min(maxStripeBytes, max(minStripeBytes, request.Env.MemoryLimit/stripesInMemory))
	}
	out.footer.Types = schema.types
	for _, key := range slices.Sorted(maps.Keys(request.Metadata)) {
		out.footer.Metadata = append(out.footer.Metadata, &proto.UserMetadataItem{Name: &key, Value: []byte(request.Metadata[key])})
	}
	return out, out.send([]byte(magic))
}

func (w *writer) send(data []byte) error {
	w.size += uint64(len(data))
	_, err := w.out.Write(data)
	return err
}

func (w *writer) Write(p *page.Page) error {
	for i, block := range p.Blocks {
		w.pending.Children[i].AppendRange(block, 0, p.Len)
	}
	if w.pending.Len += p.Len; w.Buffered() < w.stripeBytes {
		return nil
	}
	return w.flush()
}

func (w *writer) Buffered() int64 { return w.pending.Size() }

func (w *writer) flush() error {
	rows := selection{rows: page.AllRows(nil, w.pending.Len)}
	if len(rows.rows) == 0 {
		return nil
	}
	for end := 0; end < len(rows.rows); {
		end = min(end+w.stride, len(rows.rows))
		rows.ends = append(rows.ends, end)
	}
	stripe := stripeEncoder{codec: codecs[w.compression]}
	if stripe.column(w.root, w.pending, rows); stripe.err != nil {
		return stripe.err
	}
	w.pending = page.NewBlock(w.root.typ)
	stats := new(proto.StripeStatistics)
	for i := range stripe.summaries {
		stats.ColStats = append(stats.ColStats, stripe.summaries[i].message())
		w.summaries[i].merge(&stripe.summaries[i])
	}
	w.metadata.StripeStats = append(w.metadata.StripeStats, stats)
	return w.writeStripe(&stripe, uint64(len(rows.rows)))
}

func (w *writer) writeStripe(stripe *stripeEncoder, rows uint64) error {
	footer := &proto.StripeFooter{Columns: stripe.encodings, WriterTimezone: new("UTC")}
	offset := w.size
	var sizes [2]uint64
	for part, streams := range [...][]*streamEncoder{stripe.indexes, stripe.streams} {
		for _, s := range streams {
			stored, err := s.finish()
			if err == nil {
				err = w.send(stored)
			}
			if err != nil {
				return err
			}
			sizes[part] += uint64(len(stored))
			footer.Streams = append(footer.Streams, &proto.Stream{Kind: &s.id.kind, Column: new(uint32(s.id.column)), Length: new(uint64(len(stored)))})
		}
	}
	footerSize, err := w.writeMessage(footer)
	w.footer.Stripes = append(w.footer.Stripes, &proto.StripeInformation{
		Offset: &offset, IndexLength: &sizes[0], DataLength: &sizes[1], FooterLength: &footerSize, NumberOfRows: &rows,
	})
	w.footer.NumberOfRows = new(w.footer.GetNumberOfRows() + rows)
	return err
}

// writeMessage returns the bytes that message takes in the file.
func (w *writer) writeMessage(message protoMessage) (uint64, error) {
	s := streamEncoder{codec: codecs[w.compression]}
	s.writeMessage(message)
	stored, err := s.finish()
	if err != nil {
		return 0, fmt.Errorf("the ORC footer: %w", err)
	}
	return uint64(len(stored)), w.send(stored)
}

func (w *writer) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	f := &w.footer
	f.HeaderLength, f.ContentLength, f.NumberOfRows = new(uint64(len(magic))), new(w.size), new(f.GetNumberOfRows())
	f.RowIndexStride, f.Writer = new(uint32(w.stride)), new(uint32(goWriter))
	f.XXX_unrecognized = protowire.AppendVarint(protowire.AppendTag(nil, calendarField, protowire.VarintType), prolepticCalendar)
	f.XXX_unrecognized = appendField(f.XXX_unrecognized, softwareField, []byte(ownSoftware))
	for i := range w.summaries {
		f.Statistics = append(f.Statistics, w.summaries[i].message())
	}
	metadataSize, err := w.writeMessage(&w.metadata)
	if err != nil {
		return err
	}
	footerSize, err := w.writeMessage(f)
	if err != nil {
		return err
	}
	script, err := marshal(&proto.PostScript{
		FooterLength: &footerSize, MetadataLength: &metadataSize, Compression: &w.compression, CompressionBlockSize: new(uint64(writtenChunkSize)),
		Version: []uint32{0, 12}, WriterVersion: new(uint32(utcBoundsVersion)), Magic: new(magic),
	})
	if err != nil {
		return err
	}
	return w.send(append(script, byte(len(script))))
}
