package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// single is a character that MySQL's tokenizer always returns as a token of its own.
const single = '~'

// mask returns text, at the same length, in a form on which MySQL's tokenizer finds Trino's token
// boundaries: comments are blank, and whatever the two dialects read differently is a single.
func mask(text string) string {
	out := []byte(text)
	for i := 0; i < len(text); {
		c := text[i]
		if end, closed := commentEnd(text, i); end > i {
			fill(out[i:end], ' ')
			if !closed {
				out[i] = single
			}
			i = end
			continue
		}
		inWord := i > 0 && isWordByte(out[i-1])
		if end, _ := quotedEnd(text, i, inWord); end > i {
			fill(out[i:end], ' ')
			out[i] = single
			i = end
			continue
		}
		size := 1
		switch {
		case c >= utf8.RuneSelf || c < ' ':
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			fill(out[i:i+size], ' ')
			if unicode.IsLetter(r) || inWord && (unicode.IsMark(r) || unicode.IsDigit(r)) {
				fill(out[i:i+size], 'z')
			} else if !unicode.IsSpace(r) && r != '\uFEFF' {
				out[i] = single
			}
		case c == '_' && inWord, (c|0x20 == 'b' || c|0x20 == 'o') && inWord && text[i-1] == '0':
			out[i] = '0' // 1_000, 0b11 and 0o17
		case strings.IndexByte("@:$#&?/[]{}\\\x7f", c) >= 0, (c == '<' || c == '>') && i > 0 && text[i-1] == c:
			out[i] = single
		}
		i += size
	}
	return string(out)
}

func fill(b []byte, c byte) {
	for i := range b {
		b[i] = c
	}
}

func isWordByte(c byte) bool { return c == '_' || isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// commentEnd returns the end of the comment that starts at i, or i if none does.
func commentEnd(text string, i int) (end int, closed bool) {
	switch {
	case strings.HasPrefix(text[i:], "--"):
		if n := strings.IndexAny(text[i:], "\r\n"); n >= 0 {
			return i + n, true
		}
		return len(text), true
	case strings.HasPrefix(text[i:], "/*"):
		if n := strings.Index(text[i+2:], "*/"); n >= 0 {
			return i + n + 4, true
		}
		return len(text), false
	}
	return i, true
}

// quotedEnd returns the end of the string or quoted name that starts at i, or i if none does.
func quotedEnd(text string, i int, inWord bool) (end int, closed bool) {
	open := i
	switch c := text[i]; {
	case c == '\'' || c == '"' || c == '`':
	case !inWord && c|0x20 == 'x' && strings.HasPrefix(text[i+1:], "'"):
		open++
	case !inWord && c|0x20 == 'u' && strings.HasPrefix(text[i+1:], "&'"):
		open += 2
	default:
		return i, true
	}
	quote := text[open]
	for end = open + 1; ; end++ {
		n := strings.IndexByte(text[end:], quote)
		if n < 0 {
			return len(text), false
		}
		if end += n + 1; end == len(text) || text[end] != quote {
			return end, true
		}
	}
}

// Split cuts a script at its semicolons, leaving out empty statements. The rest is what follows the
// last semicolon, or "" if that is only blanks and comments.
func Split(script string) (statements []string, rest string) {
	masked := mask(script)
	for {
		end := strings.IndexByte(masked, ';')
		if end < 0 {
			if strings.TrimSpace(masked) == "" {
				return statements, ""
			}
			return statements, script
		}
		if strings.TrimSpace(masked[:end]) != "" {
			statements = append(statements, strings.TrimSpace(script[:end]))
		}
		script, masked = script[end+1:], masked[end+1:]
	}
}
