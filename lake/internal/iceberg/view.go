package iceberg

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

const viewDialect = "trino"

// ViewMetadata is a view as Iceberg's view specification describes it.
type ViewMetadata struct {
	UUID             string            `json:"view-uuid"`
	FormatVersion    int               `json:"format-version"`
	CurrentVersionID int               `json:"current-version-id"`
	Versions         []viewVersion     `json:"versions"`
	Schemas          []*schemaJSON     `json:"schemas"`
	Properties       map[string]string `json:"properties"`
}

type viewVersion struct {
	ID              int               `json:"version-id"`
	SchemaID        int               `json:"schema-id"`
	Timestamp       int64             `json:"timestamp-ms"`
	Summary         map[string]string `json:"summary"`
	Representations []representation  `json:"representations"`
	Catalog         string            `json:"default-catalog,omitempty"`
	Namespace       []string          `json:"default-namespace"`
}

type representation struct {
	Type    string `json:"type"`
	SQL     string `json:"sql"`
	Dialect string `json:"dialect"`
}

// View returns the current version. Another engine's SQL may well parse and mean something else, so it is refused.
func (m *ViewMetadata) View(name table.Name) (*table.View, error) {
	if m.FormatVersion != 1 {
		return nil, errs.Unsupportedf("view %s, of Iceberg view format version %d,", name, m.FormatVersion)
	}
	at := slices.IndexFunc(m.Versions, func(v viewVersion) bool { return v.ID == m.CurrentVersionID })
	if at < 0 || slices.Contains(m.Schemas, nil) {
		return nil, errs.Corruptf("the metadata of view %s lacks its current version", name)
	}
	current := m.Versions[at]
	view := &table.View{Catalog: current.Catalog, Schema: cmp.Or(strings.Join(current.Namespace, "."), name.Schema), Comment: m.Properties[commentProperty]}
	var dialects []string
	for _, r := range current.Representations {
		if dialects = append(dialects, r.Dialect); r.Type == "sql" && strings.EqualFold(r.Dialect, viewDialect) {
			view.SQL = r.SQL
		}
	}
	if view.SQL == "" {
		return nil, errs.Unsupportedf("view %s, which is in the SQL of %s and not in Trino's,", name, strings.Join(dialects, " and "))
	}
	columns, err := (&metadata{Schemas: m.Schemas}).schema(current.SchemaID)
	if err != nil {
		return nil, err
	}
	for _, f := range columns.fields {
		view.Columns = append(view.Columns, table.ViewColumn{Name: f.Name, Type: spellType(f.Type)})
	}
	return view, nil
}

// spellType quotes the names of fields, so that the text parses again.
func spellType(t *page.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		if parts[i] = spellType(f.Type); t.Kind == page.Row {
			parts[i] = quoted(f.Name) + " " + parts[i]
		}
	}
	return t.Kind.String() + "(" + strings.Join(parts, ", ") + ")"
}

// A ViewDraft is the next version of a view.
type ViewDraft struct {
	columns *schemaJSON
	lastID  int
	version viewVersion
	comment string
}

// NewViewDraft takes the namespace that the view's Schema stands for.
func NewViewDraft(view table.View, namespace []string, now time.Time) (*ViewDraft, error) {
	columns := make([]page.Field, len(view.Columns))
	for i, c := range view.Columns {
		columns[i] = named(c.Name, c.Of)
	}
	e := &evolution{metadata: &metadata{FormatVersion: maxFormatVersion}}
	fields, err := e.number(columns)
	return &ViewDraft{&schemaJSON{Type: "struct", Fields: fields}, e.lastID, viewVersion{
		ID: 1, Timestamp: now.UnixMilli(), Summary: map[string]string{engineKey: engineName},
		Representations: []representation{{"sql", view.SQL, viewDialect}}, Catalog: view.Catalog, Namespace: namespace,
	}, view.Comment}, err
}

// CreateRequest returns a CreateViewRequest.
func (d *ViewDraft) CreateRequest(name string) json.RawMessage {
	properties := map[string]string{}
	setOrDelete(properties, commentProperty, d.comment)
	return encode(object{"name": encode(name), "schema": encode(d.columns), "view-version": encode(d.version), "properties": encode(properties)})
}

type (
	addViewVersion struct {
		Version viewVersion `json:"view-version"`
	}
	setCurrentViewVersion struct {
		ID int `json:"view-version-id"`
	}
)

func (addViewVersion) action() string        { return "add-view-version" }
func (setCurrentViewVersion) action() string { return "set-current-view-version" }

// ReplaceRequest returns a CommitViewRequest.
func (d *ViewDraft) ReplaceRequest(old *ViewMetadata) json.RawMessage {
	columns, version := d.columns.unparsed(), d.version
	for _, v := range old.Versions {
		version.ID, columns.ID = max(version.ID, v.ID+1), max(columns.ID, v.SchemaID+1)
	}
	version.SchemaID = lastAdded
	updates := []action{addSchema{columns, d.lastID}, addViewVersion{version}, setCurrentViewVersion{lastAdded}}
	if d.comment != "" {
		updates = append(updates, setProperties{map[string]string{commentProperty: d.comment}})
	} else if _, ok := old.Properties[commentProperty]; ok {
		updates = append(updates, removeProperties{[]string{commentProperty}})
	}
	return encode(Commit{[]requirement{{Type: "assert-view-uuid", UUID: old.UUID}}, spellUpdates(updates)})
}
