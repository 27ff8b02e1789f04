package delta

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
)

// CheckDrop refuses a table that is another catalog's, or that has a reader feature which could mean as
// much. One that is damaged, or merely beyond our writer, can be dropped.
func CheckDrop(ctx context.Context, at Location) error {
	l := newLog(at)
	if _, err := l.latest(ctx); err != nil && !isDamage(err) && !errors.Is(err, errs.TableNotFound) {
		return l.named(err)
	}
	return at.ReadOnly
}

func isDamage(err error) bool {
	return errors.Is(err, errs.Corrupt) || errors.Is(err, errs.FileRemoved) || errors.Is(err, errs.Limit)
}

// Files returns the location of every data, change and deletion vector file that the log names, in any
// version. Some may lie outside the table's folder. What a damaged file of the log names is left out.
func Files(ctx context.Context, at Location) ([]string, error) {
	l := newLog(at)
	ls, err := l.list(ctx, 0)
	if err != nil {
		return nil, l.named(err)
	}
	named := map[string]bool{}
	lastDamaged := int64(-1)
	note := func(files ...logFile) error {
		err := l.eachNamed(ctx, files, func(location string) { named[location] = true })
		if isDamage(err) {
			lastDamaged = max(lastDamaged, files[0].version)
			return nil
		}
		return err
	}
	warm := func(ctx context.Context, f logFile) (logFile, error) {
		if f.isSmall() {
			_, _ = l.readSmall(ctx, f) // note meets the same error
		}
		return f, nil
	}
	for f, err := range env.Ahead(ctx, l.width(), slices.Values(slices.Concat(ls.commits, ls.compacted)), warm) {
		if err == nil {
			err = note(f)
		}
		if err != nil {
			return nil, l.named(err)
		}
	}
	covered := int64(-1)
	for _, parts := range ls.checkpoints { // one says nothing new if all the commits since the last were read
		version := parts[0].version
		if commits := len(since(ls.commits, covered+1)) - len(since(ls.commits, version+1)); int64(commits) < version-covered || lastDamaged > covered {
			if err := note(parts...); err != nil {
				return nil, l.named(err)
			}
		}
		if lastDamaged != version {
			covered = version
		}
	}
	return slices.Sorted(maps.Keys(named)), nil
}

// eachNamed hands use the location of each file that the given files of the log name.
func (l *log) eachNamed(ctx context.Context, files []logFile, use func(location string)) error {
	for run, err := range l.allActions(ctx, files) {
		if err != nil {
			return err
		}
		for _, f := range slices.Concat(run.adds, run.removes, run.changes) {
			if err := l.eachLocation(&f, use); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachLocation hands use the location of f, and that of its deletion vector.
func (l *log) eachLocation(f *file, use func(location string)) error {
	use(l.locate(f.path))
	if f.vector == nil || f.vector.StorageType == inlineVector {
		return nil
	}
	location, err := l.locateVector(f.vector)
	if err == nil {
		use(location)
	}
	return err
}
