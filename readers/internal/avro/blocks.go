package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A decompressor expands a block into the storage of dst.
type decompressor func(dst, src []byte) ([]byte, error)

var decompressors = map[string]decompressor{
	"null":      bounded(codec.None),
	"deflate":   bounded(codec.Deflate),
	"zstandard": bounded(codec.Zstd),
	"snappy":    checkedSnappy,
	"bzip2":     streamed(codec.Bzip2),
	"xz":        streamed(codec.XZ),
}

func bounded(c codec.Codec) decompressor {
	return func(dst, src []byte) ([]byte, error) { return c.Decode(dst, src, maxBlockBytes) }
}

func streamed(c codec.Codec) decompressor {
	return func(dst, src []byte) ([]byte, error) {
		r, err := c.NewArchiveReader(bytes.NewReader(src))
		if err == nil {
			dst, err = codec.AppendAll(dst[:0], r, maxBlockBytes)
		}
		if err != nil && !errors.Is(err, errs.Limit) {
			err = errs.Corruptf("bad %s data: %w", c, err)
		}
		return dst, err
	}
}

func checkedSnappy(dst, src []byte) ([]byte, error) {
	end := len(src) - crc32.Size
	if end < 0 {
		return nil, errs.Corruptf("an Avro block is too short for its checksum")
	}
	dst, err := codec.Snappy.Decode(dst, src[:end], maxBlockBytes)
	if err == nil && crc32.ChecksumIEEE(dst) != binary.BigEndian.Uint32(src[end:]) {
		return nil, errs.Corruptf("an Avro block fails its checksum")
	}
	return dst, err
}

// A blockReader yields the blocks that start within one unit.
type blockReader struct {
	file   *file
	stream *format.Stream // from the unit's start to the file's end
	end    int64
	data   []byte
}

// findStart moves past the next sync marker, or past the unit if it has none.
func (r *blockReader) findStart() error {
	for r.stream.Offset()+syncSize < r.end {
		window, err := r.stream.Peek(2 * syncSize)
		if err != nil {
			return err
		}
		if at := bytes.Index(window, r.file.sync[:]); at >= 0 {
			return r.stream.Skip(int64(at + syncSize))
		}
		if err := r.stream.Skip(int64(len(window) - syncSize + 1)); err != nil {
			return err
		}
	}
	return r.stream.SeekTo(r.end)
}

// next returns a block's count of rows and its stored bytes, or io.EOF.
func (r *blockReader) next() (rows int64, stored []byte, err error) {
	start := r.stream.Offset()
	if start >= r.end {
		return 0, nil, io.EOF
	}
	window, err := r.stream.Peek(2 * binary.MaxVarintLen64)
	if err != nil {
		return 0, nil, err
	}
	header := input{data: window}
	rows, size := header.long(), header.long()
	switch {
	case header.err != nil || rows < 0 || size < 0 || size > r.stream.Remaining()-int64(header.at)-syncSize:
		return 0, nil, errs.Corruptf("the Avro block at offset %d is truncated or corrupt", start)
	case size > maxBlockBytes || rows > maxBlockBytes:
		return 0, nil, errs.New(errs.Limit, "the Avro block at offset %d has more than %d bytes or rows", start, maxBlockBytes)
	}
	block, err := r.stream.Take(header.at + int(size) + syncSize)
	if err != nil {
		return 0, nil, err
	}
	stored, synced := bytes.CutSuffix(block[header.at:], r.file.sync[:])
	if !synced {
		return 0, nil, errs.Corruptf("the Avro block at offset %d does not end in the sync marker", start)
	}
	return rows, stored, nil
}
