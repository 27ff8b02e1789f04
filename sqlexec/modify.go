package sqlexec

import (
	"errors"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// rerunFor bounds the attempts of a statement that keeps losing races.
const rerunFor = time.Minute

// modify runs a statement that changes the lake, and commits it if it is alone in its transaction.
func (r *run) modify(s syntax.Statement, alone bool) (*table.Result, error) {
	switch {
	case r.env.ReadOnly:
		return nil, errs.New(errs.ReadOnly, "the statement writes, and the DSN has readonly=true")
	case r.tx.ReadOnly:
		return nil, errs.New(errs.ReadOnly, "the statement writes, and the transaction is read-only")
	}
	if name, work := r.immediate(s); work != nil {
		if !alone {
			return nil, errs.Unsupportedf("%s inside a transaction, which could not undo it,", name)
		} else if table.SequenceOf(r.ctx).App != "" {
			return nil, errs.Unsupportedf("a sequence number on %s", name)
		}
		return work()
	}
	if !alone {
		return r.stage(s)
	}
	result, rival, err := r.stageAndCommit(s)
	if rival == nil || !r.mayRerun(s) {
		return result, err
	}
	// Those who lost go one at a time, or most of them would lose again.
	select {
	case rival.turn <- struct{}{}:
		defer func() { <-rival.turn }()
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
	for deadline, again := time.Now().Add(rerunFor), rival; again != nil && time.Now().Before(deadline); {
		r.start(newTransaction(r.catalog, table.TxOptions{}))
		result, again, err = r.stageAndCommit(s)
	}
	return result, err
}

// mayRerun holds for INSERT and MERGE, unless their rows come from the program and can be read only once.
func (r *run) mayRerun(s syntax.Statement) bool {
	switch s := s.(type) {
	case *syntax.Insert:
		return !s.Overwrite && !slices.ContainsFunc(r.args, func(a table.Argument) bool { return a.Rows != nil })
	case *syntax.Merge:
		return true
	}
	return false
}

// stageAndCommit also returns the table's shared state if the statement relied on rows that another commit changed.
func (r *run) stageAndCommit(s syntax.Statement) (_ *table.Result, lostOn *shared, _ error) {
	result, err := r.stage(s)
	if err != nil {
		r.tx.abort(r.ctx)
		return nil, nil, err
	}
	writes := r.tx.writes
	outcome, err := r.tx.commit(r.ctx)
	if err == nil && !outcome.Repeated {
		return result, nil, nil
	}
	if errors.Is(err, errs.Conflict) && (len(r.tx.readsOf(writes[0].head)) > 0 || result.LastID != 0 || errors.Is(err, errs.Constraint)) {
		lostOn = r.sharedFor(writes[0].name)
	}
	if create, ok := s.(*syntax.CreateTable); ok && create.IfNotExists && errors.Is(err, errs.AlreadyExists) {
		err = nil // another writer made it first
	}
	if result.Rows != nil {
		err = errors.Join(err, result.Rows.Close())
	}
	if err != nil {
		return nil, lostOn, err
	}
	return &table.Result{Columns: result.Columns}, nil, nil
}

// immediate returns the name and the work of a statement that cannot be part of a transaction.
func (r *run) immediate(s syntax.Statement) (string, func() (*table.Result, error)) {
	silent := func(work func() error) func() (*table.Result, error) {
		return func() (*table.Result, error) { return &table.Result{}, work() }
	}
	switch s := s.(type) {
	case *syntax.CreateSchema:
		return "CREATE SCHEMA", silent(func() error { return r.createSchema(s) })
	case *syntax.DropSchema:
		return "DROP SCHEMA", silent(func() error { return r.dropSchema(s) })
	case *syntax.DropTable:
		return "DROP TABLE", silent(func() error { return r.dropTable(s) })
	case *syntax.CreateView:
		return "CREATE VIEW", silent(func() error { return r.createView(s) })
	case *syntax.DropView:
		return "DROP VIEW", silent(func() error { return r.dropView(s) })
	case *syntax.Rename:
		return "RENAME TO", silent(func() error { return r.rename(s) })
	case *syntax.CreateRef, *syntax.DropRef, *syntax.FastForward:
		return "a change of branches or tags", silent(func() error { return r.changeRef(s) })
	case *syntax.Analyze:
		return "ANALYZE", func() (*table.Result, error) { return r.analyze(s) }
	case *syntax.Optimize:
		return "OPTIMIZE", func() (*table.Result, error) { return r.optimize(s) }
	case *syntax.Vacuum, *syntax.Restore, *syntax.Procedure:
		return "VACUUM or RESTORE", func() (*table.Result, error) { return r.procedure(s) }
	}
	return "", nil
}

// stage gives a statement's changes to the transaction's writers.
func (r *run) stage(s syntax.Statement) (result *table.Result, err error) {
	defer r.tx.tidy(r.ctx)
	defer errs.Recover(&err, errs.Internal)
	if err := r.tx.number(r.ctx); err != nil {
		return nil, err
	}
	switch s := s.(type) {
	case *syntax.CreateTable:
		return r.createTable(s)
	case *syntax.DropIndex:
		return &table.Result{}, r.dropIndex(s)
	case syntax.Alterer:
		return &table.Result{}, r.alter(s)
	case syntax.Writer:
		return r.write(s)
	}
	return nil, errs.Unsupportedf("this kind of statement")
}
