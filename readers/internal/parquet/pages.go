package parquet

import (
	"cmp"
	"errors"
	"hash/crc32"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/readers/internal/codec"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// codecs lists the framings to try. Writers have meant three things by LZ4.
var codecs = map[pq.CompressionCodec][]codec.Codec{
	pq.Snappy: {codec.Snappy},
	pq.Gzip:   {codec.Gzip, codec.Zlib},
	pq.LZO:    {codec.HadoopLZO, codec.LZO},
	pq.Brotli: {codec.Brotli},
	pq.Lz4:    {codec.HadoopLZ4, codec.LZ4, codec.LZ4Frame},
	pq.Zstd:   {codec.Zstd},
	pq.Lz4Raw: {codec.LZ4},
}

var errFewPages = errs.Corruptf("its pages hold fewer rows than the footer says")

// readHeader moves s past a page's header, to its body.
func readHeader(s *format.Stream) (header, error) {
	if s.Remaining() == 0 {
		return header{}, errFewPages
	}
	for want := 128; ; want *= 8 {
		data, err := s.Peek(want)
		if err != nil {
			return header{}, err
		}
		h, ok := parseHeader(data, s.Offset())
		switch size := max(h.body.length, int64(h.plainBytes)); {
		case !ok && int64(len(data)) < min(s.Remaining(), maxHeaderBytes):
			want = len(data)
		case !ok || !h.sane():
			return h, errs.Corruptf("the page header at offset %d is malformed", s.Offset())
		case size > maxPageBytes:
			return h, errs.New(errs.Limit, "a page has %s, and the limit is %s", env.FormatSize(size), env.FormatSize(maxPageBytes))
		default:
			return h, s.SeekTo(h.body.offset)
		}
	}
}

// An inflater holds one decompressed page at a time.
type inflater struct {
	codec  pq.CompressionCodec
	buffer []byte
	held   int // the page's bytes, which may have outgrown buffer
}

// largestRefit bounds the buffer that is made on a header's word alone.
const largestRefit = 16 << 20

// readBody moves s past the body of h. It returns the levels that a version 2 page keeps apart,
// and the rest, decompressed. Both are valid until the next use of s or f.
func (f *inflater) readBody(s *format.Stream, h *header) (levels, data []byte, err error) {
	body, err := s.Take(int(h.body.length))
	if err != nil {
		return nil, nil, err
	}
	if h.hasSum && crc32.ChecksumIEEE(body) != h.checksum {
		return nil, nil, errs.Corruptf("the page at offset %d fails its checksum", h.body.offset)
	}
	levels, body = body[:h.repBytes+h.defBytes], body[h.repBytes+h.defBytes:]
	size := h.plainBytes - len(levels)
	switch {
	case f.codec == pq.Uncompressed || h.stored:
		return levels, body, nil
	case size == 0:
		return levels, nil, nil
	}
	f.buffer = format.Refit(f.buffer, min(size, largestRefit)+codec.Slack)
	data, err = f.inflate(body, size)
	f.held = cap(data)
	return levels, data, err
}

func (f *inflater) inflate(body []byte, size int) ([]byte, error) {
	var first error
	for _, c := range codecs[f.codec] {
		data, err := c.Decode(f.buffer, body, size)
		if err == nil && len(data) == size {
			return data, nil
		}
		if err == nil || errors.Is(err, errs.Limit) {
			err = errs.Corruptf("a page does not expand to the %d bytes that its header says", size)
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, errs.Unsupportedf("Parquet compression codec %d", f.codec))
}

func (f *inflater) release() {
	format.Release(f.buffer)
	f.buffer = nil
}
