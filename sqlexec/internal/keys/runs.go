package keys

import "github.com/lakesql/lakesql/internal/page"

// runsRest is how many batches pass unexamined after one with too few repeats.
const runsRest = 15

// runs finds the rows that repeat the key before them, as those of one order do, so that only the
// first of each run is hashed. It compares dictionary entries by their ids, and may miss some repeats.
type runs struct {
	resting int
	starts  []bool
	firsts  []int32
	sample  page.Page
	ids     []int32
}

// find reports whether enough rows repeat, and then lists the others in firsts.
func (r *runs) find(columns []*page.Block) bool {
	n := columns[0].Len
	if r.resting--; r.resting >= 0 || n < 2 {
		return false
	}
	r.starts = page.Resized(r.starts, n)
	clear(r.starts)
	for _, b := range columns {
		switch {
		case b.Shape == page.Constant:
		case b.Shape == page.Dictionary:
			markStarts(r.starts, b.IDs)
		case b.Type.Storage() == page.StoreInt:
			markStarts(r.starts, b.Ints)
			markStarts(r.starts, b.Nulls)
		case b.Type.Storage() == page.StoreStamp:
			markStarts(r.starts, b.Stamps)
			markStarts(r.starts, b.Nulls)
		default:
			r.resting = runsRest
			return false
		}
	}
	r.starts[0], r.firsts = true, page.Resized(r.firsts, n)
	count := 0
	for row, starts := range r.starts {
		if r.firsts[count] = int32(row); starts {
			count++
		}
	}
	if r.firsts = r.firsts[:count]; count > n/2 {
		r.resting = runsRest
	}
	return count <= n/2
}

func markStarts[T comparable](starts []bool, values []T) {
	for i := 1; i < len(values); i++ {
		differs := values[i] != values[i-1]
		starts[i] = starts[i] || differs
	}
}

func (f *Finder) findByRun(columns []*page.Block) []int32 {
	r := &f.runs
	r.sample.Select(&page.Page{Blocks: columns}, r.firsts)
	found, run := f.findByValue(r.sample.Blocks), -1
	if f.inserts {
		renumber(f.table.fresh, r.firsts)
	}
	r.ids = page.Resized(r.ids, len(r.starts))
	for row, starts := range r.starts {
		if starts {
			run++
		}
		r.ids[row] = found[run]
	}
	return r.ids
}
