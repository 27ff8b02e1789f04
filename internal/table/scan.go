package table

import (
	"context"
	"iter"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
)

// ScanRequest asks readers.Scan for the rows that pass Constraint.Filters.
type ScanRequest struct {
	Env *env.Env
	// Columns are the blocks of each page, as the snapshot gives them but for Unread marks.
	// A filter that uses one of them should pass the same *page.Type, or it is decoded twice.
	Columns []page.Field
	// Constraint.Domain prunes by the columns that are in Columns or in a filter.
	Constraint Constraint
}

// A Scanner reads splits. It is safe for concurrent use.
type Scanner interface {
	// Read returns the rows of splits, in order. It is for metadata and upkeep, so it counts
	// requests and bytes, but no files, row groups or rows.
	Read(splits iter.Seq2[Split, error]) page.Source
	// Open loads a split's footer and deletes, and returns the parts, such as row groups, that
	// survive pruning. It mostly waits for the store, so run several ahead of the readers.
	Open(context.Context, Split) ([]Part, error)
	// NewReader returns a reader for one goroutine, which reuses its buffers from part to part.
	NewReader() PartReader
	// Narrow lets the scan also skip what lies outside d, from the next part on. Rows outside may still come.
	Narrow(d domain.Domain)
	// Close releases the parts that were opened and never read. Close the readers first.
	Close()
}

// A Part can be read on its own, once.
type Part interface {
	// Rows is an upper bound on the part's rows, or -1 if that is unknown.
	Rows() int64
}

// A PartReader is a Source of one part at a time: Next returns io.EOF at the end of each.
type PartReader interface {
	// Start drops the current part and turns to another. ctx must last until that is read.
	Start(context.Context, Part) error
	page.Source
}

// DescribeRequest asks readers.Describe what a file says of itself.
type DescribeRequest struct {
	Env      *env.Env
	File     File // if Format is empty, the file's first bytes decide among Parquet, ORC and Avro
	Estimate bool // the Description should have Stats
}

// A Description comes from a file's footer or header.
type Description struct {
	Format   Format
	Columns  []page.Field
	Rows     Known[int64]
	Metadata map[string]string
	Writer   string   // the program, if a Parquet file names it
	Stats    Stats    // rough, and only from Parquet
	Evidence Evidence // of a Loose file
}

// CreateRequest asks readers.Create for a new file.
type CreateRequest struct {
	Env  *env.Env
	File File // Store, Path and Format
	// Columns are written under Physical[0] if there is one, else under Name, and with their ID if HasID.
	// NotNull makes a field required.
	Columns []page.Field
	// Dialect picks the encodings that a table format's other readers expect.
	Dialect     Type
	Compression string // snappy, zstd, gzip or none; empty for the format's usual one
	Metadata    map[string]string
	Export      Export // for CSV
}

// A FileWriter writes one file.
type FileWriter interface {
	// Write takes blocks of any shape, and keeps none of them.
	Write(*page.Page) error
	// Size estimates the file's bytes so far.
	Size() int64
	// Buffered returns the bytes held in memory.
	Buffered() int64
	// Close publishes the file and returns its size.
	Close() (int64, error)
	// Abort drops the file. After Close it does nothing.
	Abort()
}
