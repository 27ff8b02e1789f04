package trino

import (
	"context"
	"database/sql/driver"
	"errors"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

type session struct {
	*engine
	conn *client.Conn // holds the schema and the transaction, but no socket
	tx   driver.Tx
}

func (s *session) connect(ctx context.Context) (*client.Conn, error) {
	if s.conn == nil {
		conn, err := s.connector.Connect(ctx)
		if err != nil {
			return nil, s.explain(ctx, nil, err)
		}
		s.conn, _ = conn.(*client.Conn)
	}
	return s.conn, nil
}

// Prepare leaves it to the cluster to judge SQL that the embedded engine lacks, such as MERGE.
func (s *session) Prepare(sql string) (table.Statement, error) {
	parsed, err := syntax.Parse(sql)
	if errors.Is(err, errs.Limit) || err != nil && s.env.ReadOnly {
		return nil, err
	}
	return &statement{s, sql, parsed, err}, nil
}

func (s *session) Begin(ctx context.Context, options table.TxOptions) error {
	if options.Serializable {
		return errs.Unsupportedf("the isolation level SERIALIZABLE on Trino")
	}
	if s.tx != nil {
		return errs.New(errs.Invalid, "a transaction is already open")
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	s.tx, err = conn.BeginTx(ctx, driver.TxOptions{ReadOnly: options.ReadOnly || s.env.ReadOnly})
	return s.explain(ctx, nil, err)
}

func (s *session) Commit(ctx context.Context) error {
	if s.tx == nil {
		return errs.New(errs.Invalid, "no transaction is open")
	}
	err := s.tx.Commit()
	s.tx = nil
	return s.explainWrite(ctx, nil, err)
}

func (s *session) Rollback(ctx context.Context) error {
	if s.tx == nil {
		return nil
	}
	err := s.tx.Rollback()
	s.tx = nil
	return s.explain(ctx, nil, err)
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
	if isMismatch(err) && len(bound) > 0 && s.tx == nil {
		if converted, changed := s.retyped(ctx, st.parsed, bound); changed {
			return st.send(ctx, converted)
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
	switch t.Action {
	case syntax.Begin:
		return s.Begin(ctx, t.TxOptions)
	case syntax.Commit:
		return s.Commit(ctx)
	case syntax.Rollback:
		return s.Rollback(ctx)
	}
	return errs.Unsupportedf("a savepoint on Trino")
}
