package write

import (
	"context"
	"maps"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A Target is a format's part in one commit.
type Target interface {
	// Snapshot returns the version that the commit began from, as altered since.
	Snapshot() table.Snapshot
	// Layout is for the columns of Snapshot.
	Layout() Layout
	// Split says how to read back a file that is not committed yet.
	Split(File) table.Split
	// Alter returns the altered Target, and leaves this one as it was for a savepoint. The files of a
	// table that is replaced are in Changes.Removed by then.
	Alter(context.Context, table.Alteration) (Target, error)
	// CheckChange says why rows cannot be deleted or updated, if they cannot.
	CheckChange() error
	// Commit makes one attempt, even if the changes are empty. After ErrRaced it is called again, and
	// should first look at what the winners did. Unless it succeeds or gives errs.CommitUnknown,
	// the new files are removed.
	Commit(context.Context, *Changes) error
}

// ErrRepeated is what Target.Commit gives if the newest version has reached Changes.Sequence. It goes
// before any conflict.
var ErrRepeated = errs.New(errs.Conflict, "the table has this sequence number already")

// Changes are what a commit does. Three things in them are checked apart:
//   - It conflicts with any commit that removed a file of Removed or Masked, or deleted rows from one.
//   - It conflicts with any commit that added or deleted rows in Reads. One that only moved rows did neither.
//   - Unless its Operation is table.Optimize, it changes data.
type Changes struct {
	// Operation is zero if no row changes, and table.Merge if statements of several kinds changed some.
	Operation table.Operation
	Counts    table.Counts
	Added     []File
	// Removed holds, by Split.File.Path, the files of Target.Snapshot that are deleted or rewritten.
	Removed map[string]table.Split
	// Masked holds likewise those that stay and lose rows. The Target writes their delete files.
	Masked map[string]Mask
	// Feed records every changed row, if the Layout has a ChangePath and a row was deleted or updated.
	Feed []File
	// Reads hold between them every row that the transaction read. A blind append has none.
	Reads       []domain.Domain
	Alterations []table.Alteration
	// Sequence, if it has an App, is committed even if nothing else changes.
	Sequence table.Sequence
	// Version is for a Commit that succeeds to set.
	Version table.Known[int64]

	created    *journal
	conditions []func(context.Context, table.Snapshot) error
}

// A Mask is the rows that a commit deletes from a file, beyond those that were deleted before.
type Mask struct {
	Split table.Split
	Rows  *roaring64.Bitmap // read-only
}

// IsEmpty reports whether no file is added, removed or masked.
func (c *Changes) IsEmpty() bool { return len(c.Added)+len(c.Removed)+len(c.Masked) == 0 }

// HasRead reports whether the commit rests on what the transaction saw of the table's rows.
func (c *Changes) HasRead() bool { return len(c.Reads)+len(c.conditions) > 0 }

// CheckConditions is for a Target that is about to commit on top of a newer version than it began from.
func (c *Changes) CheckConditions(ctx context.Context, newest table.Snapshot) error {
	for _, holds := range c.conditions {
		if err := holds(ctx, newest); err != nil {
			return err
		}
	}
	return nil
}

// Touches reports whether a file is removed or masked.
func (c *Changes) Touches(path string) bool {
	_, removed := c.Removed[path]
	return removed || c.Masked[path].Rows != nil
}

// Track notes a file that the Target is about to write, such as a delete file. It is removed if the
// commit certainly fails.
func (c *Changes) Track(store storage.FS, path string) { c.created.addWanted(store, path) }

func (c *Changes) record(operation table.Operation, counts table.Counts) {
	c.Counts = c.Counts.Plus(counts)
	switch {
	case counts.Total() == 0 && operation != table.Overwrite, c.Operation == table.Overwrite:
	case c.Operation == 0, c.Operation == operation, operation == table.Overwrite:
		c.Operation = operation
	default:
		c.Operation = table.Merge
	}
}

func (c Changes) clone() Changes {
	c.Added, c.Feed, c.Alterations = slices.Clone(c.Added), slices.Clone(c.Feed), slices.Clone(c.Alterations)
	c.Removed, c.Masked = maps.Clone(c.Removed), maps.Clone(c.Masked)
	return c
}
