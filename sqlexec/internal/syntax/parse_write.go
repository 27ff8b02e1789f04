package syntax

import "strings"

// writeOrQuery parses a statement that may start with WITH.
func (p *parser) writeOrQuery() Statement {
	defer p.restore(p.depth)
	p.deeper()
	var s Writer
	with := p.with()
	switch {
	case p.accept("insert"):
		s = p.insert()
	case p.accept("update"):
		s = p.update()
	case p.accept("delete"):
		s = p.deleteFrom()
	case p.accept("merge"):
		s = p.merge()
	default:
		return p.queryTail(&Query{With: with}, p.queryPrimary())
	}
	p.refuse("order by", "limit", "join")
	if s.Common().With = with; p.accept("returning") {
		s.Common().Returning = list(p, p.selectItem)
	}
	return s
}

// written parses a table's name and its branch.
func (p *parser) written() Write {
	w := Write{Table: p.target(p.checkedName(p.path()))}
	if p.accept("@") {
		w.Branch = p.label().Name
	}
	return w
}

func (p *parser) writtenWithAlias() Write {
	w := p.written()
	w.Alias = p.alias().Name
	return w
}

func (p *parser) insert() *Insert {
	p.refuse("ignore into", "or replace", "or ignore")
	s := &Insert{Overwrite: p.expectAny("into", "overwrite") == "overwrite"}
	if s.Overwrite {
		p.acceptAny("table", "into")
	}
	if s.Write = p.written(); p.accept("as") {
		s.Alias = p.ident().Name
	}
	p.refuse("partition", "by name", "overriding user value")
	if p.at("(") && p.peek(1).isName() {
		s.Columns = p.columnNames()
	}
	if s.Overriding = p.accept("overriding", "system", "value"); !p.accept("default", "values") {
		s.Query = p.query()
	}
	if p.refuse("on duplicate key update"); p.at("on", "conflict") {
		s.OnConflict = p.onConflict(&s.Write)
	}
	return s
}

func (p *parser) onConflict(w *Write) *OnConflict {
	c := &OnConflict{Span: p.next().Span}
	if p.next(); p.accept("on", "constraint") {
		c.Constraint = p.ident().Name
	} else if c.Columns = p.columnNames(); p.at("where") {
		p.unsupported("ON CONFLICT for a partial index")
	}
	if p.expect("do"); p.expectAny("nothing", "update") == "update" {
		p.expect("set")
		c.Set, c.Where = p.assignments(w), p.clause("where")
	}
	return c
}

func (p *parser) update() *Update {
	s := &Update{Write: p.writtenWithAlias()}
	p.expect("set")
	if s.Set = p.assignments(&s.Write); p.accept("from") {
		s.From = p.from()
	}
	s.Where = p.clause("where")
	return s
}

func (p *parser) assignments(w *Write) (set []Assignment) {
	for more := true; more; more = p.accept(",") {
		if !p.at("(") {
			column := p.assignedColumn(w)
			p.expect("=")
			set = append(set, Assignment{column, p.expr()})
			continue
		}
		columns := enclosed(p, func() Ident { return p.assignedColumn(w) })
		p.expect("=")
		if p.accept("row"); p.at("(", "select") {
			p.unsupported("assigning a subquery to several columns")
		}
		from := p.start()
		values := enclosed(p, p.expr)
		if len(values) != len(columns) {
			p.syntaxError(from, "SET gives %d values for %d columns", len(values), len(columns))
			return nil
		}
		for i, column := range columns {
			set = append(set, Assignment{column, values[i]})
		}
	}
	return set
}

func (p *parser) assignedColumn(w *Write) Ident {
	column := p.ident()
	if (strings.EqualFold(column.Name, w.Table.Last()) || strings.EqualFold(column.Name, w.Alias)) && p.accept(".") {
		column = p.label()
	}
	if p.at(".") {
		p.unsupported("assigning to a field of a ROW")
	}
	return column
}

func (p *parser) deleteFrom() *Delete {
	p.expect("from")
	s := &Delete{Write: p.writtenWithAlias()}
	if p.accept("using") {
		s.Using = p.from()
	}
	s.Where = p.clause("where")
	return s
}

func (p *parser) truncate() Statement {
	p.accept("table")
	s := &Delete{Write: p.written(), RestartIdentity: p.accept("restart", "identity")}
	p.accept("continue", "identity")
	p.accept("restrict")
	p.refuse("cascade")
	return s
}

func (p *parser) merge() *Merge {
	p.refuse("with schema evolution")
	p.expect("into")
	s := &Merge{Write: p.writtenWithAlias()}
	p.expect("using")
	s.Source = p.joins()
	p.expect("on")
	s.On = p.expr()
	for more := true; more; more = p.at("when") {
		s.Clauses = append(s.Clauses, p.mergeClause(&s.Write))
	}
	return s
}

func (p *parser) mergeClause(w *Write) MergeClause {
	c := MergeClause{Span: p.peek(0).Span}
	if p.expect("when"); p.accept("not") {
		c.Match = SourceOnly
	}
	if p.expect("matched"); c.Match == SourceOnly && p.accept("by") && p.expectAny("source", "target") == "source" {
		c.Match = TargetOnly
	}
	c.Condition = p.clause("and")
	switch p.expect("then"); {
	case p.accept("do", "nothing"):
		c.Verb = "nothing"
	case c.Match == SourceOnly:
		c.Verb = p.expectAny("insert")
		if c.Star = p.accept("*"); !c.Star && !p.accept("default", "values") {
			c.Columns = p.columnNames()
			p.expect("values")
			c.Values = enclosed(p, p.expr)
		}
	default:
		if c.Verb = p.expectAny("update", "delete"); c.Verb == "update" {
			p.expect("set")
			if c.Star = c.Match == Matched && p.accept("*"); !c.Star {
				c.Set = p.assignments(w)
			}
		}
	}
	return c
}
