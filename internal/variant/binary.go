package variant

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// The basic types, in the two low bits of a value's first byte.
const (
	basicPrimitive = iota
	basicShortString
	basicObject
	basicArray
)

// The primitive types, in the other six.
const (
	typeNull = iota
	typeTrue
	typeFalse
	typeInt8
	typeInt16
	typeInt32
	typeInt64
	typeDouble
	typeDecimal4
	typeDecimal8
	typeDecimal16
	typeDate
	typeTimestampTZ
	typeTimestamp
	typeFloat
	typeBinary
	typeString
	typeTime
	typeTimestampTZNanos
	typeTimestampNanos
	typeUUID
)

// primitiveSizes gives the bytes after the header; for binary and strings, those of the length.
var primitiveSizes = [...]int{
	typeInt8: 1, typeInt16: 2, typeInt32: 4, typeInt64: 8, typeDouble: 8,
	typeDecimal4: 5, typeDecimal8: 9, typeDecimal16: 17,
	typeDate: 4, typeTimestampTZ: 8, typeTimestamp: 8, typeFloat: 4, typeBinary: 4, typeString: 4,
	typeTime: 8, typeTimestampTZNanos: 8, typeTimestampNanos: 8, typeUUID: 16,
}

var errTruncated = errs.Corruptf("variant value points outside its bytes")

// A table is a run of unsigned little-endian integers of one width.
type table struct {
	data  []byte
	width int
}

func (t table) at(i int) int {
	n := 0
	for k, b := range t.data[i*t.width : (i+1)*t.width] {
		n |= int(b) << (8 * k)
	}
	return n
}

// cutTable splits count integers off the front of data.
func cutTable(data []byte, count, width int) (table, []byte, error) {
	if count < 0 || count > len(data)/width {
		return table{}, nil, errTruncated
	}
	return table{data[:count*width], width}, data[count*width:], nil
}

// A dictionary holds the keys of one variant's objects.
type dictionary struct {
	size    int
	offsets table
	text    []byte
}

func parseDictionary(metadata []byte) (d dictionary, err error) {
	if len(metadata) == 0 {
		return d, errs.Corruptf("variant has no metadata")
	}
	if version := metadata[0] & 15; version != 1 {
		return d, errs.Unsupportedf("variant encoding version %d", version)
	}
	width := int(metadata[0]>>6) + 1
	size, rest, err := cutTable(metadata[1:], 1, width)
	if err != nil {
		return d, err
	}
	if d.size = size.at(0); d.size > 0 {
		d.offsets, d.text, err = cutTable(rest, d.size+1, width)
	}
	return d, err
}

func (d *dictionary) key(id int) ([]byte, error) {
	if id >= d.size {
		return nil, errs.Corruptf("variant key %d is not among its %d keys", id, d.size)
	}
	from, to := d.offsets.at(id), d.offsets.at(id+1)
	if from > to || to > len(d.text) {
		return nil, errTruncated
	}
	return d.text[from:to], nil
}

// A container is the header of an object or an array.
type container struct {
	size         int
	ids, offsets table
	values       []byte
}

func parseContainer(value []byte) (c container, err error) {
	header, isObject := int(value[0]>>2), value[0]&3 == basicObject
	countWidth := 1
	if isObject && header&16 != 0 || !isObject && header&4 != 0 {
		countWidth = 4
	}
	count, rest, err := cutTable(value[1:], 1, countWidth)
	if err != nil {
		return c, err
	}
	if c.size = count.at(0); isObject {
		if c.ids, rest, err = cutTable(rest, c.size, header>>2&3+1); err != nil {
			return c, err
		}
	}
	c.offsets, c.values, err = cutTable(rest, c.size+1, header&3+1)
	return c, err
}

// item returns the bytes from the start of item i, or nothing if its offset is false.
func (c *container) item(i int) []byte {
	return c.values[min(c.offsets.at(i), len(c.values)):]
}

// binary writes one encoded value.
func (w *writer) binary(value []byte, depth int) error {
	if len(value) == 0 {
		return errTruncated
	}
	if err := w.checkLimits(depth); err != nil {
		return err
	}
	header := int(value[0] >> 2)
	switch value[0] & 3 {
	case basicPrimitive:
		return w.primitive(header, value[1:])
	case basicShortString:
		if header >= len(value) {
			return errTruncated
		}
		w.quote(value[1 : 1+header])
		return nil
	}
	c, err := parseContainer(value)
	if err != nil {
		return err
	}
	isObject, brackets := value[0]&3 == basicObject, "[]"
	if isObject {
		brackets = "{}"
	}
	w.out = append(w.out, brackets[0])
	for i := range c.size {
		w.separate()
		if isObject {
			key, err := w.keys.key(c.ids.at(i))
			if err != nil {
				return err
			}
			w.key(key)
		}
		if err := w.binary(c.item(i), depth+1); err != nil {
			return err
		}
	}
	w.out = append(w.out, brackets[1])
	return nil
}

func (w *writer) primitive(kind int, data []byte) error {
	if kind >= len(primitiveSizes) {
		return errs.Unsupportedf("variant primitive type %d", kind)
	}
	size := primitiveSizes[kind]
	if len(data) < size {
		return errTruncated
	}
	data, rest := data[:size], data[size:]
	switch kind {
	case typeNull:
		w.out = append(w.out, "null"...)
	case typeTrue, typeFalse:
		w.out = strconv.AppendBool(w.out, kind == typeTrue)
	case typeInt8, typeInt16, typeInt32, typeInt64:
		w.out = strconv.AppendInt(w.out, signed(data), 10)
	case typeDouble:
		w.float(math.Float64frombits(binary.LittleEndian.Uint64(data)), 64)
	case typeFloat:
		w.float(float64(math.Float32frombits(binary.LittleEndian.Uint32(data))), 32)
	case typeDecimal4, typeDecimal8, typeDecimal16:
		if data[0] > page.MaxDecimal {
			return errs.Corruptf("variant decimal has scale %d", data[0])
		}
		var digits [16]byte
		n := copy(digits[:], data[1:])
		slices.Reverse(digits[:n])
		unscaled, _ := page.Int128FromBytes(digits[:n])
		w.decimal(unscaled, int(data[0]))
	case typeDate:
		w.date(signed(data))
	case typeTime:
		w.time(signed(data) * 1000)
	case typeTimestamp, typeTimestampTZ:
		w.stamp(page.Stamp{Micros: signed(data)}, kind == typeTimestampTZ)
	case typeTimestampNanos, typeTimestampTZNanos:
		w.stamp(page.StampFromNanos(signed(data)), kind == typeTimestampTZNanos)
	case typeUUID:
		w.out = append(page.AppendUUID(append(w.out, '"'), data), '"')
	default:
		length := binary.LittleEndian.Uint32(data)
		if uint64(length) > uint64(len(rest)) {
			return errTruncated
		}
		if kind == typeString {
			w.quote(rest[:length])
		} else {
			w.out = append(base64.StdEncoding.AppendEncode(append(w.out, '"'), rest[:length]), '"')
		}
	}
	return nil
}

// signed reads a little-endian integer of up to eight bytes.
func signed(data []byte) int64 {
	var wide [8]byte
	copy(wide[8-len(data):], data)
	return int64(binary.LittleEndian.Uint64(wide[:])) >> (64 - 8*len(data))
}
