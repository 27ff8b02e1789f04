package syntax

import "strings"

func (p *parser) create() Statement {
	if p.acceptAny("schema", "database") != "" {
		s := &CreateSchema{IfNotExists: p.accept("if", "not", "exists"), Name: p.name()}
		p.refuse("authorization")
		s.Properties = p.properties()
		return s
	}
	if !p.accept("table") {
		return p.otherObject("create", "TABLE or SCHEMA")
	}
	s := &CreateTable{IfNotExists: p.accept("if", "not", "exists"), Name: p.name()}
	if after := p.peek(2).key; p.at("(") && (after == "," || after == ")") {
		s.Aliases = p.columnNames()
	} else if p.accept("(") {
		p.tableElements(s)
	}
	if p.accept("comment") {
		s.Comment = p.text()
	}
	p.refuse("using", "partitioned by", "stored as", "location", "tblproperties", "like")
	s.Properties = p.properties()
	if s.Columns == nil {
		p.expect("as")
		s.Query = p.query()
		if p.accept("with") {
			s.NoData = p.accept("no")
			p.expect("data")
		}
	}
	return s
}

func (p *parser) tableElements(s *CreateTable) {
	for more := true; more; more = p.accept(",") {
		if p.accept("constraint") {
			p.ident()
		}
		switch {
		case p.accept("primary", "key"):
			p.columnNames()
		case p.accept("foreign", "key"):
			p.columnNames()
			p.expect("references")
			p.references()
		case p.atIndex():
			for !p.at("(") && p.err == nil {
				p.ident()
			}
			enclosed(p, p.sortItem)
		default:
			if p.at("like") || p.at("check", "(") {
				p.unsupported(strings.ToUpper(p.peek(0).key) + " in CREATE TABLE")
			}
			s.Columns = append(s.Columns, p.columnDef())
		}
	}
	if s.Columns == nil {
		p.expected("a column")
	}
	p.expect(")")
}

// atIndex tells an index from a column that is called index, key or unique.
func (p *parser) atIndex() bool {
	if !p.atAny("index", "key", "unique") {
		return false
	}
	second := p.peek(1)
	if second.kind == wordToken && isTypeName(second.key) {
		return false
	}
	return second.key == "(" || second.key == "index" || second.key == "key" || p.peek(2).key == "("
}

func (p *parser) references() {
	p.name()
	p.columnNames()
	for p.accept("on") {
		p.expectAny("delete", "update")
		if !p.accept("no", "action") && !p.accept("restrict") {
			p.unsupported("a foreign key that changes other rows")
		}
	}
}

func (p *parser) columnDef() ColumnDef {
	c := ColumnDef{Name: p.ident()}
	p.refuse("serial", "bigserial", "smallserial")
	c.Type = p.dataType()
	for {
		switch {
		case p.accept("not", "null"):
			c.NotNull = true
		case p.accept("null"), p.accept("unique"), p.accept("primary", "key"):
		case p.accept("default"):
			c.Default = p.value()
		case p.accept("comment"):
			c.Comment = p.text()
		case p.accept("references"):
			p.references()
		default:
			p.refuse("auto_increment", "autoincrement", "generated", "check", "collate", "with")
			return c
		}
	}
}

func (p *parser) properties() []Property {
	if !p.accept("with") {
		return nil
	}
	return enclosed(p, func() Property {
		name := p.ident()
		p.expect("=")
		return Property{name, p.expr()}
	})
}

func (p *parser) drop() Statement {
	switch {
	case p.accept("table"):
		s := &DropTable{IfExists: p.accept("if", "exists"), Name: p.name()}
		p.acceptAny("cascade", "restrict") // nothing depends on a table
		return s
	case p.acceptAny("schema", "database") != "":
		s := &DropSchema{IfExists: p.accept("if", "exists"), Name: p.name()}
		p.refuse("cascade")
		p.accept("restrict")
		return s
	}
	return p.otherObject("drop", "TABLE or SCHEMA")
}

func (p *parser) alter() Statement {
	if !p.accept("table") {
		return p.otherObject("alter", "TABLE")
	}
	s := &AddColumn{IfExists: p.accept("if", "exists"), Table: p.name()}
	if !p.accept("add") {
		return p.otherObject("alter table …", "ADD COLUMN")
	}
	if p.at("constraint") || p.at("primary", "key") || p.at("foreign", "key") {
		return p.otherObject("alter table … add", "COLUMN")
	}
	p.accept("column")
	s.IfNotExists = p.accept("if", "not", "exists")
	if p.peek(1).key == "." {
		p.unsupported("adding a field to a ROW")
	}
	s.Column = p.columnDef()
	p.refuse("first", "after")
	return s
}
