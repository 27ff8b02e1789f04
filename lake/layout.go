package lake

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/hive"
	"github.com/lakesql/lakesql/lake/internal/iceberg"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// The folders that tell a table's format.
const (
	deltaLog        = "_delta_log"
	icebergMetadata = "metadata"
)

// A layout says what describes the table at a place.
type layout int

const (
	plainFiles layout = iota
	loneFile
	deltaTable
	icebergTable
	recorded // by a file metastore
)

// surveyWidth is how many requests a survey has in flight.
const surveyWidth = 16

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
	name, err = pick(name, spellings)
	for i, entry := range entries {
		if spellings[i] == name && !found.IsDir {
			found = entry
		}
	}
	return found, err
}

// holds reports whether some entry of dir passes test. It lists no further than that.
func holds(ctx context.Context, store *storage.Store, dir string, recursive bool, test func(storage.Info) bool) (bool, error) {
	for entry, err := range store.List(ctx, dir, storage.Listing{Recursive: recursive}) {
		if err != nil || test(entry) {
			return err == nil, err
		}
	}
	return false, nil
}

func (s *survey) hasDeltaLog(ctx context.Context, dir string) (bool, error) {
	if found, ok := s.isDelta[dir]; ok {
		return found, nil
	}
	found, err := holds(ctx, s.store, storage.Join(dir, deltaLog), false, func(e storage.Info) bool {
		return !e.IsDir && !strings.HasPrefix(e.Name(), ".")
	})
	if err == nil {
		s.isDelta[dir] = found
	}
	return found, err
}

// layoutOf goes by the first of these that dir has: a Delta log, a file metastore's record, which
// may name an older metadata file than the newest, and Iceberg metadata.
func (s *survey) layoutOf(ctx context.Context, dir string) (layout, error) {
	if found, err := s.hasDeltaLog(ctx, dir); found || err != nil {
		return deltaTable, err
	}
	probe := func(ctx context.Context, name string) (layout, error) {
		if name == icebergMetadata {
			found, err := holds(ctx, s.store, storage.Join(dir, name), false, func(e storage.Info) bool {
				return iceberg.IsMetadataFile(e.Name()) || e.Name() == "version-hint.text"
			})
			if found {
				return icebergTable, nil
			}
			return plainFiles, err
		}
		if _, err := s.store.Stat(ctx, storage.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return recorded, err
		}
		return plainFiles, nil
	}
	for found, err := range env.Ahead(ctx, surveyWidth, slices.Values(append(slices.Clone(metastore.RecordNames), icebergMetadata)), probe) {
		if found != plainFiles || err != nil {
			return found, err
		}
	}
	return plainFiles, nil
}
