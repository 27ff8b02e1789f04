package page

// Truncate drops the rows of a flat block from n on, along with any part of a row that was begun
// in Data or the children and not ended.
func (b *Block) Truncate(n int) {
	b.Len = n
	if b.Nulls != nil {
		b.Nulls = b.Nulls[:n]
	}
	switch b.Type.Storage() {
	case StoreBool:
		b.Bools = b.Bools[:n]
	case StoreInt:
		b.Ints = b.Ints[:n]
	case StoreFloat:
		b.Floats = b.Floats[:n]
	case StoreWide:
		b.Wides = b.Wides[:n]
	case StoreStamp:
		b.Stamps = b.Stamps[:n]
	case StoreBytes:
		b.Offsets, b.Data = b.Offsets[:n+1], b.Data[:b.Offsets[n]]
	case StoreList:
		b.Offsets, n = b.Offsets[:n+1], int(b.Offsets[n])
	}
	for _, child := range b.Children {
		child.Truncate(n)
	}
}

// Decimal returns the unscaled value in row i of a flat block of decimals or integers.
func (b *Block) Decimal(i int) Int128 {
	if b.Type.Precision > MaxShortDecimal {
		return b.Wides[i]
	}
	return Widen(b.Ints[i])
}
