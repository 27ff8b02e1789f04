package sqlexec

import (
	"context"
	"errors"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/exec"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/plan"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// targetOf returns the table of an INSERT, UPDATE or DELETE.
func targetOf(s syntax.Statement) (syntax.Name, bool) {
	switch s := s.(type) {
	case *syntax.Insert:
		return s.Table, true
	case *syntax.Update:
		return s.Table, true
	case *syntax.Delete:
		return s.Table, true
	}
	return syntax.Name{}, false
}

// write runs an INSERT, UPDATE or DELETE.
func (r *run) write(s syntax.Statement) (*table.Result, error) {
	target, ok := targetOf(s)
	if !ok {
		return nil, errs.Unsupportedf("this kind of statement")
	}
	name, err := r.binder.TableName(target)
	if err != nil {
		return nil, err
	}
	writer, err := r.tx.begin(r.ctx, name)
	if err != nil {
		return nil, err
	}
	snapshot, err := writer.Snapshot(r.ctx)
	if err != nil {
		return nil, onTable(name, err)
	}
	bound, err := r.binder.Write(s, name, snapshot)
	if err != nil {
		return nil, err
	}
	root, err := r.lower(bound)
	if err != nil {
		return nil, err
	}
	write := bound.Root.(*logical.Write)
	_, inserts := s.(*syntax.Insert)
	checked, result := &checkedRows{}, &table.Result{Columns: bound.Columns}
	if inserts || write.Update {
		checked.columns = snapshot.Definition().Columns
	}
	if write.Returning != nil {
		checked.returning = &returnedRows{projector: expr.NewProjector(write.Returning), memory: r.env.Account("RETURNING")}
		result.Rows = checked.returning
	}
	err = r.tx.apply(func() (err error) {
		result.Affected, err = r.feed(checked, root, func(rows page.Source) (int64, error) {
			if inserts {
				return writer.Insert(r.ctx, rows)
			}
			return writer.Change(r.ctx, table.Change{Rows: rows, Update: write.Update, Read: write.Read()})
		})
		return err
	})
	if err != nil && result.Rows != nil {
		err = errors.Join(err, result.Rows.Close())
	}
	return result, err
}

// feed runs a plan through checked and into a writer.
func (r *run) feed(checked *checkedRows, node plan.Node, consume func(page.Source) (int64, error)) (affected int64, err error) {
	if checked.Source, err = exec.Run(r.ctx, r.env, node); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, checked.Close()) }()
	return consume(checked)
}

// checkedRows enforces NOT NULL on the way to a writer.
type checkedRows struct {
	page.Source
	columns   []page.Field // the last blocks of each page
	returning *returnedRows
}

func (c *checkedRows) Next(ctx context.Context) (*page.Page, error) {
	p, err := c.Source.Next(ctx)
	if err != nil {
		return nil, err
	}
	for i, block := range p.Blocks[len(p.Blocks)-len(c.columns):] {
		if c.columns[i].NotNull && hasNull(block) {
			return nil, errs.New(errs.Data, "NULL value not allowed for the NOT NULL column %q", c.columns[i].Name)
		}
	}
	if c.returning != nil {
		err = c.returning.add(p)
	}
	return p, err
}

func hasNull(b *page.Block) bool {
	if b.MayHaveNulls() {
		for i := range b.Len {
			if b.IsNull(i) {
				return true
			}
		}
	}
	return false
}

// returnedRows holds the result of RETURNING, which may be shown only once the write has succeeded.
type returnedRows struct {
	projector *expr.Projector
	memory    *env.Account
	pages     []*page.Page
}

func (r *returnedRows) add(written *page.Page) error {
	projected, err := r.projector.Eval(written)
	if err != nil {
		return err
	}
	kept := new(page.Page)
	kept.Copy(projected)
	r.pages = append(r.pages, kept)
	return r.memory.Grow(kept.Size())
}

func (r *returnedRows) Next(ctx context.Context) (*page.Page, error) {
	next := r.pages[:min(1, len(r.pages))]
	r.pages = r.pages[len(next):]
	return page.SourceOf(next...).Next(ctx)
}

func (r *returnedRows) Close() error {
	r.pages = nil
	r.memory.Close()
	return nil
}
