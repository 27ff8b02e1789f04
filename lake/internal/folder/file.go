package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync/atomic"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// A fileOrFolder is a catalog whose root has an extension, and so may be one file. That is then its
// only table, named with or without the extension. Spark gives folders such names too.
type fileOrFolder struct {
	*catalog
	isFolder atomic.Bool
}

// file leaves any failure to the folder's catalog, which explains it.
func (f *fileOrFolder) file(ctx context.Context) (storage.Info, bool) {
	if f.isFolder.Load() {
		return storage.Info{}, false
	}
	info, err := f.store.Stat(ctx, f.root)
	// On an object store a folder is no object, or an empty one.
	isFile := err == nil && !info.IsDir && (info.Size > 0 || storage.HasFolders(f.root))
	f.isFolder.Store(!isFile && (err == nil || errors.Is(err, fs.ErrNotExist) && !storage.HasFolders(f.root)))
	return info, isFile
}

func (f *fileOrFolder) stem() string {
	stem, _, _ := strings.Cut(f.name, ".")
	return cmp.Or(stem, f.name)
}

func (f *fileOrFolder) Ping(ctx context.Context) error {
	if _, ok := f.file(ctx); ok {
		return nil
	}
	return f.catalog.Ping(ctx)
}

func (f *fileOrFolder) Schemas(ctx context.Context) ([]string, error) {
	if _, ok := f.file(ctx); ok {
		return []string{source.DefaultSchema}, nil
	}
	return f.catalog.Schemas(ctx)
}

func (f *fileOrFolder) Tables(ctx context.Context, schema string) ([]table.Listed, error) {
	if _, ok := f.file(ctx); !ok {
		return f.catalog.Tables(ctx, schema)
	}
	if !isDefault(schema) {
		return nil, metastore.NoSchema(schema)
	}
	return []table.Listed{{Name: f.stem()}}, nil
}

func (f *fileOrFolder) Candidates(ctx context.Context, schema string) ([]string, error) {
	if _, ok := f.file(ctx); ok && isDefault(schema) {
		return []string{f.stem()}, nil
	}
	return f.catalog.Candidates(ctx, schema)
}

func (f *fileOrFolder) Lookup(ctx context.Context, name table.Name) (table.Entry, error) {
	info, ok := f.file(ctx)
	if !ok {
		return f.catalog.Lookup(ctx, name)
	}
	if !isDefault(name.Schema) || !strings.EqualFold(name.Table, f.stem()) && !strings.EqualFold(name.Table, f.name) {
		return table.Entry{}, errs.New(errs.TableNotFound, "table %q does not exist: the DSN is one file, whose table is %q", name.Table, f.stem())
	}
	return f.open(ctx, place{name: table.Name{Schema: source.DefaultSchema, Table: name.Table}, entry: info})
}

// unlessFile refuses a change to a catalog that is one file.
func (f *fileOrFolder) unlessFile(ctx context.Context, change func() error) error {
	if _, ok := f.file(ctx); ok {
		return errs.New(errs.ReadOnly, "the DSN is one file, %s; open its folder to make changes", f.root)
	}
	return change()
}

func (f *fileOrFolder) CreateSchema(ctx context.Context, schema, location string) error {
	return f.unlessFile(ctx, func() error { return f.catalog.CreateSchema(ctx, schema, location) })
}

func (f *fileOrFolder) Create(ctx context.Context, name table.Name, def table.Definition) (w table.Writer, err error) {
	err = f.unlessFile(ctx, func() error {
		w, err = f.catalog.Create(ctx, name, def)
		return err
	})
	return w, err
}

func (f *fileOrFolder) Drop(ctx context.Context, name table.Name) error {
	return f.unlessFile(ctx, func() error { return f.catalog.Drop(ctx, name) })
}

func (f *fileOrFolder) Rename(ctx context.Context, from, to table.Name) error {
	return f.unlessFile(ctx, func() error { return f.catalog.Rename(ctx, from, to) })
}

func (f *fileOrFolder) CreateView(ctx context.Context, name table.Name, view table.View, replace bool) error {
	return f.unlessFile(ctx, func() error { return f.catalog.CreateView(ctx, name, view, replace) })
}
