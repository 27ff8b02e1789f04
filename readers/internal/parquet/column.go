package parquet

import (
	"bytes"
	"sort"

	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// levelWindow is the most levels that are decoded in one step.
const levelWindow = 4096

// batch is what one leaf has read since begin. An entry is a value, or the point at which the path
// to the leaf met a NULL or an empty list.
type batch struct {
	out     *page.Block // the values so far, packed; those from the dictionary wait in its IDs
	entries int
	defs    []uint8 // empty while every entry is a value and the leaf is not repeated
	reps    []uint8
}

// A column reads one leaf, forwards, in one row group after another. It holds one page at a time.
type column struct {
	batch
	leaf     *leaf
	topLevel bool // its blocks may be dictionary blocks
	lazy     bool

	chunk     chunk
	rows      int64          // of the row group
	locations []location     // the offset index, if it is in use
	front     *format.Stream // with an index: what precedes the data pages
	stream    *format.Stream
	dict      dictionary

	row                  int64 // the next one, within the row group
	left                 int   // entries of the current page that are not consumed
	inflater             inflater
	repLevels, defLevels hybrid
	values               values
	ahead, window        []uint8 // repetition levels that are decoded but not consumed, and their buffer

	flags          []bool // buffers of placesOf
	before, places []int32
}

func (c *column) size() int64 {
	size := int64(max(cap(c.inflater.buffer), c.inflater.held)) + c.values.size() + c.dict.private.Size() +
		int64(cap(c.defs)+cap(c.reps)+cap(c.window)+24*cap(c.locations))
	if c.dict.shared && c.dict.entries != nil {
		size += c.dict.entries.Size()
	}
	return size
}

// turnTo forgets the last row group. The streams are set afterwards.
func (c *column) turnTo(ch *chunk, rows int64) error {
	switch {
	case ch.encrypted:
		return errs.Unsupportedf("an encrypted Parquet column")
	case ch.external:
		return errs.Unsupportedf("a Parquet column that lies in another file")
	case ch.values/rows > maxBatchValues:
		return errManyValues
	}
	c.chunk, c.rows, c.inflater.codec = *ch, rows, ch.codec
	c.locations, c.front, c.stream, c.dict.entries = c.locations[:0], nil, nil, nil
	c.row, c.left, c.ahead = 0, 0, nil
	return nil
}

func (c *column) begin(dst *page.Block) {
	dst.IDs = dst.IDs[:0]
	c.batch = batch{out: dst, defs: c.defs[:0], reps: c.reps[:0]}
}

// read adds n rows to the batch, from the given one on.
func (c *column) read(row int64, n int) error {
	if row > c.row {
		if err := c.jumpTowards(row); err != nil {
			return err
		}
		if err := c.advance(row-c.row, false); err != nil {
			return err
		}
	}
	return c.advance(int64(n), true)
}

// jumpTowards moves to the page that holds row, if the index says that it is a later one.
func (c *column) jumpTowards(row int64) error {
	i := pageOf(c.locations, row)
	if i < 0 || c.locations[i].firstRow <= c.row && c.locations[i].offset < c.stream.Offset() {
		return nil
	}
	c.row, c.left, c.ahead = c.locations[i].firstRow, 0, nil
	return c.stream.SeekTo(c.locations[i].offset)
}

func pageOf(locations []location, row int64) int {
	return sort.Search(len(locations), func(i int) bool { return locations[i].firstRow > row }) - 1
}

// advance keeps or passes the next rows.
func (c *column) advance(rows int64, keep bool) error {
	if c.row += rows; c.leaf.repeat > 0 {
		return c.advanceRepeated(rows, keep)
	}
	for rows > 0 {
		if !keep && int64(c.left) <= rows {
			rows, c.left = rows-int64(c.left), 0
		}
		if c.left == 0 && rows > 0 {
			unwanted := rows
			if keep {
				unwanted = 0
			}
			passed, err := c.nextPage(unwanted)
			if err != nil {
				return err
			}
			rows -= passed
			continue
		}
		n := int(min(rows, int64(c.left), levelWindow))
		if err := c.consume(n, keep); err != nil {
			return err
		}
		rows -= int64(n)
	}
	return c.checkEnd()
}

func (c *column) advanceRepeated(rows int64, keep bool) error {
	for started := false; rows > 0 || started; {
		if len(c.ahead) == 0 {
			// A row may run on into the next page, unless there is an index.
			if c.left == 0 && rows == 0 && (len(c.locations) > 0 || c.chunk.values == 0) {
				break
			}
			if err := c.lookAhead(); err != nil {
				return err
			}
			continue
		}
		if !started && c.ahead[0] != 0 {
			return errBadLevels
		}
		n := 0
		for rows > 0 && n < len(c.ahead) { // each row has a level, so as many levels cannot pass the last
			some := c.ahead[n:][:min(rows, int64(len(c.ahead)-n))]
			n, rows = n+len(some), rows-int64(bytes.Count(some, []byte{0}))
		}
		for n < len(c.ahead) && c.ahead[n] != 0 {
			n++
		}
		if keep {
			c.reps = append(c.reps, c.ahead[:n]...)
		}
		if err := c.consume(n, keep); err != nil {
			return err
		}
		c.ahead = c.ahead[n:]
		started = len(c.ahead) == 0
	}
	return c.checkEnd()
}

// lookAhead decodes more repetition levels, or turns the page.
func (c *column) lookAhead() (err error) {
	if c.left == 0 {
		_, err = c.nextPage(0)
		return err
	}
	c.window, err = c.repLevels.appendLevels(c.window[:0], min(c.left, levelWindow), c.leaf.repeat)
	c.ahead = c.window
	return err
}

func (c *column) checkEnd() error {
	if c.row == c.rows && c.left > 0 {
		return errs.Corruptf("its pages hold more rows than the footer says")
	}
	return nil
}

// nextPage turns to the next data page. If that has no more entries than are unwanted, it passes
// the page without reading its body, and returns their count.
func (c *column) nextPage(unwanted int64) (passed int64, err error) {
	h, err := readHeader(c.stream)
	switch {
	case err != nil:
		return 0, err
	case h.kind == pq.DictionaryPage:
		return 0, c.loadDictionary(c.stream, &h)
	case !h.isData():
		return 0, c.stream.Skip(h.body.length)
	case int64(h.values) > c.chunk.values:
		return 0, errs.Corruptf("its pages hold more values than the footer says")
	}
	if c.chunk.values -= int64(h.values); int64(h.values) <= unwanted {
		return int64(h.values), c.stream.Skip(h.body.length)
	}
	return 0, c.openPage(&h)
}

func (c *column) openPage(h *header) error {
	levels, data, err := c.inflater.readBody(c.stream, h)
	if err != nil {
		return err
	}
	if h.kind == pq.DataPageV2 {
		c.repLevels.reset(levels[:h.repBytes], levelWidth(c.leaf.repeat))
		c.defLevels.reset(levels[h.repBytes:], levelWidth(c.leaf.defined))
	} else {
		if data, err = c.repLevels.resetLevels(data, h.repEncoding, c.leaf.repeat, h.values); err != nil {
			return err
		}
		if data, err = c.defLevels.resetLevels(data, h.defEncoding, c.leaf.defined, h.values); err != nil {
			return err
		}
	}
	c.left = h.values
	return c.values.reset(c.leaf, h.encoding, data, h.values)
}

// consume keeps or passes n entries of the current page.
func (c *column) consume(n int, keep bool) error {
	c.left -= n
	present, err := c.readDefinitions(n, keep)
	switch {
	case err != nil || present == 0:
		return err
	case !keep:
		return c.values.skip(present)
	case c.values.layout != dictionaryIDs:
		if err := c.dict.expand(c.out); err != nil {
			return err
		}
		return c.values.read(c.out, present)
	}
	if err := c.needDictionary(); err != nil {
		return err
	}
	ids := extend(&c.out.IDs, present)
	if err := c.values.bits.read(ids); err != nil {
		return err
	}
	return c.dict.check(ids)
}

var errManyValues = errs.New(errs.Limit, "one batch of rows has more than %d values", maxBatchValues)

// readDefinitions moves past n definition levels, and returns how many have a value.
func (c *column) readDefinitions(n int, keep bool) (int, error) {
	highest, before := c.leaf.defined, c.entries
	if keep {
		if c.entries += n; c.entries > maxBatchValues {
			return 0, errManyValues
		}
	}
	implied := !keep || len(c.defs) == 0 && c.leaf.repeat == 0
	if highest == 0 || n == 0 || implied && c.defLevels.skipRepeats(n, int32(highest)) {
		return n, nil
	}
	if keep {
		fill(extend(&c.defs, before-len(c.defs)), highest)
	}
	defs, err := c.defLevels.appendLevels(c.defs, n, highest)
	if err != nil {
		return 0, err
	}
	if c.defs = defs; !keep {
		c.defs = defs[:len(defs)-n]
	}
	return bytes.Count(defs[len(defs)-n:], []byte{highest}), nil
}

// finish gives the batch's block its NULLs and its shape.
func (c *column) finish() error {
	out := c.out
	asIDs := c.dict.shared && c.dict.entries != nil && out.Len == 0
	if !asIDs {
		if err := c.dict.expand(out); err != nil {
			return err
		}
	}
	c.markNulls(out, c.leaf.levels)
	switch {
	case asIDs && out.Nulls != nil:
		out.IDs = spreadInts(out.IDs, out.Nulls, int32(c.dict.count))
		out.Shape, out.Dict, out.Nulls = page.Dictionary, c.dict.withNull(), nil
	case asIDs:
		out.Shape, out.Dict = page.Dictionary, c.dict.entries
	case out.Nulls != nil:
		spreadValues(out)
	}
	return nil
}
