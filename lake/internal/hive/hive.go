// Package hive reads and writes Hive tables: folders of data files that a metastore describes, or
// that describe themselves.
package hive

import (
	"math"

	"github.com/lakesql/lakesql/internal/env"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/lake/internal/home"
	"github.com/lakesql/lakesql/timetravel"
)

var (
	recursiveFolders  = env.BoolOption("hive_recursive_folders", false)
	ignoreAbsent      = env.BoolOption("hive_ignore_absent_partitions", false)
	bucketPruning     = env.BoolOption("hive_bucket_pruning", true)
	acidWrites        = env.ChoiceOption("hive_acid", "strict", assumeCommitted)
	maxPartitions     = env.CountOption("hive_max_partitions_per_scan", 1_000_000)
	maxFileSize       = env.SizeOption("hive_max_file_size", math.MaxInt64)
	maxSplitSize      = env.SizeOption("hive_max_split_size", 256<<20)
	minPartitionBatch = env.CountOption("hive_min_partition_batch", 10)
	maxPartitionBatch = env.CountOption("hive_max_partition_batch", 100)
	loaderConcurrency = env.CountOption("hive_loader_concurrency", 32)
)

const assumeCommitted = "assume_committed"

// The hidden columns that only Hive tables have.
const (
	partitionColumn = "$partition"
	bucketColumn    = "$bucket"
)

// A Site is where a table lies.
type Site struct {
	home.Folder
	// MayBeSchema is set for a folder whose subfolders have names of their own as tables.
	MayBeSchema bool
}

// width is how many requests to have in flight.
func (s Site) width() int {
	if storage.IsRemote(s.Path) {
		return loaderConcurrency.Of(s.Env)
	}
	return min(loaderConcurrency.Of(s.Env), s.Env.Threads)
}

func (s Site) checkLatest(point timetravel.Point) error {
	if point.Kind != timetravel.Latest {
		return errs.Unsupportedf("time travel on Hive table %s, which keeps no versions,", s.Name)
	}
	return nil
}

func (s Site) checkPartitionCount(count int) error {
	if limit := maxPartitions.Of(s.Env); count > limit {
		return errs.New(errs.Limit, "the query would read %d partitions of table %s, and %s is %d", count, s.Name, maxPartitions.Name, limit)
	}
	return nil
}

func (s Site) checkFileSize(file storage.Info) error {
	if limit := maxFileSize.Of(s.Env); file.Size > limit {
		return errs.New(errs.Limit, "file %s has %s, and %s is %s", file.Path, env.FormatSize(file.Size), maxFileSize.Name, env.FormatSize(limit))
	}
	return nil
}

func hiddenColumns(partitioned, bucketed bool) []page.Field {
	hidden := table.FileColumns()
	if partitioned {
		hidden = append(hidden, page.Field{Name: partitionColumn, Type: page.Of(page.Varchar)})
	}
	if bucketed {
		hidden = append(hidden, page.Field{Name: bucketColumn, Type: page.Of(page.Integer)})
	}
	return hidden
}
