package iceberg

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

const firstPartitionID = 1000

type partitionSpec struct {
	ID     int              `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

type partitionField struct {
	Name      string `json:"name"`
	Transform string `json:"transform"`
	SourceID  int    `json:"source-id"`
	SourceIDs []int  `json:"source-ids,omitempty"` // version 3
	ID        int    `json:"field-id"`
}

// A partitioning is a spec bound to a schema.
type partitioning struct {
	id   int
	keys []partitionKey
}

// A partitionKey is one field of a partition tuple.
type partitionKey struct {
	page.Field           // Type is nil if only the manifests know it
	transform  transform // zero if Type is nil
	source     *column   // nil if Type is nil
}

func (m *metadata) partitioning(specID int, s *schema) (*partitioning, error) {
	spec, err := m.spec(specID)
	if err != nil {
		return nil, err
	}
	p := &partitioning{id: specID, keys: make([]partitionKey, len(spec.Fields))}
	for i, f := range spec.Fields {
		key := &p.keys[i]
		key.Field = page.Field{Name: f.Name, ID: f.ID, HasID: true}
		if len(f.SourceIDs) == 1 {
			f.SourceID = f.SourceIDs[0]
		}
		owner := m.schemaWith(f.SourceID, s)
		if owner == nil || len(f.SourceIDs) > 1 {
			continue
		}
		source := owner.columns[f.SourceID]
		if key.transform = parseTransform(f.Transform, source.Type); key.transform != (transform{}) {
			key.source, key.Type = source, key.transform.resultType(source.Type)
		}
	}
	return p, nil
}

// schemaFor returns a schema that has the spec's columns, which readers of a manifest's header need.
func (s *snapshot) schemaFor(spec *partitioning) *schema {
	for _, key := range spec.keys {
		if key.source != nil && s.columns.columns[key.source.ID] == nil {
			return s.schemaWith(key.source.ID, s.columns)
		}
	}
	return s.columns
}

// isPartitioned is false for a spec whose fields, if any, have all been voided.
func (p *partitioning) isPartitioned() bool {
	return slices.ContainsFunc(p.keys, func(k partitionKey) bool { return k.transform.name != void })
}

// fields returns those of the partition tuple.
func (p *partitioning) fields() []page.Field {
	fields := make([]page.Field, len(p.keys))
	for i, key := range p.keys {
		fields[i] = key.Field
	}
	return fields
}

// signature tells apart the ways in which one manifest is decoded as types are promoted.
func (p *partitioning) signature() string {
	var text strings.Builder
	for _, key := range p.keys {
		if text.WriteByte(';'); key.Type != nil {
			text.WriteString(key.Type.String())
		}
	}
	return text.String()
}
