package folder

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/recorded"
	"github.com/lakesql/lakesql/lake/internal/source"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// checkIsCatalog refuses to put anything new inside a table's own folder, whose readers and whose
// VACUUM would take it for the table's.
func (f *catalog) checkIsCatalog(ctx context.Context, s *survey) error {
	entries, err := s.list(ctx, f.root)
	if err != nil {
		return err
	}
	described, err := f.describesItself(ctx, s, f.root, entries)
	if described || slices.ContainsFunc(entries, func(e storage.Info) bool { return e.IsDir && hive.IsTableContent(e) }) {
		return errs.New(errs.Invalid, "%s is one table's folder: open the folder above it to create others", f.root)
	}
	if err == nil && len(entries) == 0 {
		err = home.CheckNewRoot(ctx, f.outside, f.root)
	}
	return cmp.Or(err, format.CheckOutside(ctx, f.outside, f.root))
}

func (f *catalog) CreateSchema(ctx context.Context, name, location string) error {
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
	case taken.Path != "" && (found == holdsTable || found == holdsView):
		dir += schemaSuffix // a table has the plain name
	case found == holdsSchema:
		return metastore.SchemaExists(name)
	}
	return storage.Put(ctx, f.store, storage.Join(dir, home.SchemaMark), nil)
}

func (f *catalog) DropSchema(ctx context.Context, name string) error {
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
		other, err := home.Holds(ctx, f.store, dir, true, func(e storage.Info) bool { return !strings.HasPrefix(e.Name(), ".") && e.Name() != home.SchemaMark })
		if other || err != nil {
			return cmp.Or(err, errs.New(errs.Invalid, "schema %q is not empty: %s holds files that are no table's", name, dir))
		}
		if err := f.store.Remove(ctx, storage.Join(dir, home.SchemaMark)); err != nil {
			return err
		}
		home.Prune(ctx, f.store, dir)
	}
	return nil
}

func (f *catalog) checkFree(ctx context.Context, name table.Name) error {
	if entry, err := f.Lookup(ctx, name); !errors.Is(err, errs.TableNotFound) {
		return cmp.Or(err, metastore.TableExists(entry.Name.Schema, entry.Name.Table))
	}
	return nil
}

func (f *catalog) Create(ctx context.Context, name table.Name, def table.Definition) (table.Writer, error) {
	site, keeper, err := f.freeSite(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case keeper != nil:
		return keeper.Create(ctx, name, def)
	case def.Location != "" && storage.Clean(def.Location) != site.Path:
		return nil, errs.Unsupportedf("a table's location in a folder catalog, where it is always %s,", site.Path)
	}
	def.Location = ""
	return format.Of(def.Type).Create(ctx, site, def)
}

// CreateView leaves out the catalog's name, which changes with the folder's.
func (f *catalog) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	find := f.freeSite
	if entry, _ := f.Lookup(ctx, name); replace && entry.View != nil {
		find = f.newSite
	}
	site, keeper, err := find(ctx, name)
	switch {
	case err != nil:
		return err
	case keeper != nil:
		return keeper.CreateView(ctx, name, view, replace)
	}
	view.Catalog = ""
	return site.PutView(ctx, view, replace)
}

// freeSite is newSite for a name that no table or view has.
func (f *catalog) freeSite(ctx context.Context, name table.Name) (format.Site, *recorded.Service, error) {
	if err := f.checkFree(ctx, name); err != nil && !source.IsMissing(err) {
		return format.Site{}, nil, err
	}
	return f.newSite(ctx, name)
}

// newSite returns where a table of a new name would lie, or the file metastore that decides it.
func (f *catalog) newSite(ctx context.Context, name table.Name) (format.Site, *recorded.Service, error) {
	s := newSurvey(f.store)
	schema, err := f.findSchema(ctx, s, name.Schema)
	if err != nil || schema.keeper != nil {
		return format.Site{}, schema.keeper, err
	}
	dir, err := f.newFolder(ctx, s, schema, name.Table)
	return f.site(place{name: name, entry: storage.Info{Path: dir}}), nil, err
}

// newFolder returns the folder of a table that is to be made. The DSN's own schema need not exist yet.
func (f *catalog) newFolder(ctx context.Context, s *survey, schema schemaFolders, name string) (string, error) {
	if err := f.checkIsCatalog(ctx, s); err != nil {
		return "", err
	}
	if len(schema.dirs) == 0 {
		taken, err := s.child(ctx, f.root, schema.name)
		if err != nil || taken.Path != "" || !strings.EqualFold(schema.name, f.env.Schema) || source.CheckNewName(schema.name) != nil {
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
	if !taken.IsDir {
		return "", errs.New(errs.AlreadyExists, "the name %q is taken by the file %s", name, taken.Path)
	}
	found, err := f.roleOf(ctx, taken)
	if err == nil && found == holdsFolders {
		var used bool
		isOthers := func(e storage.Info) bool { return hive.IsTableContent(e) && !write.MadeIn(taken.Path, e.Name()) }
		if used, err = home.Holds(ctx, f.store, taken.Path, true, isOthers); !used {
			found = nothing
		}
	}
	if err == nil && found >= holdsFolders {
		err = errs.New(errs.AlreadyExists, "the name %q is taken by the schema in %s", name, taken.Path)
	}
	return taken.Path, err
}
