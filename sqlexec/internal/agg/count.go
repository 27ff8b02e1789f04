package agg

import "github.com/lakesql/lakesql/internal/page"

func bindCount(f *Function) bool {
	return f.returns(page.Of(page.BigInt), func() Accumulator { return new(counter) })
}

func bindCountIf(f *Function) bool {
	return f.coerce(0, page.Boolean) && f.returns(page.Of(page.BigInt), func() Accumulator { return &counter{onlyTrue: true} })
}

type counter struct {
	states[int64]
	onlyTrue bool
	in       input
}

func (c *counter) Add(groups []int32, args []*page.Block) error {
	counts := c.of
	switch {
	case c.onlyTrue:
		groups, b := c.in.flat(groups, args[0])
		for i, v := range b.Bools {
			counts[groups[i]] += oneIf(v)
		}
	case len(args) > 0 && args[0].MayHaveNulls():
		for i, null := range args[0].NullFlags(&c.in.flags) {
			counts[groups[i]] += oneIf(!null)
		}
	case len(counts) == 1:
		counts[0] += int64(len(groups))
	default:
		for _, group := range groups {
			counts[group]++
		}
	}
	return nil
}

func oneIf(v bool) int64 {
	if v {
		return 1
	}
	return 0
}

func (c *counter) Merge(into []int32, other Accumulator, from []int32) error {
	counts := other.(*counter).of
	for i, group := range into {
		c.of[group] += counts[from[i]]
	}
	return nil
}

func (c *counter) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		out.AppendInt(c.of[group])
	}
	return nil
}
