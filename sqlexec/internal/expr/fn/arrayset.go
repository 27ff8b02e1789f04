package fn

import (
	"math/bits"

	"github.com/lakesql/lakesql/internal/page"
)

var arraySets = []overload{
	{sig: "array_distinct(array(T)) -> array(T)", row: arrayUnion, traits: total, doc: "Each value once, in order of first appearance. NULL equals NULL."},
	{sig: "array_union(array(T), array(T)) -> array(T)", row: arrayUnion, traits: total},
	{sig: "array_intersect|array_except(array(T), array(T)) -> array(T)", row: arraySubset, traits: total},
	{sig: "arrays_overlap(array(T), array(T)) -> boolean", row: arraysOverlap, traits: total, doc: "NULL if they share no value and one holds a NULL."},
	{sig: "array_histogram(array(T)) -> map(T, bigint)", row: arrayHistogram, traits: total, doc: "How often each value other than NULL occurs."},
}

// An index finds values among some rows of a block, by open addressing.
type index struct {
	items *page.Block
	slots []int32 // a row of items, plus one
}

// index returns the kernel's nth index, emptied, with room for size rows of items.
func (k *Kernel) index(n int, items *page.Block, size int) *index {
	return k.indexes[n].reset(items, size)
}

func (x *index) reset(items *page.Block, size int) *index {
	x.items, x.slots = items, page.Resized(x.slots, 2<<bits.Len(uint(size)))
	clear(x.slots)
	return x
}

func (x *index) slot(b *page.Block, i int) *int32 {
	mask := uint64(len(x.slots) - 1)
	at := page.Mix(0, page.Fingerprint(b, i)) & mask
	for x.slots[at] != 0 && page.Compare(x.items, int(x.slots[at]-1), b, i) != 0 {
		at = (at + 1) & mask
	}
	return &x.slots[at]
}

// find returns the row of x.items that is not distinct from row i of b, or -1.
func (x *index) find(b *page.Block, i int) int { return int(*x.slot(b, i)) - 1 }

// add appends row i of b to x.items unless it is there already, and returns where it is.
func (x *index) add(b *page.Block, i int) (at int, added bool) {
	slot := x.slot(b, i)
	if added = *slot == 0; added {
		x.items.AppendFrom(b, i)
		*slot = int32(x.items.Len)
	}
	return int(*slot) - 1, added
}

// indexOf indexes l in place. Of equal items, it keeps the last.
func (k *Kernel) indexOf(l list) *index { return k.indexes[1].fill(l) }

func (x *index) fill(l list) *index {
	x.reset(l.items, l.len())
	for at := l.from; at < l.to; at++ {
		*x.slot(l.items, at) = int32(at + 1)
	}
	return x
}

// distinctOut returns an index over the elements or keys of the result, with room for those of every argument.
func (k *Kernel) distinctOut() *index {
	size := 0
	for a := range k.args {
		size += k.list(a).len()
	}
	return k.index(0, k.elementsOut(), size)
}

func arrayUnion(k *Kernel) error {
	out := k.distinctOut()
	for a := range k.args {
		l := k.list(a)
		for at := l.from; at < l.to; at++ {
			out.add(l.items, at)
		}
	}
	return k.putNested()
}

func arraySubset(k *Kernel) error {
	l, other, shared := k.list(0), k.list(1), k.name == "array_intersect"
	if shared && l.len() < other.len() { // Trino's order is that of the longer
		l, other = other, l
	}
	out, members := k.distinctOut(), k.indexOf(other)
	for at := l.from; at < l.to; at++ {
		if members.find(l.items, at) >= 0 == shared {
			out.add(l.items, at)
		}
	}
	return k.putNested()
}

func arraysOverlap(k *Kernel) error {
	l, other := k.list(0), k.list(1)
	members := k.indexOf(other)
	for at := l.from; at < l.to; at++ {
		if !l.items.IsNull(at) && members.find(l.items, at) >= 0 {
			return k.putBool(true)
		}
	}
	return k.putVerdict(false, l.len() > 0 && other.len() > 0 && (l.hasNull() || other.hasNull()))
}

func arrayHistogram(k *Kernel) error {
	l, keys, counts := k.list(0), k.distinctOut(), k.out.Children[1]
	for at := l.from; at < l.to; at++ {
		if l.items.IsNull(at) {
			continue
		}
		key, added := keys.add(l.items, at)
		if added {
			counts.AppendInt(0)
		}
		counts.Ints[key]++
	}
	return k.putNested()
}
