package keys

import (
	"math"
	"math/bits"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

const (
	// An array indexed by the key beats hashing until the keys are this many times sparser than it.
	maxSparseness = 12
	minDenseSpan  = 1 << 10
	minBuiltSpan  = 1 << 20 // for a table that is laid out once and then probed many times
	// Tables with more slots than this outgrow the processor's near caches.
	cachedSlots = 1 << 15
)

// intIndex finds 64-bit keys: in an array while they lie close together, else by open addressing.
// Both hold an id plus one, so that zero is empty.
type intIndex struct {
	dense    []int32
	base     int64
	down, up bool // the ways in which keys have outgrown dense
	slots    []intSlot
	shift    uint8
	nullID   int32
	// sieve has a bit set for each key's hash. It turns most absent keys away without a branch.
	sieve      []uint64
	sieveShift uint8
}

type intSlot struct {
	key int64
	id  int32
}

func (x *intIndex) size() int64 {
	return 4*int64(len(x.dense)) + 16*int64(len(x.slots)) + 8*int64(len(x.sieve))
}

const goldenRatio = 0x9e3779b97f4a7c15

func (x *intIndex) home(key int64) uint64 {
	h := uint64(key) * goldenRatio
	return (h ^ h>>32) * 0xd6e8feb86659fd93 >> (x.shift & 63)
}

func (f *Finder) findSifted(values []int64, ids []int32) {
	x := f.table.ints
	f.sifted = page.Resized(f.sifted, len(values))
	sieve, shift, rows, n := x.sieve, x.sieveShift&63, f.sifted, 0
	for i, v := range values {
		at := uint64(v) * goldenRatio >> shift
		ids[i], rows[n] = Absent, int32(i)
		n += int(sieve[at/64] >> (at % 64) & 1)
	}
	if len(x.slots) > cachedSlots {
		var touched int32
		for _, row := range rows[:n] {
			touched += x.slots[x.home(values[row])].id
		}
		f.touched = uint64(touched)
	}
	for _, row := range rows[:n] {
		ids[row] = x.slot(values[row]).id - 1
	}
}

func (f *Finder) findInts(b *page.Block) {
	t, x := f.table, f.table.ints
	if b.Nulls == nil {
		f.findPresentInts(b.Ints, f.ids)
		return
	}
	if !f.inserts {
		// Whatever lies under a NULL is looked up too, which costs less than setting it aside.
		f.findPresentInts(b.Ints, f.ids)
		ids, nullID := f.ids[:len(b.Nulls)], x.nullID
		for i, null := range b.Nulls {
			id := ids[i]
			if null {
				id = nullID
			}
			ids[i] = id
		}
		return
	}
	from := 0
	if first := slices.Index(b.Nulls, true); x.nullID == Absent && first >= 0 {
		f.findNullableInts(b, 0, first) // so that NULL gets its id in turn
		x.nullID, t.fresh, from = int32(t.Len()), append(t.fresh, int32(first)), first
		t.Keys[0].AppendNull()
	}
	f.findNullableInts(b, from, b.Len)
}

func (f *Finder) findNullableInts(b *page.Block, from, to int) {
	f.present, f.values = f.present[:0], f.values[:0]
	for i := from; i < to; i++ {
		if f.ids[i] = f.table.ints.nullID; !b.Nulls[i] {
			f.present, f.values = append(f.present, int32(i)), append(f.values, b.Ints[i])
		}
	}
	f.differs = page.Resized(f.differs, len(f.values))
	had := len(f.table.fresh)
	f.findPresentInts(f.values, f.differs)
	renumber(f.table.fresh[had:], f.present)
	for i, row := range f.present {
		f.ids[row] = f.differs[i]
	}
}

func (f *Finder) findPresentInts(values []int64, ids []int32) {
	t, x := f.table, f.table.ints
	if x.sieve != nil {
		f.findSifted(values, ids)
		return
	}
	if len(x.slots) > cachedSlots {
		// Loads that no branch waits on overlap their cache misses.
		var touched int32
		for _, v := range values {
			touched += x.slots[x.home(v)].id
		}
		f.touched = uint64(touched)
	}
	if !f.inserts {
		x.find(values, ids)
		return
	}
	stored := t.Keys[0]
	for done := 0; done < len(values); {
		had := len(t.fresh)
		switch {
		case x.dense != nil:
			done, t.fresh = x.insertDense(values, ids, done, int32(stored.Len), t.fresh)
		case 2*(stored.Len+len(values)-done) <= len(x.slots):
			done, t.fresh = len(values), x.insertHashed(values, ids, done, int32(stored.Len), t.fresh)
		}
		if added := t.fresh[had:]; len(added) > 0 {
			Reserve(stored, len(added))
			stored.AppendRows(&page.Block{Ints: values}, added)
		}
		if done < len(values) {
			x.rebuild(stored.Ints, values[done:])
		}
	}
}

func (x *intIndex) find(values []int64, ids []int32) {
	ids = ids[:len(values)]
	if x.slots == nil {
		dense, base := x.dense, x.base
		for i, v := range values {
			id := int32(0)
			if at := uint64(v - base); at < uint64(len(dense)) {
				id = dense[at]
			}
			ids[i] = id - 1
		}
		return
	}
	for i, v := range values {
		ids[i] = x.slot(v).id - 1
	}
}

// slot returns the slot that holds key, or the empty one where it belongs.
func (x *intIndex) slot(key int64) *intSlot {
	for at := x.home(key); ; at = (at + 1) & uint64(len(x.slots)-1) {
		if s := &x.slots[at]; min(uint64(s.key^key), uint64(s.id)) == 0 {
			return s
		}
	}
}

// insertDense stops at the first value outside the array, and returns its position.
func (x *intIndex) insertDense(values []int64, ids []int32, from int, count int32, fresh []int32) (int, []int32) {
	dense, base := x.dense, x.base
	ids = ids[:len(values)]
	for i := from; i < len(values); i++ {
		at := uint64(values[i] - base)
		if at >= uint64(len(dense)) {
			return i, fresh
		}
		id := dense[at]
		if id == 0 {
			count++
			id, dense[at], fresh = count, count, append(fresh, int32(i))
		}
		ids[i] = id - 1
	}
	return len(values), fresh
}

// insertHashed has no branch on whether a key is new, which could not be predicted.
func (x *intIndex) insertHashed(values []int64, ids []int32, from int, count int32, fresh []int32) []int32 {
	n := len(fresh)
	fresh, ids = page.Resized(fresh, n+len(values)-from), ids[:len(values)]
	for i := from; i < len(values); i++ {
		s := x.slot(values[i])
		id := s.id - 1
		isNew := id >> 31
		count -= isNew
		id += isNew & count
		*s, ids[i], fresh[n] = intSlot{values[i], id + 1}, id, int32(i)
		n -= int(isNew)
	}
	return fresh[:n]
}

// rebuild lays out the stored keys with room for those that are coming.
func (x *intIndex) rebuild(stored, coming []int64) {
	before, after := stored, []int64(nil)
	if x.nullID != Absent {
		before, after = stored[:x.nullID], stored[x.nullID+1:]
	}
	if x.dense != nil {
		x.down, x.up = x.down || coming[0] < x.base, x.up || coming[0] >= x.base
	}
	if !x.tryDense(before, after, coming) {
		width := bits.Len(uint(2 * (len(stored) + len(coming))))
		x.dense, x.slots, x.shift = nil, emptySlots[intSlot](1<<width), uint8(64-width)
	}
	for id, key := range stored {
		switch {
		case int32(id) == x.nullID:
		case x.dense != nil:
			x.dense[key-x.base] = int32(id) + 1
		default:
			*x.slot(key) = intSlot{key, int32(id) + 1}
		}
	}
}

// tryDense makes x an empty array that covers the keys, if they lie close enough together.
func (x *intIndex) tryDense(keys ...[]int64) bool {
	low, high, count := int64(math.MaxInt64), int64(math.MinInt64), 0
	for _, some := range keys {
		count += len(some)
		for _, key := range some {
			low, high = min(low, key), max(high, key)
		}
	}
	if count == 0 || uint64(high-low) > uint64(max(count*maxSparseness, minDenseSpan)) {
		return false
	}
	span := high - low + 1
	margin := span/2 + 16
	if x.down {
		low, span = low-margin, span+margin // may wrap around, as positions then do
	}
	if x.up {
		span += margin
	}
	x.slots, x.dense, x.base = nil, emptySlots[int32](int(span)), low
	return true
}
