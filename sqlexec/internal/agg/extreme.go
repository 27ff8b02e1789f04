package agg

import (
	"math"

	"github.com/lakesql/lakesql/internal/page"
)

// A direction says which end of the order wins.
type direction int

const (
	least    direction = 1
	greatest direction = -1
	first    direction = 0 // no value beats another
)

func bindExtreme(d direction) func(*Function) bool {
	return func(f *Function) bool {
		t := f.Args[0]
		if len(f.Args) == 2 {
			return bindBest(f, d, 0)
		}
		return orderable(t) && f.returns(t, func() Accumulator {
			switch t.Storage() {
			case page.StoreInt:
				return &numberExtreme[int64]{direction: d}
			case page.StoreFloat:
				return &numberExtreme[float64]{direction: d}
			}
			return newPicker(d, t)
		})
	}
}

func bindExtremeBy(d direction) func(*Function) bool {
	return func(f *Function) bool {
		if len(f.Args) == 3 {
			return bindBest(f, d, 1)
		}
		return orderable(f.Args[1]) && f.returns(f.Args[0], func() Accumulator { return newPicker(d, f.Args...) })
	}
}

func bindAnyValue(f *Function) bool {
	return f.returns(f.Args[0], func() Accumulator { return newPicker(first, f.Args[0]) })
}

func bindLogical(d direction) func(*Function) bool {
	return func(f *Function) bool { return f.coerce(0, page.Boolean) && bindExtreme(d)(f) }
}

type optional[T any] struct {
	value T
	set   bool
}

// numberExtreme is min or max of values held in 64 bits.
type numberExtreme[T int64 | float64] struct {
	states[optional[T]]
	direction direction
	in        input
}

func (e *numberExtreme[T]) offer(held *optional[T], v T) {
	if !held.set || e.direction == least && v < held.value || e.direction == greatest && v > held.value || math.IsNaN(float64(held.value)) {
		*held = optional[T]{v, true}
	}
}

func (e *numberExtreme[T]) Add(groups []int32, args []*page.Block) error {
	groups, b := e.in.flat(groups, args[0])
	best, values, greatestWins := e.of, (*page.Values[T](b))[:len(groups)], e.direction == greatest
	for i, group := range groups {
		held, v := &best[group], values[i]
		loses := v > held.value
		if greatestWins {
			loses = v < held.value
		}
		if !loses || !held.set {
			e.offer(held, v)
		}
	}
	return nil
}

func (e *numberExtreme[T]) Merge(into []int32, other Accumulator, from []int32) error {
	best := other.(*numberExtreme[T]).of
	for i, group := range into {
		if held := best[from[i]]; held.set {
			e.offer(&e.of[group], held.value)
		}
	}
	return nil
}

func (e *numberExtreme[T]) Result(out *page.Block, groups []int32) error {
	had := out.Len
	for range groups {
		if out.Type.Storage() == page.StoreInt {
			out.AppendInt(0)
		} else {
			out.AppendFloat(0)
		}
	}
	values := (*page.Values[T](out))[had:]
	for i, group := range groups {
		if values[i] = e.of[group].value; !e.of[group].set {
			out.MakeNulls()[had+i] = true
		}
	}
	return nil
}
