package delta

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
)

// A logFile is a commit, a compacted range of them, or a part of a checkpoint.
type logFile struct {
	storage.Info
	logName
	key string // Info.Key, computed once
}

func newLogFile(info storage.Info) logFile {
	return logFile{info, parseLogName(info.Name()), info.Key()}
}

// A listing is the files of the log from some version on, each kind in the order of versions.
type listing struct {
	commits, compacted []logFile
	checkpoints        [][]logFile // only those that have all their parts
	parts              map[logName][]logFile
}

func (ls *listing) add(f logFile) {
	switch {
	case f.IsDir:
	case f.kind == commitFile:
		ls.commits = append(ls.commits, f)
	case f.kind == compactedFile:
		ls.compacted = append(ls.compacted, f)
	case f.kind == checkpointFile && f.Size > 0:
		if ls.parts == nil {
			ls.parts = map[logName][]logFile{}
		}
		set := logName{version: f.version, parts: f.parts}
		if ls.parts[set] = append(ls.parts[set], f); int64(len(ls.parts[set])) == f.parts {
			ls.checkpoints = append(ls.checkpoints, ls.parts[set])
			delete(ls.parts, set)
		}
	}
}

// pointer returns the version that _last_checkpoint names. It is only a hint of where to start
// listing, so one that is missing or broken counts as 0.
func (l *log) pointer(ctx context.Context) int64 {
	var hint struct{ Version int64 }
	data, _, err := l.Store.ReadAll(ctx, storage.Join(l.dir, pointerName), maxActionBytes)
	if err != nil || json.Unmarshal(data, &hint) != nil {
		return 0
	}
	return max(hint.Version, 0)
}

// list returns what the store has. For what counts, ask the committer.
func (l *log) list(ctx context.Context, from int64) (*listing, error) {
	var (
		found listing
		how   storage.Listing
	)
	if from > 0 {
		how.After = versionPrefix(from)
	}
	for info, err := range l.Store.List(ctx, l.dir, how) {
		if err != nil {
			return nil, err
		}
		found.add(newLogFile(info))
	}
	return &found, nil
}

// newest returns the last version there is, or -1.
func (ls *listing) newest() int64 {
	version := int64(-1)
	if n := len(ls.commits); n > 0 {
		version = ls.commits[n-1].version
	}
	if n := len(ls.checkpoints); n > 0 {
		version = max(version, ls.checkpoints[n-1][0].version)
	}
	return version
}

// oldest returns the first version that replay can start from, in a listing of the whole log.
func (ls *listing) oldest() int64 {
	if len(ls.checkpoints) == 0 || len(ls.commits) > 0 && ls.commits[0].version == 0 {
		return 0
	}
	return ls.checkpoints[0][0].version
}

// checkpointFor returns the position of the last checkpoint that is not after version, or -1.
func (ls *listing) checkpointFor(version int64) int {
	i := len(ls.checkpoints) - 1
	for i >= 0 && ls.checkpoints[i][0].version > version {
		i--
	}
	return i
}

// since returns those of files that are of the given version or a later one.
func since(files []logFile, version int64) []logFile {
	i, _ := slices.BinarySearchFunc(files, version, func(f logFile, v int64) int { return cmp.Compare(f.version, v) })
	return files[i:]
}

// commit returns the commit of a version. A listing may miss one that was made while it ran, and
// yet show the next, so the store has the last word.
func (l *log) commit(ctx context.Context, ls *listing, version int64) (logFile, error) {
	if rest := since(ls.commits, version); len(rest) > 0 && rest[0].version == version {
		return rest[0], nil
	}
	return l.statCommit(ctx, version)
}

func (l *log) statCommit(ctx context.Context, version int64) (logFile, error) {
	info, err := l.Store.Stat(ctx, storage.Join(l.dir, commitName(version)))
	return newLogFile(info), err
}

var errGap = errors.New("the log has a gap")

// A segment is the files whose replay gives one version.
type segment struct {
	version    int64
	checkpoint []logFile // its parts; none if replay starts at version 0
	commits    []logFile // those after the checkpoint, oldest first, compacted where possible
	last       logFile   // the commit of version itself, unless only its checkpoint is left
}

func (l *log) segmentOf(ctx context.Context, ls *listing, version int64) (seg segment, err error) {
	seg.version = version
	var next int64
	if i := ls.checkpointFor(version); i >= 0 {
		seg.checkpoint = ls.checkpoints[i]
		seg.last, next = seg.checkpoint[0], seg.checkpoint[0].version+1
	}
	for ; next <= version; next = seg.last.last + 1 {
		seg.last = logFile{}
		for _, f := range since(ls.compacted, next) {
			if f.version > next || f.last > version {
				break
			}
			seg.last = f
		}
		if seg.last.kind == otherFile {
			seg.last, err = l.commit(ctx, ls, next)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return seg, errs.Corruptf("%w: version %d (%s) is missing, and version %d needs it", errGap, next, commitName(next), version)
		}
		if err != nil {
			return seg, err
		}
		seg.commits = append(seg.commits, seg.last)
	}
	if rest := since(ls.commits, version); len(rest) > 0 && rest[0].version == version {
		seg.last = rest[0]
	}
	return seg, nil
}

// first returns the file that cleaning the log would remove first.
func (s *segment) first() logFile {
	if len(s.checkpoint) > 0 {
		return s.checkpoint[0]
	}
	return s.commits[0]
}
