package readers

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// computedFile lets rows that come from code take the same path as those of a file.
type computedFile struct {
	schema []page.Field
	rows   int64
	open   func(context.Context) (page.Source, error)
}

// countedFile has a known number of rows and no columns.
func countedFile(rows int64, batchRows int) *computedFile {
	return &computedFile{rows: rows, open: func(context.Context) (page.Source, error) {
		return &countdown{left: rows, step: int64(batchRows)}, nil
	}}
}

func (f *computedFile) Schema() []page.Field                { return f.schema }
func (*computedFile) Metadata() map[string]string           { return nil }
func (f *computedFile) Units() []format.Unit                { return []format.Unit{{Rows: f.rows}} }
func (*computedFile) MayMatch(int, []format.Predicate) bool { return true }
func (*computedFile) Footprint() int64                      { return 0 }

func (f *computedFile) NewCursor(columns []format.Column, _ int) (format.Cursor, error) {
	return &computedCursor{file: f, columns: columns, selected: make([]page.Block, len(columns))}, nil
}

type computedCursor struct {
	file     *computedFile
	columns  []format.Column
	ctx      context.Context
	source   page.Source
	current  *page.Page
	position int64
	selected []page.Block
}

func (c *computedCursor) Seek(ctx context.Context, _ *format.Input, _ int, _ []format.Predicate) (bool, error) {
	source, err := c.file.open(ctx)
	if err == nil {
		c.ctx, c.source = ctx, source
	}
	return true, err
}

func (c *computedCursor) Next() (batch format.Batch, err error) {
	if c.current, err = c.source.Next(c.ctx); err == nil {
		batch = format.Batch{First: c.position, Len: c.current.Len}
		c.position += int64(batch.Len)
	}
	return batch, err
}

func (c *computedCursor) Decode(column int, rows []int32) (*page.Block, error) {
	block := c.current.Blocks[c.columns[column].Index]
	if len(rows) == c.current.Len {
		return block, nil
	}
	c.selected[column].Select(block, rows)
	return &c.selected[column], nil
}

func (*computedCursor) Footprint() int64 { return 0 }

func (c *computedCursor) Close() {
	if c.source != nil {
		_ = c.source.Close() // any failure that cost rows came from Next
	}
}

type countdown struct {
	left, step int64
	out        page.Page
}

func (c *countdown) Next(context.Context) (*page.Page, error) {
	if c.left <= 0 {
		return nil, io.EOF
	}
	c.out.Len = int(min(c.left, c.step))
	c.left -= int64(c.out.Len)
	return &c.out, nil
}

func (*countdown) Close() error { return nil }
