package logical

import (
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
)

const maxColumns = 1_000_000

// A Builder makes the columns and expressions of one statement. It keeps its first error, and from
// then on returns harmless placeholders.
type Builder struct {
	Expr   *expr.Builder
	Err    error
	Locate func(error) error // adds the position of what is being bound

	columns []*expr.Expr // a reference to each column, by id
}

// OK reports whether there has been no error.
func (b *Builder) OK() bool { return b.Err == nil }

// Fail keeps err, if it is the first.
func (b *Builder) Fail(err error) {
	if b.Err == nil && err != nil {
		b.Err = b.Locate(err)
	}
}

// Must returns e, or after an error a placeholder.
func (b *Builder) Must(e *expr.Expr, err error) *expr.Expr {
	if b.Fail(err); !b.OK() {
		return Unknown()
	}
	return e
}

// Call calls a function or operator.
func (b *Builder) Call(name string, args ...*expr.Expr) *expr.Expr {
	return b.Must(b.Expr.Call(name, args...))
}

// Cast is CAST.
func (b *Builder) Cast(e *expr.Expr, t *page.Type) *expr.Expr { return b.Must(b.Expr.Cast(e, t)) }

// Choose is CASE with one condition.
func (b *Builder) Choose(condition, then, otherwise *expr.Expr) *expr.Expr {
	return b.Must(b.Expr.Case(nil, []*expr.Expr{condition, then}, otherwise))
}

// Unify converts expressions to their common type.
func (b *Builder) Unify(args ...*expr.Expr) []*expr.Expr {
	unified, err := b.Expr.Unify(args...)
	if b.Fail(err); !b.OK() {
		return args
	}
	return unified
}

// Pairwise applies op to each left column and the right one at its position.
func (b *Builder) Pairwise(op string, left, right []int) []*expr.Expr {
	tests := make([]*expr.Expr, len(left))
	for i := range left {
		tests[i] = b.Call(op, b.Ref(left[i]), b.Ref(right[i]))
	}
	return tests
}

// NextColumn returns the id that the next new column will have.
func (b *Builder) NextColumn() int { return len(b.columns) }

// NewColumn returns a reference to a new column. The label only serves EXPLAIN.
func (b *Builder) NewColumn(t *page.Type, label string) *expr.Expr {
	if len(b.columns) == maxColumns {
		b.Fail(errs.New(errs.Limit, "the statement works on more columns than the limit of %d", maxColumns))
	}
	b.columns = append(b.columns, expr.Column(len(b.columns), t, label))
	return b.columns[len(b.columns)-1]
}

// Ref returns a reference to a column.
func (b *Builder) Ref(id int) *expr.Expr { return b.columns[id] }

// Refs returns a reference to each column.
func (b *Builder) Refs(ids []int) []*expr.Expr { return lists.Pick(b.columns, ids) }

// Copies returns new columns with the types of ids.
func (b *Builder) Copies(ids []int) []int { return lists.Map(b.Refs(ids), b.Holder) }

// Holder returns a new column that can hold e.
func (b *Builder) Holder(e *expr.Expr) int {
	if e.Op == expr.OpColumn {
		return b.NewColumn(e.Type, e.Name).Index
	}
	return b.NewColumn(e.Type, "").Index
}

// A Projection gathers expressions that an operator needs as columns.
type Projection struct {
	builder   *Builder
	available Set
	known     expr.Index
	ids       []int
	exprs     []*expr.Expr
}

// Projection starts one over an input that has the available columns.
func (b *Builder) Projection(available Set) *Projection {
	return &Projection{builder: b, available: available, known: expr.Index{}}
}

// Add returns a column that holds e.
func (j *Projection) Add(e *expr.Expr) int {
	if e.Op == expr.OpColumn && j.available[e.Index] {
		return e.Index
	}
	id, found := j.known.Find(e)
	if !found {
		id = j.builder.Holder(e)
		j.known.Put(e, id)
		j.ids, j.exprs = append(j.ids, id), append(j.exprs, e)
	}
	return id
}

// Over computes the columns that were added.
func (j *Projection) Over(input Node) Node { return Extended(input, j.ids, j.exprs) }
