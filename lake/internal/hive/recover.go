package hive

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/home"
)

const (
	maxMarkSize = 64 << 20
	// staleAfter is the age of a staged file whose writer is taken for dead. One that lives fails to commit.
	staleAfter = 7 * 24 * time.Hour
)

// shareUnlessAbandoned enters the fence, or reports that a commit was begun which nobody is finishing.
func (s Site) shareUnlessAbandoned(ctx context.Context) (hold *home.Hold, abandoned bool, err error) {
	if hold, err = s.Share(ctx); err != nil || !hold.Marks.Has(publishingMark) {
		return hold, false, err
	}
	var begun []string
	for _, mark := range hold.Marks.Of(publishingMark) {
		begun = append(begun, mark.Name())
	}
	hold.Release()
	if abandoned, err = hold.AwaitIdle(ctx, func(now home.Marks) bool { return !now.Has(begun...) }); abandoned || err != nil {
		return nil, abandoned, err
	}
	hold, err = s.Share(ctx)
	return hold, false, err
}

// recover undoes the commits that have marks, but for those that are completed. The caller is alone in
// the fence, so their writers are dead.
func (s Site) recover(ctx context.Context, marks home.Marks, completed []string) error {
	for _, mark := range marks.Of(publishingMark) {
		commit := strings.TrimPrefix(mark.Name(), publishingMark)
		files := marks.Of(stagedPrefix + commit)
		if !slices.Contains(completed, commit) {
			published, err := s.publishedBy(ctx, commit, mark)
			if err != nil {
				return err
			}
			files = append(files, published...)
		}
		if err := s.withdraw(ctx, files, mark.Path); err != nil {
			return err
		}
	}
	return nil
}

func (s Site) publishedBy(ctx context.Context, commit string, mark storage.Info) (files []storage.Info, _ error) {
	outside, _, err := s.Store.ReadAll(ctx, mark.Path, maxMarkSize)
	if err != nil {
		return nil, err
	}
	for _, dir := range strings.FieldsFunc(s.Path+"\n"+string(outside), func(r rune) bool { return r == '\n' }) {
		for file, err := range s.Store.List(ctx, dir, storage.Listing{Recursive: dir == s.Path}) {
			if err != nil {
				return nil, err
			}
			if id, _ := commitOf(file); id == commit {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// withdraw takes back the files of a commit that failed. The mark stays unless all are gone.
func (s Site) withdraw(ctx context.Context, files []storage.Info, mark string) error {
	if err := s.Remove(ctx, files); err != nil {
		return err
	}
	return s.Store.Remove(ctx, mark)
}

// removeStale frees the room that writers took who died before they began to commit.
func (s Site) removeStale(ctx context.Context, marks home.Marks, own string) {
	if mine := marks.Of(stagedPrefix + own); len(mine) > 0 {
		_ = s.Remove(ctx, slices.DeleteFunc(marks.Of(stagedPrefix), func(file storage.Info) bool { return mine[0].ModTime.Sub(file.ModTime) < staleAfter }))
	}
}
