package iceberg

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// metadataTables have Trino's names and columns.
var metadataTables = map[string]func(*snapshot, context.Context) (table.Snapshot, error){
	"snapshots":            (*snapshot).snapshotsTable,
	"history":              (*snapshot).historyTable,
	"metadata_log_entries": (*snapshot).metadataLogTable,
	"refs":                 (*snapshot).refsTable,
	"properties":           (*snapshot).propertiesTable,
	"manifests":            (*snapshot).manifestsTable,
	"files":                (*snapshot).filesTable,
	"partitions":           (*snapshot).partitionsTable,
}

// Metadata implements table.Snapshot.
func (s *snapshot) Metadata(ctx context.Context, name string) (table.Snapshot, error) {
	if build := metadataTables[strings.ToLower(name)]; build != nil {
		return build(s, ctx)
	}
	return nil, errs.New(errs.TableNotFound, "metadata table $%s does not exist%s", name, errs.Suggest(name, slices.Sorted(maps.Keys(metadataTables))))
}

var instantType = page.Sized(page.TimestampTZ, 3)

func named(name string, t *page.Type) page.Field { return page.Field{Name: name, Type: t} }

func instant(millis int64) page.Value {
	return page.StampValue(page.Stamp{Micros: millis * microsPerMilli})
}

func nullable[T int | ~int64](n *T) page.Value {
	if n == nil {
		return page.Value{}
	}
	return page.IntValue(int64(*n))
}

func (id snapshotID) value() page.Value { return page.IntValue(int64(id)) }

func textOrNull(text string) page.Value {
	if text == "" {
		return page.Value{}
	}
	return page.TextValue(text)
}

// inline returns a table of the rows that fill adds.
func inline(columns []page.Field, fill func(add func(...page.Value))) table.Snapshot {
	rows := page.NewPage(columns)
	fill(rows.AppendRow)
	if rows.Len == 0 {
		return table.Inline(columns)
	}
	return table.Inline(columns, rows)
}

func (s *snapshot) snapshotsTable(context.Context) (table.Snapshot, error) {
	columns := []page.Field{
		named("committed_at", instantType), named("snapshot_id", longType), named("parent_id", longType),
		named("operation", stringType), named("manifest_list", stringType), named("summary", page.MapOf(stringType, stringType)),
	}
	return inline(columns, func(add func(...page.Value)) {
		for _, commit := range s.Snapshots {
			summary := commit.summary()
			var pairs []page.Value
			for _, key := range slices.Sorted(maps.Keys(summary)) {
				if key != "operation" {
					pairs = append(pairs, page.TextValue(key), page.TextValue(summary[key]))
				}
			}
			add(instant(commit.Timestamp), commit.ID.value(), nullable(commit.ParentID),
				textOrNull(summary["operation"]), textOrNull(commit.ManifestList), page.ListValue(pairs))
		}
	}), nil
}

func (s *snapshot) historyTable(context.Context) (table.Snapshot, error) {
	columns := []page.Field{
		named("made_current_at", instantType), named("snapshot_id", longType), named("parent_id", longType), named("is_current_ancestor", booleanType),
	}
	isAncestor := map[snapshotID]bool{}
	for _, commit := range s.ancestry(s.current()) {
		isAncestor[commit.ID] = true
	}
	return inline(columns, func(add func(...page.Value)) {
		for _, logged := range s.SnapshotLog {
			var parent page.Value
			if commit := s.snapshotByID[logged.SnapshotID]; commit != nil {
				parent = nullable(commit.ParentID)
			}
			add(instant(logged.Timestamp), logged.SnapshotID.value(), parent, page.BoolValue(isAncestor[logged.SnapshotID]))
		}
	}), nil
}

func (s *snapshot) metadataLogTable(context.Context) (table.Snapshot, error) {
	columns := []page.Field{
		named("timestamp", instantType), named("file", stringType), named("latest_snapshot_id", longType),
		named("latest_schema_id", intType), named("latest_sequence_number", longType),
	}
	return inline(columns, func(add func(...page.Value)) {
		for _, file := range append(slices.Clip(s.MetadataLog), metadataLogged{s.LastUpdated, s.paths.record(s.file.Path)}) {
			var latest *snapshotJSON
			for _, logged := range s.SnapshotLog {
				if logged.Timestamp <= file.Timestamp {
					latest = s.snapshotByID[logged.SnapshotID]
				}
			}
			var id, schemaID, sequence page.Value
			if latest != nil {
				id, schemaID, sequence = latest.ID.value(), nullable(latest.SchemaID), page.IntValue(latest.SequenceNumber)
			}
			add(instant(file.Timestamp), page.TextValue(file.File), id, schemaID, sequence)
		}
	}), nil
}

func (s *snapshot) refsTable(context.Context) (table.Snapshot, error) {
	columns := []page.Field{
		named("name", stringType), named("type", stringType), named("snapshot_id", longType),
		named("max_reference_age_in_ms", longType), named("min_snapshots_to_keep", intType), named("max_snapshot_age_in_ms", longType),
	}
	return inline(columns, func(add func(...page.Value)) {
		for _, name := range slices.Sorted(maps.Keys(s.Refs)) {
			r := s.Refs[name]
			add(page.TextValue(name), page.TextValue(strings.ToUpper(r.Type)), r.SnapshotID.value(),
				nullable(r.MaxRefAge), nullable(r.MinSnapshots), nullable(r.MaxSnapshotAge))
		}
	}), nil
}

func (s *snapshot) propertiesTable(context.Context) (table.Snapshot, error) {
	return inline([]page.Field{named("key", stringType), named("value", stringType)}, func(add func(...page.Value)) {
		for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
			add(page.TextValue(key), page.TextValue(s.Properties[key]))
		}
	}), nil
}
