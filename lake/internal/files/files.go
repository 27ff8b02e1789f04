// Package files reaches files by their paths, for read_csv, its kin and COPY.
package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
)

// Folder implements table.Files.
type Folder struct {
	Env   *env.Env
	Store *storage.Store // not confined
	Root  string         // empty if the DSN names a catalog service
}

// locate returns a path's location, and a store that reaches no further than the DSN allows.
func (f Folder) locate(name string) (string, *storage.Store, error) {
	switch isAbsolute := storage.IsAbsolute(name); {
	case name == "":
		return "", nil, errs.New(errs.Invalid, "the path is empty")
	case f.Root == "" && (!isAbsolute || !storage.AllowOutside.Of(f.Env)):
		return "", nil, errs.New(errs.Denied, "the DSN names no folder, so %q must be a whole location, and the DSN have %s=true", name, storage.AllowOutside.Name)
	case f.Root == "":
		return storage.Clean(name), f.Store, nil
	case !isAbsolute:
		name = storage.Join(f.Root, name)
	}
	store := f.Store.Confined(f.Root)
	return storage.Clean(name), store, store.Check(storage.Clean(name))
}

// ReadFiles takes a file, a folder, or a pattern in which ** stands for any folders.
func (f Folder) ReadFiles(ctx context.Context, pattern string, kind table.Format, how table.Loose) (table.Snapshot, error) {
	location, store, err := f.locate(pattern)
	if err != nil {
		return nil, err
	}
	site := hive.Site{Folder: home.Folder{Env: f.Env, Store: store, Name: table.Name{Table: pattern}, Path: location}}
	info, err := store.Stat(ctx, location)
	if err == nil && !info.IsDir {
		return site.OpenChosen(ctx, []storage.Info{info}, kind, how)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var parts []string
	for !info.IsDir && site.Path != storage.Dir(site.Path) && strings.ContainsAny(strings.TrimPrefix(site.Path, f.Root), "*?[") {
		parts, site.Path = slices.Insert(parts, 0, path.Base(site.Path)), storage.Dir(site.Path)
	}
	var found []storage.Info
	passed := format.Tables{}
	if parts == nil {
		found, err = site.FilesOf(ctx, kind)
	} else {
		found, err = matching(ctx, store, site.Path, parts, passed)
	}
	if err == nil && kind == table.Parquet {
		err = passed.CheckOutside(ctx, f.Store, site.Path, found)
	}
	if err == nil && len(found) == 0 {
		err = errs.New(errs.TableNotFound, "no file matches %q", pattern)
	}
	if err != nil {
		return nil, err
	}
	return site.OpenChosen(ctx, found, kind, how)
}

// matching lists the files under dir that the parts of a pattern lead to. Hidden and empty ones are left out.
func matching(ctx context.Context, store *storage.Store, dir string, parts []string, passed format.Tables) (found []storage.Info, _ error) {
	for _, part := range parts {
		if _, err := path.Match(part, ""); err != nil {
			return nil, errs.New(errs.Invalid, "%q: %w", part, err)
		}
	}
	for file, err := range store.List(ctx, dir, storage.Listing{Recursive: len(parts) > 1 || parts[0] == "**"}) {
		if err != nil {
			return nil, err
		}
		passed.Note(file)
		if !file.IsDir && file.Size > 0 && matches(parts, strings.Split(home.Within(dir, file), "/")) {
			found = append(found, file)
		}
	}
	return found, nil
}

func matches(parts, names []string) bool {
	reached := make([]bool, len(parts)+1) // how many parts the names so far can have used up
	reached[0] = true
	for _, name := range names {
		next := make([]bool, len(reached))
		for i, part := range parts {
			ok, _ := path.Match(part, name)
			ok = ok && reached[i] && (!hive.IsHidden(name) || part[0] == name[0])
			if next[i+1] = next[i+1] || ok; part == "**" {
				next[i], reached[i+1] = next[i] || ok, reached[i+1] || reached[i]
			}
		}
		reached = next
	}
	return reached[len(parts)]
}
