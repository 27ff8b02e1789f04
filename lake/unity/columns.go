package unity

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/lake/internal/delta"
	"github.com/lakesql/lakesql/lake/internal/sparkschema"
)

// typeOf spells a type for the Delta API, which hyphenates the names that the log has in camel case.
func typeOf(t *sparkschema.Type) json.RawMessage {
	members := map[string]json.RawMessage{"type": encode(t.Name)}
	switch t.Name {
	case sparkschema.Array:
		members["element-type"], members["contains-null"] = typeOf(t.Element), encode(!t.Required)
	case sparkschema.Map:
		members["key-type"], members["value-type"], members["value-contains-null"] = typeOf(t.Key), typeOf(t.Element), encode(!t.Required)
	case sparkschema.Struct:
		fields := make([]json.RawMessage, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = fieldOf(f, typeOf(f.Type))
		}
		members["fields"] = encode(fields)
	default:
		return encode(t.Name)
	}
	return encode(members)
}

func fieldOf(f *sparkschema.Field, spelt json.RawMessage) json.RawMessage {
	return encode(map[string]json.RawMessage{"name": encode(f.Name), "type": spelt, "nullable": encode(!f.Required), "metadata": encode(f.Notes)})
}

// A columnInfo is a column in the older API.
type columnInfo struct {
	Name      string `json:"name"`
	Text      string `json:"type_text"`
	JSON      string `json:"type_json"`
	Kind      string `json:"type_name"`
	Precision int    `json:"type_precision,omitempty"`
	Scale     int    `json:"type_scale"`
	Position  int    `json:"position"`
	Comment   string `json:"comment,omitempty"`
	Nullable  bool   `json:"nullable"`
	Partition *int   `json:"partition_index,omitempty"`
}

func columnsOf(outline *delta.Outline) (columns []columnInfo) {
	for i, f := range outline.Columns.Fields {
		kind, size, _ := strings.Cut(f.Type.Name, "(")
		c := columnInfo{
			Name: f.Name, Text: sqlText(f.Type), JSON: string(fieldOf(f, json.RawMessage(f.Type.String()))), Position: i,
			Kind: strings.ToUpper(strings.Replace(kind, "integer", "int", 1)), Comment: f.Note(sparkschema.CommentNote), Nullable: !f.Required,
		}
		_, _ = fmt.Sscanf(size, "%d,%d", &c.Precision, &c.Scale) // only a decimal has them
		if at := slices.Index(outline.Partitioning, f.Name); at >= 0 {
			c.Partition = &at
		}
		columns = append(columns, c)
	}
	return columns
}

var sqlNames = map[string]string{"byte": "tinyint", "short": "smallint", "integer": "int", "long": "bigint"}

// sqlText is Spark's catalogString.
func sqlText(t *sparkschema.Type) string {
	var parts []string
	switch t.Name {
	case sparkschema.Array:
		parts = []string{sqlText(t.Element)}
	case sparkschema.Map:
		parts = []string{sqlText(t.Key), sqlText(t.Element)}
	case sparkschema.Struct:
		for _, f := range t.Fields {
			parts = append(parts, f.Name+":"+sqlText(f.Type))
		}
	default:
		if name, differs := sqlNames[t.Name]; differs {
			return name
		}
		return t.Name
	}
	return t.Name + "<" + strings.Join(parts, ",") + ">"
}
