package agg

import (
	"math"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

func bindPercentile(f *Function) bool {
	kind, last := page.Real, len(f.Args)-1
	if f.Args[0].IsInteger() {
		kind = page.BigInt
	} else if f.Args[0].Kind == page.Double {
		kind = page.Double
	}
	result, fraction := page.Of(kind), f.Args[last]
	if !f.coerce(0, kind) || last == 2 && !f.coerce(1, page.Double) {
		return false
	}
	if fraction.Kind == page.Array && fraction.Fields[0].Type.IsNumeric() {
		f.Args[last], result = page.ArrayOf(page.Of(page.Double)), page.ArrayOf(result)
	} else if !f.coerce(last, page.Double) {
		return false
	}
	return f.returns(result, func() Accumulator { return &percentile{fractions: newPicker(first, f.Args[last])} })
}

type percentile struct {
	states[digest]
	fractions *picker
	bytes     int64 // of the digests
	sorted    []centroid
}

func (p *percentile) Grow(n int) {
	p.states.Grow(n)
	p.fractions.Grow(n)
}

func (p *percentile) Size() int64 { return p.states.Size() + p.fractions.Size() + p.bytes }

func (p *percentile) Add(groups []int32, args []*page.Block) error {
	for i, group := range groups {
		if args[0].IsNull(i) || len(args) == 3 && args[1].IsNull(i) {
			continue
		}
		var v float64
		if args[0].Type.Kind == page.BigInt {
			v = float64(intAt(args[0], i))
		} else if v = floatAt(args[0], i); math.IsNaN(v) {
			return errs.New(errs.Data, "a value of approx_percentile is NaN")
		}
		d := &p.of[group]
		had := d.size()
		if len(args) == 2 {
			d.values = append(d.values, v)
		} else if weight := floatAt(args[1], i); weight > 0 {
			d.addWeighted(centroid{v, weight})
		} else if weight != 0 {
			return errs.New(errs.Invalid, "the weight of approx_percentile must not be negative")
		}
		p.settle(d, had)
	}
	return p.fractions.Add(groups, args[len(args)-1:])
}

// settle follows a change to a digest that took so many bytes.
func (p *percentile) settle(d *digest, had int64) {
	if d.isFull() {
		p.sorted = d.sorted(p.sorted)
		d.compress(p.sorted)
	}
	p.bytes += d.size() - had
}

func (p *percentile) Merge(into []int32, other Accumulator, from []int32) error {
	o := other.(*percentile)
	for i, group := range into {
		d := &p.of[group]
		had := d.size()
		d.absorb(&o.of[from[i]])
		p.settle(d, had)
	}
	return p.fractions.Merge(into, o.fractions, from)
}

func (p *percentile) Result(out *page.Block, groups []int32) error {
	for _, group := range groups {
		d, fractions, from := &p.of[group], p.fractions.held[0], int(p.fractions.of[group].row)
		if p.sorted = d.sorted(p.sorted); len(p.sorted) == 0 || fractions.IsNull(from) {
			out.AppendNull()
			continue
		}
		to, values := from+1, out
		if out.Type.Kind == page.Array {
			from, to = fractions.Span(from)
			fractions, values = fractions.Children[0], out.Children[0]
		}
		for k := from; k < to; k++ {
			fraction := fractions.Floats[k]
			if fractions.IsNull(k) || !(fraction >= 0 && fraction <= 1) {
				return errs.New(errs.Invalid, "percentile must be between 0 and 1")
			}
			appendRounded(values, d.quantile(p.sorted, fraction))
		}
		if values != out {
			out.EndNested()
		}
	}
	return nil
}

func appendRounded(out *page.Block, v float64) {
	switch {
	case out.Type.Kind != page.BigInt:
		appendFloat(out, v)
	case v >= math.MaxInt64:
		out.AppendInt(math.MaxInt64)
	default:
		out.AppendInt(int64(math.Round(v)))
	}
}
