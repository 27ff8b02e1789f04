package delta

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
)

// A vector describes a deletion vector: the positions of a file's deleted rows.
type vector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDv string `json:"pathOrInlineDv"`
	Offset         int64  `json:"offset,omitempty"`
	SizeInBytes    int64  `json:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality"`
}

const (
	maxVectorBytes = 128 << 20
	portableMagic  = 1681511377
	nativeMagic    = 1681511376
	encodedUUID    = 20 // characters of Z85
	vectorPrefix   = "deletion_vector_"
	z85Digits      = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
)

// The values of StorageType.
const (
	inlineVector   = "i"
	relativeVector = "u"
	absoluteVector = "p"
)

// positions returns the rows that v deletes, which are none if it is nil. The caller must not change them.
func (l *log) positions(ctx context.Context, v *vector) (*roaring64.Bitmap, error) {
	if v == nil {
		return roaring64.New(), nil
	}
	key := fmt.Sprint("delta.vector ", l.Dir, *v)
	return env.Cached(ctx, l.Env, key, func(ctx context.Context) (*roaring64.Bitmap, int64, error) {
		data, err := l.vectorBytes(ctx, v)
		if err != nil {
			return nil, 0, err
		}
		deleted, err := decodeBitmap(data)
		if err != nil {
			return nil, 0, malformed("a deletion vector", err)
		}
		if count := deleted.GetCardinality(); count != uint64(v.Cardinality) {
			return nil, 0, errs.Corruptf("a deletion vector has %d rows, and the log says %d", count, v.Cardinality)
		}
		return deleted, 2 * v.SizeInBytes, nil
	})
}

func (l *log) vectorBytes(ctx context.Context, v *vector) ([]byte, error) {
	if v.SizeInBytes > maxVectorBytes {
		return nil, errs.New(errs.Limit, "a deletion vector is over %d MiB", maxVectorBytes>>20)
	}
	if v.SizeInBytes < 0 || v.Offset < 0 || v.Offset > math.MaxInt32 {
		return nil, errs.Corruptf("a deletion vector has size %d and offset %d", v.SizeInBytes, v.Offset)
	}
	if v.StorageType != inlineVector {
		location, err := l.locateVector(v)
		if err != nil {
			return nil, err
		}
		return l.readVector(ctx, location, v)
	}
	data, ok := decodeZ85(v.PathOrInlineDv)
	if !ok || int64(len(data)) < v.SizeInBytes {
		return nil, errs.Corruptf("an inline deletion vector is not Z85 of %d bytes", v.SizeInBytes)
	}
	return data[:v.SizeInBytes], nil
}

// locateVector returns the file of a vector that is not inline.
func (l *log) locateVector(v *vector) (string, error) {
	switch text := v.PathOrInlineDv; v.StorageType {
	case relativeVector:
		cut := max(len(text)-encodedUUID, 0)
		id, ok := decodeZ85(text[cut:])
		if !ok || len(id) != len(uuid.UUID{}) {
			return "", errs.Corruptf("deletion vector %q does not end with a UUID", text)
		}
		return storage.Join(l.Dir, text[:cut], vectorPrefix+uuid.UUID(id).String()+".bin"), nil
	case absoluteVector:
		return l.locate(text), nil
	}
	return "", errs.Unsupportedf("deletion vector storage type %q", v.StorageType)
}

// readVector reads a bitmap that lies between its size and its checksum.
func (l *log) readVector(ctx context.Context, path string, v *vector) ([]byte, error) {
	framed := make([]byte, 4+v.SizeInBytes+4)
	switch err := l.Store.ReadAt(ctx, storage.Info{Path: path}, framed, max(v.Offset, 1)); { // a version byte starts the file
	case errors.Is(err, fs.ErrNotExist):
		return nil, errs.New(errs.FileRemoved, "deletion vector %s does not exist; VACUUM may have removed it", path)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errs.Corruptf("deletion vector %s is cut short", path)
	case err != nil:
		return nil, err
	}
	data := framed[4 : 4+v.SizeInBytes]
	if int64(binary.BigEndian.Uint32(framed)) != v.SizeInBytes || binary.BigEndian.Uint32(framed[4+len(data):]) != crc32.ChecksumIEEE(data) {
		return nil, errs.Corruptf("deletion vector %s has a wrong size or checksum at offset %d", path, v.Offset)
	}
	return data, nil
}

func decodeBitmap(data []byte) (deleted *roaring64.Bitmap, err error) {
	defer errs.Recover(&err, errs.Corrupt)
	if len(data) < 8 {
		return nil, io.ErrUnexpectedEOF
	}
	switch magic := binary.LittleEndian.Uint32(data); {
	case magic == portableMagic:
		data = data[4:]
	case magic == nativeMagic:
		data = portable(data[4:], binary.LittleEndian)
	case binary.BigEndian.Uint32(data) == nativeMagic: // as in the protocol's own example
		data = portable(data[4:], binary.BigEndian)
	default:
		return nil, errs.Unsupportedf("deletion vector format %d", magic)
	}
	return bitmap.Decode(data)
}

// portable converts the older layout, in which each 32-bit bitmap follows its size and not its key.
func portable(native []byte, order binary.ByteOrder) []byte {
	out := binary.LittleEndian.AppendUint64(nil, uint64(order.Uint32(native)))
	for key, rest := uint32(0), native[4:]; len(rest) >= 4; key++ {
		end := min(4+int64(order.Uint32(rest)), int64(len(rest)))
		out, rest = append(binary.LittleEndian.AppendUint32(out, key), rest[4:end]...), rest[end:]
	}
	return out
}

// decodeZ85 also takes the short last word of Rust's z85 crate, which has a # for each byte that it lacks.
func decodeZ85(text string) (data []byte, ok bool) {
	for ; len(text) >= 5; text = text[5:] {
		lacking := 0
		for len(text) == 5 && lacking < 3 && text[lacking] == '#' {
			lacking++
		}
		var word uint64
		for _, c := range []byte(text[lacking:5]) {
			digit := strings.IndexByte(z85Digits, c)
			if word = word*85 + uint64(digit); digit < 0 || word > math.MaxUint32>>(8*lacking) {
				return nil, false
			}
		}
		data = binary.BigEndian.AppendUint32(data, uint32(word<<(8*lacking)))
		data = data[:len(data)-lacking]
	}
	return data, text == ""
}

// mask keeps the rows that are among positions, or those that are not.
func mask(positions *roaring64.Bitmap, among bool) table.Deletes {
	return table.Deletes{Mask: bitmap.Mask(positions, among)}
}
