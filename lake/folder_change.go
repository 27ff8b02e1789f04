package lake

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// checkIsCatalog refuses to put anything new inside a table's own folder, whose readers and whose
// VACUUM would take it for the table's.
func (f *folder) checkIsCatalog(ctx context.Context, s *survey) error {
	entries, err := s.list(ctx, f.root)
	if err != nil {
		return err
	}
	described, err := f.describesItself(ctx, s, f.root, entries)
	if described || slices.ContainsFunc(entries, func(e storage.Info) bool { return e.IsDir && hive.IsTableContent(e) }) {
		return errs.New(errs.Invalid, "%s is one table's folder: open the folder above it to create others", f.root)
	}
	return err
}

func (f *folder) CreateSchema(ctx context.Context, name, location string) error {
	s := newSurvey(f.store)
	if keeper, err := f.rootMetastore(ctx, s); err != nil {
		return err
	} else if keeper != nil {
		return keeper.CreateSchema(ctx, name, location)
	}
	dir := storage.Join(f.root, name)
	if location != "" && storage.Clean(location) != dir {
		return errs.Unsupportedf("a schema's location in a folder catalog, where it is always %s,", dir)
	}
	if err := f.checkIsCatalog(ctx, s); err != nil {
		return err
	}
	taken, err := s.child(ctx, f.root, name)
	if err != nil {
		return err
	}
	found := holdsTable
	if taken.IsDir {
		if found, err = f.roleOf(ctx, taken); err != nil {
			return err
		}
		dir = taken.Path
	}
	suffixed, err := s.child(ctx, f.root, name+schemaSuffix)
	switch {
	case err != nil:
		return err
	case suffixed.IsDir || isDefault(name) || found == holdsFolders:
		return metastore.SchemaExists(name)
	case taken.Path != "" && found == holdsTable:
		dir += schemaSuffix // a table has the plain name
	case found == holdsSchema:
		return metastore.SchemaExists(name)
	}
	return storage.Put(ctx, f.store, storage.Join(dir, hive.SchemaMark), nil)
}

func (f *folder) DropSchema(ctx context.Context, name string) error {
	schema, err := f.findSchema(ctx, newSurvey(f.store), name)
	switch {
	case err != nil:
		return err
	case schema.keeper != nil:
		return schema.keeper.DropSchema(ctx, name)
	case isDefault(name):
		return errs.New(errs.Invalid, "the schema %q is the catalog's own folder, and cannot be dropped", name)
	}
	for _, dir := range schema.dirs {
		other, err := holds(ctx, f.store, dir, true, func(e storage.Info) bool { return !strings.HasPrefix(e.Name(), ".") && e.Name() != hive.SchemaMark })
		if other || err != nil {
			return cmp.Or(err, errs.New(errs.Invalid, "schema %q is not empty: %s holds files that are no table's", name, dir))
		}
		if err := f.store.Remove(ctx, storage.Join(dir, hive.SchemaMark)); err != nil {
			return err
		}
		removeEmptyFolders(ctx, f.store, dir)
	}
	return nil
}

func (f *folder) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	s := newSurvey(f.store)
	schema, err := f.findSchema(ctx, s, name.Schema)
	if err != nil {
		return nil, err
	}
	if schema.keeper != nil {
		return schema.keeper.Create(ctx, name, def)
	}
	if entry, err := f.Lookup(ctx, name); !errors.Is(err, errs.TableNotFound) {
		return nil, cmp.Or(err, metastore.TableExists(entry.Name.Schema, entry.Name.Table))
	}
	dir, err := f.newFolder(ctx, s, schema, name.Table)
	if err != nil {
		return nil, err
	}
	if def.Location != "" && storage.Clean(def.Location) != dir {
		return nil, errs.Unsupportedf("a table's location in a folder catalog, where it is always %s,", dir)
	}
	def.Location = ""
	site := hive.Site{Env: f.env, Store: f.store, Name: name, Path: dir}
	var writer table.Writer
	switch def.Type {
	case table.Hive:
		removeEmptyFolders(ctx, f.store, storage.Join(dir, deltaLog))
		if writer, err = hive.CreateFolder(ctx, site, def); err != nil {
			return nil, err
		}
		return &watchedWriter{Writer: writer, ended: func(ctx context.Context, _ error) { removeEmptyFolders(ctx, f.store, dir) }}, nil
	case table.Iceberg:
		writer, err = iceberg.Create(ctx, iceberg.Site{Env: f.env, Store: f.store, Dir: dir}, def)
	default:
		def.Type = table.Delta
		writer, err = delta.Create(ctx, delta.Location{Env: f.env, Store: f.store, Dir: dir}, def, nil)
	}
	if err != nil {
		return nil, err
	}
	return hideUntilCommitted(writer, site), nil
}

// newFolder returns the folder of a table that is to be made. The DSN's own schema need not exist yet.
func (f *folder) newFolder(ctx context.Context, s *survey, schema schemaFolders, name string) (string, error) {
	if err := f.checkIsCatalog(ctx, s); err != nil {
		return "", err
	}
	if len(schema.dirs) == 0 {
		taken, err := s.child(ctx, f.root, schema.name)
		if err != nil || taken.Path != "" || !strings.EqualFold(schema.name, f.env.Schema) || checkNewName(schema.name) != nil {
			return "", cmp.Or(err, metastore.NoSchema(schema.name))
		}
		return storage.Join(f.root, schema.name, name), nil
	}
	parent := schema.dirs[0]
	if parent != f.root {
		if entries := s.listings[parent]; slices.ContainsFunc(entries, func(e storage.Info) bool { return e.IsDir && hive.IsTableContent(e) }) {
			return "", errs.New(errs.Invalid, "%s is a table's folder, not a schema's", parent)
		}
	}
	taken, err := s.child(ctx, parent, name)
	if err != nil || taken.Path == "" {
		return storage.Join(parent, name), err
	}
	site := hive.Site{Env: f.env, Store: f.store, Path: taken.Path}
	if leftOver, err := site.IsIncomplete(ctx); leftOver || err != nil {
		return taken.Path, err
	}
	found, err := f.roleOf(ctx, taken)
	if err == nil && found == holdsFolders {
		var used bool
		if used, err = holds(ctx, f.store, taken.Path, true, hive.IsTableContent); !used {
			found = nothing
		}
	}
	if err == nil && found >= holdsFolders {
		err = errs.New(errs.AlreadyExists, "the name %q is taken by the schema in %s", name, taken.Path)
	}
	return taken.Path, err
}

// hideUntilCommitted keeps the files of a table that has no metadata yet from passing for a Hive table.
func hideUntilCommitted(writer table.Writer, site hive.Site) table.Writer {
	watched := &watchedWriter{Writer: writer}
	watched.inserting = func(ctx context.Context) error {
		unmark, err := site.MarkIncomplete(ctx)
		watched.ended = func(ctx context.Context, unknown error) {
			if unknown == nil {
				unmark(ctx)
			}
		}
		return err
	}
	return watched
}
