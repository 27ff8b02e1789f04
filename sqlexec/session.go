package sqlexec

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A session is the state of one connection.
type session struct {
	*engine
	schema string
	zone   page.Zone
	tx     *transaction // nil unless one was begun
}

var errNoTransaction = errs.New(errs.Invalid, "no transaction is in progress on this connection; from Go, use sql.DB.BeginTx")

func (s *session) Prepare(sql string) (prepared table.Statement, err error) {
	defer errs.Recover(&err, errs.Internal)
	parsed, err := syntax.Parse(sql)
	if err != nil {
		return nil, err
	}
	return &statement{s, parsed}, nil
}

func (s *statement) Effect() table.Effect { return syntax.EffectOf(s.parsed.Statement) }

func (s *session) Begin(ctx context.Context, options table.TxOptions) error {
	if s.tx != nil {
		return errs.New(errs.Invalid, "a transaction is already in progress")
	}
	s.tx = newTransaction(s.catalog, options)
	return s.tx.number(ctx)
}

func (s *session) Commit(ctx context.Context) (err error) {
	defer errs.Recover(&err, errs.CommitUnknown)
	tx := s.tx
	if s.tx = nil; tx == nil {
		return errNoTransaction
	}
	_, err = tx.commit(ctx)
	return err
}

func (s *session) Rollback(ctx context.Context) (err error) {
	defer errs.Recover(&err, errs.Internal)
	tx := s.tx
	if s.tx = nil; tx != nil {
		tx.abort(ctx)
	}
	return nil
}

// control runs BEGIN, COMMIT, ROLLBACK and the statements about savepoints.
func (s *session) control(ctx context.Context, t *syntax.Transaction) error {
	switch {
	case t.Action == syntax.Begin:
		return s.Begin(ctx, t.TxOptions)
	case s.tx == nil:
		return errNoTransaction
	case t.Action == syntax.Commit:
		return s.Commit(ctx)
	case t.Action == syntax.Rollback:
		return s.Rollback(ctx)
	case t.Action == syntax.Savepoint:
		err := s.tx.usable()
		if err == nil {
			s.tx.save(t.Savepoint)
		}
		return err
	}
	for i, point := range slices.Backward(s.tx.savepoints) {
		if !strings.EqualFold(point.name, t.Savepoint) {
			continue
		}
		if t.Action == syntax.Release {
			s.tx.savepoints = s.tx.savepoints[:i]
			return nil
		}
		s.tx.savepoints = s.tx.savepoints[:i+1]
		s.tx.rollbackTo(ctx, point)
		return nil
	}
	return errs.New(errs.Invalid, "savepoint %q does not exist", t.Savepoint)
}
