package write

import (
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// UsualRetention is for a table that states none.
	UsualRetention = 7 * 24 * time.Hour
	removingWidth  = 16
)

// Retention returns how far back a vacuum keeps versions. A statement may ask for more than the table's
// own retention, which property sets, and not for less: readers and writers that are under way count on it.
func Retention(v table.Vacuum, own time.Duration, property string) (time.Duration, error) {
	if !v.Retain.OK {
		return own, nil
	}
	if v.Retain.Value < own {
		return 0, errs.New(errs.Invalid, "a retention of %v is less than the table's, %v, and could remove files that are in use: lower the table property %s first",
			v.Retain.Value, own, property)
	}
	return v.Retain.Value, nil
}

// Paths is a set of locations that ignores their scheme, host, escaping and repeated slashes. It may
// thus contain one that was not added, but never lacks one that was, however either is spelled.
type Paths map[string]struct{}

// Add adds a location.
func (p Paths) Add(location string) { p[looseKey(location)] = struct{}{} }

// Contains reports whether a location may be one that was added.
func (p Paths) Contains(location string) bool {
	_, ok := p[looseKey(location)]
	return ok
}

func looseKey(location string) string {
	_, _, rest := storage.Split(location)
	parts := strings.Split(path.Clean("/"+rest), "/")
	for i, part := range parts {
		for strings.Contains(part, "%") {
			plain, err := url.PathUnescape(part)
			if err != nil {
				break
			}
			part = plain
		}
		parts[i] = strings.ReplaceAll(part, "+", " ")
	}
	return strings.Join(parts, "/")
}

// A Sweep finds the files that VACUUM may remove.
type Sweep struct {
	Store storage.FS
	Dir   string // the table's folder
	// Needed holds every file that a kept version, branch or tag names.
	Needed Paths
	// Before spares the files written since then, which a commit that is under way may be about to name.
	Before time.Time
	// Owns reports whether a file is provably the table's: a version named it, or only a writer of this
	// format would give a file that name in that place. relative is its path within Dir.
	Owns func(file storage.Info, relative string) bool
}

// Find lists the whole folder before it returns anything. It leaves out other tables that lie inside,
// and both ends of a symbolic link: what lies behind one may be another's, or needed under the link's name.
func (s Sweep) Find(ctx context.Context) ([]storage.Info, error) {
	var found []storage.Info
	foreign, linked, realDir := map[string]bool{}, map[string]bool{}, realPath(s.Dir)
	for file, err := range s.Store.List(ctx, s.Dir, storage.Listing{Recursive: true}) {
		if err != nil {
			return nil, err
		}
		relative, inside := storage.Relative(s.Dir, file.Path)
		if root := tableAround(relative); root != "" {
			foreign[root] = true
		}
		if target := realPath(file.Path); target != "" && target != path.Join(realDir, relative) {
			linked[target], linked[path.Join(realDir, relative)] = true, true
		}
		if inside && !file.IsDir && !file.ModTime.IsZero() && file.ModTime.Before(s.Before) && !s.Needed.Contains(file.Path) && s.Owns(file, relative) {
			found = append(found, file)
		}
	}
	return slices.DeleteFunc(found, func(file storage.Info) bool {
		relative, _ := storage.Relative(s.Dir, file.Path)
		for dir := path.Dir(relative); dir != "."; dir = path.Dir(dir) {
			if foreign[dir] {
				return true
			}
		}
		return linked[path.Join(realDir, relative)]
	}), nil
}

// realPath follows the symbolic links in a local path. It is empty for any other, and for a file that is gone.
func realPath(location string) string {
	if !storage.IsLocal(location) {
		return ""
	}
	target, _ := filepath.EvalSymlinks(location)
	return filepath.ToSlash(target)
}

// tableAround returns the folder of the table that a file's place shows it to describe, or "".
func tableAround(relative string) string {
	for _, mark := range []string{"/_delta_log/", "/_spark_metadata/", "/.hoodie/", "/_lakesql", "/.trinoSchema", "/_SUCCESS"} {
		if root, _, found := strings.Cut(relative, mark); found {
			return root
		}
	}
	if root, name, found := strings.Cut(relative, "/metadata/"); found && strings.Contains(name, "metadata.json") {
		return root
	}
	return ""
}

// Remove removes what a Sweep found, unless this is a dry run, and counts it.
func Remove(ctx context.Context, store storage.FS, files []storage.Info, dryRun bool) (done table.Vacuumed, _ error) {
	for _, file := range files {
		done.FilesRemoved, done.BytesRemoved = done.FilesRemoved+1, done.BytesRemoved+file.Size
	}
	if dryRun {
		return done, nil
	}
	return done, inParallel(ctx, min(removingWidth, len(files)), len(files), func(_, i int) error { return store.Remove(ctx, files[i].Path) })
}
