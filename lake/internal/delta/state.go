package delta

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/timetravel"
)

// A state is one version of a table, but for its list of files, which each query replays from the
// segment. It never changes.
type state struct {
	segment
	protocol   *protocol
	metadata   *metadata
	schema     *schema
	rules      table.Rules
	unwritable error     // what the columns or rules ask of writers and we do not do
	listedAt   int64     // the version when the log was last listed
	listedOn   time.Time // and when that was
	folder     time.Time // when the log's folder had last changed, if it is on a disk
}

const (
	// relistAfter is how many new commits are followed before looking for a later checkpoint.
	relistAfter = 100
	// relistEvery bounds how long a gap can hide later commits on an object store.
	relistEvery = time.Minute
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
	if known, ok := env.Peek[*state](ctx, l.Env, l.stateKey()); ok {
		if st, err = l.committer.advance(ctx, known); st == known || err != nil && !errors.Is(err, errs.FileRemoved) {
			return st, err
		}
	}
	if st == nil {
		changed := l.folderTime(ctx)
		if st, err = l.load(ctx, timetravel.Point{}); err != nil {
			return nil, err
		}
		st.folder = changed
	}
	const logFileBytes = 512
	env.Put(l.Env, l.stateKey(), st, int64(logFileBytes*(len(st.commits)+len(st.checkpoint))+8*len(st.metadata.SchemaString)))
	return st, nil
}

// folderTime returns when a file last came into a log on a disk, or left it.
func (l *log) folderTime(ctx context.Context) time.Time {
	if !storage.IsLocal(l.dir) {
		return time.Time{}
	}
	info, _ := l.Store.Stat(ctx, l.dir) // whatever is wrong, the listing that follows reports it
	return info.ModTime
}

// advance asks for a few files by name. It gives up on known if the log was cleaned, the table was
// made anew, a version is missing, or much has happened.
func (c storeCommitter) advance(ctx context.Context, known *state) (*state, error) {
	if time.Since(known.listedOn) > relistEvery {
		return nil, nil
	}
	changed := c.folderTime(ctx)
	ends := []logFile{known.first(), known.last}
	paths := []string{ends[0].Path, ends[1].Path}
	for version := known.version + 1; version <= max(known.listedAt+relistAfter, known.version+2); version++ {
		paths = append(paths, storage.Join(c.dir, commitName(version)))
	}
	const usual = 4 // so that a table without news costs one round trip
	found, gap, err := c.statUntilMissing(ctx, paths[:usual])
	if err != nil || gap || len(found) < 2 || found[0].key != ends[0].key || found[1].key != ends[1].key {
		return nil, err
	}
	if len(found) == 2 {
		if !changed.Equal(known.folder) {
			return nil, nil
		}
		return known, nil
	}
	more, gap, err := c.statUntilMissing(ctx, paths[len(found):])
	if found = append(found, more...); err != nil || gap || len(found) == len(paths) {
		return nil, err
	}
	fresh := found[2:]
	h, err := c.definition(ctx, fresh)
	if err != nil {
		return nil, err
	}
	st := *known
	st.commits, st.last, st.folder = slices.Concat(known.commits, fresh), fresh[len(fresh)-1], changed
	if st.version = st.last.version; h.protocol == nil && h.metadata == nil {
		return &st, nil
	}
	h.fill(header{protocol: known.protocol, metadata: known.metadata})
	return c.admit(&st, h)
}

// statUntilMissing also says whether the file after the first missing one exists.
func (l *log) statUntilMissing(ctx context.Context, paths []string) (found []logFile, gap bool, err error) {
	width := 1
	if storage.IsRemote(l.Dir) {
		width = probeWidth
	}
	stat := func(ctx context.Context, path string) (storage.Info, error) {
		info, err := l.Store.Stat(ctx, path)
		if errors.Is(err, fs.ErrNotExist) {
			return storage.Info{}, nil
		}
		return info, err
	}
	ended := false
	for info, err := range env.Ahead(ctx, width, slices.Values(paths), stat) {
		if err != nil || ended {
			return found, info.Path != "", err
		}
		if ended = info.Path == ""; !ended {
			found = append(found, newLogFile(info))
		}
	}
	return found, false, nil
}

// load lists the log, and again if it was cleaned or dropped under the listing.
func (l *log) load(ctx context.Context, point timetravel.Point) (st *state, err error) {
	for range 3 {
		if st, err = l.loadOnce(ctx, point); !errors.Is(err, errs.FileRemoved) && !errors.Is(err, errGap) {
			break
		}
	}
	return st, err
}

// loadOnce lists the log from its last checkpoint, and all of it if that will not do.
func (l *log) loadOnce(ctx context.Context, point timetravel.Point) (*state, error) {
	if from := l.pointer(ctx); from > 0 && (point.Kind == timetravel.Latest || point.Kind == timetravel.Version && point.Version >= from) {
		ls, err := l.committer.tail(ctx, from)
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
	ls, err := l.committer.tail(ctx, 0)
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
	return l.admit(&state{segment: seg, listedAt: version, listedOn: time.Now()}, recent)
}

// admit is defined for a version that was read from the log.
func (l *log) admit(st *state, h header) (*state, error) {
	if h.protocol != nil && h.protocol.isCatalogManaged() && l.Ratifier == nil {
		return nil, errs.Unsupportedf("reading a table with the Delta reader feature %q other than through its catalog", featureCatalogManaged)
	}
	return st.defined(h)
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
	if st.rules, st.unwritable = readRules(h.metadata, columns.tree); columns.hasVariant {
		st.unwritable = errs.Unsupportedf("writing to a table with a variant column (of the feature variantType)")
	}
	return st, nil
}
