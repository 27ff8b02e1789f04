package filestore

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// A record is the JSON of a schema, a table or a partition, each of which uses some of the fields.
type record struct {
	WriterVersion string `json:"writerVersion,omitempty"`
	OwnerName     string `json:"ownerName,omitempty"`
	OwnerType     string `json:"ownerType,omitempty"`
	Owner         string `json:"owner,omitempty"`

	TableType        string            `json:"tableType,omitempty"`
	DataColumns      []column          `json:"dataColumns,omitzero"`
	PartitionColumns []column          `json:"partitionColumns,omitzero"`
	Columns          []column          `json:"columns,omitzero"`
	Parameters       map[string]string `json:"parameters"`
	ViewOriginalText string            `json:"viewOriginalText,omitempty"`
	ViewExpandedText string            `json:"viewExpandedText,omitempty"`

	StorageFormat         json.RawMessage        `json:"storageFormat,omitempty"` // a name, or classes
	OriginalStorageFormat *classes               `json:"originalStorageFormat,omitempty"`
	BucketProperty        *bucketProperty        `json:"bucketProperty,omitempty"`
	SerDeParameters       map[string]string      `json:"serdeParameters,omitzero"`
	ExternalLocation      string                 `json:"externalLocation,omitempty"`
	ColumnStatistics      map[string]columnStats `json:"columnStatistics,omitzero"`
}

type column struct {
	Name       string   `json:"name"`
	Type       string   `json:"type"`
	Comment    string   `json:"comment,omitempty"`
	Properties struct{} `json:"properties"`
}

type classes struct {
	SerDe        string `json:"serde"`
	InputFormat  string `json:"inputFormat"`
	OutputFormat string `json:"outputFormat"`
}

type bucketProperty struct {
	BucketedBy  []string
	BucketCount int
}

type columnStats struct {
	IntegerStatistics, DoubleStatistics, DecimalStatistics, DateStatistics *struct{ Min, Max json.RawMessage }

	BooleanStatistics                                 *struct{ TrueCount, FalseCount *int64 }
	NullsCount, DistinctValuesCount, TotalSizeInBytes *int64
	AverageColumnLength                               *float64
}

func (r *record) storage(location string) metastore.Storage {
	s := metastore.Storage{Location: location, Columns: decodeColumns(r.DataColumns), SerDeParameters: r.SerDeParameters}
	if r.Columns != nil {
		s.Columns = decodeColumns(r.Columns)
	}
	var name string
	var stated classes
	switch {
	case json.Unmarshal(r.StorageFormat, &name) == nil && name != "":
		s.Classes = cmp.Or(metastore.StorageFormats[name], metastore.Classes{SerDe: name})
	case json.Unmarshal(r.StorageFormat, &stated) == nil:
		s.Classes = metastore.Classes(stated)
	case r.OriginalStorageFormat != nil:
		s.Classes = metastore.Classes(*r.OriginalStorageFormat)
	}
	if r.BucketProperty != nil {
		s.BucketColumns, s.BucketCount = r.BucketProperty.BucketedBy, r.BucketProperty.BucketCount
	}
	return s
}

// newRecord fills in what tables and partitions share. dir is the folder that will hold the record.
func newRecord(s metastore.Storage, parameters map[string]string, dir string) *record {
	r := &record{Parameters: map[string]string{}, SerDeParameters: map[string]string{}, ColumnStatistics: map[string]columnStats{}}
	maps.Copy(r.Parameters, parameters)
	maps.Copy(r.SerDeParameters, s.SerDeParameters)
	if metastore.URI(s.Location) != metastore.URI(dir) {
		r.ExternalLocation = s.Location
	}
	r.OriginalStorageFormat = new(classes(s.Classes))
	for name, known := range metastore.StorageFormats {
		if known == s.Classes {
			r.StorageFormat, r.OriginalStorageFormat = json.RawMessage(`"`+name+`"`), nil
		}
	}
	return r
}

func decodeColumns(columns []column) []metastore.Column {
	decoded := make([]metastore.Column, len(columns))
	for i, c := range columns {
		decoded[i] = metastore.Column{Name: c.Name, Type: c.Type, Comment: c.Comment}
	}
	return decoded
}

func encodeColumns(columns []metastore.Column) []column {
	encoded := make([]column, len(columns))
	for i, c := range columns {
		encoded[i] = column{Name: c.Name, Type: c.Type, Comment: c.Comment}
	}
	return encoded
}

func orUnknown[T int64 | float64](n *T) T {
	if n == nil {
		return -1
	}
	return *n
}

func (r *record) statistics() map[string]metastore.ColumnStats {
	columns := make(map[string]metastore.ColumnStats, len(r.ColumnStatistics))
	for name, c := range r.ColumnStatistics {
		stats := metastore.ColumnStats{
			Nulls: orUnknown(c.NullsCount), Distinct: orUnknown(c.DistinctValuesCount),
			TotalSize: orUnknown(c.TotalSizeInBytes), AverageSize: orUnknown(c.AverageColumnLength),
		}
		if bounds := cmp.Or(c.IntegerStatistics, c.DoubleStatistics, c.DecimalStatistics, c.DateStatistics); bounds != nil {
			stats.Min, stats.Max = strings.Trim(string(bounds.Min), `"`), strings.Trim(string(bounds.Max), `"`)
		}
		if counts := c.BooleanStatistics; counts != nil {
			stats = metastore.BooleanStats(orUnknown(counts.TrueCount), orUnknown(counts.FalseCount), stats.Nulls)
		}
		columns[strings.ToLower(name)] = stats
	}
	return columns
}
