package keys

import (
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/page"
)

// noteDiffering adds to differs those of the rows of b that differ from the stored key that ids gives them.
func (f *Finder) noteDiffering(b, stored *page.Block, rows []int32) {
	ids, differs := f.ids, f.differs
	switch storage := b.Type.Storage(); {
	case storage == page.StoreBytes:
		differs = f.differingTexts(b, stored, rows)
	case storage == page.StoreInt && b.Nulls == nil && stored.Nulls == nil:
		values, keys := b.Ints, stored.Ints
		for _, row := range rows {
			if values[row] != keys[ids[row]] {
				differs = append(differs, row)
			}
		}
	case storage == page.StoreInt:
		for _, row := range rows {
			id, null := ids[row], b.Nulls != nil && b.Nulls[row]
			if null != (stored.Nulls != nil && stored.Nulls[id]) || b.Ints[row] != stored.Ints[id] && !null {
				differs = append(differs, row)
			}
		}
	case storage == page.StoreStamp && b.Nulls == nil && stored.Nulls == nil:
		for _, row := range rows {
			if b.Stamps[row].Cmp(stored.Stamps[ids[row]]) != 0 {
				differs = append(differs, row)
			}
		}
	default:
		for _, row := range rows {
			if page.Compare(b, int(row), stored, int(ids[row])) != 0 {
				differs = append(differs, row)
			}
		}
	}
	f.differs = differs
}

func (f *Finder) namesOf(c int) []int32 {
	if !f.inserts { // each of many readers would keep a name for every key
		return nil
	}
	return f.prints[c].namesOf(f.columns[c], &f.present)
}

// noteDifferingNames is noteDiffering for a dictionary, which compares no name with a key twice running.
func (f *Finder) noteDifferingNames(c int, names []int32) {
	b, stored, p := f.columns[c], f.table.Keys[c], &f.prints[c]
	had := len(p.equals)
	p.equals = Spacious(p.equals, stored.Len-had)[:stored.Len]
	equals, ids := p.equals, f.ids[:len(names)]
	clear(equals[had:])
	for _, row := range f.table.fresh {
		equals[ids[row]] = names[row] + 1
	}
	rows, n := page.Resized(f.sifted, len(f.matched)), 0
	for _, row := range f.matched {
		if rows[n] = row; equals[ids[row]] != names[row]+1 {
			n++
		}
	}
	before := len(f.differs)
	if f.sifted, f.differs = rows, f.differingTexts(b, stored, rows[:n]); len(f.differs) == before {
		for _, row := range rows[:n] {
			equals[ids[row]] = names[row] + 1
		}
	}
}

func (f *Finder) differingTexts(b, stored *page.Block, rows []int32) []int32 {
	ids, differs, values := f.ids, f.differs, b
	if b.Shape == page.Dictionary {
		values = b.Dict
	}
	if stored.Len > cachedSlots/4 {
		// Loads that no branch waits on overlap their cache misses.
		for _, row := range rows {
			if from := int(stored.Offsets[ids[row]]); from < len(stored.Data) {
				f.touched += uint64(stored.Data[from])
			}
		}
	}
	for _, row := range rows {
		at, id := row, ids[row]
		if values != b {
			at = b.IDs[row]
		}
		null, storedNull := values.Nulls != nil && values.Nulls[at], stored.Nulls != nil && stored.Nulls[id]
		x, y := int(values.Offsets[at]), int(stored.Offsets[id])
		var same bool
		switch size := int(values.Offsets[at+1]) - x; {
		case null || storedNull:
			same = null == storedNull
		case size != int(stored.Offsets[id+1])-y:
		case size < 16 && x+16 <= len(values.Data) && y+16 <= len(stored.Data):
			same = sameShort((*[16]byte)(values.Data[x:x+16]), (*[16]byte)(stored.Data[y:y+16]), size)
		default:
			same = string(values.Data[x:x+size]) == string(stored.Data[y:y+size])
		}
		if !same {
			differs = append(differs, row)
		}
	}
	return differs
}

func sameShort(a, b *[16]byte, size int) bool {
	mask, word := &page.ShortMasks[size&15], binary.LittleEndian
	return (word.Uint64(a[:])^word.Uint64(b[:]))&mask[0]|(word.Uint64(a[8:])^word.Uint64(b[8:]))&mask[1] == 0
}
