package agg

import (
	"bytes"
	"math"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/keys"
)

// A direction says which end of the order wins.
type direction int

const (
	least    direction = 1
	greatest direction = -1
	first    direction = 0 // no value beats another
)

// compare is negative if row i of a beats row j of the flat b. Neither is NULL. As in
// Trino, NaN loses in both directions.
func (d direction) compare(a *page.Block, i int, b *page.Block, j int) int {
	switch {
	case d == first:
		return 0
	case a.Type.Storage() == page.StoreBytes:
		a, i = a.At(i)
		return int(d) * bytes.Compare(a.Bytes(i), b.Bytes(j))
	case d == greatest && a.Type.Storage() == page.StoreFloat:
		return page.CompareFloats(-floatAt(a, i), -floatAt(b, j))
	}
	return int(d) * page.Compare(a, i, b, j)
}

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
			return &valueExtreme{newPicker(d, t)}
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

// picker keeps for each group the first argument of the row whose last argument is best.
type picker struct {
	states[int32] // a row of held; row 0 is NULL
	direction     direction
	held          []*page.Block
}

func newPicker(d direction, types ...*page.Type) *picker {
	p := &picker{direction: d}
	for _, t := range types {
		p.held = append(p.held, page.BlockOf(t, page.Value{}))
	}
	return p
}

func (p *picker) Add(groups []int32, args []*page.Block) error {
	last := len(args) - 1
	for i, group := range groups {
		if at := p.of[group]; !args[last].IsNull(i) && (at == 0 || p.direction.compare(args[last], i, p.held[last], int(at)) < 0) {
			p.of[group] = int32(p.held[0].Len)
			for c, held := range p.held {
				held.AppendFrom(args[c], i)
			}
		}
	}
	if p.held[0].Len > 2*len(p.of)+page.BatchRows {
		p.dropBeaten()
	}
	return keys.CheckSize(p.held...)
}

func (p *picker) dropBeaten() {
	live := []int32{0}
	for group, at := range p.of {
		if at != 0 {
			p.of[group], live = int32(len(live)), append(live, at)
		}
	}
	for c, held := range p.held {
		p.held[c] = new(page.Block)
		p.held[c].Select(held, live)
	}
}

func (p *picker) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		out.AppendFrom(p.held[0], int(p.of[group]))
	}
	return nil
}

func (p *picker) Size() int64 { return p.states.Size() + (&page.Page{Blocks: p.held}).Size() }

// valueExtreme is min or max of any other type. Rows that tie are equal, so it can be merged.
type valueExtreme struct{ *picker }

func (e *valueExtreme) Merge(into []int32, other Accumulator, from []int32) error {
	best := page.NewBlock(e.held[0].Type)
	if err := other.Result(best, from); err != nil {
		return err
	}
	return e.Add(into, []*page.Block{best})
}
