package fn

import (
	"bytes"

	"github.com/go-faster/jx"
)

// These functions step through JSON text, checking what they pass and building nothing. Each takes
// a position and returns a later one, or malformed.

const (
	malformed    = -1
	maxJSONDepth = 1000
)

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' && (text[at] == ' ' || text[at] == '\n' || text[at] == '\t' || text[at] == '\r') {
		at++
	}
	return at
}

func byteAt(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

var interruptsString = func() (is [256]bool) {
	for c := range is {
		is[c] = c < ' ' || c == '"' || c == '\\'
	}
	return is
}()

// skipString starts at the opening quote.
func skipString(text []byte, at int) (end int, escaped bool) {
	for at++; at < len(text); at++ {
		switch c := text[at]; {
		case !interruptsString[c]:
		case c == '"':
			return at + 1, escaped
		case c == '\\' && bytes.IndexByte([]byte(`"\/bfnrt`), byteAt(text, at+1)) >= 0:
			at, escaped = at+1, true
		case c == '\\' && at+6 <= len(text) && text[at+1] == 'u' && len(bytes.TrimLeft(text[at+2:at+6], "0123456789abcdefABCDEF")) == 0:
			at, escaped = at+5, true
		default:
			return malformed, false
		}
	}
	return malformed, false
}

func skipDigits(text []byte, at int) int {
	if byteAt(text, at)-'0' > 9 {
		return malformed
	}
	for at++; byteAt(text, at)-'0' <= 9; {
		at++
	}
	return at
}

func skipNumber(text []byte, at int) int {
	at += count(byteAt(text, at) == '-')
	end := skipDigits(text, at)
	if end > at+1 && text[at] == '0' {
		return malformed
	}
	if byteAt(text, end) == '.' {
		end = skipDigits(text, end+1)
	}
	if byteAt(text, end)|0x20 == 'e' {
		sign := byteAt(text, end+1)
		end = skipDigits(text, end+1+count(sign == '+' || sign == '-'))
	}
	return end
}

func skipWord(text []byte, at int, word string) int {
	end := at + len(word)
	if after := byteAt(text, end); end > len(text) || string(text[at:end]) != word || after|0x20-'a' < 26 || after-'0' <= 9 {
		return malformed
	}
	return end
}

func skipValue(text []byte, at, depth int) int {
	switch byteAt(text, at) {
	case '"':
		end, _ := skipString(text, at)
		return end
	case 't':
		return skipWord(text, at, "true")
	case 'f':
		return skipWord(text, at, "false")
	case 'n':
		return skipWord(text, at, "null")
	case '{', '[':
		if depth >= maxJSONDepth {
			return malformed
		}
		m := membersAt(text, at)
		for m.next() {
			m.at = skipValue(text, m.at, depth+1)
		}
		return m.at
	}
	return skipNumber(text, at)
}

func isValidJSON(text []byte) bool {
	end := skipValue(text, skipSpace(text, 0), 0)
	return end != malformed && skipSpace(text, end) == len(text)
}

// A memberCursor visits the members of an object or array. Its user moves at past each value.
type memberCursor struct {
	text   []byte
	at     int
	index  int
	key    []byte // of an object's member
	closer byte
}

func membersAt(text []byte, at int) memberCursor {
	return memberCursor{text: text, at: at + 1, index: -1, closer: text[at] + ('}' - '{')}
}

// next moves to the start of a value, or reports false and moves past the last bracket.
func (m *memberCursor) next() bool {
	if m.at == malformed {
		return false
	}
	text := m.text
	at := skipSpace(text, m.at)
	switch m.index++; {
	case byteAt(text, at) == m.closer:
		m.at = at + 1
		return false
	case m.index > 0 && byteAt(text, at) == ',':
		at = skipSpace(text, at+1)
	case m.index > 0:
		at = malformed
	}
	if m.closer == '}' {
		at = m.readKey(at)
	}
	m.at = at
	return at != malformed
}

func (m *memberCursor) readKey(at int) int {
	text := m.text
	if byteAt(text, at) != '"' {
		return malformed
	}
	end, escaped := skipString(text, at)
	if end == malformed {
		return malformed
	}
	if m.key = text[at+1 : end-1]; escaped {
		m.key, _ = jx.DecodeBytes(text[at:end]).StrAppend(nil) // skipString has checked it
	}
	if end = skipSpace(text, end); byteAt(text, end) != ':' {
		return malformed
	}
	return skipSpace(text, end+1)
}

func isContainer(text []byte, at int) bool { return byteAt(text, at)|0x20 == '{' }

// members visits the members of an object, or the elements of an array with a nil key, until
// visit returns false. It reports whether what it read was well formed.
func members(value []byte, visit func(key, member []byte) bool) bool {
	at := skipSpace(value, 0)
	if !isContainer(value, at) {
		return true
	}
	m := membersAt(value, at)
	for m.next() {
		start := m.at
		if m.at = skipValue(value, start, 1); m.at != malformed && !visit(m.key, value[start:m.at]) {
			break
		}
	}
	return m.at != malformed
}
