package agg

import (
	"unsafe"

	"github.com/lakesql/lakesql/internal/page"
)

// An Accumulator holds the state of one aggregate for each of many groups.
type Accumulator interface {
	// Grow makes room for the groups 0 up to n.
	Grow(n int)
	// Add takes in one row of args for each entry of groups.
	Add(groups []int32, args []*page.Block) error
	// Result appends the value of each of the groups to out.
	Result(out *page.Block, groups []int32) error
	// Size returns the bytes held.
	Size() int64
}

// A Merger is an Accumulator whose results do not depend on the order of its rows, so that it can
// be filled in pieces.
type Merger interface {
	Accumulator
	// Merge adds group from[i] of other, which has the same function, to group into[i].
	// It only reads other, since many workers may merge from it at once.
	Merge(into []int32, other Accumulator, from []int32) error
}

// states is a fixed-size state for each group, which starts out as zero.
type states[S any] struct{ of []S }

func (s *states[S]) Grow(n int) {
	if n > cap(s.of) {
		s.of = append(make([]S, 0, max(n, 2*cap(s.of))), s.of...)
	}
	s.of = s.of[:max(n, len(s.of))]
}

func (s *states[S]) Size() int64 {
	var state S
	return int64(cap(s.of)) * int64(unsafe.Sizeof(state))
}

// input has the buffers that reshape one argument.
type input struct {
	values       page.Block
	rows, groups []int32
	flags        []bool
}

// present drops the rows where b is NULL. The block that it returns is not constant.
func (in *input) present(groups []int32, b *page.Block) ([]int32, *page.Block) {
	if !b.MayHaveNulls() {
		if b.Shape == page.Constant {
			b = in.values.Flatten(b)
		}
		return groups, b
	}
	rows, kept, n := page.Resized(in.rows, len(groups)), page.Resized(in.groups, len(groups)), 0
	for i, null := range b.NullFlags(&in.flags)[:len(groups)] {
		rows[n], kept[n] = int32(i), groups[i]
		n += int(oneIf(!null))
	}
	in.rows, in.groups = rows[:n], kept[:n]
	in.values.Reset(b.Type)
	in.values.AppendRows(b, in.rows)
	return in.groups, &in.values
}

// flat is present with a flat block.
func (in *input) flat(groups []int32, b *page.Block) ([]int32, *page.Block) {
	groups, b = in.present(groups, b)
	return groups, in.values.Flatten(b)
}

func intAt(b *page.Block, row int) int64 {
	b, row = b.At(row)
	return b.Ints[row]
}

func floatAt(b *page.Block, row int) float64 {
	b, row = b.At(row)
	return b.Floats[row]
}

// appendFloat rounds v to the width of out.
func appendFloat(out *page.Block, v float64) {
	if out.Type.Kind == page.Real {
		v = float64(float32(v))
	}
	out.AppendFloat(v)
}
