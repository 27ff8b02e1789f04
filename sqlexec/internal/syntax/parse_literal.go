package syntax

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/errs"
)

func (p *parser) number(from int, sign string) Expr {
	digits := strings.ToLower(p.source(p.next()))
	kind := Integer
	switch {
	case strings.HasSuffix(digits, "_") || strings.Contains(digits, "__"):
		p.syntaxError(from, "%q is not a number", digits)
	case strings.HasPrefix(digits, "0x"):
	case strings.Contains(digits, "e"):
		kind = Double
	case strings.Contains(digits, "."):
		kind = Decimal
	}
	return &Literal{Span: p.since(from), Kind: kind, Text: sign + strings.ReplaceAll(digits, "_", "")}
}

func (p *parser) stringLiteral() *Literal {
	t := p.next()
	source := p.source(t)
	literal := &Literal{Span: t.Span, Kind: String, Text: unquote(source[strings.IndexByte(source, '\''):])}
	switch source[0] {
	case 'x', 'X':
		bytes, err := hex.DecodeString(strings.Join(strings.Fields(literal.Text), ""))
		if err != nil {
			p.syntaxError(t.From, "a binary literal needs pairs of hexadecimal digits")
		}
		literal.Kind, literal.Text = Binary, string(bytes)
	case 'u', 'U':
		escape := `\`
		if p.accept("uescape") {
			p.deeper()
			escape = p.text()
		}
		var ok bool
		if literal.Text, ok = unescapeUnicode(literal.Text, escape); !ok {
			p.syntaxError(t.From, "invalid Unicode escape")
		}
	}
	return literal
}

func (p *parser) text() string {
	if p.peek(0).kind != stringToken {
		p.expected("a string")
		return ""
	}
	return p.stringLiteral().Text
}

// unescapeUnicode decodes \XXXX, \+XXXXXX and \\.
func unescapeUnicode(text, escape string) (string, bool) {
	var out strings.Builder
	for len(escape) == 1 {
		plain, rest, found := strings.Cut(text, escape)
		if out.WriteString(plain); !found {
			return out.String(), true
		}
		if text, found = strings.CutPrefix(rest, escape); found {
			out.WriteString(escape)
			continue
		}
		width := 4
		if text, found = strings.CutPrefix(rest, "+"); found {
			width = 6
		}
		if len(text) < width {
			break
		}
		code, err := strconv.ParseUint(text[:width], 16, 24)
		if err != nil || !utf8.ValidRune(rune(code)) {
			break
		}
		out.WriteRune(rune(code))
		text = text[width:]
	}
	return "", false
}

var intervalUnits = []string{"year", "month", "day", "hour", "minute", "second"}

// isUnit also admits the units that only other dialects have.
func (t token) isUnit() bool {
	unit := strings.TrimSuffix(t.key, "s")
	return slices.Contains(intervalUnits, unit) || unit == "week" || unit == "quarter" || unit == "millisecond"
}

// atInterval reports whether the word INTERVAL, which comes next, starts a literal and is no column.
func (p *parser) atInterval() bool {
	switch t, after := p.peek(1), p.peek(2); {
	case t.kind == numberToken || t.key == "?" && after.kind != numberToken:
		return after.isUnit()
	case t.isParam():
		return p.peek(3).isUnit()
	default:
		return t.kind == stringToken || (t.key == "-" || t.key == "+") && after.kind == stringToken
	}
}

func (p *parser) interval(from int) Expr {
	if p.peek(0).kind == numberToken || p.peek(0).isParam() {
		count, unit := p.primary(), p.next()
		return p.operator(from, "*", &Interval{Span: unit.Span, Text: "1 " + unit.key}, count)
	}
	i := &Interval{Negative: p.acceptAny("-", "+") == "-", Text: p.text()}
	if i.First = p.acceptAny(intervalUnits...); i.First == "" && p.peek(0).isUnit() && !strings.ContainsFunc(i.Text, unicode.IsLetter) {
		i.Text += " " + p.next().key
	}
	if i.Last = i.First; i.First != "" && p.accept("to") {
		i.Last = p.expectAny(intervalUnits...)
	}
	i.Span = p.since(from)
	return i
}

func (p *parser) param() Expr {
	marker := p.next()
	param := &Param{}
	style := marker.key[0]
	switch t := p.peek(0); {
	case style == '?' && (t.From != marker.To || t.kind != numberToken):
		param.Ordinal = len(p.parsed.Params) + 1
	case t.From == marker.To && t.kind == wordToken:
		param.Name, style = p.source(p.next()), ':'
	case t.From == marker.To && t.kind == numberToken && (style == '$' || style == '?'):
		n, err := strconv.ParseUint(p.source(p.next()), 10, 24)
		if err != nil || n == 0 {
			p.syntaxError(marker.From, "parameters are numbered from %s1", marker.key)
		}
		param.Ordinal, style = int(n), '$'
	default:
		p.syntaxError(marker.From, "expected an expression, found %q", marker.key)
	}
	if p.marker != 0 && p.marker != style {
		p.fail(marker.From, errs.New(errs.Invalid, "a statement cannot mix ?, numbered and named parameters"))
	}
	p.marker, param.Span = style, p.since(marker.From)
	p.parsed.Params = append(p.parsed.Params, param)
	return param
}
