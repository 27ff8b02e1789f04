package parquet

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/alp"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// layout is what an encoding comes down to once its page is prepared.
type layout uint8

const (
	fixedWidth    layout = iota // data holds plain values
	lengthFirst                 // data holds byte arrays, each after its length
	lengthsApart                // data holds byte arrays, and lengths their lengths
	booleanBits                 // bits holds 0 or 1
	dictionaryIDs               // bits holds positions in the dictionary
)

// values yields the values of one page that are not NULL.
type values struct {
	leaf    *leaf
	layout  layout
	data    []byte
	lengths []int32
	bits    hybrid

	decoded  []byte // backs data when the page is not plain
	integers []int64
	unpacked []int32 // backs lengths, or a batch of booleans
}

func (v *values) size() int64 {
	return int64(cap(v.decoded) + 8*cap(v.integers) + 4*cap(v.unpacked) + cap(v.bits.spare))
}

// reset prepares a page of at most count values.
func (v *values) reset(l *leaf, encoding pq.Encoding, data []byte, count int) error {
	v.leaf, v.layout, v.data = l, fixedWidth, data
	integer, bytes := l.physical == pq.Int32 || l.physical == pq.Int64, l.physical == pq.ByteArray
	switch {
	case usesDictionary(encoding):
		return v.resetIDs(data)
	case l.physical == pq.Boolean:
		return v.resetBooleans(encoding, data)
	case encoding == pq.Plain, len(data) == 0: // some writers encode nothing for a page of NULLs
		if bytes {
			v.layout = lengthFirst
		}
	case encoding == pq.ByteStreamSplit && !bytes:
		return v.resetSplit(data)
	case encoding == pq.ALP && (l.physical == pq.Float || l.physical == pq.Double):
		return v.resetALP(data, count)
	case encoding == pq.DeltaBinaryPacked && integer:
		return v.resetDeltaIntegers(data, count)
	case encoding == pq.DeltaLengthByteArray && bytes:
		return v.resetDeltaLengths(data, count)
	case encoding == pq.DeltaByteArray && (bytes || l.physical == pq.FixedLenByteArray):
		return v.resetDeltaPrefixes(data, count)
	default:
		return unsupportedEncoding(encoding, l)
	}
	return nil
}

func unsupportedEncoding(encoding pq.Encoding, l *leaf) error {
	return errs.Unsupportedf("Parquet encoding %s (%d) for %s", encoding, encoding, l.physical)
}

func (v *values) resetIDs(data []byte) error {
	v.layout = dictionaryIDs
	switch {
	case len(data) == 0:
		v.bits.reset(nil, 0)
	case data[0] > 32:
		return errs.Corruptf("dictionary ids are %d bits wide", data[0])
	case len(data) == 1 && data[0] == 0: // ids of no bits need no run
		v.bits.resetRepeated(0)
	default:
		v.bits.reset(data[1:], int(data[0]))
	}
	return nil
}

func (v *values) resetBooleans(encoding pq.Encoding, data []byte) error {
	v.layout = booleanBits
	switch encoding {
	case pq.Plain:
		v.bits.resetPacked(data, 1)
	case pq.RLE:
		v.bits.reset(data[min(4, len(data)):], 1) // after a length that we do not need
	default:
		return unsupportedEncoding(encoding, v.leaf)
	}
	return nil
}

func (v *values) resetSplit(data []byte) (err error) {
	var split bytestreamsplit.Encoding
	if v.decoded, err = split.DecodeFixedLenByteArray(v.decoded, data, v.leaf.width); err != nil {
		return errs.Corruptf("%w", err)
	}
	v.data = v.decoded
	return nil
}

func (v *values) resetALP(data []byte, count int) (err error) {
	const countAt = 3 // in the header; the library would make room for whatever that says
	if len(data) < countAt+4 || int64(binary.LittleEndian.Uint32(data[countAt:])) > int64(min(count, maxBatchValues)) {
		return errs.Corruptf("an ALP page has more values than its header says, or than the limit of %d", maxBatchValues)
	}
	if v.leaf.physical == pq.Float {
		v.decoded, err = decodeFloats(new(alp.Encoding).DecodeFloat, v.decoded, data)
	} else {
		v.decoded, err = decodeFloats(new(alp.Encoding).DecodeDouble, v.decoded, data)
	}
	if v.data = v.decoded; errors.Is(err, encoding.ErrNotSupported) {
		return errs.Unsupportedf("this form of Parquet's ALP encoding (%w)", err)
	} else if err != nil {
		return errs.Corruptf("%w", err)
	}
	return nil
}

// decodeFloats gives a decoder's numbers in the plain encoding.
func decodeFloats[F float32 | float64](decode func([]F, []byte) ([]F, error), dst, src []byte) ([]byte, error) {
	numbers, err := decode(unsafecast.Slice[F](dst), src)
	if err != nil {
		return dst, err
	}
	return binary.Append(unsafecast.Slice[byte](numbers)[:0], binary.LittleEndian, numbers)
}

// read appends n values to dst. It does not serve dictionary ids.
func (v *values) read(dst *page.Block, n int) error {
	switch {
	case v.layout == booleanBits:
		return v.readBooleans(dst, n)
	case v.layout == fixedWidth:
		raw, err := v.takeFixed(n)
		if err != nil {
			return err
		}
		return v.leaf.appendPlain(dst, raw)
	case v.leaf.annotation == asDecimal:
		return v.readDecimals(dst, n)
	case len(dst.Data) > page.MaxBlockBytes:
		return errBatchTooLarge
	case v.layout == lengthFirst:
		return v.readLengthFirst(dst, n)
	}
	return v.readLengthsApart(dst, n)
}

func (v *values) skip(n int) (err error) {
	switch v.layout {
	case booleanBits, dictionaryIDs:
		err = v.bits.skip(n)
	case fixedWidth:
		_, err = v.takeFixed(n)
	case lengthFirst:
		err = v.skipLengthFirst(n)
	case lengthsApart:
		for ; n > 0 && err == nil; n-- {
			_, err = v.takeBytes()
		}
	}
	return err
}

func (v *values) skipLengthFirst(n int) error {
	data, at := v.data, uint64(0)
	for ; n > 0 && at+4 <= uint64(len(data)); n-- {
		at += 4 + uint64(binary.LittleEndian.Uint32(data[at:at+4]))
	}
	if n > 0 || at > uint64(len(data)) {
		return errShortPage
	}
	v.data = data[at:]
	return nil
}

func (v *values) takeFixed(n int) ([]byte, error) {
	if n > len(v.data)/v.leaf.width {
		return nil, errShortPage
	}
	raw := v.data[:n*v.leaf.width]
	v.data = v.data[len(raw):]
	return raw, nil
}

func (v *values) takeBytes() ([]byte, error) {
	var length uint32
	switch {
	case v.layout == lengthFirst && len(v.data) >= 4:
		length, v.data = binary.LittleEndian.Uint32(v.data), v.data[4:]
	case v.layout == lengthsApart && len(v.lengths) > 0:
		length, v.lengths = uint32(v.lengths[0]), v.lengths[1:]
	default:
		return nil, errShortPage
	}
	if uint64(length) > uint64(len(v.data)) {
		return nil, errShortPage
	}
	value := v.data[:length]
	v.data = v.data[length:]
	return value, nil
}

func (v *values) readBooleans(dst *page.Block, n int) error {
	v.unpacked = page.Resized(v.unpacked, n)
	if err := v.bits.read(v.unpacked); err != nil {
		return err
	}
	out := extend(&dst.Bools, n)
	for i, bit := range v.unpacked {
		out[i] = bit != 0
	}
	dst.Len += n
	return nil
}

func (v *values) readDecimals(dst *page.Block, n int) error {
	for range n {
		raw, err := v.takeBytes()
		if err != nil {
			return err
		}
		if err := v.leaf.appendDecimal(dst, raw); err != nil {
			return err
		}
	}
	return nil
}

// readLengthFirst measures the values first, so that it can copy them without growing dst.
func (v *values) readLengthFirst(dst *page.Block, n int) error {
	if n > len(v.data)/4 {
		return errShortPage
	}
	src, start := v.data, len(dst.Data)
	ends, at, end := extend(&dst.Offsets, n), 0, start
	for i := range ends {
		if len(src)-at < 4 {
			return errShortPage
		}
		length := int(min(binary.LittleEndian.Uint32(src[at:]), maxPageBytes))
		at, end = at+4+length, end+length
		ends[i] = int32(end)
	}
	if at > len(src) {
		return errShortPage
	}
	dst.Data = slices.Grow(dst.Data, end-start+shortValue)[:end]
	out := dst.Data[:end+shortValue]
	for _, end := range ends {
		length := int(end) - start
		copyValue(out[start:], src[4:], length)
		src, start = src[4+length:], int(end)
	}
	v.data, dst.Len = src, dst.Len+n
	return nil
}

// shortValue is the most bytes that copyValue moves without a call.
const shortValue = 32

// copyValue copies n bytes. It may overwrite up to shortValue bytes of dst, which must have them.
func copyValue(dst, src []byte, n int) {
	if n <= shortValue && len(src) >= shortValue {
		*(*[16]byte)(dst), *(*[16]byte)(dst[16:]) = [16]byte(src), [16]byte(src[16:])
		return
	}
	copy(dst, src[:n])
}

func (v *values) readLengthsApart(dst *page.Block, n int) error {
	if n > len(v.lengths) {
		return errShortPage
	}
	ends, size := extend(&dst.Offsets, n), 0
	for i, length := range v.lengths[:n] {
		size += int(length)
		ends[i] = int32(len(dst.Data) + size)
	}
	dst.Data, dst.Len = append(dst.Data, v.data[:size]...), dst.Len+n
	v.data, v.lengths = v.data[size:], v.lengths[n:]
	return nil
}
