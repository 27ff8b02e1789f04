package iceberg

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// This file turns SQL's partitioning into a spec.

var transformCall = regexp.MustCompile(`(?s)^(\w+)\s*\(\s*(.+?)\s*(?:,\s*(\d+)\s*)?\)$`)

// nameSuffixes make the name of a partition field from that of its column.
var nameSuffixes = map[string]string{
	identity: "", bucket: "_bucket", truncate: "_trunc", year: "_year", month: "_month", day: "_day", hour: "_hour", void: "_null",
}

// parsePartitioning reads Trino's spelling: a column, day(ts), bucket(id, 16). The fields have no ids yet.
func parsePartitioning(items []string, s *schema) ([]partitionField, error) {
	fields := []partitionField{}
	for _, item := range items {
		name, text := strings.TrimSpace(item), identity
		if parts := transformCall.FindStringSubmatch(name); parts != nil {
			if name, text = parts[2], strings.ToLower(parts[1]); parts[3] != "" {
				text += "[" + parts[3] + "]"
			}
		}
		source, err := s.find("partition", name)
		if err != nil {
			return nil, err
		}
		t := parseTransform(text, source.Type)
		if t == (transform{}) {
			return nil, errs.New(errs.Invalid, "cannot partition by %s on a column of type %s: the transforms are year, month, day, hour, bucket(column, n), truncate(column, n) and void", item, source.Type)
		}
		f := partitionField{Name: s.fullName(source) + nameSuffixes[t.name], Transform: text, SourceID: source.ID}
		if t.name != identity && page.Find(s.fields, f.Name) >= 0 {
			return nil, errs.New(errs.Invalid, "the partition field of %s would be named %q, as a column is", item, f.Name)
		}
		if slices.ContainsFunc(fields, f.repeats) {
			return nil, errs.New(errs.Invalid, "partitioning by %s repeats an earlier partition field", item)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// repeats follows Java's library, which cannot load a spec with two units of time for one column.
func (f partitionField) repeats(other partitionField) bool {
	units := []string{year, month, day, hour}
	return f.Name == other.Name || f.SourceID == other.SourceID && slices.Contains(units, f.Transform) && slices.Contains(units, other.Transform)
}

func (f partitionField) isEquivalent(other partitionField) bool {
	return f.SourceID == other.SourceID && f.Transform == other.Transform
}

// partitionedBy returns the updates that make fields the spec of new files.
func (m *metadata) partitionedBy(fields []partitionField) []update {
	var known []partitionField
	next := partitionSpec{}
	for _, spec := range m.Specs {
		known, next.ID = append(known, spec.Fields...), max(next.ID, spec.ID+1)
	}
	reusable, lastID := known, max(m.LastPartitionID, firstPartitionID-1)
	current, _ := m.spec(m.DefaultSpecID)
	if m.FormatVersion == 1 {
		reusable = current.Fields
	}
	for _, f := range fields {
		if at := slices.IndexFunc(reusable, f.isEquivalent); at >= 0 {
			f = reusable[at]
		} else if lastID++; slices.ContainsFunc(known, func(old partitionField) bool { return old.Name == f.Name }) {
			f.ID, f.Name = lastID, fmt.Sprint(f.Name, "_", lastID) // $partitions has the fields of all specs side by side
		} else {
			f.ID = lastID
		}
		next.Fields = append(next.Fields, f)
	}
	if m.FormatVersion == 1 {
		next.Fields = inPlacesOf(current.Fields, next.Fields)
	}
	for _, spec := range m.Specs {
		switch {
		case !slices.EqualFunc(spec.Fields, next.Fields, func(a, b partitionField) bool { return a.ID == b.ID && a.isEquivalent(b) }):
		case spec.ID == m.DefaultSpecID:
			return nil
		default:
			return []update{setDefaultSpec{spec.ID}}
		}
	}
	return []update{addSpec{partitionSpec{next.ID, orEmpty(next.Fields)}}, setDefaultSpec{lastAdded}}
}

// inPlacesOf serves version 1, whose readers know a partition field by its place: one that goes is made void.
func inPlacesOf(old, fields []partitionField) (placed []partitionField) {
	for _, f := range old {
		if at := slices.IndexFunc(fields, f.isEquivalent); at >= 0 {
			fields = slices.Delete(fields, at, at+1)
		} else {
			f.Transform = void
		}
		placed = append(placed, f)
	}
	return append(placed, fields...)
}
