package syntax

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
)

// Parse parses one statement, which may end in semicolons.
func Parse(text string) (*Parsed, error) {
	if len(text) > MaxLength {
		return nil, errs.New(errs.Limit, "the statement has %d bytes, over the limit of %d", len(text), MaxLength)
	}
	p := newParser(text)
	p.parsed.From = p.peek(0).From
	p.parsed.Statement = p.statement()
	p.parsed.To = p.end
	if p.at(";") {
		for p.accept(";") {
		}
		if p.peek(0).kind != endToken {
			p.unsupported("more than one statement in a call")
		}
	}
	if p.finish(); p.err != nil {
		return nil, p.err
	}
	slices.SortFunc(p.parsed.Tables, func(a, b *TableRef) int { return cmp.Compare(a.Name.From, b.Name.From) })
	return p.parsed, nil
}

// ParseExpr parses one expression.
func ParseExpr(text string) (*Parsed, Expr, error) {
	p := newParser(text)
	e := p.expr()
	p.finish()
	return p.parsed, e, p.err
}

// parser is a recursive descent that never backtracks. After its first error it sees only the end of
// the text, so every rule returns at once, with a tree that is thrown away.
type parser struct {
	lexer   lexer
	ahead   []token
	end     int // of the last token taken
	depth   int
	tokens  int
	common  []*CommonTable // in scope
	marker  byte           // how the parameters so far are spelt
	storing bool           // the type that is being parsed is a column's
	parsed  *Parsed
	err     error
}

func newParser(text string) *parser {
	p := &parser{lexer: newLexer(text), parsed: &Parsed{Text: text}}
	for at, valid := 0, utf8.ValidString(text); !valid && p.err == nil; {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			p.syntaxError(at, "the byte 0x%X is not valid UTF-8: convert the statement from its encoding, such as Windows-1252", text[at])
		}
		at += size
	}
	return p
}

func (p *parser) finish() {
	if p.peek(0).kind != endToken {
		p.expected("the end of the statement")
	}
}

func (p *parser) peek(n int) token {
	if p.err != nil {
		return token{Span: Span{p.end, p.end}}
	}
	for len(p.ahead) <= n {
		if p.tokens++; p.tokens > MaxTokens {
			p.fail(p.end, errs.New(errs.Limit, "the statement has more words, values and symbols than the limit of %d", MaxTokens))
			return p.peek(0)
		}
		p.ahead = append(p.ahead, p.lexer.scan())
	}
	return p.ahead[n]
}

func (p *parser) next() token {
	t := p.peek(0)
	if p.err == nil {
		p.end = t.To
		if len(p.ahead) <= 8 { // keeps the buffer, unless moving it would be slow
			p.ahead = slices.Delete(p.ahead, 0, 1)
		} else {
			p.ahead = p.ahead[1:]
		}
	}
	return t
}

func (p *parser) source(t token) string { return p.parsed.Text[t.From:t.To] }

// start returns the offset of the next token, and since the span from such an offset to here.
func (p *parser) start() int          { return p.peek(0).From }
func (p *parser) since(from int) Span { return Span{from, max(from, p.end)} }

// at reports whether the given keywords or symbols come next.
func (p *parser) at(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

func (p *parser) atAny(keys ...string) bool { return slices.Contains(keys, p.peek(0).key) }

func (p *parser) accept(keys ...string) bool {
	if !p.at(keys...) {
		return false
	}
	for range keys {
		p.next()
	}
	return true
}

// acceptAny takes one of the keys and returns it, or returns "".
func (p *parser) acceptAny(keys ...string) string {
	if p.atAny(keys...) {
		return p.next().key
	}
	return ""
}

func (p *parser) expect(keys ...string) {
	for _, key := range keys {
		p.expectAny(key)
	}
}

func (p *parser) expectAny(keys ...string) string {
	key := p.acceptAny(keys...)
	if key == "" {
		p.expected(strings.ToUpper(strings.Join(keys, " or ")))
	}
	return key
}

func (p *parser) fail(offset int, err error) {
	if p.err == nil {
		p.err = p.parsed.At(err, offset)
	}
}

func (p *parser) syntaxError(offset int, format string, args ...any) {
	p.fail(offset, errs.New(errs.Syntax, "syntax error: "+format, args...))
}

func (p *parser) expected(what string) {
	const shown = 40
	switch t := p.peek(0); {
	case t.kind == badToken:
		p.syntaxError(t.From, "%s", t.key)
	case t.kind == endToken:
		p.syntaxError(t.From, "expected %s, found the end of the statement", what)
	case t.kind == stringToken: // it may be a secret
		p.syntaxError(t.From, "expected %s, found a string", what)
	case reserved[t.key] && what == "a name":
		p.syntaxError(t.From, "expected a name, found the keyword %s, which needs double quotes to be one", p.source(t))
	default:
		p.syntaxError(t.From, "expected %s, found %.*q", what, shown, p.source(t))
	}
}

func (p *parser) unsupported(what string) { p.fail(p.start(), errs.Unsupportedf("%s", what)) }

// refuse names the clause that comes next as unsupported, if it is one of those given.
func (p *parser) refuse(clauses ...string) {
	for _, clause := range clauses {
		if first, _, _ := strings.Cut(clause, " "); p.at(first) && p.at(strings.Fields(clause)...) {
			p.unsupported(strings.ToUpper(clause))
		}
	}
}

// deeper counts one level of nesting, which the caller undoes with `defer p.restore(p.depth)`.
func (p *parser) deeper() {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.start(), errs.New(errs.Limit, "the statement is nested deeper than the limit of %d", MaxDepth))
	}
}

func (p *parser) restore(depth int) { p.depth = depth }

func (t token) isName() bool {
	return t.kind == quotedToken || t.kind == wordToken && !reserved[t.key]
}

func (t token) isParam() bool { return len(t.key) == 1 && strings.Contains("?$:@", t.key) }

func (p *parser) ident() Ident {
	if !p.peek(0).isName() {
		p.expected("a name")
	}
	return p.label()
}

// label parses a name where a keyword cannot be meant: after AS or a dot.
func (p *parser) label() Ident {
	switch t := p.peek(0); t.kind {
	case wordToken:
		return Ident{t.Span, p.source(p.next())}
	case quotedToken:
		if t.To-t.From == len(`""`) {
			p.syntaxError(t.From, "a name cannot be empty")
			return Ident{}
		}
		return Ident{t.Span, unquote(p.source(p.next()))}
	default:
		p.expected("a name")
		return Ident{}
	}
}

// path parses names with dots between them.
func (p *parser) path() Name {
	from := p.start()
	parts := []string{p.ident().Name}
	for p.accept(".") {
		parts = append(parts, p.label().Name)
	}
	return Name{p.since(from), parts}
}

func (p *parser) name() Name {
	name := p.checkedName(p.path())
	if p.atAny("@", "$") && p.start() == p.end {
		p.syntaxError(name.From, `a name with %s in it needs double quotes, as in "orders@v4"`, p.peek(0).key)
	}
	return name
}

func (p *parser) checkedName(name Name) Name {
	if len(name.Parts) > 3 {
		p.syntaxError(name.From, "a name has at most three parts: catalog.schema.table")
	}
	return name
}

// target notes name as that of what the statement makes or changes.
func (p *parser) target(name Name) Name {
	p.parsed.Target = &name
	return name
}

// list parses one or more items, separated by commas.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") {
		items = append(items, item())
	}
	return items
}

// enclosed parses a list in parentheses.
func enclosed[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}

// columnNames parses a list of names in parentheses, if one comes next.
func (p *parser) columnNames() []Ident {
	if !p.at("(") {
		return nil
	}
	return enclosed(p, p.ident)
}
