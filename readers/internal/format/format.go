// Package format is the contract between the shared scan and the file formats, and their way to
// read bytes. A format knows its own files; it knows nothing of tables, mappings or coercions.
//
// Each format's package has two functions, of the types Opener and Creator. The scan adds the
// file's path to their errors, and turns their panics into errors.
package format

import (
	"context"
	"io"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// An Opener reads a file's footer or header. The File must not keep the Input.
type Opener func(context.Context, *Input, Options) (File, error)

// Options are for the formats that do not describe themselves fully. Parquet and ORC must not
// depend on them, because their Files are cached.
type Options struct {
	Format     table.Format
	Columns    []page.Field      // a text file's schema
	Properties map[string]string // Hive's table and serde properties
	Positions  bool              // Batch.First must be right, even if that leaves just one Unit
}

// A File is immutable, and shared by goroutines and queries.
type File interface {
	// Schema gives the file's own names, ids and types. A column that cannot be read has the type
	// page.Unknown, and fails by name only when a Cursor is asked for it.
	Schema() []page.Field
	Metadata() map[string]string
	Units() []Unit
	// MayMatch returns false only if the footer proves that no row of the unit passes all predicates.
	MayMatch(unit int, predicates []Predicate) bool
	// NewCursor prepares to decode columns, which may be none, and may name one column twice.
	// No batch has more than mostRows rows.
	NewCursor(columns []Column, mostRows int) (Cursor, error)
	// Footprint estimates the bytes that the File holds, for the cache.
	Footprint() int64
}

// An Estimator is a File whose footer tells of its columns' values.
type Estimator interface {
	// Estimate is good enough to order joins by, and proves nothing.
	Estimate() table.Stats
}

// A Unit can be read on its own: a row group, a stripe, or a range of an Avro or text file's bytes.
type Unit struct {
	Offset, Length int64 // Offset decides which split owns the unit
	Rows           int64 // -1 if unknown
}

// A Column is a top-level column to decode.
type Column struct {
	Index int // in Schema
	// Type is the column's type in Schema, but that fields of ROWs, at any depth, may be marked Unread.
	// The decoded Block has this Type. Its Unread children are never looked at: they may be nil.
	// Every ROW that is read has a field that is read.
	Type *page.Type
	// Field, if set, leads through ROWs to the one field that is read, which is no ROW. A cursor may
	// return the Block of that field in place of the column's.
	Field []int
	// Lazy says that filters come first, so that the column may never be needed: see Range.Lazy.
	Lazy bool
}

// A Predicate gives the values that a wanted row may have in one leaf.
type Predicate struct {
	Path []int      // an index in Schema, then indexes of ROW fields
	Set  domain.Set // in the leaf's type in Schema; integers may lie outside that type's range
}

// A Cursor decodes one unit after another, for one goroutine, reusing its buffers.
type Cursor interface {
	// Seek turns to a unit, in any order. It may use predicates to pass over rows (page index, row
	// index) or all of them (dictionary, bloom filter): then it returns false. ctx lasts for the unit.
	// The scan closes the streams of the last unit before it calls Seek.
	Seek(ctx context.Context, in *Input, unit int, predicates []Predicate) (bool, error)
	// Next moves to the unit's next batch of consecutive rows, or returns io.EOF. It need not decode.
	Next() (Batch, error)
	// Decode returns the given rows of the batch, which ascend from 0 and are at least one, as a
	// dense Block that is valid until Next. It is called at most once for a column and a batch, in
	// any order of columns; for some batches it is not called at all.
	Decode(column int, rows []int32) (*page.Block, error)
	// Footprint estimates the bytes of the cursor's buffers, which count against memory_limit.
	Footprint() int64
	// Close gives up the buffers.
	Close()
}

// A Batch is some consecutive rows.
type Batch struct {
	First int64 // position in the file
	Len   int
}

// A Creator starts a file on w, from the request's Columns, Dialect, Compression and Metadata.
// Columns already have the names to write. It refuses by name a type that it cannot write.
type Creator func(w io.Writer, request table.CreateRequest) (Writer, error)

// A Writer encodes pages whose blocks have any shape.
type Writer interface {
	Write(*page.Page) error
	// Buffered returns the bytes that are held in memory, and not yet passed to w.
	Buffered() int64
	// Close writes the rest and the footer. It does not close w.
	Close() error
}
