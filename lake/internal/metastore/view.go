package metastore

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// viewPrefixes start the comment in which Trino, Presto and Athena keep a view's definition.
// A materialized view is run as a plain one, so its rows are never stale.
var viewPrefixes = []string{"/* Presto View: ", "/* Presto Materialized View: "}

const viewSuffix = " */"

// storedView is Trino's ConnectorViewDefinition.
type storedView struct {
	OriginalSQL  string         `json:"originalSql"`
	Catalog      string         `json:"catalog,omitempty"`
	Schema       string         `json:"schema,omitempty"`
	Columns      []storedColumn `json:"columns"`
	Comment      string         `json:"comment,omitempty"`
	RunAsInvoker bool           `json:"runAsInvoker"` // a view of ours has no owner to run as
}

type storedColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// ParseView reads the JSON of a view's definition.
func ParseView(text []byte) (*table.View, error) {
	var stored storedView
	if err := json.Unmarshal(text, &stored); err != nil {
		return nil, err
	}
	view := &table.View{SQL: stored.OriginalSQL, Catalog: stored.Catalog, Schema: stored.Schema, Comment: stored.Comment}
	for _, column := range stored.Columns {
		view.Columns = append(view.Columns, table.ViewColumn{Name: column.Name, Type: column.Type})
	}
	return view, nil
}

// SpellView undoes ParseView.
func SpellView(view table.View) []byte {
	stored := storedView{OriginalSQL: view.SQL, Catalog: view.Catalog, Schema: view.Schema, Comment: view.Comment, RunAsInvoker: true}
	for _, column := range view.Columns {
		stored.Columns = append(stored.Columns, storedColumn{column.Name, column.Type})
	}
	text, _ := json.Marshal(stored) // strings always encode
	return text
}

// View returns the definition in a record of type VirtualView.
func (t *Table) View() (*table.View, error) {
	for _, prefix := range viewPrefixes {
		if encoded, ok := strings.CutPrefix(t.ViewText, prefix); ok {
			text, decodeErr := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, viewSuffix))
			view, err := ParseView(text)
			if err = cmp.Or(decodeErr, err); err != nil {
				return nil, errs.Corruptf("the definition of view %s: %w", t, err)
			}
			return view, nil
		}
	}
	return nil, errs.Unsupportedf("view %s, which is in Hive's or Spark's SQL and not in Trino's,", t)
}

// IsPlainView reports whether t is a view of Trino's that is not materialized.
func (t *Table) IsPlainView() bool {
	return t.Type == VirtualView && strings.HasPrefix(t.ViewText, viewPrefixes[0])
}

// ViewRecord returns the record that Trino makes for a view.
func ViewRecord(name table.Name, view table.View) *Table {
	return &Table{
		Schema: name.Schema, Name: name.Table, Type: VirtualView,
		Storage:    Storage{Columns: []Column{{Name: "dummy", Type: "string"}}},
		Parameters: map[string]string{"presto_view": "true", "comment": "Presto View"},
		ViewText:   viewPrefixes[0] + base64.StdEncoding.EncodeToString(SpellView(view)) + viewSuffix,
	}
}
