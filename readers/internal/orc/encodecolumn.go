package orc

import (
	"slices"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/codec"
)

// A selection is the rows of a Block that a column stores, and where among them each row group ends.
type selection struct {
	rows []int32
	ends []int
}

func (s selection) group(i int) []int32 {
	if i == 0 {
		return s.rows[:s.ends[0]]
	}
	return s.rows[s.ends[i-1]:s.ends[i]]
}

// expand puts the rows that add appends in the place of each row.
func (s selection) expand(add func(dst []int32, row int32) []int32) (expanded selection) {
	for group := range s.ends {
		for _, row := range s.group(group) {
			expanded.rows = add(expanded.rows, row)
		}
		expanded.ends = append(expanded.ends, len(expanded.rows))
	}
	return expanded
}

// A stripeEncoder gathers the streams of a stripe, column after column.
type stripeEncoder struct {
	codec            codec.Codec
	indexes, streams []*streamEncoder
	encodings        []*proto.ColumnEncoding
	summaries        []summary
	err              error
}

// A columnEncoder writes one node.
type columnEncoder struct {
	*node
	stripe   *stripeEncoder
	block    *page.Block
	rows     selection
	index    proto.RowIndex
	encoding proto.ColumnEncoding
	scratch  []int64
}

func (s *stripeEncoder) column(n *node, block *page.Block, rows selection) {
	c := &columnEncoder{node: n, stripe: s, block: block, rows: rows}
	c.encoding.Kind = proto.ColumnEncoding_DIRECT.Enum()
	var whole summary
	for group := range rows.ends {
		part := summarize(n, block, rows.group(group))
		whole.merge(&part)
		c.index.Entry = append(c.index.Entry, &proto.RowIndexEntry{Statistics: part.message()})
	}
	s.summaries, s.encodings = append(s.summaries, whole), append(s.encodings, &c.encoding)
	if whole.hasNull {
		c.writeBits(proto.Stream_PRESENT, block.Nulls, true)
		c.rows = rows.expand(func(dst []int32, row int32) []int32 {
			if block.Nulls[row] {
				return dst
			}
			return append(dst, row)
		})
	}
	c.writeValues()
	index := &streamEncoder{id: streamID{n.id, proto.Stream_ROW_INDEX}, codec: s.codec}
	index.writeMessage(&c.index)
	s.indexes = append(s.indexes, index)
	if n.isList() {
		c.rows = c.rows.expand(func(dst []int32, row int32) []int32 {
			dst = slices.Grow(dst, int(block.Offsets[row+1]-block.Offsets[row]))
			for item := block.Offsets[row]; item < block.Offsets[row+1]; item++ {
				dst = append(dst, item)
			}
			return dst
		})
	}
	for i, child := range n.children {
		s.column(child, block.Children[i], c.rows)
	}
}

func (c *columnEncoder) newStream(kind proto.Stream_Kind) *streamEncoder {
	s := &streamEncoder{id: streamID{c.id, kind}, codec: c.stripe.codec}
	c.stripe.streams = append(c.stripe.streams, s)
	return s
}

// The layers of encoding above a stream's bytes. Each takes a number in the row index.
const (
	plainLayers = iota
	runLayers
	bitLayers
)

// write adds a stream, a row group at a time, and notes in the row index where each starts.
func (c *columnEncoder) write(kind proto.Stream_Kind, layers int, encode func(s *streamEncoder, rows []int32)) {
	s := c.newStream(kind)
	for group, entry := range c.index.Entry {
		entry.Positions = append(s.position(entry.Positions), []uint64{0, uint64(s.bitCount)}[:layers]...)
		encode(s, c.rows.group(group))
	}
}

func (c *columnEncoder) writeBits(kind proto.Stream_Kind, values []bool, inverted bool) {
	c.write(kind, bitLayers, func(s *streamEncoder, rows []int32) { s.writeBits(rows, values, inverted) })
}

func (c *columnEncoder) writeInts(kind proto.Stream_Kind, signed bool, value func(row int32) int64) {
	c.encoding.Kind = proto.ColumnEncoding_DIRECT_V2.Enum()
	c.write(kind, runLayers, func(s *streamEncoder, rows []int32) {
		c.scratch = page.Resized(c.scratch, len(rows))
		for i, row := range rows {
			c.scratch[i] = value(row)
		}
		s.writeInts(c.scratch, signed)
	})
}

func (c *columnEncoder) writePlain(appendValue func(dst []byte, row int32) []byte) {
	c.write(proto.Stream_DATA, plainLayers, func(s *streamEncoder, rows []int32) {
		for _, row := range rows {
			s.pending = appendValue(s.pending, row)
		}
	})
}
