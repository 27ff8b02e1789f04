package page

import "unsafe"

// Shape says how a Block lays out its rows.
type Shape uint8

// The shapes.
const (
	Flat       Shape = iota // row i is at i in the slices that its Storage names; children are flat too
	Constant                // every row is row 0 of Dict
	Dictionary              // row i is row IDs[i] of Dict
)

// MaxBlockBytes keeps Offsets inside 32 bits. Whoever gathers many pages in one Block checks its Size.
const MaxBlockBytes = 1 << 30

// A Block holds one column of some rows. Its slices have exactly Len entries, and Offsets one more.
// What lies under a NULL is arbitrary, except that the children of a NULL ROW are NULL.
//
// A Block that you were handed is read-only. One that you own is refilled with Reset and the
// Append methods, or with Resize, Select, Copy or Flatten, all of which reuse its buffers.
type Block struct {
	Type  *Type
	Len   int
	Shape Shape

	Nulls    []bool // flat only; nil when no row is NULL
	Bools    []bool
	Ints     []int64
	Floats   []float64
	Wides    []Int128
	Stamps   []Stamp
	Data     []byte
	Offsets  []int32 // into Data or the children; the first need not be 0
	Children []*Block

	IDs []int32
	// Dict is flat, and holds NULL as an entry if a row needs it. It never changes, so anyone may
	// keep it, and its address keys cached results. It may have entries that no row uses.
	Dict *Block

	spareNulls []bool // the buffer that Nulls uses when it is not nil
}

// Fixed is an element of a fixed-width storage.
type Fixed interface {
	bool | int64 | float64 | Int128 | Stamp
}

// Values points to the slice of b that holds T, for kernels written once for several storages.
func Values[T Fixed](b *Block) *[]T {
	for _, field := range [...]any{&b.Ints, &b.Floats, &b.Bools, &b.Wides, &b.Stamps} {
		if values, ok := field.(*[]T); ok {
			return values
		}
	}
	return nil
}

// NewBlock returns an empty flat block.
func NewBlock(t *Type) *Block {
	b := new(Block)
	b.Reset(t)
	return b
}

// BlockOf returns a flat block of values.
func BlockOf(t *Type, values ...Value) *Block {
	b := NewBlock(t)
	for _, v := range values {
		b.AppendValue(v)
	}
	return b
}

// NewConstant returns n rows of v. Its owner may change Len at will.
func NewConstant(t *Type, v Value, n int) *Block {
	return &Block{Type: t, Len: n, Shape: Constant, Dict: BlockOf(t, v)}
}

// At returns the flat block and the position in it that hold row i.
func (b *Block) At(i int) (*Block, int) {
	switch b.Shape {
	case Dictionary:
		return b.Dict, int(b.IDs[i])
	case Constant:
		return b.Dict, 0
	}
	return b, i
}

// IsNull reports whether row i is NULL, in a block of any shape.
func (b *Block) IsNull(i int) bool {
	b, i = b.At(i)
	return b.Nulls != nil && b.Nulls[i]
}

// MayHaveNulls returns false only if no row is NULL.
func (b *Block) MayHaveNulls() bool {
	if b.Shape != Flat {
		b = b.Dict
	}
	return b.Nulls != nil
}

// Bytes returns row i of a flat block without copying it.
func (b *Block) Bytes(i int) []byte { return b.Data[b.Offsets[i]:b.Offsets[i+1]] }

// Text is Bytes as a string. It is valid only as long as the block is: clone it to keep it.
func (b *Block) Text(i int) string {
	v := b.Bytes(i)
	return unsafe.String(unsafe.SliceData(v), len(v))
}

// Span returns the rows of the children that belong to row i of a flat ARRAY or MAP.
func (b *Block) Span(i int) (from, to int) { return int(b.Offsets[i]), int(b.Offsets[i+1]) }

// Value returns a copy of row i, in a block of any shape.
func (b *Block) Value(i int) Value {
	if b.IsNull(i) {
		return Value{}
	}
	b, i = b.At(i)
	switch b.Type.Storage() {
	case StoreBool:
		return BoolValue(b.Bools[i])
	case StoreInt:
		return IntValue(b.Ints[i])
	case StoreFloat:
		return FloatValue(b.Floats[i])
	case StoreWide:
		return WideValue(b.Wides[i])
	case StoreStamp:
		return StampValue(b.Stamps[i])
	case StoreBytes:
		return TextValue(string(b.Bytes(i)))
	case StoreList:
		return ListValue(b.childValues(b.Span(i)))
	}
	return RowValue(b.childValues(i, i+1))
}

func (b *Block) childValues(from, to int) []Value {
	items := make([]Value, 0, (to-from)*len(b.Children))
	for i := from; i < to; i++ {
		for _, child := range b.Children {
			items = append(items, child.Value(i))
		}
	}
	return items
}

// Slice returns a read-only view of rows from up to to.
func (b *Block) Slice(from, to int) *Block {
	view := &Block{Type: b.Type, Len: to - from, Shape: b.Shape, Dict: b.Dict}
	if b.Shape != Flat {
		if b.Shape == Dictionary {
			view.IDs = b.IDs[from:to]
		}
		return view
	}
	if b.Nulls != nil {
		view.Nulls = b.Nulls[from:to]
	}
	switch b.Type.Storage() {
	case StoreBool:
		view.Bools = b.Bools[from:to]
	case StoreInt:
		view.Ints = b.Ints[from:to]
	case StoreFloat:
		view.Floats = b.Floats[from:to]
	case StoreWide:
		view.Wides = b.Wides[from:to]
	case StoreStamp:
		view.Stamps = b.Stamps[from:to]
	case StoreBytes, StoreList:
		view.Offsets, view.Data, view.Children = b.Offsets[from:to+1], b.Data, b.Children
	case StoreRow:
		for _, child := range b.Children {
			view.Children = append(view.Children, child.Slice(from, to))
		}
	}
	return view
}

// Size returns the bytes of b's buffers, by capacity, without those of Dict.
func (b *Block) Size() int64 {
	size := int64(max(cap(b.Nulls), cap(b.spareNulls)) + cap(b.Bools) + cap(b.Data) +
		4*(cap(b.Offsets)+cap(b.IDs)) + 8*(cap(b.Ints)+cap(b.Floats)) + 16*(cap(b.Wides)+cap(b.Stamps)))
	for _, child := range b.Children {
		size += child.Size()
	}
	return size
}
