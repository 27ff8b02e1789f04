package bind

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/timetravel"
)

const informationSchema = "information_schema"

func textColumns(names ...string) []page.Field {
	return lists.Map(names, func(name string) page.Field { return page.Field{Name: name, Type: page.Of(page.Varchar)} })
}

func texts(values ...string) []page.Value { return lists.Map(values, page.TextValue) }

var informationColumns = map[string][]page.Field{
	"schemata": textColumns("catalog_name", "schema_name"),
	"tables":   textColumns("table_catalog", "table_schema", "table_name", "table_type"),
	"views":    textColumns("table_catalog", "table_schema", "table_name", "view_definition"),
	"columns": slices.Concat(textColumns("table_catalog", "table_schema", "table_name", "column_name"),
		[]page.Field{{Name: "ordinal_position", Type: page.Of(page.BigInt)}}, textColumns("column_default", "is_nullable", "data_type")),
}

func informationNames() []string { return slices.Sorted(maps.Keys(informationColumns)) }

func (p *Pass) informationTable(name string) *source {
	name = strings.ToLower(name)
	if informationColumns[name] == nil {
		p.Fail(errs.New(errs.TableNotFound, "table %s.%s does not exist%s", informationSchema, name, errs.Suggest(name, informationNames())))
		return nil
	}
	snapshot := &information{table.Basic{Def: table.Definition{Columns: informationColumns[name]}}, p.request.Catalog, name}
	return &source{Table: logical.Table{Name: table.Name{Schema: informationSchema, Table: name}, Snapshot: snapshot}}
}

func schemasOf(ctx context.Context, catalog table.Catalog) ([]string, error) {
	schemas, err := catalog.Schemas(ctx)
	if !slices.Contains(schemas, informationSchema) {
		schemas = append(slices.Clip(schemas), informationSchema)
	}
	return schemas, err
}

func tablesOf(ctx context.Context, catalog table.Catalog, schema string) ([]table.Listed, error) {
	if strings.EqualFold(schema, informationSchema) {
		return lists.Map(informationNames(), func(name string) table.Listed { return table.Listed{Name: name} }), nil
	}
	return catalog.Tables(ctx, schema)
}

// information is a table of information_schema. It lists and opens only what a query's filters admit.
type information struct {
	table.Basic
	catalog table.Catalog
	name    string
}

func (s *information) Hidden() []page.Field {
	if s.name == "columns" {
		return textColumns("comment", "extra_info")
	}
	return nil
}

func (s *information) Splits(_ context.Context, c table.Constraint) iter.Seq2[table.Split, error] {
	columns := slices.Concat(s.Def.Columns, s.Hidden())
	return table.SplitsOf(table.Split{Columns: columns, Computed: func(ctx context.Context) (page.Source, error) {
		rows := page.NewPage(columns)
		if err := s.list(ctx, table.NewMatcher(c), rows); err != nil || rows.Len == 0 {
			return page.SourceOf(), err
		}
		return page.SourceOf(rows), nil
	}})
}

var faultsOfOneTable = []error{errs.TableNotFound, errs.Unsupported, errs.Corrupt, errs.Invalid}

func (s *information) list(ctx context.Context, wanted *table.Matcher, rows *page.Page) error {
	schemas, err := schemasOf(ctx, s.catalog)
	if err != nil {
		return err
	}
	for _, schema := range schemas {
		if s.name == "schemata" {
			rows.AppendRow(texts(s.catalog.Name(), schema)...)
			continue
		}
		known := map[string]page.Value{"table_schema": page.TextValue(schema)}
		if !wanted.MayMatch(known) {
			continue
		}
		tables, err := tablesOf(ctx, s.catalog, schema)
		if err != nil && !errors.Is(err, errs.SchemaNotFound) {
			return err
		}
		for _, t := range tables {
			if known["table_name"] = page.TextValue(t.Name); !wanted.MayMatch(known) {
				continue
			}
			// One table that cannot be read should not hide all the others.
			err := s.describe(ctx, table.Name{Schema: schema, Table: t.Name}, t, rows)
			if err != nil && !slices.ContainsFunc(faultsOfOneTable, func(kind error) bool { return errors.Is(err, kind) }) {
				return err
			}
		}
	}
	return nil
}

func (s *information) describe(ctx context.Context, name table.Name, t table.Listed, rows *page.Page) error {
	add := func(values ...page.Value) {
		rows.AppendRow(append(texts(s.catalog.Name(), name.Schema, name.Table), values...)...)
	}
	switch {
	case s.name == "tables" && t.IsView:
		add(page.TextValue("VIEW"))
	case s.name == "tables":
		add(page.TextValue("BASE TABLE"))
	case s.name == "views" && t.IsView:
		entry, err := s.open(ctx, name, t)
		if err != nil || entry.View == nil {
			return err
		}
		add(page.TextValue(entry.View.SQL))
	case s.name == "columns":
		columns, err := s.columnsOf(ctx, name, t)
		for i, c := range columns {
			add(page.TextValue(c.name), page.IntValue(int64(i+1)), c.fallback, page.TextValue(c.nullable), page.TextValue(c.dataType), c.comment, c.extra)
		}
		return err
	}
	return nil
}

func (s *information) open(ctx context.Context, name table.Name, t table.Listed) (table.Entry, error) {
	if t.Open != nil {
		return t.Open(ctx)
	}
	return s.catalog.Lookup(ctx, name)
}

type listedColumn struct {
	name, dataType, nullable string
	fallback, comment, extra page.Value
}

func (s *information) columnsOf(ctx context.Context, name table.Name, t table.Listed) ([]listedColumn, error) {
	definition := &table.Definition{Columns: informationColumns[name.Table]}
	if name.Schema != informationSchema {
		entry, err := s.open(ctx, name, t)
		if err != nil {
			return nil, err
		}
		if entry.View != nil {
			return lists.Map(entry.View.Columns, func(c table.ViewColumn) listedColumn {
				return listedColumn{name: c.Name, dataType: c.Type, nullable: "YES"}
			}), nil
		}
		snapshot, err := entry.Table.Snapshot(ctx, timetravel.Point{})
		if err != nil {
			return nil, err
		}
		definition = snapshot.Definition()
	}
	return lists.Map(definition.Columns, func(f page.Field) listedColumn {
		c := listedColumn{name: f.Name, dataType: f.Type.String(), nullable: "YES"}
		if f.NotNull {
			c.nullable = "NO"
		}
		if f.Comment != "" {
			c.comment = page.TextValue(f.Comment)
		}
		if extra := extraInfo(definition, f); extra != "" {
			c.extra = page.TextValue(extra)
		}
		if text, ok := definition.Defaults[f.Name]; ok {
			c.fallback = page.TextValue(text)
		}
		return c
	}), nil
}
