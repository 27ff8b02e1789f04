package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/lakesql/lakesql/internal/errs"
)

var text = bytes.Repeat([]byte("a lake holds tables, "), 20000)

func compress(t testing.TB, c Codec, plain []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	var w io.WriteCloser
	var err error
	switch c {
	case Snappy:
		return s2.EncodeSnappy(nil, plain)
	case LZ4:
		block := make([]byte, lz4.CompressBlockBound(len(plain)))
		n, err := lz4.CompressBlock(plain, block, nil)
		if err != nil {
			t.Fatal(err)
		}
		return block[:n]
	case HadoopSnappy, HadoopLZ4:
		var framed []byte
		for block := range slices.Chunk(plain, 100000) {
			framed = binary.BigEndian.AppendUint32(framed, uint32(len(block)))
			for chunk := range slices.Chunk(block, 60000) {
				chunk = compress(t, hadoopBlocks[c], chunk)
				framed = append(binary.BigEndian.AppendUint32(framed, uint32(len(chunk))), chunk...)
			}
		}
		return framed
	case Deflate:
		w, err = flate.NewWriter(&out, 1)
	case Zlib:
		w = zlib.NewWriter(&out)
	case Gzip:
		w = gzip.NewWriter(&out)
	case Zstd:
		w, err = zstd.NewWriter(&out)
	case Brotli:
		w = brotli.NewWriter(&out)
	default:
		w = lz4.NewWriter(&out)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.Write(plain); err != nil || w.Close() != nil {
		t.Fatal("cannot compress", err)
	}
	return out.Bytes()
}

var written = []Codec{Snappy, LZ4, Deflate, Zlib, Gzip, Zstd, Brotli, LZ4Frame, HadoopSnappy, HadoopLZ4}

func TestDecodeKeepsToItsLimit(t *testing.T) {
	for _, c := range written {
		src := compress(t, c, text)
		for _, limit := range []int{len(text), 1 << 24} {
			if got, err := c.Decode([]byte("old"), src, limit); err != nil || !bytes.Equal(got, text) {
				t.Errorf("%s within %d: %d bytes, %v", c, limit, len(got), err)
			}
		}
		// A raw LZ4 block cannot tell a small buffer from bad input.
		if _, err := c.Decode(nil, src, len(text)-1); err == nil || c != LZ4 && !errors.Is(err, errs.Limit) {
			t.Errorf("%s past the limit: %v", c, err)
		}
		if _, err := c.Decode(nil, src[:len(src)/2+1], len(text)); !errors.Is(err, errs.Corrupt) {
			t.Errorf("%s cut short: %v", c, err)
		}
	}
}

func TestNewReader(t *testing.T) {
	for _, c := range written[2:] {
		r, err := c.NewReader(bytes.NewReader(compress(t, c, text)))
		if err != nil {
			t.Fatal(c, err)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%s: %d bytes, %v", c, len(got), err)
		}
	}
}

func TestLZO(t *testing.T) {
	// Five literals, a copy of five bytes from five back, and the end marker.
	src := []byte{17 + 5, 'h', 'e', 'l', 'l', 'o', 0x20 | 3, 4 << 2, 0, 0x11, 0, 0}
	if got, err := LZO.Decode(nil, src, 100); err != nil || string(got) != "hellohello" {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	all := append([]Codec{LZO, HadoopLZO}, written...)
	for i, c := range written {
		f.Add(uint8(i+2), compress(f, c, text[:300]))
	}
	f.Fuzz(func(t *testing.T, which uint8, src []byte) {
		if got, _ := all[int(which)%len(all)].Decode(nil, src, 1000); len(got) > 1000 {
			t.Errorf("%d bytes", len(got))
		}
	})
}
