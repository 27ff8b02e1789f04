package expr

import (
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// A mosaic puts together a result whose rows were computed in separate pieces.
type mosaic struct {
	pace        *fn.Pace
	pieces, out page.Block
	place       []int32 // by row of the page: where in pieces its value is
	order       []int32
	labels      *page.Block // if set, the dictionary into which place points
}

func (m *mosaic) begin(t *page.Type, p *page.Page) {
	m.pieces.Reset(t)
	m.place = page.Resized(m.place, p.Len)
}

// add takes b as the values of rows, overriding any given before.
func (m *mosaic) add(b *page.Block, rows []int32) error {
	if b.Shape == page.Constant {
		m.point(rows, m.pieces.Len)
		m.pieces.AppendFrom(b, 0)
		return m.pace.Admit(b.FlatBytes(0, len(rows)))
	}
	place, first := m.place, int32(m.pieces.Len)
	for i, r := range rows {
		place[r] = first + int32(i)
	}
	m.pieces.AppendRange(b, 0, len(rows))
	return nil
}

func (m *mosaic) point(rows []int32, at int) {
	place := m.place
	for _, r := range rows {
		place[r] = int32(at)
	}
}

func (m *mosaic) finish(rows []int32) *page.Block {
	m.order = page.Resized(m.order, len(rows))
	order, place := m.order, m.place
	for i, r := range rows {
		order[i] = place[r]
	}
	if m.labels != nil {
		m.out = page.Block{Type: m.labels.Type, Len: len(rows), Shape: page.Dictionary, IDs: order, Dict: m.labels}
		return &m.out
	}
	m.out.Select(&m.pieces, m.order)
	return &m.out
}

func (c *compiler) choice(e *Expr) node {
	var whens []test
	var thens []node
	for i, arg := range e.Args {
		if i%2 == 0 && i+1 < len(e.Args) {
			whens = append(whens, c.test(arg))
		} else {
			thens = append(thens, c.node(arg))
		}
	}
	result := mosaic{pace: c.pace, labels: labelsOf(e)}
	var rest, chosen []int32
	var marks rowMarks
	return func(p *page.Page, rows []int32) (_ *page.Block, err error) {
		result.begin(e.Type, p)
		rest = append(rest[:0], rows...)
		for i := 0; len(rest) > 0; i++ {
			if chosen = append(chosen[:0], rest...); i < len(whens) {
				if chosen, err = whens[i](p, chosen); err != nil {
					return nil, err
				}
			}
			if result.labels != nil {
				result.point(chosen, i)
			} else if len(chosen) > 0 {
				b, err := thens[i](p, chosen)
				if err != nil || len(chosen) == len(rows) {
					return b, err
				}
				if err := result.add(b, chosen); err != nil {
					return nil, err
				}
			}
			rest = marks.without(rest, chosen)
		}
		return result.finish(rows), nil
	}
}

// labelsOf returns the results of a CASE if all are constant text. As a dictionary, they group by number.
func labelsOf(e *Expr) *page.Block {
	labels := page.NewBlock(e.Type)
	for i := 0; i < len(e.Args); i += 2 {
		result := e.Args[min(i+1, len(e.Args)-1)]
		if result.Op != OpConst || !e.Type.IsText() {
			return nil
		}
		labels.AppendValue(result.Value)
	}
	return labels
}

func (c *compiler) coalesce(e *Expr) node {
	args := append([]node{c.node(e.Args[0])}, c.branch().operands(e.Args[1:]).nodes...)
	result := mosaic{pace: c.pace}
	var rest []int32
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		result.begin(e.Type, p)
		rest = append(rest[:0], rows...)
		for i := 0; i < len(args) && len(rest) > 0; i++ {
			b, err := args[i](p, rest)
			if err != nil || i == 0 && !b.MayHaveNulls() {
				return b, err
			}
			if err := result.add(b, rest); err != nil {
				return nil, err
			}
			n := 0
			for at, r := range rest {
				rest[n] = r
				n += int(bit(b.IsNull(at)))
			}
			rest = rest[:n]
		}
		return result.finish(rows), nil
	}
}

// connective computes AND or OR in three-valued logic, each operand only for the rows still open.
func (c *compiler) connective(e *Expr) node {
	args, decisive := c.operands(e.Args).nodes, e.Op == OpOr
	var out page.Block
	var open, positions []int32
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		out.Resize(boolean, len(rows))
		for i := range out.Bools {
			out.Bools[i] = !decisive
		}
		open, positions = append(open[:0], rows...), page.AllRows(positions, len(rows))
		for i := 0; i < len(args) && len(open) > 0; i++ {
			b, err := args[i](p, open)
			if err != nil {
				return nil, err
			}
			n := 0
			for k, at := range positions[:len(open)] {
				switch flat, j := b.At(k); {
				case flat.Nulls != nil && flat.Nulls[j]:
					out.MakeNulls()[at] = true
				case flat.Bools[j] == decisive:
					if out.Bools[at] = decisive; out.Nulls != nil {
						out.Nulls[at] = false
					}
					continue
				}
				open[n], positions[n] = open[k], at
				n++
			}
			open = open[:n]
		}
		return &out, nil
	}
}

// try goes row by row only after the whole batch has failed.
func (c *compiler) try(e *Expr) node {
	eval := c.node(e.Args[0])
	var out page.Block
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		if b, err := eval(p, rows); !errors.Is(err, errs.Data) {
			return b, err
		}
		out.Reset(e.Type)
		for i := range rows {
			switch b, err := eval(p, rows[i:i+1]); {
			case err == nil:
				out.AppendFrom(b, 0)
			case errors.Is(err, errs.Data):
				out.AppendNull()
			default:
				return nil, err
			}
		}
		return &out, nil
	}
}
