package syntax

func (p *parser) create() Statement {
	from := p.start()
	replace := p.accept("or", "replace")
	ifNotExists := func() bool {
		given := p.accept("if", "not", "exists")
		if given && replace {
			p.syntaxError(from, "OR REPLACE and IF NOT EXISTS cannot be given together")
		}
		return given
	}
	switch {
	case p.accept("table"):
		return p.createTable(&CreateTable{Replace: replace, IfNotExists: ifNotExists(), Name: p.target(p.name())})
	case p.accept("view"):
		return p.createView(&CreateView{Replace: replace, IfNotExists: ifNotExists(), Name: p.target(p.name())})
	case p.atAny("branch", "tag"):
		return p.createRef(&CreateRef{Tag: p.next().key == "tag", Replace: replace, IfNotExists: ifNotExists(), Name: p.ident()})
	case replace:
		return p.otherObject("create or replace", "TABLE or VIEW")
	case p.atAny("index", "unique"):
		return p.createIndex()
	case p.acceptAny("schema", "database") != "":
		s := &CreateSchema{IfNotExists: ifNotExists(), Name: p.name()}
		p.refuse("authorization")
		s.Properties = p.properties()
		return s
	}
	return p.otherObject("create", "TABLE, VIEW or SCHEMA")
}

func (p *parser) createView(s *CreateView) Statement {
	if s.Aliases = p.columnNames(); p.accept("comment") {
		s.Comment = p.text()
	}
	if p.accept("security") { // there are no users, so both mean the same
		p.expectAny("definer", "invoker")
	}
	p.expect("as")
	from := p.start()
	s.Query = p.query()
	s.Text = p.since(from)
	return s
}

func (p *parser) createIndex() Statement {
	c := Constraint{Span: p.peek(0).Span, Kind: Unique, Index: true}
	unique := p.accept("unique")
	p.expect("index")
	p.accept("concurrently")
	ifNotExists := p.accept("if", "not", "exists")
	if !p.at("on") {
		c.Name = p.ident().Name
	}
	p.expect("on")
	altered := Altered{Table: p.target(p.name())}
	if p.accept("using") {
		p.ident()
	}
	if !unique {
		s := &CreateIndex{Altered: altered, Columns: enclosed(p, p.sortItem)}
		p.clause("where")
		return s
	}
	if c.Columns = p.keyColumns(); p.at("where") {
		p.unsupported("a unique index with WHERE")
	}
	return &AddConstraint{Altered: altered, Constraint: p.enforcement(c), IfNotExists: ifNotExists}
}

func (p *parser) properties() []Property {
	if !p.accept("with") {
		return nil
	}
	return enclosed(p, p.property)
}

func (p *parser) property() Property {
	name := p.ident()
	p.expect("=")
	return Property{name, p.expr()}
}

func (p *parser) drop() Statement {
	switch {
	case p.accept("table"):
		defer p.acceptAny("cascade", "restrict") // nothing is dropped along with a table
		return &DropTable{IfExists: p.accept("if", "exists"), Name: p.target(p.name())}
	case p.accept("view"):
		defer p.acceptAny("cascade", "restrict")
		return &DropView{IfExists: p.accept("if", "exists"), Name: p.target(p.name())}
	case p.accept("index"):
		return p.dropIndex()
	case p.atAny("branch", "tag"):
		return &DropRef{Tag: p.next().key == "tag", IfExists: p.accept("if", "exists"), Name: p.ident(), Table: p.inTable()}
	case p.acceptAny("schema", "database") != "":
		s := &DropSchema{IfExists: p.accept("if", "exists"), Name: p.name()}
		p.refuse("cascade")
		p.accept("restrict")
		return s
	}
	return p.otherObject("drop", "TABLE, VIEW or SCHEMA")
}

func (p *parser) dropIndex() Statement {
	defer p.acceptAny("cascade", "restrict")
	p.accept("concurrently")
	p.accept("if", "exists") // a plain index is not stored, so one that is missing is never an error
	s := &DropIndex{Name: p.name()}
	if !p.accept("on") {
		return s
	}
	return &DropConstraint{Altered: Altered{Table: p.target(p.name())}, Name: Ident{s.Name.Span, s.Name.Last()}, IfConstraintExists: true}
}
