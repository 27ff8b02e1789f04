package iceberg

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A tally adds up the metrics of some data files.
type tally struct {
	files, rows, bytes int64
	columns            []columnTally
}

// A columnTally is unknown in whatever one file leaves unsaid.
type columnTally struct {
	*column
	least, most page.Value
	unbounded   bool
	nulls, nans table.Known[int64]
}

func newTally(columns []*column) *tally {
	t := &tally{columns: make([]columnTally, len(columns))}
	for i, c := range columns {
		t.columns[i] = columnTally{column: c, nulls: table.Know[int64](0), nans: table.Know[int64](0)}
	}
	return t
}

func (t *tally) add(e entry) {
	t.files++
	t.rows += max(0, e.number(fileRowCount))
	t.bytes += e.number(fileSize)
	for i := range t.columns {
		t.columns[i].add(e)
	}
}

func (t *columnTally) add(e entry) {
	nulls, hasNulls := e.count(fileNullCounts, t.ID)
	nans, hasNaNs := e.count(fileNaNCounts, t.ID)
	lower, upper := e.bound(fileLowerBounds, t.ID, t.Type), e.bound(fileUpperBounds, t.ID, t.Type)
	for i, key := range e.spec.keys {
		if key.source == t.column && key.transform.name == identity {
			lower, upper, nulls, hasNulls = e.partitionValue(i), e.partitionValue(i), 0, true
			if lower.IsNull() {
				nulls = e.number(fileRowCount)
			}
		}
	}
	t.nulls = table.Known[int64]{Value: t.nulls.Value + nulls, OK: t.nulls.OK && hasNulls}
	t.nans = table.Known[int64]{Value: t.nans.Value + nans, OK: t.nans.OK && hasNaNs}
	if lower.IsNull() || upper.IsNull() || lower.IsNaN() || upper.IsNaN() {
		t.unbounded = t.unbounded || nulls+nans < e.number(fileRowCount)
		return
	}
	t.least, t.most = widened(t.least, t.most, lower, upper)
}

// widened returns a range, which starts out as two NULLs, stretched to take in another.
func widened(least, most, lower, upper page.Value) (page.Value, page.Value) {
	if least.IsNull() || lower.Compare(least) < 0 {
		least = detached(lower)
	}
	if most.IsNull() || upper.Compare(most) > 0 {
		most = detached(upper)
	}
	return least, most
}

func (t *columnTally) bounds() (least, most page.Value) {
	if t.unbounded {
		return least, most
	}
	return t.least, t.most
}

// detached returns v in memory of its own.
func detached(v page.Value) page.Value {
	if v.Storage() == page.StoreBytes {
		return page.TextValue(strings.Clone(v.Text()))
	}
	return v
}

// boundedColumns returns the top-level columns that have metrics.
func (s *schema) boundedColumns() (columns []*column) {
	for _, f := range s.fields {
		if c := s.columns[f.ID]; c.hasBounds() {
			columns = append(columns, c)
		}
	}
	return columns
}

// allDataFiles calls use for every data file.
func (s *snapshot) allDataFiles(ctx context.Context, level detail, use func(entry)) error {
	data, _, err := s.liveManifests(ctx, newPruner(s.columns, domain.Domain{}))
	if err != nil {
		return err
	}
	for e, err := range s.entries(ctx, data, level) {
		if err != nil {
			return err
		}
		use(e)
	}
	return nil
}

// Stats implements table.Snapshot. As in Trino, rows that delete files remove are still counted.
func (s *snapshot) Stats(ctx context.Context) (table.Stats, error) {
	if s.commit == nil {
		stats, _, err := s.gatherStats(ctx)
		return stats, err
	}
	key := fmt.Sprint("iceberg stats\x00", s.UUID, s.file.Path, "\x00", s.commit.ID, s.columns.id)
	return env.Cached(ctx, s.site.Env, key, s.gatherStats)
}

func (s *snapshot) gatherStats(ctx context.Context) (table.Stats, int64, error) {
	total := newTally(s.columns.boundedColumns())
	if err := s.allDataFiles(ctx, withBounds, total.add); err != nil {
		return table.Stats{}, 0, err
	}
	stats := table.Stats{Rows: table.Know(float64(total.rows)), Bytes: table.Know(float64(total.bytes)), Columns: map[string]table.ColumnStats{}}
	distinct := s.distinctCounts()
	for _, c := range total.columns {
		column := table.ColumnStats{Distinct: distinct[c.ID]}
		if c.Type.Storage() != page.StoreBytes { // the bounds of text are cut short
			column.Min, column.Max = c.bounds()
		}
		if c.nulls.OK && total.rows > 0 {
			column.NullFraction = table.Know(float64(c.nulls.Value) / float64(total.rows))
		}
		stats.Columns[c.Name] = column
	}
	const columnBytes = 320
	return stats, int64(columnBytes * len(stats.Columns)), nil
}

// distinctCounts come from the statistics file of the nearest snapshot that has one, by field id.
func (s *snapshot) distinctCounts() map[int]table.Known[float64] {
	counts := map[int]table.Known[float64]{}
	files := map[snapshotID]statisticsFile{}
	for _, file := range s.Statistics {
		files[file.SnapshotID] = file
	}
	for _, ancestor := range s.ancestry(s.commit) {
		for _, blob := range files[ancestor.ID].Blobs {
			n, err := strconv.ParseFloat(blob.Properties["ndv"], 64)
			if err == nil && blob.Type == "apache-datasketches-theta-v1" && len(blob.Fields) == 1 {
				counts[blob.Fields[0]] = table.Know(n)
			}
		}
		if len(counts) > 0 {
			break
		}
	}
	return counts
}
