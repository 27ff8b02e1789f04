package orc

import (
	"context"
	"io"
	"slices"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// A cursor moves through a stripe without touching its streams. Each column catches up, through the
// row index where that helps, only when it is asked for rows.
type cursor struct {
	file     *file
	outputs  []output
	sizer    sizer
	mostRows int
	shifted  []int32

	piece      piece
	stripe     *stripeReader
	skipped    []bool // by row group; nil if none is
	batchSizes []int  // by row group, or one for all
	batchRows  int    // in the current row group
	from, to   int64  // the batch's rows in the stripe
	decoded    int64  // bytes of the batch so far
}

// An output is one column that the scan asked for.
type output struct {
	format.Column
	reader          *column
	at              int64 // the row of the stripe that reader gives next
	block, selected page.Block
}

func (f *file) NewCursor(columns []format.Column, mostRows int) (format.Cursor, error) {
	c := &cursor{file: f, outputs: make([]output, len(columns)), mostRows: mostRows}
	for i, column := range columns {
		c.outputs[i].Column = column
		c.sizer.add(f.columns[column.Index], column.Type, false)
	}
	return c, nil
}

func (c *cursor) Seek(ctx context.Context, in *format.Input, unit int, predicates []format.Predicate) (_ bool, err error) {
	c.piece = c.file.pieces[unit]
	c.from, c.to, c.skipped, c.batchSizes = c.piece.from, c.piece.from, nil, []int{page.BatchRows}
	// The pieces of a stripe share its footer, indexes and dictionaries.
	if c.leavePiece(); c.stripe == nil || c.stripe.number != c.piece.stripe || c.stripe.err != nil {
		c.stripe = newStripeReader(c.file, c.piece.stripe)
	}
	if c.stripe.ctx, c.stripe.in = ctx, in; len(c.outputs) == 0 && len(predicates) == 0 {
		return true, nil
	}
	if err := c.stripe.readFooter(); err != nil {
		return false, err
	}
	if c.skipped, err = c.stripe.prune(c.piece, predicates); err != nil || c.skipped != nil && !slices.Contains(c.skipped, false) {
		return false, err
	}
	if err := c.openColumns(); err != nil {
		return false, err
	}
	c.batchSizes, err = c.sizer.measure(c.stripe)
	return err == nil, err
}

func (c *cursor) openColumns() error {
	s := c.stripe
	for i := range c.outputs {
		o, opened := &c.outputs[i], len(s.streams)
		o.reader, o.at = newColumn(s, c.file.columns[o.Index], o.Type, false), 0
		for _, stream := range s.streams[opened:] {
			stream.fetched.Lazy = o.Lazy
		}
	}
	if err := c.trimStreams(); err != nil {
		return err
	}
	var rootPresent *bitReader
	if c.file.rootIsRow && s.has(0, proto.Stream_PRESENT) {
		rootPresent = newBitReader(s.stream(0, proto.Stream_PRESENT))
	}
	if err := s.connect(); err != nil {
		return err
	}
	if rootPresent != nil && rootPresent.skip(s.rows) < s.rows {
		s.fail(errs.Unsupportedf("an ORC file in which a whole row is NULL"))
	}
	return s.err
}

// trimStreams spares the bytes before the first row group that is read, and after the last.
func (c *cursor) trimStreams() error {
	if c.skipped == nil || len(c.outputs) == 0 {
		return nil
	}
	if err := c.stripe.loadIndexes(c.columnIDs()); err != nil {
		return err
	}
	first, last := int64(slices.Index(c.skipped, false)), int64(len(c.skipped)-1)
	for c.skipped[last] {
		last--
	}
	for i := range c.outputs {
		if reader := c.outputs[i].reader; c.stripe.isIndexed(reader, first) {
			c.stripe.trim(reader, first, last)
		}
	}
	return nil
}

func (c *cursor) Next() (format.Batch, error) {
	s := c.stripe
	stride := s.stride
	// Statistics give an average, or are missing: a batch that came out too large shrinks the next.
	if c.decoded > 2*batchTarget {
		c.batchRows = int(max(1, (c.to-c.from)*batchTarget/c.decoded))
	}
	c.from, c.decoded = c.to, 0
	for c.from < c.piece.to && c.skipped != nil && c.skipped[c.from/stride] {
		c.from += stride
	}
	if c.from >= c.piece.to {
		return format.Batch{}, io.EOF
	}
	group := c.from / stride
	if c.from == group*stride {
		c.batchRows = min(c.mostRows, c.batchSizes[min(group, int64(len(c.batchSizes)-1))])
	}
	c.to = min(c.from+int64(c.batchRows), (group+1)*stride, s.rows)
	return format.Batch{First: c.piece.before + c.from, Len: int(c.to - c.from)}, nil
}

func (c *cursor) Decode(column int, rows []int32) (*page.Block, error) {
	s, o := c.stripe, &c.outputs[column]
	first, span := rows[0], int(rows[len(rows)-1]-rows[0])+1
	if c.catchUp(o, c.from+int64(first)); s.err != nil {
		return nil, s.err
	}
	s.batchBytes, s.nestedValues = 0, 0
	block := &o.block
	if o.reader.read(block, span, nil); s.err != nil {
		return nil, s.err
	}
	o.at += int64(span)
	c.decoded += s.batchBytes + 8*s.nestedValues
	if len(rows) < span {
		c.shifted = page.Resized(c.shifted, len(rows))
		for i, row := range rows {
			c.shifted[i] = row - first
		}
		o.selected.Select(block, c.shifted)
		block = &o.selected
	}
	block.Type = o.Type
	return block, nil
}

// catchUp moves o's reader on to a row. Less than a row group away, the index is not worth a request.
func (c *cursor) catchUp(o *output, row int64) {
	s := c.stripe
	if group := row / s.stride; group*s.stride-o.at >= s.stride {
		if !s.isIndexed(o.reader, group) {
			s.fail(s.loadIndexes(c.columnIDs()))
		}
		if s.isIndexed(o.reader, group) {
			s.seek(o.reader, group)
			o.at = group * s.stride
		}
	}
	if o.at < row {
		o.reader.skip(row - o.at)
		o.at = row
	}
}

func (c *cursor) columnIDs() (ids []int) {
	for i := range c.outputs {
		for column := range c.outputs[i].reader.walk {
			ids = append(ids, column.id)
		}
	}
	return ids
}

func (c *cursor) Footprint() (size int64) {
	for i := range c.outputs {
		size += c.outputs[i].block.Size() + c.outputs[i].selected.Size()
	}
	if c.stripe != nil {
		size += c.stripe.footprint()
	}
	return size
}

func (c *cursor) leavePiece() {
	if c.stripe != nil {
		c.stripe.dropStreams()
	}
	c.decoded = 0
}

func (c *cursor) Close() {
	c.leavePiece()
	c.stripe, c.outputs = nil, nil
}
