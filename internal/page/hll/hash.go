package hll

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/lakesql/lakesql/internal/page"
)

// What Trino's approx_set takes as the hashes of the two booleans.
const (
	hashTrue  = 0x004403b7fb05c44a
	hashFalse = 0xde0820a06c76c0a8
)

// Counts reports whether Add takes values of type t.
func Counts(t *page.Type) bool {
	return !t.IsNested() && t.Kind != page.JSON && t.Kind != page.Variant && t.Kind != page.Unknown
}

// Add gives s the rows of b that are not NULL. It hashes them as Trino does, or merged sketches
// would count a value twice.
func (s *Sketch) Add(b *page.Block) {
	for row := range b.Len {
		switch flat, i := b.At(row); {
		case flat.IsNull(i):
		case b.Type.Kind == page.Boolean && flat.Bools[i]:
			s.AddHash(hashTrue)
		case b.Type.Kind == page.Boolean:
			s.AddHash(hashFalse)
		case b.Type.Kind == page.TimestampTZ: // Trino reads Delta's instants as milliseconds
			s.AddHash(hashInt(page.FloorDiv(flat.Stamps[i].Micros, 1000)))
		default:
			s.AddHash(Hash(flat, i))
		}
	}
}

// Hash is the same for equal values of a flat block, in every process. For numbers, strings, dates,
// booleans and arrays of those, it is Trino's XXH64.
func Hash(b *page.Block, i int) (hash uint64) {
	if b.IsNull(i) {
		return 0
	}
	switch b.Type.Storage() {
	case page.StoreBool:
		if b.Bools[i] {
			return hashInt(1)
		}
		return hashInt(0)
	case page.StoreInt:
		return hashInt(b.Ints[i])
	case page.StoreFloat:
		return hashFloat(b.Floats[i], b.Type.Kind)
	case page.StoreWide:
		return hashInt(b.Wides[i].Hi) ^ hashInt(int64(b.Wides[i].Lo))
	case page.StoreStamp:
		return hashInt(b.Stamps[i].Micros ^ int64(b.Stamps[i].Nanos)<<53)
	case page.StoreBytes:
		return xxhash.Sum64(b.Bytes(i))
	case page.StoreRow:
		for _, field := range b.Children {
			hash = 31*hash + Hash(field, i)
		}
		return hash
	}
	for at, end := b.Span(i); at < end; at++ {
		if b.Type.Kind == page.Map { // in any order
			hash += hashInt(int64(31*Hash(b.Children[0], at) + Hash(b.Children[1], at)))
		} else {
			hash = 31*hash + Hash(b.Children[0], at)
		}
	}
	return hash
}

func hashInt(v int64) uint64 {
	var data [8]byte
	binary.LittleEndian.PutUint64(data[:], uint64(v))
	return xxhash.Sum64(data[:])
}

// hashFloat has one hash for both zeros, and one for every NaN: that of Java's own.
func hashFloat(v float64, kind page.Kind) uint64 {
	switch {
	case v == 0:
		return hashInt(0)
	case math.IsNaN(v):
		v = math.Float64frombits(0x7ff8 << 48)
	}
	if kind == page.Real {
		return hashInt(int64(int32(math.Float32bits(float32(v)))))
	}
	return hashInt(int64(math.Float64bits(v)))
}
