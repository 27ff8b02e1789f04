package orc

import (
	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/page"
)

// values decodes the streams of one column, which hold nothing for its NULLs.
type values interface {
	// read fills dst, whose length and Nulls are set, and which has count rows that are not NULL.
	read(dst *page.Block, count int)
	skip(count int64)
}

// A seeker moves to where an entry of the row index says that a row group starts.
type seeker interface {
	seek(p *positions)
}

// An indexed reader takes its positions from the given place in each entry of the row index.
type indexed struct {
	seeker
	stream *stream
	first  int
}

// A column decodes one node within one stripe. Errors stay in the stripe.
type column struct {
	*node
	stripe   *stripeReader
	present  *bitReader // nil if the stripe has no NULL here
	values   values
	children []*column // nil for a field that is not read
	seekers  []indexed
	seekSize int // how many positions the seekers take together
}

// newColumn opens the streams of n, leaving out the fields that wanted marks as unread.
func newColumn(s *stripeReader, n *node, wanted *page.Type, nested bool) *column {
	c := &column{node: n, stripe: s}
	if s.has(n.id, proto.Stream_PRESENT) {
		c.present = c.bits(proto.Stream_PRESENT)
	}
	for i, child := range n.children {
		switch {
		case n.kind == proto.Type_UNION:
			c.children = append(c.children, newColumn(s, child, child.typ, true))
		case wanted.Fields[i].Unread:
			c.children = append(c.children, nil)
		default:
			c.children = append(c.children, newColumn(s, child, wanted.Fields[i].Type, true))
		}
	}
	c.values = c.newValues(nested)
	return c
}

func (c *column) newValues(nested bool) values {
	switch c.kind {
	case proto.Type_BOOLEAN:
		return booleans{c.bits(proto.Stream_DATA)}
	case proto.Type_BYTE:
		return tinyInts{c.bytes(proto.Stream_DATA)}
	case proto.Type_SHORT, proto.Type_INT, proto.Type_LONG, proto.Type_DATE:
		return &integers{column: c, data: c.ints(proto.Stream_DATA, true)}
	case proto.Type_FLOAT:
		return floats{c.raw(proto.Stream_DATA), 4}
	case proto.Type_DOUBLE:
		return floats{c.raw(proto.Stream_DATA), 8}
	case proto.Type_DECIMAL:
		return &decimals{column: c, data: c.raw(proto.Stream_DATA), scales: c.ints(proto.Stream_SECONDARY, true)}
	case proto.Type_TIMESTAMP, typeInstant:
		return newTimestamps(c)
	case proto.Type_STRUCT:
		return structs{c}
	case proto.Type_LIST, proto.Type_MAP:
		return &lists{column: c, lengths: c.ints(proto.Stream_LENGTH, false)}
	case proto.Type_UNION:
		return &unions{column: c, tags: c.bytes(proto.Stream_DATA)}
	}
	if kind := c.stripe.encoding(c.id).GetKind(); kind == proto.ColumnEncoding_DICTIONARY || kind == proto.ColumnEncoding_DICTIONARY_V2 {
		return newDictionaryStrings(c, nested)
	}
	return &directStrings{column: c, data: c.raw(proto.Stream_DATA), lengths: c.ints(proto.Stream_LENGTH, false)}
}

// track notes a reader that takes the given number of positions beyond those of its stream.
func (c *column) track(reader seeker, in *stream, extra int) {
	c.seekers = append(c.seekers, indexed{reader, in, c.seekSize})
	c.seekSize += c.stripe.file.streamPositions() + extra
}

func (c *column) raw(kind proto.Stream_Kind) *stream {
	s := c.stripe.stream(c.id, kind)
	c.track(s, s, 0)
	return s
}

func (c *column) bytes(kind proto.Stream_Kind) *byteReader {
	r := &byteReader{in: c.stripe.stream(c.id, kind)}
	c.track(r, r.in, 1)
	return r
}

func (c *column) bits(kind proto.Stream_Kind) *bitReader {
	r := newBitReader(c.stripe.stream(c.id, kind))
	c.track(r, r.bytes.in, 2)
	return r
}

func (c *column) ints(kind proto.Stream_Kind, signed bool) *intReader {
	r := c.untrackedInts(kind, signed)
	c.track(r, r.in, 1)
	return r
}

func (c *column) untrackedInts(kind proto.Stream_Kind, signed bool) *intReader {
	version2 := c.stripe.encoding(c.id).GetKind() >= proto.ColumnEncoding_DIRECT_V2
	return newIntReader(c.stripe.stream(c.id, kind), signed, version2)
}

// read makes dst the next n rows. A row that absent marks is NULL, and has nothing in the streams.
func (c *column) read(dst *page.Block, n int, absent []bool) {
	dst.Resize(c.typ, n)
	count := n
	switch {
	case absent != nil:
		nulls := dst.MakeNulls()
		for i := range nulls {
			if nulls[i] = absent[i] || c.present != nil && !c.present.next(); nulls[i] {
				count--
			}
		}
	case c.present != nil:
		count = c.present.read(dst.MakeNulls(), true)
	}
	if count == n {
		dst.Nulls = nil
	}
	c.values.read(dst, count)
}

func (c *column) skip(n int64) {
	if c.present != nil {
		n = c.present.skip(n)
	}
	if n > 0 {
		c.values.skip(n)
	}
}

// walk yields c and the columns below it that are read.
func (c *column) walk(yield func(*column) bool) {
	var visit func(*column) bool
	visit = func(c *column) bool {
		if !yield(c) {
			return false
		}
		for _, child := range c.children {
			if child != nil && !visit(child) {
				return false
			}
		}
		return true
	}
	visit(c)
}

// spread moves the first count values to the rows that are not NULL.
func spread[T page.Fixed](values []T, nulls []bool, count int) {
	var zero T
	for i := len(nulls) - 1; i >= count; i-- {
		if nulls[i] {
			values[i] = zero
		} else {
			count--
			values[i] = values[count]
		}
	}
}
