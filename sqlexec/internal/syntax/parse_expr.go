package syntax

import (
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

func (p *parser) operator(from int, op string, args ...Expr) *Operator {
	return &Operator{Span: p.since(from), Op: op, Args: args}
}

func (p *parser) expr() Expr {
	if t := p.peek(0); t.kind == numberToken || t.kind == stringToken || t.key == "?" {
		if after := p.peek(1).key; after == "," || after == ")" { // most of a long statement is such lists
			return p.primary()
		}
	}
	defer p.restore(p.depth)
	p.deeper()
	return p.connective("or", p.conjunction)
}

func (p *parser) conjunction() Expr { return p.connective("and", p.negation) }

// connective makes one node of a chain, so that generated filters of any length are shallow.
func (p *parser) connective(op string, operand func() Expr) Expr {
	from := p.start()
	first := operand()
	if !p.at(op) {
		return first
	}
	args := []Expr{first}
	for p.accept(op) {
		args = append(args, operand())
	}
	return p.operator(from, op, args...)
}

func (p *parser) negation() Expr {
	from := p.start()
	if !p.accept("not") {
		return p.predicate()
	}
	defer p.restore(p.depth)
	p.deeper()
	return p.operator(from, "not", p.negation())
}

func (p *parser) predicate() Expr {
	from := p.start()
	left := p.value()
	if op := p.acceptAny("=", "<>", "!=", "<", "<=", ">", ">="); op != "" {
		return p.comparison(from, left, op)
	}
	var test Expr
	negated := p.accept("not")
	switch op := p.acceptAny("is", "between", "in", "like", "ilike"); {
	case op == "is" && !negated:
		negated = p.accept("not")
		test = p.isTest(from, left)
	case op == "between":
		p.refuse("symmetric")
		low := p.value()
		p.expect("and")
		test = p.operator(from, op, left, low, p.value())
	case op == "in":
		test = p.inTest(from, left)
	case op == "like" || op == "ilike":
		args := []Expr{left, p.value()}
		if p.accept("escape") {
			args = append(args, p.value())
		}
		test = p.operator(from, op, args...)
	case negated:
		p.expected("BETWEEN, IN or LIKE")
	default:
		p.refuse("similar to", "collate")
		return left
	}
	if negated {
		return p.operator(from, "not", test)
	}
	return test
}

func (p *parser) comparison(from int, left Expr, op string) Expr {
	if op == "!=" {
		op = "<>"
	}
	if p.atAny("all", "any", "some") && p.peek(1).key == "(" {
		q := &Quantified{Left: left, Op: op, All: p.next().key == "all"}
		var items []Expr
		if q.Query, items = p.queryOrList(); len(items) > 1 {
			p.syntaxError(from, "ANY and ALL take a query or one array; for a list, use IN")
		} else if q.Query == nil {
			q.Array = items[0]
		}
		q.Span = p.since(from)
		return q
	}
	return p.operator(from, op, left, p.value())
}

func (p *parser) isTest(from int, left Expr) Expr {
	switch word := p.peek(0); p.expectAny("null", "distinct", "true", "false", "unknown") {
	case "distinct":
		p.expect("from")
		return p.operator(from, "is distinct from", left, p.value())
	case "true", "false":
		truth := &Literal{Span: word.Span, Kind: Boolean, Text: word.key}
		return p.operator(from, "not", p.operator(from, "is distinct from", left, truth))
	}
	return p.operator(from, "is null", left)
}

func (p *parser) inTest(from int, left Expr) Expr {
	query, items := p.queryOrList()
	if query != nil {
		return &Quantified{Span: p.since(from), Left: left, Op: "=", Query: query}
	}
	return p.operator(from, "in", append([]Expr{left}, items...)...)
}

// queryOrList parses one or the other, in parentheses.
func (p *parser) queryOrList() (*Query, []Expr) {
	defer p.expect(")")
	if p.expect("("); p.atQuery() {
		return p.query(), nil
	}
	items := list(p, p.expr)
	if only, ok := items[0].(*Subquery); ok && len(items) == 1 {
		return p.queryTail(&Query{}, only.Query), nil
	}
	return nil, items
}

var precedence = map[string]int{"||": 1, "+": 2, "-": 2, "*": 3, "/": 3, "%": 3}

// value parses an expression without comparisons or logic.
func (p *parser) value() Expr { return p.binary(1) }

func (p *parser) binary(least int) Expr {
	defer p.restore(p.depth)
	from := p.start()
	left := p.unary()
	for precedence[p.peek(0).key] >= least {
		p.deeper()
		op := p.next().key
		left = p.operator(from, op, left, p.binary(precedence[op]+1))
	}
	return left
}

func (p *parser) unary() Expr {
	defer p.restore(p.depth)
	from := p.start()
	if p.at("-") && p.peek(1).kind == numberToken {
		p.next()
		return p.postfix(from, p.number(from, "-"))
	}
	if sign := p.acceptAny("-", "+"); sign != "" {
		p.deeper()
		return p.operator(from, sign, p.unary())
	}
	return p.postfix(from, p.primary())
}

func (p *parser) postfix(from int, e Expr) Expr {
	defer p.restore(p.depth)
	for {
		switch {
		case p.at(".") && !p.at(".", "*"):
			p.next()
			name := p.label().Name
			e = &Dot{Span: p.since(from), Base: e, Name: name}
		case p.accept("["):
			index := p.expr()
			p.expect("]")
			e = p.operator(from, "[]", e, index)
		case p.accept(":", ":"):
			e = p.asInPostgreSQL(p.castTo(from, e, false))
		case p.at("->"):
			if c, ok := e.(*Cast); ok && c.Type.Kind == page.JSON {
				e = c.Arg // text::json->'a' means the document in the text, of which Trino's cast would make one string
			}
			op, key := p.jsonArrow()
			e = p.operator(from, op, e, key)
		case p.accept("at", "time", "zone"):
			p.deeper()
			e = p.call(from, "at_timezone", e, p.primary())
		default:
			return e
		}
		p.deeper()
	}
}

func (p *parser) primary() Expr {
	switch t := p.peek(0); {
	case t.kind == numberToken:
		return p.number(t.From, "")
	case t.kind == stringToken:
		return p.stringLiteral()
	case p.atLambda() && !p.atJSONArrow():
		return p.lambda()
	case t.key == "(":
		return p.parenthesized()
	case t.isParam():
		return p.param()
	case t.kind == wordToken:
		if e := p.keywordExpr(); e != nil {
			return e
		}
	}
	if !p.peek(0).isName() {
		p.expected("an expression")
		return nil
	}
	name := p.ident()
	if p.at("(") {
		return p.functionCall(name)
	}
	p.parsed.Names = append(p.parsed.Names, name)
	return &name
}

func (p *parser) parenthesized() Expr {
	from := p.next().From
	if p.atQuery() {
		query := p.query()
		p.expect(")")
		return &Subquery{Span: p.since(from), Query: query}
	}
	items := list(p, p.expr)
	if first, ok := items[0].(*Subquery); ok && len(items) == 1 && p.atQueryTail() {
		first.Query = p.queryTail(&Query{}, first.Query)
	}
	if p.expect(")"); len(items) == 1 {
		return items[0]
	}
	return &Row{Span: p.since(from), Items: items}
}

func (p *parser) atLambda() bool {
	if !p.at("(") {
		return p.peek(0).isName() && p.peek(1).key == "->"
	}
	n := 1
	for p.peek(n).isName() && p.peek(n+1).key == "," {
		n += 2
	}
	return p.peek(n).isName() && p.peek(n+1).key == ")" && p.peek(n+2).key == "->"
}

func (p *parser) lambda() Expr {
	from := p.start()
	params := p.columnNames()
	if params == nil {
		params = []Ident{p.ident()}
	}
	defer p.restore(p.depth)
	p.deeper()
	p.expect("->")
	body := p.expr()
	return &Lambda{Span: p.since(from), Params: params, Body: body}
}

// castTo parses the type of a cast. A string is also cast to a bare INTERVAL, whose kind it decides.
func (p *parser) castTo(from int, e Expr, try bool) Expr {
	if text, ok := e.(*Literal); ok && text.Kind == String && !try && p.at("interval") && !p.at("interval", "day") && !p.at("interval", "year") {
		p.next()
		return &Interval{Span: p.since(from), Text: text.Text}
	}
	t := p.dataType()
	return &Cast{Span: p.since(from), Arg: e, Type: t, Try: try}
}

// asInPostgreSQL reads '\x00ff'::bytea as two bytes, and '[1]'::json as an array. CAST takes both for text.
func (p *parser) asInPostgreSQL(e Expr) Expr {
	c, isCast := e.(*Cast)
	if !isCast || p.err != nil {
		return e
	}
	text, isLiteral := c.Arg.(*Literal)
	if !isLiteral || text.Kind != String {
		return e
	}
	digits, isHex := strings.CutPrefix(text.Text, `\x`)
	if data, err := hex.DecodeString(digits); c.Type.Kind == page.Varbinary && isHex && err == nil {
		return &Literal{Span: c.Span, Kind: Binary, Text: string(data)}
	}
	if c.Type.Kind == page.JSON && json.Valid([]byte(text.Text)) {
		return p.call(c.From, "json_parse", text)
	}
	return e
}

func (p *parser) caseExpr(from int) Expr {
	c := &Case{}
	if !p.at("when") {
		c.Operand = p.expr()
	}
	for more := true; more; more = p.at("when") {
		p.expect("when")
		c.When = append(c.When, p.expr())
		p.expect("then")
		c.Then = append(c.Then, p.expr())
	}
	c.Else = p.clause("else")
	p.expect("end")
	c.Span = p.since(from)
	return c
}
