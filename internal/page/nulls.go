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
