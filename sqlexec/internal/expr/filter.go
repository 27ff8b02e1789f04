package expr

import (
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr/fn"
)

// A test filters rows, which ascend and are not empty, in place, to those in which a condition is TRUE.
type test func(p *page.Page, rows []int32) ([]int32, error)

func (c *compiler) test(e *Expr) test {
	switch {
	case c.dictionaries && e.followsOneColumn():
		return c.plain().testOverDictionary(e)
	case e.Op == OpAnd:
		return c.all(e.Args)
	case e.Op == OpOr:
		return c.any(e.Args)
	case e.Op == OpIn:
		return c.selecting(e.Args[:1], func(args []*page.Block, rows []int32) ([]int32, error) { return e.set().keep(args[0], rows), nil })
	case e.isCall("not") && e.Args[0].isCall("is null"):
		return c.selecting(e.Args[0].Args, func(args []*page.Block, rows []int32) ([]int32, error) {
			return fn.KeepNulls(args[0], rows, false), nil
		})
	case e.Op == OpCall && e.call.Selective():
		return c.selecting(e.Args, e.call.NewKernel(c.pace, nil).Keep)
	}
	return c.selecting([]*Expr{e}, keepTrue)
}

func keepTrue(args []*page.Block, rows []int32) ([]int32, error) {
	b, n := args[0], 0
	if b.Shape == page.Flat {
		values := b.Bools
		for _, r := range rows {
			rows[n] = r
			n += int(bit(values[r]))
		}
	} else {
		for _, r := range rows {
			flat, i := b.At(int(r))
			rows[n] = r
			n += int(bit(flat.Bools[i]))
		}
	}
	return fn.KeepNulls(b, rows[:n], false), nil
}

// selecting runs keep on the page's own blocks if args need no computing, and copies nothing.
func (c *compiler) selecting(args []*Expr, keep func([]*page.Block, []int32) ([]int32, error)) test {
	getters, blocks := make([]getter, len(args)), make([]*page.Block, len(args))
	for i, arg := range args {
		if getters[i] = direct(arg); getters[i] == nil {
			return selectingComputed(c.operands(args), keep)
		}
	}
	return func(p *page.Page, rows []int32) ([]int32, error) {
		for i, get := range getters {
			blocks[i] = get(p)
		}
		return keep(blocks, rows)
	}
}

func selectingComputed(args *operands, keep func([]*page.Block, []int32) ([]int32, error)) test {
	var positions []int32
	return func(p *page.Page, rows []int32) ([]int32, error) {
		if err := args.eval(p, rows); err != nil {
			return nil, err
		}
		positions = page.AllRows(positions, len(rows))
		kept, err := keep(args.blocks, positions)
		for i, at := range kept {
			rows[i] = rows[at]
		}
		return rows[:len(kept)], err
	}
}

func (c *compiler) tests(conditions []*Expr) []test {
	tests := make([]test, len(conditions))
	for i, condition := range conditions {
		tests[i] = c.test(condition)
	}
	return tests
}

func (c *compiler) all(conditions []*Expr) test {
	tests := c.tests(conditions)
	return func(p *page.Page, rows []int32) (_ []int32, err error) {
		for i := 0; i < len(tests) && len(rows) > 0 && err == nil; i++ {
			rows, err = tests[i](p, rows)
		}
		return rows, err
	}
}

func (c *compiler) any(conditions []*Expr) test {
	tests := c.tests(conditions)
	var rest, passed []int32
	var marks rowMarks
	return func(p *page.Page, rows []int32) (_ []int32, err error) {
		rest = append(rest[:0], rows...)
		for i := 0; i < len(tests) && len(rest) > 0; i++ {
			if passed, err = tests[i](p, append(passed[:0], rest...)); err != nil {
				return nil, err
			}
			rest = marks.without(rest, passed)
		}
		return marks.without(rows, rest), nil
	}
}

// rowMarks has a zero for each row, between calls.
type rowMarks []uint8

// without removes from rows, in place, a subset of them.
func (m *rowMarks) without(rows, subset []int32) []int32 {
	switch {
	case len(subset) == 0:
		return rows
	case len(subset) == len(rows):
		return rows[:0]
	case len(*m) <= int(rows[len(rows)-1]):
		*m = make(rowMarks, rows[len(rows)-1]+page.BatchRows)
	}
	marks, n := *m, 0
	for _, r := range subset {
		marks[r] = 1
	}
	for _, r := range rows {
		rows[n] = r
		n += int(1 - marks[r])
	}
	clear(marks[subset[0] : subset[len(subset)-1]+1])
	return rows[:n]
}
