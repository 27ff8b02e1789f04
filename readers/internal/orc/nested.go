package orc

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func (c *column) readChildren(dst *page.Block, n int, absent []bool) {
	for i, child := range c.children {
		if child == nil {
			dst.Children[i].FillNulls(c.typ.Fields[i].Type, n)
		} else {
			child.read(dst.Children[i], n, absent)
		}
	}
}

func (c *column) skipChildren(n int64) {
	for _, child := range c.children {
		if child != nil {
			child.skip(n)
		}
	}
}

type structs struct{ *column }

func (v structs) read(dst *page.Block, _ int) { v.readChildren(dst, dst.Len, dst.Nulls) }

func (v structs) skip(count int64) { v.skipChildren(count) }

// lists also reads maps, which differ only in having two children.
type lists struct {
	*column
	lengths *intReader
}

func (v *lists) read(dst *page.Block, count int) {
	items := v.readOffsets(dst, v.lengths, count, maxBatchValues, "values")
	// Runs make a length cheap to store, so the values are counted before any room is made for them.
	if v.stripe.nestedValues += int64(items) * int64(v.itemCells()); v.stripe.nestedValues > maxBatchValues {
		v.stripe.fail(errs.New(errs.Limit, "one batch of ORC column %d holds more than %d values", v.id, maxBatchValues))
		return
	}
	v.readChildren(dst, items, nil)
	if v.typ.Kind == page.Map && v.stripe.err == nil && v.children[0] != nil && dst.Children[0].Nulls != nil {
		dropNullKeys(dst)
	}
}

// dropNullKeys does as Trino does with the entries that Hive allows and SQL does not.
func dropNullKeys(maps *page.Block) {
	var kept []int32
	from := maps.Offsets[0]
	for row, to := range maps.Offsets[1:] {
		for ; from < to; from++ {
			if !maps.Children[0].Nulls[from] {
				kept = append(kept, from)
			}
		}
		maps.Offsets[row+1] = int32(len(kept))
	}
	for i, child := range maps.Children {
		maps.Children[i] = new(page.Block)
		maps.Children[i].Select(child, kept)
	}
}

func (v *lists) skip(count int64) { v.skipChildren(v.skipLengths(v.lengths, count)) }

// unions reads a union as Trino does: as row(tag, field0, field1, …), with one field set.
type unions struct {
	*column
	tags   *byteReader
	absent []bool
}

func (v *unions) read(dst *page.Block, count int) {
	tags := dst.Children[0]
	tags.Resize(tags.Type, dst.Len)
	v.tags.read(tags.Ints[:count])
	v.checkTags(tags.Ints[:count])
	if dst.Nulls != nil {
		spread(tags.Ints, dst.Nulls, count)
		copy(tags.MakeNulls(), dst.Nulls)
	}
	v.absent = page.Resized(v.absent, dst.Len)
	for branch, child := range v.children {
		for i, tag := range tags.Ints {
			v.absent[i] = tag != int64(branch) || tags.IsNull(i)
		}
		child.read(dst.Children[branch+1], dst.Len, v.absent)
	}
}

func (v *unions) checkTags(tags []int64) {
	for _, tag := range tags {
		if uint64(tag) >= uint64(len(v.children)) {
			v.tags.in.fail(errs.Corruptf("the union has no branch %d", tag))
			return
		}
	}
}

func (v *unions) skip(count int64) {
	var counts [256]int64
	for count > 0 && v.stripe.err == nil {
		for _, tag := range v.tags.next(int(min(count, longestByteRun))) {
			counts[tag]++
			count--
		}
	}
	for branch, child := range v.children {
		child.skip(counts[branch])
	}
}
