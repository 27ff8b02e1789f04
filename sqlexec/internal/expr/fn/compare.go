package fn

import (
	"bytes"
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

// Both sides of a comparison have one storage and scale, which the caller sees to.
var comparisons = []overload{
	{sig: "=|<>|<|<=|>|>=(any, any) -> boolean", keep: keepCompared, traits: total,
		doc: "NULL if either side is. NaN is unequal to everything. Arrays and rows compare element by element."},
	{sig: "is distinct from|is not distinct from(any, any) -> boolean", keep: keepDistinct, traits: total | seesNulls,
		doc: "Like `<>` and `=`, with NULL equal to NULL and NaN to NaN."},
	{sig: "is null(any) -> boolean", traits: total | seesNulls, doc: "Never NULL itself.",
		keep: func(k *Kernel, rows []int32) ([]int32, error) { return KeepNulls(k.args[0], rows, true), nil }},
	{sig: "not(boolean) -> boolean", batch: negateBools, traits: total, doc: "NULL stays NULL."},
	{sig: "greatest|least(T...) -> T", row: extreme, types: ordered(first), traits: total,
		doc: "The largest or smallest argument; NULL if any is."},
	{sig: "nullif(T, boolean) -> T", row: nullWhere, traits: total | seesNulls | internal},
	{sig: "nested comparison(any, any, varchar) -> boolean", row: compareNested, traits: internal},
}

// A verdict is a set of the outcomes of a comparison.
type verdict uint8

const (
	less verdict = 1 << iota
	equal
	greater
	unordered // NaN
	unknown   // a NULL inside a nested value
)

var accepted = map[string]verdict{
	"=": equal, "<>": less | greater | unordered, "<": less, "<=": less | equal, ">": greater, ">=": greater | equal,
}

// verdictOf takes -1, 0 or 1.
func verdictOf(order int) verdict { return 1 << uint(order+1) }

// count is 1 for true. Adding it to an index filters with no branch to mispredict.
func count(v bool) int {
	if v {
		return 1
	}
	return 0
}

func keepWhere(rows []int32, test func(r int) bool) []int32 {
	n := 0
	for _, r := range rows {
		rows[n] = r
		n += count(test(int(r)))
	}
	return rows[:n]
}

// KeepNulls keeps the rows of b that are NULL, or those that are not.
func KeepNulls(b *page.Block, rows []int32, null bool) []int32 {
	switch {
	case !b.MayHaveNulls() && null:
		return rows[:0]
	case !b.MayHaveNulls():
		return rows
	case b.Shape == page.Flat:
		nulls := b.Nulls
		return keepWhere(rows, func(r int) bool { return nulls[r] == null })
	case b.Shape == page.Dictionary:
		nulls, ids := b.Dict.Nulls, b.IDs
		return keepWhere(rows, func(r int) bool { return nulls[ids[r]] == null })
	}
	return keepWhere(rows, func(r int) bool { return b.IsNull(r) == null })
}

func keepCompared(k *Kernel, rows []int32) ([]int32, error) {
	want, left, right := accepted[k.name], k.args[0], k.args[1]
	switch left.Type.Storage() {
	case page.StoreInt:
		if right.Shape == page.Constant {
			return keepIntRange(left, right.Dict.Ints[0], want, rows), nil
		}
		return keepOrdered(k.flat(0).Ints, k.flat(1).Ints, want, rows), nil
	case page.StoreFloat:
		return keepOrdered(k.flat(0).Floats, k.flat(1).Floats, want, rows), nil
	case page.StoreStamp:
		a, b := k.flat(0).Stamps, k.flat(1).Stamps
		return keepWhere(rows, func(r int) bool { return verdictOf(a[r].Cmp(b[r]))&want != 0 }), nil
	case page.StoreWide:
		a, b := k.flat(0).Wides, k.flat(1).Wides
		return keepWhere(rows, func(r int) bool { return verdictOf(a[r].Cmp(b[r]))&want != 0 }), nil
	case page.StoreBytes:
		return keepBytes(left, right, want, rows), nil
	}
	return keepWhere(rows, func(r int) bool { return verdictOf(page.Compare(left, r, right, r))&want != 0 }), nil
}

// keepIntRange makes every comparison with a constant one test of a range, which for <> wraps around.
func keepIntRange(b *page.Block, constant int64, want verdict, rows []int32) []int32 {
	low, high := int64(math.MinInt64), int64(math.MaxInt64)
	switch {
	case want == less && constant == low, want == greater && constant == high:
		return rows[:0]
	case want&unordered != 0:
		low, high = constant+1, constant-1
	default:
		if want&less == 0 {
			low = constant + int64(count(want&equal == 0))
		}
		if want&greater == 0 {
			high = constant - int64(count(want&equal == 0))
		}
	}
	span := uint64(high - low)
	switch b.Shape {
	case page.Flat:
		values := b.Ints
		return keepWhere(rows, func(r int) bool { return uint64(values[r]-low) <= span })
	case page.Dictionary:
		values, ids := b.Dict.Ints, b.IDs
		return keepWhere(rows, func(r int) bool { return uint64(values[ids[r]]-low) <= span })
	}
	return rows[:len(rows)*count(uint64(b.Dict.Ints[0]-low) <= span)]
}

func keepOrdered[T int64 | float64](a, b []T, want verdict, rows []int32) []int32 {
	if want&(less|greater) == greater {
		a, b, want = b, a, want&equal|less
	}
	switch want {
	case equal:
		return keepWhere(rows, func(r int) bool { return a[r] == b[r] })
	case less:
		return keepWhere(rows, func(r int) bool { return a[r] < b[r] })
	case less | equal:
		return keepWhere(rows, func(r int) bool { return a[r] <= b[r] })
	}
	return keepWhere(rows, func(r int) bool { return a[r] != b[r] })
}

func bytesAt(b *page.Block, i int) []byte {
	b, i = b.At(i)
	return b.Bytes(i)
}

func keepBytes(a, b *page.Block, want verdict, rows []int32) []int32 {
	switch same := want == equal; {
	case !same && want&unordered == 0:
		return keepWhere(rows, func(r int) bool { return verdictOf(bytes.Compare(bytesAt(a, r), bytesAt(b, r)))&want != 0 })
	case a.Shape == page.Flat && b.Shape == page.Constant:
		constant := b.Dict.Bytes(0)
		return keepWhere(rows, func(r int) bool { return bytes.Equal(a.Bytes(r), constant) == same })
	default:
		return keepWhere(rows, func(r int) bool { return bytes.Equal(bytesAt(a, r), bytesAt(b, r)) == same })
	}
}

func keepDistinct(k *Kernel, rows []int32) ([]int32, error) {
	distinct := k.name == "is distinct from"
	return keepWhere(rows, func(r int) bool { return (page.Compare(k.args[0], r, k.args[1], r) != 0) == distinct }), nil
}

func negateBools(k *Kernel) error {
	k.out.Resize(k.Result, k.n)
	for i, v := range k.flat(0).Bools {
		k.out.Bools[i] = !v
	}
	return nil
}

func nullWhere(k *Kernel) error {
	if b, i := k.at(1); !b.IsNull(i) && b.Bools[i] {
		return k.putNull()
	}
	return identity(k)
}

func isNaN(b *page.Block, i int) bool {
	b, i = b.At(i)
	return b.Type.Storage() == page.StoreFloat && math.IsNaN(b.Floats[i])
}

// beats reports whether row i of a replaces row j of b as the largest or smallest. NaN never does.
func beats(a *page.Block, i int, b *page.Block, j int, largest bool) bool {
	order := page.Compare(a, i, b, j)
	return !isNaN(a, i) && (isNaN(b, j) || order != 0 && order > 0 == largest)
}

func extreme(k *Kernel) error {
	best := k.args[0]
	for _, arg := range k.args[1:] {
		if beats(arg, k.i, best, k.i, k.name == "greatest") {
			best = arg
		}
	}
	return k.putFrom(best, k.i)
}

// Orderable reports whether values of t can be sorted.
func Orderable(t *page.Type) bool {
	return t.Kind != page.Map && t.Kind != page.JSON && t.Kind != page.Variant &&
		!slices.ContainsFunc(t.Fields, func(f page.Field) bool { return !Orderable(f.Type) })
}
