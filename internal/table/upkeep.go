package table

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/page"
)

// A Selection says which files Writer.Rewrite takes: in each partition, the small ones and those with deletes.
type Selection struct {
	// Partitions is over columns that have one value in a whole file. It picks files, and drops no row.
	Partitions Constraint
	// Below is the size from which a file is no longer small, or 0 for the usual one.
	Below int64
	// All takes every file, whatever its size.
	All bool
	// Arrange, if set, returns the given columns of all of a snapshot's rows, in the order to store
	// them. The snapshot holds the files that are taken from one partition.
	Arrange func(ctx context.Context, files Snapshot, columns []page.Field) (page.Source, error)
}

// Rewritten says what a Rewrite did.
type Rewritten struct{ FilesRemoved, FilesAdded, BytesRemoved, BytesAdded, Rows int64 }

// A Vacuum expires old versions, and removes the table's files that no other version needs.
type Vacuum struct {
	Retain Known[time.Duration] // unknown for the table's own retention
	DryRun bool
}

// Vacuumed says what a Vacuum did, or in a dry run would do.
type Vacuumed struct{ VersionsExpired, FilesRemoved, BytesRemoved int64 }

// A SortKey is one column of a table's declared order.
type SortKey struct {
	Column                 string
	Descending, NullsFirst bool
}
