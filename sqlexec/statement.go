package sqlexec

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/optimize"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

type statement struct {
	session *session
	parsed  *syntax.Parsed
}

// A run is one execution of a statement.
type run struct {
	*engine
	*statement
	ctx    context.Context
	args   []table.Argument
	tx     *transaction
	binder *bind.Pass
	haste  *table.Haste // nil if tables must know all their columns

	checking bool // there are no arguments yet
}

func (s *statement) Run(ctx context.Context, args []table.Argument) (result *table.Result, err error) {
	defer errs.Recover(&err, errs.Internal)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if control, ok := s.parsed.Statement.(*syntax.Transaction); ok {
		return &table.Result{}, s.session.control(ctx, control)
	}
	r, tx := &run{engine: s.session.engine, statement: s, ctx: ctx, args: args}, s.session.tx
	alone := tx == nil
	if alone {
		tx = newTransaction(r.catalog, table.TxOptions{ReadOnly: s.Effect() != table.Writes})
	} else if err := tx.usable(); err != nil {
		return nil, err
	}
	r.start(tx)
	switch parsed := s.parsed.Statement.(type) {
	case *syntax.Query:
		if alone {
			return r.hastyQuery(parsed)
		}
		return r.query(parsed)
	case *syntax.Show:
		return r.query(parsed)
	case *syntax.Explain:
		return r.explain(parsed)
	case *syntax.Copy:
		return r.copyTo(parsed, alone)
	case *syntax.Use:
		return &table.Result{}, r.use(parsed, s.session)
	case *syntax.SetTimeZone:
		zone, err := r.binder.TimeZone(parsed, r.env.Zone)
		if err == nil {
			s.session.zone = zone
		}
		return &table.Result{}, err
	default:
		return r.modify(parsed, alone)
	}
}

func (s *statement) Check(ctx context.Context) (err error) {
	defer errs.Recover(&err, errs.Internal)
	switch s.parsed.Statement.(type) {
	case *syntax.Query, syntax.Writer:
	default:
		return nil
	}
	r, tx := &run{engine: s.session.engine, statement: s, ctx: ctx, checking: true}, s.session.tx
	if tx == nil {
		if tx = newTransaction(r.catalog, table.TxOptions{ReadOnly: true}); s.Effect() != table.Writes {
			r.haste = &table.Haste{}
		}
	} else if err := tx.usable(); err != nil {
		return err
	}
	r.start(tx)
	_, err = r.explained(&syntax.Explain{Statement: s.parsed.Statement})
	// Another error may come only of the missing arguments, or pass before the statement runs.
	if errors.Is(err, errs.TableNotFound) || errors.Is(err, errs.SchemaNotFound) || r.binder.MetUnknownName() && (r.haste == nil || !r.haste.Taken) {
		return err
	}
	return ctx.Err()
}

func (r *run) start(tx *transaction) {
	r.tx = tx
	r.binder = bind.New(r.ctx, bind.Request{
		Parsed: r.parsed, Args: r.args, Catalog: r.catalog, Resolve: r.resolve,
		Schema: r.session.schema, Zone: r.session.zone, Now: r.env.Clock(), Checking: r.checking,
	})
}

func (r *run) query(s syntax.Statement) (*table.Result, error) {
	query, err := r.binder.Query(s)
	if err != nil {
		return nil, err
	}
	if r.haste != nil && r.haste.Blind && r.binder.TookAllColumns() {
		return nil, table.ErrMisjudged
	}
	root, err := r.lower(query)
	if err != nil {
		return nil, err
	}
	rows, err := exec.Run(r.ctx, r.env, root)
	return &table.Result{Columns: query.Columns, Rows: rows}, err
}

// lower optimizes a bound statement, and returns its operators.
func (r *run) lower(bound *logical.Plan) (plan.Node, error) {
	if err := optimize.Run(r.ctx, bound); err != nil {
		return nil, err
	}
	return plan.Lower(bound), nil
}

func (r *run) explain(s *syntax.Explain) (*table.Result, error) {
	bound, err := r.explained(s)
	if err != nil {
		return nil, err
	}
	bound.Explained = true
	root, err := r.lower(bound)
	if err != nil {
		return nil, err
	}
	var note func(plan.Node) string
	if s.Analyze {
		figures, err := exec.Analyze(r.ctx, r.env, root, s.Verbose)
		if err != nil {
			return nil, err
		}
		note = func(node plan.Node) string { return figures[node] }
	}
	columns := []page.Field{{Name: "Query Plan", Type: page.Of(page.Varchar), NotNull: true}}
	text := page.NewPage(columns)
	text.AppendRow(page.TextValue(strings.Join(plan.Explain(root, note), "\n")))
	return &table.Result{Columns: columns, Rows: page.SourceOf(text)}, nil
}

// explained binds a query, or the query that supplies a write's rows.
func (r *run) explained(s *syntax.Explain) (*logical.Plan, error) {
	write, writes := s.Statement.(syntax.Writer)
	if !writes {
		return r.binder.Query(s.Statement)
	}
	if s.Analyze {
		return nil, errs.Unsupportedf("EXPLAIN ANALYZE of a write")
	}
	name, snapshot, err := r.existing(write.Common().Table)
	if err != nil {
		return nil, err
	}
	bound, err := r.binder.Write(write, name, snapshot)
	if err != nil {
		return nil, err
	}
	return bound.Plan, nil
}

// existing returns the newest version of a table that is no view.
func (r *run) existing(typed syntax.Name) (table.Name, table.Snapshot, error) {
	name, err := r.binder.TableName(typed)
	if err != nil {
		return name, nil, err
	}
	entry, snapshot, err := r.tx.resolve(r.ctx, name, timetravel.Point{})
	if entry.View != nil {
		err = errs.Unsupportedf("this statement on the view %s", name)
	}
	return name, snapshot, err
}

func (r *run) use(s *syntax.Use, session *session) error {
	name, err := r.binder.SchemaName(s.Schema)
	if err != nil {
		return err
	}
	schemas, err := r.catalog.Schemas(r.ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(schemas, func(known string) bool { return strings.EqualFold(known, name) }) {
		return errs.New(errs.SchemaNotFound, "schema %q does not exist%s", name, errs.Suggest(name, schemas))
	}
	session.schema = name
	return nil
}
