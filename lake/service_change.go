package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func (s *service) CreateSchema(ctx context.Context, schema, location string) error {
	if location == "" {
		return s.Client.CreateSchema(ctx, &metastore.Schema{Name: strings.ToLower(schema)})
	}
	// Tables in it could read whatever the folder holds.
	if _, err := s.Client.Schema(ctx, strings.ToLower(schema)); err != nil && s.guardsDisk(location) {
		if used, err := home.IsUsed(ctx, s.store, storage.Clean(location)); used || err != nil {
			return cmp.Or(err, errs.New(errs.Denied, "the schema's location %s is on this machine, and holds files; set %s=true to allow that", location, storage.AllowOutside.Name))
		}
	}
	return s.Client.CreateSchema(ctx, &metastore.Schema{Name: strings.ToLower(schema), Location: metastore.URI(location)})
}

func (s *service) DropSchema(ctx context.Context, schema string) error {
	return s.Client.DropSchema(ctx, strings.ToLower(schema))
}

// guardsDisk reports whether a statement's location is one on this machine that nothing else confines.
func (s *service) guardsDisk(location string) bool {
	return s.Root == "" && storage.IsAbsolute(location) && storage.IsLocal(location) && !storage.AllowOutside.Of(s.env)
}

func (s *service) checkFree(ctx context.Context, name table.Name) error {
	if _, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table); !errors.Is(err, errs.TableNotFound) {
		return cmp.Or(err, metastore.TableExists(name.Schema, name.Table))
	}
	return nil
}

func (s *service) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	name = lower(name)
	schema, err := s.Client.Schema(ctx, name.Schema)
	if err == nil {
		err = cmp.Or(s.checkFree(ctx, name), s.checkLocation(schema, def.Location))
	}
	if err != nil {
		return nil, err
	}
	location := cmp.Or(def.Location, storage.Join(schema.Location, name.Table))
	writer, err := s.createAt(ctx, name, def, location)
	if !errors.Is(err, format.ErrOccupied) && !errors.Is(err, errs.AlreadyExists) {
		return writer, err
	}
	if err := s.checkFree(ctx, name); err != nil {
		return nil, err
	}
	// A table that was renamed keeps its folder. A file metastore has no other place for a Hive table.
	if def.Location == "" && (s.Root == "" || !format.Of(def.Type).TakesFiles) {
		return s.createAt(ctx, name, def, location+"-"+home.NewID())
	}
	return nil, fmt.Errorf("table %q cannot be made in %s: %w", name, location, format.ErrOccupied)
}

func (s *service) checkLocation(schema *metastore.Schema, location string) error {
	switch _, inside := storage.Relative(schema.Location, location); {
	case location == "" && schema.Location == "":
		return errs.New(errs.Invalid, "schema %q has no location, so the table needs WITH (location = '…')", schema.Name)
	case location == "":
		return nil
	case !storage.IsAbsolute(location):
		return errs.New(errs.Invalid, "the location %q is not absolute", location)
	case s.guardsDisk(location) && (!inside || schema.Location == ""):
		return errs.New(errs.Denied, "the location %s is on this machine, outside the folder of schema %q; set %s=true to allow that", location, schema.Name, storage.AllowOutside.Name)
	}
	return s.store.Check(storage.Clean(location))
}

func (s *service) createAt(ctx context.Context, name table.Name, def table.Definition, location string) (table.Writer, error) {
	f, isGiven := format.Of(def.Type), def.Location != ""
	record := &metastore.Table{Schema: name.Schema, Name: name.Table, Type: metastore.ManagedTable, Parameters: map[string]string{}}
	if record.Storage.Location = metastore.URI(location); isGiven || f.AlwaysExternal {
		record.MakeExternal()
	}
	if def.Comment != "" {
		record.Parameters["comment"] = def.Comment
	}
	site, err := s.siteOf(ctx, record)
	if err != nil {
		return nil, err
	}
	if def.Location = ""; isGiven && f.TakesFiles {
		return f.CreateOver(ctx, site, def)
	}
	return f.Create(ctx, site, def)
}

func (s *service) Rename(ctx context.Context, from, to table.Name) error {
	if s.renamer == nil {
		return errs.Unsupportedf("RENAME TO in a file metastore")
	}
	from, to = lower(from), lower(to)
	record, err := s.Client.Table(metastore.Uncached(ctx), from.Schema, from.Table)
	if err != nil {
		return err
	}
	if _, err := s.Client.Schema(ctx, to.Schema); err != nil {
		return err
	}
	if err := s.checkFree(ctx, to); err != nil {
		return err
	}
	defer s.Cache.ForgetNames()
	defer s.Cache.Forget(record)
	defer s.Cache.Forget(&metastore.Table{Schema: to.Schema, Name: to.Table})
	return s.renamer.Rename(ctx, from, to)
}

func (s *service) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	name = lower(name)
	record := metastore.ViewRecord(name, view)
	switch old, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table); {
	case errors.Is(err, errs.TableNotFound):
		return s.Client.CreateTable(ctx, record)
	case err != nil:
		return err
	case replace && old.IsPlainView():
		return s.Client.AlterTable(ctx, old, metastore.Change{Expect: map[string]string{"presto_view": old.Parameters["presto_view"]}, ViewText: record.ViewText})
	}
	return metastore.TableExists(name.Schema, name.Table)
}

func (s *service) DropView(ctx context.Context, name table.Name) error {
	name = lower(name)
	record, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table)
	if err != nil {
		return err
	}
	if record.Type != metastore.VirtualView {
		return errNotView(name)
	}
	return s.Client.DropTable(ctx, record)
}

func errNotView(name table.Name) error {
	return errs.New(errs.Invalid, "%s is a table, not a view", name)
}

func (*service) together(context.Context, []table.Type) (jointCommit, error) {
	return nil, errNotTogether
}
