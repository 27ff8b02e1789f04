package expr

import "github.com/lakesql/lakesql/internal/page"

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
	case e.Op == OpCall && e.call.Selective():
		return c.selecting(e.Args, e.call.NewKernel(c.pace, nil).Keep)
	}
	return c.selecting([]*Expr{e}, keepTrue)
}

func keepTrue(args []*page.Block, rows []int32) ([]int32, error) {
	n := 0
	for _, r := range rows {
		b, i := args[0].At(int(r))
		rows[n] = r
		n += int(bit(b.Bools[i] && (b.Nulls == nil || !b.Nulls[i])))
	}
	return rows[:n], nil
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
	return func(p *page.Page, rows []int32) (_ []int32, err error) {
		rest = append(rest[:0], rows...)
		for i := 0; i < len(tests) && len(rest) > 0; i++ {
			if passed, err = tests[i](p, append(passed[:0], rest...)); err != nil {
				return nil, err
			}
			rest = without(rest, passed)
		}
		return without(rows, rest), nil
	}
}

// without removes from rows, in place, a subset of them.
func without(rows, subset []int32) []int32 {
	n, next := 0, 0
	for i, r := range rows {
		if next == len(subset) {
			return append(rows[:n], rows[i:]...)
		}
		found := int(bit(r == subset[next]))
		rows[n] = r
		n, next = n+1-found, next+found
	}
	return rows[:n]
}
