package delta

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/timetravel"
)

// A restoration is what takes a table back to an earlier version.
type restoration struct {
	version        int64
	added, removed []file
}

// restore returns the definition and files of an earlier version, as the one after s.
func (s *snapshot) restore(ctx context.Context, to timetravel.Point) (*snapshot, *restoration, error) {
	if err := s.checkChangeable(); err != nil {
		return nil, nil, err
	}
	st, err := s.stateAt(ctx, to)
	if err != nil {
		return nil, nil, err
	}
	if st.version > s.version {
		return nil, nil, errs.New(errs.Conflict, "conflict: version %d was committed during the RESTORE", st.version)
	}
	old, err := s.withClustering(ctx, st)
	if err != nil {
		return nil, nil, err
	}
	r := &restoration{version: old.version}
	if r.added, err = old.filesNotIn(ctx, s); err != nil {
		return nil, nil, err
	}
	if r.removed, err = s.filesNotIn(ctx, old); err != nil {
		return nil, nil, err
	}
	if err := s.checkRestorable(ctx, r); err != nil {
		return nil, nil, err
	}
	view, err := old.edited(func(d *draft) error { // all goes back but the ids of columns and the values of identities
		maps.DeleteFunc(d.Configuration, func(key, _ string) bool { return isLasting(key) })
		for key, value := range s.metadata.Configuration {
			if isLasting(key) {
				d.Configuration[key] = value
			}
		}
		d.nameLineage()
		d.ID, d.protocol = s.metadata.ID, s.protocol.with(old.protocol.features()...)
		return cmp.Or(d.protocol.checkWritable(), d.keepIdentities(s.state))
	})
	if err != nil {
		return nil, nil, err
	}
	view.clusterBy(old.clustering)
	return view, r, nil
}

func (s *snapshot) filesNotIn(ctx context.Context, other *snapshot) (files []file, _ error) {
	theirs := map[fileKey]bool{}
	for f, err := range other.files(ctx, everyFile) {
		if err != nil {
			return nil, err
		}
		theirs[f.key()] = true
	}
	for f, err := range s.files(ctx, everyFile) {
		if err != nil {
			return nil, err
		}
		if !theirs[f.key()] {
			files = append(files, *f)
		}
	}
	return files, nil
}

// checkRestorable refuses to name a file that is gone, or that a VACUUM may be about to remove.
func (s *snapshot) checkRestorable(ctx context.Context, r *restoration) error {
	needed := map[string]bool{}
	for i := range r.added {
		if err := s.eachLocation(&r.added[i], func(location string) { needed[location] = true }); err != nil {
			return err
		}
	}
	gone := func(location string) error {
		return errs.New(errs.FileRemoved, "version %d cannot be restored: it needs %s, which VACUUM or someone else has removed", r.version, location)
	}
	stat := func(ctx context.Context, location string) (_ struct{}, err error) {
		if _, err = s.Store.Stat(ctx, location); errors.Is(err, fs.ErrNotExist) {
			err = gone(location)
		}
		return struct{}{}, err
	}
	for _, err := range env.Ahead(ctx, s.width(), slices.Values(slices.Sorted(maps.Keys(needed))), stat) {
		if err != nil {
			return err
		}
	}
	kept, err := s.oldestUnvacuumed(ctx, r.version)
	if err != nil || kept == r.version || len(needed) == 0 {
		return err
	}
	spare := func(location string) { delete(needed, location) }
	if err := s.eachNamedSince(ctx, kept, spare); err != nil || len(needed) == 0 {
		return err
	}
	return gone(slices.Min(slices.Collect(maps.Keys(needed))))
}

// oldestUnvacuumed returns the first version from the given one on that every VACUUM of ours has kept.
func (s *snapshot) oldestUnvacuumed(ctx context.Context, version int64) (int64, error) {
	commits, err := s.commitsAfter(ctx, version)
	if err != nil {
		return 0, err
	}
	for h, err := range env.Ahead(ctx, s.width(), slices.Values(commits), s.skim) {
		if err != nil {
			return 0, err
		}
		if v, ok := vacuumOf(h.info); ok {
			version = max(version, v.kept)
		}
	}
	return version, nil
}
