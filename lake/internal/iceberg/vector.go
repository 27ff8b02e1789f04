package iceberg

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
)

const maxVectorBytes = 128 << 20

var vectorMagic = []byte{0xd1, 0xd3, 0x39, 0x64}

// parseVector reads a Puffin deletion-vector-v1 blob: a length, the magic, a bitmap and a checksum.
func parseVector(blob []byte) (*roaring64.Bitmap, error) {
	const word, bitmapCount = 4, 8
	if len(blob) < 3*word+bitmapCount || int(binary.BigEndian.Uint32(blob)) != len(blob)-2*word {
		return nil, errs.Corruptf("deletion vector has the wrong length")
	}
	body, checksum := blob[word:len(blob)-word], blob[len(blob)-word:]
	if crc32.ChecksumIEEE(body) != binary.BigEndian.Uint32(checksum) {
		return nil, errs.Corruptf("deletion vector fails its checksum")
	}
	portable, ok := bytes.CutPrefix(body, vectorMagic)
	if !ok || binary.LittleEndian.Uint64(portable) > uint64(len(portable)/word) {
		return nil, errs.Corruptf("deletion vector has an invalid header")
	}
	return bitmap.Decode(portable)
}
