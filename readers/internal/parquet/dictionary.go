package parquet

import (
	"math"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	pq "github.com/parquet-go/parquet-go/format"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// worthSharing reports whether blocks should hold ids into a dictionary of so many entries. Then
// it takes an allocation, and operators work through all of it once, so its entries must repeat.
// A large dictionary of numbers is no cheaper to look into than the numbers are to compare.
func (c *column) worthSharing(entries int64) bool {
	const tiny, small = 256, 4096
	switch {
	case !c.topLevel:
		return false
	case entries <= tiny:
		return true
	case c.leaf.sqlType.Storage() == page.StoreBytes:
		return entries <= c.rows/2 && (entries <= small || c.chunk.onlyIDs)
	}
	return entries <= min(small, c.rows/8)
}

// dictionary holds the dictionary page of a chunk.
type dictionary struct {
	entries *page.Block // nil until it is loaded; a NULL may follow the page's own
	count   int
	shared  bool       // entries is the Dict of our blocks, so it is never reused
	private page.Block // backs entries otherwise
}

// loadDictionary reads the body of the dictionary page h.
func (c *column) loadDictionary(s *format.Stream, h *header) error {
	if c.dict.entries != nil {
		return errs.Corruptf("it has two dictionary pages")
	}
	if h.encoding != pq.Plain && h.encoding != oldDictionary {
		return errs.Unsupportedf("Parquet encoding %s for a dictionary", h.encoding)
	}
	scratch := inflater{codec: c.chunk.codec}
	defer scratch.release()
	_, data, err := scratch.readBody(s, h)
	if err != nil {
		return err
	}
	if h.values/8 > len(data) {
		return errShortPage
	}
	d, t := &c.dict, c.leaf.sqlType
	entries := &d.private
	if d.shared = c.worthSharing(int64(h.values)); d.shared {
		entries = new(page.Block)
	}
	entries.Reset(t)
	var plain values
	if err := plain.reset(c.leaf, pq.Plain, data, h.values); err != nil {
		return err
	}
	if err := plain.read(entries, h.values); err != nil {
		return err
	}
	if d.shared && c.chunk.stats.nulls > 0 {
		entries.AppendNull()
	}
	d.entries, d.count = entries, h.values
	return nil
}

// loadLeadingDictionary loads the dictionary if it is the next page of s, and has not been loaded.
func (c *column) loadLeadingDictionary(s *format.Stream) error {
	if c.dict.entries != nil || s == nil || s.Remaining() == 0 {
		return nil
	}
	start := s.Offset()
	h, err := readHeader(s)
	switch {
	case err != nil:
		return err
	case h.kind == pq.DictionaryPage:
		return c.loadDictionary(s, &h)
	}
	return s.SeekTo(start)
}

// needDictionary loads the dictionary if the page index led past it.
func (c *column) needDictionary() error {
	err := c.loadLeadingDictionary(c.front)
	if err == nil && c.dict.entries == nil {
		return errs.Corruptf("its dictionary page is missing")
	}
	return err
}

// check tests two ids in each word: adding what the count lacks of 2^31 sets the top bit of an id
// that is too high.
func (d *dictionary) check(ids []int32) error {
	const bothHalves = 1 | 1<<32
	lack, pairs := (1<<31-uint64(d.count))*bothHalves, unsafecast.Slice[uint64](ids)
	last := uint64(uint32(ids[len(ids)-1]))
	seen := last | (last + lack&math.MaxUint32)
	for ; len(pairs) >= 4; pairs = pairs[4:] {
		a, b, c, d := pairs[0], pairs[1], pairs[2], pairs[3]
		seen |= a | b | c | d | (a + lack) | (b + lack) | (c + lack) | (d + lack)
	}
	for _, pair := range pairs {
		seen |= pair | (pair + lack)
	}
	if seen&(bothHalves<<31) != 0 {
		return errs.Corruptf("an id lies outside its dictionary of %d values", d.count)
	}
	return nil
}

// withNull returns the entries, followed by a NULL.
func (d *dictionary) withNull() *page.Block {
	if d.entries.Len == d.count {
		longer := new(page.Block)
		longer.Copy(d.entries)
		longer.AppendNull()
		d.entries = longer
	}
	return d.entries
}

// expand turns the ids that wait in dst into values.
func (d *dictionary) expand(dst *page.Block) error {
	ids := dst.IDs
	if len(ids) == 0 {
		return nil
	}
	if dst.IDs = ids[:0]; dst.Type.Storage() != page.StoreBytes {
		dst.AppendRows(d.entries, ids)
		dst.Nulls = nil // ids never name the NULL entry
		return nil
	}
	offsets, start := d.entries.Offsets, len(dst.Data)
	ends, end := extend(&dst.Offsets, len(ids)), int64(start)
	for i, id := range ids {
		end += int64(offsets[id+1] - offsets[id])
		ends[i] = int32(end)
	}
	if end > page.MaxBlockBytes {
		return errBatchTooLarge
	}
	dst.Data = slices.Grow(dst.Data, int(end)-start+shortValue)[:end]
	out := dst.Data[:end+shortValue]
	for i, id := range ids {
		copyValue(out[start:], d.entries.Data[offsets[id]:], int(ends[i])-start)
		start = int(ends[i])
	}
	dst.Len += len(ids)
	return nil
}
