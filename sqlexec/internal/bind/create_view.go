package bind

import (
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/sqlexec/internal/lists"
	"github.com/lakesql/lakesql/sqlexec/internal/syntax"
)

// View binds CREATE VIEW.
func (p *Pass) View(s *syntax.CreateView, name table.Name) (table.View, error) {
	if len(p.text.Params) > 0 {
		p.at(p.text.Params[0].Span)
		p.Fail(errs.Unsupportedf("a parameter in a view"))
	}
	r := p.query(s.Query, nil)
	p.at(s.Name.Span)
	columns := p.storedColumns(p.renamed(r.fields, s.Aliases))
	p.checkDistinct(columns)
	if name.Schema == "" {
		name.Schema = p.defaultSchema()
	}
	for _, used := range p.resolved {
		if used.view != nil && strings.EqualFold(used.Name.String(), name.String()) && s.Replace {
			p.invalid("view %s would refer to itself", name)
		}
	}
	sql := p.source(s.Text)
	if s.Aliases != nil { // Trino wants the query itself to give the names
		sql = fmt.Sprintf("SELECT * FROM (%s) AS v (%s)", sql, syntax.QuoteAll(page.Names(columns), ", "))
	}
	return table.View{
		SQL: sql, Catalog: p.request.Catalog.Name(), Schema: p.defaultSchema(), Comment: s.Comment,
		Columns: lists.Map(columns, func(c page.Field) table.ViewColumn {
			return table.ViewColumn{Name: c.Name, Type: typeText(c.Type), Of: c.Type}
		}),
	}, p.Err
}
