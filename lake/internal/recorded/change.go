package recorded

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
	"github.com/lakesql/lakesql/lake/internal/source"
)

// CreateSchema implements source.Source.
func (s *Service) CreateSchema(ctx context.Context, schema, location string) error {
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

// DropSchema implements source.Source.
func (s *Service) DropSchema(ctx context.Context, schema string) error {
	return s.Client.DropSchema(ctx, strings.ToLower(schema))
}

// guardsDisk reports whether a statement's location is one on this machine that nothing else confines.
func (s *Service) guardsDisk(location string) bool {
	return s.Root == "" && storage.IsAbsolute(location) && storage.IsLocal(location) && !storage.AllowOutside.Of(s.env)
}

func (s *Service) checkFree(ctx context.Context, name table.Name) error {
	if _, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table); !errors.Is(err, errs.TableNotFound) {
		return cmp.Or(err, metastore.TableExists(name.Schema, name.Table))
	}
	return nil
}

// Create implements source.Source.
func (s *Service) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	name = Lower(name)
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

func (s *Service) checkLocation(schema *metastore.Schema, location string) error {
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

func (s *Service) createAt(ctx context.Context, name table.Name, def table.Definition, location string) (table.Writer, error) {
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

// Rename implements source.Source.
func (s *Service) Rename(ctx context.Context, from, to table.Name) error {
	if s.renamer == nil {
		return errs.Unsupportedf("RENAME TO in a file metastore")
	}
	from, to = Lower(from), Lower(to)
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
	site, err := s.siteOf(ctx, record)
	if err != nil || record.IsExternal() || site.Store.Check(site.Path) != nil {
		return s.renamer.Rename(ctx, from, to)
	}
	// The metastore may move the folder, which no commit may then be halfway through.
	return site.MoveBy(ctx, func() (string, error) {
		if err := s.renamer.Rename(ctx, from, to); err != nil {
			return "", err
		}
		if record, err := s.Client.Table(metastore.Uncached(ctx), to.Schema, to.Table); err == nil {
			site, _ = s.siteOf(ctx, record)
		}
		return site.Path, nil
	})
}

// CreateView implements source.Source.
func (s *Service) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	name = Lower(name)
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

// DropView implements source.Source.
func (s *Service) DropView(ctx context.Context, name table.Name) error {
	name = Lower(name)
	record, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table)
	if err != nil {
		return err
	}
	if record.Type != metastore.VirtualView {
		return source.ErrNotView(name)
	}
	return s.Client.DropTable(ctx, record)
}

// Together implements source.Source.
func (*Service) Together(context.Context, []table.Type) (source.JointCommit, error) {
	return nil, source.ErrNotTogether
}
