package syntax

import "strings"

func (p *parser) upkeep() Statement {
	switch p.next().key {
	case "analyze":
		return &Analyze{Table: p.target(p.name()), Properties: p.properties()}
	case "optimize":
		p.accept("table")
		return p.optimization(&Optimize{Table: p.target(p.name())})
	case "vacuum":
		s := &Vacuum{Table: p.target(p.name())}
		if p.accept("retain") {
			s.Retain = p.value()
			s.Unit = strings.TrimSuffix(p.expectAny("hours", "days", "hour", "day"), "s") + "s"
		}
		s.DryRun = p.accept("dry", "run")
		return s
	case "restore":
		p.accept("table")
		to := &TableRef{Name: p.target(p.name())}
		p.accept("to")
		return &Restore{To: p.version(to)}
	}
	return &Procedure{Name: p.name(), Args: p.procedureArguments()}
}

func (p *parser) version(t *TableRef) *TableRef {
	t.ByTime = p.expectAny("version", "timestamp") == "timestamp"
	p.expect("as", "of")
	t.AsOf = p.value()
	return t
}

func (p *parser) procedureArguments() []Property {
	if p.accept("(", ")") || !p.at("(") {
		return nil
	}
	return enclosed(p, p.tableArgument)
}

func (p *parser) execute(table Name) Statement {
	name, args := p.name(), p.procedureArguments()
	if strings.EqualFold(name.String(), "optimize") {
		return p.optimization(&Optimize{Table: table, Args: args})
	}
	return &Procedure{Table: table, Name: name, Args: args}
}

func (p *parser) optimization(s *Optimize) Statement {
	s.Where = p.clause("where")
	if s.ZOrder = p.accept("zorder", "by"); !s.ZOrder && !p.accept("order", "by") {
		return s
	}
	if p.at("(") {
		s.OrderBy = enclosed(p, p.sortItem)
	} else {
		s.OrderBy = list(p, p.sortItem)
	}
	return s
}

func (p *parser) inTable() Name {
	p.expect("in", "table")
	return p.target(p.name())
}

func (p *parser) createRef(s *CreateRef) Statement {
	p.refuse("with")
	switch s.At = (&TableRef{Name: p.inTable()}); {
	case p.accept("from"):
		branch := p.ident()
		s.At.AsOf = &Literal{Span: branch.Span, Kind: String, Text: branch.Name}
	case p.accept("for"):
		p.version(s.At)
	}
	return s
}
