package exec

import (
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// pick makes view the given columns of p.
func pick(view, p *page.Page, columns []int) *page.Page {
	view.Len, view.Blocks = p.Len, view.Blocks[:0]
	for _, c := range columns {
		view.Blocks = append(view.Blocks, p.Blocks[c])
	}
	return view
}

func pickFrom[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// firstColumns lists the positions 0 up to n.
func firstColumns(n int) []int {
	columns := make([]int, n)
	for c := range columns {
		columns[c] = c
	}
	return columns
}

// place returns the position of c in columns, to which it adds c if it must.
func place(columns *[]int, c int) int {
	if !slices.Contains(*columns, c) {
		*columns = append(*columns, c)
	}
	return slices.Index(*columns, c)
}

// refer makes dst the given rows of src, which never changes, without copying long values.
func refer(dst, src *page.Block, rows []int32) {
	if src.Shape != page.Flat || src.Type.Storage() < page.StoreBytes {
		dst.Select(src, rows)
		return
	}
	dst.Type, dst.Len, dst.Shape, dst.Dict, dst.Nulls = src.Type, len(rows), page.Dictionary, src, nil
	dst.IDs = append(dst.IDs[:0], rows...)
}

// batchOf returns how many of some rows, which take so many bytes in all, make a page.
func batchOf(rows int, bytes int64) int {
	return int(max(1, min(page.BatchRows, page.BatchBytes*int64(rows)/(bytes+1))))
}

// repeatable returns how many rows a page may take from blocks, if any row may be taken each time.
func repeatable(blocks []*page.Block) int {
	var widest int64
	for _, b := range blocks {
		if b.Shape != page.Flat || b.Type.Storage() < page.StoreBytes {
			continue
		}
		var bytes int64
		for row := range b.Len {
			bytes = max(bytes, b.FlatBytes(row, row+1))
		}
		widest += bytes
	}
	return batchOf(1, widest)
}
