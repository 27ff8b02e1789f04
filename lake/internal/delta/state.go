package delta

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/timetravel"
)

// A state is one version of a table, but for its list of files, which each query replays from the
// segment. It never changes.
type state struct {
	segment
	protocol *protocol
	metadata *metadata
	schema   *schema
	listedAt int64 // the version when the log was last listed
}

const (
	// relistAfter is how many new commits are followed before looking for a later checkpoint.
	relistAfter = 100
	probeWidth  = 8
	// keepFirst is how many bytes of commits are parsed whole, for the replay that follows, while
	// searching them for the table's definition. The others are only skimmed.
	keepFirst = 16 << 20
)

func (l *log) stateKey() string { return "delta.state " + l.Dir }

func (l *log) stateAt(ctx context.Context, point timetravel.Point) (*state, error) {
	switch point.Kind {
	case timetravel.Latest:
		return l.latest(ctx)
	case timetravel.Ref:
		return nil, errs.New(errs.VersionNotFound, "version %q does not exist: Delta has numbered versions, and no branches or tags", point.Ref)
	}
	return l.load(ctx, point)
}

func (l *log) latest(ctx context.Context) (st *state, err error) {
	known, ok := env.Peek[*state](ctx, l.Env, l.stateKey())
	if ok {
		if st, err = l.refresh(ctx, known); st == known || err != nil {
			return st, err
		}
	}
	if st == nil {
		if st, err = l.load(ctx, timetravel.Point{}); err != nil {
			return nil, err
		}
	}
	const logFileBytes = 512
	env.Put(l.Env, l.stateKey(), st, int64(logFileBytes*(len(st.commits)+len(st.checkpoint))+4*len(st.metadata.SchemaString)))
	return st, nil
}

// refresh returns known with any commits made since, without listing the log. It returns nil if
// known is of no more use: the log was cleaned, the table was made anew, or much has happened.
func (l *log) refresh(ctx context.Context, known *state) (*state, error) {
	ends := []logFile{known.first(), known.last}
	paths := []string{ends[0].Path, ends[1].Path, storage.Join(l.dir, commitName(known.version+1))}
	found, err := l.statUntilMissing(ctx, paths)
	if err != nil || len(found) < 2 || found[0].key != ends[0].key || found[1].key != ends[1].key {
		return nil, err
	}
	if len(found) == 2 {
		return known, nil
	}
	paths = paths[:0]
	for version := known.version + 2; version <= known.listedAt+relistAfter; version++ {
		paths = append(paths, storage.Join(l.dir, commitName(version)))
	}
	more, err := l.statUntilMissing(ctx, paths)
	if err != nil || len(more) == len(paths) {
		return nil, err
	}
	fresh := slices.Concat(found[2:], more)
	h, err := l.definition(ctx, fresh)
	if err != nil {
		return nil, err
	}
	st := *known
	st.commits, st.last = slices.Concat(known.commits, fresh), fresh[len(fresh)-1]
	if st.version = st.last.version; h.protocol == nil && h.metadata == nil {
		return &st, nil
	}
	h.fill(header{protocol: known.protocol, metadata: known.metadata})
	return st.defined(h)
}

func (l *log) statUntilMissing(ctx context.Context, paths []string) (found []logFile, err error) {
	width := 1
	if storage.IsRemote(l.Dir) {
		width = probeWidth
	}
	for info, err := range env.Ahead(ctx, width, slices.Values(paths), l.Store.Stat) {
		if errors.Is(err, fs.ErrNotExist) {
			break
		}
		if err != nil {
			return nil, err
		}
		found = append(found, newLogFile(info))
	}
	return found, nil
}

// load lists the log from its last checkpoint, and all of it if that will not do.
func (l *log) load(ctx context.Context, point timetravel.Point) (*state, error) {
	if from := l.pointer(ctx); from > 0 && (point.Kind == timetravel.Latest || point.Kind == timetravel.Version && point.Version >= from) {
		ls, err := l.list(ctx, from)
		if err != nil {
			return nil, err
		}
		version := ls.newest()
		if point.Kind == timetravel.Version {
			version = point.Version
		}
		if version <= ls.newest() && ls.checkpointFor(version) >= 0 {
			if st, err := l.stateOf(ctx, ls, version); !errors.Is(err, errs.Corrupt) && !errors.Is(err, errs.FileRemoved) {
				return st, err
			}
		}
	}
	ls, err := l.list(ctx, 0)
	if err != nil {
		return nil, err
	}
	version, err := l.resolve(ctx, ls, point)
	if err != nil {
		return nil, err
	}
	return l.stateDespiteDamage(ctx, ls, version)
}

// stateDespiteDamage passes over checkpoints that cannot be read, as an interrupted writer leaves them.
func (l *log) stateDespiteDamage(ctx context.Context, ls *listing, version int64) (*state, error) {
	st, err := l.stateOf(ctx, ls, version)
	if i := ls.checkpointFor(version); i >= 0 && errors.Is(err, errs.Corrupt) {
		if _, broken := l.checkpointHeader(ctx, ls.checkpoints[i]); broken != nil {
			ls.checkpoints = ls.checkpoints[:i]
			if st, otherErr := l.stateDespiteDamage(ctx, ls, version); otherErr == nil {
				return st, nil
			}
		}
	}
	return st, err
}

func (l *log) stateOf(ctx context.Context, ls *listing, version int64) (*state, error) {
	seg, err := l.segmentOf(ctx, ls, version)
	if err != nil {
		return nil, err
	}
	var recent, base header
	group, ctx := env.NewGroup(ctx)
	group.Go(func() (err error) {
		recent, err = l.definition(ctx, seg.commits)
		return err
	})
	group.Go(func() (err error) {
		base, err = l.checkpointHeader(ctx, seg.checkpoint)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	recent.fill(base)
	return (&state{segment: seg, listedAt: version}).defined(recent)
}

// definition returns the last protocol and metadata that commits have.
func (l *log) definition(ctx context.Context, commits []logFile) (found header, err error) {
	keepFrom := len(commits)
	for size := int64(0); keepFrom > 0 && size < min(keepFirst, l.cacheRoom()/4); size += commits[keepFrom].Size {
		keepFrom--
	}
	load := func(ctx context.Context, f logFile) (header, error) {
		if keepFrom == len(commits) || f.version < commits[keepFrom].version || !f.isSmall() {
			return l.skim(ctx, f)
		}
		c, err := l.readSmall(ctx, f)
		return c.header(), err
	}
	for h, err := range env.Ahead(ctx, l.width(), newestFirst(commits), load) {
		if found.fill(h); err != nil || found.definesTable() {
			return found, err
		}
	}
	return found, nil
}

// defined is the one gate of the protocol for readers. It completes st.
func (st *state) defined(h header) (*state, error) {
	if h.protocol == nil {
		return nil, errs.Corruptf("the log has no protocol action up to version %d", st.version)
	}
	if err := h.protocol.checkReadable(); err != nil {
		return nil, err
	}
	if h.metadata == nil {
		return nil, errs.Corruptf("the log has no metaData action up to version %d", st.version)
	}
	columns, err := parseSchema(h.metadata, h.protocol)
	if err != nil {
		return nil, err
	}
	st.protocol, st.metadata, st.schema = h.protocol, h.metadata, columns
	return st, nil
}
