package loose

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/page"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/readers/internal/format"
)

// sampleRecords is how many records show the separator and the header.
const sampleRecords = 200

// A record is one of the first in a file.
type record struct {
	start, end int
	cells      []cell
	filled     int // cells that are not blank
}

// A sample is the first records, as one splitter cuts them.
type sample struct {
	splitter
	records []record
	width   int   // the most usual
	agree   int   // records of that width
	err     error // of the record after them
}

func takeSample(w window, s splitter, skip int) sample {
	taken, widths := sample{splitter: s}, map[int]int{}
	for len(taken.records) < sampleRecords && w.at < len(w.data) {
		r := record{start: w.at}
		if r.cells, taken.err = s.split(&w, nil); taken.err != nil {
			break
		}
		for _, c := range r.cells {
			if len(bytes.TrimSpace(c.of(&w))) > 0 {
				r.filled++
			}
		}
		if skip--; skip >= 0 {
			continue
		}
		r.end = w.at
		taken.records = append(taken.records, r)
		if n := len(r.cells); r.filled > 0 {
			if widths[n]++; widths[n] > taken.agree || widths[n] == taken.agree && n > taken.width {
				taken.width, taken.agree = n, widths[n]
			}
		}
	}
	return taken
}

// beats reports whether a sample is more likely than one whose separator is more usual.
func (s *sample) beats(other *sample) bool {
	if (s.width > 1) != (other.width > 1) {
		return s.width > 1
	}
	return s.agree > other.agree
}

// bestSample tries each separator on a window that is large enough for a few records.
func bestSample(w *window, how *table.Loose, path string) (best sample, err error) {
	separators, quote := []byte(",;\t|"), byte('"')
	if _, extension, _ := table.LooseName(path); extension == ".tsv" {
		separators = []byte("\t")
	}
	if how.Separator.OK {
		separators = []byte{how.Separator.Value}
	}
	if how.Quote.OK {
		quote = how.Quote.Value
	}
	for {
		for i, separator := range separators {
			if s := takeSample(*w, splitter{separator: separator, quote: quote}, how.Skip.Value); i == 0 || s.beats(&best) {
				best = s
			}
		}
		if best.err != errShort || best.agree > 1 { //nolint:errorlint // it is never wrapped
			return best, nil
		}
		if err := w.slide(); err != nil {
			return best, err
		}
	}
}

// sniffCSV finds the separator and the header, and moves to the first row.
func sniffCSV(w *window, how *table.Loose, path string) (grammar, error) {
	s, err := bestSample(w, how, path)
	if err != nil {
		return nil, err
	}
	g, from := &csv{splitter: s.splitter, how: *how}, w.at
	if s.width == 0 {
		if s.err == nil {
			w.at = len(w.data)
		}
		return g, s.err
	}
	first := slices.IndexFunc(s.records, func(r record) bool { return r.filled > 0 })
	if !how.Skip.OK && how.Header != table.Know(false) {
		if first, err = s.findHeader(w, first); err != nil {
			return nil, err
		}
	}
	header := s.records[first]
	if w.at = header.end; how.Header == table.Know(false) {
		w.at, header.cells = s.records[0].start, make([]cell, s.width)
	}
	if err := w.checkText(from); err != nil {
		return nil, err
	}
	g.readNames(w, header.cells)
	if !how.Header.OK && s.isRow(w, first) {
		w.at = header.start
		return nil, errs.Corruptf("it looks like a row, not a header: %s, or true", option("header => false"))
	}
	g.allQuoted = s.width > 1 && !slices.ContainsFunc(s.records[first:], func(r record) bool {
		return len(r.cells) > 1 && slices.ContainsFunc(r.cells, func(c cell) bool { return !c.quoted })
	})
	return g, nil
}

// findHeader passes over titles: lone cells, comments, and whatever an empty row sets apart from a wider table.
func (s *sample) findHeader(w *window, first int) (int, error) {
	most := 0
	for _, r := range s.records {
		if len(r.cells) == s.width {
			most = max(most, r.filled)
		}
	}
	isHeader := func(r record) bool {
		return len(r.cells) >= min(s.width, most) && (2*r.filled > most || r.filled > 0 && isEmpty(r.cells[0]))
	}
	header := slices.IndexFunc(s.records, isHeader)
	if s.width == 1 || header == first {
		return first, nil
	}
	isTitle := func(r record) bool { return r.filled <= 1 || w.data[r.start] == '#' }
	above := s.records[first:header]
	for i, r := range slices.Backward(above) {
		if r.filled == 0 {
			above = above[i:]
			break
		}
	}
	if i := slices.IndexFunc(above, func(r record) bool { return !isTitle(r) }); i >= 0 {
		w.at = above[i].start
		return 0, errs.Corruptf("it has %d values and the rows have %d, so it may be a title or the header: %s, the number of rows above the header",
			above[i].filled, most, option("skip => 1"))
	}
	return header, nil
}

// isRow reports whether a supposed header has a number or date wherever the rows below it do. Years
// and dates do head the columns of a pivot table, but for the first.
func (s *sample) isRow(w *window, header int) (isRow bool) {
	var scratch []byte
	for i, c := range s.records[header].cells {
		var name, values evidence
		name.observeCSV(c.of(w), &scratch)
		for _, r := range s.records[header+1:] {
			if i < len(r.cells) {
				values.observeCSV(r.cells[i].of(w), &scratch)
			}
		}
		year, _ := strconv.Atoi(string(c.of(w)))
		switch {
		case values.seen == 0 || values.seen&texts != 0 || name.seen == 0:
		case name.seen != values.seen:
			return false
		case i == 0 || year < 1900 || year > 2100:
			isRow = true
		}
	}
	return isRow
}

// readNames calls a column without a name as DuckDB does: column0, column1 and so on.
func (g *csv) readNames(w *window, header []cell) {
	columns := make([]page.Field, len(header))
	g.spaced = len(header) > 1 && g.separator != ' '
	for i, c := range header {
		name := c.of(w)
		g.spaced = g.spaced && (i == 0 || !c.quoted && bytes.HasPrefix(name, []byte(" ")))
		if c.escaped {
			name = g.unescaped(nil, name)
		}
		columns[i].Name = strings.TrimSpace(string(name))
		if g.named = append(g.named, columns[i].Name != ""); !g.named[i] {
			columns[i].Name = "column" + strconv.Itoa(i)
		}
	}
	for i := range columns {
		if g.spaced && g.quote != 0 {
			columns[i].Name = strings.Trim(columns[i].Name, string(g.quote))
		}
	}
	g.names = page.Names(format.RenameRepeats(columns))
}
