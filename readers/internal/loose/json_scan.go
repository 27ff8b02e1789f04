package loose

import (
	"bytes"
	"encoding/binary"

	"github.com/go-faster/jx"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
)

// A scanner walks over JSON text. Unlike a library's decoder, it tells where each value lies, and
// stops cleanly at the end of a window. The first mistake sticks, and ends every loop.
type scanner struct {
	data    []byte
	at      int
	err     error
	failed  int // where
	plain   []byte
	decoder jx.Decoder
}

func (s *scanner) reset(data []byte, at int) { s.data, s.at, s.err = data, at, nil }

// fail reports what should have come next. Near the end of the data, that may be only cut off.
func (s *scanner) fail(wanted string) {
	if s.at >= len(s.data) {
		s.stop(errShort)
	} else {
		s.stop(errs.Corruptf("bad JSON: expected %s, found %.20q", wanted, s.data[s.at:]))
	}
}

func (s *scanner) stop(err error) {
	if s.err == nil {
		s.err, s.failed = err, min(s.at, len(s.data))
	}
	s.at = len(s.data)
}

// peek returns the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	if s.at < len(s.data) && s.data[s.at] > ' ' {
		return s.data[s.at]
	}
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

// more moves to the next member of an object or array, or past its end. The first call is at its opening.
func (s *scanner) more(first bool, closing byte) bool {
	if first {
		s.at++
	}
	switch c := s.peek(); {
	case c == closing:
		s.at++
	case first:
		return s.err == nil
	case c == ',':
		s.at++
		return true
	default:
		s.fail("a comma or " + string(closing))
	}
	return false
}

// str returns the string that starts here, with its quotes.
func (s *scanner) str() (quoted []byte, escaped bool) {
	from := s.at
	if s.at, escaped = endOfString(s.data, from); s.at > 0 {
		return s.data[from:s.at], escaped
	}
	s.at = from
	s.stop(errShort)
	return []byte(`""`), false
}

// endOfString returns the position after the string that starts at from, or 0.
func endOfString(data []byte, from int) (end int, escaped bool) {
	i, covered := from+1, uint64(0) // marks the bytes that follow a backslash
	for ; i+8 < len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i : i+8])
		slashes := exactly(word, '\\')
		if slashes&(slashes<<8|covered) != 0 {
			break
		}
		if ends := exactly(word, '"') &^ (slashes<<8 | covered); ends != 0 {
			return i + firstMarked(ends) + 1, escaped || slashes&(ends&-ends-1) != 0
		}
		covered, escaped = slashes>>56, escaped || slashes != 0
	}
	for i += int(covered >> 7); i < len(data); i++ {
		switch data[i] {
		case '"':
			return i + 1, escaped
		case '\\':
			escaped = true
			i++
		}
	}
	return 0, false
}

// text returns the content of the string that starts here. It is valid until the next call.
func (s *scanner) text() []byte {
	from := s.at
	quoted, escaped := s.str()
	if !escaped {
		return quoted[1 : len(quoted)-1]
	}
	var simple bool
	if s.plain, simple = unescapeLetters(s.plain[:0], quoted[1:len(quoted)-1]); simple {
		return s.plain
	}
	var err error
	s.decoder.ResetBytes(quoted)
	if s.plain, err = s.decoder.StrAppend(s.plain[:0]); err != nil {
		s.at = from
		s.fail("a string with valid escapes")
	}
	return s.plain
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'n': '\n', 'r': '\r', 't': '\t'}

// unescapeLetters leaves to the library the rarer escapes and the mistakes.
func unescapeLetters(dst, text []byte) ([]byte, bool) {
	dst = page.Resized(dst, len(text))
	n := 0
	for i := 0; i < len(text); i, n = i+1, n+1 {
		c := text[i]
		if c == '\\' {
			i++
			if c = escapes[text[i]]; c == 0 {
				return dst, false
			}
		} else if c < ' ' {
			return dst, false
		}
		dst[n] = c
	}
	return dst[:n], true
}

// member reads a name and the colon after it, and finds that field of e. It is usually the expected
// one, which comes after the one before it. name is for one that e lacks.
func (s *scanner) member(e *evidence, expected int) (field int, name []byte) {
	if s.peek(); expected < len(e.fields) {
		if key, rest := e.fields[expected].key, s.data[s.at:]; len(rest) > len(key) && string(rest[:len(key)]) == key {
			s.at += len(key)
			return expected, nil
		}
	}
	name = s.key()
	if field, known := e.byName[string(name)]; known {
		return field, nil
	}
	return -1, name
}

// key reads a member's name and the colon after it.
func (s *scanner) key() []byte {
	if s.peek() != '"' {
		s.fail("a name in double quotes")
		return nil
	}
	name := s.text()
	if s.peek() != ':' {
		s.fail("a colon")
		return nil
	}
	s.at++
	return name
}

var endsWord = [256]bool{',': true, '}': true, ']': true, ' ': true, '\n': true, '\r': true, '\t': true}

// endsOfWord marks the first byte that may end a number or literal.
func endsOfWord(word uint64) uint64 { return below(word, ','+1) | equal(word|0x20*ones, '}') }

// word returns the number or literal that starts here.
func (s *scanner) word() []byte {
	data, from, end := s.data, s.at, s.at
	for found := uint64(0); found == 0 && end+8 <= len(data); end += firstMarked(found) {
		found = endsOfWord(binary.LittleEndian.Uint64(data[end:]))
	}
	for end < len(data) && !endsWord[data[end]] {
		end++
	}
	s.at = end
	return data[from:end]
}

// skip returns the next value, whose syntax the survey has checked.
func (s *scanner) skip() []byte {
	c := s.peek()
	from := s.at
	switch c {
	case '"':
		s.str()
	case '{', '[':
		s.skipNested()
	default:
		s.word()
	}
	return s.data[from:s.at]
}

// cell is skip that tells where the value lies.
func (s *scanner) cell() cell {
	if s.peek() == '"' {
		quoted, escaped := s.str()
		return cell{int32(s.at - len(quoted) + 1), int32(s.at - 1), true, escaped}
	}
	if value := s.skip(); !isNull(value) {
		return cell{from: int32(s.at - len(value)), to: int32(s.at)}
	}
	return cell{}
}

func (c cell) withQuotes() (from, to int) {
	if c.quoted {
		return int(c.from) - 1, int(c.to) + 1
	}
	return int(c.from), int(c.to)
}

func (s *scanner) skipNested() {
	for depth := 0; s.at < len(s.data); {
		switch s.data[s.at] {
		case '"':
			s.str()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if s.at++; depth == 0 {
			return
		}
	}
}

func isNull(value []byte) bool { return bytes.Equal(value, []byte("null")) }
