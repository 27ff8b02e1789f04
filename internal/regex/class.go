package regex

import (
	"strings"
	"unicode"
)

// class reads a character class, after its opening bracket.
func (p *parser) class() set {
	p.deeper()
	defer func() { p.depth-- }()
	negated := p.take("^")
	whole, members := everything, set(nil)
	for first := true; p.err == nil && (first || !p.take("]")); first = false {
		if p.take("&&") {
			whole, members = whole.intersection(setOf(members...)), nil
		} else {
			members = append(members, p.member()...)
		}
	}
	if whole = whole.intersection(setOf(members...)); p.fold {
		whole = whole.folded()
	}
	if negated {
		return whole.inverse()
	}
	return whole
}

func (p *parser) member() set {
	if s := p.posixClass(); s != nil {
		return s
	}
	if p.take("[") {
		defer func(fold bool) { p.fold = fold }(p.fold)
		p.fold = false // only the outermost class is folded
		return p.class()
	}
	first, s, isSet := p.classCharacter()
	if isSet {
		return s
	}
	last := first
	if !strings.HasPrefix(p.rest, "-]") && !strings.HasPrefix(p.rest, "-&&") && p.take("-") {
		if last, _, isSet = p.classCharacter(); isSet || last < first {
			p.fail("a range of characters is empty, or ends in a class")
		}
	}
	if last < 0 {
		return nil
	}
	return set{{max(first, 0), min(last, unicode.MaxRune)}}
}

func (p *parser) classCharacter() (r rune, s set, isSet bool) {
	if !p.take(`\`) {
		return p.next(), nil, false
	}
	if s, isSet = p.escapedSet(); isSet {
		return 0, s, true
	}
	return p.escapedCharacter(), nil, false
}

// posixClass reads [:alpha:] or [:^alpha:], or returns nil.
func (p *parser) posixClass() set {
	const longest = len("[:^xdigit:]")
	head, _, closed := strings.Cut(p.rest[:min(len(p.rest), longest)], ":]")
	name, opened := strings.CutPrefix(head, "[:")
	if !closed || !opened {
		return nil
	}
	p.rest = p.rest[len(head)+len(":]"):]
	name, negated := strings.CutPrefix(name, "^")
	s := posixSet(name)
	if s == nil {
		p.fail("there is no class [:%s:]", name)
	} else if negated {
		return s.inverse()
	}
	return s
}
