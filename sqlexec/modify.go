package sqlexec

import (
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// modify runs a statement that changes the lake, and commits it if it is alone in its transaction.
func (r *run) modify(s syntax.Statement, alone bool) (result *table.Result, err error) {
	switch {
	case r.env.ReadOnly:
		return nil, errs.New(errs.ReadOnly, "the statement writes, and the DSN has readonly=true")
	case r.tx.ReadOnly:
		return nil, errs.New(errs.ReadOnly, "the statement writes, and the transaction is read-only")
	}
	if name, work := r.immediate(s); work != nil {
		if !alone {
			return nil, errs.Unsupportedf("%s inside a transaction, which could not undo it,", name)
		}
		affected, err := work()
		return &table.Result{Affected: affected}, err
	}
	result, err = r.stage(s)
	if !alone {
		return result, err
	}
	if err != nil {
		r.tx.abort(r.ctx)
		return nil, err
	}
	err = r.tx.commit(r.ctx)
	if create, ok := s.(*syntax.CreateTable); ok && create.IfNotExists && errors.Is(err, errs.AlreadyExists) {
		return &table.Result{}, nil // another writer made it first
	}
	if err != nil && result.Rows != nil {
		err = errors.Join(err, result.Rows.Close())
	}
	return result, err
}

// immediate returns the name and the work of a statement that takes effect without a commit.
func (r *run) immediate(s syntax.Statement) (string, func() (int64, error)) {
	switch s := s.(type) {
	case *syntax.CreateSchema:
		return "CREATE SCHEMA", func() (int64, error) { return 0, r.createSchema(s) }
	case *syntax.DropSchema:
		return "DROP SCHEMA", func() (int64, error) { return 0, r.dropSchema(s) }
	case *syntax.DropTable:
		return "DROP TABLE", func() (int64, error) { return 0, r.dropTable(s) }
	case *syntax.Analyze:
		return "ANALYZE", func() (int64, error) { return r.analyze(s) }
	}
	return "", nil
}

// stage gives a statement's changes to the transaction's writer.
func (r *run) stage(s syntax.Statement) (result *table.Result, err error) {
	defer errs.Recover(&err, errs.Internal)
	switch s := s.(type) {
	case *syntax.CreateTable:
		affected, err := r.createTable(s)
		return &table.Result{Affected: affected}, err
	case *syntax.AddColumn:
		return &table.Result{}, r.addColumn(s)
	}
	if unbound(s) {
		return nil, errs.Unsupportedf("this form of the statement")
	}
	return r.write(s)
}

func unbound(s syntax.Statement) bool {
	switch s := s.(type) {
	case *syntax.Insert:
		return s.With != nil || s.Branch != "" || s.Overwrite || s.OnConflict != nil
	case *syntax.Update:
		return s.With != nil || s.Branch != "" || s.From != nil || s.Returning != nil
	case *syntax.Delete:
		return s.With != nil || s.Branch != "" || s.Using != nil || s.Returning != nil
	}
	return true
}
