package hive

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const (
	copyChunk = 4 << 20
	copyWidth = 8
	// tidyFor bounds the requests that follow a failure, which go on though the caller's context has ended.
	tidyFor = time.Minute
)

// Commit copies the files into place under a mark, which hides them from our readers until it is
// removed. A writer that dies leaves the mark, and so leaves the table as it was.
func (t *target) Commit(ctx context.Context, changes *write.Changes) error {
	if changes.IsEmpty() {
		_, err := t.keeper.record(ctx, t, false)
		return err
	}
	places, err := t.places(ctx, changes.Added)
	if err != nil {
		return err
	}
	mark, complete := t.site.own(publishingMark+t.id), false
	if err = storage.Put(ctx, t.site.Store, mark, nil); err == nil {
		err = t.copyAll(ctx, changes.Added, places)
	}
	if err == nil {
		complete, err = t.keeper.record(ctx, t, true)
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), tidyFor)
	defer cancel()
	defer func() {
		for _, file := range changes.Added {
			_ = t.site.Store.Remove(ctx, file.Path) // no reader sees one that stays
		}
	}()
	switch {
	case errors.Is(err, errs.CommitUnknown):
	case err != nil:
		t.withdraw(ctx, places, mark)
	default:
		if failure := t.site.Store.Remove(ctx, mark); failure != nil && !complete {
			err = errs.New(errs.CommitUnknown, "the rows may or may not be in table %s: %s", t.site.Name, failure.Error())
		}
	}
	return err
}

// places returns where each file is to go.
func (t *target) places(ctx context.Context, files []write.File) ([]string, error) {
	partitions := make([][]string, len(files))
	for i, file := range files {
		partitions[i] = t.texts(file.Partition)
	}
	places, err := t.keeper.locate(ctx, t, partitions)
	for i, dir := range places {
		places[i] = storage.Join(dir, publishedAs(t.id, i, len(files), t.def.Format))
	}
	return places, err
}

func (t *target) copyAll(ctx context.Context, files []write.File, places []string) error {
	group, ctx := env.NewGroup(ctx)
	group.SetLimit(copyWidth)
	for i, file := range files {
		group.Go(func() error { return copyFile(ctx, t.site.Store, file.Info, places[i]) })
	}
	return group.Wait()
}

func copyFile(ctx context.Context, store *storage.Store, from storage.Info, to string) error {
	out, err := store.Create(ctx, to)
	if err != nil {
		return err
	}
	defer out.Abort()
	buffer := make([]byte, min(from.Size, copyChunk))
	for offset := int64(0); offset < from.Size; offset += copyChunk {
		chunk := buffer[:min(copyChunk, from.Size-offset)]
		if err := store.ReadAt(ctx, from, chunk, offset); err != nil {
			return err
		}
		if _, err := out.Write(chunk); err != nil {
			return err
		}
	}
	return out.Close()
}

// withdraw takes back the files of a commit that failed. The mark stays unless all are gone.
func (t *target) withdraw(ctx context.Context, places []string, mark string) {
	for _, file := range append(slices.Clone(places), mark) {
		if err := t.site.Store.Remove(ctx, file); err != nil {
			t.site.Env.Logger.WarnContext(ctx, "the files of a failed commit were left behind", "mark", mark, "error", err)
			return
		}
	}
}
