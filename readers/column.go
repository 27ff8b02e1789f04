package readers

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A column supplies one field's values for the rows of a batch that are still in the running.
type column struct {
	origin
	slot         int // among the cursor's columns
	reshaper     *reshaper
	stored, rest []int // the way to the field, before and after reshaping

	block *page.Block // nil until the batch first needs it
	rows  []int32     // the rows of the batch that block holds
	spare *[2]page.Block
	fixed *page.Block // of a constant
	flat  page.Block
}

// values returns the given rows, which are among those of the last call for this batch.
func (c *column) values(cursor format.Cursor, batch format.Batch, rows []int32, scratch *[]int32) (*page.Block, error) {
	switch {
	case c.fixed != nil:
		c.fixed.Len = len(rows)
		return c.fixed, nil
	case c.position:
		c.block = &c.spare[0]
		c.block.Resize(c.field.Type, len(rows))
		first := batch.First + c.constant.Int()
		for i, row := range rows {
			c.block.Ints[i] = first + int64(row)
		}
	case c.block == nil:
		var err error
		if c.block, err = c.decode(cursor, rows); err != nil {
			return nil, fmt.Errorf("column %q: %w", c.shape.field.Name, err)
		}
		if c.inherits != nil && c.block.MayHaveNulls() {
			c.fillNulls(batch, rows)
		}
	case len(c.rows) > len(rows):
		narrowed := &c.spare[0]
		if c.block == narrowed {
			narrowed = &c.spare[1]
		}
		*scratch = places(*scratch, c.rows, rows)
		narrowed.Select(c.block, *scratch)
		c.block = narrowed
	}
	c.rows = rows
	return c.block, nil
}

func (c *column) fillNulls(batch format.Batch, rows []int32) {
	stored, filled := c.block, &c.spare[0]
	filled.Resize(c.field.Type, len(rows))
	for i, row := range rows {
		if b, at := stored.At(i); !b.IsNull(at) {
			filled.Ints[i] = b.Ints[at]
		} else if filled.Ints[i] = c.inherits.Base; c.inherits.ByPosition {
			filled.Ints[i] += batch.First + int64(row)
		}
	}
	c.block = filled
}

func (c *column) decode(cursor format.Cursor, rows []int32) (*page.Block, error) {
	block, err := cursor.Decode(c.slot, rows)
	if err != nil {
		return nil, err
	}
	if block.Len != len(rows) {
		return nil, errs.Corruptf("%d values were decoded for %d rows", block.Len, len(rows))
	}
	if block.Type.Kind == page.Row {
		block = c.fieldAt(block, c.stored)
	}
	if block, err = c.reshaper.apply(block); err != nil {
		return nil, err
	}
	return c.fieldAt(block, c.rest), nil
}

func (c *column) fieldAt(block *page.Block, path []int) *page.Block {
	for _, i := range path {
		block = c.flat.Flatten(block).Children[i]
	}
	return block
}

// places returns where each of some lies in all. Both ascend.
func places(buf, all, some []int32) []int32 {
	if int(all[len(all)-1]) == len(all)-1 {
		return append(buf[:0], some...)
	}
	// The front of buf is the result, and the rest has each row's place. A merge would mispredict at every row.
	buf = page.Resized(buf, len(some)+int(all[len(all)-1])+1)
	found, placeOf := buf[:len(some)], buf[len(some):]
	for place, row := range all {
		placeOf[row] = int32(place)
	}
	for i, row := range some {
		found[i] = placeOf[row]
	}
	return found
}
