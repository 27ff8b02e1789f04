package delta

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/lake/internal/write"
)

const stagedFolder = "_staged_commits"

// A catalogCommitter serves a catalog-managed table. A commit is staged, ratified by the catalog,
// and only then published in the log.
type catalogCommitter struct{ *log }

func (c catalogCommitter) ratified(ctx context.Context) (Tail, error) {
	tail, err := c.Ratifier.Ratified(ctx)
	tail.Commits = slices.SortedFunc(slices.Values(tail.Commits), func(a, b StagedCommit) int { return cmp.Compare(a.Version, b.Version) })
	return tail, err
}

func (c catalogCommitter) stagedPath(staged StagedCommit) string {
	return storage.Join(c.dir, stagedFolder, path.Base(staged.Name))
}

// tail asks the catalog first: whatever it has forgotten by then is in the listing.
func (c catalogCommitter) tail(ctx context.Context, from int64) (*listing, error) {
	tail, err := c.ratified(ctx)
	if err != nil {
		return nil, err
	}
	ls, err := c.list(ctx, from)
	if err != nil {
		return nil, err
	}
	lastPublished := tail.Latest
	if len(tail.Commits) > 0 {
		lastPublished = min(lastPublished, tail.Commits[0].Version-1)
	}
	isLater := func(f logFile) bool { return f.last > lastPublished }
	ls.commits, ls.compacted = slices.DeleteFunc(ls.commits, isLater), slices.DeleteFunc(ls.compacted, isLater)
	ls.checkpoints = ls.checkpoints[:ls.checkpointFor(tail.Latest)+1]
	for _, staged := range tail.Commits {
		if staged.Version >= from && staged.Version <= tail.Latest {
			info := storage.Info{Path: c.stagedPath(staged), Size: staged.Size}
			ls.commits = append(ls.commits, logFile{info, logName{kind: commitFile, version: staged.Version, last: staged.Version}, info.Key()})
		}
	}
	if from <= tail.Latest && ls.newest() < tail.Latest {
		return nil, errs.Corruptf("the catalog has ratified version %d, but neither it nor the log has that commit", tail.Latest)
	}
	return ls, nil
}

func (catalogCommitter) advance(context.Context, *state) (*state, error) { return nil, nil }

func (c catalogCommitter) commit(ctx context.Context, p *proposal) error {
	data, err := encodeLines(p.lines)
	if err != nil {
		return err
	}
	if p.version() == 0 { // the catalog accepts it by registering the table
		return write.Publish(ctx, c.Store, storage.Join(c.dir, commitName(0)), data)
	}
	revision, err := p.revision()
	if err != nil {
		return err
	}
	if storage.Dir(p.previous.last.Path) != c.dir { // a catalog takes only so many unpublished commits
		if err := c.publish(ctx); err != nil {
			return err
		}
	}
	staged := StagedCommit{p.version(), versionPrefix(p.version()) + "." + uuid.NewString() + ".json", int64(len(data)), p.time()}
	if err := storage.Put(ctx, c.Store, c.stagedPath(staged), data); err != nil {
		return err
	}
	err = c.Ratifier.Ratify(ctx, staged, revision)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), settleFor)
	defer cancel()
	if err != nil {
		err = c.settle(ctx, staged, data, err)
	}
	switch {
	case err == nil:
		c.warn(ctx, "it is not yet published in the log", c.publish(ctx))
	case !errors.Is(err, errs.CommitUnknown):
		_ = c.Store.Remove(ctx, c.stagedPath(staged)) // one that stays costs only space
	}
	return err
}

// settle looks for a commit that the catalog seemed to refuse: the refusal may be a proxy's, or the
// answer to a repeat of our own request.
func (c catalogCommitter) settle(ctx context.Context, staged StagedCommit, data []byte, refusal error) error {
	tail, err := c.ratified(ctx)
	if err != nil {
		return errUnknown(refusal)
	}
	if i := slices.IndexFunc(tail.Commits, func(s StagedCommit) bool { return s.Version == staged.Version }); i >= 0 {
		if path.Base(tail.Commits[i].Name) == staged.Name {
			return nil
		}
		return write.ErrRaced
	}
	if tail.Latest < staged.Version {
		if slices.ContainsFunc([]error{errs.Conflict, errs.Denied, errs.Invalid, errs.Limit, errs.Unsupported, errs.TableNotFound},
			func(kind error) bool { return errors.Is(refusal, kind) }) {
			return refusal
		}
		return errUnknown(refusal)
	}
	switch found, _, err := c.Store.ReadAll(ctx, storage.Join(c.dir, commitName(staged.Version)), staged.Size); {
	case err == nil && bytes.Equal(found, data):
		return nil
	case err == nil, errors.Is(err, errs.Limit):
		return write.ErrRaced
	}
	return errUnknown(refusal)
}

// publish copies the ratified commits into the log, in order.
func (c catalogCommitter) publish(ctx context.Context) error {
	tail, err := c.ratified(ctx)
	if err != nil || len(tail.Commits) == 0 {
		return err
	}
	for _, staged := range tail.Commits {
		data, _, err := c.Store.ReadAll(ctx, c.stagedPath(staged), staged.Size)
		if err != nil {
			return err
		}
		location := storage.Join(c.dir, commitName(staged.Version))
		if err = c.Store.PutIfAbsent(ctx, location, data); errors.Is(err, fs.ErrExist) {
			var found []byte
			if found, _, err = c.Store.ReadAll(ctx, location, staged.Size); err == nil && !bytes.Equal(found, data) {
				err = errs.Corruptf("%s is not the commit that the catalog ratified", location)
			}
		}
		if err != nil {
			return err
		}
	}
	return c.Ratifier.Published(ctx, tail.Commits[len(tail.Commits)-1].Version)
}
