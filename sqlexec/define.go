package sqlexec

import (
	"cmp"
	"errors"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/bind"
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

func (r *run) createView(s *syntax.CreateView) error {
	name, err := r.binder.TableName(s.Name)
	if err != nil {
		return err
	}
	view, err := r.binder.View(s, name)
	if err != nil {
		return err
	}
	return excuse(r.catalog.CreateView(r.ctx, name, view, s.Replace), s.IfNotExists, errs.AlreadyExists)
}

func (r *run) dropView(s *syntax.DropView) error {
	name, err := r.binder.TableName(s.Name)
	if err != nil {
		return err
	}
	return excuse(r.catalog.DropView(r.ctx, name), s.IfExists, errs.TableNotFound, errs.SchemaNotFound)
}

func (r *run) rename(s *syntax.Rename) error {
	from, err := r.binder.TableName(s.Name)
	if err != nil {
		return err
	}
	to, err := r.binder.TableName(s.To)
	if err != nil {
		return err
	}
	if len(s.To.Parts) == 1 { // as in Trino, it stays in its schema
		to.Schema = from.Schema
	}
	entry, err := r.catalog.Lookup(r.ctx, from)
	if err != nil {
		return excuse(err, s.IfExists, errs.TableNotFound, errs.SchemaNotFound)
	}
	if s.View && entry.View == nil {
		return errs.New(errs.Invalid, "%s is a table: use ALTER TABLE", from)
	}
	return r.catalog.Rename(r.ctx, from, to)
}

func (r *run) createTable(s *syntax.CreateTable) (result *table.Result, err error) {
	result = &table.Result{}
	name, err := r.binder.TableName(s.Name)
	if err != nil {
		return nil, err
	}
	exists := false
	if s.IfNotExists || s.Replace {
		_, err := r.tx.lookup(r.ctx, name)
		if exists = err == nil; exists && s.IfNotExists {
			return result, nil
		}
	}
	definition, query, err := r.binder.Definition(s)
	if err != nil {
		return nil, err
	}
	var w *write
	if exists {
		w, err = r.tx.begin(r.ctx, name, "")
	} else if err = checkEnforceable(definition.Type, definition.Rules); err == nil {
		w, err = r.tx.create(r.ctx, name, definition)
	}
	if err == nil {
		err = checkEnforceable(w.kind, definition.Rules)
	}
	if err != nil {
		return result, excuse(err, s.IfNotExists, errs.AlreadyExists)
	}
	err = r.tx.apply(w, func() (err error) {
		if exists {
			err = r.replace(w, definition)
		}
		if err != nil || query == nil {
			return err
		}
		c, err := r.planChange(w, func(target table.Snapshot) (*bind.Write, error) { return r.binder.Fill(query, name, target) })
		if err == nil {
			result, err = c.run()
		}
		return err
	})
	return result, err
}

func (r *run) replace(w *write, definition table.Definition) error {
	if definition.Type = cmp.Or(definition.Type, w.kind); definition.Type != w.kind {
		return errs.Unsupportedf("CREATE OR REPLACE TABLE with another table_type than %s, which would lose the history,", w.kind)
	}
	r.forget(w.name)
	w.replaced = true
	return alterer{r, w}.take(table.Replace{Definition: definition})
}
