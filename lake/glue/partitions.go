package glue

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsglue "github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/lakesql/lakesql/internal/domain"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// The most items that Glue's API reference allows in one call.
const (
	maxPartitionsListed  = 1000
	maxPartitionsFetched = 1000
	maxPartitionsCreated = 100
	maxColumnsDescribed  = 100
)

func (c *client) PartitionNames(ctx context.Context, t *metastore.Table) ([]string, error) {
	return c.partitionNames(ctx, t, "")
}

// FindPartitions implements metastore.PartitionFinder. Glue refuses a filter on a key that is named
// like a keyword, or on a number that is NULL in some partition.
func (c *client) FindPartitions(ctx context.Context, t *metastore.Table, keys []domain.Set) ([]string, error) {
	filter := expression(t.PartitionKeys, keys)
	names, err := c.partitionNames(ctx, t, filter)
	if filter != "" && is[*types.InvalidInputException](err) {
		return c.partitionNames(ctx, t, "")
	}
	return names, err
}

func (c *client) partitionNames(ctx context.Context, t *metastore.Table, filter string) ([]string, error) {
	var names []string
	pages := awsglue.NewGetPartitionsPaginator(c.api, &awsglue.GetPartitionsInput{
		CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name,
		Expression: optional(filter), ExcludeColumnSchema: aws.Bool(true), MaxResults: aws.Int32(maxPartitionsListed),
	})
	for pages.HasMorePages() {
		out, err := pages.NextPage(ctx)
		if err != nil {
			return nil, orMissing(err, metastore.NoTable(t.Schema, t.Name))
		}
		for _, p := range out.Partitions {
			names = append(names, metastore.PartitionName(t.PartitionKeys, p.Values))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (c *client) Partitions(ctx context.Context, t *metastore.Table, names []string) ([]*metastore.Partition, error) {
	wanted := make([]types.PartitionValueList, len(names))
	for i, name := range names {
		var err error
		if wanted[i].Values, err = metastore.PartitionValues(name, len(t.PartitionKeys)); err != nil {
			return nil, err
		}
	}
	var partitions []*metastore.Partition
	for batch := range slices.Chunk(wanted, maxPartitionsFetched) {
		// Glue leaves keys unprocessed when its answer grows too large.
		for stalls := 0; len(batch) > 0; {
			out, err := c.api.BatchGetPartition(ctx, &awsglue.BatchGetPartitionInput{
				CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, PartitionsToGet: batch,
			})
			if err != nil {
				return nil, orMissing(err, metastore.NoTable(t.Schema, t.Name))
			}
			for _, p := range out.Partitions {
				partitions = append(partitions, &metastore.Partition{Values: p.Values, Storage: decodeStorage(p.StorageDescriptor), Parameters: p.Parameters})
			}
			if len(out.UnprocessedKeys) >= len(batch) {
				if stalls++; stalls == maxAttempts {
					return nil, fmt.Errorf("table %s: Glue keeps leaving %d partitions unprocessed", t, len(batch))
				}
			}
			batch = out.UnprocessedKeys
		}
	}
	return partitions, nil
}

func (c *client) AddPartitions(ctx context.Context, t *metastore.Table, partitions []*metastore.Partition) error {
	for batch := range slices.Chunk(partitions, maxPartitionsCreated) {
		inputs := make([]types.PartitionInput, len(batch))
		for i, p := range batch {
			inputs[i] = types.PartitionInput{Values: p.Values, StorageDescriptor: encodeStorage(p.Storage), Parameters: p.Parameters}
		}
		// Partitions that exist are passed over, so the SDK may repeat this call.
		out, err := c.api.BatchCreatePartition(ctx, &awsglue.BatchCreatePartitionInput{
			CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, PartitionInputList: inputs,
		})
		if err != nil {
			return orMissing(outcome(err), metastore.NoTable(t.Schema, t.Name))
		}
		for _, failure := range out.Errors {
			if d := failure.ErrorDetail; d != nil && aws.ToString(d.ErrorCode) != "AlreadyExistsException" {
				return fmt.Errorf("table %s: Glue refused partition %s: %s: %s", t,
					metastore.PartitionName(t.PartitionKeys, failure.PartitionValues), aws.ToString(d.ErrorCode), aws.ToString(d.ErrorMessage))
			}
		}
	}
	return nil
}

func (c *client) AlterPartition(ctx context.Context, t *metastore.Table, p *metastore.Partition, change metastore.Change) error {
	out, err := c.api.GetPartition(ctx, &awsglue.GetPartitionInput{CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, PartitionValues: p.Values})
	if err != nil || out.Partition == nil {
		return err
	}
	whole := out.Partition
	_, err = c.api.UpdatePartition(ctx, &awsglue.UpdatePartitionInput{
		CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, PartitionValueList: p.Values,
		PartitionInput: &types.PartitionInput{
			Values: whole.Values, StorageDescriptor: whole.StorageDescriptor, Parameters: change.Apply(whole.Parameters),
			LastAccessTime: whole.LastAccessTime, LastAnalyzedTime: whole.LastAnalyzedTime,
		},
	})
	return err
}

func (c *client) ColumnStats(ctx context.Context, t *metastore.Table, partitions []string) ([]map[string]metastore.ColumnStats, error) {
	if len(partitions) == 0 {
		partitions = []string{""}
	}
	columns := make([]string, len(t.Storage.Columns))
	for i, column := range t.Storage.Columns {
		columns[i] = column.Name
	}
	stats := make([]map[string]metastore.ColumnStats, len(partitions))
	for i, partition := range partitions {
		stats[i] = map[string]metastore.ColumnStats{}
		for batch := range slices.Chunk(columns, maxColumnsDescribed) {
			list, err := c.statistics(ctx, t, partition, batch)
			if err != nil {
				return nil, err
			}
			addStats(stats[i], list)
		}
	}
	return stats, nil
}

// statistics describes columns of a partition, or of the table if partition is empty.
func (c *client) statistics(ctx context.Context, t *metastore.Table, partition string, columns []string) ([]types.ColumnStatistics, error) {
	if partition == "" {
		out, err := c.api.GetColumnStatisticsForTable(ctx, &awsglue.GetColumnStatisticsForTableInput{
			CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, ColumnNames: columns,
		})
		if err != nil {
			return nil, orMissing(err, nil)
		}
		return out.ColumnStatisticsList, nil
	}
	values, err := metastore.PartitionValues(partition, len(t.PartitionKeys))
	if err != nil {
		return nil, err
	}
	out, err := c.api.GetColumnStatisticsForPartition(ctx, &awsglue.GetColumnStatisticsForPartitionInput{
		CatalogId: c.catalog, DatabaseName: &t.Schema, TableName: &t.Name, PartitionValues: values, ColumnNames: columns,
	})
	if err != nil {
		return nil, orMissing(err, nil)
	}
	return out.ColumnStatisticsList, nil
}
