package agg

import (
	"math"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// The standard errors that approx_distinct accepts are Trino's.
const (
	defaultError = 0.023
	leastError   = 0.0040625
	mostError    = 0.26
)

func bindApproxDistinct(f *Function) bool {
	return f.coerce(1, page.Double) && f.returns(page.Of(page.BigInt), func() Accumulator { return new(distinctEstimate) })
}

// A sketch counts hashes exactly until they take as much room as HyperLogLog's registers.
type sketch struct {
	hashes    []uint64 // sorted
	registers []uint8
}

type distinctEstimate struct {
	states[sketch]
	width int // the bits of a hash that pick a register
	bytes int64
}

func (e *distinctEstimate) Add(groups []int32, args []*page.Block) error {
	if e.width == 0 && len(groups) > 0 {
		wanted := defaultError
		if len(args) > 1 {
			wanted = args[1].Value(0).Float()
		}
		if !(wanted >= leastError && wanted <= mostError) {
			return errs.New(errs.Invalid, "the standard error of approx_distinct must be in [%v, %v]", leastError, mostError)
		}
		e.width = int(math.Ceil(2 * math.Log2(1.04/wanted)))
	}
	for i, group := range groups {
		if b, at := args[0].At(i); !b.IsNull(at) {
			e.insert(&e.of[group], stableHash(b, at))
		}
	}
	return nil
}

// stableHash is the same in every process, unlike the fingerprint of a string.
func stableHash(b *page.Block, row int) uint64 {
	if b.Type.Storage() == page.StoreBytes {
		return xxhash.Sum64(b.Bytes(row))
	}
	return page.Mix(0, page.Mix(0, page.Fingerprint(b, row)))
}

func (e *distinctEstimate) insert(s *sketch, hash uint64) {
	if s.registers != nil {
		register := &s.registers[hash>>(64-e.width)]
		*register = max(*register, uint8(bits.LeadingZeros64(hash<<e.width|1))+1)
		return
	}
	if at, found := slices.BinarySearch(s.hashes, hash); !found {
		s.hashes = slices.Insert(s.hashes, at, hash)
		if e.bytes += 8; 8*len(s.hashes) > 1<<e.width {
			e.useRegisters(s)
		}
	}
}

func (e *distinctEstimate) useRegisters(s *sketch) {
	hashes := s.hashes
	*s = sketch{registers: make([]uint8, 1<<e.width)}
	e.bytes += int64(len(s.registers) - 8*len(hashes))
	for _, hash := range hashes {
		e.insert(s, hash)
	}
}

func (e *distinctEstimate) Merge(into []int32, other Accumulator, from []int32) error {
	o := other.(*distinctEstimate)
	e.width = max(e.width, o.width)
	for i, group := range into {
		s, more := &e.of[group], o.of[from[i]]
		for _, hash := range more.hashes {
			e.insert(s, hash)
		}
		if more.registers != nil && s.registers == nil {
			e.useRegisters(s)
		}
		for r, rank := range more.registers {
			s.registers[r] = max(s.registers[r], rank)
		}
	}
	return nil
}

func (e *distinctEstimate) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		out.AppendInt(e.of[group].estimate())
	}
	return nil
}

func (s *sketch) estimate() int64 {
	if s.registers == nil {
		return int64(len(s.hashes))
	}
	m, sum, empty := float64(len(s.registers)), 0.0, 0.0
	for _, rank := range s.registers {
		sum += math.Ldexp(1, -int(rank))
		empty += float64(oneIf(rank == 0))
	}
	estimate := 0.7213 / (1 + 1.079/m) * m * m / sum
	if estimate <= 2.5*m && empty > 0 {
		estimate = m * math.Log(m/empty)
	}
	return int64(math.Round(estimate))
}

func (e *distinctEstimate) Size() int64 { return e.states.Size() + e.bytes }
