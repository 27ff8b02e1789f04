package syntax

func (p *parser) alter() Statement {
	if p.accept("branch") {
		s := &FastForward{Branch: p.ident(), Table: p.inTable()}
		p.expect("fast", "forward", "to")
		s.To = p.ident()
		return s
	}
	object := p.acceptAny("table", "view")
	if object == "" {
		return p.otherObject("alter", "TABLE")
	}
	a := Altered{IfExists: p.accept("if", "exists"), Table: p.target(p.name())}
	if p.accept("rename", "to") {
		return &Rename{Name: a.Table, To: p.name(), IfExists: a.IfExists, View: object == "view"}
	}
	if object == "view" {
		return p.otherObject("alter view …", "RENAME TO")
	}
	s := p.alteration(a)
	if p.at(",") {
		p.unsupported("more than one change in ALTER TABLE (a transaction commits several as one)")
	}
	return s
}

func (p *parser) alteration(a Altered) Statement {
	switch {
	case p.accept("add"):
		return p.addition(a)
	case p.accept("drop", "primary", "key"):
		return &DropConstraint{Altered: a}
	case p.accept("drop", "constraint"):
		defer p.acceptAny("cascade", "restrict")
		return &DropConstraint{Altered: a, IfConstraintExists: p.accept("if", "exists"), Name: p.ident()}
	case p.accept("drop"):
		p.accept("column")
		return &DropColumn{Altered: a, IfColumnExists: p.accept("if", "exists"), Column: p.path()}
	case p.accept("rename"):
		p.refuse("constraint")
		p.accept("column")
		s := &RenameColumn{Altered: a, IfColumnExists: p.accept("if", "exists"), Column: p.path()}
		p.expect("to")
		s.To = p.ident()
		return s
	case p.accept("alter"):
		p.accept("column")
		return p.columnChange(a, p.path())
	case p.accept("set", "properties"):
		return &SetProperties{Altered: a, Properties: list(p, p.property)}
	case p.accept("execute"):
		return p.execute(a.Table)
	case p.accept("set"):
		return p.otherObject("alter table … set", "PROPERTIES")
	}
	return p.otherObject("alter table …", "ADD, DROP, RENAME, ALTER, SET PROPERTIES or EXECUTE")
}

func (p *parser) addition(a Altered) Statement {
	if p.atConstraint() {
		return &AddConstraint{Altered: a, Constraint: p.tableConstraint()}
	}
	p.accept("column")
	s := &AddColumn{Altered: a, IfNotExists: p.accept("if", "not", "exists")}
	path := p.path()
	s.Parent = path.Parts[:len(path.Parts)-1]
	s.Column = p.columnDef(Ident{path.Span, path.Last()}, &s.Constraints)
	p.accept("last")
	p.refuse("first", "after")
	return s
}

func (p *parser) columnChange(a Altered, column Name) Statement {
	switch {
	case p.accept("set", "data", "type"), p.accept("type"):
		defer p.refuse("using")
		return &SetType{Altered: a, Column: column, Type: p.columnType()}
	case p.accept("set", "not", "null"):
		return &SetNotNull{Altered: a, Column: column, NotNull: true}
	case p.accept("drop", "not", "null"):
		return &SetNotNull{Altered: a, Column: column}
	case p.accept("set", "default"):
		return &SetDefault{Altered: a, Column: column, Value: p.value()}
	case p.accept("drop", "default"):
		return &SetDefault{Altered: a, Column: column}
	case p.accept("add", "generated"):
		s := &AddIdentity{Altered: a, Column: ColumnDef{Name: Ident{column.Span, column.String()}}}
		if p.generated(&s.Column); s.Column.Generated != nil {
			p.unsupported("giving a generation expression to a column that exists")
		}
		return s
	}
	p.expected("SET DATA TYPE, SET or DROP NOT NULL, SET or DROP DEFAULT, or ADD GENERATED")
	return nil
}

func (p *parser) comment() Statement {
	s := &SetComment{}
	switch {
	case p.accept("table"):
		s.Table = p.name()
	case p.accept("column"):
		path := p.path()
		last := len(path.Parts) - 1
		if last == 0 {
			p.syntaxError(path.From, "COMMENT ON COLUMN needs table.column")
			return nil
		}
		s.Table, s.Column = p.checkedName(Name{path.Span, path.Parts[:last]}), Name{path.Span, path.Parts[last:]}
	default:
		return p.otherObject("comment on", "TABLE or COLUMN")
	}
	p.expect("is")
	s.Text = p.value()
	return s
}
