package delta

import (
	"context"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/timetravel"
)

// searchWidth is how many commits' times one round of a search reads.
const searchWidth = 32

// resolve returns the version that point picks from a listing of the whole log.
func (l *log) resolve(ctx context.Context, ls *listing, point timetravel.Point) (int64, error) {
	oldest, newest := ls.oldest(), ls.newest()
	switch {
	case newest < 0:
		return 0, errs.New(errs.TableNotFound, "the table does not exist: %s holds no commit", logFolder)
	case point.Kind == timetravel.Timestamp:
		commits := since(ls.commits, oldest)
		if len(commits) == 0 || commits[len(commits)-1].version < newest {
			commits = append(slices.Clip(commits), ls.checkpoints[len(ls.checkpoints)-1][0])
		}
		return l.search(ctx, commits, point)
	case point.Kind == timetravel.Version && point.Version >= oldest && point.Version <= newest:
		return point.Version, nil
	}
	commit, err := timetravel.Resolve(point, []timetravel.Commit{{Version: oldest}, {Version: newest}})
	return commit.Version, err
}

// search reads the times of evenly spaced commits, and repeats that between the two around point.
func (l *log) search(ctx context.Context, commits []logFile, point timetravel.Point) (int64, error) {
	samples := make([]logFile, min(len(commits), searchWidth))
	for i := range samples {
		samples[i] = commits[i*(len(commits)-1)/max(len(samples)-1, 1)]
	}
	var history []timetravel.Commit
	for h, err := range env.Ahead(ctx, l.width(), slices.Values(samples), l.skim) {
		if err != nil {
			return 0, err
		}
		f := samples[len(history)]
		history = append(history, timetravel.Commit{Version: f.version, Time: commitTime(f, h.info)})
	}
	found, err := timetravel.Resolve(point, history)
	later := since(samples, found.Version+1)
	if err != nil || len(later) == 0 || len(samples) == len(commits) {
		return found.Version, err
	}
	commits = since(commits, found.Version)
	return l.search(ctx, commits[:len(commits)-len(since(commits, later[0].version))], point)
}

// commitTime prefers what a commit says to its file's time, which a copy changes.
func commitTime(f logFile, info *commitInfo) time.Time {
	switch {
	case info != nil && info.InCommitTimestamp != 0:
		return time.UnixMilli(info.InCommitTimestamp)
	case info != nil && info.Timestamp != 0:
		return time.UnixMilli(info.Timestamp)
	}
	return f.ModTime.Truncate(time.Millisecond)
}
