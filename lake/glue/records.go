package glue

import (
	"cmp"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"github.com/lakesql/lakesql/lake/internal/metastore"
)

func decodeTable(schema string, t *types.Table) *metastore.Table {
	return &metastore.Table{
		Schema:        schema,
		Name:          aws.ToString(t.Name),
		Type:          aws.ToString(t.TableType),
		Storage:       decodeStorage(t.StorageDescriptor),
		PartitionKeys: decodeColumns(t.PartitionKeys),
		Parameters:    t.Parameters,
		ViewText:      aws.ToString(t.ViewOriginalText),
		Created:       aws.ToTime(t.CreateTime).UTC().Format(time.RFC3339Nano),
	}
}

func encodeTable(t *metastore.Table) *types.TableInput {
	input := &types.TableInput{
		Name:              &t.Name,
		TableType:         &t.Type,
		StorageDescriptor: encodeStorage(t.Storage),
		PartitionKeys:     encodeColumns(t.PartitionKeys, nil),
		Parameters:        t.Parameters,
	}
	if t.ViewText != "" {
		input.ViewOriginalText, input.ViewExpandedText = &t.ViewText, aws.String(metastore.ExpandedViewText)
	}
	return input
}

// changedTable keeps all of t that change does not touch, since an update replaces the record.
func changedTable(t *types.Table, change metastore.Change) *types.TableInput {
	var storage types.StorageDescriptor
	if t.StorageDescriptor != nil {
		storage = *t.StorageDescriptor
	}
	if change.Columns != nil {
		storage.Columns = encodeColumns(change.Columns, storage.Columns)
	}
	return &types.TableInput{
		Name:              t.Name,
		Description:       t.Description,
		LastAccessTime:    t.LastAccessTime,
		LastAnalyzedTime:  t.LastAnalyzedTime,
		Owner:             t.Owner,
		Parameters:        change.Apply(t.Parameters),
		PartitionKeys:     t.PartitionKeys,
		Retention:         t.Retention,
		StorageDescriptor: &storage,
		TableType:         t.TableType,
		ViewOriginalText:  cmp.Or(optional(change.ViewText), t.ViewOriginalText),
		ViewExpandedText:  t.ViewExpandedText,
	}
}

func decodeStorage(s *types.StorageDescriptor) metastore.Storage {
	if s == nil {
		return metastore.Storage{}
	}
	storage := metastore.Storage{
		Classes:         metastore.Classes{InputFormat: aws.ToString(s.InputFormat), OutputFormat: aws.ToString(s.OutputFormat)},
		Location:        aws.ToString(s.Location),
		Columns:         decodeColumns(s.Columns),
		SerDeParameters: map[string]string{},
		BucketColumns:   s.BucketColumns,
		BucketCount:     int(s.NumberOfBuckets),
		Sorted:          len(s.SortColumns) > 0,
		Subfolders:      true, // Athena reads them, whatever the record says
	}
	if s.SerdeInfo != nil {
		storage.SerDe = aws.ToString(s.SerdeInfo.SerializationLibrary)
		maps.Copy(storage.SerDeParameters, s.SerdeInfo.Parameters)
	}
	return storage
}

func encodeStorage(s metastore.Storage) *types.StorageDescriptor {
	return &types.StorageDescriptor{
		Columns:         encodeColumns(s.Columns, nil),
		Location:        &s.Location,
		InputFormat:     optional(s.InputFormat),
		OutputFormat:    optional(s.OutputFormat),
		SerdeInfo:       &types.SerDeInfo{SerializationLibrary: optional(s.SerDe), Parameters: s.SerDeParameters},
		BucketColumns:   s.BucketColumns,
		NumberOfBuckets: int32(s.BucketCount),
	}
}

func decodeColumns(columns []types.Column) []metastore.Column {
	decoded := make([]metastore.Column, len(columns))
	for i, c := range columns {
		decoded[i] = metastore.Column{Name: aws.ToString(c.Name), Type: aws.ToString(c.Type), Comment: aws.ToString(c.Comment)}
	}
	return decoded
}

// encodeColumns carries over the parameters of the columns that were there before.
func encodeColumns(columns []metastore.Column, before []types.Column) []types.Column {
	parameters := make(map[string]map[string]string, len(before))
	for _, c := range before {
		parameters[aws.ToString(c.Name)] = c.Parameters
	}
	encoded := make([]types.Column, len(columns))
	for i, c := range columns {
		encoded[i] = types.Column{Name: &c.Name, Type: &c.Type, Comment: optional(c.Comment), Parameters: parameters[c.Name]}
	}
	return encoded
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func addStats(columns map[string]metastore.ColumnStats, list []types.ColumnStatistics) {
	for _, column := range list {
		if column.StatisticsData != nil {
			columns[strings.ToLower(aws.ToString(column.ColumnName))] = decodeStats(column.StatisticsData).WithoutNull()
		}
	}
}

func decodeStats(data *types.ColumnStatisticsData) metastore.ColumnStats {
	s := metastore.UnknownStats()
	if d := data.BooleanColumnStatisticsData; d != nil {
		s = metastore.BooleanStats(d.NumberOfTrues, d.NumberOfFalses, d.NumberOfNulls)
	}
	if d := data.LongColumnStatisticsData; d != nil {
		s.Nulls, s.Distinct = d.NumberOfNulls, d.NumberOfDistinctValues
		s.Min, s.Max = strconv.FormatInt(d.MinimumValue, 10), strconv.FormatInt(d.MaximumValue, 10)
	}
	if d := data.DoubleColumnStatisticsData; d != nil {
		s.Nulls, s.Distinct = d.NumberOfNulls, d.NumberOfDistinctValues
		s.Min, s.Max = strconv.FormatFloat(d.MinimumValue, 'g', -1, 64), strconv.FormatFloat(d.MaximumValue, 'g', -1, 64)
	}
	if d := data.DecimalColumnStatisticsData; d != nil {
		s.Nulls, s.Distinct = d.NumberOfNulls, d.NumberOfDistinctValues
		s.Min, s.Max = decimalText(d.MinimumValue), decimalText(d.MaximumValue)
	}
	if d := data.DateColumnStatisticsData; d != nil {
		s.Nulls, s.Distinct = d.NumberOfNulls, d.NumberOfDistinctValues
		s.Min, s.Max = dateText(d.MinimumValue), dateText(d.MaximumValue)
	}
	if d := data.StringColumnStatisticsData; d != nil {
		s.Nulls, s.Distinct, s.AverageSize = d.NumberOfNulls, d.NumberOfDistinctValues, d.AverageLength
	}
	if d := data.BinaryColumnStatisticsData; d != nil {
		s.Nulls, s.AverageSize = d.NumberOfNulls, d.AverageLength
	}
	return s
}

func decimalText(d *types.DecimalNumber) string {
	if d == nil {
		return ""
	}
	return metastore.DecimalText(d.UnscaledValue, int(d.Scale))
}

func dateText(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.UTC().Format(time.DateOnly)
}
