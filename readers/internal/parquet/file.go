// Package parquet reads Parquet files page by page, straight into Blocks, and writes them with
// parquet-go.
package parquet

import (
	"context"
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerBytes   = 8 // the footer's length, then the magic
)

type file struct {
	*footer
	size   int64
	nodes  []*node
	leaves []*leaf
	schema []page.Field
	units  []format.Unit
	quirks
}

// Open reads a file's footer. It is a format.Opener.
func Open(ctx context.Context, in *format.Input, _ format.Options) (format.File, error) {
	data, err := readFooter(ctx, in)
	if err != nil {
		return nil, err
	}
	f := &file{size: in.Size}
	if f.footer, err = parseFooter(data); err != nil {
		return nil, err
	}
	if f.nodes, f.leaves, err = buildSchema(f.footer); err != nil {
		return nil, err
	}
	f.schema, f.quirks = fieldsOf(f.nodes), quirksOf(f.createdBy)
	return f, f.findUnits()
}

func readFooter(ctx context.Context, in *format.Input) ([]byte, error) {
	if in.Size < int64(len(magic))+trailerBytes {
		return nil, errs.Corruptf("%d bytes are too few for a Parquet file", in.Size)
	}
	tail, err := in.Tail(ctx)
	if err != nil {
		return nil, err
	}
	end := len(tail) - trailerBytes
	switch length := int64(binary.LittleEndian.Uint32(tail[end:])); {
	case string(tail[end+4:]) == encryptedMagic:
		return nil, errs.Unsupportedf("an encrypted Parquet file")
	case string(tail[end+4:]) != magic:
		return nil, errs.Corruptf("it does not end in %s: it is truncated, or not a Parquet file", magic)
	case length > in.Size-trailerBytes-int64(len(magic)):
		return nil, errs.Corruptf("its Parquet footer of %d bytes is longer than the file", length)
	case length > maxFooterBytes:
		return nil, errs.New(errs.Limit, "its Parquet footer has %s, and the limit is %s", env.FormatSize(length), env.FormatSize(maxFooterBytes))
	case length <= int64(end):
		return append([]byte(nil), tail[end-int(length):end]...), nil // the cache must not hold the whole tail
	default:
		return in.ReadAt(ctx, in.Size-trailerBytes-length, length)
	}
}

func (f *file) findUnits() error {
	f.units = make([]format.Unit, len(f.groups))
	for i, group := range f.groups {
		if len(group.chunks) != len(f.leaves) {
			return errs.Corruptf("row group %d has %d columns, and the schema %d", i, len(group.chunks), len(f.leaves))
		}
		if f.units[i].Rows = group.rows; len(f.leaves) == 0 {
			continue
		}
		first, err := f.chunk(i, f.leaves[0])
		if err != nil {
			return err
		}
		last, _ := f.parseChunk(group.chunks[len(f.leaves)-1])
		offset := min(max(first.pages.offset, 0), f.size-1)
		f.units[i].Offset, f.units[i].Length = offset, max(min(last.pages.end(), f.size)-offset, 0)
	}
	return nil
}

// chunk returns the metadata of a leaf in a row group, having checked it against both.
func (f *file) chunk(unit int, l *leaf) (chunk, error) {
	group := &f.groups[unit]
	c, ok := f.parseChunk(group.chunks[l.column])
	switch {
	case !ok:
		return c, errBadFooter
	case c.encrypted:
		return chunk{encrypted: true, pages: c.pages, stats: statistics{nulls: -1, nans: -1}}, nil
	case c.physical != l.physical:
		return c, errs.Corruptf("column %q is %s in the schema and %s in row group %d", l.path, l.physical, c.physical, unit)
	case c.values < group.rows || c.values > group.rows && l.repeat == 0:
		return c, errs.Corruptf("column %q has %d values for the %d rows of row group %d", l.path, c.values, group.rows, unit)
	}
	if f.mend(&c, l); f.shortChunks && c.pages.within(f.size) {
		c.pages.length = min(c.pages.length+100, f.size-c.pages.offset)
	}
	return c, nil
}

func (f *file) Schema() []page.Field        { return f.schema }
func (f *file) Metadata() map[string]string { return f.properties }
func (f *file) Writer() string              { return f.createdBy }
func (f *file) Units() []format.Unit        { return f.units }

func (f *file) Footprint() int64 {
	return int64(len(f.data) + 600*len(f.elements) + 64*len(f.properties) + len(f.groups)*(64+4*len(f.leaves)))
}
