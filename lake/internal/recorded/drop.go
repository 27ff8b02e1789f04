package recorded

import (
	"context"
	"errors"
	"path"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// Drop implements source.Source.
func (s *Service) Drop(ctx context.Context, name table.Name) error {
	return s.DropExact(ctx, Lower(name))
}

// DropExact takes the name as the metastore spells it.
func (s *Service) DropExact(ctx context.Context, name table.Name) error {
	record, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table)
	if errors.Is(err, errs.TableNotFound) && s.resumeDrop(ctx, name) {
		return nil
	} else if err != nil {
		return err
	}
	if record.Type == metastore.VirtualView {
		return errs.New(errs.Invalid, "%s is a view, not a table", record)
	}
	site, err := s.siteOf(ctx, record)
	if err != nil || site.Store.Check(site.Path) != nil { // a table whose files are out of reach can still be forgotten
		return s.Client.DropTable(ctx, record)
	}
	withFiles, err := s.ownsFolder(ctx, site)
	if err != nil {
		return err
	}
	if err = format.Of(record.Format()).DropRecord(ctx, site, withFiles); withFiles {
		home.Prune(ctx, site.Store, site.Path)
	}
	return err
}

// resumeDrop removes the files that a DROP left in the table's usual folder when it was cut short.
func (s *Service) resumeDrop(ctx context.Context, name table.Name) bool {
	schema, err := s.Client.Schema(ctx, name.Schema)
	if err != nil || schema.Location == "" || source.CheckNewName(name.Table) != nil {
		return false
	}
	site, err := s.siteOf(ctx, &metastore.Table{Schema: name.Schema, Name: name.Table, Storage: metastore.Storage{Location: storage.Join(schema.Location, name.Table)}})
	if err != nil {
		return false
	}
	resumed, err := site.ResumeDrop(ctx)
	if resumed {
		home.Prune(ctx, site.Store, site.Path)
	}
	return resumed && err == nil
}

// ownsFolder reports whether a table takes its files with it. One whose record cannot say does so if it lies
// directly in its schema's folder.
func (s *Service) ownsFolder(ctx context.Context, site format.Site) (bool, error) {
	schema, err := s.Client.Schema(ctx, site.Record.Schema)
	if errors.Is(err, errs.SchemaNotFound) { // a file metastore's table, opened by its own folder
		schema, err = &metastore.Schema{Location: storage.Dir(site.Path)}, nil
	}
	if err != nil {
		return false, err
	}
	dir, err := home.Locate(ctx, site.Store, schema.Location)
	if _, holdsSchema := storage.Relative(site.Path, dir); err != nil || holdsSchema || storage.Dir(site.Path) == site.Path || home.IsLink(site.Path) {
		return false, err
	}
	if format.Of(site.Record.Format()).AlwaysExternal {
		within, ok := storage.Relative(dir, site.Path)
		return ok && path.Base(within) == within, nil
	}
	return !site.Record.IsExternal(), nil
}
