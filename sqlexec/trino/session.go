package trino

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

type session struct {
	*engine
	state state
}

var errNoTransaction = errs.New(errs.Invalid, "no transaction is in progress on this connection; from Go, use sql.DB.BeginTx")

// Prepare leaves it to the cluster to judge SQL that the embedded engine lacks, such as GRANT.
func (s *session) Prepare(sql string) (table.Statement, error) {
	parsed, err := syntax.Parse(sql)
	if errors.Is(err, errs.Limit) || err != nil && s.env.ReadOnly {
		return nil, err
	}
	return &statement{s, sql, parsed, err}, nil
}

// Begin leaves it to the cluster to refuse a level that the table's connector cannot give.
func (s *session) Begin(ctx context.Context, options table.TxOptions) error {
	if s.state.inTransaction() {
		return errs.New(errs.Invalid, "a transaction is already in progress")
	}
	text := "START TRANSACTION READ WRITE"
	if options.ReadOnly || s.env.ReadOnly {
		text = "START TRANSACTION READ ONLY"
	}
	if options.Serializable { // no connector checks at commit what a transaction read
		return errs.Unsupportedf("the isolation level SERIALIZABLE on Trino")
	} else if options.Repeatable {
		text += ", ISOLATION LEVEL REPEATABLE READ"
	}
	_, err := s.exec(ctx, &request{text: text})
	if err == nil && !s.state.inTransaction() {
		return errs.Corruptf("the Trino at %s began no transaction; a proxy may be dropping its headers", s.cluster.home.Host)
	}
	return err
}

func (s *session) Commit(ctx context.Context) error {
	if !s.state.inTransaction() {
		return errNoTransaction
	}
	return s.end(ctx, &request{text: "COMMIT", mayWrite: true})
}

func (s *session) Rollback(ctx context.Context) error {
	if !s.state.inTransaction() {
		return nil
	}
	return s.end(ctx, &request{text: "ROLLBACK"})
}

// end leaves the transaction whatever the answer. The cluster rolls back one that falls idle.
func (s *session) end(ctx context.Context, request *request) error {
	defer s.state.leaveTransaction()
	_, err := s.exec(ctx, request)
	return err
}

type statement struct {
	session  *session
	text     string
	parsed   *syntax.Parsed
	unparsed error // why parsed is nil
}

func (st *statement) Effect() table.Effect {
	if st.unparsed != nil {
		return table.Writes
	}
	return syntax.EffectOf(st.parsed.Statement)
}

// Check leaves names to the first run, which spares the cluster a statement.
func (*statement) Check(context.Context) error { return nil }

func (st *statement) Run(ctx context.Context, args []table.Argument) (*table.Result, error) {
	s := st.session
	if len(args) > 0 && args[0].Rows != nil || table.SequenceOf(ctx).App != "" {
		return nil, errs.Unsupportedf("package ingest through the hand-off to Trino")
	}
	if st.unparsed != nil {
		if len(args) > 0 {
			return nil, st.unparsed
		}
		return s.query(ctx, &request{text: st.text, mayWrite: true})
	}
	if control, ok := st.parsed.Statement.(*syntax.Transaction); ok {
		return &table.Result{}, s.control(ctx, control)
	}
	if st.Effect() == table.Writes && s.env.ReadOnly {
		return nil, errs.New(errs.ReadOnly, "the connection is read-only (readonly=true)")
	}
	bound, err := bind(st.parsed, args)
	if err != nil {
		return nil, err
	}
	result, err := st.send(ctx, bound)
	// A mismatch is found before anything runs, but it ends a transaction.
	if isMismatch(err) && len(bound) > 0 && !s.state.inTransaction() {
		if converted, changed := s.retyped(ctx, st.parsed, bound); changed {
			result, err = st.send(ctx, converted)
		}
		if counted, changed := withNanoseconds(bound); changed && isMismatch(err) {
			return st.send(ctx, counted)
		}
	}
	return result, err
}

func (st *statement) send(ctx context.Context, args bindings) (*table.Result, error) {
	r, err := st.session.rewrite(st.parsed, args, false)
	if err != nil {
		return nil, err
	}
	r.mayWrite = st.Effect() == table.Writes
	switch st.parsed.Statement.(type) {
	case *syntax.Query, *syntax.Show, *syntax.Explain:
		return st.session.query(ctx, r)
	}
	return st.session.exec(ctx, r)
}

func (s *session) control(ctx context.Context, t *syntax.Transaction) error {
	switch {
	case t.Action == syntax.Begin:
		return s.Begin(ctx, t.TxOptions)
	case !s.state.inTransaction():
		return errNoTransaction
	case t.Action == syntax.Commit:
		return s.Commit(ctx)
	case t.Action == syntax.Rollback:
		return s.Rollback(ctx)
	}
	return errs.Unsupportedf("a savepoint on Trino")
}
