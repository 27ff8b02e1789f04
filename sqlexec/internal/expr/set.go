package expr

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// A valueSet is the list of an IN, hashed. It is safe for concurrent use.
type valueSet struct {
	values *page.Block
	slots  []int32 // open addressing; a position in values plus one
	// Integers that lie close together are also marked in a table, from the least on.
	marks   []uint8
	least   int64
	partial []int // the values with a NULL in them, with which a comparison may be NULL
}

func lazySet(t *page.Type, constants []*Expr) func() *valueSet {
	return sync.OnceValue(func() *valueSet {
		s := &valueSet{values: page.NewBlock(t), slots: make([]int32, 4<<bits.Len(uint(len(constants))))}
		for i, constant := range constants {
			s.values.AppendValue(constant.Value)
			if same, _ := fn.Equals(s.values, i, s.values, i); same {
				s.slots[s.slot(s.values, i)] = int32(i + 1)
			} else if !constant.Value.IsNaN() {
				s.partial = append(s.partial, i)
			}
		}
		if t.Storage() == page.StoreInt && len(s.partial) == 0 {
			s.markIntegers()
		}
		return s
	})
}

func (s *valueSet) markIntegers() {
	const widest = 1 << 16
	s.least = slices.Min(s.values.Ints)
	if span := uint64(slices.Max(s.values.Ints) - s.least); span < widest {
		s.marks = make([]uint8, span+2) // the last stands for all that is out of range
		for _, v := range s.values.Ints {
			s.marks[v-s.least] = 1
		}
	}
}

func (s *valueSet) keepMarked(values []int64, rows []int32) []int32 {
	n, marks, least := 0, s.marks, s.least
	for _, r := range rows {
		rows[n] = r
		n += int(marks[min(uint64(values[r]-least), uint64(len(marks)-1))])
	}
	return rows[:n]
}

// keepText compares with each of a few values in turn, which is quicker than hashing.
func (s *valueSet) keepText(b *page.Block, rows []int32) []int32 {
	kept := rows[:0]
	for _, r := range rows {
		text := b.Text(int(r))
		for i := range s.values.Len {
			if text == s.values.Text(i) {
				kept = append(kept, r)
				break
			}
		}
	}
	return kept
}

// slot returns where row i of b is, or the empty slot where it would be.
func (s *valueSet) slot(b *page.Block, i int) uint64 {
	mask := uint64(len(s.slots) - 1)
	at := page.Mix(0, page.Fingerprint(b, i)) & mask
	for s.slots[at] != 0 && page.Compare(s.values, int(s.slots[at]-1), b, i) != 0 {
		at = (at + 1) & mask
	}
	return at
}

// keep filters rows, in place, to those whose value is in s.
func (s *valueSet) keep(b *page.Block, rows []int32) []int32 {
	const few = 8
	switch storage := b.Type.Storage(); {
	case b.Shape == page.Flat && s.marks != nil:
		return s.keepMarked(b.Ints, fn.KeepNulls(b, rows, false))
	case b.Shape == page.Flat && storage == page.StoreBytes && s.values.Len <= few && len(s.partial) == 0:
		return s.keepText(b, fn.KeepNulls(b, rows, false))
	case storage != page.StoreInt:
		return slices.DeleteFunc(rows, func(r int32) bool { return s.slots[s.slot(b, int(r))] == 0 })
	}
	slots, values, mask, kept := s.slots, s.values.Ints, uint64(len(s.slots)-1), rows[:0]
	for _, r := range rows {
		flat, i := b.At(int(r))
		v := flat.Ints[i]
		at := page.Mix(0, uint64(v)) & mask
		for slots[at] != 0 && values[slots[at]-1] != v {
			at = (at + 1) & mask
		}
		if slots[at] != 0 && (flat.Nulls == nil || !flat.Nulls[i]) {
			kept = append(kept, r)
		}
	}
	return kept
}

// undecided reports whether row i of b, which is not in s, makes IN NULL and not FALSE.
func (s *valueSet) undecided(b *page.Block, i int) bool {
	if b.IsNull(i) || !b.Type.IsNested() {
		return b.IsNull(i) || len(s.partial) > 0
	}
	unknown := func(at int) bool { _, null := fn.Equals(s.values, at, b, i); return null }
	if whole, _ := fn.Equals(b, i, b, i); whole {
		return slices.ContainsFunc(s.partial, unknown)
	}
	for at := range s.values.Len {
		if unknown(at) {
			return true
		}
	}
	return false
}

func (c *compiler) in(e *Expr) node {
	value := c.node(e.Args[0])
	var out page.Block
	var all []int32
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		b, err := value(p, rows)
		if err != nil {
			return nil, err
		}
		set := e.set()
		out.Resize(boolean, len(rows))
		clear(out.Bools)
		all = page.AllRows(all, len(rows))
		for _, r := range set.keep(b, all) {
			out.Bools[r] = true
		}
		if b.MayHaveNulls() || b.Type.IsNested() || len(set.partial) > 0 {
			for i, found := range out.Bools {
				if !found && set.undecided(b, i) {
					out.MakeNulls()[i] = true
				}
			}
		}
		return &out, nil
	}
}
