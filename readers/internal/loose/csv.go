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

type csvCutter struct {
	*csv
	found []cell
}

func (g *csv) newCutter(*evidence) cutter { return &csvCutter{csv: g} }

func (c *csvCutter) cutUsual(w *window, g *grid, end int) {
	if !c.spaced {
		c.splitUsual(w, g, len(c.names), end)
	}
}

func (c *csvCutter) cutAny(w *window, g *grid) (err error) {
	start := w.at
	if c.found, err = c.split(w, c.found[:0]); err != nil {
		return err
	}
	isRow, err := c.judge(w, c.found)
	if err != nil {
		w.at = start
	}
	if isRow {
		for len(c.found) < len(c.names) {
			c.found = append(c.found, cell{})
		}
		g.add(c.found[:len(c.names)])
	}
	return err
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
	label := found[0].of(w)
	if !mayBeTotals(label) || !bytes.EqualFold(bytes.TrimRight(label, "sS: "), []byte("total")) {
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
	var (
		cut     = g.newCutter(root)
		batch   grid
		scratch []byte
	)
	return func(w *window, end int) (int, error) {
		batch.reset(len(g.names), surveyedRows)
		err := batch.fill(cut, w, end)
		if row := g.findHeader(w, &batch); row >= 0 {
			w.at = int(batch.column(0)[row].from)
			return row, errs.Corruptf("it repeats the header, as when files were joined: remove it or, if it is a row, %s", option("header => true"))
		}
		for i, column := range root.fields {
			g.observe(column, w, batch.column(i), &scratch)
		}
		return batch.rows, err
	}, root
}

// findHeader returns the first row that repeats the header, or -1.
func (g *csv) findHeader(w *window, batch *grid) int {
	if g.how.Header.OK || len(g.names) < 2 {
		return -1
	}
	for row, first := range batch.column(0) {
		same := 0
		for c := first; string(c.of(w)) == g.names[same]; c = batch.column(same)[row] {
			if same++; same == len(g.names) {
				return row
			}
		}
	}
	return -1
}

func (g *csv) observe(e *evidence, w *window, cells []cell, scratch *[]byte) {
	nullIsUsual := g.nullIsUsual()
	for len(cells) > 0 && e.seen&texts == 0 {
		var done int
		switch {
		case nullIsUsual:
		case e.seen == numbers:
			var integers, fractions digits
			done, integers, fractions = usualNumbers(w.data, cells, true, e.numbers.comma.flags&misspelt != 0)
			e.numbers.integers.add(integers)
			e.numbers.point.add(fractions)
		case e.seen == dates:
			done = e.dates.observeUsual(w.data, cells, true)
		case e.seen == booleans:
			done = leading(cells, func(c cell) bool { return isEmpty(c) || isBoolean(borrowed(c.of(w))) })
		}
		if done == len(cells) {
			return
		}
		if text := cells[done].of(w); string(text) != g.how.Null {
			e.observeCSV(text, scratch)
		}
		cells = cells[done+1:]
	}
}

// nullIsUsual reports whether the spelling of NULL could pass for a number, a date or a boolean.
func (g *csv) nullIsUsual() bool {
	return strings.ContainsAny(g.how.Null, "0123456789") || isBoolean(g.how.Null)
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
	p := parser{any: func(dst *page.Block, data []byte, c cell) error {
		text := data[c.from:c.to]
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
	}}
	if g.how.Null == "" || !isText && !g.nullIsUsual() {
		p.usual = usualParser(column, t)
	}
	return p
}
