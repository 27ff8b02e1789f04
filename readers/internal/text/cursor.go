package text

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// batchBytes ends a batch early. A byte of text can fill a 16-byte entry of a Block.
const batchBytes = 1 << 20

// A cursor cuts a batch of lines into cells, and parses only those that it is asked for.
type cursor struct {
	file     *file
	dialect  dialect
	columns  []format.Column
	parsers  []parser
	blocks   []page.Block
	mostRows int

	source   failureReader
	lines    lineReader
	end      int64 // a line that starts after this is the next unit's
	numbered bool  // the unit starts the file, so line numbers are known
	count    int64 // lines read
	held     []line

	batch  format.Batch
	text   []byte   // the batch's lines
	places []int64  // where each row is, for errors
	row    [][]byte // the cells of one line, for all of the file's columns
	cells  [][]byte // for each row, a cell for each of columns
}

type line struct {
	text  []byte
	place int64 // its number, or else its offset
}

// A failureReader remembers the store's error, to tell it from those of a decompressor.
type failureReader struct {
	io.Reader
	err error
}

func (r *failureReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}

func (f *file) NewCursor(columns []format.Column, mostRows int) (format.Cursor, error) {
	c := &cursor{file: f, dialect: f.newDialect(), columns: columns, mostRows: min(mostRows, page.BatchRows)}
	c.blocks, c.row = make([]page.Block, len(columns)), make([][]byte, len(f.columns))
	for _, column := range columns {
		c.parsers = append(c.parsers, c.dialect.newParser(column.Type))
	}
	return c, nil
}

func (c *cursor) Seek(ctx context.Context, in *format.Input, unit int, _ []format.Predicate) (bool, error) {
	bounds := c.file.units[unit]
	streams, err := in.Streams(ctx, []format.Range{{Offset: bounds.Offset, Length: in.Size - bounds.Offset}})
	if err != nil {
		return false, err
	}
	c.source = failureReader{Reader: streams[0]}
	text, err := c.file.wrapping.Unwrap(&c.source)
	if err != nil {
		return false, c.explain(err)
	}
	c.lines.reset(text, bounds.Offset)
	c.end, c.numbered, c.count, c.held, c.batch = bounds.Offset+bounds.Length, unit == 0, 0, nil, format.Batch{}
	if unit == len(c.file.units)-1 {
		c.end = math.MaxInt64
	}
	skipped := 1 // the line that the unit before finishes
	if unit == 0 {
		skipped = c.file.header
	}
	for range skipped {
		if _, err := c.readLine(); err != nil {
			return false, ignoreEOF(err)
		}
	}
	return true, nil
}

func ignoreEOF(err error) error {
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a failure, not the end
		return nil
	}
	return err
}

// explain says whose failure ended the text.
func (c *cursor) explain(err error) error {
	if c.source.err != nil {
		return page.NotEOF(c.source.err)
	}
	if _, known := errors.AsType[*errs.Error](err); known {
		return err
	}
	return errs.Corruptf("bad %s data: %w", c.file.wrapping.codec, page.NotEOF(err))
}

func (c *cursor) readLine() (line, error) {
	place := c.lines.offset
	if place > c.end {
		return line{}, io.EOF
	}
	text, err := c.lines.next()
	if ignoreEOF(err) != nil {
		return line{}, c.explain(err)
	}
	if c.count++; c.numbered {
		if place = c.count; place == 1 {
			text = bytes.TrimPrefix(text, []byte(utf8Mark))
		}
	}
	return line{text, place}, err
}

// nextLine holds back as many lines as the footer has.
func (c *cursor) nextLine() (line, error) {
	if c.file.footer == 0 {
		return c.readLine()
	}
	for len(c.held) <= c.file.footer {
		next, err := c.readLine()
		if err != nil {
			return line{}, err
		}
		c.held = append(c.held, line{slices.Clone(next.text), next.place})
	}
	first := c.held[0]
	c.held = c.held[1:]
	return first, nil
}

func (c *cursor) Next() (format.Batch, error) {
	c.batch = format.Batch{First: c.batch.First + int64(c.batch.Len)}
	c.text, c.places, c.cells = slices.Grow(c.text[:0], 1), c.places[:0], c.cells[:0]
	// Lines that are no rows count too, so that a file of them can be cancelled.
	for lines := 0; lines < c.mostRows && len(c.text) < batchBytes; lines++ {
		next, err := c.nextLine()
		if ignoreEOF(err) != nil || err != nil && lines == 0 {
			return format.Batch{}, err
		}
		if err != nil {
			break
		}
		if err := c.addRow(next); err != nil {
			return format.Batch{}, c.at(next.place, err)
		}
	}
	c.batch.Len = len(c.places)
	return c.batch, nil
}

func (c *cursor) addRow(next line) error {
	// When text grows, earlier cells keep its old storage alive.
	from := len(c.text)
	c.text = append(c.text, next.text...)
	clear(c.row)
	if isRow, err := c.dialect.split(c.text[from:], c.row); err != nil || !isRow {
		return err
	}
	c.places = append(c.places, next.place)
	for i := range c.columns {
		c.cells = append(c.cells, c.row[c.columns[i].Index])
	}
	return nil
}

func (c *cursor) at(place int64, err error) error {
	if c.numbered {
		return fmt.Errorf("line %d: %w", place, err)
	}
	return fmt.Errorf("the line at byte %d: %w", place, err)
}

func (c *cursor) Decode(column int, rows []int32) (*page.Block, error) {
	block, parse := &c.blocks[column], c.parsers[column]
	block.Reset(c.columns[column].Type)
	for _, row := range rows {
		if cell := c.cells[int(row)*len(c.columns)+column]; cell == nil {
			block.AppendNull()
		} else if err := parse(block, cell); err != nil {
			return nil, c.at(c.places[row], fmt.Errorf("column %q: %w", c.file.columns[c.columns[column].Index].Name, err))
		}
	}
	return block, nil
}

func (c *cursor) Footprint() int64 {
	const bytesPerCell = 24
	size := int64(cap(c.lines.buffer) + cap(c.text) + bytesPerCell*cap(c.cells))
	for i := range c.blocks {
		size += c.blocks[i].Size()
	}
	for _, held := range c.held {
		size += int64(cap(held.text))
	}
	return size
}

func (c *cursor) Close() { *c = cursor{} }
