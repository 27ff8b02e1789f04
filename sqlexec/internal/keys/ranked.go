package keys

import (
	"context"
	"math/bits"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// A rankedSet has a bit for each integer of a range. A key's rank among those present is a perfect
// hash that keeps their order, and the set is a sixteenth of an array of ids.
type rankedSet struct {
	base  int64
	words []rankedWord // the last is empty, and stands for everything out of range
	ids   []int32      // by rank, plus one
}

type rankedWord struct {
	present uint32
	before  int32 // the keys in earlier words
}

func (s *rankedSet) size() int64 { return 8*int64(len(s.words)) + 4*int64(len(s.ids)) }

// rank takes a key that is present.
func (s *rankedSet) rank(key int64) int32 {
	at := uint64(key - s.base)
	word := s.words[at/32]
	return word.before + int32(bits.OnesCount32(word.present&(1<<(at%32)-1)))
}

// keep filters rows in place to those whose values are present.
func (s *rankedSet) keep(values []int64, rows []int32) []int32 {
	words, base, n := s.words, s.base, 0
	for _, row := range rows {
		at := uint64(values[row] - base)
		rows[n] = row
		n += int(words[min(at/32, uint64(len(words)-1))].present >> (at % 32) & 1)
	}
	return rows[:n]
}

func (f *Finder) findRanked(b *page.Block) {
	s, ids := f.table.ranked, f.ids
	f.sifted = page.AllRows(f.sifted, len(ids))
	for i := range ids {
		ids[i] = Absent
	}
	for _, row := range s.keep(b.Ints, f.sifted) {
		ids[row] = s.ids[s.rank(b.Ints[row])] - 1
	}
	for row, null := range b.Nulls {
		if null {
			ids[row] = f.table.ints.nullID
		}
	}
}

// layOutRanked marks the keys, which lie from low to high.
func (x *indexer) layOutRanked(ctx context.Context, low, high int64) error {
	b, s := x.rows.Blocks[0], &rankedSet{base: low, words: make([]rankedWord, uint64(high-low)/32+2)}
	err := x.spread(ctx, len(x.ids), func(ctx context.Context, task int) error {
		for row, to := x.bounds(task); row < to; row++ {
			switch at := uint64(b.Ints[row] - low); {
			case b.Nulls != nil && b.Nulls[row]:
			case x.shared:
				atomic.OrUint32(&s.words[at/32].present, 1<<(at%32))
			default:
				s.words[at/32].present |= 1 << (at % 32)
			}
		}
		return env.Proceed(ctx)
	})
	var count int32
	for i := range s.words {
		s.words[i].before = count
		count += int32(bits.OnesCount32(s.words[i].present))
	}
	s.ids, x.table.ranked = make([]int32, count), s
	return err
}

// Sift filters rows in place to at least those whose value in a key's one column is in the table.
func (f *Finder) Sift(column *page.Block, rows []int32) []int32 {
	if t := f.table; t.ranked != nil && t.ints.nullID == Absent && (column.Shape == page.Flat || column.Dict.Len > maxMemoOfInts) {
		f.fit(1)
		return t.ranked.keep(f.flats[0].Flatten(column).Ints, rows)
	}
	if column.Shape == page.Dictionary && column.Dict.Len <= maxMemoOfInts {
		return f.siftEntries(column, rows)
	}
	ids, n := f.Find([]*page.Block{column}), 0
	for _, row := range rows {
		rows[n] = row
		n += int(1 + ids[row]>>31)
	}
	return rows[:n]
}

// siftEntries looks a small dictionary up once, and whole.
func (f *Finder) siftEntries(column *page.Block, rows []int32) []int32 {
	if f.siftedDict != column.Dict {
		f.siftedDict, f.passes = column.Dict, f.passes[:0]
		for _, id := range f.findByValue([]*page.Block{column.Dict}) {
			f.passes = append(f.passes, uint8(1+id>>31))
		}
	}
	return page.KeepEntries(rows, column.IDs, f.passes)
}
