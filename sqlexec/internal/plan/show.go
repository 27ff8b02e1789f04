package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

func (p *Planner) show(s *syntax.Show) relation {
	if !p.ok() {
		return p.placeholder()
	}
	var r relation
	if s.Table == nil {
		r = p.showNames(s)
	} else if t := p.lookup(s.Table); t != nil {
		r = p.showTable(s.What, t)
	}
	if !p.ok() {
		return p.placeholder()
	}
	if s.Like != nil {
		args := []*expr.Expr{r.fields[0].value, p.constant(s.Like, "LIKE")}
		if s.Escape != nil {
			args = append(args, p.constant(s.Escape, "ESCAPE"))
		}
		r.rel = filter(r.rel, p.call("like", args...))
	}
	return r
}

func (p *Planner) showNames(s *syntax.Show) relation {
	var heading string
	var names []string
	var err error
	switch s.What {
	case syntax.ShowCatalogs:
		heading, names = "Catalog", []string{p.request.Catalog.Name()}
	case syntax.ShowFunctions:
		heading, names = "Function", functionNames()
	case syntax.ShowSchemas:
		if s.Name.Parts != nil {
			p.at(s.Name.Span)
			p.checkCatalog(s.Name.String())
		}
		heading = "Schema"
		names, err = schemasOf(p.ctx, p.request.Catalog)
	default:
		var tables []table.Listed
		tables, err = tablesOf(p.ctx, p.request.Catalog, p.schemaName(s.Name))
		heading, names = "Table", mapped(tables, func(t table.Listed) string { return t.Name })
	}
	p.fail(err)
	sorted := slices.Compact(slices.Sorted(slices.Values(names)))
	return p.constantRows(textColumns(heading), mapped(sorted, func(name string) []page.Value { return texts(name) })...)
}

func (p *Planner) showTable(what syntax.ShowKind, t *resolvedTable) relation {
	if what == syntax.ShowCreate {
		name := strings.Join(mapped([]string{p.request.Catalog.Name(), t.name.Schema, t.name.Table}, syntax.Quote), ".")
		if t.view != nil {
			return p.constantRows(textColumns("Create View"), texts("CREATE VIEW "+name+" AS\n"+t.view.SQL))
		}
		return p.constantRows(textColumns("Create Table"), texts(createStatement(name, t.snapshot.Definition())))
	}
	var definition table.Definition
	if t.view != nil {
		definition.Columns = mapped(p.view(t).fields, field.describe)
	} else {
		definition = *t.snapshot.Definition()
	}
	if what == syntax.ShowStats {
		return p.showStats(t, definition.Columns)
	}
	return p.constantRows(textColumns("Column", "Type", "Extra", "Comment"), mapped(definition.Columns, func(f page.Field) []page.Value {
		extra := ""
		if definition.Type == table.Hive && slices.Contains(definition.Partitioning, f.Name) {
			extra = "partition key"
		}
		return texts(f.Name, f.Type.String(), extra, f.Comment)
	})...)
}

func (p *Planner) showStats(t *resolvedTable, columns []page.Field) relation {
	var stats table.Stats
	if t.view == nil {
		var err error
		stats, err = t.snapshot.Stats(p.ctx)
		p.fail(err)
	}
	heading := textColumns("column_name", "data_size", "distinct_values_count", "nulls_fraction", "row_count", "low_value", "high_value")
	for i := 1; i <= 4; i++ {
		heading[i].Type = page.Of(page.Double)
	}
	rows := mapped(columns, func(f page.Field) []page.Value {
		c := stats.Columns[f.Name]
		return []page.Value{
			page.TextValue(f.Name), estimate(c.DataSize), estimate(c.Distinct), estimate(c.NullFraction), {},
			boundText(f.Type, c.Min), boundText(f.Type, c.Max),
		}
	})
	return p.constantRows(heading, append(rows, []page.Value{4: estimate(stats.Rows), 6: {}})...)
}

func estimate(n table.Known[float64]) page.Value {
	if !n.OK {
		return page.Value{}
	}
	return page.FloatValue(n.Value)
}

// boundText spells a least or greatest value as Trino does. Those of strings may be cut short, so
// they are left out.
func boundText(t *page.Type, v page.Value) page.Value {
	switch {
	case v.IsNull() || t.IsNested() || t.Storage() == page.StoreBytes:
		return page.Value{}
	case t.Kind == page.Real:
		return page.TextValue(string(cast.AppendJavaFloat(nil, v.Float(), 32)))
	case t.Kind == page.Double || t.Kind == page.Decimal:
		n, _ := cast.Value(v, t, page.Of(page.Double), cast.Explicit, 0) // every decimal is in range
		return page.TextValue(string(cast.AppendJavaFloat(nil, n.Float(), 64)))
	}
	return page.TextValue(page.Format(t, v))
}

func quoteText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func createStatement(name string, d *table.Definition) string {
	const indent = ",\n   "
	columns := mapped(d.Columns, func(f page.Field) string {
		text := syntax.Quote(f.Name) + " " + typeText(f.Type)
		if fallback, ok := d.Defaults[f.Name]; ok {
			text += " DEFAULT " + fallback
		}
		if f.NotNull {
			text += " NOT NULL"
		}
		if f.Comment != "" {
			text += " COMMENT " + quoteText(f.Comment)
		}
		return text
	})
	text := fmt.Sprintf("CREATE TABLE %s (\n   %s\n)", name, strings.Join(columns, indent))
	if d.Comment != "" {
		text += "\nCOMMENT " + quoteText(d.Comment)
	}
	if properties := propertyTexts(d); len(properties) > 0 {
		text += fmt.Sprintf("\nWITH (\n   %s\n)", strings.Join(properties, indent))
	}
	return text
}

func propertyTexts(d *table.Definition) []string {
	values := map[string]string{}
	for name, value := range d.Properties {
		if _, err := strconv.ParseInt(value, 10, 64); err != nil && value != "true" && value != "false" {
			value = quoteText(value)
		}
		values[name] = value
	}
	for name, value := range map[string]string{"table_type": string(d.Type), "format": string(d.Format), "location": d.Location} {
		if value != "" {
			values[name] = quoteText(value)
		}
	}
	if len(d.Partitioning) > 0 {
		name := "partitioned_by"
		if d.Type == table.Iceberg {
			name = "partitioning"
		}
		values[name] = "ARRAY[" + strings.Join(mapped(d.Partitioning, quoteText), ",") + "]"
	}
	return mapped(slices.Sorted(maps.Keys(values)), func(name string) string { return syntax.Quote(name) + " = " + values[name] })
}

// typeText spells a type so that it parses again, whatever its fields are called.
func typeText(t *page.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	parts := mapped(t.Fields, func(f page.Field) string {
		if t.Kind == page.Row && f.Name != "" {
			return syntax.Quote(f.Name) + " " + typeText(f.Type)
		}
		return typeText(f.Type)
	})
	return t.Kind.String() + "(" + strings.Join(parts, ", ") + ")"
}
