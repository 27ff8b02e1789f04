package fn

import (
	"math/rand/v2"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// maxElements bounds an array that a function makes up from a few numbers.
const maxElements = 100_000

var arrays = []overload{
	{sig: "row(any...) -> row", row: makeRow, traits: total | seesNulls, types: func(params []*page.Type) (*page.Type, error) { return rowOf(params), nil },
		doc: "`ROW(a, b)` and `ARRAY[a, b]`."},
	{sig: "array(T...?) -> array(T)", row: makeArray, traits: total | seesNulls},
	{sig: "[](array(T), bigint) -> T", row: subscript, doc: "`a[i]`, counting from 1. Past the end is an error."},
	{sig: "element_at(array(T), bigint) -> T", row: subscript, doc: "The same, but NULL past the end, and from the end if negative."},
	{sig: "array_first|array_last(array(T)) -> T", row: arrayEnd, traits: total, doc: "NULL for an empty array."},
	{sig: "cardinality(array(T)) -> bigint", row: cardinality, traits: total, doc: "The number of elements."},
	{sig: "concat(array(T)...) -> array(T)", row: concatArrays, traits: total, doc: "Also written `a || b`."},
	{sig: "concat(array(T), T) -> array(T)", row: concatArrays, traits: total},
	{sig: "concat(T, array(T)) -> array(T)", row: concatArrays, traits: total},
	{sig: "contains(array(T), T) -> boolean", row: contains, traits: total, doc: "As IN: NULL if not found and an element is NULL."},
	{sig: "contains_sequence(array(T), array(T)) -> boolean", row: containsSequence, traits: total, doc: "Whether the second is a run of the first."},
	{sig: "array_position(array(T), T) -> bigint", row: arrayPosition, traits: total, doc: "The first position of a value, or 0."},
	{sig: "array_remove(array(T), T) -> array(T)", row: arrayRemove, traits: total, doc: "Without every element equal to a value."},
	{sig: "array_join(array(varchar), varchar, varchar?) -> varchar", row: joinArray,
		doc: "Joins with a separator. NULLs are left out, or shown as the third argument."},
	{sig: "array_join(array(T), varchar, varchar?) -> varchar", row: joinArray, types: elementsAsText},
	{sig: "array_min|array_max(array(T)) -> T", row: arrayExtreme, types: ordered(element), traits: total, doc: "NULL if any element is."},
	{sig: "array_sort(array(T)) -> array(T)", row: arraySort, types: ordered(first), traits: total, doc: "Ascending, with NULLs last."},
	{sig: "reverse(array(T)) -> array(T)", row: reordered(slices.Reverse), traits: total, doc: "Backwards."},
	{sig: "shuffle(array(T)) -> array(T)", traits: total | volatile, doc: "In random order.",
		row: reordered(func(order []int32) {
			rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		})},
	{sig: "slice(array(T), bigint, bigint) -> array(T)", row: slice, doc: "From a position, which counts from the end if negative, for a length."},
	{sig: "trim_array(array(T), bigint) -> array(T)", row: trimArray, doc: "Without so many elements at the end."},
	{sig: "flatten(array(array(T))) -> array(T)", row: flatten, traits: total, doc: "The inner arrays, end to end."},
	{sig: "repeat(T, bigint) -> array(T)", row: repeat, traits: seesNulls, doc: "So many copies."},
	{sig: "sequence(bigint, bigint, bigint?) -> array(bigint)", row: sequence, doc: "From the first to the second, by 1, -1 or a step."},
	{sig: "sequence(date, date) -> array(date)", row: sequence},
	{sig: "sequence(dated, dated, interval) -> array(dated)", row: timeSequence, types: sequenceType},
	{sig: "ngrams(array(T), bigint) -> array(array(T))", row: ngrams, doc: "Every run of so many elements."},
	{sig: "combinations(array(T), bigint) -> array(array(T))", row: combinations, doc: "Every choice of so many elements, up to 5."},
	{sig: "zip(any, any...) -> array(row)", row: zip, types: zippedType, traits: total, doc: "Arrays side by side, the shorter ones padded with NULL."},
}

func rowOf(types []*page.Type) *page.Type {
	fields := make([]page.Field, len(types))
	for i, t := range types {
		fields[i].Type = t
	}
	return page.RowOf(fields...)
}

func (l list) hasNull() bool {
	return l.items.Nulls != nil && slices.Contains(l.items.Nulls[l.from:l.to], true)
}

// elementsOut is where the elements or keys of the result go.
func (k *Kernel) elementsOut() *page.Block { return k.out.Children[0] }

func (k *Kernel) putRange(items *page.Block, from, to int) error {
	k.elementsOut().AppendRange(items, from, to)
	return k.putNested()
}

func makeRow(k *Kernel) error {
	for a, arg := range k.args {
		k.out.Children[a].AppendFrom(arg, k.i)
	}
	return k.putNested()
}

func makeArray(k *Kernel) error {
	for _, arg := range k.args {
		k.elementsOut().AppendFrom(arg, k.i)
	}
	return k.putNested()
}

func cardinality(k *Kernel) error { return k.putInt(int64(k.list(0).len())) }

func subscript(k *Kernel) error {
	l, n := k.list(0), k.int(1)
	switch size := int64(l.len()); {
	case n == 0:
		return errs.New(errs.Data, "array subscript 0: indices start at 1")
	case n > 0 && n <= size:
		return k.putFrom(l.items, l.from+int(n)-1)
	case k.name == "[]":
		return errs.New(errs.Data, "array subscript %d is out of bounds for an array of length %d", n, size)
	case n < 0 && n >= -size:
		return k.putFrom(l.items, l.to+int(n))
	}
	return k.putNull()
}

func arrayEnd(k *Kernel) error {
	switch l := k.list(0); {
	case l.len() == 0:
		return k.putNull()
	case k.name == "array_first":
		return k.putFrom(l.items, l.from)
	default:
		return k.putFrom(l.items, l.to-1)
	}
}

func concatArrays(k *Kernel) error {
	for a, arg := range k.args {
		if !k.Params[a].Equal(k.Result) {
			k.elementsOut().AppendFrom(arg, k.i)
			continue
		}
		l := k.list(a)
		k.elementsOut().AppendRange(l.items, l.from, l.to)
	}
	return k.putNested()
}

// search returns the position from 1 of the first element that equals argument 1, or 0 and
// whether some comparison was NULL.
func (k *Kernel) search() (position int64, undecided bool) {
	l := k.list(0)
	if sought, i := k.args[1].At(k.i); l.items.Nulls == nil && !sought.IsNull(i) {
		switch l.items.Type.Storage() {
		case page.StoreInt:
			return int64(slices.Index(l.items.Ints[l.from:l.to], sought.Ints[i]) + 1), false
		case page.StoreBytes:
			for at, text := l.from, sought.Text(i); at < l.to; at++ {
				if l.items.Text(at) == text {
					return int64(at-l.from) + 1, false
				}
			}
			return 0, false
		}
	}
	for at := l.from; at < l.to; at++ {
		same, null := Equals(l.items, at, k.args[1], k.i)
		if same {
			return int64(at-l.from) + 1, false
		}
		undecided = undecided || null
	}
	return 0, undecided
}

func (k *Kernel) putVerdict(v, undecided bool) error {
	if undecided {
		return k.putNull()
	}
	return k.putBool(v)
}

func contains(k *Kernel) error {
	position, undecided := k.search()
	return k.putVerdict(position > 0, undecided)
}

func arrayPosition(k *Kernel) error {
	position, _ := k.search()
	return k.putInt(position)
}

func containsSequence(k *Kernel) error {
	l, run := k.list(0), k.list(1)
	for start := l.from; start+run.len() <= l.to; start++ {
		n := 0
		for n < run.len() && page.Compare(l.items, start+n, run.items, run.from+n) == 0 {
			n++
		}
		if n == run.len() {
			return k.putBool(true)
		}
		if err := k.spend(8 * n); err != nil {
			return err
		}
	}
	return k.putBool(false)
}

func arrayRemove(k *Kernel) error {
	l := k.list(0)
	for at := l.from; at < l.to; at++ {
		if same, _ := Equals(l.items, at, k.args[1], k.i); !same {
			k.elementsOut().AppendFrom(l.items, at)
		}
	}
	return k.putNested()
}

func elementsAsText(params []*page.Type) (*page.Type, error) {
	if t := params[0].Fields[0].Type; t.IsNested() || t.Kind == page.Varbinary {
		return nil, errs.New(errs.Invalid, "array_join cannot take elements of type %s", t)
	}
	params[0] = page.ArrayOf(page.Of(page.Varchar))
	return page.Of(page.Varchar), nil
}

func joinArray(k *Kernel) error {
	a := count(k.name == "concat_ws")
	l, separator, start := k.list(a), "", len(k.out.Data)
	for at := l.from; at < l.to && len(k.out.Data)-start <= maxValueBytes; at++ {
		item := k.textOr(2, "")
		if !l.items.IsNull(at) {
			item = l.items.Text(at)
		} else if !k.has(2) {
			continue
		}
		k.out.Data, separator = append(append(k.out.Data, separator...), item...), k.text(1-a)
	}
	return k.putBuilt()
}

func arrayExtreme(k *Kernel) error {
	l := k.list(0)
	if l.len() == 0 || l.hasNull() {
		return k.putNull()
	}
	best := l.from
	for at := best + 1; at < l.to; at++ {
		if beats(l.items, at, l.items, best, k.name == "array_max") {
			best = at
		}
	}
	return k.putFrom(l.items, best)
}

// positions returns those of l's elements, in a buffer of k's.
func (k *Kernel) positions(l list) []int32 {
	k.rows = page.Resized(k.rows, l.len())
	for n := range k.rows {
		k.rows[n] = int32(l.from + n)
	}
	return k.rows
}

func (k *Kernel) putElements(l list, order []int32) error {
	k.elementsOut().AppendRows(l.items, order)
	return k.putNested()
}

func reordered(permute func([]int32)) func(*Kernel) error {
	return func(k *Kernel) error {
		order := k.positions(k.list(0))
		permute(order)
		return k.putElements(k.list(0), order)
	}
}

func arraySort(k *Kernel) error {
	l := k.list(0)
	order := k.positions(l)
	slices.SortStableFunc(order, func(a, b int32) int { return page.Compare(l.items, int(a), l.items, int(b)) })
	return k.putElements(l, order)
}

func slice(k *Kernel) error {
	l, start, length := k.list(0), k.int(1), k.int(2)
	size := int64(l.len())
	if start == 0 || length < 0 {
		return k.fail("indices start at 1, and the length cannot be negative")
	}
	if start < 0 {
		start += size + 1
	}
	if start < 1 || start > size {
		return k.putNested()
	}
	from := l.from + int(start) - 1
	return k.putRange(l.items, from, from+int(min(length, size-start+1)))
}

func trimArray(k *Kernel) error {
	l, n := k.list(0), k.int(1)
	if n < 0 || n > int64(l.len()) {
		return k.fail("the size must be from 0 to the array's %d, not %d", l.len(), n)
	}
	return k.putRange(l.items, l.from, l.to-int(n))
}

func flatten(k *Kernel) error {
	l := k.list(0)
	for at := l.from; at < l.to; at++ {
		if !l.items.IsNull(at) {
			inner := listAt(l.items, at)
			k.elementsOut().AppendRange(inner.items, inner.from, inner.to)
		}
	}
	return k.putNested()
}

func ngrams(k *Kernel) error {
	l := k.list(0)
	if k.int(1) <= 0 {
		return k.fail("N must be positive")
	}
	n := int(min(k.int(1), int64(l.len())))
	for start := l.from; start+n <= l.to; start++ {
		k.elementsOut().Children[0].AppendRange(l.items, start, start+n)
		k.elementsOut().EndNested()
		if err := k.checkBatch(); err != nil {
			return err
		}
	}
	return k.putNested()
}

func zippedType(params []*page.Type) (*page.Type, error) {
	elements := make([]*page.Type, len(params))
	for i, t := range params {
		if t.Kind != page.Array {
			return nil, errs.New(errs.Invalid, "zip takes arrays, not type %s", t)
		}
		elements[i] = t.Fields[0].Type
	}
	return page.ArrayOf(rowOf(elements)), nil
}

// sideBySide appends the array arguments to one block each, padded to one length, which it returns.
func (k *Kernel) sideBySide(columns []*page.Block) (longest int) {
	for a := range columns {
		longest = max(longest, k.list(a).len())
	}
	for a, column := range columns {
		l := k.list(a)
		column.AppendRange(l.items, l.from, l.to)
		for range longest - l.len() {
			column.AppendNull()
		}
	}
	return longest
}

func zip(k *Kernel) error {
	for range k.sideBySide(k.elementsOut().Children) {
		k.elementsOut().EndNested()
	}
	return k.putNested()
}
