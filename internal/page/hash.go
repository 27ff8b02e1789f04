package page

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
)

var (
	hashSeed   = maphash.MakeSeed()
	shortSeeds = [2]uint64{maphash.String(hashSeed, "low"), maphash.String(hashSeed, "high")}
)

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
	case flat && storage == StoreStamp && b.Nulls == nil:
		for i, v := range b.Stamps {
			hashes[i] = Mix(hashes[i], v.fingerprint())
		}
	case storage == StoreBytes && b.Shape != Constant:
		hashTexts(b, hashes)
	default:
		for i, h := range hashes {
			hashes[i] = Mix(h, Fingerprint(b, i))
		}
	}
}

func hashTexts(b *Block, hashes []uint64) {
	values := b
	if b.Shape == Dictionary {
		values = b.Dict
	}
	ids, nulls, offsets, data := b.IDs, values.Nulls, values.Offsets, values.Data
	for i, h := range hashes {
		at := i
		if values != b {
			at = int(ids[i])
		}
		switch from, to := int(offsets[at]), int(offsets[at+1]); {
		case nulls != nil && nulls[at]:
			hashes[i] = Mix(h, nullHash)
		case to-from < 16 && from+16 <= len(data):
			hashes[i] = Mix(h, hashShort((*[16]byte)(data[from:from+16]), to-from))
		default:
			hashes[i] = Mix(h, hashText(data[from:to]))
		}
	}
}

func hashText(text []byte) uint64 {
	var padded [16]byte
	if len(text) >= len(padded) {
		return maphash.Bytes(hashSeed, text)
	}
	return hashShort(&padded, copy(padded[:], text))
}

// hashShort hashes the first n bytes, without the branches on n that would often be mispredicted.
func hashShort(text *[16]byte, n int) uint64 {
	mask := &ShortMasks[n&15]
	hi, lo := bits.Mul64(binary.LittleEndian.Uint64(text[:])&mask[0]^shortSeeds[0], binary.LittleEndian.Uint64(text[8:])&mask[1]^shortSeeds[1])
	return hi ^ lo + uint64(n)
}

// ShortMasks keep the first n of 16 bytes that were read as two little-endian words.
var ShortMasks = func() (masks [16][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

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
		return b.Stamps[i].fingerprint()
	case StoreBytes:
		return hashText(b.Bytes(i))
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

func (s Stamp) fingerprint() uint64 { return uint64(s.Micros*1000 + int64(s.Nanos)) }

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
