package bind

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/expr"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// A lister answers SHOW from the catalog.
type lister struct{ *Pass }

func (p lister) show(s *syntax.Show) relation {
	if !p.OK() {
		return p.placeholder()
	}
	var r relation
	if s.Query != nil {
		r = p.showColumns(&table.Definition{Columns: lists.Map(p.query(s.Query, nil).fields, field.describe)})
	} else if s.Table == nil {
		r = p.showNames(s)
	} else if t := p.lookup(s.Table); t != nil {
		r = p.showTable(s.What, t)
	}
	if !p.OK() {
		return p.placeholder()
	}
	if s.Like != nil {
		args := []*expr.Expr{r.fields[0].value, p.constant(s.Like, "LIKE")}
		if s.Escape != nil {
			args = append(args, p.constant(s.Escape, "ESCAPE"))
		}
		r.node = logical.Filtered(r.node, p.Call("like", args...))
	}
	return r
}

func (p lister) showNames(s *syntax.Show) relation {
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
		heading, names = "Table", lists.Map(tables, func(t table.Listed) string { return t.Name })
	}
	p.Fail(err)
	sorted := slices.Compact(slices.Sorted(slices.Values(names)))
	return p.constantRows(textColumns(heading), lists.Map(sorted, func(name string) []page.Value { return texts(name) })...)
}

func (p lister) showTable(what syntax.ShowKind, t *source) relation {
	if what == syntax.ShowCreate {
		name := strings.Join(lists.Map([]string{p.request.Catalog.Name(), t.Name.Schema, t.Name.Table}, syntax.Quote), ".")
		if t.view != nil {
			return p.constantRows(textColumns("Create View"), texts("CREATE VIEW "+name+" AS\n"+t.view.SQL))
		}
		return p.constantRows(textColumns("Create Table"), texts(createStatement(name, t.Snapshot.Definition())))
	}
	if what == syntax.ShowBranches {
		return p.showBranches(t)
	}
	var definition table.Definition
	if t.view != nil {
		definition.Columns = lists.Map(p.view(t).fields, field.describe)
	} else {
		definition = *t.Snapshot.Definition()
	}
	if what == syntax.ShowStats {
		return p.showStats(t, definition.Columns)
	}
	return p.showColumns(&definition)
}

func (p lister) showColumns(definition *table.Definition) relation {
	return p.constantRows(textColumns("Column", "Type", "Extra", "Comment"), lists.Map(definition.Columns, func(f page.Field) []page.Value {
		return texts(f.Name, f.Type.String(), extraInfo(definition, f), f.Comment)
	})...)
}

func (p lister) showBranches(t *source) relation {
	if t.view != nil || t.Snapshot.Definition().Type != table.Iceberg {
		p.Fail(errs.Unsupportedf("SHOW BRANCHES on anything but an Iceberg table"))
		return p.placeholder()
	}
	refs, err := t.Snapshot.Metadata(p.ctx, "refs")
	if t = p.derived(t, "$refs", refs, err); t == nil {
		return p.placeholder()
	}
	r := p.read(t)
	name, kind := p.resolve(&scope{fields: r.fields}, []string{"name"}), p.resolve(&scope{fields: r.fields}, []string{"type"})
	return relation{logical.Filtered(r.node, p.Call("=", kind, expr.Text("BRANCH"))), []field{{name: "Branch", value: name}}}
}

func extraInfo(definition *table.Definition, column page.Field) string {
	if definition.Type == table.Hive && slices.Contains(definition.Partitioning, column.Name) {
		return "partition key"
	}
	return ""
}

func (p lister) showStats(t *source, columns []page.Field) relation {
	var stats table.Stats
	if t.view == nil {
		var err error
		stats, err = t.Snapshot.Stats(p.ctx)
		p.Fail(err)
	}
	heading := textColumns("column_name", "data_size", "distinct_values_count", "nulls_fraction", "row_count", "low_value", "high_value")
	for i := 1; i <= 4; i++ {
		heading[i].Type = page.Of(page.Double)
	}
	rows := lists.Map(columns, func(f page.Field) []page.Value {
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
