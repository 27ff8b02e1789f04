package parquet

import (
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/variant"
)

var errBadLevels = errs.Corruptf("its repetition and definition levels contradict each other")

// A part builds the blocks of one node from the leaves that are read below it.
type part struct {
	*node
	children []*part
	guide    *column    // a leaf at or below the node, whose levels tell its shape; nil if none is read
	first    page.Block // the stored value of a node that has one
}

// begin points the leaves at their places in dst, which has just been reset.
func (p *part) begin(dst *page.Block) {
	if p.guide == nil {
		return
	}
	if p.stored != nil {
		dst = &p.first
		dst.Reset(p.stored)
	}
	if p.leaf != nil {
		p.guide.begin(dst)
	}
	for i, child := range p.children {
		child.begin(dst.Children[i])
	}
}

// finish completes dst, which must come to n values, after the leaves have read a batch.
func (p *part) finish(dst *page.Block, n int) error {
	switch {
	case p.guide == nil:
		fillWithNulls(dst, n)
		return nil
	case p.stored == nil:
		return p.finishStored(dst, n)
	}
	if err := p.finishStored(&p.first, n); err != nil {
		return err
	}
	if p.leaf != nil {
		splitIntervals(dst, &p.first)
		return nil
	}
	return variant.Decode(dst, p.Type, &p.first)
}

func (p *part) finishStored(dst *page.Block, n int) (err error) {
	inner := n
	switch {
	case p.leaf != nil:
		err = p.guide.finish()
	case dst.Type.Kind == page.Row:
		p.guide.markNulls(dst, p.levels)
	default:
		p.guide.markNulls(dst, p.levels)
		inner, err = p.guide.cutLists(dst, p.levels)
	}
	if err == nil && dst.Len != n {
		return errBadLevels
	}
	for i := 0; i < len(p.children) && err == nil; i++ {
		err = p.children[i].finish(dst.Children[i], inner)
	}
	if err == nil && dst.Type.Kind == page.Map && p.children[0].guide != nil && dst.Children[0].Nulls != nil {
		return errs.Corruptf("a map has a NULL key")
	}
	return err
}

func fillWithNulls(dst *page.Block, n int) {
	dst.Resize(dst.Type, n)
	clear(dst.Offsets)
	if n > 0 {
		fill(dst.MakeNulls(), true)
	}
	if dst.Type.Kind == page.Row {
		for _, child := range dst.Children {
			fillWithNulls(child, n)
		}
	}
}

// markNulls sets Len and Nulls of dst to those of the field with the given levels.
func (b *batch) markNulls(dst *page.Block, at levels) {
	if dst.Len = b.entries; len(b.defs) == 0 && len(b.reps) == 0 {
		return
	}
	nulls, n := dst.MakeNulls(), 0
	if len(b.reps) == 0 {
		for i, def := range b.defs {
			nulls[i] = def < at.defined
		}
		n = len(b.defs)
	}
	for i, rep := range b.reps {
		if def := b.defs[i]; rep <= at.repeat && def >= at.exists {
			nulls[n] = def < at.defined
			n++
		}
	}
	if dst.Len, dst.Nulls = n, nulls[:n]; !slices.Contains(dst.Nulls, true) {
		dst.Nulls = nil
	}
}

// cutLists sets the Offsets of a list or map with the given levels, and counts its elements.
func (b *batch) cutLists(dst *page.Block, at levels) (int, error) {
	offsets, elements, open := dst.Offsets[:0], int32(0), false
	for i, rep := range b.reps {
		switch def := b.defs[i]; {
		case rep <= at.repeat:
			if def >= at.exists {
				offsets = append(offsets, elements)
			}
			if open = def > at.defined; open {
				elements++
			}
		case !open || def <= at.defined:
			return 0, errBadLevels
		case rep == at.repeat+1:
			elements++
		}
	}
	dst.Offsets = append(offsets, elements)
	return int(elements), nil
}

// spreadValues moves the values of dst, which are packed at its start, to the rows that are not NULL.
func spreadValues(dst *page.Block) {
	switch dst.Type.Storage() {
	case page.StoreBool:
		dst.Bools = spread(dst.Bools, dst.Nulls, false)
	case page.StoreInt:
		dst.Ints = spread(dst.Ints, dst.Nulls, 0)
	case page.StoreFloat:
		dst.Floats = spread(dst.Floats, dst.Nulls, 0)
	case page.StoreWide:
		dst.Wides = spread(dst.Wides, dst.Nulls, page.Int128{})
	case page.StoreStamp:
		dst.Stamps = spread(dst.Stamps, dst.Nulls, page.Stamp{})
	default:
		from, nulls := len(dst.Offsets)-1, unsafecast.Slice[uint8](dst.Nulls)
		offsets := page.Resized(dst.Offsets, dst.Len+1)
		for to := dst.Len; to > from; to-- {
			offsets[to] = offsets[from]
			from += int(nulls[to-1]) - 1
		}
		dst.Offsets = offsets
	}
}

// spread counts without a branch, since NULLs are hard to predict.
func spread[T any](values []T, isNull []bool, null T) []T {
	from, to, nulls := len(values)-1, len(isNull)-1, unsafecast.Slice[uint8](isNull)
	values = page.Resized(values, len(nulls))
	for ; to > from && from >= 0; to-- {
		choice := [2]T{values[from], null}
		values[to] = choice[nulls[to]&1]
		from += int(nulls[to]) - 1
	}
	if from < 0 {
		fill(values[:to+1], null)
	}
	return values
}
