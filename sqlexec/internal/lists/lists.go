// Package lists has the operations on slices that the planner needs beyond the standard ones.
package lists

// Map returns what f makes of each item.
func Map[T, U any](items []T, f func(T) U) []U {
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// Pick returns the items at the given positions.
func Pick[T any](items []T, positions []int) []T {
	return Map(positions, func(i int) T { return items[i] })
}

// Partition splits items into those that pass the test and the rest.
func Partition[T any](items []T, test func(T) bool) (passed, rest []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			rest = append(rest, item)
		}
	}
	return passed, rest
}

// Keep returns the items that pass the test.
func Keep[T any](items []T, test func(T) bool) []T {
	passed, _ := Partition(items, test)
	return passed
}

// Unique returns items without repeats, in their order.
func Unique[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Keep(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return !repeated
	})
}

// Positions returns 0 up to n.
func Positions(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
