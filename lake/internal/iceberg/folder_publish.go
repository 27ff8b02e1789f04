package iceberg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

// publishInFolder takes the next version's number. That it is free does not prove it next, since the removal
// of old metadata files frees numbers for a slow writer. But that takes the parent's file first.
func (a *attempt) publishInFolder(ctx context.Context) error {
	site, number := a.parent.site, 1
	text, suffix, err := a.metadataFile()
	if err != nil {
		return err
	}
	if !a.parent.isNew() {
		number += parseMetadataName(a.parent.file.Path).number
	}
	location := storage.Join(site.metadataDir(), fmt.Sprint("v", number, suffix))
	if err := write.Publish(ctx, site.Store, location, text); err != nil {
		return err
	}
	ctx, cancel := tidying(ctx)
	defer cancel()
	if !a.parent.isNew() && (!a.parent.isInPlace(ctx) || site.hint(ctx) > number) {
		return a.confirm(ctx, location)
	}
	site.writeHint(ctx, number)
	if a.removesOldMetadata() {
		site.removeVersionsBelow(ctx, number-len(a.next.MetadataLog))
	}
	if file, err := site.Store.Stat(ctx, location); err == nil {
		a.remember(file)
		site.sightOwn(ctx, file)
	}
	return nil
}

// isInPlace reports whether the version's metadata file is still there.
func (v *version) isInPlace(ctx context.Context) bool {
	file, err := v.store.Stat(ctx, v.file.Path)
	if err != nil || file.Key() == v.file.Key() {
		return err == nil
	}
	found, err := v.site.read(ctx, file)
	return err == nil && found.UUID == v.UUID && found.LastUpdated == v.LastUpdated
}

// confirm finds out whether a file that was published is a version of the table, and takes it back if not.
func (a *attempt) confirm(ctx context.Context, location string) error {
	site := a.parent.site
	site.Env.Forget(site.sightingKey())
	now, err := site.newest(ctx)
	switch {
	case err != nil:
		return errUnknown(err)
	case now.file.Path == location:
		site.writeHint(ctx, parseMetadataName(location).number)
		return nil
	case a.isIn(now):
		return nil
	case !a.wouldShowIn(now):
		return errUnknown(errors.New("other writers have since changed what would tell"))
	}
	// Left here, it would pass for a parent that is still in place.
	if err := site.Store.Remove(ctx, location); err != nil {
		return errUnknown(err)
	}
	return write.ErrRaced
}

// hint returns the version that version-hint.text names, or 0.
func (s *Site) hint(ctx context.Context) int {
	const longest = 64
	text, _, _ := s.Store.ReadAll(ctx, storage.Join(s.metadataDir(), hintFile), longest)
	number, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return number
}

// writeHint tells other engines where to start looking. A commit stands without it.
func (s *Site) writeHint(ctx context.Context, number int) {
	files := storage.WithChecksum(storage.Join(s.metadataDir(), hintFile))
	for _, checksum := range files[1:] {
		_ = s.Store.Remove(ctx, checksum)
	}
	_ = storage.Put(ctx, s.Store, files[0], fmt.Append(nil, number))
}

// removeVersionsBelow goes from the oldest up and stops at a failure, so that no file outlives a later one.
func (s *Site) removeVersionsBelow(ctx context.Context, number int) {
	var old []string
	for number--; number >= 0; number-- {
		file, err := s.numbered(ctx, number)
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return
		}
		old = append(old, storage.WithChecksum(file.Path)...)
	}
	for _, location := range slices.Backward(old) {
		if s.Store.Remove(ctx, location) != nil {
			return
		}
	}
}
