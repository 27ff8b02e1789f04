package hive

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// tidyFor bounds the requests that follow a failure, which go on though the caller's context has ended.
const tidyFor = time.Minute

// Commit moves the files into place under a mark, which hides them from our readers until it is
// removed. A writer that dies leaves the mark, and the next one takes its files back.
func (t *target) Commit(ctx context.Context, changes *write.Changes) error {
	switch {
	case changes.Sequence.App != "":
		return errs.Unsupportedf("a sequence number on Hive table %s", t.site.Name)
	case changes.IsEmpty() && !t.altered:
		return nil
	case changes.IsEmpty() && t.claim == nil && len(changes.Reads) == 0 && t.keeper.isRemote(): // its folder may be read-only
		_, err := t.keeper.record(ctx, t, false)
		return err
	}
	hold, err := t.enter(ctx, changes)
	if err != nil {
		return err
	}
	defer hold.Release()
	if changes.IsEmpty() {
		_, err := t.keeper.record(ctx, t, false)
		return err
	}
	return t.publish(ctx, hold, changes.Added)
}

// enter takes the fence, and checks that the commit still means what it meant. It goes in alone if it
// makes or alters the table, depends on what it read, or has a dead writer to clear up after.
func (t *target) enter(ctx context.Context, changes *write.Changes) (hold *home.Hold, err error) {
	alone := t.base == nil || len(changes.Reads) > 0 || t.altered
	if !alone {
		if hold, alone, err = t.site.shareUnlessAbandoned(ctx); err != nil {
			return nil, err
		}
	}
	if alone {
		if hold, err = t.site.Own(ctx); err != nil {
			return nil, err
		}
	}
	if err = t.validate(ctx, hold.Marks, changes); err == nil && alone {
		err = t.site.recover(ctx, hold.Marks, t.keeper.completed())
	}
	if err != nil {
		hold.Release()
		return nil, err
	}
	t.site.removeStale(ctx, hold.Marks, t.id)
	return hold, nil
}

func (t *target) validate(ctx context.Context, marks home.Marks, changes *write.Changes) error {
	switch {
	case t.claim != nil:
		return t.claim(ctx, marks)
	case marks.Has(home.Dropping):
		return t.site.ErrGone()
	case t.base == nil:
		return nil
	}
	if err := t.keeper.checkSame(ctx, t, marks); err != nil || len(changes.Reads) == 0 {
		return err
	}
	now, err := t.keeper.reopen(ctx, t)
	for i := 0; i < len(changes.Reads) && err == nil; i++ {
		err = t.checkUnchanged(ctx, now, table.Constraint{Domain: changes.Reads[i]})
	}
	return err
}

// checkUnchanged compares files and not rows, since Hive keeps no statistics of a file.
func (t *target) checkUnchanged(ctx context.Context, now table.Snapshot, read table.Constraint) error {
	differing := map[string]int{}
	for i, snapshot := range []table.Snapshot{t.base, now} {
		for split, err := range snapshot.Splits(ctx, read) {
			if err != nil {
				return err
			}
			differing[split.File.Path] += 2*i - 1
		}
	}
	for path, count := range differing {
		if count != 0 {
			return errs.New(errs.Conflict, "conflict: another writer added or removed %s, among the rows that this write read", path)
		}
	}
	return nil
}

func (t *target) publish(ctx context.Context, hold *home.Hold, files []write.File) error {
	places, err := t.places(ctx, files)
	if err != nil {
		return err
	}
	mark, complete := publishingMark+t.id, false
	if err = t.site.Put(ctx, mark, t.site.foldersOutside(places)); err == nil {
		err = t.moveAll(ctx, files, places)
	}
	if err == nil {
		err = hold.Err()
	}
	if err == nil {
		complete, err = t.keeper.record(ctx, t, true)
	}
	if err == nil && !complete {
		err = hold.Err()
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
	defer cancel()
	defer func() {
		for _, file := range files {
			_ = t.site.Store.Remove(ctx, file.Path) // no reader sees one that stays
		}
	}()
	switch {
	case errors.Is(err, errs.CommitUnknown):
	case err != nil:
		if failure := t.site.withdraw(ctx, places, t.site.Mark(mark)); failure != nil {
			t.site.Env.Logger.WarnContext(ctx, "the files of a failed commit were left for the next write to remove", "table", t.site.Path, "error", failure)
		}
	default:
		if failure := t.site.Store.Remove(ctx, t.site.Mark(mark)); failure != nil && !complete {
			err = errs.New(errs.CommitUnknown, "the rows may or may not be in table %s: %s", t.site.Name, failure.Error())
		}
	}
	return err
}

// places returns where each file is to go.
func (t *target) places(ctx context.Context, files []write.File) ([]storage.Info, error) {
	partitions := make([][]string, len(files))
	for i, file := range files {
		partitions[i] = t.texts(file.Partition)
	}
	dirs, err := t.keeper.locate(ctx, t, partitions)
	places := make([]storage.Info, len(dirs))
	for i, dir := range dirs {
		places[i].Path = storage.Join(dir, publishedAs(t.id, i, len(files), t.def.Format))
	}
	return places, err
}

func (s Site) foldersOutside(places []storage.Info) []byte {
	var dirs []string
	for _, place := range places {
		if _, inside := storage.Relative(s.Path, place.Path); !inside {
			dirs = append(dirs, storage.Dir(place.Path))
		}
	}
	return []byte(strings.Join(slices.Compact(dirs), "\n"))
}

// moveAll is all the time for which other engines can see a part of the commit.
func (t *target) moveAll(ctx context.Context, files []write.File, places []storage.Info) error {
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(home.Width)
	for i, file := range files {
		group.Go(func() error {
			err := t.site.Store.Rename(ctx, file.Path, places[i].Path)
			if errors.Is(err, errs.Unsupported) {
				return t.site.Store.Copy(ctx, file.Info, places[i].Path)
			}
			return err
		})
	}
	return group.Wait()
}
