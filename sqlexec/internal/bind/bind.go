// Package bind resolves the names and types of a parsed statement, and gives its logical plan.
package bind

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

// Limits on what a short statement can stand for.
const (
	maxRepeatedQueries = 2000      // uses of views, and of WITH queries and subqueries after the first
	maxRepeatedNodes   = 1_000_000 // in the expressions of those
	maxQueryDepth      = 2 * syntax.MaxDepth
	maxGroupingSets    = 4096
	maxGroupingCells   = 100_000 // sets times keys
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
	// Checking binds every parameter as NULL, so that names can be checked before there are arguments.
	Checking bool
}

// A Pass binds one Request. It keeps its first error; from then on its steps return harmless
// placeholders, and its exported methods return that error.
type Pass struct {
	*logical.Builder
	ctx     context.Context
	request Request
	namespace
	growth
	resolved    map[tableKey]*source
	load        load
	unknownName bool // is what Err reports
	tookAll     bool
}

// A namespace is the statement or view that is being bound.
type namespace struct {
	text        *syntax.Parsed
	offset      int    // in text, of what is being bound
	schema      string // of unqualified names
	viewCatalog string
	views       []table.Name // outermost first
}

// New returns a Pass for r.
func New(ctx context.Context, r Request) *Pass {
	p := &Pass{
		ctx: ctx, request: r, namespace: namespace{text: r.Parsed, offset: logical.None, schema: r.Schema},
		Builder:  &logical.Builder{Expr: &expr.Builder{Context: ctx, Zone: r.Zone, Now: r.Now, Catalog: r.Catalog.Name()}},
		growth:   growth{bound: map[*syntax.Query]bool{}},
		resolved: map[tableKey]*source{},
	}
	p.Locate = p.locate
	p.checkArguments()
	return p
}

// Query binds a query, a SHOW statement, or for EXPLAIN the query of CREATE TABLE AS.
func (p *Pass) Query(s syntax.Statement) (*logical.Plan, error) {
	var r relation
	switch s := s.(type) {
	case *syntax.Query:
		r = p.query(s, nil)
	case *syntax.Show:
		r = lister{p}.show(s)
	default:
		if create, ok := s.(*syntax.CreateTable); ok && create.Query != nil {
			return p.Query(create.Query)
		}
		return nil, errs.Unsupportedf("EXPLAIN of a statement that reads no rows")
	}
	return p.finish(r.node, r.ids(), lists.Map(r.fields, field.describe))
}

// finish ends the pass. Later errors belong to no position in the text.
func (p *Pass) finish(root logical.Node, output []int, columns []page.Field) (*logical.Plan, error) {
	if p.offset = logical.None; !p.OK() {
		return nil, p.Err
	}
	return &logical.Plan{Builder: p.Builder, Root: root, Output: output, Columns: columns}, nil
}

func (p *Pass) locate(err error) error {
	if _, known := errors.AsType[*errs.Error](err); known && p.offset != logical.None && len(p.views) == 0 {
		return p.text.At(err, p.offset)
	}
	return err
}

// rewrap says in what stored SQL the error arose, and where the statement uses that.
func (p *Pass) rewrap(stored string) {
	err := p.Err
	p.Err = nil
	p.Fail(fmt.Errorf("%s: %w", stored, err))
}

func (p *Pass) invalid(format string, args ...any) {
	p.Fail(errs.New(errs.Invalid, format, args...))
}

// unknown is invalid for a column or function that does not exist.
func (p *Pass) unknown(format string, args ...any) {
	p.unknownName = p.unknownName || p.OK()
	p.invalid(format, args...)
}

// MetUnknownName reports whether the error of the pass is that of a column or function that does not exist.
func (p *Pass) MetUnknownName() bool { return p.unknownName }

// TookAllColumns reports whether the statement means all the columns of some relation, as * and NATURAL do.
func (p *Pass) TookAllColumns() bool { return p.tookAll }

func (p *Pass) at(s syntax.Span) { p.offset = s.From }

func (p *Pass) source(s syntax.Span) string { return p.text.Text[s.From:s.To] }
