// Package folder is the catalog that needs no set-up: its tables are found from the layout of a folder.
package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/metastore/filestore"
	"github.com/lakesql/lakesql/lake/internal/recorded"
	"github.com/lakesql/lakesql/lake/internal/source"
	"github.com/lakesql/lakesql/timetravel"
)

// schemaSuffix is what Hive and Spark add to the name of a schema's folder.
const schemaSuffix = ".db"

type catalog struct {
	env        *env.Env
	store      *storage.Store // confined to root
	outside    *storage.Store // only tells what the root lies in
	root, name string
	scheme     string // as the DSN spells it
	cache      *metastore.Cache
}

// Open returns the catalog in the request's folder, and its name, without any I/O.
func Open(request table.OpenRequest, cache *metastore.Cache) (source.Source, string, error) {
	root := storage.Clean(request.Location)
	f := &catalog{env: request.Env, store: request.Store.Confined(root), outside: request.Store, root: root, name: folderName(root), cache: cache}
	if scheme, _, isURL := strings.Cut(request.Location, "://"); isURL {
		f.scheme = strings.ToLower(scheme)
	}
	if path.Ext(f.name) != "" {
		return &fileOrFolder{catalog: f}, f.name, request.Store.Check(root)
	}
	return f, f.name, request.Store.Check(root)
}

func folderName(location string) string {
	scheme, authority, rest := storage.Split(location)
	if rest = strings.Trim(rest, "/"); rest != "" {
		return path.Base(rest)
	}
	return cmp.Or(authority, scheme, "lake")
}

// A place is where a table of a folder catalog lies.
type place struct {
	name   table.Name
	entry  storage.Info
	format layout            // nil for a lone file too
	keeper *recorded.Service // the file metastore that has its record, if any
}

func (f *catalog) Close() error { return nil }

func (f *catalog) Ping(ctx context.Context) error {
	if !storage.HasFolders(f.root) {
		// On an object store a folder is there as soon as it is written to, if the bucket is.
		_, err := home.Holds(ctx, f.store, f.root, false, func(storage.Info) bool { return true })
		return err
	}
	info, err := f.store.Stat(ctx, f.root)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errs.New(errs.Invalid, "the catalog's folder does not exist: %w", err)
	case err == nil && !info.IsDir:
		return errs.New(errs.Invalid, "%s is a file: open its folder, and query it as %q", f.root, f.name)
	}
	return err
}

func (f *catalog) fileMetastore(client metastore.Client) *recorded.Service {
	s := recorded.New(f.env, f.store, f.cache, client)
	s.Root = f.root
	return s
}

// rootMetastore returns the file metastore whose schemas are in the root, or nil.
func (f *catalog) rootMetastore(ctx context.Context, s *survey) (*recorded.Service, error) {
	entries, err := s.list(ctx, f.root)
	for _, entry := range entries {
		if _, ok := filestore.SchemaOf(entry.Name()); ok {
			return f.fileMetastore(filestore.New(f.store, f.root)), nil
		}
	}
	return nil, err
}

// A schemaFolders is where the tables of one schema lie.
type schemaFolders struct {
	name   string
	dirs   []string
	keeper *recorded.Service // the file metastore that alone knows its tables, if any
}

func isDefault(schema string) bool { return strings.EqualFold(schema, source.DefaultSchema) }

// findSchema returns no folders for a schema that does not exist.
func (f *catalog) findSchema(ctx context.Context, s *survey, name string) (found schemaFolders, err error) {
	found.name = name
	if found.keeper, err = f.rootMetastore(ctx, s); found.keeper != nil || err != nil {
		return found, err
	}
	if isDefault(name) {
		found = schemaFolders{name: source.DefaultSchema, dirs: []string{f.root}}
	}
	for _, suffix := range []string{schemaSuffix, ""} {
		dir, err := s.child(ctx, f.root, name+suffix)
		if err != nil {
			return found, err
		}
		if !dir.IsDir {
			continue
		}
		entries, err := s.list(ctx, dir.Path)
		if err != nil {
			return found, err
		}
		if slices.ContainsFunc(entries, func(e storage.Info) bool { return metastore.IsRecord(e.Name()) }) {
			found.keeper = f.fileMetastore(filestore.InSchema(f.store, dir.Path))
		}
		isTable, err := f.describesItself(ctx, s, dir.Path, entries)
		if err != nil {
			return found, err
		}
		if isTable {
			found.keeper = nil
			continue
		}
		if len(found.dirs) == 0 {
			found.name = dir.Name()[:len(dir.Name())-len(suffix)]
		}
		found.dirs = append(found.dirs, dir.Path)
	}
	return found, nil
}

// describesItself reports whether a folder with the given entries is a table by its own metadata,
// so that what is in it, such as "data" or a file, must not be read as a table.
func (f *catalog) describesItself(ctx context.Context, s *survey, dir string, entries []storage.Info) (bool, error) {
	if !slices.ContainsFunc(entries, func(e storage.Info) bool {
		return format.IsMetadataFolder(e.Name()) || metastore.IsRecord(e.Name())
	}) {
		return false, nil
	}
	found, err := s.layoutOf(ctx, dir)
	if found == nil && err == nil {
		return filestore.IsTable(ctx, f.store, dir)
	}
	return found != format.Hive, err
}

// find returns the place of a table. A folder of plain files may yet turn out to hold none.
func (f *catalog) find(ctx context.Context, name table.Name) (place, error) {
	s := newSurvey(f.store)
	self := place{name: table.Name{Schema: source.DefaultSchema, Table: f.name}, entry: storage.Info{Path: f.root, IsDir: true}, format: format.Hive}
	mayBeSelf := isDefault(name.Schema) && strings.EqualFold(name.Table, f.name)
	if mayBeSelf {
		// This comes first because the listing of a table's folder can be very long.
		if found, err := f.inspect(ctx, s, self); err != nil || found.format != format.Hive {
			return found, err
		}
	} else if storage.IsRemote(f.root) {
		f.prefetch(ctx, s, name)
	}
	schema, err := f.findSchema(ctx, s, name.Schema)
	if err != nil || schema.keeper != nil {
		return place{name: recorded.Lower(name), keeper: schema.keeper}, err
	}
	for _, dir := range schema.dirs {
		entry, err := f.descend(ctx, s, dir, name.Table)
		if err != nil {
			return place{}, err
		}
		if entry.Path != "" {
			within, _ := storage.Relative(dir, entry.Path)
			p, err := f.inspect(ctx, s, place{name: table.Name{Schema: schema.name, Table: within}, entry: entry})
			if err == nil && (p.format == format.Hive || !entry.IsDir) {
				err = format.CheckOutside(ctx, f.outside, f.root)
				if err == nil && home.IsLink(entry.Path) {
					err = format.CheckOutside(ctx, f.outside, entry.Path)
				}
			}
			return p, err
		}
	}
	if entries := s.listings[f.root]; len(entries) == 0 {
		if err := f.Ping(ctx); errors.Is(err, fs.ErrNotExist) {
			return place{}, errs.New(errs.TableNotFound, "table %q does not exist, nor does the folder %s", name.Table, f.root)
		} else if err != nil {
			return place{}, err
		}
	} else if mayBeSelf && (slices.ContainsFunc(entries, hive.IsTableContent) || isFiledByDate(entries) || hive.AreLoose(entries)) {
		return self, format.CheckOutside(ctx, f.outside, f.root)
	}
	if isDefault(name.Schema) {
		return place{}, errs.New(errs.TableNotFound, "table %q does not exist", name.Table)
	}
	return place{}, metastore.NoTable(name.Schema, name.Table)
}

// isFiledByDate reports whether a folder's subfolders are all named like 2024 or 2024-01-31. Those are
// parts of one table, where others may be tables of their own.
func isFiledByDate(entries []storage.Info) (dated bool) {
	for _, entry := range entries {
		if entry.IsDir && !hive.IsHidden(entry.Name()) {
			if dated = hive.IsNumbered(entry.Name()); !dated {
				break
			}
		}
	}
	return dated
}

// prefetch makes one round of the requests that find a Delta table whose name is typed as it is stored.
func (f *catalog) prefetch(ctx context.Context, s *survey, name table.Name) {
	if source.CheckNewName(name.Schema) != nil || source.CheckNewName(name.Table) != nil {
		return
	}
	dirs, tables := []string{f.root}, []string{storage.Join(f.root, name.Table)}
	if !isDefault(name.Schema) {
		dirs = append(dirs, storage.Join(f.root, name.Schema), storage.Join(f.root, name.Schema+schemaSuffix))
		tables = []string{storage.Join(dirs[1], name.Table), storage.Join(dirs[2], name.Table)}
	}
	s.prefetch(ctx, dirs, tables)
}

// descend follows a name, which may be a relative path, through listings alone, so that it cannot
// lead out of dir.
func (f *catalog) descend(ctx context.Context, s *survey, dir, name string) (entry storage.Info, err error) {
	for i, part := range strings.Split(name, "/") {
		if i > 0 || dir == f.root {
			entries, err := s.list(ctx, dir)
			if err != nil {
				return storage.Info{}, err
			}
			if isTable, err := f.describesItself(ctx, s, dir, entries); isTable || err != nil {
				return storage.Info{}, err
			}
		}
		if entry, err = s.child(ctx, dir, part); err != nil || entry.Path == "" {
			break
		}
		dir = entry.Path
	}
	return entry, err
}

// inspect fills in the layout of a place.
func (f *catalog) inspect(ctx context.Context, s *survey, p place) (_ place, err error) {
	if !p.entry.IsDir {
		return p, nil
	}
	if p.format, err = s.layoutOf(ctx, p.entry.Path); p.format == nil {
		p.keeper, p.name.Table = f.fileMetastore(filestore.InSchema(f.store, storage.Dir(p.entry.Path))), path.Base(p.entry.Path)
	}
	return p, err
}

func (f *catalog) site(p place) format.Site {
	return format.Site{
		Folder:      home.Folder{Env: f.env, Store: f.store, Name: p.name, Path: p.entry.Path},
		Scheme:      f.scheme,
		MayBeSchema: p.entry.Path == f.root || storage.Dir(p.entry.Path) == f.root,
	}
}

func (f *catalog) open(ctx context.Context, p place) (table.Entry, error) {
	switch {
	case p.keeper != nil:
		return p.keeper.OpenExact(ctx, p.name)
	case !p.entry.IsDir:
		return format.OpenFile(f.site(p), p.entry), nil
	}
	return p.format.Open(ctx, f.site(p))
}

// placeSize is about what a place takes in the cache.
const placeSize = 512

// Lookup first tries the place where it last found the name: opening the table shows whether it
// is still there, and the statement would have done that anyway.
func (f *catalog) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	key := "place\x00" + name.Schema + "\x00" + name.Table
	if p, ok := env.Peek[place](ctx, f.env, key); ok {
		entry, err := f.open(ctx, p)
		if err == nil && slices.Contains(format.Described, p.format) {
			entry.Table, err = withLatest(ctx, entry.Table)
		}
		if err == nil {
			return entry, nil
		}
		f.env.Forget(key)
	}
	p, err := f.find(ctx, name)
	if err != nil {
		return table.Entry{}, err
	}
	entry, err := f.open(ctx, p)
	if err == nil && (p.entry.IsDir || p.keeper != nil) {
		env.Put(f.env, key, p, placeSize)
	}
	return entry, err
}

// primed is a table whose newest snapshot has just been taken.
type primed struct {
	table.Table
	latest table.Snapshot
	used   atomic.Bool
}

func withLatest(ctx context.Context, t table.Table) (table.Table, error) {
	latest, err := t.Snapshot(ctx, timetravel.Point{})
	return &primed{Table: t, latest: latest}, err
}

func (p *primed) Snapshot(ctx context.Context, point timetravel.Point) (table.Snapshot, error) {
	if point.Kind == timetravel.Latest && !p.used.Swap(true) {
		return p.latest, nil
	}
	return p.Table.Snapshot(ctx, point)
}
