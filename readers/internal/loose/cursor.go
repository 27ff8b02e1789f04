package loose

import (
	"context"
	"fmt"
	"io"
	"math"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A cursor cuts the records of a window into cells, and parses only those that it is asked for.
type cursor struct {
	*file
	cut      cutter
	columns  []format.Column
	parsers  []parser
	blocks   []page.Block
	mostRows int

	window    window
	firstLine int64 // the lines before the window's first
	left      int64 // rows of the unit
	batch     format.Batch
	grid      grid // has a column for each field of the root
	picked    []cell
}

func (f *file) NewCursor(columns []format.Column, mostRows int) (format.Cursor, error) {
	c := &cursor{
		file: f, cut: f.grammar.newCutter(f.root), columns: columns, blocks: make([]page.Block, len(columns)),
		mostRows: min(mostRows, page.BatchRows), window: window{newline: f.newline},
	}
	for _, column := range columns {
		c.parsers = append(c.parsers, f.grammar.newParser(f.root.fields[f.fields[column.Index]], column.Type))
	}
	return c, nil
}

func (c *cursor) Seek(ctx context.Context, in *format.Input, unit int, _ []format.Predicate) (bool, error) {
	start, w := c.units[unit].Offset, &c.window
	c.batch, c.left, c.firstLine = format.Batch{}, c.units[unit].Rows, c.lines[unit]
	for _, earlier := range c.units[:unit] {
		c.batch.First += earlier.Rows
	}
	if c.wrapping.Splittable() {
		return true, w.open(ctx, in, c.wrapping, start)
	}
	err := w.open(ctx, in, c.wrapping, 0)
	for c.firstLine = 0; err == nil && w.offset() < start; {
		if w.at = int(min(start-w.base, int64(len(w.data)))); w.offset() < start {
			if w.final {
				return false, errChanged
			}
			err = w.slide()
		}
	}
	return true, err
}

var errChanged = errs.Corruptf("the file changed while it was being read")

func (c *cursor) Next() (format.Batch, error) {
	if c.left == 0 {
		return format.Batch{}, io.EOF
	}
	w, g := &c.window, &c.grid
	for g.reset(len(c.root.fields), int(min(int64(c.mostRows), c.left))); g.rows == 0; {
		if w.isExhausted() {
			return format.Batch{}, errChanged
		}
		err := g.fill(c.cut, w, math.MaxInt)
		if err == errShort { //nolint:errorlint // it is never wrapped
			if g.rows > 0 {
				break
			}
			err = w.slide()
		}
		if err != nil {
			return format.Batch{}, atLine(c.firstLine+w.line(), err)
		}
	}
	c.batch, c.left = format.Batch{First: c.batch.First + int64(c.batch.Len), Len: g.rows}, c.left-int64(g.rows)
	return c.batch, nil
}

func (c *cursor) Decode(column int, rows []int32) (*page.Block, error) {
	block, p, index := &c.blocks[column], c.parsers[column], c.columns[column].Index
	data, cells := c.window.data, c.grid.column(c.fields[index])
	if len(rows) < len(cells) {
		c.picked = c.picked[:0]
		for _, row := range rows {
			c.picked = append(c.picked, cells[row])
		}
		cells = c.picked
	}
	for block.Reset(c.columns[column].Type); block.Len < len(cells); {
		if p.usual != nil {
			if p.usual(block, data, cells[block.Len:]); block.Len == len(cells) {
				break
			}
		}
		if cell := cells[block.Len]; isAbsent(cell) {
			block.AppendNull()
		} else if err := p.any(block, data, cell); err != nil {
			c.window.at = int(cell.from)
			return nil, atLine(c.firstLine+c.window.line(), fmt.Errorf("column %q: %w", c.schema[index].Name, err))
		}
	}
	return block, nil
}

func (c *cursor) Footprint() int64 {
	const bytesPerCell = 12
	size := int64(cap(c.window.data) + bytesPerCell*(cap(c.grid.cells)+cap(c.picked)))
	for i := range c.blocks {
		size += c.blocks[i].Size()
	}
	return size
}

func (c *cursor) Close() { c.window.close() }
