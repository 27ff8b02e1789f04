package iceberg

import (
	"encoding/json"
	"maps"
	"slices"
)

// An update is one change to a table's metadata, as the REST protocol names and spells it. It is
// either sent to a catalog or applied here.
type update interface {
	action
	// apply changes a copy that metadata.with has made. Its slices are still shared.
	apply(*metadata)
}

// An action is an update of a table or a view.
type action interface{ action() string }

// A requirement is what a catalog must find before it applies the updates. Without one, the
// swap of the whole metadata file meets them all.
type requirement struct {
	Type            string          `json:"type"`
	UUID            string          `json:"uuid,omitempty"`
	Ref             string          `json:"ref,omitempty"`
	SnapshotID      json.RawMessage `json:"snapshot-id,omitempty"` // null if the ref must not exist
	SchemaID        *int            `json:"current-schema-id,omitempty"`
	LastFieldID     *int            `json:"last-assigned-field-id,omitempty"`
	SpecID          *int            `json:"default-spec-id,omitempty"`
	LastPartitionID *int            `json:"last-assigned-partition-id,omitempty"`
	SortOrderID     *int            `json:"default-sort-order-id,omitempty"`
}

// A Commit is the protocol's CommitTableRequest, without the table's name.
type Commit struct {
	Requirements []requirement `json:"requirements"`
	Updates      []object      `json:"updates"`
}

// spellUpdates adds each update's action to its members.
func spellUpdates[U action](updates []U) []object {
	spelt := make([]object, len(updates))
	for i, u := range updates {
		_ = json.Unmarshal(encode(u), &spelt[i]) // each is a struct
		spelt[i]["action"] = encode(u.action())
	}
	return spelt
}

// requirements keep the updates from landing on a table that has changed under them. Every branch
// is held, since all of them draw on the table's sequence numbers and row ids.
func (m *metadata) requirements(updates []update) []requirement {
	required := []requirement{
		{Type: "assert-table-uuid", UUID: m.UUID},
		{Type: "assert-current-schema-id", SchemaID: &m.CurrentSchemaID},
		{Type: "assert-last-assigned-field-id", LastFieldID: &m.LastColumnID},
	}
	refs := map[string]bool{mainBranch: true}
	for name, r := range m.Refs {
		if r.Type == branchRef {
			refs[name] = true
		}
	}
	for _, u := range updates {
		switch u := u.(type) {
		case setRef:
			refs[u.Name] = true
		case removeRef:
			refs[u.Name] = true
		case addSpec:
			required = append(required, requirement{Type: "assert-last-assigned-partition-id", LastPartitionID: &m.LastPartitionID})
		case setDefaultSpec, setCurrentSchema:
			required = append(required, requirement{Type: "assert-default-spec-id", SpecID: &m.DefaultSpecID})
		case setDefaultSortOrder:
			required = append(required, requirement{Type: "assert-default-sort-order-id", SortOrderID: &m.DefaultSortOrderID})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		var id *snapshotID
		if r, ok := m.Refs[name]; ok {
			id = &r.SnapshotID
		}
		required = append(required, requirement{Type: "assert-ref-snapshot-id", Ref: name, SnapshotID: encode(id)})
	}
	return required
}

// creation returns the updates that make m, which has no snapshot, from nothing.
func (m *metadata) creation() []update {
	spec, _ := m.spec(m.DefaultSpecID) // Begin found it
	updates := []update{
		assignUUID{m.UUID}, upgradeVersion{m.FormatVersion},
		addSchema{m.schemaJSON(m.CurrentSchemaID), m.LastColumnID}, setCurrentSchema{lastAdded},
		addSpec{partitionSpec{spec.ID, orEmpty(spec.Fields)}}, setDefaultSpec{lastAdded},
		addSortOrder{m.sortOrder()}, setDefaultSortOrder{lastAdded}, setLocation{m.Location},
	}
	if len(m.Properties) > 0 {
		updates = append(updates, setProperties{m.Properties})
	}
	return updates
}

// lastAdded stands for the id of the schema, spec or sort order that the commit has just added.
const lastAdded = -1

type (
	assignUUID struct {
		UUID string `json:"uuid"`
	}
	upgradeVersion struct {
		Version int `json:"format-version"`
	}
	setLocation struct {
		Location string `json:"location"`
	}
	addSchema struct {
		Schema       *schemaJSON `json:"schema"`
		LastColumnID int         `json:"last-column-id"`
	}
	setCurrentSchema struct {
		ID int `json:"schema-id"`
	}
	addSpec struct {
		Spec partitionSpec `json:"spec"`
	}
	setDefaultSpec struct {
		ID int `json:"spec-id"`
	}
	addSortOrder struct {
		Order sortOrder `json:"sort-order"`
	}
	setDefaultSortOrder struct {
		ID int `json:"sort-order-id"`
	}
	setProperties struct {
		Updates map[string]string `json:"updates"`
	}
	removeProperties struct {
		Removals []string `json:"removals"`
	}
	addSnapshot struct {
		Snapshot *snapshotJSON `json:"snapshot"`
	}
	removeSnapshots struct {
		IDs []snapshotID `json:"snapshot-ids"`
	}
	setRef struct {
		Name string `json:"ref-name"`
		ref
	}
	removeRef struct {
		Name string `json:"ref-name"`
	}
)

func (assignUUID) action() string          { return "assign-uuid" }
func (upgradeVersion) action() string      { return "upgrade-format-version" }
func (setLocation) action() string         { return "set-location" }
func (addSchema) action() string           { return "add-schema" }
func (setCurrentSchema) action() string    { return "set-current-schema" }
func (addSpec) action() string             { return "add-spec" }
func (setDefaultSpec) action() string      { return "set-default-spec" }
func (addSortOrder) action() string        { return "add-sort-order" }
func (setDefaultSortOrder) action() string { return "set-default-sort-order" }
func (setProperties) action() string       { return "set-properties" }
func (removeProperties) action() string    { return "remove-properties" }
func (addSnapshot) action() string         { return "add-snapshot" }
func (removeSnapshots) action() string     { return "remove-snapshots" }
func (setRef) action() string              { return "set-snapshot-ref" }
func (removeRef) action() string           { return "remove-snapshot-ref" }

func (u assignUUID) apply(m *metadata)     { m.UUID = u.UUID }
func (u upgradeVersion) apply(m *metadata) { m.FormatVersion = u.Version }
func (u setLocation) apply(m *metadata)    { m.Location = u.Location }

func (u addSchema) apply(m *metadata) {
	addItem(m.document, schemaList, &m.Schemas, u.Schema.unparsed())
	m.LastColumnID = max(m.LastColumnID, u.LastColumnID)
}

func (u setCurrentSchema) apply(m *metadata) {
	if m.CurrentSchemaID = u.ID; u.ID == lastAdded {
		m.CurrentSchemaID = m.Schemas[len(m.Schemas)-1].ID
	}
}

func (u addSpec) apply(m *metadata) {
	addItem(m.document, specList, &m.Specs, u.Spec)
	m.LastPartitionID = max(m.LastPartitionID, firstPartitionID-1)
	for _, f := range u.Spec.Fields {
		m.LastPartitionID = max(m.LastPartitionID, f.ID)
	}
}

func (u setDefaultSpec) apply(m *metadata) {
	if m.DefaultSpecID = u.ID; u.ID == lastAdded {
		m.DefaultSpecID = m.Specs[len(m.Specs)-1].ID
	}
}

func (u addSortOrder) apply(m *metadata) { addItem(m.document, sortOrderList, &m.SortOrders, u.Order) }

func (u setDefaultSortOrder) apply(m *metadata) {
	if m.DefaultSortOrderID = u.ID; u.ID == lastAdded {
		m.DefaultSortOrderID = m.SortOrders[len(m.SortOrders)-1].ID
	}
}

func (u setProperties) apply(m *metadata) {
	maps.Copy(m.Properties, u.Updates)
	if _, ok := u.Updates[nameMappingProperty]; ok {
		m.forgetParsedSchemas()
	}
}

func (u removeProperties) apply(m *metadata) {
	for _, name := range u.Removals {
		if delete(m.Properties, name); name == nameMappingProperty {
			m.forgetParsedSchemas()
		}
	}
}

func (u addSnapshot) apply(m *metadata) {
	s := u.Snapshot
	addItem(m.document, snapshotList, &m.Snapshots, s)
	m.snapshotByID[s.ID], m.LastSequenceNumber = s, max(m.LastSequenceNumber, s.SequenceNumber)
	if s.AddedRows != nil {
		m.NextRowID = *s.FirstRowID + *s.AddedRows
	}
}

func (u removeSnapshots) apply(m *metadata) {
	for _, id := range u.IDs {
		delete(m.snapshotByID, id)
	}
	isStale := func(f statisticsFile) bool { return m.snapshotByID[f.SnapshotID] == nil }
	dropItems(m.document, snapshotList, &m.Snapshots, func(s *snapshotJSON) bool { return m.snapshotByID[s.ID] == nil })
	dropItems(m.document, statisticsList, &m.Statistics, isStale)
	dropItems(m.document, partitionStatisticsList, &m.PartitionStatistics, isStale)
	// A gap in the log would make a time that lies in it pick the snapshot before.
	for i, logged := range slices.Backward(m.SnapshotLog) {
		if m.snapshotByID[logged.SnapshotID] == nil {
			m.SnapshotLog = m.SnapshotLog[i+1:]
			break
		}
	}
}

func (u setRef) apply(m *metadata) {
	if m.Refs[u.Name] = u.ref; u.Name == mainBranch {
		m.CurrentSnapshotID = &u.SnapshotID
		m.SnapshotLog = append(slices.Clip(m.SnapshotLog), snapshotLogged{m.LastUpdated, u.SnapshotID})
	}
}

func (u removeRef) apply(m *metadata) {
	if delete(m.Refs, u.Name); u.Name == mainBranch {
		m.CurrentSnapshotID = nil
	}
}
