package syntax

func (p *parser) atQuery() bool { return p.atAny("select", "with", "values", "table") }

// atQueryTail reports whether what follows a query in parentheses makes it part of a larger one.
func (p *parser) atQueryTail() bool {
	return p.atAny("union", "intersect", "except", "order", "limit", "offset", "fetch")
}

func (p *parser) query() *Query {
	defer p.restore(p.depth)
	p.deeper()
	outer := len(p.common)
	q := p.queryTail(&Query{With: p.with()}, p.queryPrimary())
	p.common = p.common[:outer]
	return q
}

// with parses WITH, if it comes next, and leaves its names in scope.
func (p *parser) with() []*CommonTable {
	if !p.accept("with") {
		return nil
	}
	recursive := p.accept("recursive")
	return list(p, func() *CommonTable { return p.commonTable(recursive) })
}

func (p *parser) enclosedQuery() *Query {
	p.expect("(")
	q := p.query()
	p.expect(")")
	return q
}

func (p *parser) commonTable(recursive bool) *CommonTable {
	p.deeper() // each is in the scope of those before it
	c := &CommonTable{Name: p.ident(), Columns: p.columnNames()}
	p.expect("as")
	if recursive {
		p.common = append(p.common, c)
	}
	c.Query = p.enclosedQuery()
	c.Recursive = c.Uses > 0
	if c.Uses = 0; !recursive {
		p.common = append(p.common, c)
	}
	return c
}

// queryTail completes q, whose first operand has been parsed.
func (p *parser) queryTail(q *Query, first Body) *Query {
	intersection := func(first Body) Body { return p.setOperations(first, p.queryPrimary, "intersect") }
	q.Body = p.setOperations(intersection(first), func() Body { return intersection(p.queryPrimary()) }, "union", "except")
	q.OrderBy = p.orderBy()
	p.offset(q)
	p.limit(q)
	p.offset(q)
	p.accept("for", "share") // no writer can change the version that is being read
	p.refuse("for update", "for no key update", "for key share", "lock in share mode")
	return q
}

func (p *parser) setOperations(left Body, operand func() Body, operators ...string) Body {
	defer p.restore(p.depth)
	var last *SetOperation
	for p.atAny(operators...) {
		keyword := p.next()
		all := p.acceptAny("all", "distinct") == "all"
		p.refuse("corresponding", "by name")
		if last == nil || last.Operator != "union" || keyword.key != "union" || last.All != all {
			p.deeper()
			last = &SetOperation{Span: keyword.Span, Operator: keyword.key, All: all, Inputs: []Body{left}}
			left = last
		}
		last.Inputs = append(last.Inputs, operand())
	}
	return left
}

func (p *parser) offset(q *Query) {
	if q.Offset == nil && p.accept("offset") {
		q.Offset = p.value()
		p.acceptAny("row", "rows")
	}
}

func (p *parser) limit(q *Query) {
	switch {
	case p.accept("limit", "all"):
	case p.accept("limit"):
		if q.Limit = p.value(); p.at(",") && p.peek(1).kind == numberToken && p.depth == 1 {
			p.unsupported("LIMIT offset, count")
		}
	case p.accept("fetch"):
		p.expectAny("first", "next")
		q.Limit = &Literal{Span: p.peek(0).Span, Kind: Integer, Text: "1"}
		if !p.atAny("row", "rows") {
			q.Limit = p.value()
		}
		p.expectAny("row", "rows")
		if q.WithTies = p.accept("with", "ties"); !q.WithTies {
			p.expect("only")
		}
	}
}

func (p *parser) queryPrimary() Body {
	switch keyword := p.peek(0); {
	case p.at("select"):
		return p.selectBody()
	case p.accept("values"):
		return &Values{Rows: list(p, p.expr)}
	case p.accept("table"):
		return &Select{Span: keyword.Span, Items: []SelectItem{{Span: keyword.Span, Star: true}}, From: p.tableRef()}
	case p.at("("):
		return p.enclosedQuery()
	}
	p.expected("SELECT, VALUES or TABLE")
	return nil
}

func (p *parser) selectBody() *Select {
	s := &Select{Span: p.next().Span}
	if p.accept("distinct", "on") {
		s.DistinctOn = enclosed(p, p.expr)
	} else {
		s.Distinct = p.acceptAny("distinct", "all") == "distinct"
	}
	s.Items = list(p, p.selectItem)
	if p.refuse("into"); p.accept("from") {
		s.From = p.from()
	}
	s.Where = p.clause("where")
	if p.accept("group") {
		p.groupBy(s)
	}
	s.Having = p.clause("having")
	if p.accept("window") {
		s.Windows = list(p, func() NamedWindow {
			name := p.ident()
			p.expect("as")
			return NamedWindow{name, p.window()}
		})
	}
	s.Qualify = p.clause("qualify")
	return s
}

var afterGroupBy = wordSet(`) ; having window qualify order limit offset fetch union intersect except with on returning`)

func (p *parser) groupBy(s *Select) {
	p.expect("by")
	if after := p.peek(1); p.atAny("all", "auto") && (after.kind == endToken || afterGroupBy[after.key]) {
		s.GroupAll = new(p.ident())
		s.GroupBy = []Grouping{{GroupingSets, [][]Expr{{s.GroupAll}}}}
		return
	}
	s.GroupDistinct = p.acceptAny("distinct", "all") == "distinct"
	s.GroupBy = list(p, p.grouping)
	p.refuse("with rollup", "with cube")
}

// clause parses an expression after the keywords, if they come next.
func (p *parser) clause(keywords ...string) Expr {
	if !p.accept(keywords...) {
		return nil
	}
	return p.expr()
}

func (p *parser) selectItem() SelectItem {
	from := p.start()
	if p.accept("*") {
		return p.starOptions(SelectItem{Span: p.since(from), Star: true})
	}
	item := SelectItem{Expr: p.expr(), Star: p.accept(".", "*")}
	item.Span = p.since(from)
	if !item.Star {
		item.Alias = p.alias().Name
	} else if p.accept("as") {
		item.Columns = enclosed(p, p.ident)
	} else {
		return p.starOptions(item)
	}
	return item
}

func (p *parser) starOptions(star SelectItem) SelectItem {
	switch {
	case p.at("exclude", "("), p.at("except", "(") && p.peek(2).isName():
		p.next()
		star.Exclude = enclosed(p, p.path)
	case p.accept("exclude"):
		star.Exclude = []Name{p.path()}
	}
	if p.accept("replace") {
		star.Replace = enclosed(p, func() SelectItem {
			from, e := p.start(), p.expr()
			p.expect("as")
			name := p.label().Name
			return SelectItem{Span: p.since(from), Expr: e, Alias: name}
		})
	}
	return star
}

// alias parses an optional alias, with or without AS.
func (p *parser) alias() Ident {
	if p.accept("as") {
		if p.at("from") {
			p.expected("a name")
		}
		return p.label()
	}
	t := p.peek(0)
	if !t.isName() {
		return Ident{}
	}
	if clauseWords[t.key] {
		if after := p.peek(1); after.kind != endToken && !aliasEnds[after.key] {
			return Ident{}
		}
	}
	return p.ident()
}

var aliasEnds = wordSet(`, ) ; from where on group order`)

func (p *parser) grouping() Grouping {
	switch {
	case p.accept("rollup"):
		return Grouping{Rollup, enclosed(p, p.groupingSet)}
	case p.accept("cube"):
		return Grouping{Cube, enclosed(p, p.groupingSet)}
	case p.accept("grouping", "sets"):
		return Grouping{GroupingSets, enclosed(p, p.groupingSet)}
	}
	return Grouping{GroupingSets, [][]Expr{p.groupingSet()}}
}

func (p *parser) groupingSet() []Expr {
	if p.accept("(", ")") {
		return nil
	}
	if p.atAny("rollup", "cube") {
		p.unsupported("ROLLUP or CUBE inside a grouping set")
	}
	bare := p.at("(")
	e := p.expr()
	if row, ok := e.(*Row); ok && bare {
		return row.Items
	}
	return []Expr{e}
}

func (p *parser) orderBy() []SortItem {
	if !p.accept("order") {
		return nil
	}
	p.expect("by")
	return list(p, p.sortItem)
}

func (p *parser) sortItem() SortItem {
	item := SortItem{Expr: p.expr(), Descending: p.acceptAny("asc", "desc") == "desc"}
	if p.accept("nulls") {
		item.NullsFirst = p.expectAny("first", "last") == "first"
	}
	return item
}

func (p *parser) window() *Window {
	w := &Window{}
	p.expect("(")
	if p.peek(0).isName() && !p.atAny("partition", "rows", "range", "groups", "measures") {
		w.Base = new(p.ident())
	}
	if p.accept("partition") {
		p.expect("by")
		w.PartitionBy = list(p, p.expr)
	}
	if w.OrderBy = p.orderBy(); p.atAny("rows", "range", "groups") {
		w.Frame = p.frame()
	}
	p.refuse("exclude", "measures", "pattern", "after match")
	p.expect(")")
	return w
}

func (p *parser) frame() *Frame {
	unit := p.next()
	f := &Frame{Span: unit.Span, Unit: unit.key, End: Bound{Kind: CurrentRow}}
	between := p.accept("between")
	if f.Start = p.bound(); between {
		p.expect("and")
		f.End = p.bound()
	}
	if f.Start.Kind == UnboundedFollowing || f.End.Kind == UnboundedPreceding || f.Start.Kind > f.End.Kind {
		p.syntaxError(f.From, "the window frame starts after its end")
	}
	return f
}

func (p *parser) bound() Bound {
	switch {
	case p.accept("current", "row"):
		return Bound{Kind: CurrentRow}
	case p.accept("unbounded", "preceding"):
		return Bound{Kind: UnboundedPreceding}
	case p.accept("unbounded", "following"):
		return Bound{Kind: UnboundedFollowing}
	}
	offset := p.value()
	if p.expectAny("preceding", "following") == "preceding" {
		return Bound{Preceding, offset}
	}
	return Bound{Following, offset}
}
