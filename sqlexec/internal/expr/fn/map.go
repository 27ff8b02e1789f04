package fn

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

var mapFunctions = []overload{
	{sig: "map() -> map(K, V)", row: (*Kernel).putNested, traits: total, doc: "From keys and values. A key cannot be NULL or repeat."},
	{sig: "map(array(K), array(V)) -> map(K, V)", row: makeMap},
	{sig: "map_from_entries(array(row(K, V))) -> map(K, V)", row: fromEntries},
	{sig: "multimap_from_entries(array(row(K, V))) -> map(K, array(V))", row: fromEntries, doc: "The same, where keys may repeat."},
	{sig: "[](map(K, V), K) -> V", row: lookUp, doc: "`m[key]`. A missing key is an error."},
	{sig: "element_at(map(K, V), K) -> V", row: lookUp, traits: total, doc: "The same, but NULL for a missing key."},
	{sig: "cardinality(map(K, V)) -> bigint", row: cardinality, traits: total, doc: "The number of entries."},
	{sig: "map_keys(map(K, V)) -> array(K)", traits: total, doc: "The parts of a map, in one order.",
		row: func(k *Kernel) error { l := k.list(0); return k.putRange(l.items, l.from, l.to) }},
	{sig: "map_values(map(K, V)) -> array(V)", traits: total,
		row: func(k *Kernel) error { l := k.list(0); return k.putRange(l.values, l.from, l.to) }},
	{sig: "map_entries(map(K, V)) -> array(row(K, V))", row: mapEntries, traits: total},
	{sig: "map_concat(map(K, V)...) -> map(K, V)", row: mapConcat, traits: total, doc: "The union. The last value of a key wins."},
}

func makeMap(k *Kernel) error {
	keys, values := k.list(0), k.list(1)
	if keys.len() != values.len() {
		return k.fail("the key and value arrays must be the same length")
	}
	k.out.Children[0].AppendRange(keys.items, keys.from, keys.to)
	k.out.Children[1].AppendRange(values.items, values.from, values.to)
	return k.putMap()
}

func fromEntries(k *Kernel) error {
	rows := k.list(0)
	l := list{rows.items.Children[0], rows.items.Children[1], rows.from, rows.to}
	if l.hasNull() {
		return k.fail("a map entry or its key cannot be NULL")
	}
	if k.name == "multimap_from_entries" {
		return k.putGrouped(l)
	}
	k.out.Children[0].AppendRange(l.items, l.from, l.to)
	k.out.Children[1].AppendRange(l.values, l.from, l.to)
	return k.putMap()
}

// putGrouped ends a map from each key of l to the array of its values.
func (k *Kernel) putGrouped(l list) error {
	keys, groups := k.index(0, k.out.Children[0], l.len()), k.out.Children[1]
	order := k.positions(l)
	for _, at := range order {
		keys.add(l.items, int(at))
	}
	group := func(at int32) int { return keys.find(l.items, int(at)) }
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(group(a), group(b)) })
	for n, at := range order {
		groups.Children[0].AppendFrom(l.values, int(at))
		if n+1 == len(order) || group(order[n+1]) != group(at) {
			groups.EndNested()
		}
	}
	return k.putNested()
}

func lookUp(k *Kernel) error {
	l := k.list(0)
	switch at := l.find(k.args[1], k.i); {
	case at >= 0:
		return k.putFrom(l.values, at)
	case k.name == "[]":
		return errs.New(errs.Data, "key not present in map: %.100s", page.AppendText(nil, k.args[1], k.i))
	}
	return k.putNull()
}

func mapEntries(k *Kernel) error {
	l, entries := k.list(0), k.elementsOut()
	entries.Children[0].AppendRange(l.items, l.from, l.to)
	entries.Children[1].AppendRange(l.values, l.from, l.to)
	for range l.len() {
		entries.EndNested()
	}
	return k.putNested()
}

func mapConcat(k *Kernel) error {
	keys := k.distinctOut()
	for a := len(k.args) - 1; a >= 0; a-- {
		l := k.list(a)
		for at := l.from; at < l.to; at++ {
			if _, added := keys.add(l.items, at); added {
				k.out.Children[1].AppendFrom(l.values, at)
			}
		}
	}
	return k.putNested()
}
