package loose

import (
	"bytes"
	"encoding/binary"

	"github.com/lakesql/lakesql/internal/errs"
)

// A splitter cuts text into records and fields by RFC 4180, but that a quote inside an unquoted
// field is text, and that CR alone ends a line too. Unlike encoding/csv, it copies nothing and
// tells "" from an empty field.
type splitter struct {
	separator, quote byte
	spaced           bool // spaces follow each separator
}

// split appends the fields of the next record, and moves past it.
func (s splitter) split(w *window, cells []cell) ([]cell, error) {
	data, i := w.data, w.at
	for {
		// The usual field: unquoted, and ended by a separator well inside the window.
		for end := i; end+16 < len(data) && len(cells) < maxColumns && !s.spaced && data[i] != s.quote; {
			word := binary.LittleEndian.Uint64(data[end:])
			found := equal(word, s.separator) | below(word, '\r'+1)
			if end += firstMarked(found); found == 0 {
				continue
			}
			if data[end] == '\n' {
				w.at = end + 1
				return append(cells, cell{from: int32(i), to: int32(end)}), nil
			} else if data[end] != s.separator {
				break
			}
			cells = append(cells, cell{from: int32(i), to: int32(end)})
			end++
			i = end
		}
		for s.spaced && i < len(data) && data[i] == ' ' {
			i++
		}
		if i < len(data) && data[i] == s.quote && s.quote != 0 {
			c, end, err := s.quoted(w, i)
			if err != nil {
				return cells, err
			}
			cells, i = append(cells, c), end
		} else {
			end := i
			for end < len(data) && !s.endsField(data[end]) {
				end++
			}
			cells, i = append(cells, cell{from: int32(i), to: int32(end)}), end
		}
		switch {
		case i+1 >= len(data) && !w.final:
			return cells, errShort
		case i == len(data):
			w.at = i
			return cells, nil
		case data[i] == s.separator && len(cells) <= maxColumns:
			i++
		case data[i] == s.separator:
			return cells, errs.New(errs.Limit, "a row has more than %d fields", maxColumns)
		default:
			if data[i] == '\r' && i+1 < len(data) && data[i+1] == '\n' {
				i++
			}
			w.at = i + 1
			return cells, nil
		}
	}
}

func (s splitter) endsField(c byte) bool { return c == s.separator || c == '\n' || c == '\r' }

// quoted reads the field whose opening quote is at i, and returns where it ends.
func (s splitter) quoted(w *window, i int) (c cell, end int, err error) {
	data := w.data
	c = cell{from: int32(i + 1), quoted: true}
	for end = i + 1; ; end++ {
		n := bytes.IndexByte(data[end:], s.quote)
		if n < 0 {
			return c, 0, w.short("a quoted field is not closed")
		}
		if end += n + 1; end == len(data) || data[end] != s.quote {
			break
		}
		c.escaped = true
	}
	for c.to = int32(end - 1); end < len(data) && !s.endsField(data[end]); end++ {
		if data[end] != ' ' {
			return c, 0, errs.Corruptf("text follows the closing quote of %.40q: double the quotes inside a field or, if none is quoted, %s",
				data[c.from:c.to], option("quote => ''"))
		}
	}
	return c, end, nil
}

// unescaped appends a quoted field's text, with each doubled quote made single.
func (s splitter) unescaped(dst, text []byte) []byte {
	for {
		n := bytes.IndexByte(text, s.quote)
		if n < 0 {
			return append(dst, text...)
		}
		dst, text = append(dst, text[:n+1]...), text[n+2:]
	}
}
