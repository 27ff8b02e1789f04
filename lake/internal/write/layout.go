// Package write is what the table formats share in writing: it sorts rows into partitions and
// files, gathers their statistics, rewrites files for DELETE and UPDATE, and retries commits.
package write

import (
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A Layout says how a table's rows become files.
type Layout struct {
	Env     *env.Env
	Store   storage.FS
	Columns []page.Field // all of the table's, as the rows have them
	Keys    []Key
	// OmitKeys leaves the keys' columns out of the files, as Delta and Hive do.
	OmitKeys    bool
	Format      table.Format
	Dialect     table.Type
	Compression string
	// Path returns a location that no other file has. It is safe for concurrent use.
	Path func(partition []page.Value) (string, error)
	// ChangePath, if set, is Path for files that record the changed rows, with ChangeColumn last.
	ChangePath func(partition []page.Value) (string, error)
	// Check, if set, refuses rows that the format cannot store.
	Check func(*page.Page) error
	// FileSize is the size at which a file is finished, or 0 for 256 MB.
	FileSize int64
	// Settled, if set, picks files that OPTIMIZE treats as large whatever their size.
	Settled func(table.Split) bool
	// MergeOnRead, if set, says whether a Delete, Update or Merge masks rows and leaves their files as they are.
	MergeOnRead func(table.Operation) bool
	// Lineage, if the table keeps it, is table.RowIDColumn and then the hidden column of the version that
	// last changed the row. A file with updated or copied rows stores both, under their ID and
	// Physical[0]. The version of an updated row is NULL.
	Lineage []page.Field
	// Table names the table, and branch, for the queue of its writers. If it is empty there is none.
	Table string
	// Shape, if set, is the same for those Targets of a Table that can commit each other's appended files.
	Shape string
	Fence Fence // held around a commit's attempts
}

// A Key is one field of a table's partitioning.
type Key struct {
	Source []int // a column, then fields of ROWs
	// Transform, if set, maps a value that is not NULL to one of Type.
	Transform func(page.Value) page.Value
	Type      *page.Type
}

// ChangeColumn says what happened to a row of a change file.
const ChangeColumn = "_change_type"

// The values of ChangeColumn.
const (
	Inserted     = "insert"
	Deleted      = "delete"
	BeforeUpdate = "update_preimage"
	AfterUpdate  = "update_postimage"
)

// A File has been written whole.
type File struct {
	storage.Info // Path, Size, and ModTime by the Env's clock
	Rows         int64
	Partition    []page.Value  // one for each Key
	Columns      []ColumnStats // of the table's columns that the file holds
	HasLineage   bool          // it also holds those of Layout.Lineage

	origin origin
}

// ColumnStats describe, in one file, a column or a field reached through ROWs alone. A ROW itself has none.
type ColumnStats struct {
	Path        []page.Field // outermost first
	Nulls, NaNs int64        // a field of a NULL ROW is NULL
	Min, Max    page.Value   // exact, NaN aside; NULL if there is no such value, and for arrays and maps
}

// Field returns the field that c describes.
func (c *ColumnStats) Field() page.Field { return c.Path[len(c.Path)-1] }

// stored returns the positions of the columns that files hold.
func (l *Layout) stored() (positions []int) {
	for i := range l.Columns {
		if !l.OmitKeys || !slices.ContainsFunc(l.Keys, func(k Key) bool { return k.Source[0] == i }) {
			positions = append(positions, i)
		}
	}
	return positions
}

// withLineage returns the layout of files whose rows were in the table before.
func (l Layout) withLineage() Layout {
	l.Columns = slices.Concat(l.Columns, l.Lineage)
	return l
}

// forChanges returns the layout of change files.
func (l Layout) forChanges() Layout {
	l.Columns = append(slices.Clip(l.Columns), page.Field{Name: ChangeColumn, Type: page.Of(page.Varchar)})
	l.Path, l.Lineage = l.ChangePath, nil
	return l
}
