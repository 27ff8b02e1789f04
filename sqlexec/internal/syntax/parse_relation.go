package syntax

import (
	"slices"
	"strings"
)

func (p *parser) from() Relation {
	defer p.restore(p.depth)
	left := p.joins()
	for p.at(",") {
		p.deeper()
		left = &Join{Span: p.next().Span, Left: left, Right: p.joins()}
	}
	return left
}

var outerKinds = map[string]JoinKind{"left": Left, "right": Right, "full": Full}

func (p *parser) joins() Relation {
	defer p.restore(p.depth)
	left := p.sampled()
	for p.atAny("join", "inner", "left", "right", "full", "cross", "natural") {
		p.deeper()
		left = p.join(left)
	}
	p.refuse("semi join", "anti join", "asof join", "lateral view", "match_recognize", "pivot", "unpivot")
	return left
}

func (p *parser) join(left Relation) *Join {
	j := &Join{Span: p.peek(0).Span, Left: left, Natural: p.accept("natural")}
	keyword := p.acceptAny("inner", "left", "right", "full", "cross")
	if j.Kind = outerKinds[keyword]; j.Kind != Inner {
		p.accept("outer")
	}
	p.refuse("semi join", "anti join", "apply")
	p.expect("join")
	if keyword == "cross" || j.Natural {
		j.Right = p.sampled()
		return j
	}
	j.Right = p.joins()
	if p.expectAny("on", "using") == "using" {
		j.Using = enclosed(p, p.ident)
	} else {
		j.On = p.expr()
	}
	return j
}

func (p *parser) sampled() Relation {
	r := p.relationPrimary()
	if alias := p.alias(); alias.Name != "" {
		if table, ok := r.(*TableRef); ok {
			table.Aliased = true
		}
		r = &Aliased{Input: r, Alias: alias, Columns: p.columnNames()}
		if p.at("for", "version") || p.at("for", "timestamp") || p.at("as", "of") {
			p.syntaxError(alias.From, "time travel is spelt: table FOR VERSION | TIMESTAMP AS OF value [AS alias]")
		}
	}
	if p.accept("tablesample") {
		p.expectAny("bernoulli", "system")
		p.expect("(")
		r = &Sampled{Input: r, Percent: p.expr()}
		p.expect(")")
	}
	return r
}

func (p *parser) relationPrimary() Relation {
	switch from := p.start(); {
	case p.accept("unnest"):
		lists := enclosed(p, p.expr)
		return &Unnest{Span: p.since(from), Lists: lists, Ordinality: p.accept("with", "ordinality")}
	case p.at("lateral", "("):
		p.next()
		return &Derived{Query: p.enclosedQuery(), Lateral: true}
	case p.accept("table", "("):
		f := &TableFunction{Name: p.name(), Args: enclosed(p, p.tableArgument)}
		p.expect(")")
		return f
	case p.accept("("):
		return p.enclosedRelation()
	case p.peek(0).kind == stringToken:
		p.syntaxError(from, "the name of a table or file takes double quotes, not single ones")
	}
	table := p.tableRef()
	if p.at("(") {
		p.parsed.Tables = slices.DeleteFunc(p.parsed.Tables, func(t *TableRef) bool { return t == table })
		return &TableFunction{Name: table.Name, Args: enclosed(p, p.tableArgument)}
	}
	return table
}

func (p *parser) enclosedRelation() Relation {
	defer p.restore(p.depth)
	defer p.expect(")")
	if p.deeper(); p.atQuery() && !p.at("table", "(") {
		return &Derived{Query: p.query()}
	}
	r := p.joins()
	if first, ok := r.(*Derived); ok && p.atQueryTail() {
		return &Derived{Query: p.queryTail(&Query{}, first.Query)}
	}
	return r
}

func (p *parser) tableArgument() Property {
	var arg Property
	if p.peek(1).key == "=" { // no column is in scope, so this is no comparison
		if p.at("null") {
			arg.Name = Ident{Span: p.next().Span, Name: "null"}
		} else {
			arg.Name = p.ident()
		}
		p.expect("=")
		p.accept(">")
	}
	if p.at("descriptor", "(") {
		arg.Value = p.descriptor()
	} else {
		arg.Value = p.expr()
	}
	return arg
}

func (p *parser) tableRef() *TableRef {
	t := &TableRef{Name: p.name()}
	if p.at("for", "version") || p.at("for", "timestamp") {
		p.next()
		t.ByTime = p.next().key == "timestamp"
		p.expect("as", "of")
		t.AsOf = p.value()
	}
	t.End = p.end
	for _, c := range slices.Backward(p.common) {
		if t.Common = len(t.Name.Parts) == 1 && strings.EqualFold(c.Name.Name, t.Name.Last()); t.Common {
			c.Uses++
			break
		}
	}
	p.parsed.Tables = append(p.parsed.Tables, t)
	return t
}
