package agg

import (
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/page/hll"
)

// checksumPrime is Trino's.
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
			hash = hll.Hash(args[0].At(i))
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
