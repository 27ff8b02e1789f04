package delta

import (
	"context"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// A tally sums up the statistics of some files.
type tally struct {
	files, bytes int64
	rows, live   table.Known[int64] // with and without the deleted rows
	columns      []recorded
}

func newTally(columns int) *tally {
	zero := table.Know[int64](0)
	return &tally{rows: zero, live: zero, columns: slices.Repeat([]recorded{{nulls: zero}}, columns)}
}

func sum(a, b table.Known[int64]) table.Known[int64] {
	return table.Known[int64]{Value: a.Value + b.Value, OK: a.OK && b.OK}
}

// add counts f, whose statistics stats has just read.
func (t *tally) add(f *file, stats *statsReader) {
	t.files++
	t.bytes += f.size
	t.rows, t.live = sum(t.rows, stats.rows), sum(t.live, stats.liveRows(f))
	for i, c := range stats.columns {
		total := &t.columns[i]
		if total.nulls = sum(total.nulls, c.nulls); c.min.Compare(total.min) < 0 { // NULL is above all
			total.min = c.min
		}
		if !c.max.IsNull() && (total.max.IsNull() || c.max.Compare(total.max) > 0) {
			total.max = c.max
		}
	}
}

// columnsReader reads the statistics of the given top-level columns.
func (s *schema) columnsReader(columns []page.Field) *statsReader {
	return s.newStatsReader(slices.Collect(slices.Chunk(columns, 1))...)
}

// dataColumns returns the columns that are stored in files.
func (s *schema) dataColumns() (columns []page.Field) {
	for i, f := range s.fields {
		if !s.isPartition(i) {
			columns = append(columns, f)
		}
	}
	return columns
}

func (s *snapshot) Stats(ctx context.Context) (table.Stats, error) {
	stats, err := env.Cached(ctx, s.Env, s.cacheKey("stats")+s.metadata.SchemaString, s.logStats)
	if err != nil || stats.Rows.Value == 0 {
		return stats, err
	}
	analyzed, err := s.readAnalysis(ctx)
	if err != nil || analyzed == nil {
		return stats, s.named(err)
	}
	stats.Columns = maps.Clone(stats.Columns)
	for _, f := range s.schema.dataColumns() {
		if found := analyzed.ColumnStatistics[physicalName(f)]; found != nil {
			c := stats.Columns[f.Name]
			c.Distinct = table.Know(min(found.Sketch.Count(), stats.Rows.Value))
			if found.TotalSize != nil {
				c.DataSize = table.Know(float64(*found.TotalSize))
			}
			stats.Columns[f.Name] = c
		}
	}
	return stats, nil
}

// logStats returns what the log alone says, and its size in memory.
func (s *snapshot) logStats(ctx context.Context) (table.Stats, int64, error) {
	columns := s.schema.dataColumns()
	total, reader := newTally(len(columns)), s.schema.columnsReader(columns)
	partitionRows := map[string]int64{}
	for f, err := range s.files(ctx, everyFile) {
		if err != nil {
			return table.Stats{}, 0, err
		}
		reader.read(f.stats)
		total.add(f, reader)
		partitionRows[f.partition] += reader.liveRows(f).Value
	}
	stats := table.Stats{Bytes: table.Know(float64(total.bytes)), Columns: map[string]table.ColumnStats{}}
	if !total.live.OK {
		return stats, 0, nil
	}
	const columnBytes = 320
	size := int64(columnBytes * len(s.schema.fields))
	if stats.Rows = table.Know(float64(total.live.Value)); total.live.Value == 0 {
		for _, f := range s.schema.fields {
			stats.Columns[f.Name] = table.ColumnStats{NullFraction: table.Know(1.0), Distinct: table.Know(0.0), DataSize: table.Know(0.0)}
		}
		return stats, size, nil
	}
	for i, c := range total.columns {
		fraction := table.Known[float64]{Value: float64(c.nulls.Value) / float64(total.rows.Value), OK: c.nulls.OK}
		stats.Columns[columns[i].Name] = table.ColumnStats{Min: c.min, Max: c.max, NullFraction: fraction}
	}
	return stats, size, s.named(s.schema.addPartitionStats(stats, partitionRows))
}

func (s *schema) addPartitionStats(stats table.Stats, partitionRows map[string]int64) error {
	values, nulls := map[string][]page.Value{}, map[string]int64{}
	for partition, rows := range partitionRows {
		parsed, err := s.partitionValues(partition)
		if err != nil {
			return err
		}
		for name, v := range parsed {
			if v.IsNull() {
				nulls[name] += rows
			} else {
				values[name] = append(values[name], v)
			}
		}
	}
	for _, i := range s.partitions {
		name := s.fields[i].Name
		slices.SortFunc(values[name], page.Value.Compare)
		distinct := slices.CompactFunc(values[name], page.Value.Identical)
		stats.Columns[name] = table.ColumnStats{
			Distinct: table.Know(float64(len(distinct))), NullFraction: table.Know(float64(nulls[name]) / stats.Rows.Value),
		}
	}
	return nil
}
