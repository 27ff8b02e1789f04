package delta

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/feed"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

const (
	versionColumn = "_commit_version"
	timeColumn    = "_commit_timestamp"
)

var feedColumns = []page.Field{field(write.ChangeColumn, textType), field(versionColumn, longType), field(timeColumn, instantType)}

// A changeFeed is the rows that some commits changed, in the columns of the last.
type changeFeed struct {
	table.Basic
	table   *snapshot
	commits []logFile
}

func (s *snapshot) Changes(ctx context.Context, since timetravel.Point) (table.Snapshot, error) {
	after := int64(-1)
	if since.Kind == timetravel.Version {
		after = since.Version
	} else if since.Kind != timetravel.Latest {
		return nil, s.named(errs.Unsupportedf("a branch or tag of a Delta table, such as %q,", since.Ref))
	}
	if after < -1 || after > s.version {
		return nil, s.named(errs.New(errs.VersionNotFound, "since_version %d does not exist, or is after version %d, where the changes end", after, s.version))
	}
	if err := checkFeedNames(s.schema.fields); err != nil {
		return nil, s.named(err)
	}
	commits, err := s.commitsAfter(ctx, after)
	if err != nil {
		return nil, s.named(err)
	}
	return &changeFeed{table.Basic{Def: table.Definition{Columns: slices.Concat(s.schema.fields, feedColumns)}}, s, commits}, nil
}

func checkFeedNames(columns []page.Field) error {
	for _, f := range feedColumns {
		if page.Find(columns, f.Name) >= 0 {
			return errs.Unsupportedf("a change feed of a table that has its own column %q", f.Name)
		}
	}
	return nil
}

// commitsAfter returns each commit after a version, up to the snapshot's.
func (s *snapshot) commitsAfter(ctx context.Context, after int64) (commits []logFile, err error) {
	ls := &listing{commits: slices.DeleteFunc(slices.Clone(since(s.commits, after+1)), func(f logFile) bool { return f.kind != commitFile })}
	if int64(len(ls.commits)) < s.version-after {
		if ls, err = s.committer.tail(ctx, after+1); err != nil {
			return nil, err
		}
	}
	for version := s.version; version > after; version-- {
		f, err := s.commit(ctx, ls, version)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errs.New(errs.VersionNotFound, "the log no longer has version %d: it has the changes since version %d, up to %d", version, version, s.version)
		}
		if err != nil {
			return nil, err
		}
		commits = append(commits, f)
	}
	slices.Reverse(commits)
	return commits, nil
}

func (*changeFeed) Hidden() []page.Field { return table.FileColumns() }

func (fd *changeFeed) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		versions, limited := wanted.Domain.Set(domain.Path(versionColumn))
		commits := slices.DeleteFunc(slices.Clone(fd.commits), func(f logFile) bool { return limited && !versions.Contains(page.IntValue(f.version)) })
		for f, err := range fd.table.open(ctx, slices.Values(commits)) {
			var splits []table.Split
			if err == nil {
				splits, err = fd.splitsOf(ctx, f)
			}
			if err != nil {
				yield(table.Split{}, fd.table.named(err))
				return
			}
			for _, split := range splits {
				if !yield(split, nil) {
					return
				}
			}
		}
	}
}

// A change is some rows of a file, and what a commit did to them.
type change struct {
	file
	kind string // empty if the file's own column says
	// If partial, the rows are those that file.vector deletes and other does not.
	partial bool
	other   *vector
}

// splitsOf gives the rows that went before those that came, so that they can be applied in order.
func (fd *changeFeed) splitsOf(ctx context.Context, f opened) (splits []table.Split, err error) {
	var all actions
	for run, err := range fd.table.runs(ctx, f) {
		if err != nil {
			return nil, err
		}
		all.fill(run.header)
		all.adds, all.removes, all.changes = append(all.adds, run.adds...), append(all.removes, run.removes...), append(all.changes, run.changes...)
	}
	if len(all.changes) == 0 {
		if err := fd.completeRemoves(ctx, all.removes, f.version); err != nil {
			return nil, err
		}
	}
	commit := map[string]page.Value{versionColumn: page.IntValue(f.version), timeColumn: page.StampValue(page.StampOf(commitTime(f.logFile, all.info)))}
	var gone, come []table.Split
	for _, c := range changesOf(&all) {
		split, err := fd.splitOf(c, maps.Clone(commit))
		if err != nil {
			return nil, err
		}
		switch c.kind {
		case write.Deleted:
			gone = append(gone, split)
		case write.Inserted:
			come = append(come, split)
		default:
			gone, come = append(gone, withImages(split, true)), append(come, withImages(split, false))
		}
	}
	if len(all.changes) == 0 && len(gone) > 0 && len(come) > 0 && !fd.hadFeed(ctx, f.version) {
		err = feed.Net(ctx, fd.table.Env, fd.table.schema.fields, gone, come)
	}
	return append(gone, come...), err
}

// hadFeed reports whether a version's writer had to record its changes, and so copied no row unrecorded.
// To say no is always safe.
func (fd *changeFeed) hadFeed(ctx context.Context, version int64) bool {
	if !fd.table.metadata.enabled(keyChangeFeed) {
		return false
	}
	st, err := fd.table.load(ctx, timetravel.Point{Kind: timetravel.Version, Version: version})
	return err == nil && st.metadata.enabled(keyChangeFeed)
}

// withImages narrows a change file to the rows as they were before the commit, or to those after it.
func withImages(split table.Split, before bool) table.Split {
	keep := func(p *page.Page, rows []int32) ([]int32, error) {
		return slices.DeleteFunc(rows, func(row int32) bool {
			kinds, i := p.Blocks[0].At(int(row))
			return before != (!kinds.IsNull(i) && (kinds.Text(i) == write.Deleted || kinds.Text(i) == write.BeforeUpdate))
		}), nil
	}
	split.Deletes = func(context.Context) (table.Deletes, error) {
		return table.Deletes{Filters: []table.Filter{{Columns: feedColumns[:1], New: func(context.Context) table.Keep { return keep }}}}, nil
	}
	return split
}

// changesOf returns a commit's change files or, if it has none, what its adds and removes amount to.
func changesOf(commit *actions) (changes []change) {
	for _, f := range commit.changes {
		changes = append(changes, change{file: f})
	}
	if changes != nil {
		return changes
	}
	added := map[string]file{}
	for _, f := range commit.adds {
		if f.dataChange {
			added[decodedPath(f.path)] = f
		}
	}
	for _, old := range commit.removes {
		fresh, stays := added[decodedPath(old.path)]
		switch {
		case !old.dataChange:
		case !stays:
			changes = append(changes, change{file: old, kind: write.Deleted})
		default: // only its deletion vector differs
			delete(added, decodedPath(old.path))
			restored := fresh
			restored.vector = old.vector
			changes = append(changes, change{fresh, write.Deleted, true, old.vector}, change{restored, write.Inserted, true, fresh.vector})
		}
	}
	for _, f := range commit.adds {
		if _, isNew := added[decodedPath(f.path)]; isNew {
			changes = append(changes, change{file: f, kind: write.Inserted})
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return c.partial && c.vector == nil })
}

// completeRemoves finds in the previous version the partitions of removes that do not give them.
func (fd *changeFeed) completeRemoves(ctx context.Context, removes []file, version int64) error {
	bare := map[fileKey]*file{}
	for i, f := range removes {
		if f.dataChange && (f.partition == "" || f.partition == "{}") {
			bare[f.key()] = &removes[i]
		}
	}
	if len(bare) == 0 || len(fd.table.schema.partitions) == 0 {
		return nil
	}
	previous, err := fd.table.load(ctx, timetravel.Point{Kind: timetravel.Version, Version: version - 1})
	if err != nil {
		return err
	}
	for f, err := range fd.table.snapshot(previous).files(ctx, everyFile) {
		if err != nil {
			return err
		}
		if removed := bare[f.key()]; removed != nil {
			removed.partition = f.partition
		}
	}
	return nil
}

func (fd *changeFeed) splitOf(c change, constants map[string]page.Value) (table.Split, error) {
	s := fd.table
	split := s.split(&c.file, constants)
	texts, err := partitionTexts(c.partition)
	for _, column := range s.schema.fields { // the table may have been partitioned otherwise at the time
		if text, ok := findText(texts, column); ok && err == nil {
			constants[column.Name], err = parsePartitionValue(text, column)
		}
	}
	if c.kind == "" {
		split.Mapping = table.ByName // the kind's column has no field id
	} else {
		constants[write.ChangeColumn] = page.TextValue(c.kind)
	}
	if c.partial {
		split.Deletes = func(ctx context.Context) (table.Deletes, error) {
			these, err := s.positions(ctx, c.vector)
			those, otherErr := s.positions(ctx, c.other)
			if err := errors.Join(err, otherErr); err != nil {
				return table.Deletes{}, err
			}
			return mask(roaring64.AndNot(these, those), true), nil
		}
	}
	return split, err
}
