package iceberg

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/lakesql/lakesql/internal/errs"
)

const (
	maxMetadataBytes  = 128 << 20
	maxFormatVersion  = 3
	mainBranch        = "main"
	branchRef, tagRef = "branch", "tag"
	noSnapshot        = -1 // how Java's writer spells a missing current snapshot
)

// metadata is one parsed metadata file. It is shared through the cache, so nobody changes it.
type metadata struct {
	FormatVersion       int               `json:"format-version"`
	UUID                string            `json:"table-uuid"`
	Location            string            `json:"location"`
	LastSequenceNumber  int64             `json:"last-sequence-number"`
	LastUpdated         int64             `json:"last-updated-ms"`
	LastColumnID        int               `json:"last-column-id"`
	OnlySchema          *schemaJSON       `json:"schema"` // version 1
	Schemas             []*schemaJSON     `json:"schemas"`
	CurrentSchemaID     int               `json:"current-schema-id"`
	OnlySpec            []partitionField  `json:"partition-spec"` // version 1
	Specs               []partitionSpec   `json:"partition-specs"`
	DefaultSpecID       int               `json:"default-spec-id"`
	LastPartitionID     int               `json:"last-partition-id"`
	SortOrders          []sortOrder       `json:"sort-orders"`
	DefaultSortOrderID  int               `json:"default-sort-order-id"`
	NextRowID           int64             `json:"next-row-id"`
	Properties          map[string]string `json:"properties"`
	CurrentSnapshotID   *snapshotID       `json:"current-snapshot-id"`
	Snapshots           []*snapshotJSON   `json:"snapshots"`
	SnapshotLog         []snapshotLogged  `json:"snapshot-log"`
	MetadataLog         []metadataLogged  `json:"metadata-log"`
	Refs                map[string]ref    `json:"refs"`
	Statistics          []statisticsFile  `json:"statistics"`
	PartitionStatistics []statisticsFile  `json:"partition-statistics"`

	document     *document
	snapshotByID map[snapshotID]*snapshotJSON
}

// A snapshotID is a long. Some writers draw it unsigned, and then it wraps around, as it does in their manifests.
type snapshotID int64

// UnmarshalJSON implements json.Unmarshaler.
func (id *snapshotID) UnmarshalJSON(text []byte) error {
	if n, err := strconv.ParseUint(string(text), 10, 64); err == nil {
		*id = snapshotID(n)
		return nil
	}
	return json.Unmarshal(text, (*int64)(id))
}

type snapshotJSON struct {
	ID             snapshotID      `json:"snapshot-id"`
	ParentID       *snapshotID     `json:"parent-snapshot-id,omitempty"`
	SequenceNumber int64           `json:"sequence-number,omitempty"`
	Timestamp      int64           `json:"timestamp-ms"`
	ManifestList   string          `json:"manifest-list,omitempty"`
	Manifests      []string        `json:"manifests,omitempty"` // version 1, in place of the list
	Summary        json.RawMessage `json:"summary,omitempty"`   // most queries read no summary
	SchemaID       *int            `json:"schema-id,omitempty"`
	FirstRowID     *int64          `json:"first-row-id,omitempty"`
	AddedRows      *int64          `json:"added-rows,omitempty"`
	KeyID          string          `json:"key-id,omitempty"`
}

type snapshotLogged struct {
	Timestamp  int64      `json:"timestamp-ms"`
	SnapshotID snapshotID `json:"snapshot-id"`
}

type metadataLogged struct {
	Timestamp int64  `json:"timestamp-ms"`
	File      string `json:"metadata-file"`
}

type ref struct {
	SnapshotID     snapshotID `json:"snapshot-id"`
	Type           string     `json:"type"`
	MaxRefAge      *int64     `json:"max-ref-age-ms,omitempty"`
	MinSnapshots   *int64     `json:"min-snapshots-to-keep,omitempty"`
	MaxSnapshotAge *int64     `json:"max-snapshot-age-ms,omitempty"`
}

type statisticsFile struct {
	SnapshotID snapshotID `json:"snapshot-id"`
	Path       string     `json:"statistics-path"`
	Blobs      []struct {
		Type       string            `json:"type"`
		Fields     []int             `json:"fields"`
		Properties map[string]string `json:"properties"`
	} `json:"blob-metadata"`
}

// parseMetadata reads a metadata file, plain or in gzip, and brings version 1 into the shape of the rest.
func parseMetadata(data []byte) (*metadata, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		var err error
		if data, err = gunzip(data); err != nil {
			return nil, err
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	m := &metadata{document: &document{text: data, length: len(data)}}
	err := json.Unmarshal(data, m)
	switch {
	case m.FormatVersion > maxFormatVersion: // whose fields may well have other types
		return nil, errs.Unsupportedf("Iceberg format version %d", m.FormatVersion)
	case err != nil:
		return nil, errs.Corruptf("invalid table metadata: %w", err)
	case m.FormatVersion < 1:
		return nil, errs.Corruptf("table metadata has no format-version")
	case slices.Contains(m.Schemas, nil) || slices.Contains(m.Snapshots, nil):
		return nil, errs.Corruptf("table metadata has a null schema or snapshot")
	}
	m.fillDefaults()
	return m, m.validate()
}

// gunzip measures before it keeps anything, so that a file past the limit costs no memory.
func gunzip(data []byte) ([]byte, error) {
	zr, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errs.Corruptf("invalid gzip: %w", err)
	}
	size, err := io.Copy(io.Discard, io.LimitReader(zr, maxMetadataBytes+1))
	if size > maxMetadataBytes {
		return nil, errMetadataSize()
	}
	plain := make([]byte, size)
	if err == nil {
		err = zr.Reset(bytes.NewReader(data))
	}
	if err == nil {
		_, err = io.ReadFull(zr, plain)
	}
	if err != nil {
		return nil, errs.Corruptf("invalid gzip: %w", err)
	}
	return plain, nil
}

func errMetadataSize() error {
	return errs.New(errs.Limit, "table metadata is larger than the limit of %d MiB", maxMetadataBytes>>20)
}

func (m *metadata) fillDefaults() {
	if len(m.Schemas) == 0 && m.OnlySchema != nil {
		m.Schemas, m.CurrentSchemaID = []*schemaJSON{m.OnlySchema}, m.OnlySchema.ID
	}
	if len(m.Specs) == 0 {
		m.Specs = []partitionSpec{{ID: m.DefaultSpecID, Fields: m.OnlySpec}}
	}
	for _, spec := range m.Specs {
		for i := range spec.Fields {
			if spec.Fields[i].ID == 0 {
				spec.Fields[i].ID = firstPartitionID + i
			}
			m.LastPartitionID = max(m.LastPartitionID, spec.Fields[i].ID)
		}
	}
	m.LastPartitionID = max(m.LastPartitionID, firstPartitionID-1)
	if len(m.SortOrders) == 0 {
		m.SortOrders = []sortOrder{unsorted}
	}
	if m.CurrentSnapshotID != nil && *m.CurrentSnapshotID == noSnapshot {
		m.CurrentSnapshotID = nil
	}
	if m.Refs == nil {
		m.Refs = map[string]ref{}
	}
	if main, ok := m.Refs[mainBranch]; ok && m.CurrentSnapshotID == nil {
		m.CurrentSnapshotID = &main.SnapshotID
	} else if !ok && m.CurrentSnapshotID != nil {
		m.Refs[mainBranch] = ref{SnapshotID: *m.CurrentSnapshotID, Type: branchRef}
	}
	m.snapshotByID = make(map[snapshotID]*snapshotJSON, len(m.Snapshots))
	for _, s := range m.Snapshots {
		m.snapshotByID[s.ID] = s
	}
}

func (m *metadata) validate() error {
	if m.CurrentSnapshotID != nil && m.current() == nil {
		return errs.Corruptf("the current snapshot %d is not among the table's snapshots", *m.CurrentSnapshotID)
	}
	if m.CurrentSnapshotID != nil && m.Refs[mainBranch].SnapshotID != *m.CurrentSnapshotID {
		return errs.Corruptf("the current snapshot %d is not that of the main branch", *m.CurrentSnapshotID)
	}
	return nil
}

// head returns the snapshot that a branch or tag names, or nil.
func (m *metadata) head(name string) *snapshotJSON {
	if r, ok := m.Refs[name]; ok {
		return m.snapshotByID[r.SnapshotID]
	}
	return nil
}

// current returns the head of the main branch, or nil if nothing was ever written.
func (m *metadata) current() *snapshotJSON {
	if m.CurrentSnapshotID == nil {
		return nil
	}
	return m.snapshotByID[*m.CurrentSnapshotID]
}

// ancestry returns s and those of its ancestors that have not expired, newest first.
func (m *metadata) ancestry(s *snapshotJSON) []*snapshotJSON {
	var line []*snapshotJSON
	for s != nil && len(line) < len(m.Snapshots) { // the bound ends a cycle
		line = append(line, s)
		if s.ParentID == nil {
			break
		}
		s = m.snapshotByID[*s.ParentID]
	}
	return line
}

func (m *metadata) spec(id int) (partitionSpec, error) {
	for _, spec := range m.Specs {
		if spec.ID == id {
			return spec, nil
		}
	}
	return partitionSpec{}, errs.Corruptf("table metadata has no partition spec %d", id)
}

func (m *metadata) intProperty(name string, fallback int64) int64 {
	if n, err := strconv.ParseInt(m.Properties[name], 10, 64); err == nil {
		return n
	}
	return fallback
}

// boolProperty follows Java, for which anything but "true" in some case is false.
func (m *metadata) boolProperty(name string, fallback bool) bool {
	if text, ok := m.Properties[name]; ok {
		return strings.EqualFold(text, "true")
	}
	return fallback
}

func (m *metadata) metadataLogLength() int {
	return int(max(1, min(m.intProperty(previousVersionsProperty, 100), math.MaxInt32)))
}

// size estimates the bytes that m keeps alive.
func (m *metadata) size() int64 { return 3 * int64(m.document.length) }

// summary returns the snapshot's summary. Some writers spell its counts as numbers.
func (s *snapshotJSON) summary() map[string]string {
	var raw map[string]json.RawMessage
	if json.Unmarshal(s.Summary, &raw) != nil {
		return map[string]string{}
	}
	summary := make(map[string]string, len(raw))
	for key, value := range raw {
		summary[key] = unquoted(value)
	}
	return summary
}

// unquoted returns the text of a JSON string, and any other JSON as it is spelt.
func unquoted(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
