package loose

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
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

// splitUsual is split for many records, which goes from mark to mark. It stops at one that has another
// width, is written oddly, might be empty or hold totals, or nears the window's end.
func (s splitter) splitUsual(w *window, g *grid, width, end int) {
	data, cells, stride := w.data, g.cells, g.stride
	if g.rows == g.most || w.at >= end {
		return
	}
	at, last := g.rows, g.rows+(width-1)*stride // in cells
	from, quoted, escaped, inside := w.at, false, false, false
	for base := w.at; base+64 < len(data); base += 64 {
		separators, others := markFields((*[64]byte)(data[base:]), s.separator, s.quote)
		for ; ; others &= others - 1 {
			before := others&-others - 1
			run := separators & before
			if separators &^= before; !inside && run != 0 {
				first := at
				for ; run != 0; run &= run - 1 {
					if at == last {
						return
					}
					i := base + bits.TrailingZeros64(run)
					cells[at], at, from = cell{from: int32(from), to: int32(i)}, at+stride, i+1
				}
				if quoted {
					cells[first].unquote(escaped)
					quoted, escaped = false, false
				}
			}
			if others == 0 {
				break
			}
			switch i := base + bits.TrailingZeros64(others); {
			case data[i] == 0: // it stands for no quote at all
			case data[i] == s.quote:
				if !inside {
					quoted = quoted || i == from
					inside = quoted
				} else if inside = false; data[i+1] == s.quote {
					escaped = true
				} else if !s.endsField(data[i+1]) {
					return
				}
			case !inside && i >= from:
				if cells[at] = (cell{from: int32(from), to: int32(i)}); quoted {
					cells[at].unquote(escaped)
				}
				if at != last || i-w.at < width || mayBeTotals(data[cells[g.rows].from:]) {
					return
				}
				if from, quoted, escaped = i+1, false, false; data[i] == '\r' && data[from] == '\n' {
					from++
				}
				if w.at, g.rows = from, g.rows+1; g.rows == g.most || from >= end {
					return
				}
				at, last = g.rows, last+1
			}
		}
	}
}

func (c *cell) unquote(escaped bool) { *c = cell{c.from + 1, c.to - 1, true, escaped} }

func mayBeTotals(text []byte) bool {
	return len(text) < 4 || binary.LittleEndian.Uint32(text)|0x20202020 == 't'|'o'<<8|'t'<<16|'a'<<24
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
	had := len(dst)
	dst = page.Resized(dst, had+len(text))
	out, n, pending := dst[had:], 0, 0
	for _, c := range text {
		out[n] = c
		pending ^= (int(c^s.quote) - 1) >> 8 & 1 // the first of a pair is overwritten
		n += 1 - pending
	}
	return dst[:had+n]
}
