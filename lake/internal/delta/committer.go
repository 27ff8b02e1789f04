package delta

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// A committer decides which commits a table has: the store, by put-if-absent, or a catalog.
type committer interface {
	// tail returns the files of the log from a version on.
	tail(ctx context.Context, from int64) (*listing, error)
	// advance returns known with any commits made since, or nil if the log has to be listed for that.
	advance(ctx context.Context, known *state) (*state, error)
	// commit gives write.ErrRaced if the version is taken, and errs.CommitUnknown if it cannot tell.
	commit(context.Context, *proposal) error
}

// A proposal is one attempt at the version after previous.
type proposal struct {
	previous *state
	lines    []line // commitInfo first
}

func (p *proposal) version() int64 { return p.previous.version + 1 }

// settleFor bounds the requests that find out what became of a commit, which outlive the caller's context.
const settleFor = 30 * time.Second

var errDropped = errs.New(errs.Conflict, "conflict: the table was dropped or replaced during the write")

// errUnknown quotes its cause, so that nobody takes it for a failure that is safe to repeat.
func errUnknown(cause error) error {
	return errs.New(errs.CommitUnknown, "the commit may or may not have happened: %s", cause.Error())
}

// A storeCommitter commits by being the first to put a version's file in the log.
type storeCommitter struct{ *log }

func (c storeCommitter) tail(ctx context.Context, from int64) (*listing, error) {
	return c.list(ctx, from)
}

func (c storeCommitter) commit(ctx context.Context, p *proposal) error {
	if err := c.put(ctx, p.previous, p.lines); err != nil || p.previous.version < 0 {
		return err
	}
	// A version is also free once it was cleaned away, or its table dropped. Either takes the commit
	// before it too, so that one's being still in place proves that ours follows it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleFor)
	defer cancel()
	before, err := c.Store.Stat(ctx, p.previous.last.Path)
	switch {
	case err == nil && before.Version == p.previous.last.Version && before.Size == p.previous.last.Size:
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return c.settleOrphan(ctx, p)
	}
	st, err := c.load(ctx, timetravel.Point{Kind: timetravel.Version, Version: p.previous.version})
	switch {
	case err == nil && st.metadata.ID == p.previous.metadata.ID:
		return nil
	case err == nil, errors.Is(err, errs.TableNotFound):
		return c.withdraw(ctx, p, errDropped)
	}
	return errUnknown(err)
}

// settleOrphan finds out whether a commit counts, though the one before it is gone.
func (c storeCommitter) settleOrphan(ctx context.Context, p *proposal) error {
	ls, err := c.list(ctx, p.previous.version)
	if err != nil {
		return errUnknown(err)
	}
	if len(ls.checkpoints) == 0 { // no cleaning goes without one
		return c.withdraw(ctx, p, errDropped)
	}
	latest, err := c.load(ctx, timetravel.Point{})
	switch {
	case errors.Is(err, errs.TableNotFound), err == nil && latest.metadata.ID != p.previous.metadata.ID:
		return c.withdraw(ctx, p, errDropped)
	case err != nil:
		return errUnknown(err)
	case latest.first().version < p.version():
		return nil
	}
	counts, err := c.snapshot(latest).reflects(ctx, p)
	if err != nil {
		return errUnknown(err)
	}
	if counts {
		return nil
	}
	return c.withdraw(ctx, p, write.ErrRaced)
}

// reflects reports whether s descends from a proposal whose version a checkpoint has passed.
func (s *snapshot) reflects(ctx context.Context, p *proposal) (bool, error) {
	added, removed := map[fileKey]bool{}, map[fileKey]bool{}
	for _, l := range p.lines {
		if l.Add != nil {
			added[l.Add.key()] = true
		} else if l.Remove != nil {
			removed[l.Remove.key()] = true
		}
	}
	for run, err := range s.allActions(ctx, slices.Concat(s.checkpoint, s.commits)) {
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(slices.Concat(run.adds, run.removes), func(f file) bool { return added[f.key()] }) {
			return true, nil
		}
	}
	if len(added) > 0 && s.metadata.oldestTombstone(s.Env.Clock()) < p.lines[0].Info.Timestamp {
		return false, nil
	}
	for f, err := range s.files(ctx, everyFile) {
		if err != nil || removed[f.key()] {
			return false, err
		}
	}
	return false, errors.New("the log was cleaned past it")
}

// withdraw takes back a commit that follows the wrong version or none, and returns why. Where other
// commits may come to follow it, an empty one takes its place, so that their log has no gap.
func (c storeCommitter) withdraw(ctx context.Context, p *proposal, why error) error {
	c.Env.Forget(c.stateKey())
	location := storage.Join(c.dir, commitName(p.version()))
	ours, err := encodeLines(p.lines)
	if err != nil {
		return errUnknown(err)
	}
	found, _, err := c.Store.ReadAll(ctx, location, int64(len(ours)))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errs.Limit) || err == nil && !slices.Equal(found, ours) {
		return why
	}
	if err == nil {
		if _, err = c.statCommit(ctx, p.previous.version); err == nil {
			info := *p.lines[0].Info
			info.Operation, info.OperationMetrics = "WITHDRAWN", nil
			empty, _ := encodeLines([]line{{Info: &info}}) // it was encoded a moment ago
			err = c.replace(ctx, location, empty)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = c.Store.Remove(ctx, location)
		}
	}
	if err != nil {
		return errUnknown(err)
	}
	return why
}

// put writes the version after previous, if that is free.
func (l *log) put(ctx context.Context, previous *state, lines []line) error {
	data, err := encodeLines(lines)
	if err != nil {
		return err
	}
	name := commitName(previous.version + 1)
	unlock, err := l.lockAgainstTrino(ctx, previous, name)
	if err != nil {
		return err
	}
	defer unlock()
	return write.Publish(ctx, l.Store, storage.Join(l.dir, name), data)
}
