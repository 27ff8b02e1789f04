package timetravel

import (
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
)

// A Commit is a version of a table, and the time at which it became the current one.
type Commit struct {
	Version int64
	Time    time.Time
}

// Resolve returns the commit that point picks from history, which lists commits oldest first.
// A time picks the last commit made at or before it. If there is no such commit, the error gives
// the range there is, and matches the driver's ErrVersionNotFound.
func Resolve(point Point, history []Commit) (Commit, error) {
	if point.Kind == Ref {
		return Commit{}, errs.New(errs.VersionNotFound, "there is no branch or tag %q", point.Ref)
	}
	for _, commit := range slices.Backward(history) {
		if point.Kind == Latest ||
			point.Kind == Version && commit.Version == point.Version ||
			point.Kind == Timestamp && !commit.Time.After(point.Time) {
			return commit, nil
		}
	}
	if len(history) == 0 {
		return Commit{}, errs.New(errs.VersionNotFound, "the version does not exist: the table has no snapshot yet")
	}
	first, last := history[0], history[len(history)-1]
	if point.Kind == Version {
		return Commit{}, errs.New(errs.VersionNotFound, "version %d does not exist: the versions run from %d to %d",
			point.Version, first.Version, last.Version)
	}
	return Commit{}, errs.New(errs.VersionNotFound, "no version exists at or before %s: the history runs from %s (version %d) to %s (version %d)",
		spell(point.Time), spell(first.Time), first.Version, spell(last.Time), last.Version)
}

func spell(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05.999999999 UTC") }
