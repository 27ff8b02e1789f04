package regex

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	unbounded = math.MaxInt32
	maxRepeat = 100_000
	maxDepth  = 200
)

type kind uint8

const (
	literal kind = iota
	oneOf
	sequence
	choice
	repetition
	capture
	assertion // text says which: one of A z Z G b B, or ^ and $ for lines
	reference
	atomic
	lookAhead
	lookBehind
)

// A node is a part of a parsed pattern.
type node struct {
	kind        kind
	parts       []*node
	text        string
	class       *class
	least, most int
	group       int
	lazy        bool
	negated     bool
	fold        bool
}

func wrap(k kind, parts ...*node) *node { return &node{kind: k, parts: parts} }

func setNode(s set) *node { return &node{kind: oneOf, class: newClass(s)} }

type flags struct{ fold, lines, dotAll, spaced bool }

// A parser stops at its first error, after which it sees only the end of the pattern.
type parser struct {
	rest string
	flags
	quoting bool // after \Q
	depth   int
	names   []string
	highest int // of the groups referred to
	spend   func(int) error
	err     error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if p.rest = p.rest[size:]; size == 0 {
		p.fail("the pattern ends too soon")
	}
	return r
}

func (p *parser) until(closer string) string {
	text, rest, found := strings.Cut(p.rest, closer)
	if p.rest = rest; !found {
		p.fail("%s is missing", closer)
	}
	return text
}

// deeper counts a level of nesting, which its caller undoes.
func (p *parser) deeper() {
	if p.depth++; p.depth > maxDepth {
		p.fail("the pattern is nested more than %d deep", maxDepth)
	}
}

func (p *parser) choice() *node {
	p.deeper()
	defer func(outer flags) { p.flags = outer; p.depth-- }(p.flags)
	n := wrap(choice, p.sequence())
	for p.take("|") {
		n.parts = append(n.parts, p.sequence())
	}
	if len(n.parts) == 1 {
		return n.parts[0]
	}
	return n
}

// skip passes over what matches nothing: comments, the marks of a quotation, and spaces under (?x).
func (p *parser) skip() {
	for {
		switch {
		case p.quoting && p.take(`\E`):
			p.quoting = false
		case p.quoting:
			return
		case p.take(`\Q`):
			p.quoting = true
		case p.take("(?#"):
			p.until(")")
		case p.spaced && p.take("#"):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.spaced && strings.IndexAny(p.rest[:min(len(p.rest), 1)], " \t\n\r\f") == 0:
			p.next()
		default:
			return
		}
	}
}

func (p *parser) sequence() *node {
	n := wrap(sequence)
	for p.skip(); p.rest != "" && (p.quoting || p.rest[0] != '|' && p.rest[0] != ')'); {
		if err := p.spend(1000); err != nil { // a set may have hundreds of spans
			p.fail("%w", err)
		}
		part := p.repeated(p.atom())
		if last := len(n.parts) - 1; last >= 0 && part.kind == literal && n.parts[last].kind == literal && part.fold == n.parts[last].fold && len(n.parts[last].text) < 1000 {
			n.parts[last].text += part.text
		} else {
			n.parts = append(n.parts, part)
		}
	}
	return n
}

func (p *parser) literal(r rune) *node {
	if !utf8.ValidRune(r) {
		return setNode(nil)
	}
	return &node{kind: literal, text: string(r), fold: p.fold}
}

func (p *parser) atom() *node {
	if p.quoting {
		return p.literal(p.next())
	}
	if _, _, repeats := p.bounds(); repeats {
		p.fail("nothing comes before a repeat")
	}
	switch r := p.next(); {
	case r == '(':
		return p.group()
	case r == '[':
		return setNode(p.class())
	case r == '\\':
		return p.escape()
	case r == '.' && p.dotAll:
		return setNode(everything)
	case r == '.':
		return setNode(set{{'\n', '\n'}}.inverse())
	case (r == '^' || r == '$') && p.lines:
		return &node{kind: assertion, text: string(r)}
	case r == '^':
		return &node{kind: assertion, text: "A"}
	case r == '$':
		return &node{kind: assertion, text: "Z"}
	default:
		return p.literal(r)
	}
}

func (p *parser) repeated(n *node) *node {
	defer func(depth int) { p.depth = depth }(p.depth)
	for p.skip(); !p.quoting; p.skip() {
		least, most, found := p.bounds()
		if !found {
			break
		}
		p.deeper()
		if n = (&node{kind: repetition, parts: []*node{n}, least: least, most: most, lazy: p.take("?")}); !n.lazy && p.take("+") {
			n = wrap(atomic, n)
		}
	}
	return n
}

// bounds reads a repeat. A brace that starts none is an ordinary character.
func (p *parser) bounds() (least, most int, found bool) {
	switch {
	case p.take("*"):
		return 0, unbounded, true
	case p.take("+"):
		return 1, unbounded, true
	case p.take("?"):
		return 0, 1, true
	case !strings.HasPrefix(p.rest, "{"):
		return 0, 0, false
	}
	after := strings.TrimLeft(p.rest[1:], "0123456789,")
	low, high, ranged := strings.Cut(p.rest[1:len(p.rest)-len(after)], ",")
	if !strings.HasPrefix(after, "}") || low == "" || strings.Contains(high, ",") {
		return 0, 0, false
	}
	p.rest = after[1:]
	least, _ = strconv.Atoi(low) // past its range, the greatest int
	if most = least; ranged {
		most, _ = strconv.Atoi(high)
	}
	if max(least, most) > maxRepeat {
		p.fail("a repeat count is over %d", maxRepeat)
	} else if ranged && high == "" {
		most = unbounded
	} else if most < least {
		p.fail("a repeat's upper bound is below its lower one")
	}
	return least, most, true
}

func (p *parser) group() *node {
	n := &node{kind: capture, group: len(p.names)}
	switch {
	case !p.take("?"):
		p.names = append(p.names, "")
	case p.take(">"):
		n.kind = atomic
	case p.take("="):
		n.kind = lookAhead
	case p.take("!"):
		n.kind, n.negated = lookAhead, true
	case p.take("<="):
		n.kind = lookBehind
	case p.take("<!"):
		n.kind, n.negated = lookBehind, true
	case p.take("<"), p.take("P<"):
		name := p.until(">")
		if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, func(r rune) bool { return !isWord(r) }) {
			p.fail("%.40q is not a name for a group", name)
		}
		p.names = append(p.names, name)
	default:
		defer func(outer flags) { p.flags = outer }(p.flags)
		if p.readFlags(); p.take(")") { // they hold to the end of the group around, across its alternatives
			return p.choice()
		}
		p.take(":")
		n.kind = sequence
	}
	if n.parts = []*node{p.choice()}; !p.take(")") {
		p.fail("a parenthesis is not closed")
	}
	return n
}

func (p *parser) readFlags() {
	for on := true; p.err == nil && !strings.HasPrefix(p.rest, ")") && !strings.HasPrefix(p.rest, ":"); {
		switch r := p.next(); r {
		case '-':
			on = false
		case 'i':
			p.fold = on
		case 'm':
			p.lines = on
		case 's':
			p.dotAll = on
		case 'x':
			p.spaced = on
		default:
			p.fail("there is no flag %c", r)
		}
	}
}

func (p *parser) escape() *node {
	if s, found := p.escapedSet(); found {
		return setNode(s)
	}
	digits := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "0123456789"))]
	group, _ := strconv.Atoi(digits)
	switch {
	case p.rest != "" && strings.IndexByte("AzZGbB", p.rest[0]) >= 0:
		return &node{kind: assertion, text: string(p.next())}
	case p.take("k<"):
		name := p.until(">")
		if group = slices.Index(p.names, name); group <= 0 {
			p.fail("no group is named %.40q", name)
		}
	case group > 0 && digits[0] != '0' && (group <= 9 || group < len(p.names)):
		p.take(digits)
	default:
		return p.literal(p.escapedCharacter())
	}
	p.highest = max(p.highest, group)
	return &node{kind: reference, group: group, fold: p.fold}
}

// escapedSet reads \d, \p{L} and their like, after the backslash.
func (p *parser) escapedSet() (s set, found bool) {
	if p.rest == "" {
		return nil, false
	}
	letter := rune(p.rest[0])
	if s = shorthands[unicode.ToLower(letter)]; s == nil && letter|0x20 != 'p' {
		return nil, false
	}
	if p.next(); s == nil {
		name := ""
		if p.take("{") {
			name = p.until("}")
		} else {
			name = string(p.next())
		}
		if s = propertySet(name); s == nil {
			p.fail("there is no character property %.40q", name)
		}
	}
	if unicode.IsUpper(letter) {
		s = s.inverse()
	}
	return s, true
}

var controls = map[rune]rune{'t': '\t', 'n': '\n', 'r': '\r', 'f': '\f', 'v': '\v', 'a': '\a', 'e': 0x1b, 'b': '\b'}

// noCharacter matches nothing.
const noCharacter = -1

func (p *parser) escapedCharacter() rune {
	if p.rest != "" && p.rest[0] >= '0' && p.rest[0] <= '7' {
		return p.number(8, 3)
	}
	switch r := p.next(); {
	case controls[r] != 0:
		return controls[r]
	case r == 'c':
		return p.next() & 0x9f
	case r == 'u':
		return p.number(16, 4)
	case r == 'x' && p.take("{"):
		r = p.number(16, 8)
		p.until("}")
		return r
	case r == 'x':
		return p.encodedCharacter()
	default:
		return r
	}
}

// encodedCharacter reads \xHH as a byte of UTF-8, so é is \xc3\xa9.
func (p *parser) encodedCharacter() rune {
	encoded := []byte{byte(p.number(16, 2))}
	for !utf8.FullRune(encoded) && p.take(`\x`) {
		encoded = append(encoded, byte(p.number(16, 2)))
	}
	if r, size := utf8.DecodeRune(encoded); r != utf8.RuneError || size > 1 {
		return r
	}
	return noCharacter
}

func (p *parser) number(base, mostDigits int) (n rune) {
	for ; mostDigits > 0 && p.rest != ""; mostDigits-- {
		digit, err := strconv.ParseUint(p.rest[:1], base, 8)
		if errors.Is(err, strconv.ErrSyntax) {
			break
		}
		n, p.rest = min(n*rune(base)+rune(digit), unicode.MaxRune+1), p.rest[1:]
	}
	return n
}
