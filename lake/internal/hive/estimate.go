package hive

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers"
)

const sampledFiles = 8

// Estimate adds what a few footers say of the columns, since a plain folder keeps no statistics.
func (s *folderSnapshot) Estimate(ctx context.Context) (table.Stats, error) {
	stats, err := s.Stats(ctx)
	if err != nil || s.Def.Format != table.Parquet {
		return stats, err
	}
	var files, sample []table.File
	for _, p := range s.partitions {
		for _, split := range p.splits {
			files = append(files, split.File)
		}
	}
	key := fmt.Sprint("hive estimate\x00", stats.Bytes.Value)
	for i := range table.Sample(len(files), sampledFiles) {
		sample, key = append(sample, files[i]), key+"\x00"+files[i].Key()
	}
	sampled, err := env.Cached(ctx, s.site.Env, key, func(ctx context.Context) (table.Stats, int64, error) {
		sampled, err := s.extrapolate(ctx, sample, stats)
		return sampled, int64(len(sampled.Columns)+1) * itemSize, err
	})
	if err != nil {
		return stats, err
	}
	sampled.Columns = maps.Clone(sampled.Columns)
	maps.Copy(sampled.Columns, stats.Columns)
	return sampled, nil
}

func (s *folderSnapshot) extrapolate(ctx context.Context, sample []table.File, known table.Stats) (table.Stats, error) {
	var parts []table.Stats
	var rows, bytes float64
	describe := func(ctx context.Context, file table.File) (table.Description, error) {
		return readers.Describe(ctx, table.DescribeRequest{Env: s.site.Env, File: file, Estimate: true})
	}
	for d, err := range env.Ahead(ctx, s.site.width(), slices.Values(sample), describe) {
		if err != nil {
			return known, err
		}
		rows, bytes = rows+d.Stats.Rows.Value, bytes+float64(sample[len(parts)].Size)
		parts = append(parts, d.Stats)
	}
	if known.Rows.OK {
		return table.Extrapolate(parts, known.Rows.Value), nil
	}
	return table.Extrapolate(parts, rows*known.Bytes.Value/max(bytes, 1)), nil
}
