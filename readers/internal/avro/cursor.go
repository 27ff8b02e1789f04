package avro

import (
	"context"
	"errors"
	"io"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A batch ends early once it has taken this much, which leaves the rest of the limits to one row.
const (
	batchBytes = page.BatchBytes
	batchCells = maxCells / 8
)

// A cursor decodes all its columns at once, since a row must be walked to find the next.
type cursor struct {
	blocks   blockReader
	decoder  decoder
	root     target
	columns  []format.Column
	mostRows int
	left     int64 // rows of the current block
	batch    format.Batch
	views    []page.Block
	selected []page.Block
}

func (f *file) NewCursor(columns []format.Column, mostRows int) (format.Cursor, error) {
	c := &cursor{
		blocks: blockReader{file: f}, decoder: decoder{clock: f.clock}, root: target{node: f.root},
		columns: columns, mostRows: min(mostRows, page.BatchRows),
		views: make([]page.Block, len(columns)), selected: make([]page.Block, len(columns)),
	}
	c.root.openParts()
	for _, column := range columns {
		t := &c.root.targets[column.Index]
		block := t.block
		if block == nil {
			block = page.NewBlock(t.typ)
		}
		t.want(block, column.Type)
	}
	return c, nil
}

func (t *target) openParts() {
	if t.targets == nil {
		t.targets = make([]target, len(t.parts))
		for i, part := range t.parts {
			t.targets[i].node = part
		}
	}
}

// want adds the parts that wanted reads to those that go to block.
func (t *target) want(block *page.Block, wanted *page.Type) {
	t.block = block
	t.openParts()
	for i := range t.targets {
		switch part := &t.targets[i]; {
		case t.wire == wireUnion:
			part.want(block.Children[i+1], part.typ)
		case !wanted.Fields[i].Unread:
			part.want(block.Children[i], wanted.Fields[i].Type)
		}
	}
}

// padUnread gives the fields that were stepped over as many rows as their siblings.
func (t *target) padUnread() {
	for i := range t.targets {
		if part := &t.targets[i]; part.block != nil {
			part.padUnread()
		} else if t.block.Type.Kind == page.Row {
			t.block.Children[i].FillNulls(part.typ, t.block.Len)
		} else {
			t.block.Children[i].FillNulls(part.typ, int(t.block.Offsets[t.block.Len]))
		}
	}
}

func (c *cursor) Seek(ctx context.Context, in *format.Input, unit int, _ []format.Predicate) (bool, error) {
	bounds := c.blocks.file.units[unit]
	from := bounds.Offset - syncSize // the header, too, ends in a sync marker
	streams, err := in.Streams(ctx, []format.Range{{Offset: from, Length: in.Size - from}})
	if err != nil {
		return false, err
	}
	c.blocks.stream, c.blocks.end = streams[0], bounds.Offset+bounds.Length
	c.left, c.batch, c.decoder.input = 0, format.Batch{}, input{}
	return true, c.blocks.findStart()
}

func (c *cursor) Next() (format.Batch, error) {
	for _, t := range c.root.targets {
		if t.block != nil {
			t.block.Reset(t.typ)
		}
	}
	c.batch, c.decoder.cells = format.Batch{First: c.batch.First + int64(c.batch.Len)}, 0
	for taken := 0; c.batch.Len < c.mostRows && taken < batchBytes && c.decoder.cells < batchCells; c.batch.Len++ {
		err := c.nextBlock()
		if errors.Is(err, io.EOF) && c.batch.Len > 0 {
			break
		}
		if err != nil {
			return format.Batch{}, err
		}
		from := c.decoder.at
		if err := c.decodeRow(); err != nil {
			return format.Batch{}, err
		}
		taken += c.decoder.at - from + c.root.cells*bytesPerCell
	}
	for _, t := range c.root.targets {
		if t.block != nil {
			t.padUnread()
		}
	}
	return c.batch, nil
}

// nextBlock makes sure that a row is at hand.
func (c *cursor) nextBlock() (err error) {
	for c.left == 0 {
		var stored []byte
		if c.left, stored, err = c.blocks.next(); err != nil {
			return err
		}
		if c.blocks.data, err = c.blocks.file.decompress(c.blocks.data, stored); err != nil {
			return err
		}
		if c.decoder.input = (input{data: c.blocks.data}); c.left == 0 && len(c.blocks.data) > 0 {
			return errSurplus
		}
	}
	return nil
}

var errSurplus = errs.Corruptf("an Avro block holds more than its count of rows")

func (c *cursor) decodeRow() error {
	for i := range c.root.targets {
		c.decoder.value(&c.root.targets[i])
	}
	if c.left--; c.left == 0 && c.decoder.at < len(c.decoder.data) {
		return errSurplus
	}
	return c.decoder.err
}

func (c *cursor) Decode(column int, rows []int32) (*page.Block, error) {
	block := c.root.targets[c.columns[column].Index].block
	if len(rows) < block.Len {
		c.selected[column].Select(block, rows)
		block = &c.selected[column]
	}
	view := &c.views[column]
	*view = *block
	view.Type = c.columns[column].Type
	return view, nil
}

func (c *cursor) Footprint() int64 {
	size := int64(cap(c.blocks.data))
	for i, column := range c.columns {
		size += c.root.targets[column.Index].block.Size() + c.selected[i].Size()
	}
	return size
}

func (c *cursor) Close() { *c = cursor{} }
