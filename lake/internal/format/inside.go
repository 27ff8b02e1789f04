package format

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/hive"
)

func errInside(location, dir string) error {
	return errs.New(errs.Invalid, "%s lies inside the table in %s, whose metadata alone says which files are live: open that folder", location, dir)
}

// CheckOutside refuses a folder among the data files of a Delta or Iceberg table, some of which are not
// live, and a link to one.
func CheckOutside(ctx context.Context, store *storage.Store, location string) error {
	target := location
	if storage.IsLocal(location) {
		if resolved, err := filepath.EvalSymlinks(location); err == nil {
			target = filepath.ToSlash(resolved)
		}
	}
	if dir := Around(ctx, store, target); dir != "" {
		return errInside(location, dir)
	}
	return nil
}

// Tables are the folders of the Delta and Iceberg tables that a listing has passed.
type Tables map[string]bool

// Note takes a file of the listing.
func (t Tables) Note(file storage.Info) {
	if dir := describedAt(file); dir != "" {
		t[dir] = true
	}
}

// CheckOutside refuses files under dir if some are the data of one of t, or of a table in or around dir.
func (t Tables) CheckOutside(ctx context.Context, store *storage.Store, dir string, files []storage.Info) error {
	t[dir] = slices.ContainsFunc(Described, func(f *Format) bool {
		found, _ := f.Detect(ctx, store, dir)
		return found
	})
	for _, file := range files {
		// A hidden folder, such as the log with its checkpoints, holds no data.
		for at := file; len(at.Path) > len(dir) && !hive.IsHidden(at.Name()); {
			if at.Path = storage.Dir(at.Path); t[at.Path] {
				return errInside(file.Path, at.Path)
			}
		}
	}
	return CheckOutside(ctx, store, dir)
}
