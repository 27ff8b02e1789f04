package home

import (
	"context"
	"io/fs"
	"os"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
)

// Width is how many small requests to have in flight.
const Width = 16

// Holds reports whether some entry of dir passes test. It lists no further than that.
func Holds(ctx context.Context, store *storage.Store, dir string, recursive bool, test func(storage.Info) bool) (bool, error) {
	for entry, err := range store.List(ctx, dir, storage.Listing{Recursive: recursive}) {
		if err != nil || test(entry) {
			return err == nil, err
		}
	}
	return false, nil
}

// Within returns the path of a listed file within the folder that was listed.
func Within(dir string, file storage.Info) string {
	return strings.TrimPrefix(strings.TrimPrefix(file.Path, dir), "/")
}

// IsLink reports whether a location is a symbolic link.
func IsLink(location string) bool {
	if !storage.IsLocal(location) {
		return false
	}
	info, err := os.Lstat(location)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Contents returns the files at every depth, but for the marks. A link to a folder is not followed:
// it is the only kind of entry with IsDir set.
func (f Folder) Contents(ctx context.Context) ([]storage.Info, error) { return f.contents(ctx, f.Path) }

func (f Folder) contents(ctx context.Context, dir string) (files []storage.Info, _ error) {
	own := f.Mark("") + "/"
	for entry, err := range f.Store.List(ctx, dir, storage.Listing{Recursive: !storage.IsLocal(dir)}) {
		switch {
		case err != nil:
			return nil, err
		case strings.HasPrefix(entry.Path+"/", own):
		case entry.IsDir && !IsLink(entry.Path):
			nested, err := f.contents(ctx, entry.Path)
			if err != nil {
				return nil, err
			}
			files = append(files, nested...)
		default:
			files = append(files, entry)
		}
	}
	return files, nil
}

// Remove deletes files, several at a time.
func (f Folder) Remove(ctx context.Context, files []storage.Info) error {
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(Width)
	for _, file := range files {
		group.Go(func() error { return f.Store.Remove(ctx, file.Path) })
	}
	return group.Wait()
}

// Prune removes dir and the folders in it, as far as they hold no file.
func Prune(ctx context.Context, store *storage.Store, dir string) {
	if IsLink(dir) {
		return
	}
	// On an object store, what has the name of a folder is somebody's file.
	if info, err := store.Stat(ctx, dir); err != nil || !info.IsDir {
		return
	}
	for entry, err := range store.List(ctx, dir, storage.Listing{}) {
		if err == nil && entry.IsDir {
			Prune(ctx, store, entry.Path)
		}
	}
	_ = store.Remove(ctx, dir) // one that still holds something refuses
}

// IsUsed reports whether dir holds a file at any depth.
func IsUsed(ctx context.Context, store *storage.Store, dir string) (bool, error) {
	return Holds(ctx, store, dir, true, func(storage.Info) bool { return true })
}

// Locate returns the folder that a metastore's location stands for. Hadoop collapses repeated slashes,
// which other clients of an object store keep, so such a location is where its files are.
func Locate(ctx context.Context, store *storage.Store, location string) (string, error) {
	literal := storage.Clean(location)
	scheme, authority, rest := storage.Split(literal)
	if !strings.Contains(rest, "//") {
		return literal, nil
	}
	collapsed := storage.Join(scheme+"://"+authority, strings.Split(rest, "/")...)
	for _, dir := range []string{collapsed, literal} {
		if used, err := IsUsed(ctx, store, dir); used || err != nil {
			return dir, err
		}
	}
	return collapsed, nil
}
