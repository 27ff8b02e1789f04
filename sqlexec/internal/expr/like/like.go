// Package like matches text against SQL LIKE patterns.
package like

import (
	"bytes"
	"errors"
	"unicode/utf8"
)

// A Pattern is a compiled LIKE pattern. It is safe for concurrent use.
type Pattern struct {
	// segments are the stretches between % signs; there is always at least one.
	segments []segment
}

// A segment matches a fixed number of characters.
type segment struct {
	pieces []piece
	chars  int
}

// A piece is a run of _ signs followed by literal text.
type piece struct {
	skip int
	text []byte
}

var (
	errEscapeLength = errors.New("the LIKE escape string must be a single character")
	errEscapeUse    = errors.New("the LIKE escape character must be followed by '%', '_' or the escape character itself")
)

// Compile parses a pattern that has no escape character.
func Compile(pattern []byte) *Pattern {
	p, _ := compile(pattern, nil) // only an escape can be misused
	return p
}

// CompileEscaped parses a pattern with the text of its ESCAPE clause.
func CompileEscaped(pattern, escape []byte) (*Pattern, error) {
	if utf8.RuneCount(escape) != 1 {
		return nil, errEscapeLength
	}
	return compile(pattern, escape)
}

func compile(pattern, escape []byte) (*Pattern, error) {
	var (
		p       Pattern
		current segment
		escaped bool
	)
	for len(pattern) > 0 {
		_, size := utf8.DecodeRune(pattern)
		char := pattern[:size]
		pattern = pattern[size:]
		isEscape := bytes.Equal(char, escape)
		switch {
		case escaped:
			if !isEscape && char[0] != '%' && char[0] != '_' {
				return nil, errEscapeUse
			}
			escaped = false
			current.addLiteral(char)
		case isEscape:
			escaped = true
		case char[0] == '%':
			p.segments = append(p.segments, current)
			current = segment{}
		case char[0] == '_':
			current.addWildcard()
		default:
			current.addLiteral(char)
		}
	}
	if escaped {
		return nil, errEscapeUse
	}
	p.segments = append(p.segments, current)
	return &p, nil
}

func (s *segment) addLiteral(char []byte) {
	if len(s.pieces) == 0 {
		s.pieces = append(s.pieces, piece{})
	}
	last := &s.pieces[len(s.pieces)-1]
	last.text = append(last.text, char...)
	s.chars++
}

func (s *segment) addWildcard() {
	if len(s.pieces) == 0 || len(s.pieces[len(s.pieces)-1].text) > 0 {
		s.pieces = append(s.pieces, piece{})
	}
	s.pieces[len(s.pieces)-1].skip++
	s.chars++
}

// Prefix returns the text that every match starts with, and whether that text
// is the only match.
func (p *Pattern) Prefix() (prefix []byte, exact bool) {
	first := p.segments[0].pieces
	if len(first) == 0 {
		return nil, len(p.segments) == 1
	}
	if first[0].skip > 0 {
		return nil, false
	}
	return first[0].text, len(first) == 1 && len(p.segments) == 1
}

// Match reports whether the whole of text matches. It never backtracks across
// a % sign: the leftmost match of each segment leaves the most room for the rest.
// It tells spend of work beyond reading the text once, and stops if that fails.
func (p *Pattern) Match(text []byte, spend func(work int) error) (_ bool, err error) {
	text, ok := p.segments[0].cutPrefix(text)
	last := len(p.segments) - 1
	if !ok || last == 0 {
		return ok && len(text) == 0, nil
	}
	for i := 1; i < last; i++ {
		if text, ok, err = p.segments[i].cutFirst(text, spend); !ok {
			return false, err
		}
	}
	return p.segments[last].isSuffix(text), nil
}

func (s *segment) cutPrefix(text []byte) ([]byte, bool) {
	for i := range s.pieces {
		for range s.pieces[i].skip {
			if len(text) == 0 {
				return nil, false
			}
			_, size := utf8.DecodeRune(text)
			text = text[size:]
		}
		var ok bool
		if text, ok = bytes.CutPrefix(text, s.pieces[i].text); !ok {
			return nil, false
		}
	}
	return text, true
}

func (s *segment) isLiteral() bool { return len(s.pieces) == 1 && s.pieces[0].skip == 0 }

// cutFirst returns what follows the leftmost match of s.
func (s *segment) cutFirst(text []byte, spend func(int) error) (rest []byte, found bool, err error) {
	if s.isLiteral() {
		_, rest, found = bytes.Cut(text, s.pieces[0].text)
		return rest, found, nil
	}
	for ; len(text) >= s.chars && err == nil; err = spend(s.chars) {
		if rest, found = s.cutPrefix(text); found {
			return rest, true, nil
		}
		_, size := utf8.DecodeRune(text)
		text = text[size:]
	}
	return nil, false, err
}

func (s *segment) isSuffix(text []byte) bool {
	if s.isLiteral() {
		return bytes.HasSuffix(text, s.pieces[0].text)
	}
	start := len(text)
	for range s.chars {
		_, size := utf8.DecodeLastRune(text[:start])
		start -= size
	}
	rest, ok := s.cutPrefix(text[start:])
	return ok && len(rest) == 0
}
