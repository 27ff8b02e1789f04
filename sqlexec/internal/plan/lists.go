package plan

import (
	"slices"
)

func mapped[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

func pick[T any](items []T, positions []int) []T {
	return mapped(positions, func(i int) T { return items[i] })
}

// partition splits items into those that pass the test and the rest.
func partition[T any](items []T, test func(T) bool) (passed, rest []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			rest = append(rest, item)
		}
	}
	return passed, rest
}

// unique returns ids without repeats, in their order.
func unique(ids []int) []int {
	seen := columnSet{}
	return slices.DeleteFunc(slices.Clone(ids), func(id int) bool {
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}
