package folder

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

func (f *catalog) Drop(ctx context.Context, name table.Name) error {
	p, err := f.find(ctx, name)
	if err != nil {
		return err
	}
	if p.keeper != nil {
		return p.keeper.DropExact(ctx, p.name)
	}
	if err := f.checkDetachable(ctx, p); err != nil {
		return err
	}
	if p.isOneEntry() {
		return f.store.Remove(ctx, p.entry.Path)
	}
	if err = p.format.Drop(ctx, f.site(p)); err == nil {
		f.tidy(ctx, p.entry.Path)
	} else if p.entry.Path != f.root && storage.HasFolders(f.root) {
		_ = f.store.Remove(ctx, p.entry.Path) // entering the fence made it anew if another DROP was first
	}
	return err
}

func (f *catalog) tidy(ctx context.Context, dir string) {
	if dir != f.root {
		home.Prune(ctx, f.store, dir)
	}
}

// isOneEntry is true of a lone file, and of a link, whose target is never touched.
func (p place) isOneEntry() bool { return !p.entry.IsDir || home.IsLink(p.entry.Path) }

// checkDetachable refuses to drop or rename what can be read as a table, but may as well be something else.
func (f *catalog) checkDetachable(ctx context.Context, p place) error {
	switch {
	case !p.entry.IsDir && hive.FormatOf(p.entry.Name()) == "":
		return errs.New(errs.Invalid, "%s is not named as a Parquet, ORC or Avro file, so it is no table's own", p.entry.Path)
	case p.isOneEntry():
		_, err := f.open(ctx, p)
		return err
	case p.format != format.Hive:
		return nil
	case p.entry.Path == f.root:
		return errs.New(errs.Invalid, "%s is the catalog's own folder", f.root)
	}
	found, err := f.roleOf(ctx, p.entry)
	if err != nil || found != holdsSchema && (found != holdsFolders || storage.Dir(p.entry.Path) != f.root) {
		return err
	}
	if marks, err := f.site(p).Marks(ctx); err != nil || marks.Has(home.Dropping) {
		return err
	}
	if used, err := home.IsUsed(ctx, f.store, p.entry.Path); !used { // a DROP may have left its empty folders
		return cmp.Or(err, metastore.NoTable(p.name.Schema, p.name.Table))
	}
	return errs.New(errs.Invalid, "%s is a schema's folder", p.entry.Path)
}

func (f *catalog) Rename(ctx context.Context, from, to table.Name) error {
	p, err := f.find(ctx, from)
	switch {
	case err != nil:
		return err
	case p.keeper != nil:
		return p.keeper.Rename(ctx, from, to)
	}
	if err := f.checkDetachable(ctx, p); err != nil {
		return err
	}
	target, keeper, err := f.newSite(ctx, to)
	switch {
	case err != nil:
		return err
	case keeper != nil:
		return keeper.Rename(ctx, from, to)
	case target.Path == p.entry.Path && p.name.Table != to.Table: // only the case changes
		target.Path = storage.Join(storage.Dir(target.Path), to.Table)
	default:
		if err := f.checkFree(ctx, to); err != nil {
			return err
		}
	}
	switch _, inside := storage.Relative(p.entry.Path, target.Path); {
	case inside:
		return errs.New(errs.Invalid, "%s cannot be moved into itself", p.entry.Path)
	case !p.isOneEntry():
		return p.format.Move(ctx, f.site(p), target)
	case p.entry.IsDir || hive.FormatOf(to.Table) != hive.FormatOf(p.entry.Name()):
		return errs.Unsupportedf("renaming a symbolic link, or a file to another ending,")
	}
	if err = f.store.Rename(ctx, p.entry.Path, target.Path); errors.Is(err, fs.ErrExist) {
		return metastore.TableExists(to.Schema, to.Table)
	}
	return err
}

func (f *catalog) DropView(ctx context.Context, name table.Name) error {
	p, err := f.find(ctx, name)
	if err != nil {
		return err
	}
	if p.keeper != nil {
		return p.keeper.DropView(ctx, p.name)
	}
	if entry, err := f.open(ctx, p); entry.View == nil && !errors.Is(err, errs.Corrupt) {
		return cmp.Or(err, source.ErrNotView(p.name))
	}
	defer f.tidy(ctx, p.entry.Path)
	return f.site(p).RemoveView(ctx)
}
