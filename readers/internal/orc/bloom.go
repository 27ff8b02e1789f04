package orc

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
)

const mostHashFunctions = 64

// A bloomFilter tells which values one row group certainly lacks.
type bloomFilter struct {
	hashes int32
	bitset []byte
}

func bloomFilterOf(message *proto.BloomFilter) (bloomFilter, bool) {
	f := bloomFilter{hashes: int32(min(message.GetNumHashFunctions(), mostHashFunctions)), bitset: message.Utf8Bitset}
	for _, word := range message.Bitset {
		f.bitset = binary.LittleEndian.AppendUint64(f.bitset, word)
	}
	return f, len(f.bitset) > 0 && len(f.bitset)%8 == 0
}

func (f bloomFilter) mayContain(v page.Value) bool {
	switch v.Storage() {
	case page.StoreInt:
		return f.hasHash(hashLong(v.Int()))
	case page.StoreFloat:
		// Zero and NaN each have several spellings.
		return v.Float() == 0 || v.IsNaN() || f.hasHash(hashLong(int64(math.Float64bits(v.Float()))))
	default:
		return f.hasHash(hashBytes([]byte(v.Text())))
	}
}

func (f bloomFilter) hasHash(hash uint64) bool {
	for i := int32(1); i <= f.hashes; i++ {
		combined := int32(hash) + i*int32(hash>>32)
		if bit := int(combined^combined>>31) % (8 * len(f.bitset)); f.bitset[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}

// hashLong is Thomas Wang's integer hash, with the signed shifts that ORC gives it.
func hashLong(key int64) uint64 {
	key = ^key + key<<21
	key = (key ^ key>>24) * 265
	key = (key ^ key>>14) * 21
	key ^= key >> 28
	return uint64(key + key<<31)
}

// hashBytes is ORC's own 64-bit variant of Murmur3, which no library has.
func hashBytes(data []byte) uint64 {
	const seed = 104729
	scramble := func(word uint64) uint64 { return bits.RotateLeft64(word*0x87c37b91114253d5, 31) * 0x4cf5ad432745937f }
	hash, rest := uint64(seed), data
	for ; len(rest) >= 8; rest = rest[8:] {
		hash = bits.RotateLeft64(hash^scramble(binary.LittleEndian.Uint64(rest)), 27)*5 + 0x52dce729
	}
	var tail [8]byte
	copy(tail[:], rest)
	hash ^= scramble(binary.LittleEndian.Uint64(tail[:])) ^ uint64(len(data))
	hash = (hash ^ hash>>33) * 0xff51afd7ed558ccd
	hash = (hash ^ hash>>33) * 0xc4ceb9fe1a85ec53
	return hash ^ hash>>33
}
