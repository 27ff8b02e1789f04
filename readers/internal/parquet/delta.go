package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/delta"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// The delta encodings are decoded a page at a time, and a few bytes can stand for any amount.
const (
	maxDeltaValues = 16 << 20
	maxDeltaBytes  = 128 << 20 // beyond the page's own size
)

var errBadDeltas = errs.Corruptf("a delta-encoded page is malformed")

// measureDeltas returns the bytes that the DELTA_BINARY_PACKED run at the start of data takes. It
// checks what the library's decoder trusts: the count of values, and the bit widths.
func measureDeltas(data []byte, most int) (int, error) {
	t := thrift{data: data} // the run uses Thrift's integers
	block, parts, count := t.uvarint(), t.uvarint(), t.uvarint()
	t.varint()
	if parts == 0 || parts > block || block > maxDeltaValues || count > uint64(most) {
		return 0, errBadDeltas
	}
	if count > maxDeltaValues {
		return 0, errs.New(errs.Limit, "a delta-encoded page has more than %d values", maxDeltaValues)
	}
	perPart := block / parts
	for done := uint64(1); done < count && !t.bad; {
		t.varint()
		for _, width := range t.take(parts) {
			if done >= count {
				break // the widths of unused parts are arbitrary
			}
			if width > 64 {
				return 0, errBadDeltas
			}
			// Some writers leave out the padding of the last part.
			needed := t.take((min(perPart, count-done)*uint64(width) + 7) / 8)
			t.at = min(t.at-len(needed)+int(perPart)*int(width)/8, len(data))
			done += perPart
		}
	}
	if t.bad {
		return 0, errBadDeltas
	}
	return t.at, nil
}

// takeDeltas decodes a run into v.integers and returns what follows it. It uses 64 bits for INT32
// too, since some writers let a difference take 33.
func (v *values) takeDeltas(data []byte, most int) ([]byte, error) {
	size, err := measureDeltas(data, most)
	if err != nil {
		return nil, err
	}
	var packed delta.BinaryPackedEncoding
	if v.integers, err = packed.DecodeInt64(v.integers, data); err != nil {
		return nil, errs.Corruptf("%w", err)
	}
	return data[size:], nil
}

func (v *values) resetDeltaIntegers(data []byte, count int) error {
	if _, err := v.takeDeltas(data, count); err != nil {
		return err
	}
	plain := page.Resized(v.decoded[:0], len(v.integers)*v.leaf.width)
	if v.leaf.physical == pq.Int32 {
		for i, n := range v.integers {
			binary.LittleEndian.PutUint32(plain[4*i:], uint32(n))
		}
	} else {
		for i, n := range v.integers {
			binary.LittleEndian.PutUint64(plain[8*i:], uint64(n))
		}
	}
	v.decoded, v.data = plain, plain
	return nil
}

// takeLengths decodes a run into v.lengths, and returns their sum and what follows the run.
func (v *values) takeLengths(data []byte, most int) (sum int64, rest []byte, err error) {
	if rest, err = v.takeDeltas(data, most); err != nil {
		return 0, nil, err
	}
	v.unpacked = page.Resized(v.unpacked[:0], len(v.integers))
	v.lengths = v.unpacked
	for i, length := range v.integers {
		v.lengths[i] = int32(length)
		sum += int64(uint32(length)) // a negative length passes every limit
	}
	return sum, rest, nil
}

func (v *values) resetDeltaLengths(data []byte, count int) error {
	sum, rest, err := v.takeLengths(data, count)
	if err == nil && sum > int64(len(rest)) {
		return errShortPage
	}
	v.layout, v.data = lengthsApart, rest
	return err
}

// resetDeltaPrefixes expands values that each begin with part of the one before.
func (v *values) resetDeltaPrefixes(data []byte, count int) error {
	shared, data, err := v.takeLengths(data, count)
	if err != nil {
		return err
	}
	if shared > maxDeltaBytes {
		return errs.New(errs.Limit, "a delta-encoded page expands by more than %d bytes", maxDeltaBytes)
	}
	if data, err = v.takeDeltas(data, count); err != nil {
		return err
	}
	if len(v.integers) != len(v.lengths) {
		return errBadDeltas
	}
	out, previous := v.decoded[:0], 0
	for i, prefix := range v.lengths {
		suffix := int(int32(v.integers[i]))
		length := int(prefix) + suffix
		if int(prefix) > previous || suffix < 0 || suffix > len(data) || v.leaf.width > 0 && length != v.leaf.width {
			return errBadDeltas
		}
		out = append(out, out[len(out)-previous:][:prefix]...)
		out, data = append(out, data[:suffix]...), data[suffix:]
		v.lengths[i], previous = int32(length), length
	}
	if v.decoded, v.data = out, out; v.leaf.width == 0 {
		v.layout = lengthsApart
	}
	return nil
}
