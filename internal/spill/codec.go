package spill

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/lakesql/lakesql/internal/page"
)

// longValue is the size from which any repeat is worth a dictionary.
const longValue = 256

// A Codec turns blocks of at least one row into bytes, for one goroutine. The bytes are the columns as they
// lie in memory, so only this process can read them. Every part starts at a multiple of 8.
type Codec struct {
	flat        page.Block
	places      []int32 // by dictionary entry, its place among those in use plus one; all zero between calls
	used, coded []int32
}

// Encode appends b to data, whose length is a multiple of 8.
func (c *Codec) Encode(data []byte, b *page.Block) []byte {
	start := len(data)
	data = appendWord(data, 0)
	if b.Shape == page.Flat || b.Type.Storage() < page.StoreBytes || !c.compact(b) {
		data = appendFlat(appendWord(data, 0), c.flat.Flatten(b), 0, b.Len)
	} else {
		c.flat.Select(b.Dict, c.used)
		data = appendValues(appendWord(data, uint64(len(c.used))), c.coded)
		data = appendFlat(data, &c.flat, 0, c.flat.Len)
	}
	binary.NativeEndian.PutUint64(data[start:], uint64(len(data)-start))
	return data
}

// compact lists the entries of b's dictionary that are in use, and each row's place among them.
// It reports whether they are worth keeping as a dictionary.
func (c *Codec) compact(b *page.Block) bool {
	c.used, c.coded = c.used[:0], page.Resized(c.coded, b.Len)
	if b.Shape == page.Constant {
		c.used = append(c.used, 0)
		clear(c.coded)
		return true
	}
	if len(c.places) < b.Dict.Len {
		c.places = make([]int32, b.Dict.Len)
	}
	for i, id := range b.IDs {
		if c.places[id] == 0 {
			c.used = append(c.used, id)
			c.places[id] = int32(len(c.used))
		}
		c.coded[i] = c.places[id] - 1
	}
	for _, id := range c.used {
		c.places[id] = 0
	}
	return len(c.used) <= b.Len/2 || len(c.used) < b.Len && b.FlatBytes(0, b.Len) > int64(b.Len)*longValue
}

func appendWord(data []byte, word uint64) []byte { return binary.NativeEndian.AppendUint64(data, word) }

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

func padded(size int) int { return (size + 7) &^ 7 }

func appendValues[T any](data []byte, values []T) []byte {
	data = append(data, bytesOf(values)...)
	return page.Resized(data, padded(len(data)))
}

func appendFlat(data []byte, b *page.Block, from, to int) []byte {
	if b.Nulls != nil && slices.Contains(b.Nulls[from:to], true) {
		data = appendValues(appendWord(data, 1), b.Nulls[from:to])
	} else {
		data = appendWord(data, 0)
	}
	switch b.Type.Storage() {
	case page.StoreBool:
		return appendValues(data, b.Bools[from:to])
	case page.StoreInt:
		return appendInts(data, b.Ints[from:to])
	case page.StoreFloat:
		return appendValues(data, b.Floats[from:to])
	case page.StoreWide:
		return appendValues(data, b.Wides[from:to])
	case page.StoreStamp:
		return appendStamps(data, b.Stamps[from:to])
	case page.StoreBytes:
		return appendValues(appendValues(data, b.Offsets[from:to+1]), b.Data[b.Offsets[from]:b.Offsets[to]])
	case page.StoreList:
		data = appendValues(data, b.Offsets[from:to+1])
		from, to = int(b.Offsets[from]), int(b.Offsets[to])
	}
	for _, child := range b.Children[:len(b.Type.Fields)] {
		data = appendFlat(data, child, from, to)
	}
	return data
}

// appendInts writes the distances from the least value, in as few bytes as the greatest needs.
func appendInts(data []byte, values []int64) []byte {
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, v := range values {
		low, high = min(low, v), max(high, v)
	}
	span := uint64(high - low)
	data = appendWord(appendWord(data, uint64(low)), span)
	switch {
	case span <= math.MaxUint8:
		return appendDistances[uint8](data, values, low)
	case span <= math.MaxUint16:
		return appendDistances[uint16](data, values, low)
	case span <= math.MaxUint32:
		return appendDistances[uint32](data, values, low)
	}
	return appendValues(data, values)
}

// appendStamps writes the rest of each stamp only if they differ in more than their microseconds.
func appendStamps(data []byte, stamps []page.Stamp) []byte {
	if len(stamps) == 0 || slices.ContainsFunc(stamps, func(s page.Stamp) bool { return s.Nanos != stamps[0].Nanos || s.Zone != stamps[0].Zone }) {
		return appendValues(appendWord(data, 0), stamps)
	}
	data = appendValues(appendWord(data, 1), stamps[:1])
	had := len(data)
	data = page.Resized(data, had+8*len(stamps))
	rest := decoder(data[had:])
	micros := take[int64](&rest, len(stamps))
	for i := range stamps {
		micros[i] = stamps[i].Micros
	}
	return data
}

func (d *decoder) stamps(stamps []page.Stamp) {
	if d.word() == 0 {
		copy(stamps, take[page.Stamp](d, len(stamps)))
		return
	}
	like := take[page.Stamp](d, 1)[0]
	for i, micros := range take[int64](d, len(stamps)) {
		stamps[i] = page.Stamp{Micros: micros, Nanos: like.Nanos, Zone: like.Zone}
	}
}

type distance interface{ uint8 | uint16 | uint32 }

func appendDistances[T distance](data []byte, values []int64, low int64) []byte {
	had := len(data)
	data = page.Resized(data, had+padded(len(values)*int(unsafe.Sizeof(T(0)))))
	rest := decoder(data[had:])
	distances := take[T](&rest, len(values))
	for i, v := range values {
		distances[i] = T(v - low)
	}
	return data
}

// Skip returns what follows the block that data starts with.
func Skip(data []byte) []byte { return data[binary.NativeEndian.Uint64(data):] }

// Entries returns the size of the dictionary of the block that data starts with, or 0 if it is flat.
func Entries(data []byte) int { return int(binary.NativeEndian.Uint64(data[8:])) }

// Decode makes b, which may be the zero Block, the block that data starts with.
func Decode(b *page.Block, t *page.Type, rows int, data []byte) {
	d := decoder(data[8:])
	entries := int(d.word())
	if entries == 0 {
		d.flat(b, t, rows)
		return
	}
	// Anyone may keep a dictionary, so it is never reused.
	b.Type, b.Len, b.Shape, b.Nulls, b.Dict = t, rows, page.Dictionary, nil, new(page.Block)
	b.IDs = append(b.IDs[:0], take[int32](&d, rows)...)
	d.flat(b.Dict, t, entries)
}

// A decoder is the bytes that are still to be read.
type decoder []byte

func take[T any](d *decoder, n int) []T {
	if n == 0 {
		return nil
	}
	var value T
	size := padded(n * int(unsafe.Sizeof(value)))
	taken := (*d)[:size]
	*d = (*d)[size:]
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(taken))), n)
}

func (d *decoder) word() uint64 { return take[uint64](d, 1)[0] }

func (d *decoder) flat(b *page.Block, t *page.Type, rows int) {
	if b.Resize(t, rows); d.word() != 0 {
		copy(b.MakeNulls(), take[bool](d, rows))
	}
	switch t.Storage() {
	case page.StoreBool:
		copy(b.Bools, take[bool](d, rows))
	case page.StoreInt:
		d.ints(b.Ints)
	case page.StoreFloat:
		copy(b.Floats, take[float64](d, rows))
	case page.StoreWide:
		copy(b.Wides, take[page.Int128](d, rows))
	case page.StoreStamp:
		d.stamps(b.Stamps)
	case page.StoreBytes:
		b.Data = append(b.Data, take[byte](d, d.offsets(b))...)
	case page.StoreList:
		rows = d.offsets(b)
	}
	for i, child := range b.Children {
		d.flat(child, t.Fields[i].Type, rows)
	}
}

// offsets fills those of b, from 0, and returns the last.
func (d *decoder) offsets(b *page.Block) int {
	stored := take[int32](d, len(b.Offsets))
	for i, offset := range stored {
		b.Offsets[i] = offset - stored[0]
	}
	return int(b.Offsets[b.Len])
}

func (d *decoder) ints(values []int64) {
	switch low, span := int64(d.word()), d.word(); {
	case span <= math.MaxUint8:
		addDistances(values, take[uint8](d, len(values)), low)
	case span <= math.MaxUint16:
		addDistances(values, take[uint16](d, len(values)), low)
	case span <= math.MaxUint32:
		addDistances(values, take[uint32](d, len(values)), low)
	default:
		copy(values, take[int64](d, len(values)))
	}
}

func addDistances[T distance](values []int64, distances []T, low int64) {
	for i, v := range distances[:len(values)] {
		values[i] = low + int64(v)
	}
}
