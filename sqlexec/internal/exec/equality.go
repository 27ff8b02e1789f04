package exec

import (
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// mayBeUnequal reports whether b may hold a value that is not = to itself.
func mayBeUnequal(b *page.Block) bool {
	return b.MayHaveNulls() || b.Type.IsNested() || b.Type.Storage() == page.StoreFloat
}

// dropUnequal sets to Absent the ids of rows whose key is found in a table but is not = to itself.
func dropUnequal(ids []int32, key *page.Block, flags *[]bool) {
	if !mayBeUnequal(key) {
		return
	}
	if !key.Type.IsNested() && key.Type.Storage() != page.StoreFloat {
		for row, null := range key.NullFlags(flags) {
			if null {
				ids[row] = keys.Absent
			}
		}
		return
	}
	for row, id := range ids {
		if id != keys.Absent && hasNull(key, row, true) {
			ids[row] = keys.Absent
		}
	}
}

// hasNull reports whether a value is or contains NULL, or NaN if that is asked for.
func hasNull(b *page.Block, row int, orNaN bool) bool {
	if b, row = b.At(row); b.Nulls != nil && b.Nulls[row] {
		return true
	}
	from, to := row, row+1
	switch b.Type.Storage() {
	case page.StoreFloat:
		return orNaN && math.IsNaN(b.Floats[row])
	case page.StoreList:
		from, to = b.Span(row)
	}
	for _, child := range b.Children[:len(b.Type.Fields)] {
		for i := from; i < to; i++ {
			if hasNull(child, i, orNaN) {
				return true
			}
		}
	}
	return false
}

// mayEqual reports whether = gives true or NULL for two values.
func mayEqual(a *page.Block, i int, b *page.Block, j int) bool {
	if a.IsNull(i) || b.IsNull(j) {
		return true
	}
	a, i = a.At(i)
	b, j = b.At(j)
	count := 1
	switch a.Type.Kind {
	case page.Row:
	case page.Array:
		var aEnd, bEnd int
		i, aEnd = a.Span(i)
		j, bEnd = b.Span(j)
		if count = aEnd - i; count != bEnd-j {
			return false
		}
	default:
		return page.Compare(a, i, b, j) == 0 && (a.Type.Storage() != page.StoreFloat || !math.IsNaN(a.Floats[i]))
	}
	for c, child := range a.Children {
		for k := range count {
			if !mayEqual(child, i+k, b.Children[c], j+k) {
				return false
			}
		}
	}
	return true
}
