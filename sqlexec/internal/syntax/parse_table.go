package syntax

import (
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

func (p *parser) createTable(s *CreateTable) Statement {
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
		switch {
		case p.atConstraint():
			s.Constraints = append(s.Constraints, p.tableConstraint())
		case p.atIndex("index", "key"):
			for !p.at("(") && p.err == nil {
				p.ident()
			}
			enclosed(p, p.sortItem)
		case p.at("like"):
			p.unsupported("LIKE in CREATE TABLE")
		default:
			s.Columns = append(s.Columns, p.columnDef(p.ident(), &s.Constraints))
		}
	}
	if s.Columns == nil {
		p.expected("a column")
	}
	p.expect(")")
}

func (p *parser) atConstraint() bool {
	return p.at("constraint") || p.at("primary", "key") || p.at("foreign", "key") || p.at("check", "(") || p.atIndex("unique")
}

// atIndex tells an index from a column that is called by one of its keywords.
func (p *parser) atIndex(keywords ...string) bool {
	second := p.peek(1)
	if !p.atAny(keywords...) || second.kind == wordToken && isTypeName(second.key) {
		return false
	}
	return second.key == "(" || second.key == "index" || second.key == "key" || second.key == "nulls" || p.peek(2).key == "("
}

func (p *parser) constraintName() Constraint {
	c := Constraint{Span: p.peek(0).Span}
	if p.accept("constraint") {
		c.Name = p.ident().Name
	}
	return c
}

func (p *parser) tableConstraint() Constraint {
	c := p.constraintName()
	switch p.expectAny("primary", "unique", "foreign", "check") {
	case "primary":
		p.expect("key")
		c.Kind, c.Columns = PrimaryKey, p.keyColumns()
	case "unique":
		p.refuse("nulls not distinct")
		if p.acceptAny("index", "key"); !p.at("(") {
			c.Name = p.ident().Name
		}
		c.Kind, c.Columns = Unique, p.keyColumns()
	case "foreign":
		p.expect("key")
		c.Kind, c.Columns = ForeignKey, p.keyColumns()
		p.expect("references")
		c.References = p.references()
	default:
		c.Kind, c.Check = Check, p.enclosedExpr()
	}
	return p.enforcement(c)
}

func (p *parser) enclosedExpr() Expr {
	p.expect("(")
	defer p.expect(")")
	return p.expr()
}

func (p *parser) keyColumns() []Ident {
	return enclosed(p, func() Ident {
		from := p.start()
		column, ok := p.sortItem().Expr.(*Ident)
		if !ok {
			p.syntaxError(from, "a key is made of columns; for an expression, add a generated column")
			return Ident{}
		}
		return *column
	})
}

func (p *parser) enforcement(c Constraint) Constraint {
	p.refuse("deferrable", "initially deferred", "nulls not distinct", "not valid")
	p.accept("not", "deferrable")
	c.NotEnforced = p.accept("not", "enforced")
	p.accept("enforced")
	return c
}

func (p *parser) references() string {
	text := QuoteAll(p.name().Parts, ".")
	var columns []string
	for _, column := range p.columnNames() {
		columns = append(columns, column.Name)
	}
	if columns != nil {
		text += " (" + QuoteAll(columns, ", ") + ")"
	}
	for p.accept("on") {
		p.expectAny("delete", "update")
		if !p.accept("no", "action") && !p.accept("restrict") {
			p.unsupported("a foreign key that changes other rows")
		}
	}
	return text
}

// QuoteAll joins names, each as Quote spells it.
func QuoteAll(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return strings.Join(quoted, separator)
}

var serialKinds = map[string]page.Kind{"smallserial": page.SmallInt, "serial": page.Integer, "bigserial": page.BigInt}

// columnDef parses what follows a column's name, and adds its keys and checks to constraints.
func (p *parser) columnDef(name Ident, constraints *[]Constraint) ColumnDef {
	c := ColumnDef{Name: name}
	if kind, serial := serialKinds[p.peek(0).key]; serial {
		p.next()
		c.Type, c.Identity = page.Of(kind), &Identity{Start: 1, Step: 1}
	} else {
		c.Type = p.columnType()
	}
	for {
		switch {
		case p.accept("not", "null"):
			c.NotNull = true
		case p.accept("null"):
		case p.accept("default"):
			c.Default = p.value()
		case p.accept("comment"):
			c.Comment = p.text()
		case p.accept("generated"):
			p.generated(&c)
		case p.acceptAny("auto_increment", "autoincrement") != "":
			c.Identity = &Identity{Start: 1, Step: 1}
		case p.atAny("constraint", "primary", "unique", "check", "references"):
			*constraints = append(*constraints, p.columnConstraint(name))
		default:
			p.refuse("collate", "with")
			return c
		}
	}
}

func (p *parser) columnType() *page.Type {
	p.storing = true
	defer func() { p.storing = false }()
	return p.dataType()
}

func (p *parser) columnConstraint(column Ident) Constraint {
	c := p.constraintName()
	c.Columns = []Ident{column}
	switch p.expectAny("primary", "unique", "references", "check") {
	case "primary":
		p.expect("key")
	case "unique":
		c.Kind = Unique
	case "references":
		c.Kind, c.References = ForeignKey, p.references()
	default:
		c.Kind, c.Check = Check, p.enclosedExpr()
	}
	return p.enforcement(c)
}

func (p *parser) generated(c *ColumnDef) {
	always := !p.accept("by", "default")
	if always {
		p.expect("always")
	}
	if p.expect("as"); always && p.at("(") {
		c.Generated = p.enclosedExpr()
		p.acceptAny("stored", "virtual") // it is always stored, which reads the same
		return
	}
	p.expect("identity")
	c.Identity = &Identity{Always: always, Start: 1, Step: 1}
	if !p.accept("(") {
		return
	}
	for p.err == nil && !p.accept(")") {
		if p.expectAny("start", "increment") == "start" {
			p.accept("with")
			c.Identity.Start = p.signedInteger()
		} else {
			p.accept("by")
			c.Identity.Step = p.signedInteger()
		}
		p.accept(",")
	}
}

func (p *parser) signedInteger() int64 {
	n, err := strconv.ParseInt(p.acceptAny("-", "+")+p.source(p.peek(0)), 10, 64)
	if err != nil {
		p.expected("an integer")
	}
	p.next()
	return n
}
