package delta

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/timetravel"
)

// cleanedByCommit bounds the files of the log that one commit removes, so that it does not wait out a backlog.
const cleanedByCommit = 200

func (l *log) checkpointAndClean(ctx context.Context, version int64) error {
	if l.Ratifier != nil { // a version that is not yet published may not have one
		if _, err := l.statCommit(ctx, version); err != nil {
			return err
		}
	}
	st, err := l.load(ctx, timetravel.Point{Kind: timetravel.Version, Version: version})
	if err != nil {
		return err
	}
	s := l.snapshot(st)
	if err := s.writeCheckpoint(ctx); err != nil {
		return err
	}
	expired, err := s.expiredLog(ctx, 0, cleanedByCommit)
	if err != nil {
		return err
	}
	return l.removeFromLog(ctx, expired)
}

// expiredLog returns, oldest first, the files of the log that no version within its retention needs.
// It stops looking once it has enough of them.
func (s *snapshot) expiredLog(ctx context.Context, atLeast time.Duration, enough int) ([]storage.Info, error) {
	if s.Ratifier != nil || strings.EqualFold(s.metadata.Configuration[keyLogCleanup], "false") {
		return nil, nil
	}
	retention, err := s.metadata.retention(keyLogRetention)
	if err != nil {
		return nil, err
	}
	var (
		old   listing
		files []storage.Info
		kept  []logFile // the checkpoint from which the log will start
	)
	for info, err := range s.Store.List(ctx, s.dir, storage.Listing{}) {
		if err != nil {
			return nil, err
		}
		if _, numbered := versionOf(info); !numbered {
			continue
		}
		f := newLogFile(info)
		if old.add(f); f.kind == commitFile {
			expired, err := s.isOlder(ctx, f, max(retention, atLeast))
			if err != nil {
				return nil, err
			}
			if !expired || f.version > s.version {
				break
			}
			if i := old.checkpointFor(f.version); i >= 0 {
				if kept = old.checkpoints[i]; kept[0].version == f.version && len(files) > enough {
					break
				}
			}
		}
		files = append(files, info)
	}
	files = slices.DeleteFunc(files, func(info storage.Info) bool {
		version, _ := versionOf(info)
		return kept == nil || version >= kept[0].version
	})
	if len(files) == 0 {
		return nil, nil
	}
	return files, s.checkWhole(ctx, kept)
}

// versionOf returns the version of a commit, checkpoint, compacted file or checksum.
func versionOf(info storage.Info) (int64, bool) {
	name := info.Name()
	if checked, ok := strings.CutSuffix(name, ".crc"); ok {
		name = checked + ".json"
	}
	parsed := parseLogName(name)
	return parsed.version, parsed.kind != otherFile && !info.IsDir
}

// isOlder goes by a commit's file, as other engines do. A clock that runs ahead of the store's does
// not age what it has only just dated.
func (l *log) isOlder(ctx context.Context, f logFile, age time.Duration) (bool, error) {
	cutoff := l.Env.Clock().Add(-age)
	if f.ModTime.After(cutoff) || time.Since(f.ModTime) >= age {
		return !f.ModTime.After(cutoff), nil
	}
	h, err := l.skim(ctx, f)
	return !commitTime(f, h.info).After(cutoff), err
}

// checkWhole reads a checkpoint that is about to become the only record of the versions before it.
func (s *snapshot) checkWhole(ctx context.Context, parts []logFile) error {
	if _, err := s.checkpointHeader(ctx, parts); err != nil {
		return err
	}
	alone := *s.state
	alone.segment = segment{checkpoint: parts}
	for _, err := range s.snapshot(&alone).files(ctx, everyFile) {
		if err != nil {
			return err
		}
	}
	return nil
}

// removeFromLog goes one file at a time, oldest first. So a version's number is freed only after the
// commit before it is gone, which is how a slow writer knows that it must not use it.
func (l *log) removeFromLog(ctx context.Context, files []storage.Info) error {
	for _, f := range files {
		if err := l.removeChecksum(ctx, f.Path); err != nil {
			return err
		}
		if err := l.Store.Remove(ctx, f.Path); err != nil {
			return err
		}
	}
	return nil
}

// removeChecksum removes what Hadoop keeps beside a file on a disk.
func (l *log) removeChecksum(ctx context.Context, location string) error {
	if !storage.IsLocal(location) {
		return nil
	}
	return l.Store.Remove(ctx, storage.Join(storage.Dir(location), "."+path.Base(location)+".crc"))
}

// replace writes a file that may exist. An old checksum would make Trino and Spark refuse the new contents.
func (l *log) replace(ctx context.Context, location string, data []byte) error {
	if err := l.removeChecksum(ctx, location); err != nil {
		return err
	}
	return storage.Put(ctx, l.Store, location, data)
}

// unusedSidecars returns those that no checkpoint names, and that are too old for one still being written.
func (l *log) unusedSidecars(ctx context.Context) ([]storage.Info, error) {
	unused, err := storage.Collect(l.Store.List(ctx, storage.Join(l.dir, sidecarFolder), storage.Listing{}))
	unused = slices.DeleteFunc(unused, func(f storage.Info) bool {
		return f.IsDir || path.Ext(f.Path) != ".parquet" || time.Since(f.ModTime) < 2*day
	})
	if err != nil || len(unused) == 0 {
		return nil, err
	}
	ls, err := l.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for _, part := range slices.Concat(ls.checkpoints...) {
		runs := l.readActions(ctx, part, sidecarColumn)
		if part.isJSON() {
			runs = l.readJSON(ctx, part)
		}
		for run, err := range runs {
			if err != nil {
				return nil, err
			}
			for _, sidecar := range l.sidecarsOf(part, run) {
				used[sidecar.Path] = true
			}
		}
	}
	return slices.DeleteFunc(unused, func(f storage.Info) bool { return used[f.Path] }), nil
}
