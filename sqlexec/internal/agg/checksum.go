package agg

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/lakesql/lakesql/internal/page"
)

// checksumPrime is Trino's, as are the hashes of numbers, strings and dates.
const checksumPrime = 0x9E3779B185EBCA87

func bindChecksum(f *Function) bool {
	return f.returns(page.Of(page.Varbinary), func() Accumulator { return new(checksum) })
}

type checksumState struct {
	sum  uint64
	seen bool
}

type checksum struct{ states[checksumState] }

func (c *checksum) Add(groups []int32, args []*page.Block) error {
	for i, group := range groups {
		hash := uint64(1)
		if !args[0].IsNull(i) {
			hash = portableHash(args[0].At(i))
		}
		c.of[group] = checksumState{c.of[group].sum + hash*checksumPrime, true}
	}
	return nil
}

func (c *checksum) Merge(into []int32, other Accumulator, from []int32) error {
	for i, group := range into {
		mine, theirs := c.of[group], other.(*checksum).of[from[i]]
		c.of[group] = checksumState{mine.sum + theirs.sum, mine.seen || theirs.seen}
	}
	return nil
}

func (c *checksum) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		if !c.of[group].seen {
			out.AppendNull()
			continue
		}
		out.Data = binary.LittleEndian.AppendUint64(out.Data, c.of[group].sum)
		out.EndBytes()
	}
	return nil
}

func hashWord(v uint64) uint64 {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], v)
	return xxhash.Sum64(word[:])
}

// portableHash is the same in every process, and for equal values, of a flat block.
func portableHash(b *page.Block, i int) (hash uint64) {
	if b.IsNull(i) {
		return 0
	}
	switch b.Type.Storage() {
	case page.StoreBool:
		if b.Bools[i] {
			return hashWord(1)
		}
		return hashWord(0)
	case page.StoreInt:
		return hashWord(uint64(b.Ints[i]))
	case page.StoreFloat:
		return hashFloat(b.Floats[i], b.Type.Kind)
	case page.StoreWide:
		return hashWord(b.Wides[i].Lo) ^ 31*hashWord(uint64(b.Wides[i].Hi))
	case page.StoreStamp:
		return hashWord(uint64(b.Stamps[i].Micros)) + uint64(b.Stamps[i].Nanos)
	case page.StoreBytes:
		return xxhash.Sum64(b.Bytes(i))
	case page.StoreRow:
		for _, field := range b.Children {
			hash = 31*hash + portableHash(field, i)
		}
		return hash
	}
	for at, end := b.Span(i); at < end; at++ {
		if b.Type.Kind == page.Map { // in any order
			hash += hashWord(portableHash(b.Children[0], at) ^ 31*portableHash(b.Children[1], at))
		} else {
			hash = 31*hash + portableHash(b.Children[0], at)
		}
	}
	return hash
}

func hashFloat(v float64, kind page.Kind) uint64 {
	const nan = 0x7ff8 << 48
	switch {
	case v == 0:
		return hashWord(0)
	case math.IsNaN(v):
		return hashWord(nan)
	case kind == page.Real:
		return hashWord(uint64(int32(math.Float32bits(float32(v)))))
	}
	return hashWord(math.Float64bits(v))
}
