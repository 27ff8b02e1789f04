package expr

import (
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A mosaic puts together a result whose rows were computed in separate pieces.
type mosaic struct {
	pieces, out page.Block
	place       []int32 // by row of the page: where in pieces its value is
	order       []int32
}

func (m *mosaic) begin(t *page.Type, p *page.Page) {
	m.pieces.Reset(t)
	m.place = page.Resized(m.place, p.Len)
}

// add takes b as the values of rows, overriding any given before.
func (m *mosaic) add(b *page.Block, rows []int32) {
	for i, r := range rows {
		m.place[r] = int32(m.pieces.Len + i)
	}
	m.pieces.AppendRange(b, 0, len(rows))
}

func (m *mosaic) finish(rows []int32) *page.Block {
	m.order = page.Resized(m.order, len(rows))
	for i, r := range rows {
		m.order[i] = m.place[r]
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
	var result mosaic
	var rest, chosen []int32
	return func(p *page.Page, rows []int32) (_ *page.Block, err error) {
		result.begin(e.Type, p)
		rest = append(rest[:0], rows...)
		for i := 0; len(rest) > 0; i++ {
			if chosen = append(chosen[:0], rest...); i < len(whens) {
				if chosen, err = whens[i](p, chosen); err != nil {
					return nil, err
				}
			}
			if len(chosen) == 0 {
				continue
			}
			b, err := thens[i](p, chosen)
			if err != nil || len(chosen) == len(rows) {
				return b, err
			}
			result.add(b, chosen)
			rest = without(rest, chosen)
		}
		return result.finish(rows), nil
	}
}

func (c *compiler) coalesce(e *Expr) node {
	args := c.operands(e.Args).nodes
	var result mosaic
	var rest []int32
	return func(p *page.Page, rows []int32) (*page.Block, error) {
		result.begin(e.Type, p)
		rest = append(rest[:0], rows...)
		for i := 0; i < len(args) && len(rest) > 0; i++ {
			b, err := args[i](p, rest)
			if err != nil || i == 0 && !b.MayHaveNulls() {
				return b, err
			}
			result.add(b, rest)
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
