package parquet

import (
	"bytes"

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
		markBelow(nulls, b.defs, at.defined)
		n = len(b.defs)
	}
	for i, rep := range b.reps {
		def := b.defs[i]
		nulls[n] = def < at.defined
		n += atMost(rep, at.repeat) & atMost(at.exists, def)
	}
	if dst.Len, dst.Nulls = n, nulls[:n]; bytes.IndexByte(unsafecast.Slice[byte](dst.Nulls), 1) < 0 {
		dst.Nulls = nil
	}
}

// cutLists sets the Offsets of a list or map with the given levels, and counts its elements.
func (b *batch) cutLists(dst *page.Block, at levels) (int, error) {
	offsets, defs := page.Resized(dst.Offsets, len(b.reps)+1), b.defs[:len(b.reps)]
	var lists, elements, open, bad int
	for i, rep := range b.reps {
		starts, filled := atMost(rep, at.repeat), 1-atMost(defs[i], at.defined)
		offsets[lists] = int32(elements)
		lists += starts & atMost(at.exists, defs[i])
		elements += filled & atMost(rep, at.repeat+1)
		bad |= (starts | open&filled) ^ 1
		open = filled
	}
	if bad != 0 {
		return 0, errBadLevels
	}
	offsets[lists] = int32(elements)
	dst.Offsets = offsets[:lists+1]
	return elements, nil
}

// atMost is a <= b as 0 or 1, without a branch: the lengths of lists cannot be predicted.
func atMost(a, b uint8) int { return 1 + (int(b)-int(a))>>8 }
