package avro

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"

	hamba "github.com/hamba/avro/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

const writtenBlockBytes = 256 << 10

var writtenCodecs = map[string]struct {
	name  string
	codec codec.Codec
}{
	"none": {"null", codec.None}, "gzip": {"deflate", codec.Deflate},
	"snappy": {"snappy", codec.Snappy}, "zstd": {"zstandard", codec.Zstd},
}

type writer struct {
	container *hamba.Writer
	encoder   encoder
	root      *node
	codec     codec.Codec
	sync      [syncSize]byte
	rows      int64
	stored    []byte
}

// Create starts a file, which by default is compressed with deflate.
func Create(w io.Writer, request table.CreateRequest) (format.Writer, error) {
	chosen, ok := writtenCodecs[cmp.Or(request.Compression, "gzip")]
	if !ok {
		return nil, errs.Unsupportedf("writing Avro with the codec %q", request.Compression)
	}
	schema, err := writerSchema(recordName(request.Columns), request.Columns)
	if err != nil {
		return nil, err
	}
	root, err := rootOf(schemaID{text: string(schema)})
	if err != nil {
		return nil, err
	}
	out := &writer{container: hamba.NewWriter(w, 0), encoder: encoder{out: hamba.NewWriter(nil, 0)}, root: root, codec: chosen.codec}
	metadata := map[string]string{}
	maps.Copy(metadata, request.Metadata)
	metadata[schemaKey], metadata[codecKey] = string(schema), chosen.name
	return out, out.writeHeader(metadata)
}

// recordName knows Iceberg's own files by their first field, since its Java library wants their names.
func recordName(columns []page.Field) string {
	const statusID, manifestPathID = 0, 500
	switch {
	case len(columns) == 0 || !columns[0].HasID:
	case columns[0].ID == statusID && columns[0].Name == "status":
		return "manifest_entry"
	case columns[0].ID == manifestPathID && columns[0].Name == "manifest_path":
		return "manifest_file"
	}
	return "table"
}

func (w *writer) writeHeader(metadata map[string]string) error {
	header := []byte(magic)
	header = binary.AppendVarint(header, int64(len(metadata)))
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		for _, text := range [...]string{key, metadata[key]} {
			header = append(binary.AppendVarint(header, int64(len(text))), text...)
		}
	}
	_, _ = rand.Read(w.sync[:]) // it never fails
	return w.send(append(header, 0))
}

// send writes data and the sync marker that follows everything.
func (w *writer) send(data []byte) error {
	_, _ = w.container.Write(data) // it only buffers
	_, _ = w.container.Write(w.sync[:])
	return w.container.Flush()
}

func (w *writer) Write(p *page.Page) error {
	for row := range p.Len {
		for i, part := range w.root.parts {
			if err := w.encoder.value(part, p.Blocks[i], row); err != nil {
				return fmt.Errorf("column %q: %w", w.root.typ.Fields[i].Name, err)
			}
		}
		if w.rows++; w.Buffered() >= writtenBlockBytes {
			if err := w.Close(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *writer) Buffered() int64 { return int64(w.encoder.out.Buffered()) }

// Close ends the current block. Nothing more is needed to end the file.
func (w *writer) Close() (err error) {
	data := w.encoder.out.Buffer()
	if w.rows == 0 {
		return nil
	}
	if len(data) > maxBlockBytes {
		return errs.New(errs.Limit, "an Avro row is larger than %d bytes", maxBlockBytes)
	}
	if w.stored, err = w.codec.Append(w.stored[:0], data); err != nil {
		return err
	}
	if w.codec == codec.Snappy {
		w.stored = binary.BigEndian.AppendUint32(w.stored, crc32.ChecksumIEEE(data))
	}
	w.container.WriteLong(w.rows)
	w.container.WriteLong(int64(len(w.stored)))
	w.encoder.out.Reset(nil)
	w.rows = 0
	return w.send(w.stored)
}
