package table

import (
	"context"
	"iter"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/timetravel"
)

// A Snapshot is one version of a table. It is immutable and safe for concurrent use.
type Snapshot interface {
	Definition() *Definition
	// Hidden returns the columns that * leaves out: FileColumns, and any of the format's own.
	Hidden() []page.Field
	// Splits streams the files that may hold matching rows. A split may outlive the loop.
	Splits(context.Context, Constraint) iter.Seq2[Split, error]
	// Count returns the number of rows if metadata gives it exactly.
	Count(context.Context) (Known[int64], error)
	// Stats may read all of the table's metadata, but no data. It serves SHOW STATS and join order.
	Stats(context.Context) (Stats, error)
	// Metadata returns a metadata table by its name without the "$", or errs.TableNotFound.
	Metadata(ctx context.Context, name string) (Snapshot, error)
	// Changes returns the rows of table_changes for the versions after since, up to this one.
	// The zero Point stands before the first version.
	Changes(ctx context.Context, since timetravel.Point) (Snapshot, error)
	// Analyze runs ANALYZE and returns the number of rows that it read.
	Analyze(context.Context, Analysis) (int64, error)
	// Begin starts a commit on top of this version, or says why the table cannot be written. On the
	// head of a branch, the commit goes to that branch.
	Begin(context.Context) (Writer, error)
	// Sequence returns the last number that an application stored with Writer.Mark.
	Sequence(ctx context.Context, app string) (Known[int64], error)
	// Vacuum runs VACUUM. It takes effect without a Writer.
	Vacuum(context.Context, Vacuum) (Vacuumed, error)
}

// Known is a value that may be unknown, as the zero one is.
type Known[T any] struct {
	Value T
	OK    bool
}

// Know returns a known value.
func Know[T any](value T) Known[T] { return Known[T]{value, true} }

// Stats are estimates.
type Stats struct {
	Rows    Known[float64]
	Bytes   Known[float64]         // of the data files: a guide to size when Rows is unknown
	Columns map[string]ColumnStats // by the column's exact name
}

// ColumnStats are one line of SHOW STATS.
type ColumnStats struct {
	Min, Max                         page.Value // in the column's type; NULL if unknown
	NullFraction, Distinct, DataSize Known[float64]
}

// Analysis is the WITH clause of ANALYZE.
type Analysis struct {
	FullRefresh   bool
	ModifiedAfter time.Time
	Columns       []string // nil for all
}

// The hidden columns that the scan itself supplies for every file.
const (
	PathColumn     = "$path"
	SizeColumn     = "$file_size"
	ModifiedColumn = "$file_modified_time"
	PositionColumn = "$row_position" // within the file, from 0, counting deleted rows
)

// StoredSuffix follows the name of a table's own column, for a scan, if a hidden one has that name too.
const StoredSuffix = " (stored)"

// RowIDColumn is a hidden BIGINT of the tables that keep a row's identity through updates and rewrites.
const RowIDColumn = "$row_id"

// FileColumns returns the hidden columns of every file.
func FileColumns() []page.Field {
	return []page.Field{
		{Name: PathColumn, Type: page.Of(page.Varchar)},
		{Name: SizeColumn, Type: page.Of(page.BigInt)},
		{Name: ModifiedColumn, Type: page.Sized(page.TimestampTZ, 3)},
		{Name: PositionColumn, Type: page.Of(page.BigInt)},
	}
}

// Basic is embedded to answer for the parts of Snapshot that a kind of table lacks.
type Basic struct{ Def Definition }

// Definition implements Snapshot.
func (b *Basic) Definition() *Definition { return &b.Def }

// Hidden implements Snapshot.
func (*Basic) Hidden() []page.Field { return nil }

// Count implements Snapshot.
func (*Basic) Count(context.Context) (Known[int64], error) { return Known[int64]{}, nil }

// Stats implements Snapshot.
func (*Basic) Stats(context.Context) (Stats, error) { return Stats{}, nil }

// Metadata implements Snapshot.
func (*Basic) Metadata(_ context.Context, name string) (Snapshot, error) {
	return nil, errs.New(errs.TableNotFound, "metadata table $%s does not exist", name)
}

// Changes implements Snapshot.
func (*Basic) Changes(context.Context, timetravel.Point) (Snapshot, error) {
	return nil, errs.Unsupportedf("table_changes on anything but a Delta or Iceberg table")
}

// Analyze implements Snapshot.
func (*Basic) Analyze(context.Context, Analysis) (int64, error) {
	return 0, errs.Unsupportedf("ANALYZE on anything but a Delta table")
}

// Begin implements Snapshot.
func (*Basic) Begin(context.Context) (Writer, error) {
	return nil, errs.New(errs.ReadOnly, "this kind of table is read-only")
}

// Sequence implements Snapshot.
func (*Basic) Sequence(context.Context, string) (Known[int64], error) {
	return Known[int64]{}, errs.Unsupportedf("a sequence number on anything but a Delta or Iceberg table")
}

// Vacuum implements Snapshot.
func (*Basic) Vacuum(context.Context, Vacuum) (Vacuumed, error) {
	return Vacuumed{}, errs.Unsupportedf("VACUUM on anything but a Delta or Iceberg table")
}

// Computed returns a snapshot whose rows come from code, as a metadata table's do.
// Each scan calls rows, whose pages have all the columns.
func Computed(columns []page.Field, rows func(context.Context) (page.Source, error)) Snapshot {
	return &computed{Basic{Definition{Columns: columns}}, rows}
}

// Inline is Computed for rows that are at hand.
func Inline(columns []page.Field, pages ...*page.Page) Snapshot {
	return Computed(columns, func(context.Context) (page.Source, error) { return page.SourceOf(pages...), nil })
}

type computed struct {
	Basic
	rows func(context.Context) (page.Source, error)
}

func (c *computed) Splits(context.Context, Constraint) iter.Seq2[Split, error] {
	return SplitsOf(Split{Columns: c.Def.Columns, Computed: c.rows})
}
