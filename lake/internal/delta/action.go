package delta

import (
	"encoding/json"
	"hash/maphash"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// metadata is the action that defines a table.
type metadata struct {
	ID          string `json:"id"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Format      struct {
		Provider string            `json:"provider"`
		Options  map[string]string `json:"options"`
	} `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
	CreatedTime      int64             `json:"createdTime,omitempty"`
}

// Keys of metadata.Configuration.
const (
	keyAppendOnly         = "delta.appendOnly"
	keyChangeFeed         = "delta.enableChangeDataFeed"
	keyCheckpointInterval = "delta.checkpointInterval"
	keyCommitTimes        = "delta.enableInCommitTimestamps"
	keyMappingMode        = "delta.columnMapping.mode"
	keyStatsAsJSON        = "delta.checkpoint.writeStatsAsJson"
	keyStatsAsStruct      = "delta.checkpoint.writeStatsAsStruct"
	keyCheckpointPolicy   = "delta.checkpointPolicy"
	keyIndexedColumns     = "delta.dataSkippingNumIndexedCols"
	keyRowTracking        = "delta.enableRowTracking"
	keyStatsColumns       = "delta.dataSkippingStatsColumns"
	keySymlinks           = "delta.compatibility.symlinkFormatManifest.enabled"
	keyVectors            = "delta.enableDeletionVectors"
	keyWidening           = "delta.enableTypeWidening"
	keyMaxColumnID        = "delta.columnMapping.maxColumnId"
)

func (m *metadata) enabled(key string) bool { return strings.EqualFold(m.Configuration[key], "true") }

// fillDefaults spells as empty what some writers leave out, and others need.
func (m *metadata) fillDefaults() {
	if m.Format.Options == nil {
		m.Format.Options = map[string]string{}
	}
	if m.Configuration == nil {
		m.Configuration = map[string]string{}
	}
	if m.PartitionColumns == nil {
		m.PartitionColumns = []string{}
	}
}

func (m *metadata) equal(other *metadata) bool {
	return m.SchemaString == other.SchemaString && m.Name == other.Name && m.Description == other.Description &&
		slices.Equal(m.PartitionColumns, other.PartitionColumns) && maps.Equal(m.Configuration, other.Configuration)
}

const engineName = "lakesql"

// commitInfo is the provenance of a commit. Writers may put any JSON there, so every field is optional.
type commitInfo struct {
	InCommitTimestamp   int64                      `json:"inCommitTimestamp,omitempty"`
	Timestamp           int64                      `json:"timestamp"`
	UserID              string                     `json:"userId,omitempty"`
	UserName            string                     `json:"userName,omitempty"`
	Operation           string                     `json:"operation"`
	OperationParameters map[string]json.RawMessage `json:"operationParameters"`
	OperationMetrics    map[string]json.RawMessage `json:"operationMetrics,omitempty"`
	Tags                map[string]string          `json:"tags,omitempty"`
	ClusterID           string                     `json:"clusterId,omitempty"`
	ReadVersion         *int64                     `json:"readVersion,omitempty"`
	IsolationLevel      string                     `json:"isolationLevel,omitempty"`
	IsBlindAppend       *bool                      `json:"isBlindAppend,omitempty"`
	EngineInfo          string                     `json:"engineInfo,omitempty"`
	TxnID               string                     `json:"txnId,omitempty"`
}

// An appVersion is the txn action: how far some application has got.
type appVersion struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty"`
}

// A domainMetadata action belongs to some feature or application; checkpoints must keep it.
type domainMetadata struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

// A file is an add, remove, cdc or sidecar action.
type file struct {
	path       string // a URI, usually relative
	size       int64
	time       int64  // when it was modified or removed, in milliseconds
	partition  string // JSON, like the next two; empty if the action lacks it
	stats      string
	tags       string
	vector     *vector
	lineage    *lineage
	dataChange bool
}

// lineage is what row tracking and clustering record of a file. Whoever names the file again repeats it.
type lineage struct {
	BaseRowID  *int64 `json:"baseRowId,omitempty"`
	RowVersion *int64 `json:"defaultRowCommitVersion,omitempty"`
	Clusterer  string `json:"clusteringProvider,omitempty"`
}

func (f *file) ancestry() lineage {
	if f.lineage == nil {
		return lineage{}
	}
	return *f.lineage
}

// traced returns f's lineage, to be filled in.
func (f *file) traced() *lineage {
	if f.lineage == nil {
		f.lineage = new(lineage)
	}
	return f.lineage
}

// decodedPath returns the path that a URI in the log stands for. Some writers never encoded theirs.
func decodedPath(uri string) string {
	if path, err := url.PathUnescape(uri); err == nil {
		return path
	}
	return uri
}

// A fileKey identifies a logical file: a path with a deletion vector. It is a 128-bit hash, so that
// replay holds 16 bytes for a file and not its name.
type fileKey [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func (f *file) key() fileKey {
	type identity struct {
		path, storage, vector string
		offset                int64
	}
	id := identity{path: decodedPath(f.path)}
	if local, ok := strings.CutPrefix(id.path, "file:/"); ok {
		id.path = "/" + strings.TrimLeft(local, "/")
	}
	if v := f.vector; v != nil {
		id.storage, id.vector, id.offset = v.StorageType, v.PathOrInlineDv, v.Offset
	}
	return fileKey{maphash.Comparable(keySeeds[0], id), maphash.Comparable(keySeeds[1], id)}
}
