package hive

import (
	"context"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

const (
	// sampledPartitions is how many stand for the whole table, as in Trino.
	sampledPartitions = 100
	// usualPartitionRows is a guess that orders joins when the metastore has no total.
	usualPartitionRows = 100_000
)

// countIn returns the first of the named parameters that is a count, or -1.
func countIn(parameters map[string]string, names ...string) int64 {
	for _, name := range names {
		if n, err := strconv.ParseInt(parameters[name], 10, 64); err == nil && n >= 0 {
			return n
		}
	}
	return -1
}

func known(count int64) table.Known[float64] {
	return table.Known[float64]{Value: float64(max(count, 0)), OK: count >= 0}
}

func rowsIn(parameters map[string]string) table.Known[float64] {
	return known(countIn(parameters, sparkStatistics+"numRows", "numRows"))
}

// Estimate loads no partition, since a join may go on to prune nearly all of them.
func (s *registeredSnapshot) Estimate(ctx context.Context) (table.Stats, error) {
	parameters := s.record.Parameters
	stats := table.Stats{Rows: rowsIn(parameters), Bytes: known(countIn(parameters, sparkStatistics+"totalSize", "totalSize"))}
	if isProjected(s.record) {
		return table.Stats{}, nil
	}
	if len(s.keys) == 0 {
		if full, err := s.Stats(ctx); err == nil { // a query does not need the right to read statistics
			return full, nil
		}
		return stats, ctx.Err()
	}
	if stats.Rows.Value > 0 {
		return stats, nil
	}
	if s.Finder != nil { // counting would cost more than a query of one partition
		const usualPartitions = 1000
		stats.Rows = table.Know[float64](usualPartitions * usualPartitionRows)
		return stats, nil
	}
	names, err := s.partitionNames(ctx)
	stats.Rows = table.Know(float64(len(names)) * usualPartitionRows)
	return stats, err
}

func (s *registeredSnapshot) Stats(ctx context.Context) (table.Stats, error) {
	if isProjected(s.record) {
		return table.Stats{}, nil
	}
	parameters := s.record.Parameters
	stats := table.Stats{
		Rows:    rowsIn(parameters),
		Bytes:   known(countIn(parameters, sparkStatistics+"totalSize", "totalSize")),
		Columns: map[string]table.ColumnStats{},
	}
	var sample []string
	parts := 1
	if len(s.keys) > 0 {
		var err error
		if sample, parts, err = s.samplePartitions(ctx, &stats); err != nil || parts == 0 {
			return stats, err
		}
	}
	if !stats.Rows.OK {
		return stats, nil
	}
	recorded, err := s.Client.ColumnStats(ctx, s.record, sample)
	if err != nil {
		return stats, err
	}
	for _, column := range s.data {
		if whole, ok := sparkStats(parameters, column.Name); ok {
			stats.Columns[column.Name] = combine(column.Type, []metastore.ColumnStats{whole}, 1, stats.Rows.Value)
			continue
		}
		var samples []metastore.ColumnStats
		for _, columns := range recorded {
			if one, ok := columns[strings.ToLower(column.Name)]; ok {
				samples = append(samples, one)
			}
		}
		stats.Columns[column.Name] = combine(column.Type, samples, parts, stats.Rows.Value)
	}
	return stats, nil
}

// samplePartitions fills in the rows and the keys, and returns the sample and the number of partitions.
func (s *registeredSnapshot) samplePartitions(ctx context.Context, stats *table.Stats) (sample []string, count int, err error) {
	values, err := s.partitionValues(ctx)
	if count = len(values); err != nil || count == 0 {
		stats.Rows = table.Know(0.0)
		return nil, 0, err
	}
	size := min(count, sampledPartitions)
	for i := range size {
		sample = append(sample, values[i*(count-1)/max(size-1, 1)][partitionColumn].Text())
	}
	partitions, err := s.Client.Partitions(ctx, s.record, sample)
	if err != nil {
		return nil, 0, err
	}
	rows, total := map[string]float64{}, 0.0
	for _, p := range partitions {
		if n := rowsIn(p.Parameters); n.OK {
			rows[metastore.PartitionName(s.record.PartitionKeys, p.Values)] = n.Value
			total += n.Value
		}
	}
	if len(rows) > 0 {
		stats.Rows = table.Know(total * float64(count) / float64(len(rows)))
	}
	if !stats.Rows.OK {
		return sample, count, nil
	}
	weighted := make([]weightedPartition, count)
	for i, partition := range values {
		n, ok := rows[partition[partitionColumn].Text()]
		if !ok {
			n = stats.Rows.Value / float64(count)
		}
		weighted[i] = weightedPartition{partition, n}
	}
	for _, key := range s.keys {
		stats.Columns[key.Name] = keyStats(key, weighted)
	}
	return sample, count, nil
}

func hasRange(t *page.Type) bool { return t.IsNumeric() || t.Kind == page.Date }

func hasSize(t *page.Type) bool { return t.IsText() || t.Kind == page.Varbinary }

func widen(stats *table.ColumnStats, v page.Value) {
	if v.IsNull() || v.IsNaN() {
		return
	}
	if stats.Min.IsNull() || v.Compare(stats.Min) < 0 {
		stats.Min = v
	}
	if stats.Max.IsNull() || v.Compare(stats.Max) > 0 {
		stats.Max = v
	}
}

// combine scales the statistics of some of a table's parts, taken to be of one size, to all its rows.
func combine(t *page.Type, samples []metastore.ColumnStats, parts int, rows float64) (stats table.ColumnStats) {
	partRows := rows / float64(parts)
	var nulls, withNulls, size, withSize float64
	for _, sample := range samples {
		for _, bound := range []string{sample.Min, sample.Max} {
			if v, err := cast.Parse(bound, t, 0); err == nil && hasRange(t) {
				widen(&stats, v)
			}
		}
		if sample.Distinct >= 0 {
			stats.Distinct = table.Know(min(rows, max(stats.Distinct.Value, float64(sample.Distinct))))
		}
		if sample.Nulls >= 0 {
			nulls, withNulls = nulls+float64(sample.Nulls), withNulls+1
		}
		switch {
		case sample.TotalSize >= 0:
			size, withSize = size+float64(sample.TotalSize), withSize+1
		case sample.AverageSize >= 0:
			size, withSize = size+sample.AverageSize*max(0, partRows-float64(max(sample.Nulls, 0))), withSize+1
		}
	}
	if withNulls > 0 && rows > 0 {
		stats.NullFraction = table.Know(min(1, nulls/(withNulls*partRows)))
	}
	if withSize > 0 && hasSize(t) {
		stats.DataSize = table.Know(size * float64(parts) / withSize)
	}
	return stats
}

type weightedPartition struct {
	values map[string]page.Value
	rows   float64
}

func keyStats(key page.Field, partitions []weightedPartition) (stats table.ColumnStats) {
	distinct := map[string]bool{}
	var rows, nulls, size float64
	for _, p := range partitions {
		v, inPath := p.values[key.Name]
		rows += p.rows
		switch {
		case !inPath:
			return table.ColumnStats{}
		case v.IsNull():
			nulls += p.rows
		case p.rows > 0:
			distinct[page.Format(key.Type, v)] = true
			size += float64(len(v.Text())) * p.rows
			if hasRange(key.Type) || key.Type.Kind == page.Boolean || key.Type.Kind == page.Timestamp {
				widen(&stats, v)
			}
		}
	}
	stats.Distinct = table.Know(float64(len(distinct)))
	if rows > 0 {
		stats.NullFraction = table.Know(nulls / rows)
	}
	if hasSize(key.Type) {
		stats.DataSize = table.Know(size)
	}
	return stats
}
