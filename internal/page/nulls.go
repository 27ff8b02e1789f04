package page

// FillNulls makes b a flat block of n NULLs.
func (b *Block) FillNulls(t *Type, n int) {
	b.Resize(t, n)
	clear(b.Offsets)
	nulls := b.MakeNulls()
	for i := range nulls {
		nulls[i] = true
	}
	if t.Kind == Row {
		for i, child := range b.Children {
			child.FillNulls(t.Fields[i].Type, n)
		}
	}
}

// NullFlags says which rows are NULL, of a block that may have some. It may fill buffer, and return that.
func (b *Block) NullFlags(buffer *[]bool) []bool {
	switch b.Shape {
	case Flat:
		return b.Nulls
	case Dictionary:
		*buffer = gather((*buffer)[:0], b.Dict.Nulls, b.IDs)
	case Constant:
		*buffer = Resized(*buffer, b.Len)
		for i := range *buffer {
			(*buffer)[i] = b.Dict.Nulls[0]
		}
	}
	return *buffer
}
