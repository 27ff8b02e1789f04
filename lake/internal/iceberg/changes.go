package iceberg

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/bitmap"
	"github.com/lakesql/lakesql/lake/internal/feed"
	"github.com/lakesql/lakesql/lake/internal/write"
	"github.com/lakesql/lakesql/timetravel"
)

// The columns of table_changes are those that a Delta table has. Trino's for Iceberg are hidden.
var (
	changeColumns       = []page.Field{named(write.ChangeColumn, stringType), named("_commit_version", longType), named("_commit_timestamp", instantType)}
	hiddenChangeColumns = []page.Field{named("_change_version_id", longType), named("_change_timestamp", instantType), named("_change_ordinal", intType)}
)

// A changelog is the rows that some snapshots added and deleted, in the columns of the last.
type changelog struct {
	table.Basic
	last  *snapshot
	since *snapshotJSON // nil for the table's start
	line  []*snapshotJSON
}

// Changes implements table.Snapshot.
func (s *snapshot) Changes(_ context.Context, since timetravel.Point) (_ table.Snapshot, err error) {
	log := &changelog{Basic: table.Basic{Def: table.Definition{Columns: slices.Concat(s.columns.fields, changeColumns)}}, last: s}
	for _, f := range slices.Concat(changeColumns, hiddenChangeColumns) {
		if page.Find(s.columns.fields, f.Name) >= 0 {
			return nil, errs.Unsupportedf("table_changes on a table that has its own column %q", f.Name)
		}
	}
	if since.Kind != timetravel.Latest {
		if log.since, err = s.resolve(since); err != nil {
			return nil, err
		}
	}
	var ok bool
	switch log.line, ok = s.since(log.since, s.commit); {
	case ok:
		return log, nil
	case log.since == nil:
		return nil, errs.New(errs.VersionNotFound, "the table's first snapshots have expired: it has the changes since snapshot %d", log.line[0].ID)
	}
	return nil, errs.New(errs.VersionNotFound, "no line of snapshots leads on from %d to the one asked for: the table was restored or replaced since, or some have expired", log.since.ID)
}

func (log *changelog) Hidden() []page.Field {
	return slices.Concat(log.last.Hidden(), hiddenChangeColumns)
}

func (log *changelog) Splits(ctx context.Context, wanted table.Constraint) iter.Seq2[table.Split, error] {
	return func(yield func(table.Split, error) bool) {
		matcher, p := table.NewMatcher(wanted), newPruner(log.last.columns, wanted.Domain)
		parent, ordinal := log.since, int64(0)
		for _, commit := range log.line {
			before := parent
			if parent = commit; !commit.changesRows() {
				continue
			}
			constants := map[string]page.Value{}
			for i, v := range []page.Value{commit.ID.value(), instant(commit.Timestamp)} {
				constants[changeColumns[1+i].Name], constants[hiddenChangeColumns[i].Name] = v, v
			}
			constants[hiddenChangeColumns[2].Name] = page.IntValue(ordinal)
			if ordinal++; !matcher.MayMatch(constants) {
				continue
			}
			splits, err := log.last.snapshot(commit, log.last.columns).changedRows(ctx, before, p, constants)
			if err != nil {
				yield(table.Split{}, err)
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

// changedRows gives the rows that went before those that came, so that they can be applied in order.
func (s *snapshot) changedRows(ctx context.Context, parent *snapshotJSON, p *pruner, commit map[string]page.Value) ([]table.Split, error) {
	var gone, come []table.Split
	add := func(splits *[]table.Split, kind string, file *fileState) (*table.Split, error) {
		constants := cloned(s.constants(file.entry))
		maps.Copy(constants, commit)
		constants[write.ChangeColumn] = page.TextValue(kind)
		split, err := s.split(file.entry, constants, file.deletes)
		*splits = append(*splits, split)
		return &(*splits)[len(*splits)-1], err
	}
	err := s.differences(ctx, parent, p, func(d difference) error {
		if d.before != nil {
			split, err := add(&gone, write.Deleted, d.before)
			if err != nil || d.after == nil {
				return err
			}
			if !slices.ContainsFunc(d.after.deletes.equality, func(g *equalityGroup) bool { return g.newest > parent.SequenceNumber }) {
				split.Rows, split.Deletes = table.Known[int64]{}, d.newlyDeleted
				return nil
			}
		}
		_, err := add(&come, write.Inserted, d.after) // with equality deletes, what is left cancels out
		return err
	})
	if err == nil && len(gone) > 0 && len(come) > 0 {
		err = feed.Net(ctx, s.site.Env, s.columns.fields, gone, come)
	}
	return append(gone, come...), err
}

// newlyDeleted keeps only the rows of a file that were live before, and that position deletes have since removed.
func (d difference) newlyDeleted(ctx context.Context) (deletes table.Deletes, _ error) {
	positions, err := d.after.deletes.positions(ctx)
	if err != nil {
		return deletes, err
	}
	if d.before.deletes != nil {
		earlier, err := d.before.deletes.positions(ctx)
		if err != nil {
			return deletes, err
		}
		if deletes, err = d.before.deletes.load(ctx); err != nil {
			return deletes, err
		}
		positions = roaring64.AndNot(positions, earlier)
	}
	deletes.Mask = bitmap.Mask(positions, true)
	return deletes, nil
}
