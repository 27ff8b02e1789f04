package table

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// Loose says how to read a CSV or JSON file that no metastore describes. The zero Loose leaves
// everything to the file's own bytes.
type Loose struct {
	Encoding string
	DayFirst Known[bool] // of 01/02/2024

	// For CSV.
	Separator    Known[byte]
	Quote        Known[byte] // 0 for none
	DecimalComma Known[bool]
	Header       Known[bool]
	Skip         Known[int]  // rows above the header, empty ones too
	Totals       Known[bool] // a last row that starts with "Total" is left out
	Null         string      // another spelling of NULL
	PadRows      bool        // a short row ends in NULLs
	KeepEmpty    bool        // a row of nothing but separators is a row of NULLs

	// Columns, if any, stand in for those that the files suggest. They go by name or, in a CSV file
	// whose header lacks some, by position.
	Columns []page.Field
}

// Evidence is what every value of some CSV or JSON files has shown of their columns.
type Evidence interface {
	// Merge returns the evidence of both, and changes neither.
	Merge(Evidence) Evidence
	// Columns have types that hold each value exactly.
	Columns() []page.Field
	// Blank names the columns that are NULL in every row.
	Blank() []string
}

// Retyped returns an Inferred table whose text is read straight into other types, one for each of its columns.
func Retyped(s Snapshot, columns []page.Field) Snapshot {
	r := &retyped{s, *s.Definition()}
	r.definition.Columns = columns
	return r
}

type retyped struct {
	Snapshot
	definition Definition
}

func (r *retyped) Definition() *Definition { return &r.definition }

func (r *retyped) Splits(ctx context.Context, wanted Constraint) iter.Seq2[Split, error] {
	stored := slices.DeleteFunc(slices.Clone(r.definition.Columns), func(c page.Field) bool {
		return slices.Contains(r.definition.Partitioning, c.Name)
	})
	return func(yield func(Split, error) bool) {
		for split, err := range r.Snapshot.Splits(ctx, wanted) {
			if split.Columns = stored; !yield(split, err) {
				return
			}
		}
	}
}

// LooseName takes apart the name of a CSV or JSON file: its format, or none, and the ending that says
// how it is compressed.
func LooseName(name string) (format Format, extension, compression string) {
	name = strings.ToLower(name)
	switch extension = path.Ext(name); extension {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2", ".xz", ".lz4", ".snappy", ".br", ".deflate":
		compression, extension = extension, path.Ext(strings.TrimSuffix(name, extension))
	}
	switch extension {
	case ".csv", ".tsv":
		format = CSV
	case ".json", ".jsonl", ".ndjson":
		format = JSON
	}
	return format, extension, compression
}

// Files reaches files by their paths, which are relative to the catalog's folder.
type Files interface {
	// ReadFiles returns the table that the files which match a pattern make, in the given format.
	ReadFiles(ctx context.Context, pattern string, format Format, how Loose) (Snapshot, error)
	// CreateFile starts a file whose format follows from its name. It appears whole, or not at all.
	CreateFile(ctx context.Context, path string, columns []page.Field, how Export) (FileWriter, error)
}

// Export is the options of COPY.
type Export struct {
	Overwrite bool
	NoHeader  bool
	KeepEmpty bool // a row may be only separators
	Separator byte // 0 for the usual one
}

// ExportFormat returns the format in which COPY writes a file of that name, or none.
func ExportFormat(name string) Format {
	format, extension, compression := LooseName(name)
	if extension == ".parquet" && compression == "" {
		return Parquet
	}
	return format
}
