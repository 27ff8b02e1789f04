package folder

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/metastore/filestore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// A role is what a folder is to the catalog.
type role int

const (
	nothing role = iota
	holdsTable
	holdsView
	holdsFolders // a schema or, within one, a table whose files are all in subfolders
	holdsSchema
)

func (f *catalog) roleOf(ctx context.Context, dir storage.Info) (found role, err error) {
	if dir.Path != f.root && strings.HasSuffix(strings.ToLower(dir.Name()), schemaSuffix) {
		return holdsSchema, nil
	}
	var hasFiles, hasLoose bool
	listed, stems := 0, map[string]bool{}
	for entry, err := range f.store.List(ctx, dir.Path, storage.Listing{}) {
		name := entry.Name()
		if entry.IsDir && format.IsMetadataFolder(name) {
			if kind, err := newSurvey(f.store).layoutOf(ctx, dir.Path); kind != format.Hive || err != nil {
				return holdsTable, err
			}
		}
		switch {
		case err != nil:
			return nothing, err
		case name == home.SchemaMark:
			return holdsSchema, nil
		case metastore.IsRecord(name):
			if isTable, err := filestore.IsTable(ctx, f.store, dir.Path); !isTable {
				return holdsSchema, err
			}
			return holdsTable, nil
		case hive.IsTableContent(entry) && entry.IsDir:
			return f.roleOfFiles(ctx, dir.Path)
		case hive.IsTableContent(entry):
			hasFiles = true
		case !entry.IsDir:
			hasLoose = hasLoose || hive.IsLoose(name) && !hive.IsHidden(name)
		case !hive.IsHidden(name):
			found, stems[hive.Stem(name)] = holdsFolders, true
		}
		if listed++; hasFiles && listed > mostStrays {
			break
		}
	}
	if !hasFiles && (!hasLoose || found != nothing) {
		return found, nil
	}
	if delete(stems, ""); len(stems) > 1 && storage.Dir(dir.Path) == f.root {
		if kind, err := newSurvey(f.store).layoutOf(ctx, dir.Path); kind == format.Hive || err != nil {
			return holdsSchema, err
		}
	}
	return f.roleOfFiles(ctx, dir.Path)
}

// mostStrays is how many entries a folder with data files may have, and still be a schema with files lying about.
const mostStrays = 1000

// roleOfFiles tells a table from a view, and from the remains of one that was dropped or never completed.
func (f *catalog) roleOfFiles(ctx context.Context, dir string) (role, error) {
	site := hive.Site{Folder: home.Folder{Env: f.env, Store: f.store, Path: dir}}
	marks, err := site.Marks(ctx)
	if err != nil || marks.Has(home.View) {
		return holdsView, err
	}
	if exists, err := site.Exists(ctx, marks); exists || err != nil {
		return holdsTable, err
	}
	if kind, err := newSurvey(f.store).layoutOf(ctx, dir); kind != format.Hive || err != nil {
		return holdsTable, err
	}
	if isTable, err := site.HoldsLoose(ctx, marks); !isTable {
		return nothing, err
	}
	return holdsTable, nil
}

// contents sorts what is directly in a folder by role.
type contents struct {
	folders map[role][]string
	files   []string
}

func (f *catalog) contentsOf(ctx context.Context, s *survey, dir string) (contents, error) {
	c := contents{folders: map[role][]string{}}
	entries, err := s.list(ctx, dir)
	if err != nil {
		return c, err
	}
	var folders []storage.Info
	for _, entry := range entries {
		switch name := entry.Name(); {
		case hive.IsHidden(name):
		case entry.IsDir:
			folders = append(folders, entry)
		case hive.FormatOf(name) != "" || hive.IsLoose(name):
			c.files = append(c.files, name)
		}
	}
	for found, err := range env.Ahead(ctx, home.Width, slices.Values(folders), f.roleOf) {
		if err != nil {
			return c, err
		}
		c.folders[found], folders = append(c.folders[found], folders[0].Name()), folders[1:]
	}
	return c, nil
}

// isOneTable reports whether the root is a table's own folder, and not a catalog with files lying about.
func (f *catalog) isOneTable(ctx context.Context, s *survey) (bool, error) {
	entries, err := s.list(ctx, f.root)
	if err != nil {
		return false, err
	}
	if described, err := f.describesItself(ctx, s, f.root, entries); described || err != nil {
		return described, err
	}
	var files, folders bool
	for _, entry := range entries {
		content := hive.IsTableContent(entry)
		if content && entry.IsDir || entry.Name() == "_SUCCESS" {
			return true, nil
		}
		files, folders = files || content, folders || entry.IsDir && !hive.IsHidden(entry.Name())
	}
	return files && !folders, nil
}

func (f *catalog) Schemas(ctx context.Context) (schemas []string, err error) {
	s := newSurvey(f.store)
	if keeper, err := f.rootMetastore(ctx, s); err != nil {
		return nil, err
	} else if keeper != nil {
		return keeper.Schemas(ctx)
	}
	if one, err := f.isOneTable(ctx, s); one || err != nil {
		return []string{source.DefaultSchema}, err
	}
	c, err := f.contentsOf(ctx, s, f.root)
	if err == nil && len(s.listings[f.root]) == 0 {
		err = f.Ping(ctx)
	}
	for _, name := range slices.Concat(c.folders[holdsSchema], c.folders[holdsFolders]) {
		if strings.HasSuffix(strings.ToLower(name), schemaSuffix) {
			name = name[:len(name)-len(schemaSuffix)]
		}
		schemas = append(schemas, name)
	}
	if len(schemas) == 0 || len(c.files)+len(c.folders[holdsTable])+len(c.folders[holdsView]) > 0 {
		schemas = append(schemas, source.DefaultSchema)
	}
	return schemas, err
}

func (f *catalog) Tables(ctx context.Context, name string) (tables []table.Listed, err error) {
	s := newSurvey(f.store)
	schema, err := f.findSchema(ctx, s, name)
	switch {
	case err != nil:
		return nil, err
	case schema.keeper != nil:
		return schema.keeper.Tables(ctx, name)
	case len(schema.dirs) == 0:
		return nil, metastore.NoSchema(name)
	case len(s.listings[f.root]) == 0:
		return nil, f.Ping(ctx)
	}
	if isDefault(name) {
		if one, err := f.isOneTable(ctx, s); one || err != nil {
			return []table.Listed{{Name: f.name}}, err
		}
	}
	for _, dir := range schema.dirs {
		c, err := f.contentsOf(ctx, s, dir)
		if err != nil {
			return nil, err
		}
		found := slices.Concat(c.folders[holdsTable], c.files)
		if dir != f.root {
			found = append(found, c.folders[holdsFolders]...)
		}
		entries := map[string]storage.Info{}
		for _, entry := range s.listings[dir] {
			entries[entry.Name()] = entry
		}
		for i, name := range slices.Concat(found, c.folders[holdsView]) {
			at := place{name: table.Name{Schema: schema.name, Table: name}, entry: entries[name]}
			tables = append(tables, table.Listed{Name: name, IsView: i >= len(found), Open: func(ctx context.Context) (table.Entry, error) {
				p, err := f.inspect(ctx, newSurvey(f.store), at)
				if err != nil {
					return table.Entry{}, err
				}
				return f.open(ctx, p)
			}})
		}
	}
	return tables, nil
}

func (f *catalog) Candidates(ctx context.Context, name string) (names []string, err error) {
	s := newSurvey(f.store)
	schema, err := f.findSchema(ctx, s, cmp.Or(name, source.DefaultSchema))
	switch {
	case err != nil:
		return nil, err
	case schema.keeper != nil:
		return schema.keeper.Candidates(ctx, name)
	case len(schema.dirs) == 0:
		return nil, metastore.NoSchema(name)
	}
	if isDefault(name) {
		if one, _ := f.isOneTable(ctx, s); one {
			names = append(names, f.name)
		}
	}
	for _, dir := range schema.dirs {
		for _, entry := range s.listings[dir] {
			switch found := entry.Name(); {
			case hive.IsHidden(found) || hive.IsPartition(found):
			case name == "" && entry.IsDir:
				names = append(names, strings.TrimSuffix(found, schemaSuffix))
			case name != "" && (entry.IsDir || hive.FormatOf(found) != "" || hive.IsLoose(found)):
				names = append(names, found)
			}
		}
	}
	return names, nil
}
