package iceberg

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strconv"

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

const puffinMagic = "PFA1"

// A puffinFile is being written. Its JSON is the footer.
type puffinFile struct {
	content    []byte
	Blobs      []puffinBlob      `json:"blobs"`
	Properties map[string]string `json:"properties"`
}

type puffinBlob struct {
	Type           string            `json:"type"`
	Fields         []int             `json:"fields"`
	SnapshotID     int64             `json:"snapshot-id"`
	SequenceNumber int64             `json:"sequence-number"`
	Offset         int               `json:"offset"`
	Length         int               `json:"length"`
	Properties     map[string]string `json:"properties"`
}

func newPuffin() *puffinFile {
	return &puffinFile{content: []byte(puffinMagic), Properties: map[string]string{"created-by": engineName}}
}

// addVector undoes parseVector.
func (f *puffinFile) addVector(dataFile string, positions *roaring64.Bitmap) error {
	const rowPositionID, inherited = 2147483645, -1
	positions = positions.Clone()
	positions.RunOptimize()
	body := bytes.NewBuffer(slices.Clone(vectorMagic))
	if _, err := positions.WriteTo(body); err != nil {
		return err
	}
	offset := len(f.content)
	f.content = append(binary.BigEndian.AppendUint32(f.content, uint32(body.Len())), body.Bytes()...)
	f.content = binary.BigEndian.AppendUint32(f.content, crc32.ChecksumIEEE(body.Bytes()))
	f.Blobs = append(f.Blobs, puffinBlob{
		"deletion-vector-v1", []int{rowPositionID}, inherited, inherited, offset, len(f.content) - offset,
		map[string]string{"referenced-data-file": dataFile, "cardinality": strconv.FormatUint(positions.GetCardinality(), 10)},
	})
	return nil
}

func (f *puffinFile) finish() []byte {
	const noFlags = 0
	footer := encode(f)
	content := append(append(f.content, puffinMagic...), footer...)
	content = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(content, uint32(len(footer))), noFlags)
	return append(content, puffinMagic...)
}
