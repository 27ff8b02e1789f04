package loose

import (
	"bytes"
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/page"
)

// A template is a record without its values. One program usually writes all records alike, so the
// next are cut by comparing what lies between their values. They may lack any member but the first.
type template struct {
	root *evidence
	// nested returns where a field's array or object ends, or the end of data if it does not.
	nested func(data []byte, at, field int) (end int)

	members []member
	closing literal // up to the next record, and with its brace
	lacking []int   // the fields of root that are not among members
	misses  int     // records that it has not fitted, since it last cut a long run
}

type member struct {
	before literal // all from the last value on, or from the opening brace
	field  int
}

// A literal is compared as two words, if it fits in them.
type literal struct {
	text        string
	words, mask [2]uint64
}

// literalMargin is what comparing a short literal, and the first word of its value, may look at.
const literalMargin = 32

func newLiteral(text []byte) literal {
	var padded [16]byte
	l := literal{text: string(text), mask: page.ShortMasks[copy(padded[:15], text)]}
	l.words = [2]uint64{binary.LittleEndian.Uint64(padded[:]), binary.LittleEndian.Uint64(padded[8:])}
	return l
}

func (l *literal) mayStart(text *[literalMargin]byte) bool {
	return (binary.LittleEndian.Uint64(text[:])^l.words[0])&l.mask[0]|(binary.LittleEndian.Uint64(text[8:])^l.words[1])&l.mask[1] == 0
}

// confirms is for a literal that mayStart the text.
func (l *literal) confirms(text []byte) bool {
	return len(l.text) < 16 || len(l.text)+literalMargin <= len(text) && string(text[:len(l.text)]) == l.text
}

// learn takes after the sound record that lies from start up to the window's position. While records
// keep differing, it does so ever more seldom.
func (t *template) learn(w *window, start int) {
	const mostMisses = 256
	if t.misses++; t.misses&(t.misses-1) != 0 && t.misses%mostMisses != 0 || w.at == len(w.data) || w.data[w.at] != '{' || w.data[start] != '{' {
		return
	}
	s, after, has := scanner{data: w.data, at: start}, start, make([]bool, len(t.root.fields))
	t.members, t.lacking = t.members[:0], t.lacking[:0]
	for first := true; s.more(first, '}'); first = false {
		field, _ := s.member(t.root, 0)
		if s.peek(); field < 0 {
			t.members = nil
			return
		}
		t.members, has[field] = append(t.members, member{newLiteral(w.data[after:s.at]), field}), true
		s.skip()
		after = s.at
	}
	t.closing = newLiteral(w.data[after : w.at+1])
	for field, found := range has {
		if !found {
			t.lacking = append(t.lacking, field)
		}
	}
}

// cut adds the records that start before end for as long as they are like the template, and fit. It
// checks what lies between the values, but not those.
func (t *template) cut(w *window, g *grid, end int) {
	had, escape := g.rows, -1
	for len(t.members) > 0 && g.rows < g.most && w.at < end {
		next := t.cutRecord(w.data, w.at, g.cells[g.rows:], g.stride, &escape)
		if next == 0 {
			break
		}
		w.at, g.rows = next, g.rows+1
	}
	if g.rows-had > 16 {
		t.misses = 0
	}
	for i := 0; g.rows > had && i < len(t.lacking); i++ {
		clear(g.column(t.lacking[i])[had:])
	}
}

// cutRecord returns where the next record starts, or 0. No backslash lies between at and escape.
func (t *template) cutRecord(data []byte, at int, cells []cell, stride int, escape *int) (next int) {
	for i := range t.members {
		m := &t.members[i]
		if at+literalMargin > len(data) {
			return 0
		}
		if !m.before.mayStart((*[literalMargin]byte)(data[at:])) || !m.before.confirms(data[at:]) {
			if cells[m.field*stride] = (cell{}); i == 0 {
				return 0
			}
			continue
		}
		from := at + len(m.before.text)
		var value cell
		switch word := binary.LittleEndian.Uint64(data[from : from+8]); {
		case byte(word) == '"':
			if marks := equal(word>>8, '"') & (highs >> 8); marks != 0 {
				at = from + firstMarked(marks) + 2
			} else if at = from + 8 + bytes.IndexByte(data[from+8:], '"') + 1; at == from+8 {
				return 0
			}
			if at > *escape {
				if at, value.escaped = endPastEscapes(data, from, at, escape); at == 0 {
					return 0
				}
			}
			value.from, value.to, value.quoted = int32(from+1), int32(at-1), true
		case byte(word)|0x20 == '{':
			at = t.nested(data, from, m.field)
			value.from, value.to = int32(from), int32(at)
		default:
			marks := endsOfWord(word)
			for at = from + firstMarked(marks); marks == 0 && at+8 <= len(data); at += firstMarked(marks) {
				marks = endsOfWord(binary.LittleEndian.Uint64(data[at:]))
			}
			if at == from {
				return 0
			} else if uint32(word) != 'n'|'u'<<8|'l'<<16|'l'<<24 || at != from+4 {
				value.from, value.to = int32(from), int32(at)
			}
		}
		cells[m.field*stride] = value
	}
	if at+literalMargin > len(data) || !t.closing.mayStart((*[literalMargin]byte)(data[at:])) || !t.closing.confirms(data[at:]) {
		return 0
	}
	return at + len(t.closing.text) - 1
}

// endPastEscapes is endOfString, given the position after the first quote that follows the opening one.
// It moves escape on to the next backslash.
func endPastEscapes(data []byte, from, firstEnd int, escape *int) (end int, escaped bool) {
	if *escape < from {
		const lookAhead = 4 << 10
		ahead := data[from:min(firstEnd+lookAhead, len(data))]
		if *escape = from + bytes.IndexByte(ahead, '\\'); *escape < from {
			*escape = from + len(ahead)
		}
	}
	if *escape >= firstEnd {
		return firstEnd, false
	}
	return endOfString(data, from)
}
