package codec

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/lakesql/lakesql/internal/errs"
)

// maxZstdWindow is what the zstd program accepts by default.
const maxZstdWindow = 128 << 20

// NewReader decompresses a whole stream, with any codec but the raw blocks. The reader starts no
// goroutine and needs no closing. Its errors are those of src or of the library, as they came.
func (c Codec) NewReader(src io.Reader) (io.Reader, error) {
	switch c {
	case None:
		return src, nil
	case Deflate:
		return flate.NewReader(src), nil
	case Zlib:
		return zlib.NewReader(src)
	case Gzip:
		return gzip.NewReader(src)
	case Zstd:
		return zstd.NewReader(src, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	case Brotli:
		return brotli.NewReader(src), nil
	case LZ4Frame:
		return lz4.NewReader(src), nil
	case HadoopSnappy, HadoopLZ4, HadoopLZO:
		return &hadoopReader{codec: hadoopBlocks[c], src: src}, nil
	default:
		return nil, errs.Unsupportedf("a stream of %s", c)
	}
}

// An inflater keeps a stream decoder's tables between blocks.
type inflater struct {
	src     bytes.Reader
	decoder io.Reader
}

var inflaters = map[Codec]*sync.Pool{Zlib: {}, Brotli: {}, LZ4Frame: {}}

func (f *inflater) reset(c Codec, src []byte) (err error) {
	f.src.Reset(src)
	switch decoder := f.decoder.(type) {
	case interface{ Reset(io.Reader, []byte) error }:
		return decoder.Reset(&f.src, nil)
	case interface{ Reset(io.Reader) error }:
		return decoder.Reset(&f.src)
	}
	f.decoder, err = c.NewReader(&f.src)
	return err
}

func appendStream(c Codec, dst, src []byte, limit int) ([]byte, error) {
	f, ok := inflaters[c].Get().(*inflater)
	if !ok {
		f = new(inflater)
	}
	if err := f.reset(c, src); err != nil {
		return nil, err
	}
	dst, err := AppendAll(dst, f.decoder, limit)
	if err == nil {
		f.src.Reset(nil)
		inflaters[c].Put(f)
	}
	return dst, err
}

// AppendAll adds what r yields to dst, and fails if that is more than limit bytes.
func AppendAll(dst []byte, r io.Reader, limit int) ([]byte, error) {
	for end := len(dst) + limit; len(dst) <= end; {
		if len(dst) == cap(dst) {
			dst = slices.Grow(dst, min(max(len(dst), 1<<12), end+1-len(dst)))
		}
		n, err := r.Read(dst[len(dst):cap(dst)])
		dst = dst[:len(dst)+n]
		if errors.Is(err, io.EOF) && len(dst) <= end {
			return dst, nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
	}
	return nil, errTooLarge
}
