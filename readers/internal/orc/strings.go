package orc

import (
	"bytes"

	"github.com/scritchley/orc/proto"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

const uuidSize = 16

// readOffsets fills dst.Offsets from the lengths of its count rows that are not NULL, and returns
// their sum, or 0 after an error.
func (c *column) readOffsets(dst *page.Block, from *intReader, count int, most int64, unit string) int {
	lengths, offsets := c.stripe.readInts(from, count), dst.Offsets[1:]
	var total, all int64
	for i, length := range lengths {
		total, all = total+length, all|length
		offsets[i] = int32(total)
	}
	if uint64(all) > 2*uint64(most) || total > most {
		c.stripe.fail(errs.New(errs.Limit, "one batch of ORC column %d holds more than %d %s", c.id, most, unit))
	}
	if c.stripe.err != nil {
		clear(offsets)
		return 0
	}
	for i := len(dst.Nulls) - 1; i >= count; i-- {
		if offsets[i] = dst.Offsets[count]; !dst.Nulls[i] {
			count--
		}
	}
	return int(total)
}

// skipLengths passes count lengths and returns their sum.
func (c *column) skipLengths(from *intReader, count int64) (total int64) {
	for ; count > 0 && c.stripe.err == nil; count -= page.BatchRows {
		for _, length := range c.stripe.readInts(from, int(min(count, page.BatchRows))) {
			if total += length; length < 0 || total < 0 {
				c.stripe.fail(errs.Corruptf("ORC column %d has a negative length", c.id))
				return 0
			}
		}
	}
	return total
}

type directStrings struct {
	*column
	data    *stream
	lengths *intReader
}

func (v *directStrings) read(dst *page.Block, count int) {
	size := v.readOffsets(dst, v.lengths, count, maxBatchBytes, "bytes")
	v.stripe.batchBytes += int64(size)
	if dst.Data = v.data.appendTo(dst.Data, size); v.stripe.err != nil {
		return
	}
	switch v.typ.Kind {
	case page.Char:
		trimPadding(dst)
	case page.UUID:
		for i := range dst.Len {
			if !dst.IsNull(i) && len(dst.Bytes(i)) != uuidSize {
				v.data.fail(errs.Corruptf("a UUID has %d bytes", len(dst.Bytes(i))))
				return
			}
		}
	}
}

func (v *directStrings) skip(count int64) { v.data.skip(v.skipLengths(v.lengths, count)) }

func trimPadding(b *page.Block) {
	kept, from := b.Data[:0], b.Offsets[0]
	for i, to := range b.Offsets[1:] {
		kept, from = append(kept, bytes.TrimRight(b.Data[from:to], " ")...), to
		b.Offsets[i+1] = int32(len(kept))
	}
	b.Data = kept
}

type dictionaryStrings struct {
	*column
	ids     *intReader
	entries directStrings
	flat    bool // the children of a nested Block cannot be dictionaries
	size    int  // of the dictionary, without the NULL that may end dict
	dict    *page.Block
	rows    []int32
}

func newDictionaryStrings(c *column, flat bool) *dictionaryStrings {
	v := &dictionaryStrings{column: c, ids: c.ints(proto.Stream_DATA, false), flat: flat, dict: c.stripe.dictionaries[c.id]}
	if v.size = int(c.stripe.encoding(c.id).GetDictionarySize()); v.dict == nil {
		v.entries = directStrings{c, c.stripe.stream(c.id, proto.Stream_DICTIONARY_DATA), c.untrackedInts(proto.Stream_LENGTH, false)}
	}
	return v
}

// load reads the dictionary when the first row needs it, which in a selective scan may be never.
func (v *dictionaryStrings) load() {
	v.dict = page.NewBlock(v.typ)
	batchBytes := v.stripe.batchBytes
	var part page.Block
	for v.dict.Len < v.size {
		n := min(v.size-v.dict.Len, page.BatchRows)
		part.Resize(v.typ, n)
		v.entries.read(&part, n)
		// Entries differ, so only one can be empty. That ties their number to bytes that exist.
		if v.stripe.err == nil && v.typ.Kind != page.Char && len(part.Data) < n-1 {
			v.stripe.fail(errs.Corruptf("the dictionary of ORC column %d repeats its entries", v.id))
		}
		if len(v.dict.Data)+len(part.Data)+4*v.dict.Len > maxBatchBytes {
			v.stripe.fail(errs.New(errs.Limit, "the dictionary of ORC column %d is larger than %d bytes", v.id, maxBatchBytes))
		}
		if v.stripe.err != nil {
			return
		}
		v.dict.AppendRange(&part, 0, n)
	}
	v.entries.data.release()
	v.entries.lengths.in.release()
	v.stripe.batchBytes = batchBytes
	v.stripe.dictionaryBytes += v.dict.Size()
	if v.flat || v.present != nil {
		v.dict.AppendNull()
	}
	v.stripe.dictionaries[v.id] = v.dict
}

func (v *dictionaryStrings) read(dst *page.Block, count int) {
	if v.dict == nil {
		v.load()
	}
	ids := v.stripe.readInts(v.ids, count)
	if v.stripe.err != nil {
		return
	}
	rows := page.Resized(v.rows, dst.Len)
	if !v.flat {
		rows = page.Resized(dst.IDs, dst.Len)
	}
	for i, id := range ids {
		if uint64(id) >= uint64(v.size) {
			v.ids.in.fail(errs.Corruptf("the dictionary has no entry %d", id))
			return
		}
		rows[i] = int32(id)
	}
	for i := len(dst.Nulls) - 1; i >= count; i-- {
		if dst.Nulls[i] {
			rows[i] = int32(v.size)
		} else {
			count--
			rows[i] = rows[count]
		}
	}
	if v.flat {
		v.flatten(dst, rows)
		return
	}
	dst.Shape, dst.Dict, dst.IDs, dst.Nulls = page.Dictionary, v.dict, rows, nil
}

func (v *dictionaryStrings) flatten(dst *page.Block, rows []int32) {
	var size int64
	for _, row := range rows {
		size += int64(v.dict.Offsets[row+1] - v.dict.Offsets[row])
	}
	if size > maxBatchBytes {
		v.stripe.fail(errs.New(errs.Limit, "one batch of ORC column %d holds more than %d bytes", v.id, maxBatchBytes))
		return
	}
	v.rows = rows
	v.stripe.batchBytes += size
	dst.Select(v.dict, rows)
}

func (v *dictionaryStrings) skip(count int64) { v.ids.skip(count) }
