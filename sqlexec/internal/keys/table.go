// Package keys numbers distinct rows. It is the hash table behind grouping, DISTINCT and joins.
package keys

import (
	"github.com/lakesql/lakesql/internal/page"
)

// Absent is the id of a key that a table does not hold.
const Absent = -1

// A Table gives each distinct key an id, counting from 0 as they first appear.
// Keys are equal when they are NOT DISTINCT, so NULL and NaN are keys like any other.
type Table struct {
	Keys []*page.Block // flat; row i is the key with id i

	ints   *intIndex  // for one column held in Ints; else rows is used
	ranked *rankedSet // stands in for ints in some Indexes
	rows   rowIndex
	writer Finder
	fresh  []int32
}

// New returns an empty table for keys of one or more columns.
func New(types ...*page.Type) *Table {
	t := new(Table)
	for _, typ := range types {
		t.Keys = append(t.Keys, page.NewBlock(typ))
	}
	if len(types) == 1 && types[0].Storage() == page.StoreInt {
		t.ints = &intIndex{nullID: Absent}
	}
	t.writer = Finder{table: t, inserts: true}
	return t
}

// Reset empties t, and keeps its room for as many keys again.
func (t *Table) Reset() {
	for _, b := range t.Keys {
		b.Reset(b.Type)
	}
	if clear(t.rows.slots); t.ints != nil {
		clear(t.ints.dense)
		clear(t.ints.slots)
		t.ints.nullID = Absent
	}
	t.writer.memo.dicts = t.writer.memo.dicts[:0]
	for i := range t.writer.prints {
		t.writer.prints[i].equals = t.writer.prints[i].equals[:0]
	}
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.Keys[0].Len }

// Size returns the bytes that t holds.
func (t *Table) Size() int64 { return t.indexSize() + (&page.Page{Blocks: t.Keys}).Size() }

func (t *Table) indexSize() int64 {
	size := 8*int64(len(t.rows.slots)) + t.writer.memo.size()
	if t.ints != nil {
		size += t.ints.size()
	}
	for _, p := range t.writer.prints {
		if size += 4*int64(cap(p.equals)+cap(p.names)) + 8*int64(cap(p.hashes)); p.texts != nil {
			size += p.texts.Size()
		}
	}
	if t.ranked != nil {
		size += t.ranked.size()
	}
	return size
}

// IsDense reports whether t finds its keys in a plain array, which stays cheap however large it is.
func (t *Table) IsDense() bool { return t.ints != nil && t.ints.dense != nil }

// IsSparse reports whether t has far more room than its keys need.
func (t *Table) IsSparse() bool {
	const small, bytesPerKey = 256 << 10, 96
	return t.indexSize() > small+bytesPerKey*int64(t.Len())
}

// Insert returns the id of each row, and the rows that brought a new key, in the order of their
// ids. Both are valid until the next call.
func (t *Table) Insert(columns []*page.Block) (ids, fresh []int32) {
	t.fresh = t.fresh[:0]
	return t.writer.Find(columns), t.fresh
}

// Finder returns a reader of t. Once t has stopped changing, many may run at once.
func (t *Table) Finder() *Finder { return &Finder{table: t} }

// A Finder looks keys up for one goroutine.
type Finder struct {
	table   *Table
	inserts bool
	memo    memo
	runs    runs
	hasher

	ids     []int32
	matched []int32
	differs []int32
	present []int32
	values  []int64
	touched uint64
	sifted  []int32

	siftedDict *page.Block
	passes     []uint8 // by entry of siftedDict
}

// Find returns the id of each row, or Absent. The result is valid until the next call.
func (f *Finder) Find(columns []*page.Block) []int32 {
	if f.memo.adopt(columns, f.table.ints != nil) {
		return f.findByDictionary(columns)
	}
	if f.table.ints == nil && f.runs.find(columns) {
		return f.findByRun(columns)
	}
	return f.findByValue(columns)
}

func (f *Finder) findByValue(columns []*page.Block) []int32 {
	f.fit(len(columns))
	f.ids = page.Resized(f.ids, columns[0].Len)
	switch {
	case f.table.ranked != nil:
		f.findRanked(f.flats[0].Flatten(columns[0]))
	case f.table.ints != nil:
		f.findInts(f.flats[0].Flatten(columns[0]))
	default:
		f.findRows(columns)
	}
	return f.ids
}
