package hive

import (
	"encoding/binary"
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
)

// bucketHash returns Hive's hash of one bucketing column, and false for a type that we do not
// hash. Floats are among those: 0 equals -0 in a filter, yet the two may be in different buckets.
func bucketHash(version int, t *page.Type, v page.Value) (int32, bool) {
	width := 4
	switch t.Kind {
	case page.Boolean:
		if v.Bool() {
			return 1, true
		}
		return 0, true
	case page.TinyInt:
		return int32(v.Int()), true
	case page.Varchar:
		return textHash(version, t, v), true
	case page.SmallInt:
		width = 2
	case page.BigInt:
		width = 8
	case page.Integer, page.Date:
	default:
		return 0, false
	}
	switch {
	case v.IsNull():
		return 0, true
	case version == 2:
		return murmur(binary.BigEndian.AppendUint64(nil, uint64(v.Int()))[8-width:]), true
	case t.Kind == page.BigInt:
		return int32(v.Int() ^ v.Int()>>32), true
	}
	return int32(v.Int()), true
}

func textHash(version int, t *page.Type, v page.Value) (hash int32) {
	if v.IsNull() {
		return 0
	}
	if version == 2 {
		return murmur([]byte(v.Text()))
	}
	if t.Precision > 0 {
		hash = 1 // VARCHAR(n) starts from 1, STRING from 0
	}
	for _, c := range []byte(v.Text()) {
		hash = hash*31 + int32(int8(c))
	}
	return hash
}

// murmur is Hive's variant of 32-bit Murmur3. It sign-extends the last bytes, so a library's differs.
func murmur(data []byte) int32 {
	const seed = 104729
	scramble := func(k uint32) uint32 { return bits.RotateLeft32(k*0xcc9e2d51, 15) * 0x1b873593 }
	hash, length := uint32(seed), uint32(len(data))
	for ; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash^scramble(binary.LittleEndian.Uint32(data)), 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, c := range data {
		tail ^= uint32(int32(int8(c)) << (8 * i))
	}
	hash ^= scramble(tail) ^ length
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}
