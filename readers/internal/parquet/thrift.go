package parquet

import (
	"encoding/binary"
	"iter"
)

// The wire types of Thrift's compact protocol.
const (
	wireTrue = iota + 1
	wireFalse
	wireByte
	wireI16
	wireI32
	wireI64
	wireDouble
	wireBinary
	wireList
	wireSet
	wireMap
	wireStruct
	wireUUID
)

const maxThriftDepth = 32

// thrift reads the compact protocol from a slice. parquet-go's reader allocates whatever a list
// claims, recurses without limit and cannot tell an absent count from zero.
//
// After a fault, bad is set and every read yields zero. A value of an unexpected wire type is
// skipped and read as zero too, because writers have given one field id several meanings.
type thrift struct {
	data []byte
	at   int
	wire byte // of the value that comes next; 0 once it is consumed
	bad  bool
}

func newThrift(data []byte) thrift { return thrift{data: data, wire: wireStruct} }

func (t *thrift) fail() { t.bad, t.at = true, len(t.data) }

func (t *thrift) take(n uint64) []byte {
	if n > uint64(len(t.data)-t.at) {
		t.fail()
		return nil
	}
	t.at += int(n)
	return t.data[t.at-int(n) : t.at : t.at]
}

func (t *thrift) byte() byte {
	if t.at == len(t.data) {
		t.fail()
		return 0
	}
	t.at++
	return t.data[t.at-1]
}

func (t *thrift) uvarint() uint64 {
	v, n := binary.Uvarint(t.data[t.at:])
	if n <= 0 {
		t.fail()
		return 0
	}
	t.at += n
	return v
}

func (t *thrift) varint() int64 {
	v := t.uvarint()
	return int64(v>>1) ^ -int64(v&1)
}

// expect consumes the type of the next value if it lies between first and last.
func (t *thrift) expect(first, last byte) bool {
	if t.wire < first || t.wire > last {
		return false
	}
	t.wire = 0
	return true
}

func (t *thrift) int() int64 {
	switch {
	case t.expect(wireI16, wireI64):
		return t.varint()
	case t.expect(wireByte, wireByte):
		return int64(int8(t.byte()))
	}
	return 0
}

func (t *thrift) int32() int32 {
	v := t.int()
	if v != int64(int32(v)) {
		t.fail()
		return 0
	}
	return int32(v)
}

func (t *thrift) bool() bool {
	if t.expect(wireByte, wireByte) { // an element of a list
		return t.byte() == wireTrue
	}
	return t.expect(wireTrue, wireTrue)
}

// bytes returns part of t.data, which is not nil even if it is empty.
func (t *thrift) bytes() []byte {
	if !t.expect(wireBinary, wireBinary) {
		return nil
	}
	return t.take(t.uvarint())
}

// nextField moves from field id of a struct to the next, and returns false at the struct's end.
func (t *thrift) nextField(id int) (int, bool) {
	head := t.byte()
	if t.wire = head & 15; t.wire == 0 {
		return 0, false
	}
	if head>>4 == 0 {
		return int(t.varint()), true
	}
	return id + int(head>>4), true
}

// fields yields the ids of a struct's fields, and skips those that the loop does not read.
func (t *thrift) fields() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !t.expect(wireStruct, wireStruct) {
			return
		}
		for id, more := t.nextField(0); more && yield(id); id, more = t.nextField(id) {
			t.skip(0)
		}
	}
}

func (t *thrift) listHeader() (size int, wire byte) {
	head := t.byte()
	n := uint64(head >> 4)
	if n == 15 {
		n = t.uvarint()
	}
	if n > uint64(len(t.data)-t.at) || n > 0 && head&15 == 0 {
		t.fail()
		return 0, 0
	}
	return int(n), elementWire(head & 15)
}

// elementWire accounts for booleans, which take a byte in a collection and none in a struct.
func elementWire(wire byte) byte { return max(wire, wireByte) }

// list yields the positions of a list's elements, and skips those that the loop does not read.
func (t *thrift) list() iter.Seq[int] {
	return func(yield func(int) bool) {
		if !t.expect(wireList, wireSet) {
			return
		}
		size, wire := t.listHeader()
		for i := 0; i < size && !t.bad; i++ {
			if t.wire = wire; !yield(i) {
				return
			}
			t.skip(0)
		}
	}
}

// skip passes the next value, unless it has been consumed.
func (t *thrift) skip(depth int) {
	wire := t.wire
	switch t.wire = 0; {
	case wire <= wireFalse:
	case wire == wireByte:
		t.byte()
	case wire <= wireI64:
		t.uvarint()
	case wire == wireDouble:
		t.take(8)
	case wire == wireBinary:
		t.take(t.uvarint())
	case wire == wireUUID:
		t.take(16)
	case wire > wireUUID || depth > maxThriftDepth:
		t.fail()
	default:
		t.skipCollection(wire, depth+1)
	}
}

func (t *thrift) skipCollection(wire byte, depth int) {
	switch wire {
	case wireStruct:
		for _, more := t.nextField(0); more; _, more = t.nextField(0) {
			t.skip(depth)
		}
	case wireMap:
		size := t.uvarint()
		if size == 0 {
			return
		}
		for wires := t.byte(); size > 0 && !t.bad; size-- {
			for _, t.wire = range [...]byte{elementWire(wires >> 4), elementWire(wires & 15)} {
				t.skip(depth)
			}
		}
	default:
		for size, element := t.listHeader(); size > 0 && !t.bad; size-- {
			t.wire = element
			t.skip(depth)
		}
	}
}
