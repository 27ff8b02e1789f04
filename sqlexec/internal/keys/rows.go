package keys

import (
	"math/bits"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// rowIndex finds keys of any types by open addressing. A slot has the top half of a key's hash
// above its id plus one. Rows are first matched by hash alone, and then checked a column at a time.
type rowIndex struct {
	slots []uint64
	shift uint8
}

// reserve keeps the table at most half full with the given number of keys.
func (x *rowIndex) reserve(keys int) {
	if 2*keys <= len(x.slots) {
		return
	}
	width := bits.Len(uint(2 * keys))
	if len(x.slots) > 0 && len(x.slots) < cachedSlots {
		width++ // a table that has grown once is likely to again
	}
	old := x.slots
	x.slots, x.shift = emptySlots[uint64](1<<width), uint8(64-width)
	mask := uint64(len(x.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> x.shift
			for x.slots[at] != 0 {
				at = (at + 1) & mask
			}
			x.slots[at] = slot
		}
	}
}

func (f *Finder) findRows(columns []*page.Block) {
	t := f.table
	if f.inserts {
		t.rows.reserve(t.Len() + len(f.ids))
	}
	if len(t.rows.slots) == 0 {
		for i := range f.ids {
			f.ids[i] = Absent
		}
		return
	}
	f.hash(columns)
	f.matchHashes()
	if f.inserts && len(t.fresh) > 0 {
		for c, stored := range t.Keys {
			Reserve(stored, len(t.fresh))
			stored.AppendRows(f.columns[c], t.fresh)
		}
	}
	f.differs = f.differs[:0]
	for c, stored := range t.Keys {
		if names := f.namesOf(c); names != nil {
			f.noteDifferingNames(c, names)
		} else {
			f.noteDiffering(f.columns[c], stored, f.matched)
		}
	}
	if len(f.differs) == 0 {
		return
	}
	slices.Sort(f.differs)
	for _, row := range slices.Compact(f.differs) {
		f.ids[row] = f.findColliding(int(row))
	}
	if f.inserts && !slices.IsSorted(t.fresh) {
		f.reorderFresh()
	}
}

// reorderFresh renumbers the keys of this batch by their first rows. Colliding ones came last.
func (f *Finder) reorderFresh() {
	t := f.table
	had := int32(t.Len() - len(t.fresh))
	slices.Sort(t.fresh)
	renamed, slots := make([]int32, len(t.fresh)), make([]*uint64, len(t.fresh))
	for i, row := range t.fresh {
		renamed[f.ids[row]-had] = had + int32(i)
		at := f.hashes[row] >> t.rows.shift
		for int32(t.rows.slots[at])-1 != f.ids[row] {
			at = (at + 1) & uint64(len(t.rows.slots)-1)
		}
		slots[i] = &t.rows.slots[at]
	}
	for i, slot := range slots {
		*slot = *slot&hashBits | uint64(had+int32(i)+1)
	}
	for row, id := range f.ids {
		if id >= had {
			f.ids[row] = renamed[id-had]
		}
	}
	for c, stored := range t.Keys {
		f.prints[c].equals = f.prints[c].equals[:min(int(had), len(f.prints[c].equals))]
		stored.Truncate(int(had))
		stored.AppendRows(f.columns[c], t.fresh)
	}
}

// matchHashes gives each row the id of the first key with its hash, and lists the rows that found one.
func (f *Finder) matchHashes() {
	t := f.table
	slots, shift, ids := t.rows.slots, t.rows.shift&63, f.ids[:len(f.hashes)]
	if len(slots) > cachedSlots {
		var touched uint64
		for _, h := range f.hashes {
			touched += slots[h>>shift]
		}
		f.touched = touched
	}
	f.matched = page.Resized(f.matched, len(ids))
	if !f.inserts {
		f.matched = f.matched[:findHashes(slots, shift, f.hashes, ids, f.matched)]
		return
	}
	t.fresh = page.Resized(t.fresh, len(ids))
	added := insertHashes(slots, shift, f.hashes, ids, f.matched, t.fresh, t.Len())
	t.fresh, f.matched = t.fresh[:added], f.matched[:len(ids)-added]
}

// probe returns the first slot that has a hash, or the empty one where it belongs. Whether a key is
// new cannot be predicted, so one branch serves both.
func probe(slots []uint64, shift uint8, h uint64) *uint64 {
	for at := h >> (shift & 63); ; at = (at + 1) & uint64(len(slots)-1) {
		if slot := slots[at]; (slot^h)>>32*uint64(uint32(slot)) == 0 {
			return &slots[at]
		}
	}
}

func findHashes(slots []uint64, shift uint8, hashes []uint64, ids, matched []int32) (found int) {
	ids = ids[:len(hashes)]
	for i, h := range hashes {
		id := int32(*probe(slots, shift, h)) - 1
		ids[i], matched[found] = id, int32(i)
		found += int(1 + id>>31)
	}
	return found
}

func insertHashes(slots []uint64, shift uint8, hashes []uint64, ids, matched, fresh []int32, had int) (added int) {
	ids = ids[:len(hashes)]
	for i, h := range hashes {
		slot := probe(slots, shift, h)
		id := int32(*slot) - 1
		isNew := id >> 31
		id += isNew & int32(had+added+1)
		*slot, ids[i] = h|uint64(id+1), id
		matched[i-added], fresh[added] = int32(i), int32(i)
		added -= int(isNew)
	}
	return added
}

// findColliding resolves a row that shares its hash with another key.
func (f *Finder) findColliding(row int) int32 {
	t, h := f.table, f.hashes[row]
	slots := t.rows.slots
	at := h >> t.rows.shift
	for ; slots[at] != 0; at = (at + 1) & uint64(len(slots)-1) {
		id := int32(slots[at]) - 1
		if slots[at]&hashBits == h && slices.EqualFunc(f.columns, t.Keys, func(b, stored *page.Block) bool {
			return page.Compare(b, row, stored, int(id)) == 0
		}) {
			return id
		}
	}
	if !f.inserts {
		return Absent
	}
	for c, stored := range t.Keys {
		stored.AppendFrom(f.columns[c], row)
	}
	slots[at], t.fresh = h|uint64(t.Len()), append(t.fresh, int32(row))
	return int32(t.Len() - 1)
}
