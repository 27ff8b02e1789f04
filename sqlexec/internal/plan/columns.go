package plan

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
)

// newColumn returns a reference to a new column. The label only serves EXPLAIN.
func (p *Planner) newColumn(t *page.Type, label string) *expr.Expr {
	if len(p.columns) == maxColumns {
		p.fail(errs.New(errs.Limit, "the statement works on more columns than the limit of %d", maxColumns))
	}
	p.columns = append(p.columns, expr.Column(len(p.columns), t, label))
	return p.columns[len(p.columns)-1]
}

func (p *Planner) ref(id int) *expr.Expr       { return p.columns[id] }
func (p *Planner) refs(ids []int) []*expr.Expr { return pick(p.columns, ids) }

// copies returns new columns with the types of ids.
func (p *Planner) copies(ids []int) []int { return p.holders(p.refs(ids)) }

// holders returns a new column for each expression.
func (p *Planner) holders(exprs []*expr.Expr) []int {
	return mapped(exprs, func(e *expr.Expr) int { return p.newColumn(e.Type, labelOf(e)).Index })
}

func labelOf(e *expr.Expr) string {
	if e.Op == expr.OpColumn {
		return e.Name
	}
	return ""
}

// define adds a column that holds e.
func (p *Planner) define(input *rel, e *expr.Expr) (*rel, *expr.Expr) {
	column := p.newColumn(e.Type, labelOf(e))
	return extend(input, []int{column.Index}, []*expr.Expr{e}), column
}

// A projection gathers expressions that an operator needs as columns.
type projection struct {
	*Planner
	available columnSet
	known     exprMap
	ids       []int
	exprs     []*expr.Expr
}

func (p *Planner) projection(available columnSet) *projection {
	return &projection{Planner: p, available: available, known: exprMap{}}
}

func (j *projection) add(e *expr.Expr) int {
	if e.Op == expr.OpColumn && j.available[e.Index] {
		return e.Index
	}
	id, found := j.known.find(e)
	if !found {
		id = j.newColumn(e.Type, labelOf(e)).Index
		j.known.put(e, id)
		j.ids, j.exprs = append(j.ids, id), append(j.exprs, e)
	}
	return id
}

func (j *projection) over(input *rel) *rel { return extend(input, j.ids, j.exprs) }
