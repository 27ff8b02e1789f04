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

func bindApproxDistinct(f *Function) bool {
	return f.coerce(1, page.Double) && f.returns(page.Of(page.BigInt), func() Accumulator { return new(distinctEstimate) })
}

type distinctEstimate struct {
	states[hll.Sketch]
	empty *hll.Sketch // of the size asked for
	bytes int64

	dict   *page.Block
	hashes []uint64 // of the entries of dict that have been met
}

const mostRemembered = 1 << 16

func (e *distinctEstimate) hash(b *page.Block, at int) uint64 {
	if b != e.dict {
		return hll.Hash(b, at)
	}
	if e.hashes[at] == 0 {
		e.hashes[at] = hll.Hash(b, at)
	}
	return e.hashes[at]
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
	if dict := args[0].Dict; dict != nil && dict != e.dict && dict.Type.Storage() >= page.StoreBytes && dict.Len <= mostRemembered {
		e.dict, e.hashes = dict, page.Resized(e.hashes[:0], dict.Len)
		clear(e.hashes)
	}
	for i, group := range groups {
		if b, at := args[0].At(i); !b.IsNull(at) {
			s := &e.of[group]
			before := s.Size()
			if before == 0 {
				*s = *e.empty
			}
			s.AddHash(e.hash(b, at))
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
