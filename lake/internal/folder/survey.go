package folder

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/format"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/metastore"
	"github.com/lakesql/lakesql/lake/internal/source"
)

// A layout says what describes the table in a folder: its format or, if that is nil, a file metastore's record.
type layout = *format.Format

// A survey looks at folders for one operation, and asks the store nothing twice.
type survey struct {
	store    *storage.Store
	listings map[string][]storage.Info
	isDelta  map[string]bool
}

func newSurvey(store *storage.Store) *survey {
	return &survey{store, map[string][]storage.Info{}, map[string]bool{}}
}

// prefetch lists some folders and looks for Delta logs in others, all at once. What fails is
// left to fail again if it turns out to be needed.
func (s *survey) prefetch(ctx context.Context, listed, tables []string) {
	group, ctx := env.NewGroup(ctx)
	parts := make([]*survey, len(listed)+len(tables))
	for i, dir := range slices.Concat(listed, tables) {
		parts[i] = newSurvey(s.store)
		group.Go(func() error {
			if i < len(listed) {
				_, _ = parts[i].list(ctx, dir)
			} else {
				_, _ = parts[i].hasDeltaLog(ctx, dir)
			}
			return nil
		})
	}
	_ = group.Wait()
	for _, part := range parts {
		for dir, entries := range part.listings {
			s.listings[dir] = entries
		}
		for dir, found := range part.isDelta {
			s.isDelta[dir] = found
		}
	}
}

func (s *survey) list(ctx context.Context, dir string) ([]storage.Info, error) {
	if entries, ok := s.listings[dir]; ok {
		return entries, nil
	}
	entries, err := storage.Collect(s.store.List(ctx, dir, storage.Listing{}))
	if err == nil {
		s.listings[dir] = entries
	}
	return entries, err
}

// child returns the entry of dir that name stands for, or one without a path. On an object store a
// file and a folder can share a name, and then it is the folder.
func (s *survey) child(ctx context.Context, dir, name string) (found storage.Info, err error) {
	entries, err := s.list(ctx, dir)
	if err != nil || hive.IsHidden(name) {
		return found, err
	}
	spellings := make([]string, len(entries))
	for i, entry := range entries {
		spellings[i] = entry.Name()
	}
	name, err = source.Pick(name, spellings)
	for i, entry := range entries {
		if spellings[i] == name && !found.IsDir {
			found = entry
		}
	}
	return found, err
}

func (s *survey) hasDeltaLog(ctx context.Context, dir string) (bool, error) {
	if found, ok := s.isDelta[dir]; ok {
		return found, nil
	}
	found, err := format.Delta.Detect(ctx, s.store, dir)
	if err == nil {
		s.isDelta[dir] = found
	}
	return found, err
}

// layoutOf goes by the first of these that dir has: a Delta log, a file metastore's record, which
// may name an older metadata file than the newest, and Iceberg metadata.
func (s *survey) layoutOf(ctx context.Context, dir string) (layout, error) {
	if found, err := s.hasDeltaLog(ctx, dir); found || err != nil {
		return format.Delta, err
	}
	probe := func(ctx context.Context, name string) (layout, error) {
		if metastore.IsRecord(name) {
			if _, err := s.store.Stat(ctx, storage.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		} else if found, err := format.Iceberg.Detect(ctx, s.store, dir); found || err != nil {
			return format.Iceberg, err
		}
		return format.Hive, nil
	}
	for found, err := range env.Ahead(ctx, home.Width, slices.Values(append(slices.Clone(metastore.RecordNames), format.Iceberg.Metadata)), probe) {
		if found != format.Hive || err != nil {
			return found, err
		}
	}
	return format.Hive, nil
}
