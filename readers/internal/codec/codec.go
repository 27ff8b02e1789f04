// Package codec decompresses what the file formats store, never past a size that the caller sets.
package codec

import (
	"errors"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Codec is a compression method together with its framing.
type Codec string

// The codecs.
const (
	None         Codec = "uncompressed"
	Snappy       Codec = "Snappy" // one raw block
	LZ4          Codec = "LZ4"    // one raw block
	LZO          Codec = "LZO"    // one raw LZO1X block
	Deflate      Codec = "deflate"
	Zlib         Codec = "zlib"
	Gzip         Codec = "gzip" // one or more members
	Zstd         Codec = "zstd"
	Brotli       Codec = "Brotli"
	LZ4Frame     Codec = "LZ4 frame"
	HadoopSnappy Codec = "Hadoop Snappy" // raw blocks in Hadoop's framing
	HadoopLZ4    Codec = "Hadoop LZ4"
	HadoopLZO    Codec = "Hadoop LZO"
)

var errTooLarge = errs.New(errs.Limit, "the decompressed data is too large")

// Decode decompresses src into the storage of dst, whose contents it discards, and returns the
// result. A result of more than limit bytes is an errs.Limit error, and bad input an errs.Corrupt
// one. Memory follows the result, except with LZ4 and LZO, which do not record their size and
// take up to limit. It is safe for concurrent use.
func (c Codec) Decode(dst, src []byte, limit int) ([]byte, error) {
	out, err := c.appendDecoded(dst[:0], src, limit)
	if err == nil && len(out) > limit {
		err = errTooLarge
	}
	if err != nil {
		return dst[:0], c.explain(err, limit)
	}
	return out, nil
}

func (c Codec) explain(err error, limit int) error {
	if errors.Is(err, errTooLarge) {
		return errs.New(errs.Limit, "%s data expands to more than %d bytes", c, limit)
	}
	return errs.Corruptf("bad %s data: %w", c, err)
}

// appendDecoded adds about limit bytes at most to dst.
func (c Codec) appendDecoded(dst, src []byte, limit int) ([]byte, error) {
	switch c {
	case None:
		return append(dst, src...), nil
	case Snappy:
		return appendSnappy(dst, src, limit)
	case LZ4:
		return appendLZ4(dst, src, limit)
	case LZO:
		return appendLZO(dst, src, limit)
	case Deflate:
		return appendDeflate(dst, src, limit)
	case Gzip:
		return appendGzip(dst, src, limit)
	case Zstd:
		return appendZstd(dst, src, limit)
	case HadoopSnappy, HadoopLZ4, HadoopLZO:
		return appendHadoop(hadoopBlocks[c], dst, src, limit)
	default:
		return appendStream(c, dst, src, limit)
	}
}

// room returns dst with space for n more bytes, and that space.
func room(dst []byte, n int) (grown, space []byte) {
	dst = slices.Grow(dst, n)
	return dst, dst[len(dst) : len(dst)+n]
}
