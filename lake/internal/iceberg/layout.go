package iceberg

import (
	"github.com/lakesql/lakesql/internal/page"
)

// This file spells out the schemas of manifest lists, manifests and position delete files.

var (
	booleanType = page.Of(page.Boolean)
	intType     = page.Of(page.Integer)
	longType    = page.Of(page.BigInt)
	stringType  = page.Of(page.Varchar)
	binaryType  = page.Of(page.Varbinary)
)

func optional(id int, name string, t *page.Type) page.Field {
	return page.Field{Name: name, Type: t, ID: id, HasID: true}
}

func required(id int, name string, t *page.Type) page.Field {
	return page.Field{Name: name, Type: t, ID: id, HasID: true, NotNull: true}
}

func listOf(elementID int, element *page.Type) *page.Type {
	return &page.Type{Kind: page.Array, Fields: []page.Field{required(elementID, "element", element)}}
}

// perColumn is a map from field id to a metric.
func perColumn(keyID int, metric *page.Type) *page.Type {
	return &page.Type{Kind: page.Map, Fields: []page.Field{required(keyID, "key", intType), required(keyID+1, "value", metric)}}
}

// The columns of a manifest list.
const (
	listPath = iota
	listLength
	listSpecID
	listContent
	listSequence
	listMinSequence
	listSnapshotID
	listAddedFiles
	listExistingFiles
	listDeletedFiles
	listAddedRows
	listExistingRows
	listDeletedRows
	listPartitions
	listKeyMetadata
	listFirstRowID
)

var manifestListFields = []page.Field{
	listPath:          required(500, "manifest_path", stringType),
	listLength:        required(501, "manifest_length", longType),
	listSpecID:        required(502, "partition_spec_id", intType),
	listContent:       required(517, "content", intType),
	listSequence:      required(515, "sequence_number", longType),
	listMinSequence:   required(516, "min_sequence_number", longType),
	listSnapshotID:    required(503, "added_snapshot_id", longType),
	listAddedFiles:    required(504, "added_files_count", intType),
	listExistingFiles: required(505, "existing_files_count", intType),
	listDeletedFiles:  required(506, "deleted_files_count", intType),
	listAddedRows:     required(512, "added_rows_count", longType),
	listExistingRows:  required(513, "existing_rows_count", longType),
	listDeletedRows:   required(514, "deleted_rows_count", longType),
	listPartitions: optional(507, "partitions", listOf(508, page.RowOf(
		required(509, "contains_null", booleanType),
		optional(518, "contains_nan", booleanType),
		optional(510, "lower_bound", binaryType),
		optional(511, "upper_bound", binaryType),
	))),
	listKeyMetadata: optional(519, "key_metadata", binaryType),
	listFirstRowID:  optional(520, "first_row_id", longType),
}

// The columns of a manifest.
const (
	entryStatus = iota
	entrySnapshotID
	entrySequence
	entryFileSequence
	entryFile
)

// The fields of a manifest's data_file.
const (
	fileContent = iota
	filePath
	fileFormat
	filePartition
	fileRowCount
	fileSize
	fileColumnSizes
	fileValueCounts
	fileNullCounts
	fileNaNCounts
	fileLowerBounds
	fileUpperBounds
	fileKeyMetadata
	fileSplitOffsets
	fileEqualityIDs
	fileSortOrderID
	fileReferenced
	fileFirstRowID
	fileContentOffset
	fileContentSize
)

// The values of status.
const (
	statusExisting = iota
	statusAdded
	statusDeleted
)

// The values of content. In a manifest list, contentPositions stands for deletes of any kind.
const (
	contentData = iota
	contentPositions
	contentEquality
)

func dataFileFields(partition []page.Field) []page.Field {
	return []page.Field{
		fileContent:       required(134, "content", intType),
		filePath:          required(100, "file_path", stringType),
		fileFormat:        required(101, "file_format", stringType),
		filePartition:     required(partitionID, "partition", page.RowOf(partition...)),
		fileRowCount:      required(103, "record_count", longType),
		fileSize:          required(104, "file_size_in_bytes", longType),
		fileColumnSizes:   optional(108, "column_sizes", perColumn(117, longType)),
		fileValueCounts:   optional(109, "value_counts", perColumn(119, longType)),
		fileNullCounts:    optional(110, "null_value_counts", perColumn(121, longType)),
		fileNaNCounts:     optional(137, "nan_value_counts", perColumn(138, longType)),
		fileLowerBounds:   optional(125, "lower_bounds", perColumn(126, binaryType)),
		fileUpperBounds:   optional(128, "upper_bounds", perColumn(129, binaryType)),
		fileKeyMetadata:   optional(131, "key_metadata", binaryType),
		fileSplitOffsets:  optional(132, "split_offsets", listOf(133, longType)),
		fileEqualityIDs:   optional(135, "equality_ids", listOf(136, intType)),
		fileSortOrderID:   optional(140, "sort_order_id", intType),
		fileReferenced:    optional(143, "referenced_data_file", stringType),
		fileFirstRowID:    optional(142, "first_row_id", longType),
		fileContentOffset: optional(144, "content_offset", longType),
		fileContentSize:   optional(145, "content_size_in_bytes", longType),
	}
}

func manifestFields(file []page.Field) []page.Field {
	return []page.Field{
		entryStatus:       required(0, "status", intType),
		entrySnapshotID:   optional(1, "snapshot_id", longType),
		entrySequence:     optional(3, "sequence_number", longType),
		entryFileSequence: optional(4, "file_sequence_number", longType),
		entryFile:         required(dataFileID, "data_file", page.RowOf(file...)),
	}
}

// Field ids that are looked up.
const (
	dataFileID    = 2
	partitionID   = 102
	deletedPathID = 2147483546
)

var positionDeleteFields = []page.Field{
	required(deletedPathID, "file_path", stringType),
	required(2147483545, "pos", longType),
}
