package syntax

import "strings"

var otherStatements = wordSet(`grant revoke deny prepare execute deallocate set reset refresh lock replace upsert`)

func (p *parser) statement() Statement {
	switch key := p.peek(0).key; {
	case p.atAny("with", "insert", "update", "delete", "merge"):
		return p.writeOrQuery()
	case p.atQuery() || key == "(":
		return p.query()
	case p.accept("explain"):
		return p.explain()
	case p.accept("show"):
		return p.show()
	case p.acceptAny("describe", "desc") != "":
		if p.at("query", "select") || p.at("query", "with") {
			p.next()
		}
		if p.atAny("select", "with", "values", "(") {
			return &Show{What: ShowColumns, Query: p.query()}
		}
		return &Show{What: ShowColumns, Table: p.tableRef()}
	case p.accept("use"):
		return &Use{Schema: p.name()}
	case p.accept("set", "time", "zone"):
		if p.accept("local") {
			return &SetTimeZone{}
		}
		return &SetTimeZone{Zone: p.expr()}
	case p.accept("create"):
		return p.create()
	case p.accept("drop"):
		return p.drop()
	case p.accept("alter"):
		return p.alter()
	case p.accept("comment", "on"):
		return p.comment()
	case p.accept("copy"):
		return p.copyTo()
	case p.accept("truncate"):
		return p.truncate()
	case p.atAny("analyze", "optimize", "vacuum", "restore", "call"):
		return p.upkeep()
	case p.atAny("begin", "start", "commit", "rollback", "savepoint", "release"):
		return p.transaction()
	case otherStatements[key]:
		p.unsupported("the statement " + strings.ToUpper(key))
	default:
		p.expected("a statement")
	}
	return nil
}

// otherObject refuses a statement such as CREATE ROLE by its first words.
func (p *parser) otherObject(verb, expected string) Statement {
	for p.atAny("or", "replace", "materialized", "unique", "temporary", "temp", "external") {
		verb += " " + p.next().key
	}
	if t := p.peek(0); t.kind == wordToken {
		p.unsupported(strings.ToUpper(verb + " " + t.key))
	}
	p.expected(expected)
	return nil
}

func (p *parser) explain() Statement {
	e := &Explain{Analyze: p.accept("analyze")}
	e.Verbose = p.accept("verbose")
	if p.at("(", "type") || p.at("(", "format") {
		p.unsupported("EXPLAIN with options")
	}
	p.refuse("explain")
	e.Statement = p.statement()
	return e
}

func (p *parser) show() Statement {
	s := &Show{}
	switch {
	case p.accept("catalogs"):
		s.What = ShowCatalogs
	case p.accept("functions"):
		s.What = ShowFunctions
	case p.acceptAny("schemas", "databases") != "":
		s.What, s.Name = ShowSchemas, p.container()
	case p.accept("tables"):
		s.What, s.Name = ShowTables, p.container()
	case p.accept("columns"):
		p.expectAny("from", "in")
		s.What, s.Table = ShowColumns, p.tableRef()
	case p.accept("create", "table"), p.accept("create", "view"):
		return &Show{What: ShowCreate, Table: p.tableRef()}
	case p.accept("branches"):
		p.expectAny("from", "in")
		p.expect("table")
		return &Show{What: ShowBranches, Table: p.tableRef()}
	case p.accept("stats"):
		if p.expect("for"); p.at("(") {
			p.unsupported("SHOW STATS for a query")
		}
		return &Show{What: ShowStats, Table: p.tableRef()}
	case p.accept("create"):
		return p.otherObject("show create", "TABLE")
	default:
		return p.otherObject("show", "SCHEMAS, TABLES, COLUMNS, CREATE TABLE or STATS")
	}
	if p.accept("like") {
		if s.Like = p.value(); p.accept("escape") {
			s.Escape = p.value()
		}
	}
	return s
}

func (p *parser) container() Name {
	if p.acceptAny("from", "in") == "" {
		return Name{}
	}
	return p.name()
}

func (p *parser) transaction() Statement {
	key := p.next().key
	p.acceptAny("transaction", "work")
	switch {
	case key == "commit":
		return &Transaction{Action: Commit}
	case key == "savepoint":
		return &Transaction{Action: Savepoint, Savepoint: p.ident().Name}
	case key == "release":
		p.accept("savepoint")
		return &Transaction{Action: Release, Savepoint: p.ident().Name}
	case key == "rollback" && p.accept("to"):
		p.accept("savepoint")
		return &Transaction{Action: RollbackTo, Savepoint: p.ident().Name}
	case key == "rollback":
		return &Transaction{Action: Rollback}
	}
	begin := &Transaction{Action: Begin}
	for p.atAny("read", "isolation") {
		switch {
		case p.accept("read"):
			begin.ReadOnly = p.expectAny("only", "write") == "only"
		case p.accept("isolation", "level", "read"):
			p.expectAny("committed", "uncommitted")
		case p.accept("isolation", "level", "repeatable", "read"):
			begin.Repeatable = true
		default:
			p.expect("isolation", "level", "serializable")
			begin.Serializable = true
		}
		p.accept(",")
	}
	return begin
}
