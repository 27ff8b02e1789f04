package fn

import (
	"cmp"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

type typer = func(params []*page.Type) (*page.Type, error)

func first(params []*page.Type) (*page.Type, error)   { return params[0], nil }
func element(params []*page.Type) (*page.Type, error) { return params[0].Fields[0].Type, nil }

// ordered adds to result a check that the first parameter can be sorted.
func ordered(result typer) typer {
	return func(params []*page.Type) (*page.Type, error) {
		if !Orderable(params[0]) {
			return nil, errs.New(errs.Invalid, "values of type %s have no order", params[0])
		}
		return result(params)
	}
}

// compareNested takes the operator as a third argument. Unlike a Selective call, it can be NULL
// when neither side is.
func compareNested(k *Kernel) error {
	want := accepted[k.text(2)]
	ordering := want != equal && want&unordered == 0
	switch v := compareDeep(k.args[0], k.i, k.args[1], k.i, ordering); {
	case v != unknown:
		return k.putBool(v&want != 0)
	case ordering:
		return errs.New(errs.Data, "%s comparison is not supported for values with NULL elements", k.args[0].Type.Kind)
	}
	return k.putNull()
}

// Equals is SQL's = on row i of a and row j of b.
func Equals(a *page.Block, i int, b *page.Block, j int) (same, null bool) {
	v := compareDeep(a, i, b, j, false)
	return v == equal, v == unknown
}

// mostSearched is the size of a map in which a search for each key still costs less than an index.
const mostSearched = 16

// compareDeep stops at the first NULL when ordering. Otherwise a later difference still decides.
func compareDeep(a *page.Block, i int, b *page.Block, j int, ordering bool) verdict {
	a, i = a.At(i)
	b, j = b.At(j)
	switch {
	case a.IsNull(i) || b.IsNull(j):
		return unknown
	case isNaN(a, i) || isNaN(b, j):
		return unordered
	case !a.Type.IsNested():
		return verdictOf(page.Compare(a, i, b, j))
	}
	result := equal
	decides := func(v verdict) bool {
		if v != equal {
			result = v
		}
		return v != equal && (v != unknown || ordering)
	}
	if a.Type.Kind == page.Row {
		for f, child := range a.Children {
			if decides(compareDeep(child, i, b.Children[f], j, ordering)) {
				break
			}
		}
		return result
	}
	x, y := listAt(a, i), listAt(b, j)
	if x.len() != y.len() && !ordering {
		return unordered
	}
	find := y.find
	if a.Type.Kind == page.Map && y.len() > mostSearched {
		find = new(index).fill(y).find
	}
	for n := range min(x.len(), y.len()) {
		partner := y.from + n
		if a.Type.Kind == page.Map {
			if partner = find(x.items, x.from+n); partner < 0 {
				return unordered
			}
		}
		if decides(compareDeep(x.values, x.from+n, y.values, partner, ordering)) {
			return result
		}
	}
	decides(verdictOf(cmp.Compare(x.len(), y.len())))
	return result
}

// find returns the position in l.items of the first that is not distinct from row i of b, or -1.
func (l list) find(b *page.Block, i int) int {
	for at := l.from; at < l.to; at++ {
		if page.Compare(l.items, at, b, i) == 0 {
			return at
		}
	}
	return -1
}
