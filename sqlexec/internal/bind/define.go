package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
	"github.com/lakesql/lakesql/timetravel"
)

// TableName resolves the name of a table that a statement makes or changes.
func (p *Pass) TableName(n syntax.Name) (table.Name, error) {
	name := p.qualifiedName(n)
	if _, metadata, point := p.splitName(name.Table); metadata != "" || point.Kind != timetravel.Latest || strings.EqualFold(name.Schema, informationSchema) {
		p.Fail(errs.New(errs.ReadOnly, "%q names an old version or a metadata table, which cannot be written", n))
	}
	return name, p.Err
}

// SchemaName resolves the name of a schema.
func (p *Pass) SchemaName(n syntax.Name) (string, error) {
	name := p.schemaName(n)
	return name, p.Err
}

func (p *Pass) schemaName(n syntax.Name) string {
	if n.Parts == nil {
		return p.schema
	}
	if p.at(n.Span); len(n.Parts) > 1 {
		p.checkCatalog(strings.Join(n.Parts[:len(n.Parts)-1], "."))
	}
	return n.Last()
}

// eachProperty visits the entries of WITH, by their names in lower case.
func (p *Pass) eachProperty(properties []syntax.Property, visit func(name string, value syntax.Expr)) {
	seen := map[string]bool{}
	for _, property := range properties {
		name := strings.ToLower(property.Name.Name)
		if p.at(property.Name.Span); seen[name] {
			p.invalid("property %s is given twice", name)
		}
		seen[name] = true
		visit(name, property.Value)
	}
}

func (p *Pass) unknownProperty(name string, known ...string) {
	p.invalid("unknown property %q%s", name, errs.Suggest(name, known))
}

func (p *Pass) textProperty(name string, e syntax.Expr) string {
	return p.constantAs(e, page.Of(page.Varchar), "property "+name).Text()
}

func (p *Pass) listProperty(name string, e syntax.Expr) []string {
	items := p.constantAs(e, page.ArrayOf(page.Of(page.Varchar)), "property "+name).Items()
	if slices.ContainsFunc(items, page.Value.IsNull) {
		p.invalid("property %s cannot hold NULL", name)
	}
	return lists.Map(items, page.Value.Text)
}

func (p *Pass) choiceProperty(name string, e syntax.Expr, choices ...string) string {
	given := p.textProperty(name, e)
	i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, given) })
	if i < 0 {
		p.invalid("property %s must be one of %s, not %q", name, strings.Join(choices, ", "), given)
		return ""
	}
	return choices[i]
}

// SchemaLocation returns the location that CREATE SCHEMA asks for, if any.
func (p *Pass) SchemaLocation(s *syntax.CreateSchema) (location string, err error) {
	p.eachProperty(s.Properties, func(name string, value syntax.Expr) {
		if name != "location" {
			p.unknownProperty(name, "location")
		}
		location = p.textProperty(name, value)
	})
	return location, p.Err
}

// Analysis reads the properties of ANALYZE.
func (p *Pass) Analysis(s *syntax.Analyze) (a table.Analysis, err error) {
	const nanoseconds = 9
	p.eachProperty(s.Properties, func(name string, value syntax.Expr) {
		switch name {
		case "mode":
			a.FullRefresh = p.choiceProperty(name, value, "incremental", "full_refresh") == "full_refresh"
		case "files_modified_after":
			a.ModifiedAfter = p.constantAs(value, page.Sized(page.TimestampTZ, nanoseconds), "property "+name).Stamp().Time()
		case "columns":
			if a.Columns = p.listProperty(name, value); len(a.Columns) == 0 {
				p.invalid("property columns cannot be empty")
			}
		default:
			p.unknownProperty(name, "mode", "files_modified_after", "columns")
		}
	})
	return a, p.Err
}

func declared(c syntax.ColumnDef) page.Field {
	return page.Field{Name: c.Name.Name, Type: c.Type, NotNull: c.NotNull, Comment: c.Comment}
}

// Definition binds CREATE TABLE, and returns the rows of its query if they are to be stored.
func (p *Pass) Definition(s *syntax.CreateTable) (d table.Definition, rows *logical.Plan, err error) {
	d.Comment = s.Comment
	p.tableProperties(&d, s.Properties)
	d.Columns = lists.Map(s.Columns, declared)
	if s.Query != nil {
		r := p.query(s.Query, nil)
		p.at(s.Name.Span)
		if d.Columns = p.storedColumns(p.renamed(r.fields, s.Aliases)); !s.NoData {
			rows = &logical.Plan{Builder: p.Builder, Root: r.node, Output: r.ids(), Columns: d.Columns}
		}
	}
	p.at(s.Name.Span)
	for _, c := range d.Columns {
		p.checkColumnName(c.Name)
	}
	if p.checkDistinct(d.Columns); !p.OK() {
		return d, nil, p.Err
	}
	d, err = p.Declare(table.Name{Table: s.Name.Last()}, d, s.Columns, s.Constraints)
	return d, rows, err
}

func (p *Pass) checkDistinct(columns []page.Field) {
	seen := map[string]bool{}
	for _, c := range columns {
		if seen[strings.ToLower(c.Name)] {
			p.invalid("there are two columns called %q", c.Name)
		}
		seen[strings.ToLower(c.Name)] = true
	}
}

// hiddenNames are those of the hidden columns of any format, here and in Trino.
var hiddenNames = append(page.Names(table.FileColumns()), table.RowIDColumn, "$last_updated_sequence_number", "$bucket", "$partition")

func (p *Pass) checkColumnName(name string) {
	if slices.Contains(hiddenNames, strings.ToLower(name)) {
		p.invalid("%q is the name of a hidden column: store it under another, as with AS %s", name, name[1:])
	}
}

func (p *Pass) storedColumns(fields []field) []page.Field {
	return lists.Map(fields, func(f field) page.Field {
		if f.unnamed {
			p.invalid("column %s needs a name: add AS", f.name)
		}
		if holdsUnknown(f.value.Type) {
			p.invalid("column %q has no type to store, as it is only NULL: add a CAST", f.name)
		}
		return page.Field{Name: f.name, Type: plainType(f.value.Type)}
	})
}

func holdsUnknown(t *page.Type) bool {
	return t.Kind == page.Unknown || slices.ContainsFunc(t.Fields, func(f page.Field) bool { return holdsUnknown(f.Type) })
}

func (p *Pass) tableProperties(d *table.Definition, properties []syntax.Property) {
	p.eachProperty(properties, func(name string, value syntax.Expr) {
		switch name {
		case "table_type":
			d.Type = table.Type(p.choiceProperty(name, value, string(table.Delta), string(table.Iceberg), string(table.Hive)))
		case "format":
			d.Format = table.Format(strings.ToUpper(p.textProperty(name, value)))
		case "partitioned_by", "partitioning":
			if d.Partitioning != nil {
				p.invalid("give either partitioned_by or partitioning")
			}
			d.Partitioning = p.listProperty(name, value)
		case "location", "external_location":
			d.Location = p.textProperty(name, value)
		default:
			put(&d.Properties, name, p.anyProperty(name, value))
		}
	})
}

func (p *Pass) anyProperty(name string, value syntax.Expr) string {
	e := p.constant(value, "property "+name)
	return page.Format(e.Type, e.Value)
}
