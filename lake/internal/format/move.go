package format

import (
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// movingMark says that the folder may have been renamed, and its metadata not yet mended.
const movingMark = "moving"

// Move renames the folder of a table or view, which takes one step or is refused.
func (f *Format) Move(ctx context.Context, s, to Site) error {
	return s.alone(ctx, func(hold *home.Hold) error {
		if err := f.checkMovable(ctx, s, hold.Marks); err != nil {
			return err
		}
		if f.moved != nil {
			if err := s.Put(ctx, movingMark, nil); err != nil {
				return err
			}
		}
		to.pruneIfUnused(ctx)
		err := hold.Move(func() (string, error) { return to.Path, s.Store.Rename(ctx, s.Path, to.Path) })
		if err != nil {
			_ = s.Store.Remove(context.WithoutCancel(ctx), s.Mark(movingMark))
		} else if f.moved != nil {
			to.finishMove(ctx, f.moved)
		}
		switch {
		case errors.Is(err, fs.ErrExist):
			return errs.New(errs.AlreadyExists, "the name %q is taken: %s is not empty", to.Name, to.Path)
		case errors.Is(err, errs.Unsupported):
			return errs.Unsupportedf("RENAME TO on an object store without a metastore, where no folder can be renamed,")
		}
		return err
	})
}

// MoveBy keeps commits out while move, which returns where the folder lies after it, has another program rename that.
func (s Site) MoveBy(ctx context.Context, move func() (string, error)) error {
	return s.alone(ctx, func(hold *home.Hold) error { return hold.Move(move) })
}

func (f *Format) checkMovable(ctx context.Context, s Site, marks home.Marks) error {
	switch {
	case marks.Has(home.Dropping):
		return metastore.NoTable(s.Name.Schema, s.Name.Table)
	case marks.Has(home.View):
		return nil
	}
	_, contents, err := f.inventory(ctx, s, marks)
	if err == nil && len(s.outsideOtherTables(contents)) < len(contents) {
		return errs.New(errs.Invalid, "%s holds other tables, which would move with it", s.Path)
	}
	return err
}

// finishMove cannot fail the rename. Until it succeeds, the table reads as a copy does.
func (s Site) finishMove(ctx context.Context, mend func(context.Context, Site) error) {
	err := mend(ctx, s)
	if err == nil {
		err = s.Store.Remove(ctx, s.Mark(movingMark))
	}
	if err != nil {
		s.Env.Logger.WarnContext(ctx, "a renamed table stays read-only until its metadata can be rewritten", "table", s.Path, "error", err)
	}
}

// resumeMove finishes a rename that was cut short.
func (s Site) resumeMove(ctx context.Context, mend func(context.Context, Site) error) {
	if s.Record != nil || s.Env.ReadOnly || storage.IsRemote(s.Path) && !storage.HasFolders(s.Path) {
		return
	}
	if _, err := s.Store.Stat(ctx, s.Mark(movingMark)); err == nil {
		_ = s.alone(ctx, func(hold *home.Hold) error { // who may not write can still read
			if hold.Marks.Has(movingMark) {
				s.finishMove(ctx, mend)
			}
			return nil
		})
	}
}
