package page

import "slices"

// AppendFrom adds row i of src. Like every method here, it takes a src of any shape whose type
// has b's storage, and which is not b itself.
func (b *Block) AppendFrom(src *Block, i int) {
	src, i = src.At(i)
	b.appendFlatRange(src, i, i+1)
}

// AppendRange adds the rows of src from up to to.
func (b *Block) AppendRange(src *Block, from, to int) {
	switch src.Shape {
	case Flat:
		b.appendFlatRange(src, from, to)
	case Dictionary:
		b.appendFlatRows(src.Dict, src.IDs[from:to])
	case Constant:
		for n := to - from; n > 0; n -= len(zeroIDs) {
			b.appendFlatRows(src.Dict, zeroIDs[:min(n, len(zeroIDs))])
		}
	}
}

var zeroIDs [256]int32

// AppendRows adds the given rows of src, in any order and with repeats.
func (b *Block) AppendRows(src *Block, rows []int32) {
	switch src.Shape {
	case Flat:
		b.appendFlatRows(src, rows)
	case Dictionary:
		b.IDs = gather(b.IDs[:0], src.IDs, rows) // a flat block has no other use for IDs
		b.appendFlatRows(src.Dict, b.IDs)
	case Constant:
		b.AppendRange(src, 0, len(rows))
	}
}

// Select makes b the given rows of src, in src's shape.
func (b *Block) Select(src *Block, rows []int32) {
	if src.Shape == Flat {
		b.Reset(src.Type)
		b.appendFlatRows(src, rows)
		return
	}
	b.Type, b.Len, b.Shape, b.Nulls, b.Dict = src.Type, len(rows), src.Shape, nil, src.Dict
	if src.Shape == Dictionary {
		b.IDs = gather(b.IDs[:0], src.IDs, rows)
	}
}

// Copy makes b a copy of src, in src's shape, that shares only Dict with it.
func (b *Block) Copy(src *Block) {
	if src.Shape == Flat {
		b.Reset(src.Type)
		b.appendFlatRange(src, 0, src.Len)
		return
	}
	b.Type, b.Len, b.Shape, b.Nulls, b.Dict = src.Type, src.Len, src.Shape, nil, src.Dict
	if src.Shape == Dictionary {
		b.IDs = append(b.IDs[:0], src.IDs...)
	}
}

// Flatten returns src if it is flat, and otherwise b, filled with its rows.
func (b *Block) Flatten(src *Block) *Block {
	if src.Shape == Flat {
		return src
	}
	b.Reset(src.Type)
	b.AppendRange(src, 0, src.Len)
	return b
}

func (b *Block) appendFlatRange(src *Block, from, to int) {
	if from == to {
		return
	}
	if src.Nulls != nil && slices.Contains(src.Nulls[from:to], true) {
		b.MakeNulls()
		copy(b.grow(to-from), src.Nulls[from:to])
	} else {
		b.grow(to - from)
	}
	switch b.Type.Storage() {
	case StoreBool:
		b.Bools = append(b.Bools, src.Bools[from:to]...)
	case StoreInt:
		b.Ints = append(b.Ints, src.Ints[from:to]...)
	case StoreFloat:
		b.Floats = append(b.Floats, src.Floats[from:to]...)
	case StoreWide:
		b.Wides = append(b.Wides, src.Wides[from:to]...)
	case StoreStamp:
		b.Stamps = append(b.Stamps, src.Stamps[from:to]...)
	case StoreBytes:
		b.Data = append(b.Data, src.Data[src.Offsets[from]:src.Offsets[to]]...)
		b.appendOffsets(src.Offsets[from : to+1])
	case StoreList:
		for i, child := range b.Children {
			child.appendFlatRange(src.Children[i], int(src.Offsets[from]), int(src.Offsets[to]))
		}
		b.appendOffsets(src.Offsets[from : to+1])
	case StoreRow:
		for i, child := range b.Children {
			child.appendFlatRange(src.Children[i], from, to)
		}
	}
}

func (b *Block) appendOffsets(offsets []int32) {
	had := len(b.Offsets)
	shift := b.Offsets[had-1] - offsets[0]
	b.Offsets = Resized(b.Offsets, had+len(offsets)-1)
	added := b.Offsets[had:]
	for i, offset := range offsets[1:] {
		added[i] = offset + shift
	}
}

func (b *Block) appendFlatRows(src *Block, rows []int32) {
	storage := b.Type.Storage()
	if storage == StoreList {
		for _, r := range rows {
			b.appendFlatRange(src, int(r), int(r)+1)
		}
		return
	}
	if src.Nulls != nil {
		b.MakeNulls()
		gather(b.grow(len(rows))[:0], src.Nulls, rows)
	} else {
		b.grow(len(rows))
	}
	switch storage {
	case StoreBool:
		b.Bools = gather(b.Bools, src.Bools, rows)
	case StoreInt:
		b.Ints = gather(b.Ints, src.Ints, rows)
	case StoreFloat:
		b.Floats = gather(b.Floats, src.Floats, rows)
	case StoreWide:
		b.Wides = gather(b.Wides, src.Wides, rows)
	case StoreStamp:
		b.Stamps = gather(b.Stamps, src.Stamps, rows)
	case StoreBytes:
		b.gatherBytes(src, rows)
	case StoreRow:
		for i, child := range b.Children {
			child.appendFlatRows(src.Children[i], rows)
		}
	}
}

// gatherBytes first finds the values' sizes, in a loop whose cache misses overlap. It then moves a
// short value as a fixed number of bytes, of which the next value overwrites the surplus.
func (b *Block) gatherBytes(src *Block, rows []int32) {
	const short = 32
	had, end := len(b.Offsets), len(b.Data)
	b.Offsets = Resized(b.Offsets, had+len(rows))
	ends, offsets, at := b.Offsets[had:][:len(rows)], src.Offsets, end
	for i, r := range rows {
		end += int(offsets[r+1] - offsets[r])
		ends[i] = int32(end)
	}
	b.Data = Resized(b.Data, end)
	data, values := b.Data, src.Data
	for _, r := range rows {
		from, to := int(offsets[r]), int(offsets[r+1])
		if to-from <= short && from+short <= len(values) && at+short <= len(data) {
			low, high := [16]byte(values[from:from+16]), [16]byte(values[from+16:from+short])
			*(*[16]byte)(data[at : at+16]), *(*[16]byte)(data[at+16 : at+short]) = low, high
		} else {
			copy(data[at:], values[from:to])
		}
		at += to - from
	}
}

func gather[T any](dst, src []T, rows []int32) []T {
	had := len(dst)
	dst = Resized(dst, had+len(rows))
	added := dst[had:]
	for ; len(rows) >= 4 && len(added) >= 4; rows, added = rows[4:], added[4:] {
		added[0], added[1], added[2], added[3] = src[rows[0]], src[rows[1]], src[rows[2]], src[rows[3]]
	}
	for i, r := range rows {
		added[i] = src[r]
	}
	return dst
}

// KeepEntries filters rows of a dictionary block in place, given a 1 for each entry that passes and else 0.
func KeepEntries(rows, ids []int32, passes []uint8) []int32 {
	n := 0
	for _, r := range rows {
		rows[n] = r
		n += int(passes[ids[r]])
	}
	return rows[:n]
}
