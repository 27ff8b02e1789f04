package lake

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/timetravel"
)

func (f *folder) Drop(ctx context.Context, name table.Name) error {
	p, err := f.find(ctx, name)
	if err != nil {
		return err
	}
	if p.layout == recorded {
		return p.keeper.drop(ctx, p.name)
	}
	entry, err := f.open(ctx, p)
	if err != nil {
		return err
	}
	site := f.site(p)
	switch {
	case p.layout == loneFile || isLink(site.Path):
		return f.store.Remove(ctx, site.Path)
	case p.layout == plainFiles:
		err = f.checkIsTable(ctx, p)
	default:
		err = checkOwned(ctx, entry.Table)
	}
	if err != nil {
		return fmt.Errorf("dropping table %s: %w", p.name, err)
	}
	if _, err := site.MarkIncomplete(ctx); err != nil {
		return err
	}
	if err := (purger{site: site, layout: p.layout}).run(ctx); err != nil {
		return err
	}
	if site.Path != f.root {
		removeEmptyFolders(ctx, f.store, site.Path)
	}
	return nil
}

// checkIsTable refuses a folder that can be read as one table, but may as well be a schema of several.
func (f *folder) checkIsTable(ctx context.Context, p place) error {
	if p.entry.Path == f.root {
		return errs.New(errs.Invalid, "%s is the catalog's own folder", f.root)
	}
	found, err := f.roleOf(ctx, p.entry)
	if err == nil && (found == holdsSchema || found == holdsFolders && storage.Dir(p.entry.Path) == f.root) {
		return errs.New(errs.Invalid, "%s is a schema's folder", p.entry.Path)
	}
	return err
}

// checkOwned refuses a table that is another catalog's, or a copy, or that has a reader feature which
// could mean as much. One that is damaged, or merely beyond our writer, can be dropped.
func checkOwned(ctx context.Context, t table.Table) error {
	snapshot, err := t.Snapshot(ctx, timetravel.Point{})
	if errors.Is(err, errs.Corrupt) || errors.Is(err, errs.FileRemoved) {
		return nil
	}
	if err != nil {
		return err
	}
	writer, err := snapshot.Begin(ctx)
	if err == nil {
		writer.Abort(ctx)
	}
	if errors.Is(err, errs.Unsupported) {
		return nil
	}
	return err
}

func (s *service) Drop(ctx context.Context, name table.Name) error { return s.drop(ctx, lower(name)) }

// drop forgets the table first, so that nobody sees it with some of its files gone.
func (s *service) drop(ctx context.Context, name table.Name) error {
	record, err := s.Client.Table(metastore.Uncached(ctx), name.Schema, name.Table)
	if err != nil {
		return err
	}
	if record.Type == metastore.VirtualView {
		return errs.New(errs.Invalid, "%s is a view, not a table", record)
	}
	removeFiles, err := s.planRemoval(ctx, record)
	if err != nil {
		return err
	}
	if err := s.Client.DropTable(ctx, record); err != nil || removeFiles == nil {
		return err
	}
	if err := removeFiles(); err != nil {
		return fmt.Errorf("table %s is dropped, but some of its files are left: %w", record, err)
	}
	return nil
}

// planRemoval returns nil if the files are not the table's to take with it.
func (s *service) planRemoval(ctx context.Context, record *metastore.Table) (func() error, error) {
	site, err := s.siteOf(record)
	if err != nil || site.Store.Check(site.Path) != nil || isLink(site.Path) {
		return nil, nil //nolint:nilerr // a table whose files are out of reach can still be forgotten
	}
	schema, err := s.Client.Schema(ctx, record.Schema)
	if errors.Is(err, errs.SchemaNotFound) { // a file metastore's table, opened by its own folder
		schema, err = &metastore.Schema{Location: storage.Dir(site.Path)}, nil
	}
	if err != nil {
		return nil, err
	}
	if _, holdsSchema := storage.Relative(site.Path, schema.Location); holdsSchema || storage.Dir(site.Path) == site.Path {
		return nil, nil
	}
	if record.Format() == table.Iceberg {
		return s.planIcebergRemoval(ctx, site, record, schema)
	}
	if record.Type != metastore.ManagedTable || strings.EqualFold(record.Parameters["EXTERNAL"], "true") {
		return nil, nil
	}
	files := purger{site: site, layout: recorded}
	if record.Format() == table.Delta {
		files.layout = deltaTable
	}
	return func() error {
		defer removeEmptyFolders(ctx, site.Store, site.Path)
		return files.run(ctx)
	}, nil
}

// planIcebergRemoval takes a table that lies directly in its schema's folder for the catalog's own,
// since every Iceberg table is registered as external.
func (s *service) planIcebergRemoval(ctx context.Context, site hive.Site, record *metastore.Table, schema *metastore.Schema) (func() error, error) {
	if within, ok := storage.Relative(schema.Location, site.Path); !ok || path.Base(within) != within || strings.EqualFold(record.Parameters["gc.enabled"], "false") {
		return nil, nil
	}
	files, err := iceberg.Files(ctx, s.icebergSite(site, record))
	if err != nil {
		s.env.Logger.WarnContext(ctx, "the files of a dropped table were kept", "table", record.String(), "error", err)
		return nil, ctx.Err()
	}
	return func() error {
		defer removeEmptyFolders(ctx, site.Store, site.Path)
		var own []string
		for _, file := range files {
			if _, inside := storage.Relative(site.Path, file); inside {
				own = append(own, storage.WithChecksum(file)...)
			}
		}
		return removeAll(ctx, site.Store, own)
	}, nil
}
