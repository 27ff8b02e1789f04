package syntax

import (
	"strings"

	"github.com/lakesql/lakesql/internal/page"
)

// atJSONArrow reports whether a name is followed by ->>, or by -> and a constant key.
func (p *parser) atJSONArrow() bool {
	key := p.peek(2)
	if key.key == "-" {
		return p.peek(1).key == "->" && p.peek(3).kind == numberToken
	}
	return p.peek(1).key == "->" && (key.kind == stringToken || key.kind == numberToken || key.key == ">" || key.isParam())
}

func (p *parser) jsonArrow() (op string, key Expr) {
	if op = p.next().key; p.start() == p.end && p.accept(">") {
		op += ">"
	}
	if from := p.start(); p.at("-") && p.peek(1).kind == numberToken {
		p.next()
		return op, p.number(from, "-")
	}
	if p.peek(0).isName() && p.peek(1).key == "->" { // no lambda, but a further arrow
		return op, new(p.ident())
	}
	return op, p.primary()
}

func (p *parser) jsonPathCall(name token) Expr {
	args := []Expr{p.expr()}
	p.accept("format", "json")
	p.expect(",")
	args = append(args, p.expr())
	var returning *page.Type
	if p.accept("returning") {
		returning = p.dataType()
	}
	for _, usual := range []string{"without array wrapper", "without wrapper", "null on empty", "null on error", "false on error"} {
		p.accept(strings.Fields(usual)...)
	}
	if t := p.peek(0); t.kind == wordToken {
		p.unsupported(strings.ToUpper(t.key) + " in " + name.key)
	}
	call := p.closeCall(name.From, name.key, args...)
	if returning == nil {
		return call
	}
	if name.key == "json_value" {
		call.Name, call.Args = "json value returning", append(args, &Cast{Span: call.Span, Arg: &Literal{Span: call.Span, Kind: Null}, Type: returning})
		return call
	}
	return &Cast{Span: call.Span, Arg: call, Type: returning, Try: true}
}

// jsonConstructor spells json_object and json_array as text joined by concat_ws, which skips NULLs.
func (p *parser) jsonConstructor(name token) Expr {
	text := func(s string) Expr { return &Literal{Span: name.Span, Kind: String, Text: s} }
	isObject, brackets := name.key == "json_object", "[]"
	var keys, values []Expr
	for more := !p.at(")"); more; more = p.accept(",") {
		if isObject {
			if after := p.peek(1).key; after != ":" && after != "value" {
				p.accept("key")
			}
			key := &Cast{Span: name.Span, Arg: p.expr(), Type: page.Of(page.Varchar)}
			keys = append(keys, p.jsonText(name.From, key))
			p.expectAny(":", "value")
		}
		values = append(values, p.jsonMember())
	}
	keepNulls := isObject
	if treatment := p.acceptAny("null", "absent"); treatment != "" {
		keepNulls = treatment == "null"
		p.expect("on", "null")
	}
	p.refuse("with unique", "without unique", "returning")
	members := []Expr{text(","), &Literal{Span: name.Span, Kind: Null}}
	for i, member := range values {
		if keepNulls {
			member = p.call(name.From, "coalesce", member, text("null"))
		}
		if isObject {
			member = p.call(name.From, "concat", keys[i], text(":"), member)
		}
		members = append(members, member)
	}
	if isObject {
		brackets = "{}"
	}
	return p.closeCall(name.From, "concat", text(brackets[:1]), p.call(name.From, "concat_ws", members...), text(brackets[1:]))
}

func (p *parser) jsonMember() Expr {
	from, isJSON := p.start(), p.atAny("json_object", "json_array", "json_query")
	value := p.expr()
	if p.accept("format", "json") || isJSON {
		value = p.call(from, "json_parse", value)
	}
	return p.jsonText(from, value)
}

func (p *parser) jsonText(from int, e Expr) Expr {
	return p.call(from, "json_format", &Cast{Span: p.since(from), Arg: e, Type: page.Of(page.JSON)})
}
