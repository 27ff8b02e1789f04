// Package orc reads and writes ORC files, straight into and out of Blocks.
package orc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// Limits on what a file may ask for.
const (
	maxFooterBytes = 16 << 20 // the file's footer or a stripe's, decompressed
	maxIndexBytes  = 64 << 20 // one row index or set of bloom filters; all stripe statistics
	maxChunkBytes  = 16 << 20
	maxBatchBytes  = 256 << 20 // the text of one column in a batch or a dictionary
	maxBatchValues = 1 << 24   // in the lists and maps of one column in a batch
	maxStripeRows  = 1 << 32
)

const (
	magic            = "ORC"
	defaultChunkSize = 256 << 10
)

// Fields of the footer that are newer than the proto package.
const (
	encryptionField = 10
	calendarField   = 11
	softwareField   = 12
)

var codecs = map[proto.CompressionKind]codec.Codec{
	proto.CompressionKind_NONE: codec.None, proto.CompressionKind_ZLIB: codec.Deflate,
	proto.CompressionKind_SNAPPY: codec.Snappy, proto.CompressionKind_LZO: codec.LZO,
	proto.CompressionKind_LZ4: codec.LZ4, proto.CompressionKind_ZSTD: codec.Zstd, 6: codec.Brotli,
}

type file struct {
	codec       codec.Codec
	chunkSize   int
	writer      origin
	columns     []*node
	fields      []page.Field
	rootIsRow   bool
	metadata    map[string]string
	stripes     []*proto.StripeInformation
	units       []format.Unit
	pieces      []piece  // one for each unit
	stride      int64    // rows in a row group, or 0 if there is no row index
	stripeStats [][]byte // a StripeStatistics for each stripe, still encoded; or none
	fileStats   []*proto.ColumnStatistics
	footprint   int64
}

// Open reads a file's footer and its stripes' statistics.
func Open(ctx context.Context, in *format.Input, _ format.Options) (format.File, error) {
	script, end, err := readPostScript(ctx, in)
	if err != nil {
		return nil, err
	}
	f := &file{codec: codecs[script.GetCompression()], chunkSize: defaultChunkSize}
	if f.codec == "" {
		return nil, errs.Unsupportedf("the ORC codec number %d", script.GetCompression())
	}
	if size := script.GetCompressionBlockSize(); size > 0 {
		f.chunkSize = int(min(size, maxChunkBytes))
	}
	footerSize, statsSize := script.GetFooterLength(), script.GetMetadataLength()
	if footerSize > uint64(end) || statsSize > uint64(end)-footerSize {
		return nil, errs.Corruptf("the ORC footer is longer than the file: it is truncated or corrupt")
	}
	if footerSize > maxFooterBytes {
		return nil, tooLarge("footer", maxFooterBytes)
	}
	dataEnd := end - int64(footerSize+statsSize)
	if statsSize > maxIndexBytes {
		statsSize = 0 // the file can be read without them
	}
	tail, err := in.ReadAt(ctx, end-int64(footerSize+statsSize), int64(footerSize+statsSize))
	if err != nil {
		return nil, err
	}
	if err := f.readFooter(tail[statsSize:], script, dataEnd); err != nil {
		return nil, err
	}
	return f, f.readStripeStats(tail[:statsSize])
}

func tooLarge(what string, limit int) error {
	return errs.New(errs.Limit, "the ORC %s is larger than %d bytes", what, limit)
}

// readPostScript also returns where the PostScript starts.
func readPostScript(ctx context.Context, in *format.Input) (*proto.PostScript, int64, error) {
	tail, err := in.Tail(ctx)
	if err != nil {
		return nil, 0, err
	}
	script, size := new(proto.PostScript), 0
	if len(tail) > len(magic) {
		size = int(tail[len(tail)-1]) + 1
	}
	valid := size > 1 && size <= len(tail) && unmarshal("PostScript", tail[len(tail)-size:len(tail)-1], script) == nil
	if !valid || script.GetMagic() != magic {
		// The first writers put the magic only at the start.
		start, err := in.ReadAt(ctx, 0, min(in.Size, int64(len(magic))))
		switch {
		case err != nil:
			return nil, 0, err
		case !bytes.Equal(start, []byte(magic)):
			return nil, 0, errs.Corruptf("not an ORC file: it does not start with %q", magic)
		case !valid || script.Magic != nil || script.GetFooterLength() == 0:
			return nil, 0, errs.Corruptf("the ORC file has no PostScript: it is truncated or corrupt")
		}
	}
	if v := script.Version; len(v) > 0 && v[0] != 0 {
		return nil, 0, errs.Unsupportedf("the ORC format version %v", v)
	}
	return script, in.Size - int64(size), nil
}

// inflate decompresses a whole section of metadata.
func (f *file) inflate(what string, stored []byte, limit int) ([]byte, error) {
	if f.codec == codec.None {
		return stored, nil
	}
	var data, buffer []byte
	for len(stored) > 0 {
		if len(stored) < chunkHeaderSize {
			return nil, errs.Corruptf("the ORC %s is truncated", what)
		}
		size, original := chunkHeader(stored)
		if stored = stored[chunkHeaderSize:]; size > len(stored) {
			return nil, errs.Corruptf("the ORC %s is truncated", what)
		}
		chunk := stored[:size]
		if stored = stored[size:]; !original {
			var err error
			if buffer, err = f.codec.Decode(buffer, chunk, f.chunkSize); err != nil {
				return nil, fmt.Errorf("the ORC %s: %w", what, err)
			}
			chunk = buffer
		}
		if len(data)+len(chunk) > limit {
			return nil, tooLarge(what, limit)
		}
		data = append(data, chunk...)
	}
	return data, nil
}

func (f *file) readFooter(stored []byte, script *proto.PostScript, dataEnd int64) error {
	data, err := f.inflate("footer", stored, maxFooterBytes)
	if err != nil {
		return err
	}
	footer := new(proto.Footer)
	if err := unmarshal("footer", data, footer); err != nil {
		return err
	}
	if len(bytesField(footer.XXX_unrecognized, encryptionField)) > 0 {
		return errs.Unsupportedf("ORC column encryption")
	}
	schema := schemaReader{types: footer.Types}
	root, field, err := schema.read(0)
	if err != nil {
		return err
	}
	if f.rootIsRow = root.kind == proto.Type_STRUCT; f.rootIsRow {
		f.columns, f.fields = root.children, root.typ.Fields
	} else {
		field.Name = "value"
		f.columns, f.fields = []*node{root}, []page.Field{field}
	}
	f.metadata = map[string]string{}
	for _, item := range footer.Metadata {
		f.metadata[item.GetName()] = string(item.Value)
	}
	f.writer = originOf(footer, script, f.metadata, schema.iceberg)
	f.stripes, f.stride, f.fileStats = footer.Stripes, int64(footer.GetRowIndexStride()), footer.Statistics
	const bytesPerType, bytesPerStripe = 600, 200
	f.footprint = int64(len(data) + bytesPerType*len(footer.Types) + bytesPerStripe*len(f.stripes))
	return f.listUnits(footer, dataEnd)
}

func (f *file) readStripeStats(stored []byte) error {
	data, err := f.inflate("stripe statistics", stored, maxIndexBytes)
	if errors.Is(err, errs.Limit) {
		return nil // the file can be read without them
	}
	for stats := range fieldsOf(slices.Clone(data), 1) {
		if f.stripeStats = append(f.stripeStats, stats); len(f.stripeStats) > len(f.stripes) {
			break
		}
	}
	if len(f.stripeStats) != len(f.stripes) {
		f.stripeStats = nil
	}
	f.footprint += int64(len(data))
	return err
}

// streamPositions returns how many numbers of the row index locate a byte of a stream.
func (f *file) streamPositions() int {
	if f.codec == codec.None {
		return 1
	}
	return 2
}

func (f *file) Schema() []page.Field        { return f.fields }
func (f *file) Metadata() map[string]string { return f.metadata }
func (f *file) Units() []format.Unit        { return f.units }
func (f *file) Footprint() int64            { return f.footprint }
