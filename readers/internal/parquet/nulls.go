package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/bitpack/unsafecast"

	"github.com/lakesql/lakesql/internal/page"
)

// markBelow sets each flag to whether its level is below least. No level may pass 127.
func markBelow(flags []bool, levels []uint8, least uint8) {
	out, i := unsafecast.Slice[uint8](flags)[:len(levels)], 0
	for ; i+8 <= len(levels); i += 8 {
		word := binary.LittleEndian.Uint64(levels[i:i+8]) | 0x80*eachByte
		binary.LittleEndian.PutUint64(out[i:i+8], ^(word-uint64(least)*eachByte)>>7&eachByte)
	}
	for ; i < len(levels); i++ {
		flags[i] = levels[i] < least
	}
}

// narrow moves the given rows of the batch of a leaf that is not repeated to dst, which becomes the
// batch's block. The others are then never looked up in the dictionary, nor spread among the NULLs.
func (c *column) narrow(dst *page.Block, rows []int32) error {
	all, places := c.out, rows
	if len(c.defs) > 0 {
		places = c.placesOf(rows)
	}
	c.out, c.entries, dst.IDs = dst, len(rows), dst.IDs[:0]
	if all.Len == 0 {
		ids := extend(&dst.IDs, len(places))
		for i, at := range places {
			ids[i] = all.IDs[at]
		}
		return nil
	}
	if err := c.dict.expand(all); err != nil {
		return err
	}
	dst.AppendRows(all, places)
	return nil
}

// placesOf keeps the levels of the given rows, and returns where the values of those that have one lie.
func (c *column) placesOf(rows []int32) []int32 {
	// Summed within each word, and then from word to word, the flags count the NULLs up to each row.
	words := (len(c.defs) + 7) / 8
	c.flags, c.before, c.places = page.Resized(c.flags, 8*words), page.Resized(c.before, words), page.Resized(c.places, len(rows))
	clear(c.flags[len(c.defs):])
	markBelow(c.flags, c.defs, c.leaf.defined)
	counts, before, nulls := unsafecast.Slice[uint8](c.flags), c.before, int32(0)
	for i := range before {
		sums := binary.LittleEndian.Uint64(counts[8*i:8*i+8]) * eachByte
		binary.LittleEndian.PutUint64(counts[8*i:8*i+8], sums)
		before[i], nulls = nulls, nulls+int32(sums>>56)
	}
	defs, places, highest, n := c.defs, c.places, int(c.leaf.defined), 0
	for i, row := range rows {
		def := defs[row]
		defs[i], places[n] = def, row-before[row>>3]-int32(counts[row])
		n += 1 + (int(def)-highest)>>8
	}
	c.defs = defs[:len(rows)]
	return places[:n]
}

// spreadValues moves the values of dst, which are packed at its start, to the rows that are not NULL.
func spreadValues(dst *page.Block) {
	switch dst.Type.Storage() {
	case page.StoreBool:
		dst.Bools = spread(dst.Bools, dst.Nulls, false)
	case page.StoreInt:
		dst.Ints = spreadInts(dst.Ints, dst.Nulls, 0)
	case page.StoreFloat:
		dst.Floats = unsafecast.Slice[float64](spreadInts(unsafecast.Slice[int64](dst.Floats), dst.Nulls, 0))
	case page.StoreWide:
		dst.Wides = spread(dst.Wides, dst.Nulls, page.Int128{})
	case page.StoreStamp:
		dst.Stamps = spread(dst.Stamps, dst.Nulls, page.Stamp{})
	default:
		from, nulls := len(dst.Offsets)-1, unsafecast.Slice[uint8](dst.Nulls)
		offsets := page.Resized(dst.Offsets, dst.Len+1)
		for to := dst.Len; to > from; to-- {
			offsets[to] = offsets[from]
			from += int(nulls[to-1]) - 1
		}
		dst.Offsets = offsets
	}
}

// spread counts without a branch, since NULLs are hard to predict.
func spread[T any](values []T, isNull []bool, null T) []T {
	from, to, nulls := len(values)-1, len(isNull)-1, unsafecast.Slice[uint8](isNull)
	values = page.Resized(values, len(nulls))
	for ; to > from && from >= 0; to-- {
		choice := [2]T{values[from], null}
		values[to] = choice[nulls[to]&1]
		from += int(nulls[to]) - 1
	}
	if from < 0 {
		fill(values[:to+1], null)
	}
	return values
}

// spreadInts is spread for values that a mask can choose between. It moves eight at once where none is NULL.
func spreadInts[T int32 | int64](values []T, isNull []bool, null T) []T {
	from, to, nulls := len(values), len(isNull), unsafecast.Slice[uint8](isNull)
	values = page.Resized(values, len(nulls))
	for ; from >= 8 && to > from; to -= 8 {
		src, dst, flags := (*[8]T)(values[from-8:from]), (*[8]T)(values[to-8:to]), binary.LittleEndian.Uint64(nulls[to-8:to])
		if flags == 0 {
			dst[7], dst[6], dst[5], dst[4], dst[3], dst[2], dst[1], dst[0] = src[7], src[6], src[5], src[4], src[3], src[2], src[1], src[0]
			from -= 8
			continue
		}
		at := 7
		for i := 7; i >= 0; i, flags = i-1, flags<<8 {
			present := int(flags>>56) - 1
			dst[i] = (src[at&7]^null)&T(present) ^ null
			at += present
		}
		from -= 7 - at
	}
	spread(values[:from], isNull[:to], null)
	return values
}
