package sqlexec

import (
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// excuse drops an error of the given kinds if IF EXISTS or IF NOT EXISTS was given.
func excuse(err error, given bool, kinds ...errs.Kind) error {
	for _, kind := range kinds {
		if given && errors.Is(err, kind) {
			return nil
		}
	}
	return err
}

func (r *run) createSchema(s *syntax.CreateSchema) error {
	name, err := r.binder.SchemaName(s.Name)
	if err != nil {
		return err
	}
	location, err := r.binder.SchemaLocation(s)
	if err != nil {
		return err
	}
	return excuse(r.catalog.CreateSchema(r.ctx, name, location), s.IfNotExists, errs.AlreadyExists)
}

func (r *run) dropSchema(s *syntax.DropSchema) error {
	name, err := r.binder.SchemaName(s.Name)
	if err != nil {
		return err
	}
	return excuse(r.catalog.DropSchema(r.ctx, name), s.IfExists, errs.SchemaNotFound)
}

func (r *run) dropTable(s *syntax.DropTable) error {
	name, err := r.binder.TableName(s.Name)
	if err != nil {
		return err
	}
	return excuse(r.catalog.Drop(r.ctx, name), s.IfExists, errs.TableNotFound, errs.SchemaNotFound)
}

func (r *run) analyze(s *syntax.Analyze) (int64, error) {
	analysis, err := r.binder.Analysis(s)
	if err != nil {
		return 0, err
	}
	name, snapshot, err := r.existing(s.Table)
	if err != nil {
		return 0, err
	}
	rows, err := snapshot.Analyze(r.ctx, analysis)
	return rows, onTable(name, err)
}

func (r *run) createTable(s *syntax.CreateTable) (inserted int64, err error) {
	name, err := r.binder.TableName(s.Name)
	if err != nil {
		return 0, err
	}
	if s.IfNotExists {
		if _, err := r.tx.lookup(r.ctx, name); err == nil {
			return 0, nil
		}
	}
	definition, query, err := r.binder.Definition(s)
	if err != nil {
		return 0, err
	}
	writer, err := r.tx.create(r.ctx, name, definition)
	if err != nil || query == nil {
		return 0, excuse(err, s.IfNotExists, errs.AlreadyExists)
	}
	err = r.tx.apply(func() (err error) {
		inserted, err = r.fill(writer, query)
		return err
	})
	return inserted, err
}

// fill inserts the rows of CREATE TABLE AS.
func (r *run) fill(writer table.Writer, query *logical.Plan) (int64, error) {
	snapshot, err := writer.Snapshot(r.ctx)
	if err != nil {
		return 0, err
	}
	columns := snapshot.Definition().Columns
	if query, err = r.binder.Convert(query, columns); err != nil {
		return 0, err
	}
	node, err := r.lower(query)
	if err != nil {
		return 0, err
	}
	return r.feed(&checkedRows{columns: columns}, node, func(rows page.Source) (int64, error) { return writer.Insert(r.ctx, rows) })
}

func (r *run) addColumn(s *syntax.AddColumn) error {
	column, err := r.binder.Column(s.Column)
	if err != nil {
		return err
	}
	name, snapshot, err := r.existing(s.Table)
	if err != nil {
		return excuse(err, s.IfExists, errs.TableNotFound, errs.SchemaNotFound)
	}
	if page.Find(snapshot.Definition().Columns, column.Name) >= 0 {
		return excuse(errs.New(errs.AlreadyExists, "table %s already has a column %q", name, column.Name), s.IfNotExists, errs.AlreadyExists)
	}
	writer, err := r.tx.begin(r.ctx, name)
	if err != nil {
		return err
	}
	return r.tx.apply(func() error { return writer.AddColumn(r.ctx, column) })
}
