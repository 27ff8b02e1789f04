package iceberg

import (
	"encoding/json"
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

const nameMappingProperty = "schema.name-mapping.default"

// unnamed starts a field's physical names. New files then take its own name, and in a file that has no
// field ids it is found by those of the name mapping alone.
var unnamed = []string{""}

type mappedField struct {
	ID     *int          `json:"field-id,omitempty"`
	Names  []string      `json:"names"`
	Fields []mappedField `json:"fields,omitempty"`
}

func parseNameMapping(text string) (mapped []mappedField, err error) {
	if text != "" {
		if err := json.Unmarshal([]byte(text), &mapped); err != nil {
			return nil, errs.Corruptf("invalid %s: %w", nameMappingProperty, err)
		}
	}
	return mapped, nil
}

// withNamesOf adds the names that fields have now. A name stays with the field that had it first, since
// that is what it means in the files that were imported.
func withNamesOf(mapped []mappedField, fields []fieldJSON) []mappedField {
	for _, f := range fields {
		at := slices.IndexFunc(mapped, func(m mappedField) bool { return m.ID != nil && *m.ID == f.ID })
		if at < 0 {
			at, mapped = len(mapped), append(mapped, mappedField{ID: &f.ID, Names: []string{}})
		}
		if !slices.ContainsFunc(mapped, func(m mappedField) bool { return slices.Contains(m.Names, f.Name) }) {
			mapped[at].Names = append(mapped[at].Names, f.Name)
		}
		if _, parts, err := partsOf(f.Type); err == nil {
			mapped[at].Fields = withNamesOf(mapped[at].Fields, parts)
		}
	}
	return mapped
}

func (m *metadata) mapping() table.Mapping {
	if m.Properties[nameMappingProperty] == "" {
		return table.ByIDAlone
	}
	return table.ByID
}
