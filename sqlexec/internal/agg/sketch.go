package agg

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/page/hll"
)

// The standard errors that approx_distinct accepts are Trino's.
const (
	defaultError = 0.023
	leastError   = 0.0040625
	mostError    = 0.26
)

const mostHashedEntries = 1 << 16

func bindApproxDistinct(f *Function) bool {
	return f.coerce(1, page.Double) && f.returns(page.Of(page.BigInt), func() Accumulator { return new(distinctEstimate) })
}

type distinctEstimate struct {
	states[hll.Sketch]
	empty *hll.Sketch // of the size asked for
	bytes int64

	in     input
	hashes []uint64

	dict        *page.Block
	asked       int // rows of dict, until there are enough to pay for entryHashes
	entryHashes []uint64
}

// hash returns that of each row of a block that is not constant.
func (e *distinctEstimate) hash(b *page.Block) []uint64 {
	if b.Dict != e.dict {
		e.dict, e.asked, e.entryHashes = b.Dict, 0, e.entryHashes[:0]
	}
	if e.asked += b.Len; b.Shape == page.Dictionary && len(e.entryHashes) == 0 && 8*e.asked >= b.Dict.Len && b.Dict.Len <= mostHashedEntries {
		for entry := range b.Dict.Len {
			e.entryHashes = append(e.entryHashes, hll.Hash(b.Dict, entry))
		}
	}
	e.hashes = page.Resized(e.hashes, b.Len)
	for row := range e.hashes {
		if len(e.entryHashes) > 0 {
			e.hashes[row] = e.entryHashes[b.IDs[row]]
		} else {
			e.hashes[row] = hll.Hash(b.At(row))
		}
	}
	return e.hashes
}

func (e *distinctEstimate) Add(groups []int32, args []*page.Block) error {
	if e.empty == nil && len(groups) > 0 {
		wanted := defaultError
		if len(args) > 1 {
			wanted = args[1].Value(0).Float()
		}
		if !(wanted >= leastError && wanted <= mostError) {
			return errs.New(errs.Invalid, "the standard error of approx_distinct must be in [%v, %v]", leastError, mostError)
		}
		e.empty = new(hll.New(wanted))
	}
	groups, b := e.in.present(groups, args[0])
	for i, hash := range e.hash(b) {
		if s := &e.of[groups[i]]; !s.AddIfDense(hash) {
			before := s.Size()
			if before == 0 {
				*s = *e.empty
			}
			s.AddHash(hash)
			e.bytes += s.Size() - before
		}
	}
	return nil
}

func (e *distinctEstimate) Merge(into []int32, other Accumulator, from []int32) error {
	for i, group := range into {
		s := &e.of[group]
		before := s.Size()
		s.Merge(&other.(*distinctEstimate).of[from[i]])
		e.bytes += s.Size() - before
	}
	return nil
}

func (e *distinctEstimate) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		out.AppendInt(int64(e.of[group].Count()))
	}
	return nil
}

func (e *distinctEstimate) Size() int64 { return e.states.Size() + e.bytes }
