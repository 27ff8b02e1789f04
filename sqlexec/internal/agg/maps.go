package agg

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
)

func bindMapAgg(f *Function) bool {
	return f.collects(page.MapOf(f.Args[0], f.Args[1]), 0, func(out *page.Block, args []*page.Block, rows []int32) error {
		appendMap(out, args[0], rows, func(values *page.Block, same []int32) { values.AppendFrom(args[1], int(same[0])) })
		return nil
	})
}

func bindMultimapAgg(f *Function) bool {
	return f.collects(page.MapOf(f.Args[0], page.ArrayOf(f.Args[1])), 0, func(out *page.Block, args []*page.Block, rows []int32) error {
		appendMap(out, args[0], rows, func(values *page.Block, same []int32) {
			values.Children[0].AppendRows(args[1], same)
			values.EndNested()
		})
		return nil
	})
}

func bindMapUnion(f *Function) bool {
	return f.Args[0].Kind == page.Map && f.collects(f.Args[0], 0, func(out *page.Block, args []*page.Block, rows []int32) error {
		var entries []int32
		for _, row := range rows {
			for entry, end := args[0].Span(int(row)); entry < end; entry++ {
				entries = append(entries, int32(entry))
			}
		}
		appendMap(out, args[0].Children[0], entries, func(values *page.Block, same []int32) {
			values.AppendFrom(args[0].Children[1], int(same[0]))
		})
		return nil
	})
}

func bindHistogram(f *Function) bool {
	return f.returns(page.MapOf(f.Args[0], page.Of(page.BigInt)), func() Accumulator {
		h := new(histogram)
		h.distinct = newDistinct(newCollector(f.Args, keepNulls, h.appendCounts), f.Args, false)
		return h
	})
}

// histogram collects each value of a group once, so its id among the distinct ones is its row.
type histogram struct {
	*distinct
	counts states[int64]
	in     input
}

func (h *histogram) Add(groups []int32, args []*page.Block) error {
	groups, b := h.in.present(groups, args[0])
	ids, err := h.admit(groups, []*page.Block{b})
	h.counts.Grow(h.seen.Len())
	for _, id := range ids {
		h.counts.of[id]++
	}
	return err
}

func (h *histogram) appendCounts(out *page.Block, args []*page.Block, rows []int32) error {
	for _, row := range rows {
		out.Children[1].AppendInt(h.counts.of[row])
	}
	return appendArray(out, args, rows)
}

func (h *histogram) Size() int64 { return h.distinct.Size() + h.counts.Size() }

// appendMap appends a map with an entry for each distinct key among the rows, in the order in
// which they first appear. appendValue gets the rows that share a key.
func appendMap(out, key *page.Block, rows []int32, appendValue func(values *page.Block, same []int32)) {
	if orderable(key.Type) {
		sortRows(rows, key, order.Key{})
	} else { // fingerprints bring equal keys together too
		slices.SortStableFunc(rows, func(i, j int32) int {
			return cmp.Compare(page.Fingerprint(key, int(i)), page.Fingerprint(key, int(j)))
		})
	}
	var runs [][]int32
	for from, to := 0, 1; from < len(rows); from, to = to, to+1 {
		for to < len(rows) && page.Compare(key, int(rows[from]), key, int(rows[to])) == 0 {
			to++
		}
		runs = append(runs, rows[from:to])
	}
	slices.SortFunc(runs, func(a, b []int32) int { return int(a[0] - b[0]) })
	for _, same := range runs {
		out.Children[0].AppendFrom(key, int(same[0]))
		appendValue(out.Children[1], same)
	}
	out.EndNested()
}
