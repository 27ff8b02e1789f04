package keys

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/sample"
)

func compareRows(a, b []page.Value) int { return slices.CompareFunc(a, b, page.Value.Compare) }

// Ids count keys in the order of their first rows, whatever the shapes and sizes of the batches.
func TestIDsMatchASortedList(t *testing.T) {
	for seed := range sample.Seeds(150) {
		s := sample.New(seed)
		types := s.Pick(1 + s.IntN(2)*s.IntN(3))
		table := New(types...)
		var sorted [][]page.Value
		var ids []int32
		for range 6 {
			p := s.Page(types, 1+s.IntN(300))
			if seed%3 == 0 {
				var runs []int32
				for row := range int32(p.Len) {
					runs = append(runs, slices.Repeat([]int32{row}, 1+s.IntN(5))...)
				}
				drawn := p
				p = new(page.Page)
				p.Select(drawn, runs)
			}
			found := slices.Clone(table.Finder().Find(p.Blocks))
			had := int32(table.Len())
			got, fresh := table.Insert(p.Blocks)
			var wantFresh []int32
			for i, row := range sample.Rows(p) {
				at, known := slices.BinarySearchFunc(sorted, row, compareRows)
				if !known {
					sorted, ids = slices.Insert(sorted, at, row), slices.Insert(ids, at, int32(len(ids)))
					wantFresh = append(wantFresh, int32(i))
				}
				wantFound := ids[at]
				if wantFound >= had {
					wantFound = Absent
				}
				if got[i] != ids[at] || found[i] != wantFound {
					t.Fatalf("seed %d, %v, row %d: inserted as %d and found as %d, want %d and %d", seed, types, i, got[i], found[i], ids[at], wantFound)
				}
			}
			if !slices.Equal(fresh, wantFresh) {
				t.Fatalf("seed %d: fresh rows %v, want %v", seed, fresh, wantFresh)
			}
		}
		stored := sample.Rows(&page.Page{Len: table.Len(), Blocks: table.Keys})
		for at, id := range ids {
			if compareRows(stored[id], sorted[at]) != 0 {
				t.Fatalf("seed %d: key %d is %v, want %v", seed, id, stored[id], sorted[at])
			}
		}
	}
}

// The same texts lie at other positions in each dictionary, and large dictionaries get names late, or never.
func TestIDsHoldAcrossDictionariesAndResets(t *testing.T) {
	varchar, s := page.Of(page.Varchar), sample.New(1)
	table, want := New(varchar, page.Of(page.BigInt)), map[string]int32{}
	for round, entries := range []int{5, 7, 5, 3000, 1100, 1100, 6, 900, 900, 900, 900, 900, 900, 5, 5} {
		dict := page.BlockOf(varchar, page.Value{})
		for _, n := range s.Perm(entries) {
			dict.AppendText(strconv.Itoa(n + round*(entries-5)))
		}
		if round == 4 || round == 14 {
			table.Reset()
			clear(want)
		}
		for range 12 {
			texts, numbers := &page.Block{Type: varchar, Shape: page.Dictionary, Dict: dict, Len: page.BatchRows}, page.NewBlock(page.Of(page.BigInt))
			for range texts.Len {
				texts.IDs = append(texts.IDs, s.Int32N(int32(dict.Len)))
				numbers.AppendInt(s.Int64N(40))
			}
			ids, _ := table.Insert([]*page.Block{texts, numbers})
			for row, id := range ids {
				key := fmt.Sprint(texts.IsNull(row), texts.Value(row).Text(), " ", numbers.Ints[row])
				if _, known := want[key]; !known {
					want[key] = int32(len(want))
				}
				if id != want[key] {
					t.Fatalf("round %d: %s has id %d, want %d", round, key, id, want[key])
				}
			}
		}
	}
}

func TestIntegersAtTheEndsOfTheirRange(t *testing.T) {
	table := New(page.Of(page.BigInt))
	keys := []int64{math.MaxInt64 - 1, math.MaxInt64, math.MinInt64, math.MinInt64 + 1, 0, -1}
	for round := range 2 {
		for want, key := range keys {
			if ids, _ := table.Insert([]*page.Block{page.BlockOf(page.Of(page.BigInt), page.IntValue(key))}); ids[0] != int32(want) {
				t.Fatalf("round %d: %d has id %d, want %d", round, key, ids[0], want)
			}
		}
	}
}

// So many keys are bound to share the 32 bits of hash that a slot keeps.
func TestCollidingHashes(t *testing.T) {
	const count = 300 * page.BatchRows
	integer := page.Of(page.BigInt)
	table, b := New(integer, integer), new(page.Block)
	for range 2 {
		for from := 0; from < count; from += page.BatchRows {
			b.Resize(integer, page.BatchRows)
			for i := range b.Ints {
				b.Ints[i] = int64(from+i) * int64(from+i)
			}
			ids, _ := table.Insert([]*page.Block{b, b})
			for i, id := range ids {
				if int(id) != from+i {
					t.Fatalf("row %d has id %d", from+i, id)
				}
			}
		}
	}
}

// One dictionary serves every batch, with each text in it twice, and enough keys share a hash.
func TestKeysFromALastingDictionary(t *testing.T) {
	const texts, count = 1000, 200 * page.BatchRows
	integer, text := page.Of(page.BigInt), page.Of(page.Varchar)
	table, numbers, words := New(integer, text), new(page.Block), &page.Block{Type: text, Len: page.BatchRows, Shape: page.Dictionary, Dict: page.NewBlock(text)}
	for entry := range 2 * texts {
		words.Dict.AppendText(strconv.Itoa(entry % texts))
	}
	for round := range 3 {
		for from := 0; from < count; from += page.BatchRows {
			numbers.Reset(integer)
			words.IDs = words.IDs[:0]
			for row := from; row < from+page.BatchRows; row++ {
				numbers.AppendInt(int64(row / texts))
				words.IDs = append(words.IDs, int32(row%texts+round/2*texts))
			}
			ids, _ := table.Insert([]*page.Block{numbers, words})
			for i, id := range ids {
				if int(id) != from+i {
					t.Fatalf("round %d: row %d has id %d", round, from+i, id)
				}
			}
		}
	}
}
