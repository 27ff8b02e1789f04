package page

// BatchBytes is the usual most that the values of a page take, each row counted in full even if
// it shares a dictionary's entry. A single row may take more.
const BatchBytes = 4 << 20

// FlatBytes is about what the rows from up to to would take in a flat block.
func (b *Block) FlatBytes(from, to int) int64 {
	rows := int64(to - from)
	switch storage := b.Type.Storage(); {
	case storage == StoreBool:
		return rows
	case storage == StoreWide || storage == StoreStamp:
		return 16 * rows
	case storage < StoreBytes:
		return 8 * rows
	case b.Shape == Constant:
		return rows * b.Dict.FlatBytes(0, 1)
	case b.Shape == Dictionary:
		return b.Dict.entryBytes(b.IDs[from:to])
	case storage == StoreBytes:
		return 4*rows + int64(b.Offsets[to]-b.Offsets[from])
	case storage == StoreList:
		from, to = int(b.Offsets[from]), int(b.Offsets[to])
	}
	size := 4 * rows
	for _, child := range b.Children {
		size += child.FlatBytes(from, to)
	}
	return size
}

func (b *Block) entryBytes(ids []int32) (size int64) {
	if b.Type.Storage() == StoreBytes {
		for _, id := range ids {
			size += int64(b.Offsets[id+1]-b.Offsets[id]) + 4
		}
		return size
	}
	for _, id := range ids {
		size += b.FlatBytes(int(id), int(id)+1)
	}
	return size
}

// FlatBytes is the sum of its blocks' FlatBytes.
func (p *Page) FlatBytes(from, to int) (size int64) {
	for _, b := range p.Blocks {
		size += b.FlatBytes(from, to)
	}
	return size
}

// A Cutter hands a page on in slices of at most BatchBytes. The zero Cutter is ready for use.
type Cutter struct {
	whole  *Page
	done   int
	widest []widestEntry // by column
}

// widestEntry spares most pages of a dictionary a look at their rows.
type widestEntry struct {
	dict  *Block
	bytes int64
	asked int // rows, until bytes is known
}

// Start returns the first slice of p, which is usually p itself.
func (c *Cutter) Start(p *Page) *Page {
	if c.whole = nil; p.Len == 1 || c.atMost(p) <= BatchBytes {
		return p
	}
	c.whole, c.done = p, 0
	return c.Next()
}

// Next returns the next slice of the page, or nil after the last.
func (c *Cutter) Next() *Page {
	if c.whole == nil {
		return nil
	}
	p, from, rows := c.whole, c.done, 1
	for from+rows < p.Len && p.FlatBytes(from, min(from+2*rows, p.Len)) <= BatchBytes {
		rows *= 2
	}
	if c.done = min(from+rows, p.Len); c.done == p.Len {
		c.whole = nil
	}
	return p.Slice(from, c.done)
}

func (c *Cutter) atMost(p *Page) (size int64) {
	if len(c.widest) < len(p.Blocks) {
		c.widest = make([]widestEntry, len(p.Blocks))
	}
	for i, b := range p.Blocks {
		if b.Shape == Dictionary && b.Type.Storage() >= StoreBytes {
			size += c.widest[i].atMost(b)
		} else {
			size += b.FlatBytes(0, p.Len)
		}
	}
	return size
}

func (w *widestEntry) atMost(b *Block) int64 {
	if w.dict != b.Dict {
		*w = widestEntry{dict: b.Dict}
	}
	if w.bytes == 0 {
		if w.asked += b.Len; w.asked < b.Dict.Len/4 {
			return b.FlatBytes(0, b.Len)
		}
		w.bytes = b.Dict.widestRow()
	}
	return w.bytes * int64(b.Len)
}

func (b *Block) widestRow() (most int64) {
	if b.Type.Storage() == StoreBytes {
		var longest int32
		for i, end := range b.Offsets[1:] {
			longest = max(longest, end-b.Offsets[i])
		}
		return int64(longest) + 4
	}
	for row := range b.Len {
		most = max(most, b.FlatBytes(row, row+1))
	}
	return most
}
