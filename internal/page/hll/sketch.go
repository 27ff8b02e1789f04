// Package hll counts distinct values with HyperLogLog sketches that Trino can read and merge.
package hll

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

const (
	storedBits = 12 // what Trino's approx_set uses
	prefixBits = 26 // of the hash, kept by a sparse entry
	zerosBits  = 32 - prefixBits
	zerosMask  = 1<<zerosBits - 1
)

// A Sketch estimates how many distinct values it was given. The zero Sketch is empty, and has the
// size in which Trino stores them. Sketches of different sizes do not merge.
type Sketch struct {
	// Each sparse entry is a hash's prefix, then the count of the zeros that follow it. They are
	// sorted, with one entry for a prefix.
	sparse []uint32
	dense  []uint8 // by bucket, one more than the longest run of zeros; nil while sparse
	width  int     // the bits of a hash that pick a bucket, or 0 for storedBits
}

// New returns an empty sketch with at most the given standard error, which is from 0.004 to 0.26.
func New(standardError float64) Sketch {
	return Sketch{width: int(math.Ceil(2 * math.Log2(1.04/standardError)))}
}

func (s *Sketch) indexBits() int { return cmp.Or(s.width, storedBits) }

// Size returns the bytes that s holds.
func (s *Sketch) Size() int64 { return int64(4*cap(s.sparse) + len(s.dense)) }

// AddIfDense is AddHash for a sketch that has reached its full size, and else reports false.
func (s *Sketch) AddIfDense(hash uint64) bool {
	if s.dense == nil {
		return false
	}
	bucket, rest := bits.Mul64(hash, uint64(len(s.dense)))
	s.dense[bucket] = max(s.dense[bucket], uint8(bits.LeadingZeros64(rest|uint64(len(s.dense)/2))+1))
	return true
}

// AddHash gives s a value by its Hash.
func (s *Sketch) AddHash(hash uint64) {
	zeros := bits.LeadingZeros64(hash<<prefixBits | 1<<(prefixBits-1))
	s.addEntry(uint32(hash>>32)&^zerosMask | uint32(zeros))
}

func (s *Sketch) addEntry(entry uint32) {
	indexBits := s.indexBits()
	if s.dense != nil {
		zeros := bits.LeadingZeros32(entry << indexBits)
		if zeros >= prefixBits-indexBits {
			zeros = prefixBits - indexBits + int(entry&zerosMask)
		}
		bucket := entry >> (32 - indexBits)
		s.dense[bucket] = max(s.dense[bucket], uint8(zeros+1))
		return
	}
	i, found := slices.BinarySearchFunc(s.sparse, entry, func(a, b uint32) int { return cmp.Compare(a>>zerosBits, b>>zerosBits) })
	if found {
		s.sparse[i] = max(s.sparse[i], entry)
	} else if s.sparse = slices.Insert(s.sparse, i, entry); 8*len(s.sparse) > 1<<indexBits {
		s.makeDense()
	}
}

func (s *Sketch) makeDense() {
	if s.dense == nil {
		entries := s.sparse
		*s = Sketch{dense: make([]uint8, 1<<s.indexBits()), width: s.width}
		for _, entry := range entries {
			s.addEntry(entry)
		}
	}
}

// Merge adds to s every value that other was given.
func (s *Sketch) Merge(other *Sketch) {
	s.width = cmp.Or(s.width, other.width)
	for _, entry := range other.sparse {
		s.addEntry(entry)
	}
	if other.dense != nil {
		s.makeDense()
		for bucket, rank := range other.dense {
			s.dense[bucket] = max(s.dense[bucket], rank)
		}
	}
}

// Count returns the estimate.
func (s *Sketch) Count() float64 {
	if s.dense == nil {
		return linearCount(1<<prefixBits-float64(len(s.sparse)), 1<<prefixBits)
	}
	var empty, sum float64
	buckets := float64(len(s.dense))
	for _, rank := range s.dense {
		if rank == 0 {
			empty++
		} else {
			sum += math.Ldexp(1, -int(rank))
		}
	}
	if empty > 0.4*buckets {
		return linearCount(empty, buckets)
	}
	// Ertl's weight for the empty buckets removes the bias that Trino corrects from a table.
	weight := empty / buckets
	for x, factor := weight*weight, 1.0; x > 0; x, factor = x*x, factor*2 {
		weight += x * factor
	}
	alpha := 0.7213 / (1 + 1.079/buckets)
	return math.Round(alpha * buckets * buckets / (sum + weight*buckets))
}

func linearCount(empty, total float64) float64 {
	return math.Round(total * math.Log(total/empty))
}
