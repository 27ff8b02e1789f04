package fn

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/page"
)

var lambdaFunctions = []overload{
	{sig: "transform(array(T), function(T, U)) -> array(U)", batch: applying(spreadList, putTransformed), doc: "The function of each element."},
	{sig: "filter(array(T), function(T, boolean)) -> array(T)", batch: applying(spreadList, putFiltered), doc: "The elements or entries that pass."},
	{sig: "map_filter(map(K, V), function(K, V, boolean)) -> map(K, V)", batch: applying(spreadList, putFiltered)},
	{sig: "any_match|all_match|none_match(array(T), function(T, boolean)) -> boolean", batch: applying(spreadList, putMatched),
		doc: "NULL if only the elements for which the function is NULL could decide."},
	{sig: "transform_keys(map(K, V), function(K, V, U)) -> map(U, V)", batch: applying(spreadList, putRekeyed), doc: "New keys, or new values."},
	{sig: "transform_values(map(K, V), function(K, V, U)) -> map(K, U)", batch: applying(spreadList, putTransformed)},
	{sig: "zip_with(array(T), array(U), function(T, U, R)) -> array(R)", batch: applying(spreadZipped, putTransformed),
		doc: "Combines by position or by key, with NULL for what one side lacks."},
	{sig: "map_zip_with(map(K, V), map(K, U), function(K, V, U, R)) -> map(K, R)", batch: applying(spreadMerged, putTransformed)},
	{sig: "reduce(array(T), S, function(S, T, S), function(S, R)) -> R", batch: reduce, traits: seesNulls,
		doc: "Folds the elements into a state, and applies the last function to that."},
	{sig: "array_sort(array(T), function(T, T, bigint)) -> array(T)", row: sortWith, doc: "Sorts by a comparator that returns -1, 0 or 1."},
}

// callWork is what it costs to call a lambda, however few its rows.
const callWork = 200

// A spread is the lambda's arguments and results for every element of a batch.
type spread struct {
	params   []*page.Block
	results  *page.Block
	from, to int // the current row's share
}

func (s *spread) passes(at int) (passed, null bool) {
	b, i := s.results.At(at)
	return !b.IsNull(i) && b.Bools[i], b.IsNull(i)
}

// applying calls the lambda once for the elements of many rows. gather appends one row's arguments.
func applying(gather func(*Kernel, []*page.Block), put func(*Kernel, *spread) error) func(*Kernel) error {
	const enoughBytes = 256 << 10
	return func(k *Kernel) (err error) {
		for k.beginRows(); k.out.Len < k.n && err == nil; {
			s, owners, end := spread{params: k.lambdaParams()}, k.rows[:0], k.out.Len
			for ; end < k.n && sizeOf(s.params) < enoughBytes; end++ {
				if k.i = end; k.live(end) {
					gather(k, s.params)
				}
				for len(owners) < s.params[0].Len {
					owners = append(owners, int32(end))
				}
			}
			k.rows = owners
			if s.results, err = k.lambdas[0](owners, s.params...); err != nil {
				return err
			}
			err = k.rowsUpTo(end, func(k *Kernel) error {
				for s.from = s.to; s.to < len(owners) && int(owners[s.to]) == k.i; {
					s.to++
				}
				return put(k, &s)
			})
		}
		return err
	}
}

// lambdaParams returns an empty block for the elements, or the keys and values, of each argument.
// Two maps share one for their keys.
func (k *Kernel) lambdaParams() (params []*page.Block) {
	for a := range k.args {
		fields := k.Params[a].Fields
		if a > 0 {
			fields = fields[len(fields)-1:]
		}
		for _, field := range fields {
			b := &k.scratch[len(params)]
			b.Reset(field.Type)
			params = append(params, b)
		}
	}
	return params
}

func spreadList(k *Kernel, params []*page.Block) {
	b, i := k.at(0)
	from, to := b.Span(i)
	for n, param := range params {
		param.AppendRange(b.Children[n], from, to)
	}
}

func spreadZipped(k *Kernel, params []*page.Block) { k.sideBySide(params) }

func spreadMerged(k *Kernel, params []*page.Block) {
	first := params[0].Len
	keys := k.index(0, params[0], k.list(0).len()+k.list(1).len())
	for a := range 2 {
		l := k.list(a)
		for at := l.from; at < l.to; at++ {
			keys.add(l.items, at)
		}
	}
	for a := range 2 {
		l := k.list(a)
		own := k.indexOf(l)
		for key := first; key < params[0].Len; key++ {
			if at := own.find(params[0], key); at >= 0 {
				params[1+a].AppendFrom(l.values, at)
			} else {
				params[1+a].AppendNull()
			}
		}
	}
}

// putTransformed makes the results the elements of an array, or the values of a map.
func putTransformed(k *Kernel, s *spread) error {
	if k.Result.Kind == page.Map {
		k.out.Children[0].AppendRange(s.params[0], s.from, s.to)
	}
	k.out.Children[len(k.out.Children)-1].AppendRange(s.results, s.from, s.to)
	return k.putNested()
}

func putRekeyed(k *Kernel, s *spread) error {
	k.out.Children[0].AppendRange(s.results, s.from, s.to)
	k.out.Children[1].AppendRange(s.params[1], s.from, s.to)
	return k.putMap()
}

func putFiltered(k *Kernel, s *spread) error {
	for at := s.from; at < s.to; at++ {
		if passed, _ := s.passes(at); passed {
			for n, child := range k.out.Children {
				child.AppendFrom(s.params[n], at)
			}
		}
	}
	return k.putNested()
}

func putMatched(k *Kernel, s *spread) error {
	sought, undecided := k.name != "all_match", false
	for at := s.from; at < s.to; at++ {
		passed, null := s.passes(at)
		if !null && passed == sought {
			return k.putBool(k.name == "any_match")
		}
		undecided = undecided || null
	}
	return k.putVerdict(k.name != "any_match", undecided)
}

// reduce takes the nth element of every row in one step. A row leaves once its array runs out.
func reduce(k *Kernel) (err error) {
	state, elements, final, held := &k.scratch[0], &k.scratch[1], &k.scratch[2], &k.scratch[3]
	open := KeepNulls(k.args[0], page.AllRows(nil, k.n), false)
	state.Select(k.args[1], open)
	final.Reset(k.Params[1])
	var finished, going []int32
	for n := 0; len(open) > 0; n++ {
		elements.Reset(k.Params[0].Fields[0].Type)
		going = going[:0]
		for at, row := range open {
			if l := listAt(k.args[0].At(int(row))); n < l.len() {
				elements.AppendFrom(l.items, l.from+n)
				open[len(going)], going = row, append(going, int32(at))
			} else {
				final.AppendFrom(state, at)
				finished = append(finished, row)
			}
		}
		open = open[:len(going)]
		held.Select(state, going)
		if state, err = k.lambdas[0](open, held, elements); err != nil {
			return err
		}
		k.scratch[0].Copy(state) // the result may be held itself
		state = &k.scratch[0]
		size := state.FlatBytes(0, state.Len)
		if err := cmp.Or(k.pace.Admit(size), k.spend(callWork+int(size))); err != nil {
			return err
		}
	}
	results, err := k.lambdas[1](finished, final)
	if err != nil {
		return err
	}
	place := make([]int, k.n)
	for at, row := range finished {
		place[row] = at
	}
	return k.eachRow(func(k *Kernel) error {
		if k.isNull(0) {
			return k.putNull()
		}
		return k.putFrom(results, place[k.i])
	})
}

func sortWith(k *Kernel) (err error) {
	l, left, right := k.list(0), &k.scratch[0], &k.scratch[1]
	order, owner := k.positions(l), []int32{int32(k.i)}
	slices.SortStableFunc(order, func(a, b int32) int {
		if err != nil {
			return 0
		}
		left.Select(l.items, []int32{a})
		right.Select(l.items, []int32{b})
		var result *page.Block
		if result, err = k.lambdas[0](owner, left, right); err != nil {
			return 0
		}
		v := result.Value(0)
		if err = k.spend(callWork); v.IsNull() || v.Int() < -1 || v.Int() > 1 {
			err = k.fail("the comparator must return -1, 0 or 1")
		}
		return int(v.Int())
	})
	if err != nil {
		return err
	}
	return k.putElements(l, order)
}
