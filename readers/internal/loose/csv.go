package loose

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
)

// csv is the grammar of one CSV file.
type csv struct {
	splitter
	how       table.Loose
	names     []string
	named     []bool // the header has text there
	allQuoted bool   // its writer quotes every field, so "" is its only way to write NULL
}

func (*csv) resume([]byte) int { return 0 }

func isEmpty(c cell) bool  { return c.from == c.to }
func isAbsent(c cell) bool { return c.from == c.to && !c.quoted }

func (c cell) of(w *window) []byte { return w.data[c.from:c.to] }

func (g *csv) newCutter(*evidence) cutter {
	var spare []cell
	return func(w *window, cells []cell) (bool, error) {
		start := w.at
		found, err := g.split(w, cells[:0:len(cells)])
		if err != nil {
			return false, err
		}
		if first := found[0]; len(found) == len(cells) && !isEmpty(first) && w.data[first.from]|0x20 != 't' {
			return true, nil
		}
		spare = append(spare[:0], found...)
		isRow, err := g.judge(w, spare)
		if err != nil {
			w.at = start
		}
		clear(cells[copy(cells, spare):])
		return isRow, err
	}
}

// judge says what a record is that may be no ordinary row.
func (g *csv) judge(w *window, found []cell) (isRow bool, err error) {
	width := len(g.names)
	isBlank := len(found) == 1 && !found[0].quoted && len(bytes.TrimSpace(found[0].of(w))) == 0
	switch {
	case width == 1 && len(found) == 1:
		return true, nil
	case isBlank:
		return false, nil
	case !slices.ContainsFunc(found, func(c cell) bool { return !isAbsent(c) }):
		return g.how.KeepEmpty, nil
	case len(found) > width && slices.ContainsFunc(found[width:], func(c cell) bool { return !isEmpty(c) }):
		return false, errs.Corruptf("it has %d fields, and the header %d: quote a field that holds %q, or %s", len(found), width, g.separator, option("separator => ';'"))
	case len(found) < width && !g.how.PadRows && slices.Contains(g.named[len(found):], true):
		return false, errs.Corruptf("it has %d fields, and the header %d: the file may be cut short; if not, %s", len(found), width, option("null_padding => true"))
	case g.how.Totals == table.Know(false) || !isTotals(w, found) || len(bytes.Trim(w.data[w.at:], "\r\n "+string(g.separator))) > 0:
		return true, nil
	case !w.final:
		return false, errShort
	case !g.how.Totals.OK:
		return false, errs.Corruptf("the last row seems to hold totals: %s to leave it out, or false to keep it", option("skip_totals => true"))
	}
	return false, nil
}

func isTotals(w *window, found []cell) bool {
	label := bytes.TrimRight(found[0].of(w), "sS: ")
	if !bytes.EqualFold(label, []byte("total")) {
		return false
	}
	var rest evidence
	for _, c := range found[1:] {
		rest.observeCSV(c.of(w), new([]byte))
	}
	return rest.seen == numbers
}

func (g *csv) newSurveyor() (step, *evidence) {
	root := &evidence{}
	for _, name := range g.names {
		root.field(name)
	}
	cut, cells := g.newCutter(root), make([]cell, len(g.names))
	var scratch []byte
	return func(w *window) (bool, error) {
		start := w.at
		if isRow, err := cut(w, cells); !isRow {
			return false, err
		}
		if !g.how.Header.OK && g.isHeader(w, cells) {
			w.at = start
			return false, errs.Corruptf("it repeats the header, as when files were joined: remove it or, if it is a row, %s", option("header => true"))
		}
		for i, column := range root.fields {
			if column.seen&texts == 0 && !isEmpty(cells[i]) {
				if text := cells[i].of(w); string(text) != g.how.Null {
					column.observeCSV(text, &scratch)
				}
			}
		}
		return true, nil
	}, root
}

func (g *csv) isHeader(w *window, cells []cell) bool {
	for i, c := range cells {
		if string(c.of(w)) != g.names[i] {
			return false
		}
	}
	return len(cells) > 1
}

func (e *evidence) observeCSV(text []byte, scratch *[]byte) {
	switch text = trimmed(text); {
	case len(text) == 0:
	case e.seen&^numbers == 0 && e.numbers.observe(text, scratch):
		e.seen = numbers
	case e.seen&^booleans == 0 && isBoolean(borrowed(text)):
		e.seen = booleans
	case e.seen&^dates == 0 && e.dates.observe(text, scratch):
		e.seen = dates
	default:
		e.seen |= texts
	}
}

func isBoolean(text string) bool {
	return text == "true" || text == "false" || len(text) <= len("false") && (strings.EqualFold(text, "true") || strings.ToLower(text) == "false")
}

// settle takes the file's decimal mark from the columns that leave no doubt, unless they disagree.
// Between commas, "1,5" is as likely to be a list, so it proves nothing.
func (g *csv) settle(root *evidence) error {
	proves := func(comma bool) bool {
		return slices.ContainsFunc(root.fields, func(e *evidence) bool { return e.seen == numbers && e.numbers.needs(comma) })
	}
	comma := g.how.DecimalComma
	if byComma, byPoint := proves(true) && g.separator != ',', proves(false); byComma != byPoint {
		comma = cmp.Or(comma, table.Know(byComma))
	}
	root.settle(comma, g.how.DayFirst)
	for i, column := range root.fields {
		column.dropped = !g.named[i] && column.seen == 0 && g.how.Header != table.Know(false)
	}
	return nil
}

func (g *csv) newParser(column *evidence, t *page.Type) parser {
	convert, isText := newConverter(column, t), t.IsText()
	var plain []byte
	return func(dst *page.Block, text []byte, c cell) error {
		if c.escaped {
			plain = g.unescaped(plain[:0], text)
			text = plain
		}
		isNull := len(text) == 0 && g.allQuoted || len(text) > 0 && string(text) == g.how.Null
		if !isText {
			text = trimmed(text)
		}
		if isNull || len(text) == 0 && !isText {
			dst.AppendNull()
			return nil
		}
		return convert(dst, text)
	}
}
