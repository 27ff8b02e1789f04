package syntax

import "github.com/lakesql/lakesql/internal/page"

// Copy is COPY … TO.
type Copy struct {
	changes
	Query   *Query
	Path    Expr
	Options []Property // the Value is nil for one that is only named
}

// copyTo takes options as Trino writes properties, and as PostgreSQL and DuckDB write COPY's.
func (p *parser) copyTo() Statement {
	c := &Copy{}
	if from := p.start(); p.at("(") {
		c.Query = p.enclosedQuery()
	} else {
		table := p.tableRef()
		c.Query = &Query{Body: &Select{Span: p.since(from), Items: []SelectItem{{Span: p.since(from), Star: true}}, From: table}}
	}
	if p.at("from") {
		p.unsupported("COPY … FROM, for which there is INSERT … SELECT * FROM read_csv(…),")
	}
	p.expect("to")
	c.Path = p.value()
	if p.accept("with") || p.at("(") {
		c.Options = enclosed(p, p.copyOption)
	}
	return c
}

func (p *parser) copyOption() Property {
	option := Property{Name: p.ident()}
	switch p.accept("="); {
	case p.atAny(",", ")"):
	case p.peek(0).kind == wordToken && !p.atAny("true", "false"):
		word := p.ident()
		option.Value = &Literal{Span: word.Span, Kind: String, Text: word.Name}
	default:
		option.Value = p.expr()
	}
	return option
}

// descriptor gives DESCRIPTOR(name type, …) as a NULL of the ROW with those fields.
func (p *parser) descriptor() Expr {
	from := p.next().From
	fields := enclosed(p, func() page.Field { return page.Field{Name: p.ident().Name, Type: p.dataType()} })
	return &Cast{Span: p.since(from), Arg: &Literal{Span: p.since(from), Kind: Null}, Type: page.RowOf(fields...)}
}
