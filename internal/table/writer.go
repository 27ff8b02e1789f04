package table

import (
	"context"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
)

// A Writer gathers the changes of one commit to one table. It is for one goroutine, and keeps no
// context: each call has its own. After an error, only RollBack or Abort follows.
type Writer interface {
	// Snapshot returns the table with the changes so far. For a new table, its columns have the
	// types that will be stored, which may be wider than those asked for.
	Snapshot(context.Context) (Snapshot, error)
	// Start begins one statement's changes to rows, or says why the table cannot take them.
	Start(context.Context, Operation) (Edit, error)
	// DependOn records rows that the transaction read from this table. A concurrent commit that adds,
	// changes or removes such rows is a conflict.
	DependOn(domain.Domain)
	// Require has Commit ask holds about the newest version, if others have committed meanwhile. It can
	// look at rows where DependOn has only statistics. Its error is Commit's.
	Require(holds func(ctx context.Context, newest Snapshot) error)
	Alter(context.Context, Alteration) error
	// Rewrite moves rows to new files and changes none. It must be the commit's only change.
	Rewrite(context.Context, Selection) (Rewritten, error)
	// Mark stores s with the commit, which does nothing if the table has reached s already.
	Mark(s Sequence)
	// Savepoint returns a function that undoes every later change. It may be called many times.
	Savepoint() (rollBack func())
	// Commit publishes everything or nothing. It fails with errs.Conflict if it lost to another
	// writer, and with errs.CommitUnknown if it may have happened. With no changes it does nothing.
	Commit(context.Context) error
	// Outcome describes a Commit that succeeded.
	Outcome() Outcome
	// Abort removes the files that were written, unless they are or may be committed.
	Abort(context.Context)
}

// An Operation is what a statement, a commit or one row of an Edit does.
type Operation uint8

// The operations. The zero one changes no row.
const (
	Insert Operation = iota + 1
	Delete           // its pages need none of the table's columns
	Update
	Merge     // any mix of the three above
	Overwrite // removes every row, and then inserts
	Optimize  // the commit of a Rewrite
)

// The blocks of an Edit's pages under Delete, Update and Merge. Under Insert and Overwrite, a page
// has only the table's columns.
const (
	OperationBlock  = iota // TINYINT: Insert, Delete or Update
	PathBlock              // PathColumn, as a scan of the Writer's Snapshot gave it; unused for an Insert
	PositionBlock          // PositionColumn, likewise
	RowIDBlock             // RowIDColumn if the Snapshot has it, and else NULL
	FirstValueBlock        // the new row: all of the Snapshot's columns, in their order and types; unused for a Delete
)

// An Edit takes one statement's rows, in any order. The caller has checked NotNull at the top level.
type Edit interface {
	// NewSink returns a sink for one goroutine. It is safe for concurrent use.
	NewSink() RowSink
	// Finish follows the last Add, and makes the changes part of the Writer. Changing one row twice is
	// errs.Data. within holds every deleted or updated row: it only speeds up finding their files.
	Finish(ctx context.Context, within domain.Domain) (Counts, error)
	// Close releases the memory and the unfinished files.
	Close()
}

// A RowSink takes blocks of any shape, and keeps none of them. ctx must last until Finish returns.
type RowSink interface {
	Add(ctx context.Context, rows *page.Page) error
}

// Counts are numbers of rows.
type Counts struct{ Inserted, Deleted, Updated int64 }

// Total returns the rows affected.
func (c Counts) Total() int64 { return c.Inserted + c.Deleted + c.Updated }

// Plus returns the sum.
func (c Counts) Plus(d Counts) Counts {
	return Counts{c.Inserted + d.Inserted, c.Deleted + d.Deleted, c.Updated + d.Updated}
}

// A Sequence is an application's own number for a write, which makes a repeat harmless.
type Sequence struct {
	App    string // empty for none
	Number int64
}

// An Outcome is what a commit came to.
type Outcome struct {
	Version  Known[int64] // the Delta version or Iceberg snapshot id, if one was made
	Repeated bool         // the table had reached the Sequence, so nothing was done
}
