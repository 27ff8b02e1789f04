package loose

import (
	"slices"

	"github.com/lakesql/lakesql/internal/errs"
	"github.com/lakesql/lakesql/internal/table"
)

// json is the grammar of a file of objects: one on each line, one after another, or in one array.
type json struct {
	inArray  bool
	dayFirst table.Known[bool]
}

// sniffJSON moves to the first record.
func sniffJSON(w *window, how *table.Loose) (grammar, error) {
	g := &json{dayFirst: how.DayFirst}
	for {
		s := scanner{data: w.data, at: w.at}
		c := s.peek()
		switch w.at = s.at; {
		case w.at == len(w.data) && !w.final:
			if err := w.slide(); err != nil {
				return nil, err
			}
		case c == '[' && !g.inArray:
			g.inArray, w.at = true, w.at+1
		case w.at == len(w.data) && g.inArray:
			return nil, w.short(cutShort)
		default:
			return g, nil
		}
	}
}

const cutShort = "the JSON is not complete: the file may be cut short"

// resume takes only an object at the start of a line, since an indented one is likely to be nested.
func (*json) resume(text []byte) int {
	if len(text) > 0 && text[0] == '{' {
		return 0
	}
	return -1
}

// record has members read the object that is next, and moves past it and what sets it apart.
func (g *json) record(w *window, s *scanner, members func()) (isRow bool, err error) {
	s.reset(w.data, w.at)
	if isRow = s.peek() == '{'; isRow {
		members()
	} else if !g.inArray || s.peek() != ']' {
		s.fail("an object, which is a row")
	}
	closed := !g.inArray || !s.more(false, ']')
	if s.peek(); s.at < len(s.data) && g.inArray && closed {
		s.fail("the end of the file")
	}
	switch atEnd := s.at == len(s.data); {
	case s.err == errShort, s.err == nil && atEnd && (!w.final || !closed): //nolint:errorlint // it is never wrapped
		return false, w.short(cutShort)
	case s.err != nil:
		w.at = s.failed
		return false, s.err
	}
	w.at = s.at
	return isRow, nil
}

func (g *json) settle(root *evidence) error {
	if len(root.fields) > maxColumns {
		return errs.New(errs.Limit, "the objects have more than %d keys between them", maxColumns)
	}
	if slices.ContainsFunc(root.fields, isUnnamed) {
		return errs.Unsupportedf("a column for the empty key")
	}
	root.settle(table.Know(false), g.dayFirst)
	return nil
}

type jsonCutter struct {
	*json
	template
	s   scanner
	row []cell
}

func (g *json) newCutter(root *evidence) cutter {
	c := &jsonCutter{json: g, row: make([]cell, len(root.fields))}
	c.template = template{root: root, nested: func(data []byte, at, _ int) (end int) {
		c.s.reset(data, at)
		c.s.skipNested()
		return c.s.at
	}}
	return c
}

func (c *jsonCutter) cutUsual(w *window, g *grid, end int) { c.cut(w, g, end) }

func (c *jsonCutter) cutAny(w *window, g *grid) error {
	start := w.at
	isRow, err := c.record(w, &c.s, c.cutMembers)
	if isRow {
		g.add(c.row)
		c.learn(w, start)
	}
	return err
}

func (c *jsonCutter) cutMembers() {
	clear(c.row)
	for s, first, expected := &c.s, true, 0; s.more(first, '}'); first = false {
		i, _ := s.member(c.root, expected)
		if value := s.cell(); i >= 0 {
			c.row[i], expected = value, i+1
		}
	}
}
