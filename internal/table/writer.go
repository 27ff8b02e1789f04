package table

import (
	"context"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
)

// A Writer gathers the changes of one commit to one table. It is for one goroutine, and keeps no
// context: each call has its own. After an error from anything but Snapshot, only Abort follows.
// The caller closes the sources that it passes.
type Writer interface {
	// Snapshot returns the table with the changes so far. For a new table, its columns have the
	// types that will be stored, which may be wider than those asked for.
	Snapshot(context.Context) (Snapshot, error)
	// Insert adds rows that have all of Snapshot's columns, in their order and types, and returns
	// their number. The caller has checked NotNull at the top level.
	Insert(ctx context.Context, rows page.Source) (int64, error)
	// Change deletes or replaces rows of Snapshot, and returns their number.
	Change(context.Context, Change) (int64, error)
	AddColumn(context.Context, page.Field) error
	// Commit publishes everything or nothing. It fails with errs.Conflict if it lost to another
	// writer, and with errs.CommitUnknown if it may have happened. With no changes it does nothing.
	Commit(context.Context) error
	// Abort removes the files that were written, unless they are or may be committed.
	Abort(context.Context)
}

// A Change is a DELETE or an UPDATE.
type Change struct {
	// Rows has PathColumn and PositionColumn, as a scan of the Writer's Snapshot gave them, then for
	// an update all the columns of the new row, as for Insert. The order is arbitrary; no row comes twice.
	Rows   page.Source
	Update bool
	// Read holds every row that the statement could have matched. A concurrent commit that added
	// such rows, or removed a changed file, is a conflict.
	Read domain.Domain
}
