package codec

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/lakesql/lakesql/internal/errs"
)

type deflater interface {
	io.WriteCloser
	Reset(io.Writer)
}

var (
	deflaters = map[Codec]*sync.Pool{
		Gzip: {New: func() any { return gzip.NewWriter(nil) }},
		Deflate: {New: func() any {
			w, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a bad level fails
			return w
		}},
	}
	zstdEncoders = sync.Pool{New: func() any {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1)) // only a bad option fails
		return w
	}}
)

// Append adds src, compressed, to dst. It is safe for concurrent use.
func (c Codec) Append(dst, src []byte) ([]byte, error) {
	switch c {
	case None:
		return append(dst, src...), nil
	case Snappy:
		dst, space := room(dst, s2.MaxEncodedLen(len(src)))
		return append(dst, s2.EncodeSnappy(space, src)...), nil // package snappy searches harder, at twice the cost
	case Zstd:
		encoder := zstdEncoders.Get().(*zstd.Encoder) // the pool holds nothing else
		defer zstdEncoders.Put(encoder)
		return encoder.EncodeAll(src, dst), nil
	case Deflate, Gzip:
		out := bytes.NewBuffer(dst)
		w := deflaters[c].Get().(deflater) // the pools hold nothing else
		defer deflaters[c].Put(w)
		w.Reset(out)
		_, err := w.Write(src)
		err = errors.Join(err, w.Close())
		w.Reset(nil)
		return out.Bytes(), err
	default:
		return nil, errs.Unsupportedf("writing %s", c)
	}
}
