package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func createStatement(name string, d *table.Definition) string {
	const indent = ",\n   "
	columns := lists.Map(d.Columns, func(f page.Field) string {
		text := syntax.Quote(f.Name) + " " + typeText(f.Type)
		if fallback, ok := d.Defaults[f.Name]; ok {
			text += " DEFAULT " + fallback
		}
		if e, ok := d.Generated[f.Name]; ok {
			text += " GENERATED ALWAYS AS (" + cmp.Or(e.SQL, e.Spark) + ")"
		}
		if i, ok := d.Identities[f.Name]; ok {
			text += fmt.Sprintf(" GENERATED %s AS IDENTITY (START WITH %d INCREMENT BY %d)", map[bool]string{true: "ALWAYS", false: "BY DEFAULT"}[i.Always], i.Start, i.Step)
		}
		if f.NotNull {
			text += " NOT NULL"
		}
		if f.Comment != "" {
			text += " COMMENT " + syntax.QuoteText(f.Comment)
		}
		return text
	})
	text := fmt.Sprintf("CREATE TABLE %s (\n   %s\n)", name, strings.Join(append(columns, constraintTexts(d)...), indent))
	if d.Comment != "" {
		text += "\nCOMMENT " + syntax.QuoteText(d.Comment)
	}
	if properties := propertyTexts(d); len(properties) > 0 {
		text += fmt.Sprintf("\nWITH (\n   %s\n)", strings.Join(properties, indent))
	}
	return text
}

func constraintTexts(d *table.Definition) (texts []string) {
	add := func(name, text string, enforced bool) {
		if name != "" {
			text = "CONSTRAINT " + syntax.Quote(name) + " " + text
		}
		if !enforced {
			text += " NOT ENFORCED"
		}
		texts = append(texts, text)
	}
	for _, k := range d.Keys {
		add(k.Name, map[bool]string{true: "PRIMARY KEY", false: "UNIQUE"}[k.Primary]+" ("+syntax.QuoteAll(k.Columns, ", ")+")", !k.NotEnforced)
	}
	for _, k := range d.ForeignKeys {
		add(k.Name, "FOREIGN KEY ("+syntax.QuoteAll(k.Columns, ", ")+") REFERENCES "+k.References, false)
	}
	for _, c := range d.Checks {
		add(c.Name, "CHECK ("+cmp.Or(c.SQL, c.Spark)+")", true)
	}
	return texts
}

func propertyTexts(d *table.Definition) []string {
	values := map[string]string{}
	for name, value := range d.Properties {
		if _, err := strconv.ParseInt(value, 10, 64); err != nil && value != "true" && value != "false" {
			value = syntax.QuoteText(value)
		}
		values[name] = value
	}
	for name, value := range map[string]string{"table_type": string(d.Type), "format": string(d.Format), "location": d.Location} {
		if value != "" {
			values[name] = syntax.QuoteText(value)
		}
	}
	if len(d.Partitioning) > 0 {
		name := "partitioned_by"
		if d.Type == table.Iceberg {
			name = "partitioning"
		}
		values[name] = "ARRAY[" + strings.Join(lists.Map(d.Partitioning, syntax.QuoteText), ",") + "]"
	}
	return lists.Map(slices.Sorted(maps.Keys(values)), func(name string) string { return syntax.Quote(name) + " = " + values[name] })
}

// typeText spells a type so that it parses again, whatever its fields are called.
func typeText(t *page.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	parts := lists.Map(t.Fields, func(f page.Field) string {
		if t.Kind == page.Row && f.Name != "" {
			return syntax.Quote(f.Name) + " " + typeText(f.Type)
		}
		return typeText(f.Type)
	})
	return t.Kind.String() + "(" + strings.Join(parts, ", ") + ")"
}
