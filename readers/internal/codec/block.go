package codec

import (
	"errors"
	"sync"

	lzo "github.com/anchore/go-lzo"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/lakesql/lakesql/internal/errs"
)

// How far each format can expand a byte. These bound the buffer that a false size can ask for.
const (
	snappyExpansion = 32
	lzExpansion     = 256
	zstdExpansion   = 1 << 15
)

func appendSnappy(dst, src []byte, limit int) ([]byte, error) {
	size, err := s2.DecodedLen(src)
	switch {
	case err != nil:
		return nil, err
	case size > limit:
		return nil, errTooLarge
	case size/snappyExpansion > len(src):
		return nil, s2.ErrCorrupt
	}
	dst, space := room(dst, size)
	return dst[:len(dst)+size], decodeSnappy(space, src)
}

func appendLZ4(dst, src []byte, limit int) ([]byte, error) {
	dst, space := room(dst, min(limit, lzExpansion*len(src)))
	n, err := lz4.UncompressBlock(src, space)
	return dst[:len(dst)+n], err
}

func appendLZO(dst, src []byte, limit int) (out []byte, err error) {
	defer errs.Recover(&err, errs.Corrupt)
	dst, space := room(dst, min(limit, lzExpansion*len(src)))
	n, err := lzo.Decompress(src, space)
	return dst[:len(dst)+n], err
}

// zstdBlocks never writes past the capacity of its destination, and starts no goroutine.
var zstdBlocks = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// zstdSlack lets the decoder use its faster copies, which overrun by a few bytes.
const zstdSlack = 32

func appendZstd(dst, src []byte, limit int) ([]byte, error) {
	decoder, err := zstdBlocks()
	if err != nil {
		return nil, err
	}
	// Streaming writers leave the size out, and more frames may follow the first.
	size := max(8*len(src), 1<<12)
	if header := new(zstd.Header); header.Decode(src) == nil && header.HasFCS {
		if header.FrameContentSize > uint64(limit) {
			return nil, errTooLarge
		}
		size = min(int(header.FrameContentSize), zstdExpansion*len(src))
	}
	for {
		dst, _ = room(dst, min(size, limit)+zstdSlack)
		out, err := decoder.DecodeAll(src, dst)
		if !errors.Is(err, zstd.ErrDecoderSizeExceeded) {
			return out, err
		}
		tried := cap(dst) - len(dst)
		if tried >= limit {
			return nil, errTooLarge
		}
		size = 4 * tried
	}
}
