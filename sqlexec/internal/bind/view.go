package bind

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/cast"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/logical"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// view binds a view's query where it was made, and gives it the columns that it had then.
func (p *Pass) view(t *source) relation {
	if slices.Contains(p.views, t.Name) {
		p.invalid("view %s refers to itself", t.Name)
	}
	if !p.OK() {
		return p.placeholder()
	}
	outer := p.namespace
	parsed, err := syntax.Parse(t.view.SQL)
	p.namespace = namespace{parsed, logical.None, cmp.Or(t.view.Schema, t.Name.Schema), t.view.Catalog, append(slices.Clip(p.views), t.Name)}
	p.Fail(err)
	r := p.placeholder()
	if p.OK() {
		if q, ok := parsed.Statement.(*syntax.Query); ok {
			r = p.asDeclared(p.query(q, nil), t.view.Columns)
		} else {
			p.invalid("its text is not a query")
		}
	}
	if p.namespace = outer; !p.OK() {
		p.rewrap("view " + t.Name.String())
	}
	return r
}

func (p *Pass) asDeclared(r relation, columns []table.ViewColumn) relation {
	if len(columns) == 0 || !p.OK() {
		return r
	}
	if len(columns) != len(r.fields) {
		p.invalid("it is stale: it was made with %d columns, and its query now has %d", len(columns), len(r.fields))
		return r
	}
	exprs := p.Refs(r.ids())
	for i, column := range columns {
		f := &r.fields[i]
		t, err := syntax.ParseType(column.Type)
		if p.Fail(err); !p.OK() {
			return r
		}
		// Engines differ in the lengths that they derive for strings.
		if from := plainType(f.value.Type); !cast.Implicit(from, plainType(t)) {
			p.invalid("it is stale: column %q was made as %s, and is now %s", column.Name, t, f.value.Type)
		} else if !from.Equal(plainType(t)) {
			exprs[i] = p.Cast(exprs[i], plainType(t))
		}
		f.name, f.unnamed = column.Name, false
	}
	return p.converted(r, exprs)
}

// plainType drops the lengths of strings, and what a table format keeps on nested fields.
func plainType(t *page.Type) *page.Type {
	if t.Kind == page.Varchar {
		return page.Of(page.Varchar)
	}
	plain := *t
	plain.Fields = lists.Map(t.Fields, func(f page.Field) page.Field { return page.Field{Name: f.Name, Type: plainType(f.Type)} })
	return &plain
}
