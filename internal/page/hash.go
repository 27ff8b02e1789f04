package page

import (
	"hash/maphash"
	"math"
	"math/bits"
)

var hashSeed = maphash.MakeSeed()

const nullHash = 0x6a09e667f3bcc909

// Mix folds v into the hash h.
func Mix(h, v uint64) uint64 {
	hi, lo := bits.Mul64(bits.RotateLeft64(h, 29)^v^0xbb67ae8584caa73b, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// Hash folds each row of b into its entry of hashes, which start at zero for the first column.
// Rows that Compare as equal hash alike in every shape, but only within one process.
func Hash(b *Block, hashes []uint64) {
	hashes = hashes[:b.Len]
	switch flat, storage := b.Shape == Flat, b.Type.Storage(); {
	case flat && storage == StoreInt && b.Nulls == nil:
		for i, v := range b.Ints {
			hashes[i] = Mix(hashes[i], uint64(v))
		}
	case flat && storage == StoreInt:
		for i, v := range b.Ints {
			if b.Nulls[i] {
				v = nullHash
			}
			hashes[i] = Mix(hashes[i], uint64(v))
		}
	case flat && storage == StoreBytes && b.Nulls == nil:
		for i, h := range hashes {
			hashes[i] = Mix(h, maphash.Bytes(hashSeed, b.Bytes(i)))
		}
	default:
		for i, h := range hashes {
			hashes[i] = Mix(h, Fingerprint(b, i))
		}
	}
}

// Fingerprint returns the 64 bits that Hash mixes in for row i.
func Fingerprint(b *Block, i int) (h uint64) {
	if b, i = b.At(i); b.Nulls != nil && b.Nulls[i] {
		return nullHash
	}
	switch b.Type.Storage() {
	case StoreBool:
		return uint64(compareBools(b.Bools[i], false))
	case StoreInt:
		return uint64(b.Ints[i])
	case StoreFloat:
		return FloatBits(b.Floats[i])
	case StoreWide:
		return Mix(uint64(b.Wides[i].Hi), b.Wides[i].Lo)
	case StoreStamp:
		return uint64(b.Stamps[i].Micros*1000 + int64(b.Stamps[i].Nanos))
	case StoreBytes:
		return maphash.Bytes(hashSeed, b.Bytes(i))
	case StoreList:
		for k, end := b.Span(i); k < end; k++ {
			if item := Fingerprint(b.Children[0], k); b.Type.Kind == Map {
				h += Mix(item, Fingerprint(b.Children[1], k)) // in any order
			} else {
				h = Mix(h, item)
			}
		}
	case StoreRow:
		for _, child := range b.Children {
			h = Mix(h, Fingerprint(child, i))
		}
	}
	return h
}

// FloatBits returns the bits of v, with one spelling for zero and one for NaN.
func FloatBits(v float64) uint64 {
	switch {
	case v == 0:
		return 0
	case math.IsNaN(v):
		return math.Float64bits(math.NaN())
	}
	return math.Float64bits(v)
}
