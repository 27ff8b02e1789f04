package exec

import (
	"context"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
)

// mapped turns each page into one page, and skips those that come out empty.
func mapped(input operator, apply func(*page.Page) (*page.Page, error)) operator {
	return func(ctx context.Context) (*page.Page, error) {
		for {
			p, err := input(ctx)
			if p == nil {
				return nil, err
			}
			if p, err = apply(p); err != nil {
				return nil, err
			} else if p.Len > 0 {
				return p, nil
			}
		}
	}
}

// selected returns the given rows of p, which are in order, copying them to buffer if it must.
func selected(buffer, p *page.Page, rows []int32) *page.Page {
	if len(rows) == p.Len {
		return p
	}
	buffer.Select(p, rows)
	return buffer
}

func filter(predicate *expr.Expr) stage {
	return func(input operator) operator {
		var (
			test = expr.NewFilter(predicate)
			rows []int32
			out  page.Page
		)
		kept := mapped(input, func(p *page.Page) (_ *page.Page, err error) {
			if rows, err = test.Keep(p, page.AllRows(rows, p.Len)); err != nil {
				return nil, err
			}
			return selected(&out, p, rows), nil
		})
		return func(ctx context.Context) (*page.Page, error) {
			test.Under(ctx)
			return kept(ctx)
		}
	}
}

func project(exprs []*expr.Expr) stage {
	return func(input operator) operator {
		projector := expr.NewProjector(exprs)
		return func(ctx context.Context) (*page.Page, error) {
			if p, err := projector.Next(ctx); p != nil || err != nil {
				return p, err
			}
			p, err := input(ctx)
			if p == nil {
				return nil, err
			}
			return projector.Start(ctx, p)
		}
	}
}

func expand(lists [][]*expr.Expr) stage {
	return func(input operator) operator {
		projectors := make([]*expr.Projector, len(lists))
		for i, list := range lists {
			projectors[i] = expr.NewProjector(list)
		}
		var (
			p    *page.Page
			turn int
		)
		return func(ctx context.Context) (_ *page.Page, err error) {
			if turn == 0 {
				if p, err = input(ctx); p == nil {
					return nil, err
				}
			}
			projector := projectors[turn]
			turn = (turn + 1) % len(projectors)
			return projector.Eval(p)
		}
	}
}

func (q *query) limit(n *plan.Limit, input flow) flow {
	return flowOf(func(context.Context) (supply, error) {
		r := q.read(input, true)
		return &serial{stop: r.close, read: stretch(r.next, n.Offset, n.Count)}, nil
	})
}

// stretch skips some rows, and then yields no more than left, unless that is None.
func stretch(input operator, skip, left int64) operator {
	return func(ctx context.Context) (*page.Page, error) {
		for left != 0 {
			p, err := input(ctx)
			if p == nil {
				return nil, err
			}
			from, to := min(skip, int64(p.Len)), int64(p.Len)
			skip -= from
			if left != plan.None {
				to = from + min(to-from, left)
				left -= to - from
			}
			if to-from == int64(p.Len) {
				return p, nil
			} else if to > from {
				return p.Slice(int(from), int(to)), nil
			}
		}
		return nil, nil
	}
}

// cut slices the pages whose values take more than page.BatchBytes.
func cut(input operator) operator {
	var cutter page.Cutter
	return func(ctx context.Context) (*page.Page, error) {
		if p := cutter.Next(); p != nil {
			return p, nil
		}
		p, err := input(ctx)
		if p == nil {
			return nil, err
		}
		return cutter.Start(p), nil
	}
}

// forEach hands every page of an operator to use.
func forEach(ctx context.Context, input operator, use func(*page.Page) error) error {
	for {
		p, err := input(ctx)
		if p == nil {
			return err
		}
		if err := use(p); err != nil {
			return err
		}
	}
}
