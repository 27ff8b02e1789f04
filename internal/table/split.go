package table

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
)

// Format is a file format.
type Format string

// The file formats, as Trino spells them.
const (
	Parquet Format = "PARQUET"
	ORC     Format = "ORC"
	Avro    Format = "AVRO"
	Text    Format = "TEXTFILE"
	CSV     Format = "CSV"
	JSON    Format = "JSON"
)

// A File is a data or metadata file. Path is needed. If Size is 0, the scan asks the store for it.
type File struct {
	storage.Info
	Store      storage.FS
	Format     Format
	Properties map[string]string // Hive's table and serde properties, under Hive's names
	Loose      *Loose            // set for a CSV or JSON file that no metastore describes
}

// Mapping says how a table's fields, nested ones too, are found in a file. A field that is not
// found reads as its Default.
type Mapping uint8

// The mappings.
const (
	// ByName goes by Field.Physical if there is any, and else by Name, in any case. An ORC file whose
	// columns are all called _col0, _col1 and so on goes by position, if the split has Columns.
	ByName Mapping = iota
	// ByID goes by Field.ID. In a file that has no ids it goes by Physical, or else by Name.
	ByID
	// ByPosition takes a column's place in Split.Columns. Fields of a ROW go by the names there.
	ByPosition
	// ByIDAlone is ByID for an Iceberg table that has no name mapping. Engines disagree on a file without
	// ids, so a column must then have both its name and, counting from 1, the place that its ID says.
	ByIDAlone
)

// A Split is a file, or a part of one, with all that is needed to turn it into the table's rows.
type Split struct {
	File File
	// A split owns the row groups that start from Offset up to Offset+Length. Length 0 is the whole file.
	Offset, Length int64
	Mapping        Mapping
	// Columns are the file's, in order, as a metastore declares them for its partition but under the
	// table's names. ByPosition and the text formats need them.
	Columns []page.Field
	// Within names a top-level ROW of the file whose fields are the table's columns: "row" in Hive's
	// transactional files. The columns of Deletes.Filters are still found at the top, by name.
	Within string
	// Constants give columns, by exact name, one value in all rows: partition keys, "$bucket".
	// They go before the file, and before the scan's own hidden columns. The scan does not change them.
	Constants map[string]page.Value
	// Inherited gives BIGINT columns, by exact name, the value of the rows for which the file has none.
	Inherited map[string]Inheritance
	// Rows is the number of rows, deleted ones left out, if metadata gives it exactly.
	// A scan that needs nothing from the file then leaves it unopened.
	Rows Known[int64]
	// Deletes, if set, is called once the file has passed pruning.
	Deletes func(context.Context) (Deletes, error)
	// Computed, if set, yields rows with all of Columns, in place of File.
	Computed func(context.Context) (page.Source, error)
	// Record is set if the Constraint asked for it.
	Record Record
}

// An Inheritance is Base or, if ByPosition, Base plus the row's position in the file.
type Inheritance struct {
	Base       int64
	ByPosition bool
}

// A Record is a table format's own entry for a file, which it gets back when the file is changed.
type Record interface {
	// Partition is the same for exactly the files that lie in one partition.
	Partition() string
}

// SplitsOf yields the given splits.
func SplitsOf(splits ...Split) iter.Seq2[Split, error] {
	return func(yield func(Split, error) bool) {
		for _, split := range splits {
			if !yield(split, nil) {
				return
			}
		}
	}
}

// Deletes say which of a file's rows are gone.
type Deletes struct {
	// Mask, if set, keeps those of rows that are live, in place. Row r is at position first+r of the file.
	// It is safe for concurrent use.
	Mask func(first int64, rows []int32) []int32
	// Filters keep the live rows. Their columns need not be in the table any longer.
	Filters []Filter
	// Release, if set, is called once, when the scan is done with the file.
	Release func()
}

// Keep returns those of rows, which ascend, that pass. It may reuse their storage.
type Keep func(p *page.Page, rows []int32) ([]int32, error)

// A Filter is a deterministic condition on rows.
type Filter struct {
	Columns []page.Field               // the blocks of the pages that Keep is given
	New     func(context.Context) Keep // returns a Keep for the one goroutine whose context this is
	Safe    bool                       // it fails on no row, so it may run before the filters that it follows
}

// A Constraint is what a query wants of a table: the rows that pass all Filters. They all lie in Domain.
type Constraint struct {
	Domain  domain.Domain
	Filters []Filter
	Records bool // a writer asks: each file is one Split, with its Record
}
