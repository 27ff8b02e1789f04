package delta

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// Symlink manifests list each partition's live files for engines that do not read the log.
const (
	manifestFolder = "_symlink_format_manifest"
	manifestName   = "manifest"
)

// writeManifests brings the manifests up to date after a commit, and again if another writer, whose
// manifests it may have overwritten, committed meanwhile.
func (l *log) writeManifests(ctx context.Context) error {
	const rounds = 10
	written := int64(-1)
	for range rounds {
		st, err := l.latest(ctx)
		if err != nil || st.version == written {
			return err
		}
		if err := l.snapshot(st).writeManifestsOnce(ctx); err != nil {
			return err
		}
		written = st.version
	}
	return nil // the later writers have their own turn
}

func (s *snapshot) writeManifestsOnce(ctx context.Context) error {
	root := storage.Join(s.Dir, manifestFolder)
	wanted := map[string][]string{}
	if len(s.schema.partitions) == 0 {
		wanted[storage.Join(root, manifestName)] = nil
	}
	for split, err := range s.Splits(ctx, table.Constraint{}) {
		if err != nil {
			return err
		}
		if split.Deletes != nil {
			return errs.Unsupportedf("a symlink manifest of a file with a deletion vector")
		}
		dir := root
		for _, column := range s.schema.partitionColumns() {
			dir = storage.Join(dir, metastore.EscapeName(column.Name)+"="+metastore.EscapeName(folderText(split.Constants[column.Name], column.Type)))
		}
		location := split.File.Path
		if storage.IsLocal(location) {
			location = "file:" + location
		}
		wanted[storage.Join(dir, manifestName)] = append(wanted[storage.Join(dir, manifestName)], location+"\n")
	}
	found, err := storage.Collect(s.Store.List(ctx, root, storage.Listing{Recursive: true}))
	if err != nil {
		return err
	}
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(2 * probeWidth)
	for _, f := range found {
		if _, stays := wanted[f.Path]; !stays && f.Name() == manifestName {
			group.Go(func() error { return s.Store.Remove(ctx, f.Path) })
		}
	}
	for location, lines := range wanted {
		group.Go(func() error {
			slices.Sort(lines)
			text := strings.Join(lines, "")
			if old, _, err := s.Store.ReadAll(ctx, location, int64(len(text))); err == nil && string(old) == text {
				return nil
			}
			return s.replace(ctx, location, []byte(text))
		})
	}
	return group.Wait()
}
