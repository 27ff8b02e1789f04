package iceberg

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
)

// A document is the JSON of a metadata file. It is kept so that a commit passes on what is not
// modelled here, and need not spell the whole history again.
type document struct {
	length int
	text   []byte // nil if it was derived from another

	once    sync.Once // only writers take it apart
	members object
	items   map[string][]json.RawMessage // of the lists below, in step with the model's
}

// The members whose items are passed on as they were spelt.
const (
	schemaList              = "schemas"
	specList                = "partition-specs"
	sortOrderList           = "sort-orders"
	snapshotList            = "snapshots"
	statisticsList          = "statistics"
	partitionStatisticsList = "partition-statistics"
)

// An object is a JSON object whose members are encoded already.
type object map[string]json.RawMessage

// encode is for this package's own types, which always have a JSON form.
func encode[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

// parts returns m's document, taken apart.
func (m *metadata) parts() *document {
	d := m.document
	d.once.Do(func() {
		if d.members != nil {
			return
		}
		d.members = object{}
		_ = json.Unmarshal(d.text, &d.members) // it has been parsed before, unless it is empty
		d.items = map[string][]json.RawMessage{
			schemaList: itemsOf(d.members[schemaList], m.Schemas), specList: itemsOf(d.members[specList], m.Specs),
			sortOrderList: itemsOf(d.members[sortOrderList], m.SortOrders), snapshotList: itemsOf(d.members[snapshotList], m.Snapshots),
			statisticsList:          itemsOf(d.members[statisticsList], m.Statistics),
			partitionStatisticsList: itemsOf(d.members[partitionStatisticsList], m.PartitionStatistics),
		}
		maps.DeleteFunc(d.members, func(name string, _ json.RawMessage) bool { _, isList := d.items[name]; return isList })
	})
	return d
}

// itemsOf splits a list, or spells the model's where version 1 left it out.
func itemsOf[T any](list json.RawMessage, model []T) (items []json.RawMessage) {
	if json.Unmarshal(list, &items) == nil && len(items) == len(model) {
		return items
	}
	items = make([]json.RawMessage, len(model))
	for i, item := range model {
		items[i] = encode(item)
	}
	return items
}

// with returns the metadata that the updates make of m.
func (m *metadata) with(updates []update) *metadata {
	next, d := *m, m.parts()
	next.document = &document{length: d.length, members: d.members, items: maps.Clone(d.items)}
	next.Properties, next.Refs, next.snapshotByID = cloned(m.Properties), cloned(m.Refs), cloned(m.snapshotByID)
	for _, u := range updates {
		u.apply(&next)
	}
	return &next
}

func cloned[K comparable, V any](m map[K]V) map[K]V {
	if m == nil {
		return map[K]V{}
	}
	return maps.Clone(m)
}

func addItem[T any](d *document, name string, model *[]T, item T) {
	*model, d.items[name] = append(slices.Clip(*model), item), append(slices.Clip(d.items[name]), encode(item))
}

func dropItems[T any](d *document, name string, model *[]T, drop func(T) bool) {
	all, spelt := *model, d.items[name]
	*model, d.items[name] = nil, nil
	for i, item := range all {
		if !drop(item) {
			*model, d.items[name] = append(*model, item), append(d.items[name], spelt[i])
		}
	}
}

// spell returns the text of a metadata file.
func (m *metadata) spell() []byte {
	d, current := m.parts(), snapshotID(noSnapshot)
	if m.CurrentSnapshotID != nil {
		current = *m.CurrentSnapshotID
	}
	members := maps.Clone(d.members)
	maps.Copy(members, object{
		"format-version": encode(m.FormatVersion), "location": encode(m.Location), "last-updated-ms": encode(m.LastUpdated),
		"last-column-id": encode(m.LastColumnID), "current-schema-id": encode(m.CurrentSchemaID),
		"last-partition-id": encode(m.LastPartitionID), "default-spec-id": encode(m.DefaultSpecID),
		"default-sort-order-id": encode(m.DefaultSortOrderID), "properties": encode(m.Properties),
		"current-snapshot-id": encode(current), "refs": encode(m.Refs),
		"snapshot-log": spellSnapshotLog(m.SnapshotLog), "metadata-log": encode(orEmpty(m.MetadataLog)),
	})
	if m.UUID != "" {
		members["table-uuid"] = encode(m.UUID)
	}
	if m.FormatVersion == 1 {
		spec, _ := m.spec(m.DefaultSpecID) // Begin found it
		members["schema"], members["partition-spec"] = encode(m.schemaJSON(m.CurrentSchemaID)), encode(orEmpty(spec.Fields))
	} else {
		members["last-sequence-number"] = encode(m.LastSequenceNumber)
		delete(members, "schema")
		delete(members, "partition-spec")
	}
	if m.hasLineage() {
		if members["next-row-id"] = encode(m.NextRowID); current == noSnapshot {
			members["current-snapshot-id"] = json.RawMessage("null")
		}
	}
	// encoding/json would check all of the history once more.
	text := bytes.NewBuffer(make([]byte, 0, d.length+4096))
	separator := '{'
	for _, name := range slices.Sorted(maps.Keys(members)) {
		fmt.Fprintf(text, "%c%s:%s", separator, encode(name), members[name])
		separator = ','
	}
	for _, name := range slices.Sorted(maps.Keys(d.items)) {
		fmt.Fprintf(text, ",%q:[", name)
		for i, item := range d.items[name] {
			if i > 0 {
				text.WriteByte(',')
			}
			text.Write(item)
		}
		text.WriteByte(']')
	}
	text.WriteByte('}')
	return text.Bytes()
}

// spellSnapshotLog does without reflection, since each commit spells an entry for every one before it.
func spellSnapshotLog(log []snapshotLogged) json.RawMessage {
	text := append(make([]byte, 0, 2+72*len(log)), '[')
	for _, logged := range log {
		text = strconv.AppendInt(append(text, `{"timestamp-ms":`...), logged.Timestamp, 10)
		text = append(strconv.AppendInt(append(text, `,"snapshot-id":`...), int64(logged.SnapshotID), 10), "},"...)
	}
	return append(bytes.TrimSuffix(text, []byte(",")), ']')
}

// orEmpty keeps a nil slice from being spelt as null.
func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
