package agg

import "github.com/lakesql/lakesql/internal/page"

func bindBitwise(combine func(a, b int64) int64) func(*Function) bool {
	return func(f *Function) bool {
		return f.coerce(0, page.BigInt) && f.returns(f.Args[0], func() Accumulator { return &bitwise{combine: combine} })
	}
}

type bitwise struct {
	numberExtreme[int64] // for its state and Result
	combine              func(a, b int64) int64
}

func (w *bitwise) fold(group int32, v int64) {
	if held := w.of[group]; held.set {
		v = w.combine(held.value, v)
	}
	w.of[group] = optional[int64]{v, true}
}

func (w *bitwise) Add(groups []int32, args []*page.Block) error {
	groups, b := w.in.flat(groups, args[0])
	for i, group := range groups {
		w.fold(group, b.Ints[i])
	}
	return nil
}

func (w *bitwise) Merge(into []int32, other Accumulator, from []int32) error {
	theirs := other.(*bitwise).of
	for i, group := range into {
		if held := theirs[from[i]]; held.set {
			w.fold(group, held.value)
		}
	}
	return nil
}
