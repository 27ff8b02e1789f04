package page

import "slices"

// Reset makes b an empty flat block of type t. The zero Block is ready for it.
func (b *Block) Reset(t *Type) {
	b.Type, b.Len, b.Shape, b.Nulls, b.Dict = t, 0, Flat, nil, nil
	switch t.Storage() {
	case StoreBool:
		b.Bools = b.Bools[:0]
	case StoreInt:
		b.Ints = b.Ints[:0]
	case StoreFloat:
		b.Floats = b.Floats[:0]
	case StoreWide:
		b.Wides = b.Wides[:0]
	case StoreStamp:
		b.Stamps = b.Stamps[:0]
	case StoreBytes, StoreList:
		b.Data, b.Offsets = b.Data[:0], append(b.Offsets[:0], 0)
	}
	for len(b.Children) < len(t.Fields) {
		b.Children = append(b.Children, new(Block))
	}
	b.Children = b.Children[:len(t.Fields)]
	for i, child := range b.Children {
		child.Reset(t.Fields[i].Type)
	}
}

// Resize makes b a flat block of n rows with no NULL, for the caller to fill in by index: the
// values, which start out arbitrary, or Offsets[1:] along with Data or the children.
func (b *Block) Resize(t *Type, n int) {
	b.Reset(t)
	b.Len = n
	switch t.Storage() {
	case StoreBool:
		b.Bools = Resized(b.Bools, n)
	case StoreInt:
		b.Ints = Resized(b.Ints, n)
	case StoreFloat:
		b.Floats = Resized(b.Floats, n)
	case StoreWide:
		b.Wides = Resized(b.Wides, n)
	case StoreStamp:
		b.Stamps = Resized(b.Stamps, n)
	case StoreBytes, StoreList:
		b.Offsets = Resized(b.Offsets, n+1)
	}
}

// Resized returns s with length n, keeping its contents. New entries are arbitrary.
func Resized[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return slices.Grow(s, n-len(s))[:n]
}

// MakeNulls returns Nulls, first setting it to Len entries of false if it is nil.
func (b *Block) MakeNulls() []bool {
	if b.Nulls == nil {
		b.spareNulls = Resized(b.spareNulls[:0], max(b.Len, 1))
		b.Nulls = b.spareNulls[:b.Len]
		clear(b.Nulls)
	}
	return b.Nulls
}

// grow counts n more rows, and returns their entries in Nulls, all false, or nil if there is none.
func (b *Block) grow(n int) []bool {
	b.Len += n
	if b.Nulls == nil {
		return nil
	}
	b.Nulls = Resized(b.Nulls, b.Len)
	b.spareNulls = b.Nulls
	added := b.Nulls[b.Len-n:]
	clear(added)
	return added
}

// Count adds n rows, none of them NULL, whose values have been appended to b's slices.
func (b *Block) Count(n int) { b.grow(n) }

func (b *Block) growOne() {
	if b.Len++; b.Nulls != nil {
		b.Nulls = append(b.Nulls, false)
		b.spareNulls = b.Nulls
	}
}

// AppendBool adds a row.
func (b *Block) AppendBool(v bool) { b.Bools = append(b.Bools, v); b.growOne() }

// AppendInt adds a row.
func (b *Block) AppendInt(v int64) { b.Ints = append(b.Ints, v); b.growOne() }

// AppendFloat adds a row.
func (b *Block) AppendFloat(v float64) { b.Floats = append(b.Floats, v); b.growOne() }

// AppendStamp adds a row.
func (b *Block) AppendStamp(v Stamp) { b.Stamps = append(b.Stamps, v); b.growOne() }

// AppendDecimal adds an unscaled decimal that fits b's type, short or long.
func (b *Block) AppendDecimal(v Int128) {
	if b.Type.Precision > MaxShortDecimal {
		b.Wides = append(b.Wides, v)
	} else {
		b.Ints = append(b.Ints, int64(v.Lo))
	}
	b.growOne()
}

// AppendBytes adds a row.
func (b *Block) AppendBytes(v []byte) { b.Data = append(b.Data, v...); b.EndBytes() }

// AppendText adds a row.
func (b *Block) AppendText(v string) { b.Data = append(b.Data, v...); b.EndBytes() }

// EndBytes adds a row of what has been appended to Data since the last row.
func (b *Block) EndBytes() { b.Offsets = append(b.Offsets, int32(len(b.Data))); b.growOne() }

// EndNested adds an ARRAY, MAP or ROW of what has been appended to the children since the last row.
func (b *Block) EndNested() {
	if b.Type.Kind != Row {
		b.Offsets = append(b.Offsets, int32(b.Children[0].Len))
	}
	b.growOne()
}

// AppendNull adds a NULL.
func (b *Block) AppendNull() {
	switch b.Type.Storage() {
	case StoreInt:
		b.AppendInt(0)
	case StoreFloat:
		b.AppendFloat(0)
	case StoreBytes:
		b.EndBytes()
	default:
		b.AppendValue(Value{})
	}
	b.MakeNulls()[b.Len-1] = true
}

// AppendValue adds a row.
func (b *Block) AppendValue(v Value) {
	switch b.Type.Storage() {
	case StoreBool:
		b.AppendBool(v.Bool())
	case StoreInt:
		b.AppendInt(v.Int())
	case StoreFloat:
		b.AppendFloat(v.Float())
	case StoreWide:
		b.AppendDecimal(v.Wide())
	case StoreStamp:
		b.AppendStamp(v.Stamp())
	case StoreBytes:
		b.AppendText(v.text)
	case StoreList, StoreRow:
		for i, item := range v.items {
			b.Children[i%len(b.Children)].AppendValue(item)
		}
		if v.IsNull() && b.Type.Kind == Row {
			for _, child := range b.Children {
				child.AppendNull()
			}
		}
		b.EndNested()
	}
	if v.IsNull() {
		b.MakeNulls()[b.Len-1] = true
	}
}
