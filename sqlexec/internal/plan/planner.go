package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/agg"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/order"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

// Limits on what a short statement can stand for.
const (
	maxRepeatedQueries = 2000      // uses of views, and of WITH queries and subqueries after the first
	maxRepeatedNodes   = 1_000_000 // in the expressions of those
	maxQueryDepth      = 2 * syntax.MaxDepth
	maxColumns         = 1_000_000
	maxGroupingSets    = 4096
	maxGroupingCells   = 100_000 // sets times keys
	maxRecursion       = 10_000  // rounds of WITH RECURSIVE
)

// A Request is one run of a statement.
type Request struct {
	Parsed  *syntax.Parsed
	Args    []table.Argument
	Catalog table.Catalog
	// Resolve finds a table or view, and a table's snapshot. It is called once for each name and point.
	Resolve func(context.Context, table.Name, timetravel.Point) (table.Entry, table.Snapshot, error)
	Schema  string // empty for the catalog's default
	Zone    page.Zone
	Now     time.Time
}

// A Query is a plan and the names and types of its result.
type Query struct {
	Root    Node
	Columns []page.Field
}

// A Planner serves one Request. It keeps its first error; from then on its steps return harmless
// placeholders, and its exported methods return that error.
type Planner struct {
	ctx     context.Context
	request Request
	builder *expr.Builder
	err     error

	namespace
	growth

	columns  []*expr.Expr // a reference to each column, by id
	origins  map[int]origin
	resolved map[tableKey]*resolvedTable
	shared   []*sharedRel
}

// A namespace is the statement or view that is being bound.
type namespace struct {
	text        *syntax.Parsed
	offset      int    // in text, of what is being bound
	schema      string // of unqualified names
	viewCatalog string
	views       []table.Name // outermost first
}

// New returns a Planner for r.
func New(ctx context.Context, r Request) *Planner {
	p := &Planner{
		ctx: ctx, request: r, namespace: namespace{text: r.Parsed, offset: None, schema: r.Schema},
		builder:  &expr.Builder{Zone: r.Zone, Now: r.Now, Catalog: r.Catalog.Name()},
		growth:   growth{bound: map[*syntax.Query]bool{}},
		origins:  map[int]origin{},
		resolved: map[tableKey]*resolvedTable{},
	}
	p.checkArguments()
	return p
}

// Query plans a query or a SHOW statement.
func (p *Planner) Query(s syntax.Statement) (*Query, error) {
	var r relation
	switch s := s.(type) {
	case *syntax.Query:
		r = p.query(s, nil)
	case *syntax.Show:
		r = p.show(s)
	default:
		return nil, errs.Unsupportedf("a plan for this kind of statement")
	}
	root := p.optimize(r.rel, r.ids())
	if !p.ok() {
		return nil, p.err
	}
	return &Query{Root: root, Columns: mapped(r.fields, field.describe)}, nil
}

// optimize returns a physical plan that yields the given columns of r.
func (p *Planner) optimize(r *rel, outputs []int) Node {
	if !p.ok() {
		return nil
	}
	p.offset = None
	r = p.decorrelate(r)
	for i := 0; i < len(p.shared); i++ { // decorrelation may add to the list
		p.shared[i].rel = p.decorrelate(p.shared[i].rel)
	}
	if !p.ok() {
		return nil
	}
	shared := usersFirst(r)
	r = p.pushDown(r, nil)
	for _, s := range shared {
		s.rel = p.pushDown(s.rel, conjunctsOf(expr.Or(s.filters...)))
	}
	for _, s := range slices.Backward(shared) {
		s.rel = p.orderJoins(s.rel)
	}
	return p.lowerAll(p.orderJoins(r), outputs)
}

// usersFirst lists the shared relations below root, each before those that it uses.
func usersFirst(root *rel) []*sharedRel {
	var found []*sharedRel
	seen := map[*sharedRel]bool{}
	var visit func(*rel)
	visit = func(r *rel) {
		if r.op == opShared && !seen[r.shared] {
			seen[r.shared] = true
			r.shared.rel.walk(visit)
			found = append(found, r.shared)
		}
	}
	root.walk(visit)
	slices.Reverse(found)
	return found
}

func (p *Planner) share(r *rel) *sharedRel {
	if r.readsOuterRound() {
		p.fail(errs.Unsupportedf("this kind of subquery in the step of a recursive query"))
	}
	p.shared = append(p.shared, &sharedRel{rel: r})
	return p.shared[len(p.shared)-1]
}

func (p *Planner) ok() bool { return p.err == nil }

// fail keeps the first error, with the position of what is being bound.
func (p *Planner) fail(err error) {
	if p.err != nil || err == nil {
		return
	}
	p.err = err
	if _, known := errors.AsType[*errs.Error](err); known && p.offset != None && len(p.views) == 0 {
		p.err = p.text.At(err, p.offset)
	}
}

// rewrap says in what stored SQL the error arose, and where the statement uses that.
func (p *Planner) rewrap(stored string) {
	err := p.err
	p.err = nil
	p.fail(fmt.Errorf("%s: %w", stored, err))
}

func (p *Planner) invalid(format string, args ...any) {
	p.fail(errs.New(errs.Invalid, format, args...))
}

func (p *Planner) at(s syntax.Span) { p.offset = s.From }

func (p *Planner) must(e *expr.Expr, err error) *expr.Expr {
	if p.fail(err); !p.ok() {
		return unknown()
	}
	return e
}

func (p *Planner) call(name string, args ...*expr.Expr) *expr.Expr {
	return p.must(p.builder.Call(name, args...))
}

func (p *Planner) cast(e *expr.Expr, t *page.Type) *expr.Expr { return p.must(p.builder.Cast(e, t)) }

func (p *Planner) choose(condition, then, otherwise *expr.Expr) *expr.Expr {
	return p.must(p.builder.Case(nil, []*expr.Expr{condition, then}, otherwise))
}

func (p *Planner) unify(args ...*expr.Expr) []*expr.Expr {
	unified, err := p.builder.Unify(args...)
	if p.fail(err); !p.ok() {
		return args
	}
	return unified
}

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

// number adds row_number or rank.
func (p *Planner) number(input *rel, function string, partitionBy []int, keys []order.Key) (*rel, *expr.Expr) {
	f, err := agg.ResolveWindow(function, nil)
	p.fail(err)
	column := p.newColumn(page.Of(page.BigInt), function)
	return over(input, rel{
		op: opWindow, keys: partitionBy, order: keys, count: None, defines: []int{column.Index},
		calls: []call{{function: f, filter: None, frame: defaultFrame}},
	}), column
}

func (p *Planner) checkArguments() {
	args := p.request.Args
	if arity := p.text.Arity(); arity >= 0 && arity != len(args) {
		p.invalid("the statement takes %d arguments, but got %d", arity, len(args))
	}
}

func (p *Planner) argument(param *syntax.Param) *expr.Expr {
	args, i := p.request.Args, param.Ordinal-1
	if param.Name != "" {
		if i = slices.IndexFunc(args, func(a table.Argument) bool { return a.Name == param.Name }); i < 0 {
			i = slices.IndexFunc(args, func(a table.Argument) bool { return strings.EqualFold(a.Name, param.Name) })
		}
	}
	if i < 0 || i >= len(args) || len(p.views) > 0 {
		names := mapped(args, func(a table.Argument) string { return a.Name })
		p.invalid("no argument for the parameter %s%s", p.source(param.Span), errs.Suggest(param.Name, names))
		return unknown()
	}
	return expr.Argument(args[i].Type, args[i].Value)
}

func (p *Planner) source(s syntax.Span) string { return p.text.Text[s.From:s.To] }
