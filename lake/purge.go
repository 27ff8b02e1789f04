package lake

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/readers"
)

// A purger removes the files of a dropped table. It leaves alone the tables nested in its folder,
// whatever a link points to, and the files that its format would never have written.
type purger struct {
	site   hive.Site
	layout layout // recorded stands for a metastore's Hive table, whose files may have any format
}

// ownFolders hold nothing but a table's own files, by its layout. They go first.
var ownFolders = map[layout][]string{
	deltaTable:   {deltaLog, "_change_data", "_symlink_format_manifest"},
	icebergTable: {icebergMetadata},
	plainFiles:   {"_temporary"},
	recorded:     {"_temporary"},
}

func (p purger) run(ctx context.Context) error {
	for _, name := range ownFolders[p.layout] {
		if err := p.sweep(ctx, storage.Join(p.site.Path, name), true); err != nil {
			return err
		}
	}
	if err := p.sweep(ctx, p.site.Path, false); err != nil {
		return err
	}
	return p.site.RemoveOwnFiles(ctx)
}

func (p purger) sweep(ctx context.Context, dir string, everything bool) error {
	if isLink(dir) {
		return p.site.Store.Remove(ctx, dir)
	}
	entries, err := storage.Collect(p.site.Store.List(ctx, dir, storage.Listing{}))
	if err != nil {
		return err
	}
	var files []string
	for _, entry := range entries {
		var owned bool
		switch {
		case everything:
			owned = true
		case entry.IsDir:
			owned, err = p.ownsFolder(ctx, dir, entry)
		default:
			owned = p.ownsFile(ctx, entry)
		}
		if err == nil && owned && entry.IsDir {
			err = p.sweep(ctx, entry.Path, everything)
		} else if owned {
			files = append(files, entry.Path)
		}
		if err != nil {
			return err
		}
	}
	return removeAll(ctx, p.site.Store, files)
}

func (p purger) ownsFolder(ctx context.Context, parent string, dir storage.Info) (bool, error) {
	// Delta writers may spread files over folders with short random names.
	const longestRandomPrefix = 4
	name, top := dir.Name(), parent == p.site.Path
	switch {
	case hive.IsHidden(name):
		return false, nil
	case hive.IsPartition(name):
		return true, nil
	case top && p.layout == deltaTable && len(name) > longestRandomPrefix, top && p.layout == icebergTable && name != "data":
		return false, nil
	}
	if found, err := newSurvey(p.site.Store).layoutOf(ctx, dir.Path); found != plainFiles || err != nil {
		return false, err
	}
	declared, err := holds(ctx, p.site.Store, storage.Join(dir.Path, hive.OwnFolder), false, func(storage.Info) bool { return true })
	return !declared, err
}

func (p purger) ownsFile(ctx context.Context, file storage.Info) bool {
	name := file.Name()
	if checked, ok := strings.CutSuffix(name, ".crc"); ok && strings.HasPrefix(checked, ".") {
		return true
	}
	switch {
	case hive.IsHidden(name):
		return slices.ContainsFunc([]string{"_SUCCESS", "_committed_", "_started_", "_metadata", "_common_metadata", "_orc_acid_version"},
			func(marker string) bool { return strings.HasPrefix(name, marker) })
	case hive.FormatOf(name) != "", p.layout == recorded,
		p.layout == deltaTable && strings.HasPrefix(name, "deletion_vector_"),
		p.layout == icebergTable && strings.HasSuffix(name, ".puffin"):
		return true
	case hive.IsForeign(name) || file.Size == 0:
		return false
	}
	_, err := readers.Describe(ctx, table.DescribeRequest{Env: p.site.Env, File: table.File{Info: file, Store: p.site.Store}})
	return err == nil
}

func isLink(location string) bool {
	if !storage.IsLocal(location) {
		return false
	}
	info, err := os.Lstat(location)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func removeAll(ctx context.Context, store *storage.Store, files []string) error {
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(surveyWidth)
	for _, file := range files {
		group.Go(func() error { return store.Remove(ctx, file) })
	}
	return group.Wait()
}

// removeEmptyFolders tidies dir away. A folder that still holds something refuses, which is no failure.
func removeEmptyFolders(ctx context.Context, store *storage.Store, dir string) {
	if isLink(dir) {
		return
	}
	for entry, err := range store.List(ctx, dir, storage.Listing{}) {
		if err == nil && entry.IsDir {
			removeEmptyFolders(ctx, store, entry.Path)
		}
	}
	_ = store.Remove(ctx, dir)
}
