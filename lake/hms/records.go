package hms

import (
	"strconv"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/lake/internal/metastore"
)

// The field ids of Table.
const (
	tableName       = 1
	tableDatabase   = 2
	tableOwner      = 3
	tableCreated    = 4
	tableStorage    = 7
	tableKeys       = 8
	tableParameters = 9
	tableViewText   = 10
	tableExpanded   = 11
	tableType       = 12
)

// The field ids of StorageDescriptor.
const (
	storageColumns       = 1
	storageLocation      = 2
	storageInputFormat   = 3
	storageOutputFormat  = 4
	storageBucketCount   = 6
	storageSerDe         = 7
	storageBucketColumns = 8
	storageSortColumns   = 9
	storageParameters    = 10
	storageSubfolders    = 12
)

// The field ids of SerDeInfo.
const (
	serDeClass      = 2
	serDeParameters = 3
)

// The field ids of Partition.
const (
	partitionValues     = 1
	partitionDatabase   = 2
	partitionTable      = 3
	partitionStorage    = 6
	partitionParameters = 7
)

func decodeTable(v value) *metastore.Table {
	f := v.fields
	return &metastore.Table{
		Schema:        f[tableDatabase].text,
		Name:          f[tableName].text,
		Type:          f[tableType].text,
		Storage:       decodeStorage(f[tableStorage]),
		PartitionKeys: itemsOf(f[tableKeys], decodeColumn),
		Parameters:    f[tableParameters].textMap(),
		ViewText:      f[tableViewText].text,
		Created:       strconv.FormatInt(f[tableCreated].number, 10),
	}
}

func encodeTable(t *metastore.Table, owner string) value {
	whole := record(fields{
		tableName:       text(t.Name),
		tableDatabase:   text(t.Schema),
		tableOwner:      text(owner),
		tableCreated:    int32Of(int(time.Now().Unix())),
		tableStorage:    encodeStorage(t.Storage),
		tableKeys:       encodeColumns(t.PartitionKeys),
		tableParameters: textMap(t.Parameters),
		tableType:       text(t.Type),
	})
	if t.ViewText != "" {
		whole.fields[tableViewText], whole.fields[tableExpanded] = text(t.ViewText), text(metastore.ExpandedViewText)
		delete(whole.fields[tableStorage].fields, storageLocation) // the server refuses an empty one
	}
	return whole
}

func decodeStorage(v value) metastore.Storage {
	f, serDe := v.fields, v.fields[storageSerDe].fields
	return metastore.Storage{
		Classes: metastore.Classes{
			SerDe:        serDe[serDeClass].text,
			InputFormat:  f[storageInputFormat].text,
			OutputFormat: f[storageOutputFormat].text,
		},
		Location:        f[storageLocation].text,
		Columns:         itemsOf(f[storageColumns], decodeColumn),
		SerDeParameters: serDe[serDeParameters].textMap(),
		BucketColumns:   f[storageBucketColumns].texts(),
		BucketCount:     int(f[storageBucketCount].number),
		Sorted:          len(f[storageSortColumns].items) > 0,
		Subfolders:      f[storageSubfolders].number != 0,
	}
}

func encodeStorage(s metastore.Storage) value {
	return record(fields{
		storageColumns:       encodeColumns(s.Columns),
		storageLocation:      text(s.Location),
		storageInputFormat:   text(s.InputFormat),
		storageOutputFormat:  text(s.OutputFormat),
		storageBucketCount:   int32Of(s.BucketCount),
		storageSerDe:         record(fields{serDeClass: text(s.SerDe), serDeParameters: textMap(s.SerDeParameters)}),
		storageBucketColumns: textList(s.BucketColumns),
		storageSortColumns:   {kind: thrift.LIST, element: thrift.STRUCT},
		storageParameters:    textMap(nil),
		storageSubfolders:    boolean(s.Subfolders),
	})
}

func decodeColumn(v value) metastore.Column {
	return metastore.Column{Name: v.fields[1].text, Type: v.fields[2].text, Comment: v.fields[3].text}
}

func encodeColumns(columns []metastore.Column) value {
	return listOf(thrift.STRUCT, columns, func(c metastore.Column) value {
		f := fields{1: text(c.Name), 2: text(c.Type)}
		if c.Comment != "" {
			f[3] = text(c.Comment)
		}
		return record(f)
	})
}

func decodePartition(v value) *metastore.Partition {
	return &metastore.Partition{
		Values:     v.fields[partitionValues].texts(),
		Storage:    decodeStorage(v.fields[partitionStorage]),
		Parameters: v.fields[partitionParameters].textMap(),
	}
}

func encodePartition(t *metastore.Table, p *metastore.Partition) value {
	return record(fields{
		partitionValues:     textList(p.Values),
		partitionDatabase:   text(t.Schema),
		partitionTable:      text(t.Name),
		partitionStorage:    encodeStorage(p.Storage),
		partitionParameters: textMap(p.Parameters),
	})
}

// The members of the union ColumnStatisticsData.
const (
	booleanStats = iota + 1
	longStats
	doubleStats
	stringStats
	binaryStats
	decimalStats
	dateStats
)

// decodeStats reads a list of ColumnStatisticsObj{1: colName, 3: statsData}.
func decodeStats(list value) map[string]metastore.ColumnStats {
	columns := make(map[string]metastore.ColumnStats, len(list.items))
	for _, column := range list.items {
		for member, data := range column.fields[3].fields {
			columns[strings.ToLower(column.fields[1].text)] = decodeColumnStats(member, data.fields)
		}
	}
	return columns
}

// decodeColumnStats relies on a layout that the members share: two fields that depend on the
// type, the number of NULLs, and the number of distinct values.
func decodeColumnStats(member int16, f fields) metastore.ColumnStats {
	stats := metastore.UnknownStats()
	switch member {
	case booleanStats:
		return metastore.BooleanStats(f[1].number, f[2].number, f[3].number)
	case stringStats, binaryStats:
		stats.AverageSize = f[2].float()
	case longStats, doubleStats, decimalStats, dateStats:
		stats.Min, stats.Max = boundText(member, f[1]), boundText(member, f[2])
	}
	stats.Nulls = f[3].number
	if member != binaryStats {
		stats.Distinct = f[4].number
	}
	return stats.WithoutNull()
}

func boundText(member int16, v value) string {
	switch {
	case !v.present():
		return ""
	case member == doubleStats:
		return strconv.FormatFloat(v.float(), 'g', -1, 64)
	case member == decimalStats:
		return metastore.DecimalText([]byte(v.fields[1].text), int(v.fields[3].number))
	case member == dateStats:
		return string(page.AppendDate(nil, v.fields[1].number))
	}
	return strconv.FormatInt(v.number, 10)
}
