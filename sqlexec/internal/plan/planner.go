package plan

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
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

// Query plans a query, a SHOW statement, or for EXPLAIN the query of CREATE TABLE AS.
func (p *Planner) Query(s syntax.Statement) (*Query, error) {
	var r relation
	switch s := s.(type) {
	case *syntax.Query:
		r = p.query(s, nil)
	case *syntax.Show:
		r = p.show(s)
	default:
		if create, ok := s.(*syntax.CreateTable); ok && create.Query != nil {
			return p.Query(create.Query)
		}
		return nil, errs.Unsupportedf("EXPLAIN of a statement that reads no rows")
	}
	root := p.optimize(r.rel, r.ids())
	if !p.ok() {
		return nil, p.err
	}
	return &Query{Root: root, Columns: mapped(r.fields, field.describe)}, nil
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

func (p *Planner) source(s syntax.Span) string { return p.text.Text[s.From:s.To] }
